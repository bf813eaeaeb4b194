"""The tables of docs/testing-rules.md, made from the scripted model's rules."""

import re
from collections.abc import Iterator

from agent_tutor.language import _
from agent_tutor.model.formats import CODECS
from agent_tutor.model.rules import PROVIDERS, known_to_refuse, who_refuses
from agent_tutor.model.rules.table import BASIC, RULES, Rule


def tables() -> str:
    """One for each API, in the current language."""
    return "\n".join(_lines()).lstrip() + "\n"


def _lines() -> Iterator[str]:
    for format, codec in CODECS.items():
        yield f"\n## {codec.TITLE}\n"
        yield _("| The request ... | Who refuses it | Applied with | Source |")
        yield "|---|---|---|---|"
        for rule in RULES:
            if format in rule.formats:
                who = ", ".join(known_to_refuse(rule, format))
                cells = [_text(rule), who, _applied(rule, format), _source(rule)]
                yield f"| {' | '.join(cells)} |"


def _text(rule: Rule) -> str:
    text = re.sub(r"\{\d(!r)?\}", "…", _(rule.text))
    return re.sub(r"\b_\b", r"\\_", text)


def _applied(rule: Rule, format: str) -> str:
    if rule.scope == BASIC:
        return _("always")
    names = [f"`{name}`" for name in PROVIDERS if who_refuses(rule, format, name)]
    return ", ".join([_("the default"), *names] if who_refuses(rule, format, None) else names)


def _source(rule: Rule) -> str:
    words = {"docs": _("its docs"), "reports": _("users' reports")}
    text = ", ".join(words.get(part, part) for part in rule.source.split(", "))
    return re.sub(r"([\w.-]+/[\w.-]+)#(\d+)", r"[\g<0>](https://github.com/\1/issues/\2)", text)
