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
MEAN = """\
def mean(values):
    total = 0
    for value in values:
        total += value
    return total / len(values)"""
FAR_DOWN = "import math\n" * 40

CASES = [
    ("zero-divisor", "watch", "return round(part / whole * 100)"),
    ("zero-divisor", "watch", "return a/b"),
    ("zero-divisor", "watch", "pages = items // self.size"),
    ("zero-divisor", "watch", "x = (a - low) / (high - low)"),
    ("zero-divisor", "watch", MEAN),
    ("zero-divisor", "watch", FAR_DOWN + MEAN),
    ("zero-divisor", "clean", GUARDED),
    ("zero-divisor", "clean", FAR_DOWN + GUARDED),
    ("zero-divisor", "clean", FAR_DOWN + "n = len(rows) or 1\nmean = total / n"),
    ("zero-divisor", "clean", "hours = seconds / SECONDS_PER_HOUR"),
    ("zero-divisor", "clean", "mean = total / max(count, 1)"),
    ("zero-divisor", "clean", "mean = total / (count or 1)"),
    ("zero-divisor", "clean", 'file = base / "data.csv"'),
    ("zero-divisor", "clean", "file = out_dir / stem"),
    ("zero-divisor", "clean", "file = base / filename"),
    ("zero-divisor", "clean", 'text = "%s of it" % part'),
    ("zero-divisor", "clean", 'url = "https://example.com/a/b"  # part / whole'),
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
