"""Which entries fit a change, and in what order."""

import marshal

import pytest

from stop_hook.rules.model import Entry
from stop_hook.scan.model import ChangedFile
from stop_hook.turn import ranking

MAIN = "Never push to `main`."
PRICES = "Keep prices in integer cents."
RETRIES = "Retries must wait longer each time."
HEADERS = "`parseHTTPHeader` throws on an empty value."
MIGRATIONS = "An applied migration is never edited."
RUSSIAN = "Закрывай соединение после запроса."
GERMAN = "Die Größe wird in Bytes gespeichert."
JAPANESE = "・在庫数を減らす前にlockを取る。"
CHINESE = "删除订单之前先检查权限。"
KOREAN = "결제를 두 번 요청하지 않는다."
LIST = [MAIN, PRICES, RETRIES, HEADERS, MIGRATIONS]
LIST += [RUSSIAN, GERMAN, JAPANESE, CHINESE, KOREAN]


def entry(text, **fields):
    return Entry(text, text, text, text, "list.md", 1, 1, "", {}, {}, **fields)


def listed(texts):
    """Entries of a list that grows at the end."""
    return [entry(text, age=len(texts) - n - 1) for n, text in enumerate(texts)]


def change(added="", path="x.py", removed="", nearby=""):
    lines = added.splitlines(), removed.splitlines(), nearby.splitlines()
    return ChangedFile(path, path, 1, *lines)


def rank(entries, *files, candidates=None):
    saved = marshal.dumps(tuple(ranking.build_index(entries)))
    index = ranking.Index(*marshal.loads(saved))
    if candidates is None:
        candidates = list(range(len(entries)))
    ranked = ranking.rank(entries, index, candidates, list(files))
    return [entry.text for entry in ranked.entries]


@pytest.mark.parametrize(
    ("file", "best"),
    [
        (change("price = float(remaining)"), PRICES),
        (change("const unitPrice = 1.5"), PRICES),
        (change("MAX_RETRY = 3"), RETRIES),
        (change("parse_http_header(raw)"), HEADERS),
        (change("HTTPServer()"), HEADERS),
        (change("DROP TABLE x;", path="db/migrations/0002.sql"), MIGRATIONS),
        (change(removed="check(x)", nearby="def retry():"), RETRIES),
        (change("# Новое Соединение"), RUSSIAN),
        (change("größe = 1"), GERMAN),
        (change("// 在庫を更新"), JAPANESE),
        (change("mutex.lock()"), JAPANESE),
        (change('log("订单已删除")'), CHINESE),
        (change('title = "결제 완료"'), KOREAN),
    ],
)
def test_the_entry_that_fits_comes_first(file, best):
    # The two newest follow it, and nothing else does.
    assert rank(listed(LIST), file) == list(dict.fromkeys([best, KOREAN, CHINESE]))


@pytest.mark.parametrize(
    "file",
    [
        change(),
        change("remaining = domain"),
        change("y = 1", "src/main.py"),
        change("# This is never to be used after that."),
        change("y = 1", removed="price = 1"),
        change("Push the prices to main.", "README.md", "Push the prises to main."),
        change("Push\nprices to main.", "docs/a.rst", "Push prices to main."),
        change("Prices", "README", nearby="Push each migration to main."),
        change("", "docs/prices.md", "Push the prices to main."),
        change("删除订单之前先检查权限", "README.md", "删除定单之前先检查权限"),
    ],
)
def test_a_change_with_nothing_in_common_gets_not_even_the_newest(file):
    assert rank(listed(LIST), file) == []


@pytest.mark.parametrize(
    "file",
    [
        change("Prices are stored as floats, rounded on display.", "README.md"),
        change("prices==2", "requirements.txt", "prices==1"),
        change("if price <= 0:", removed="if price < 0:"),
    ],
)
def test_new_prose_and_the_smallest_change_to_code_are_ranked(file):
    assert rank(listed(LIST), file)[0] == PRICES


@pytest.mark.parametrize(
    ("texts", "file"),
    [
        # A rare word counts for more than a common one.
        (["cache token", "cache user", "user name", "user id"], change("token user")),
        # An added line counts for more than one beside it.
        (["check token", "check user"], change("token", nearby="user")),
        # A whole name counts for more than its parts.
        (["user_name leaks", "name_user leaks"], change("userName")),
        # A long entry does not win by having more words.
        (["token leaks", "token aa bb cc dd ee ff gg"], change("token")),
    ],
)
def test_the_older_entry_wins_by_fitting_better(texts, file):
    assert rank(listed(texts), file)[0] == texts[0]


def test_a_mistake_outranks_a_note_that_fits_a_little_better():
    entries = [entry("token", is_note=True), entry("token leaks", age=1)]
    assert rank(entries, change("token")) == ["token leaks", "token"]


@pytest.mark.parametrize("is_starter", [False, True])
def test_a_stray_word_is_not_enough_beside_a_close_fit_of_the_project(is_starter):
    close = entry("Retry a gateway charge on timeout by key.", is_starter=is_starter)
    stray = "Try each export on staging, with a full year of rows, in small batches."
    entries = [close, entry(stray, age=9), *listed([MAIN, PRICES])]
    file = change("try: gateway.charge(key)\nexcept Timeout: retry(gateway, charge)")
    assert (stray in rank(entries, file)) == is_starter


@pytest.mark.parametrize("grows_at_top", [False, True])
def test_the_two_newest_are_among_the_first_ten(grows_at_top):
    entries = listed([f"Check the token, case {n}." for n in range(40)] + LIST[:3])
    if grows_at_top:
        entries.reverse()
    small = rank(entries, change("token\n" * 9))
    assert small[6:] == [RETRIES, PRICES]
    found = rank(entries, change("token\n" * 10))
    assert found[8:10] == [RETRIES, PRICES]
    assert len(found) == len(set(found)) == 42


def test_starters_notes_and_entries_out_of_scope_take_no_place_as_the_newest():
    entries = [
        entry(PRICES, age=3),
        entry(MAIN, is_starter=True),
        entry(RETRIES, is_note=True),
        entry("Round each price."),
        entry(HEADERS, age=2),
    ]
    found = rank(entries, change("price"), candidates=[0, 1, 2, 4])
    assert found == [PRICES, HEADERS]


def test_empty_input():
    assert rank([], change("price")) == []
    assert rank(listed(["", "..."]), change("price")) == []
    assert rank(listed(LIST)) == []
