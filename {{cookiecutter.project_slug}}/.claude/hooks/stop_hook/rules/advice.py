"""Find what an entry says to do, apart from its date and its story."""

from __future__ import annotations

import re

from . import fields, inline, titles, words
from .fields import Field
from .markdown import Item

LONGEST = 400
# An entry up to this long is taken in at a glance, so it keeps its order.
SHORT = 200
DATE = r"\d{4}[-/.]\d\d[-/.]\d\d"
# A number, a date, a ticket or a tally in front of the words.
STAMP = re.compile(
    rf"((\d{{1,3}}[.)]|[\[(]?([A-Z]+-)?{DATE}[-\d]*[\])]?|"
    r"[A-Z]+-\d[-\d]*(?= ?[:·—–-])|"
    r"\[[A-Z]+-\d[-\d]*\]|\[\w+: \d+\]|[A-Z]{6,}(?= —)"
    r"|(Lesson|Mistake|Rule) #?\d+(?= ?[:·—–-]))([ :·—–|-]+|$))+"
)
SENTENCE_END = re.compile(
    inline.SPAN + r"|(?<!\b[ei]\.[ge])(?<!\bvs)(?<!\b[a-z\d])([.!?][)\"”]? +|[。！？])"
)
BOOKKEEPING = re.compile(
    r"(?i)(logged|date|added|status|priority|severity|area|category|tags|source"
    r"|confidence|hits|reproducible|related files|see also)[:：]"
)
# An order such as "Normalize them" makes no sense without the sentence before it.
REFERS_BACK = r"(\w+ ){1,3}(it|them|these|those)\b"
# A label inside a paragraph, at the start of a sentence.
BEFORE_LABEL = re.compile(r"(?<=[.!?。)]) (?=[A-ZА-Я][\w ]{1,20}: )| (?=[A-Z]{4,12}: )")


def rule(heading: str, body: list[Item], labelled: list[Field]) -> str:
    """What to do, in whole sentences. `labelled` has the fields under subheadings."""
    heading = _unstamped(heading)
    texts = [text for item in body for text in _texts(item)]
    advice = fields.pick([*labelled, *_fields(texts)], *words.ADVICE)
    subject = heading or "".join(_sentences("".join(texts[:1]))[:1])
    if advice:
        return _with_subject(advice, subject)
    return _from_prose(heading, texts, subject)


def _from_prose(heading: str, texts: list[str], subject: str) -> str:
    """Where no field says what to do, the sentences that give an order do."""
    sentences = [sentence for text in texts for sentence in _sentences(text)]
    orders = [sentence for sentence in sentences if words.gives_order(sentence)]
    whole = _joined([heading, *texts])
    if len(whole) <= SHORT or not orders or orders[0] == subject:
        return _fit(whole)
    if re.match(REFERS_BACK, orders[0]):
        start = max(sentences.index(orders[0]) - 1, 0)
        return _fit(_joined(sentences[start:]))
    return _with_subject(_joined(orders), subject)


def _texts(item: Item) -> list[str]:
    """An item's paragraphs, cut before each label."""
    if item.kind == "row":
        return [_unstamped(titles.of_item(item))]
    cut = map(fields.BEFORE_BOLD_LABEL.split, titles.pieces(item))
    plain = [inline.plain(text) for texts in cut for text in texts]
    found = [text for whole in plain for text in BEFORE_LABEL.split(whole)]
    return [
        text for text in map(_unstamped, found) if text and not BOOKKEEPING.match(text)
    ]


def _fields(texts: list[str]) -> list[Field]:
    """The fields. One that ends in a colon goes on into the texts below it."""
    found: list[Field] = []
    is_open = False
    for text in texts:
        field = fields.read(text)
        if is_open and not (words.is_field(field.label) or text.endswith((":", "："))):
            if len(found[-1].text) < LONGEST:
                found[-1] = Field(found[-1].label, _joined([found[-1].text, text]))
        elif 0 < len(field.label.split()) <= 5:
            found.append(field)
            is_open = text.endswith((":", "："))
    return found


def _with_subject(advice: str, subject: str) -> str:
    """The advice, and what it is about if there is room."""
    if subject in advice or fields.read(subject).text in advice:
        return _fit(advice)
    if words.gives_order(subject):
        return _fit(_joined([subject, advice]))
    advice = _fit(advice, max(SHORT, LONGEST - len(subject)))
    both = f"{advice} ({subject.rstrip('.:。')})"
    return both if len(both) <= LONGEST + 3 else advice


def _unstamped(text: str) -> str:
    stamp = STAMP.match(text)
    return text[stamp.end() :] if stamp else text


def _joined(texts: list[str]) -> str:
    """Texts as one, with a full stop between those that have none."""
    texts = list(filter(None, texts))
    stopped = [re.sub(r"(?<=[\w`)])$", ".", text) for text in texts[:-1]]
    return " ".join(stopped + texts[-1:])


def _sentences(text: str) -> list[str]:
    ends = [match.end() for match in SENTENCE_END.finditer(text) if match[3]]
    cuts = zip([0, *ends], [*ends, len(text)])
    return [text[start:end].strip() for start, end in cuts if start < end]


def _fit(text: str, room: int = LONGEST) -> str:
    """The first sentences, as many as there is room for."""
    if len(text) <= room:
        return text
    first, *rest = _sentences(text[: 2 * LONGEST])
    if len(first) > LONGEST:
        return first[: LONGEST - 1].rsplit(" ", 1)[0] + "…"
    for sentence in rest:
        if len(first) + 1 + len(sentence) > room:
            break
        first += " " + sentence
    return first
