"""What providers refuse. table.py has the rules, and checks.py has the code that they use."""

from agent_tutor.language import _
from agent_tutor.model.rules.request import Request
from agent_tutor.model.rules.table import BASIC, DEFAULT, ONLY, RULES, Rule

PROVIDERS = ("openai", "anthropic", "deepseek", "qwen", "kimi", "glm", "mistral", "groq", "all")
MAKERS = {"chat": "OpenAI", "responses": "OpenAI", "messages": "Anthropic"}


def checked_provider(name: str | None) -> str | None:
    """The name as PROVIDERS spells it. None stands for the default rules."""
    if name is None:
        return None
    if str(name).lower() not in PROVIDERS:
        message = _("There are no rules for the provider {name!r}. Choose from: {names}.")
        raise ValueError(message.format(name=name, names=", ".join(PROVIDERS)))
    return name.lower()


def known_to_refuse(rule: Rule, format: str) -> list[str]:
    """A rule for several APIs names all their makers, but each speaks only for its own."""
    return [name for name in rule.by if name == MAKERS[format] or name not in MAKERS.values()]


def who_refuses(rule: Rule, format: str, provider: str | None) -> str | None:
    """The name to give in a refusal, or None if the rule does not apply."""
    if format not in rule.formats:
        return None
    wanted = MAKERS[format].lower() if provider in (None, "all") else provider
    names = known_to_refuse(rule, format)
    for name in names:
        if name.lower() == wanted:
            return name
    if rule.scope == BASIC:
        return MAKERS[format]
    if provider is None and rule.scope == DEFAULT:
        return names[0]
    if provider == "all" and rule.scope != ONLY:
        return names[0]
    return None


def objection(request: Request) -> str | None:
    """The first rule that it breaks, as the rest of the sentence "request 2 ..."."""
    for rule in RULES:
        name = who_refuses(rule, request.format, request.provider)
        if name and (found := rule.check(request)):
            return _sentence(rule, name, found[0] if isinstance(found, list) else ())
    return None


def _sentence(rule: Rule, provider: str, culprit: object) -> str:
    values = culprit if isinstance(culprit, tuple) else (culprit,)
    text = _(rule.text).format(*values)
    if rule.words:
        message = _("{objection} ({provider} refuses this with: {words})")
        return message.format(objection=text, provider=provider, words=rule.words.format(*values))
    return _("{objection} ({provider} refuses this)").format(objection=text, provider=provider)
