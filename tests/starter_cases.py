"""More examples for the starter sets than their own files have room for."""

ENDINGS = "py js ts go rs java kt cs cpp rb php swift sh sql tf Dockerfile"
# An example goes into the first of these that its entry covers.
FILES = [
    *(f"src/{{}}.{ending}" for ending in ENDINGS.split()),
    "tests/{}.py",
    "src/{}Test.kt",
    "spec/{}_spec.rb",
    "db/migrations/{}.sql",
    "tsconfig.{}.json",
    ".github/workflows/{}.yml",
]

# Built from parts, so that no scanner takes this file for a leak.
TOKEN = "gh" + "p_" + "aB3" * 12
PEM = "PRIVATE " + "KEY-----\n" + "A" * 64

GUARDED = """\
def percent(part, whole):
    if whole == 0:
        return 0
    return round(part / whole * 100)"""
FAR_DOWN = "import math\n" * 40
PERCENT = "def percent(part, whole):\n    "

# A division is raised where nothing can have checked the divisor yet.
DIVISIONS = {
    "watch": [
        PERCENT + "return round(part / whole * 100)",
        PERCENT + "return part/whole",
        PERCENT + '"""The share."""\n    return (part / whole) * 100',
        FAR_DOWN + "def mean(xs: list) -> float:\n    return sum(xs) / len(xs)",
        "function mean(sum, xs) {\n  return sum / xs.length;\n}",
        "fn share(part: u32, whole: u32) -> u32 {\n    part / whole\n}",
        "function share($part, $whole) {\n    return $part / $whole;\n}",
    ],
    "clean": [
        GUARDED,
        FAR_DOWN + GUARDED,
        PERCENT + "return part / whole if whole else 0",
        PERCENT + "if whole:\n        return part / whole",
        PERCENT + "if not b:\n        return 0\n    else:\n        return 1 / b",
        PERCENT + "whole = whole or 1\n    return part / whole",
        PERCENT + "return part / PER_CENT",
        PERCENT + "return part / max(whole, 1)",
        PERCENT + "return part / math.exp(whole)",
        PERCENT + "return part / (whole or 1)",
        "function share(part, whole) {\n  return whole ? part / whole : 0;\n}",
        'def place(base):\n    return base / f"{stem}.csv"',
        "def place(stem):\n    return OUT_DIR / stem",
        'url = "https://example.com/a/b"  # part / whole',
    ],
}

