"""Validating a call's arguments. The model was shown the schema, but nothing made it obey.

This file walks through the arguments and the schema together. keywords.py checks each value.
A rule is a schema, or a part of one. The root is the tool's whole schema.
"""

import re
from collections.abc import Iterator
from typing import Any

from agent_kit.provider.reply import fields
from agent_kit.tools.keywords import check, is_checked, whole
from agent_kit.tools.table import JSON, Malformed

_MAX_PROBLEMS = 10  # in one error message
# These keywords describe a value or hold definitions. They ask nothing of the value.
_ONLY_DESCRIBE = {
    "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly",
    "discriminator", "$defs", "definitions", "$schema", "$id", "$comment",
}  # fmt: skip


def validate(arguments: JSON, schema: JSON) -> JSON:
    """The arguments for the tool's function. Raises Malformed if they do not fit the schema."""
    rule = _top_rule(schema)
    names = argument_names(schema)

    given = {}
    for name, value in arguments.items():
        is_optional = name in names and name not in rule.get("required", [])
        if value is None and is_optional:
            continue  # models send null to mean "left out"
        given[name] = whole(value)

    # A function may have parameters that its schema keeps from the model, such as force=False.
    # So we refuse a name that is not listed, unless the schema itself allows it.
    if names and "additionalProperties" not in rule:
        rule = {**rule, "additionalProperties": False}

    found = list(problems(given, rule, place="", root=schema))
    if found:
        what_is_wrong = "; ".join(found[:_MAX_PROBLEMS])
        what_to_send = ", ".join(names) or "{}"
        raise Malformed(f"{what_is_wrong}. Call again with: {what_to_send}.")
    return given


def argument_names(schema: JSON) -> list[str]:
    """The names of the arguments that the schema lists."""
    return list(fields(_top_rule(schema).get("properties")))


def _top_rule(schema: JSON) -> JSON:
    """The rule that lists the arguments. For a recursive model, Pydantic puts it behind a $ref."""
    target = _follow(schema.get("$ref"), schema)
    if not isinstance(target, dict):
        return schema
    rule = {**target, **schema}
    del rule["$ref"]
    return rule


def _follow(reference: object, root: JSON) -> Any:
    """The rule that a $ref points to, or None. "#/$defs/Item" points to root["$defs"]["Item"]."""
    start, *names = str(reference).split("/")
    if start != "#":
        return None  # it points into another document, and we fetch nothing
    target: Any = root
    for name in names:
        target = fields(target).get(name)
    return target


def problems(value: Any, rule: Any, place: str, root: JSON | None = None) -> Iterator[str]:
    """Yield each way in which the value breaks the rule, as in "items[2].n must be at least 1".

    `place` says where the value is among the arguments: here, "items[2].n".
    """
    if rule is False:  # a rule can also be True, which allows anything, or False
        yield f"{place} is not allowed"
        return
    if not isinstance(rule, dict):
        return
    if root is None:
        root = rule

    expected = check(value, rule)
    if expected:
        yield f"{place or 'The arguments'} must be {expected}"
        return

    if "$ref" in rule:
        yield from problems(value, _follow(rule["$ref"], root), place, root)
    for part in _get(rule, "allOf", []):
        yield from problems(value, part, place, root)
    yield from _problems_with_choices(value, rule, place, root)
    if isinstance(value, list):
        yield from _problems_in_list(value, rule, place, root)
    if isinstance(value, dict):
        yield from _problems_in_object(value, rule, place, root)


def _get(rule: JSON, keyword: str, default: Any) -> Any:
    """Like rule.get(), but a keyword in a form that we do not check counts as missing."""
    if keyword in rule and is_checked(keyword, rule[keyword]):
        return rule[keyword]
    return default


def _problems_with_choices(value: Any, rule: JSON, place: str, root: JSON) -> Iterator[str]:
    """For anyOf, the value must fit at least one of the choices. For oneOf, exactly one."""
    subject = place or "The arguments"
    for keyword in ("anyOf", "oneOf"):
        choices = _get(rule, keyword, [])
        reasons = []  # one for each choice that the value does not fit
        for choice in choices:
            found = list(problems(value, choice, place, root))
            if found:
                reasons.append(" and ".join(found[:_MAX_PROBLEMS]))

        fitting = len(choices) - len(reasons)
        if choices and fitting == 0:
            yield ", or ".join(reasons)
        # Two choices may differ only in a keyword that we do not check. Then both seem to fit.
        # So "exactly one" is enforced only if we check every keyword of the whole schema.
        if keyword == "oneOf" and fitting > 1 and not _unchecked_keywords(root, root):
            yield f"{subject} must fit exactly one choice of oneOf, and fits {fitting}"


def _problems_in_list(items: list[Any], rule: JSON, place: str, root: JSON) -> Iterator[str]:
    rules_by_position = _get(rule, "prefixItems", [])  # as for a tuple
    rule_for_the_rest = _get(rule, "items", True)
    for index, item in enumerate(items):
        has_own_rule = index < len(rules_by_position)
        item_rule = rules_by_position[index] if has_own_rule else rule_for_the_rest
        yield from problems(item, item_rule, f"{place}[{index}]", root)


def _problems_in_object(value: JSON, rule: JSON, place: str, root: JSON) -> Iterator[str]:
    prefix = f"{place}." if place else ""
    for name in _get(rule, "required", []):
        if name not in value:
            yield f"{prefix}{name} is missing"
    for name, item in value.items():
        for item_rule in _rules_for_field(name, rule):
            if item_rule is False:
                yield f"{prefix}{name} is not an argument"
            else:
                yield from problems(item, item_rule, prefix + name, root)


def _rules_for_field(name: str, rule: JSON) -> list[Any]:
    """The rules for one field of an object: by its name, by a pattern, or else the general one."""
    rules = []
    properties = _get(rule, "properties", {})
    if name in properties:
        rules.append(properties[name])
    patterns = rule.get("patternProperties", {})
    if not is_checked("patternProperties", patterns):
        return rules  # we cannot tell which other fields are allowed, so we refuse none
    for pattern, pattern_rule in patterns.items():
        if re.search(pattern, name):
            rules.append(pattern_rule)
    return rules or [_get(rule, "additionalProperties", True)]


def unchecked_keywords(schema: JSON) -> list[str]:
    """What the schema asks for but validate() does not check, such as "format"."""
    return sorted(_unchecked_keywords(schema, schema))


def _unchecked_keywords(rule: object, root: JSON) -> set[str]:
    """The keywords that we do not check, in this rule and in all the rules inside it."""
    unchecked = set()
    for keyword, setting in fields(rule).items():
        if keyword == "$ref":
            if _follow(setting, root) is None:
                unchecked.add(keyword)
        elif keyword in _ONLY_DESCRIBE or is_checked(keyword, setting):
            for inner_rule in _rules_inside(keyword, setting):
                unchecked |= _unchecked_keywords(inner_rule, root)
        else:
            unchecked.add(keyword)
    return unchecked


def _rules_inside(keyword: str, setting: Any) -> list[Any]:
    if keyword in ("properties", "patternProperties", "$defs", "definitions"):
        return list(fields(setting).values())
    if keyword in ("prefixItems", "allOf", "anyOf", "oneOf"):
        return list(setting)
    if keyword in ("items", "additionalProperties"):
        return [setting]
    return []
