"""The words by which people mark the parts of a list, in several languages."""

from __future__ import annotations

import re

# Labels of fields and table columns. Titles, and so ids, come from these three.
# Users store ids, so a new word belongs in one of the sets further down.
RULE = (
    "rule|lesson|prevent|instead|takeaway|learning|regel|regra|regla|règle"
    "|学習|教訓|教训|规则|규칙|교훈"
)
FIX = "fix|solution|correct|resolution|lösung|soluç|soluci|action|解決|解决|修复|해결"
WRONG = "summary|mistake|problem|wrong|happened|symptom|issue|error|問題|问题|상황"
# Labels of fields that only explain the one before.
DETAIL = (
    "cause|context|trigger|why|details|metadata|原因|원인|how to apply|how to avoid"
    "|kontext|ursache|erkenntnis|причина|симптом|根因"
)
# Labels that say what to do, with the best first.
ADVICE = (
    r"how to (apply|avoid)|instead|prevent|going forward|next time|^actions?\b|^do$",
    r"\brules?\b|regel|regra|regla|règle|правил|规则|規則|규칙|ルール|対策",
    r"lesson|takeaway|tl;dr|guardrail|leçon|lehre|урок|вывод|学習|教訓|教训|교훈",
    rf"{FIX}|workaround|korrektur|исправлени|решение|方案",
    r"learning|erkenntnis|insight",
)
FIELD = re.compile(
    rf"(what |what went |root |suggested |the |do )?"
    rf"({RULE}|{FIX}|{WRONG}|{DETAIL}|правило|исправление|решение)(ion|策|事項)?:?"
)
MISTAKES = re.compile(
    r"\b(mistakes|corrections|lessons|gotchas|pitfalls|footguns"
    r"|anti-?patterns|(don['’]t|do not|didn['’]t) work|to avoid|went wrong"
    r"|erreurs|pièges|fehler|errores|erros|errori"  # codespell:ignore
    r"|ошибки|уроки)\b"
    r"|ミス|失敗|間違|错误|教训|踩坑|실수"
)
COMMAND = re.compile(r"[\W\d]*(never|always|don['’]t|do not|no|avoid|prefer|use)\b")
VERBS = (
    "add|apply|ask|assert|assume|await|build|call|catch|check|choose|clamp|clean"
    "|clear|close|commit|compare|compute|confirm|convert|copy|create|declare|define"
    "|delete|derive|disable|do|document|drop|enable|ensure|escape|extract|fail|fetch"
    "|follow|gate|give|grep|guard|handle|implement|import|include|inspect|keep|leave"
    "|let|load|lock|look|make|mark|measure|mirror|move|name|normali[sz]e|parse|pass"
    "|pin|prove|provide|put|quote|read|record|reject|remember|remove|render|replace"
    "|require|reset|resolve|restart|return|reuse|round|run|save|say|search|send"
    "|separate|set|show|skip|split|start|stop|store|strip|sync|take|tell|test|treat"
    "|try|update|validate|verify|wait|wrap|write"
)
# A verb is an order at the start of a sentence or a clause, unless it is a noun.
ORDER = re.compile(
    rf"(^\W*|[,;:—–] (so |then )?|\bso )({VERBS}|never|always|avoid|prefer|use)"
    r" (?!(is|was|are|were|has|had|of|failed|fails)\b)"
    r"|(^\W*|[,;:—–] |\bso )(don['’]t|do not)\b|\b(must|should)\b"
    r"|\b(nie|niemals|immer|muss|nunca|sempre|siempre|jamais|toujours)\b"
    r"|\b(никогда|всегда|нельзя|нужно|использовать)\b"
    r"|必须|不要|禁止|一律|务必|必ず|반드시"
)


def is_field(label: str) -> bool:
    """Is this a label such as "Mistake", "Why" or "Fix"?"""
    return bool(FIELD.fullmatch(label.lower()))


def is_command(text: str) -> bool:
    """Does it begin with a word such as "Never", which only a rule begins with?"""
    return bool(COMMAND.match(text[:200].lower()))


def starts_with_order(text: str) -> bool:
    return is_command(text) or bool(ORDER.match(text.lower()))


def gives_order(text: str) -> bool:
    """Does some clause of it say what to do?"""
    return is_command(text) or bool(ORDER.search(text.lower()))


def names_mistakes(heading: str) -> bool:
    """Is this a heading for many mistakes, such as "Common pitfalls"?"""
    return bool(MISTAKES.search(heading.lower()))