CASES = [
    *(("zero-divisor", key, x) for key, texts in DIVISIONS.items() for x in texts),
    ("secret", "forbid", f"token: {TOKEN}"),
    ("secret", "clean", "gh" + "p_" + "x" * 36),
    ("secret", "watch", PEM),
    ("secret", "watch", "AKIA" + "Q" * 16),
    ("secret", "clean", "AKIA" + "Q" * 9 + "EXAMPLE"),
    ("secret", "clean", 'token = "name_of_the_variable"'),
    ("secret", "clean", 'password = "test-password-4k7j2m9x"'),
    ("default-secret", "watch", "const key = process.env.JWT_SECRET || 'dev'"),
    ("default-secret", "clean", 'key = os.getenv("JWT_SECRET", "")'),
    ("home-path", "clean", 'folder = "/home/runner/work"'),
    ("weakened-test", "watch", "  // expect(total).toBe(3);"),
    ("weakened-test", "clean", 'let port = text.parse().expect("a port");'),
    ("conflict-marker", "forbid", ">" * 7 + " main"),
    ("conflict-marker", "forbid", '"""\n' + "<" * 7 + ' HEAD\n"""'),
    ("conflict-marker", "clean", "Title\n" + "=" * 7),
    ("placeholder", "watch", "# ... rest of the code"),
    ("placeholder", "watch", "# TODO: replace with the actual call"),
    ("placeholder", "watch", "# TODO: Add validation logic"),
    ("placeholder", "clean", "# TODO: replace with tomllib once 3.10 is gone"),
    ("placeholder", "clean", "# TODO: add a debug flag"),
    ("py-swallow", "forbid", "except: pass"),
    ("py-swallow", "forbid", "except:\n    pass"),
    ("py-swallow", "clean", "except Exception:\n    password = None"),
    ("py-swallow", "clean", "# except Exception: pass"),
    ("py-swallow", "clean", '"""\nexcept Exception: pass\n"""'),
    ("py-debugger", "forbid", "import ipdb; ipdb.set_trace()"),
    ("py-debugger", "clean", "debugger.breakpoint()"),
    ("py-debugger", "clean", "def breakpoint(): ..."),
    ("py-eval", "clean", "ast.literal_eval(text)"),
    ("py-eval", "clean", "def eval(self): ..."),
    ("py-eval", "clean", "yaml.load(text, Loader=yaml.SafeLoader)"),
    ("py-eval", "watch", 'f"{eval(text)}"'),
    ("py-mutable-default", "watch", "def add(\n    item,\n    seen={},\n): ..."),
    ("py-mutable-default", "watch", "def call(args=(), options={}): ..."),
    ("py-mutable-default", "clean", "def call(args=()):\n    seen = []"),
    ("py-mutable-default", "clean", "def call():\n    seen: list[int] = []"),
    ("py-mutable-default", "clean", "call(\n    options={},\n)"),
    ("js-debugger", "clean", "const text = `\ndebugger\n`"),
    ("js-debugger", "clean", "import debugger_ from 'x'"),
    ("js-focused-test", "forbid", "describe.only.each(rows)('adds', check)"),
    ("js-focused-test", "clean", "React.Children.only(children)"),
    ("js-skipped-test", "clean", "it.skip('needs a database', () => {});"),
    ("js-skipped-test", "watch", "expect(saved || true).toBe(true);"),
    ("js-eval", "clean", "new FunctionRegistry()"),
    ("js-eval", "clean", "model.eval()"),
    ("js-eval", "clean", "async eval(expression) {"),
    ("js-eval", "watch", "`${eval(text)}`"),
    ("js-html", "clean", 'el.innerHTML = ""'),
    ("ts-ignore", "watch", "// @ts-ignore only newer compilers complain"),
    ("ts-ignore", "forbid", "{/* @ts-ignore */}"),
    ("go-swallow", "forbid", "if err != nil {\n}"),
    ("go-swallow", "clean", "if err != nil {\n\treturn nil, err\n}"),
    ("go-lost-cancel", "clean", "`ctx, _ := context.WithCancel(parent)`"),
    ("rs-dbg", "forbid", "fn f<'a>(x: &'a str) { dbg!(x); }"),
    ("rs-dbg", "clean", 'let text = r#"" dbg!(x) "#;'),
    ("java-string-equality", "clean", 'log("a == " + a);'),
    ("cs-rethrow", "clean", "catch (IOException e) { throw other; }"),
    ("c-format-string", "watch", "fprintf(stderr, _message);"),
    ("c-format-string", "clean", "#define LOG(...) printf(__VA_ARGS__)"),
    ("c-unbounded-read", "forbid", "gets(line);"),
    ("c-unbounded-read", "clean", "fgets(line, size, file); cache.gets(key);"),
    ("rb-debugger", "clean", "text = <<~END\n  binding.pry\nEND"),
    ("rb-focused-test", "forbid", 'it "adds", focus: true do'),
    ("php-xss", "clean", 'echo $_GET["all"] ? "yes" : "no";'),
    ("php-debug", "clean", "$yaml->dump($data);"),
    ("sql-equals-null", "clean", "-- WHERE email = NULL"),
    ("sql-equals-null", "forbid", "select 1 from t where a = 1 and t.b <> null"),
    ("gha-injection", "watch", "run: |\n  git switch ${{ github.head_ref }}"),
    ("gha-ignored-failure", "watch", "run: npx eslint . || true"),
    ("gha-ignored-failure", "watch", "run: pytest -q || true"),
    ("gha-ignored-failure", "clean", "run: pkill server || true"),
    ("gha-ignored-failure", "clean", "run: docker pull app:latest || true"),
]

# In every language, a swallowed error is a finding unless it is marked as meant.
SWALLOWED = {
    "forbid": [
        "try:\n    go()\nexcept Exception:\n    pass",
        "try {\n  go()\n} catch {\n}",
        "try { go(); } catch (Exception e) {}",
        "try { go() } catch (e: Exception) {}",
    ],
    "clean": [
        "try:\n    go()\nexcept Exception:\n    pass  # The cache is optional.",
        "try { go() } catch { /* ignore */ }",
        "try { go(); } catch (Exception ignored) {}",
        "try { go() } catch (_: Exception) {}",
    ],
}
CASES += [
    (f"{language}-swallow", verdict, text)
    for verdict, texts in SWALLOWED.items()
    for language, text in zip(["py", "js", "java", "kt"], texts)
]

# Nor is it one if the block ends by cleaning up, or by returning before a fallback.
BLOCKS = {
    "py": "try:\n    STEP\nexcept Exception:\n    pass",
    "js": "try { STEP } catch (e) {}",
    "java": "try {\n  STEP;\n} catch (Exception e) {}",
    "kt": "try {\n  STEP\n} catch (e: Exception) {\n}",
}
for language, block in BLOCKS.items():
    for step in ("db.close()", "child.kill(9)", "return parse(text)"):
        name = f"{language}-swallow"
        CASES += [
            (name, "clean", FAR_DOWN + block.replace("STEP", step)),
            (name, "forbid", f"{FAR_DOWN}{step}\n" + block.replace("STEP", "work()")),
        ]
