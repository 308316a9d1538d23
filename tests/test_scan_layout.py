"""What passes as formatting, and what is a change of meaning."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from scan_support import changed, entry, places
from stop_hook.scan import diff

FORMATTING = [
    ("py", "x=f( 'a',b )\n", 'x = f(\n    "a",\n    b,\n)\n'),
    ("py", "if (a):x=1;y=2\nz=3\n", "if a:\n    x = 1\n    y = 2\nz = 3\n"),
    ("py", "x = a + \\\n  b\n", "x = (\n    a\n    + b\n)\n"),
    ("py", "x = u'it\\'s', 0XAB, 1.E3, .5\n", 'x = "it\'s", 0xAB, 1.0e3, 0.5\n'),
    ("py", "x = ('a' f'{b}')\ny = br'\\xAB'\n", 'x = f"a{b}"\ny = rb"\\xab"\n'),
    ("py", "class A():\n  ''' A.  \n  B. '''\n", 'class A:\n    """A.\n    B."""\n'),
    ("py", "for (a, b) in (c or d): #e\n  f\n", "for a, b in c or d:  # e\n    f\n"),
    ("py", "x = 1,\n", "x = (1,)\n"),
    ("py", "from a import b\n", "from a import (\n    b,\n)\n"),
    ("js", "p.catch(e=>f({'a':1}))\n", "p.catch((e) =>\n  f({ a: 1 }),\n);\n"),
    ("js", "x = a && b || new C\n", "x = (a && b) || new C();\n"),
    ("js", "if(a){return}\nb()\n", "if (a) {\n  return;\n}\nb();\n"),
    ("js", "do { a() } while (b)\n", "do {\n  a();\n} while (b);\n"),
    ("ts", "const a = Symbol.for('a')\n", 'const a = Symbol.for("a");\n'),
    ("go", "if (a!=nil){ return a; }\n", "if a != nil {\n\treturn a\n}\n"),
    ("c", "if(ok){f(a,b);}\n", "if (ok)\n{\n    f(a, b);\n}\n"),
    ("rs", "f(a,b);\n", "f(\n    a,\n    b,\n);\n"),
    ("rb", "x='a'\n", 'x = "a"\n'),
    ("sh", "if a;  then\nb \\\n  c\nfi\n", "if a; then\n\tb c\nfi\n"),
    ("yml", "a:\n    b: ['c', d]\n", 'a:\n  b: ["c", d]\n'),
    ("css", "a{b:'c';}\n", 'a {\n  b: "c";\n}\n'),
    ("mk", "a:  b\n\tc   d\n", "a: b\n\tc d\n"),
    ("lua", "if a  then\n  b\nend\n", "if a then\n    b\nend\n"),
]

MEANING = [
    ("rb", "where('id = #{id}')\n", 'where("id = #{id}")\n'),
    ("rb", "x = 'a\\n'\n", 'x = "a\\n"\n'),
    ("rb", "f a\n-b\n", "f a -b\n"),
    ("php", "<?php f('$a');\n", '<?php f("$a");\n'),
    ("mk", "a:\n\tb\n", "a:\n    b\n"),
    ("c", "if (ok)\n  f();\n", "if (ok);\n  f();\n"),
    ("c", "x = 'a';\n", 'x = "a";\n'),
    ("java", "x = 1.0f;\n", "x = 10f;\n"),
    ("rs", "fn f() { a }\n", "fn f() { a; }\n"),
    ("js", "if (ok)\n  f()\n", "if (ok);\n  f()\n"),
    ("js", "x = '${a}'\n", "x = `${a}`\n"),
    ("js", "x = (await a).b\n", "x = await a.b\n"),
    ("js", "x = (a & b) == c\n", "x = a & b == c\n"),
    ("js", "// a\nf()\n", "// a f()\n"),
    ("py", "for a in b:\n    f(a)\n    g()\n", "for a in b:\n    f(a)\ng()\n"),
    ("py", "if b:\n    f(a)\n    g()\n", "if b:\n    f(\n        a\n    )\ng()\n"),
    ("py", "if a: b; c\n", "if a: b\nc\n"),
    ("py", "x = (a + b) * c\n", "x = a + b * c\n"),
    ("py", "x = (a + b) * c\n", "x = (\n    a + b * c\n)\n"),
    ("py", "x = a - (b - c)\n", "x = a - b - c\n"),
    ("py", "x = a * b\n", "x = a / b\n"),
    ("py", "f()\ng()\n", "g()\nf()\n"),
    ("py", "x = f\n", "x = f()\n"),
    ("py", "x = a\n", "x = 'a'\n"),
    ("py", "x = {a: 1}\n", "x = {'a': 1}\n"),
    ("py", "x = '{a}'\n", "x = f'{a}'\n"),
    ("py", "x = 'a'\n", "x = b'a'\n"),
    ("py", "x = ['a', 'b']\n", "x = ['a' 'b']\n"),
    ("py", "x = 1\n", "x = 1.0\n"),
    ("py", "x = 1.5\n", "x = 1.05\n"),
    ("py", "s.split(',')\n", "s.split(';')\n"),
    ("py", "' '.join(x)\n", "''.join(x)\n"),
    ("py", 'x = """a  b"""\n', 'x = """a b"""\n'),
    ("py", "f((x,))\n", "f((x))\n"),
    ("py", "y = (x,)\n", "y = (x)\n"),
    ("py", "f(a, b=(c, d))\n", "f(a, b=c, d)\n"),
    ("py", "assert a, b\n", "assert (a, b)\n"),
    ("py", "for a, b, c in d: e\n", "for (a, b), c in d: e\n"),
    ("py", "f()\n", "# f()\n"),
    ("py", "f()  # bar\n", "f()  # far\n"),
    ("sh", "rm -r /tmp/a\n", "rm -r /tmp/ a\n"),
    ("sh", "echo '$a'\n", 'echo "$a"\n'),
    ("sh", "a\nb\n", "a b\n"),
    ("sh", "a \\\n b\n", "a\n b\n"),
    ("yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"),
    ("yml", "a: '1'\n", "a: 1\n"),
    ("css", ".a .b { c: d }\n", ".a.b { c: d }\n"),
    ("lua", "x = 'a'\n", 'x = "a"\n'),
    ("hs", "a = do\n  b\n  c\n", "a = do\n  b\n    c\n"),
]


@pytest.mark.parametrize(("extension", "old", "new"), FORMATTING)
def test_formatting_is_no_change(extension, old, new):
    assert changed((f"a.{extension}", old, new)) == []
    assert changed((f"a.{extension}", new, old)) == []


@pytest.mark.parametrize(("extension", "old", "new"), MEANING)
def test_a_change_of_meaning_is_a_change(extension, old, new):
    assert changed((f"a.{extension}", old, new))
    assert changed((f"a.{extension}", new, old))


@pytest.mark.parametrize(
    ("path", "pattern", "old", "new", "is_new"),
    [
        ("a.rb", r'where\("[^"]*#\{', "where('a = #{a}')", 'where("a = #{a}")', True),
        ("Makefile", r"^ +\S", "a:\n\tb", "a:\n    b", True),
        ("a.c", r"if \(.*\);$", "if (ok)\n  f();", "if (ok);\n  f();", True),
        ("a.js", r"f\(\)$", "f().catch(g)\nh()", "f()\nh()", True),
        ("a.py", r"f\(\)$", "f().close()", "f()", True),
        ("a.py", r'open\("', "open('a')\nb", 'open("a")\nb', False),
        ("a.js", r'f\("a"\);', "f('a')\nb", 'f("a");\nb', False),
        ("a.py", "==", "(a or  # b\n x == y)", "(a  # b\n or x == y)", False),
        ("a.py", "# TODO", "f()  #TODO a", "f()  # TODO a", False),
        ("Makefile", "sudo", "a:\n\tsudo b", "a:\n    sudo b", False),
    ],
)
@pytest.mark.parametrize("other_edit", ["", "\nc\nd\n"])
def test_a_match_that_punctuation_made(path, pattern, old, new, is_new, other_edit):
    rule = entry(pattern, where="anywhere")
    assert bool(places(rule, (path, old, new + other_edit))) == is_new


@pytest.mark.parametrize("formatter", [["black", "-q"], ["ruff", "format"]])
def test_a_real_formatter_on_real_code_is_silent(formatter):
    old = Path(textwrap.__file__).read_bytes()
    isolated = ["--isolated"] if "ruff" in formatter else []
    command = [sys.executable, "-m", *formatter, *isolated, "--line-length=50", "-"]
    new = subprocess.run(command, input=old, capture_output=True, check=True).stdout
    assert new != old
    assert changed(("a.py", old, new)) == []
    mine = b"\nlen(mine)\n"
    rule = entry(r'\blen\(\w+\)|\.join\(|"')
    last = (new + mine).count(b"\n")
    assert places(rule, ("a.py", old, new + mine)) == [f"a.py:{last}"]


def test_squeeze():
    assert diff.squeeze("f( 'é',\n\tb, );") == diff.squeeze('f("é", b)') == "féb"
