"""Is the call well-formed? The model was shown the schema, but nothing made it obey."""

import json
from collections.abc import Iterator
from typing import Any

from errors import Malformed
from reply import JSON, fields

TYPES: JSON = {"string": [str], "integer": [int], "number": [int, float], "boolean": [bool]}
TYPES |= {"array": [list], "object": [dict], "null": [type(None)]}


def validate(arguments: JSON, schema: JSON) -> JSON:
    rules = fields(schema.get("properties"))
    optional = rules.keys() - schema.get("required", [])  # for these, null means "left out"
    given = {k: v for k, v in whole(arguments).items() if v is not None or k not in optional}
    # A function may have arguments that the schema keeps from the model, so extras are refused.
    if found := list(problems(given, {"additionalProperties": not rules, **schema}, "")):
        raise Malformed(f"{'; '.join(found[:10])}. Call again with: {', '.join(rules) or '{}'}.")
    return given


def problems(value: Any, rule: JSON, place: str) -> Iterator[str]:
    """A keyword that is not named in this file is passed over."""
    if problem := check(value, rule):
        yield f"{place or 'The arguments'} must be {problem}"
    elif isinstance(value, list) and "prefixItems" not in rule:
        for index, item in enumerate(value):
            yield from problems(item, fields(rule.get("items")), f"{place}[{index}]")
    elif isinstance(value, dict):
        rules, prefix = fields(rule.get("properties")), place and f"{place}."
        others = "patternProperties" in rule or rule.get("additionalProperties")
        required = rule["required"] if isinstance(rule.get("required"), list) else []
        yield from (f"{prefix}{name} is missing" for name in required if name not in value)
        for name, item in value.items():
            if name not in rules and others is False:
                yield f"{prefix}{name} is not an argument"
            yield from problems(item, fields(rules.get(name, others)), prefix + name)


def check(value: Any, rule: JSON) -> str | None:
    types = rule["type"] if isinstance(rule.get("type"), list) else [str(rule.get("type"))]
    # To isinstance(), True would be an integer.
    if all(name in TYPES and type(value) not in TYPES[name] for name in types):
        return f"of type {' or '.join(types)}"
    if "enum" in rule and spelt(value) not in map(spelt, rule["enum"]):
        return f"one of {spelt(rule['enum'])}"
    if type(value) in TYPES["number"] and value < rule.get("minimum", value):
        return f"at least {rule['minimum']}"
    if type(value) in TYPES["number"] and value > rule.get("maximum", value):
        return f"at most {rule['maximum']}"
    return None


def spelt(value: object) -> str:
    return json.dumps(whole(value), ensure_ascii=False, sort_keys=True)  # to ==, True would be 1


def whole(value: object) -> Any:
    """In JSON, 2.0 is an integer."""
    text = json.dumps(value)
    return json.loads(text, parse_float=lambda x: float(x) if float(x) % 1 else int(float(x)))
