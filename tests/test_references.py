"""Names and files that a change removed, and that other lines still use."""

import re
from types import SimpleNamespace

import pytest

from stop_hook.rules.model import Entry
from stop_hook.scan import references
from stop_hook.scan.model import ChangedFile


def stale(before, after, keys=None):
    """The places that use what is gone, between two versions of a repo."""
    files = []
    for path in {**before, **after}:
        old, new = before.get(path, "").splitlines(), after.get(path, "").splitlines()
        added = [line for line in new if line not in old]
        gone = [line for line in old if line not in new]
        if added or gone:
            files.append(ChangedFile(path, path, 1, added, gone))
    comparison = SimpleNamespace(
        files=files,
        deleted=[path for path in before if path not in after],
        created=[path for path in after if path not in before],
    )
    removed = references.removed(comparison)
    lines = [
        references.GrepLine(path, number, text)
        for path, content in after.items()
        for number, text in enumerate(content.splitlines(), 1)
        if any(re.search(rf"(?<!\w){re.escape(x.word)}\b", text) for x in removed)
    ]
    keys = keys or {"still-used": ["names", "files"]}
    entry = Entry("stale", "", "", "", "", 1, 1, "", keys, {})
    hits = references.still_used(entry, removed, lines, comparison)
    return [f"{hit.path}:{hit.line}" for hit in hits]


@pytest.mark.parametrize(
    "ending, definition, use, is_stale",
    [
        ("py", "def total(cart):", "print(total(cart))", True),
        ("py", "def total(cart):", "from shop.cart import tax, total", True),
        ("py", "def total(cart):", "cart.total(items)", True),
        ("py", "def total(cart):", "report.total(items)", False),
        ("py", "def total(cart):", "total = 3", False),
        ("py", "def total(cart):", "from other import total\ntotal(1)", False),
        ("py", "    def close(self):", "close(handle)", False),
        ("py", "    def add_item(self):", "basket.add_item(1)", True),
        ("py", "async def add_item():", "run(add_item)", True),
        ("py", "def add_item():", "# add_item() did this", False),
        ("py", "def add_item():", 'log("add_item() failed")', False),
        ("py", "def add_item():", "add_items()", False),
        ("py", "def add_item():", "def add_item(): ...\nadd_item()", False),
        ("py", "MAX_ITEMS = 3", "limit = cart.MAX_ITEMS", True),
        ("py", "class Basket(Base):", "basket = Basket()", True),
        ("py", "class CartError:\r", "except CartError:\r", True),
        ("tsx", "export const CartRow = () => {", "<CartRow id={1} />", True),
        (
            "ts",
            "export function addItem(x) {",
            "import { addItem } from './cart'",
            True,
        ),
        ("ts", "export function addItem(x) {", "import { addItem } from 'lib'", False),
        ("ts", "function addItem(x) {", "const { addItem } = use()\naddItem()", False),
        ("go", "func (c *Cart) AddItem(n int) {", "c.AddItem(1)", True),
        ("go", "func itemName() {", "func f(itemName string) {\ng(itemName)", False),
        ("rs", "pub(crate) fn add_item(n: u8) {", "cart::add_item(1);", True),
        ("rs", "fn item_name() {", "let (a, item_name) = f();", False),
        ("rs", "    pub fn is_empty(&self) {", "name.is_empty()", False),
        ("java", "public class CartItem {", "new CartItem(1);", True),
        ("rb", "def self.add_item", "Cart.add_item(1)", True),
        ("md", "def add_item():", "add_item()", False),
    ],
)
def test_a_removed_definition(ending, definition, use, is_stale):
    home, user = f"shop/cart.{ending}", f"shop/page.{ending}"
    before = {home: f"x\n{definition}\n", user: use}
    assert stale(before, {**before, home: "x\n"}) == ([f"{user}:1"] if is_stale else [])


@pytest.mark.parametrize(
    "now", ["def add_item(n):", "from .new import add_item", "    add_item,"]
)
def test_a_name_that_comes_back_is_not_gone(now):
    before = {"cart.py": "def add_item():", "page.py": "add_item()"}
    assert stale(before, {**before, "cart.py": now}) == []


def test_a_call_through_a_module_of_any_name_is_a_use():
    before = {"NAMES.py": "x\ndef total():", "page.py": "NAMES.total()"}
    assert stale(before, {**before, "NAMES.py": "x"}) == ["page.py:1"]


def test_another_language_has_its_own_names():
    before = {"cart.py": "x\ndef add_item():", "page.js": "add_item()"}
    assert stale(before, {**before, "cart.py": "x"}) == []


@pytest.mark.parametrize(
    "old, new, user, use, is_stale",
    [
        ("bin/ship.sh", "", "ci/run.yml", "run: ./bin/ship.sh --now", True),
        ("bin/ship.sh", "tools/ship.sh", "README.md", "See bin/ship.sh.", True),
        ("bin/ship.sh", "tools/ship.sh", "README.md", "See tools/ship.sh.", False),
        ("ship.sh", "bin/ship.sh", "bin/all.sh", "./ship.sh", False),
        ("a/src/index.ts", "", "b/package.json", '"main": "./src/index.ts"', False),
        ("web/app.js", "", "web/index.html", '<script src="app.js">', True),
        ("tests/a.py", "", "tests/b.py", "# This came from `a.py`.", False),
        ("run/.state", "", "a.sh", "touch run/.state", False),
        ("db/seed.sql", "", "src/main.rs", 'include_str!("../db/seed.sql")', True),
        ("src/shop/tax.py", "", "tests/a.py", "from shop.tax import rate", True),
        ("shop/tax.py", "", "shop/a.py", "from .tax import rate", True),
        ("shop/tax.py", "", "shop/sub/a.py", "from ..tax import rate", True),
        ("shop/tax.py", "", "shop/sub/a.py", "from .tax import rate", False),
        ("shop/tax.py", "shop/tax/__init__.py", "a.py", "import shop.tax", False),
        ("shop/json.py", "", "app/a.py", "import json", False),
        ("src/tax.ts", "", "src/a.ts", "import { rate } from './tax.js'", True),
        ("src/lib/tax.ts", "", "src/a.ts", "} from '@/lib/tax'", True),
        ("src/tax.js", "src/tax.ts", "src/a.js", "require('./tax')", False),
        ("src/tax.js", "", "src/a.js", "import tax from 'tax'", False),
        ("out/app.css", ".gitignore", "index.html", '<link href="out/app.css">', False),
    ],
)
def test_a_deleted_or_moved_file(old, new, user, use, is_stale):
    after = {user: use, new: "x"} if new else {user: use}
    assert stale({old: "x", user: use}, after) == ([f"{user}:1"] if is_stale else [])


def test_the_entry_chooses_the_kind_and_where_a_use_counts():
    after = {"NEWS.md": "cart.py", "a.sh": "python cart.py", "b.py": "add_item()"}
    before = {"cart.py": "def add_item():", **after}
    assert stale(before, after, {"still-used": ["names"]}) == ["b.py:1"]
    keys = {"still-used": ["files"], "files": ["!*.md"]}
    assert stale(before, after, keys) == ["a.sh:1"]
