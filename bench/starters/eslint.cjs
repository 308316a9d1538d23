// Usage: node eslint.cjs FILE_LIST RULE...   Prints [rule, file, line] per alarm.
const fs = require("fs");
const path = require("path");
const { Linter } = require("eslint");
const typescript = require("typescript-eslint");

const [listing, ...names] = process.argv.slice(2);
const withReason = "allow-with-description";
const options = {
  // The entry forbids only a directive that gives no reason.
  "ts/ban-ts-comment": [
    { "ts-expect-error": false, "ts-ignore": withReason, "ts-nocheck": withReason },
  ],
};
const config = {
  files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
  plugins: { ts: typescript.plugin },
  languageOptions: { parser: typescript.parser },
  linterOptions: { noInlineConfig: true },
  rules: Object.fromEntries(names.map((name) => [name, [2, ...(options[name] ?? [])]])),
};

// A file with none of these words cannot break one of the rules.
const relevant = /catch|debugger|eval|Function\(|console|@ts-/;
const linter = new Linter();
for (const file of fs.readFileSync(listing, "utf8").split("\n")) {
  const text = fs.readFileSync(file, "utf8");
  if (!relevant.test(text)) continue;
  const lines = text.split("\n");
  for (const { ruleId, line } of linter.verify(text, config, path.basename(file))) {
    // no-empty covers every kind of block, and the entry only `catch`.
    if (ruleId === "no-empty" && !lines[line - 1].includes("catch")) continue;
    if (ruleId) process.stdout.write(JSON.stringify([ruleId, file, line]) + "\n");
  }
}
