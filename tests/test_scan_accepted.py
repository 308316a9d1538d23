"""What a `mistake-ok` covers. In these cases, OK stands for one."""

import subprocess
import sys

import pytest

from scan_support import compare, entry
from stop_hook.scan import search

EVAL = entry(r"\beval\(")


def findings(path, code):
    code = code.replace("OK", "mistake-ok: rule trusted")
    return [hit.line for hit in search.find_in_file([EVAL], path, code, "forbid").hits]


@pytest.mark.parametrize(
    ("extension", "code", "lines"),
    [
        ("py", "eval(a)  # OK", []),
        ("py", "# OK\neval(a)\neval(b)", [3]),
        ("py", "# OK\n\neval(a)", [3]),
        ("py", "eval(a)\nb  # OK", [1]),
        ("py", "eval(a)  # mistake-ok: rule-two", [1]),
        ("py", "eval(a)  # mistake-ok: other,Rule.", []),
        ("py", "eval('OK')", [1]),
        ("html", "eval(a) <!-- mistake-ok: rule-->", []),
        ("sh", "# OK\neval(a)\neval(b)", [3]),
        # Wrapped by a formatter.
        ("py", "eval(a)\nx = eval(\n  ')'\n)  # OK", [1]),
        ("py", "x = f(\n  a,\n  eval(b),\n).g(\n  c\n)  # OK", []),
        ("py", "if (\n  eval(a)\n):  # OK\n  b\n  eval(c)", [5]),
        ("py", "# OK\nx = {\n  a: b,\n  c: eval(d),\n}\neval(e)", [6]),
        ("py", "x = (  # OK\n  a\n  + eval(b)\n)\neval(c)", [5]),
        ("js", "eval(a)\n  .b()\n  .c(); // OK", []),
        ("js", "// OK\nconst a =\n  b ||\n  eval(c);\neval(d);", [5]),
        ("js", "// OK\nf({\n  a: {\n    b: eval(c),\n  },\n});", []),
        ("js", "eval(z);\nf(() => {\n  eval(a);\n}); // OK", [1]),
        # Neither the neighbours in a list nor the statements in a block.
        ("py", "x = [\n  eval(a),\n  b,  # OK\n  c,\n  eval(d),\n]", [2, 5]),
        ("py", "x = [\n  eval(a),\n  eval(\n    b\n  ),  # OK\n]", [2]),
        ("js", "// OK\nfunction f() {\n  eval(a);\n}", [3]),
        ("js", "f(() => { // OK\n  a();\n  eval(b);\n});", [3]),
        ("js", "try {\n  eval(a);\n} catch { // OK\n}", [2]),
        ("py", "x = [\n  eval(a),\n" + "  b,\n" * 50 + "]  # OK", [2]),
    ],
)
def test_what_is_covered(extension, code, lines):
    assert findings(f"a.{extension}", code) == lines


def test_ruff_format_does_not_bring_a_finding_back():
    names = ", ".join(f"argument_number_{n}" for n in range(6))
    code = f"x = f({names}, eval(a), b)  # OK\n\n# OK\ny = [{names}, eval(c)]\n"
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "-"]
    done = subprocess.run(command, input=code, capture_output=True, text=True)
    assert "\n)  # OK" in done.stdout
    assert findings("a.py", done.stdout) == []
    assert len(findings("a.py", done.stdout.replace("OK", "no"))) == 2


def test_only_a_new_acceptance_is_told():
    old = "f(a, b)  # mistake-ok: rule old\n"
    new = "f(\n    a, b\n)  # mistake-ok: rule old\ng()  # mistake-ok: rule new\n"
    assert search.acceptances(compare(("a.py", old, new))) == ["a.py:4"]
    assert search.acceptances(compare(("a.py", old, new + "h\n", new))) == []
