<?xml version="1.0"?>
<ruleset name="twins" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>The rules that twins.txt names.</description>
  <rule ref="category/java/errorprone.xml/EmptyCatchBlock">
    <properties>
      <property name="allowCommentedBlocks" value="true"/>
    </properties>
  </rule>
  <rule ref="category/java/errorprone.xml/AvoidDecimalLiteralsInBigDecimalConstructor"/>
  <rule ref="category/java/bestpractices.xml/AvoidPrintStackTrace"/>
  <rule ref="category/java/bestpractices.xml/SystemPrintln"/>
  <rule ref="category/swift/errorprone.xml/ForceTry"/>
</ruleset>
