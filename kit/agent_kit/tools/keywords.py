"""The keywords of JSON Schema, one at a time: which ones we know, and what each asks of a value.

A rule is a schema, or a part of one, such as {"type": "integer", "minimum": 1}.
There, "minimum" is a keyword, and 1 is its setting.
"""

import json
import re
from fractions import Fraction
from typing import Any

from agent_kit.tools.table import JSON

# The Python types for each of JSON's types.
TYPES: JSON = {
    "string": [str],
    "integer": [int],
    "number": [int, float],
    "boolean": [bool],
    "array": [list],
    "object": [dict],
    "null": [type(None)],
}

# The keywords that we check, grouped by what the schema must give as their setting.
_TAKE_A_NUMBER = {
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
    "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
}  # fmt: skip
_TAKE_A_LIST = {"enum", "required", "prefixItems", "allOf", "anyOf", "oneOf"}
_TAKE_A_RULE = {"items", "additionalProperties"}


def is_checked(keyword: str, setting: Any) -> bool:
    """Do we check this keyword, written in this way? Yes for "minimum": 1, no for "minimum": "1".

    "$ref" is left to schema.py, because it needs the whole schema.
    """
    if keyword in _TAKE_A_NUMBER:
        return _is_number(setting)
    if keyword in _TAKE_A_LIST:
        return isinstance(setting, list | tuple)
    if keyword in _TAKE_A_RULE:
        return isinstance(setting, dict | bool)
    if keyword == "properties":
        return isinstance(setting, dict)
    if keyword == "patternProperties":
        return isinstance(setting, dict) and all(_is_regex(pattern) for pattern in setting)
    if keyword == "pattern":
        return _is_regex(setting)
    if keyword == "multipleOf":
        return _is_number(setting) and setting > 0
    if keyword == "type":
        return all(name in TYPES for name in _type_names(setting))
    return keyword in ("const", "uniqueItems")


def check(value: Any, rule: JSON) -> str | None:
    """What the value must be and is not, or None if it is fine. What is inside it is not checked.

    check(0, {"minimum": 1}) gives "at least 1".
    """
    rule = {keyword: setting for keyword, setting in rule.items() if is_checked(keyword, setting)}
    if "type" in rule and not _has_type(value, rule["type"]):
        return f"of type {' or '.join(_type_names(rule['type']))}"
    if "const" in rule and spelt(value) != spelt(rule["const"]):
        return spelt(rule["const"])
    if "enum" in rule and spelt(value) not in [spelt(choice) for choice in rule["enum"]]:
        return f"one of {spelt(rule['enum'])}"

    if _is_number(value):
        return _check_number(value, rule)
    if isinstance(value, str):
        return _check_string(value, rule)
    if isinstance(value, list):
        return _check_list(value, rule)
    if isinstance(value, dict):
        return _check_length(value, rule.get("minProperties"), rule.get("maxProperties"), "fields")
    return None


def _check_number(number: float, rule: JSON) -> str | None:
    if "minimum" in rule and number < rule["minimum"]:
        return f"at least {rule['minimum']}"
    if "maximum" in rule and number > rule["maximum"]:
        return f"at most {rule['maximum']}"
    if "exclusiveMinimum" in rule and number <= rule["exclusiveMinimum"]:
        return f"greater than {rule['exclusiveMinimum']}"
    if "exclusiveMaximum" in rule and number >= rule["exclusiveMaximum"]:
        return f"less than {rule['exclusiveMaximum']}"
    # Fractions are exact. With floats, 19.99 would not be a multiple of 0.01.
    if "multipleOf" in rule and Fraction(str(number)) % Fraction(str(rule["multipleOf"])) != 0:
        return f"a multiple of {rule['multipleOf']}"
    return None


def _check_string(text: str, rule: JSON) -> str | None:
    if "pattern" in rule and not re.search(rule["pattern"], text):
        return f"text that matches the pattern {rule['pattern']}"
    return _check_length(text, rule.get("minLength"), rule.get("maxLength"), "characters")


def _check_list(items: list[Any], rule: JSON) -> str | None:
    if rule.get("uniqueItems"):
        different_items = {spelt(item) for item in items}
        if len(different_items) < len(items):
            return "a list with no item repeated"
    return _check_length(items, rule.get("minItems"), rule.get("maxItems"), "items")


def _check_length(value: Any, least: int | None, most: int | None, unit: str) -> str | None:
    if least is not None and len(value) < least:
        return f"at least {least} {unit} long"
    if most is not None and len(value) > most:
        return f"at most {most} {unit} long"
    return None


def _has_type(value: object, setting: object) -> bool:
    """Is the value of this JSON type? We compare type(): to isinstance(), True is an integer."""
    return any(type(value) in TYPES[name] for name in _type_names(setting))


def _type_names(setting: object) -> list[str]:
    """The setting of "type" is one name, or a list of names such as ["string", "null"]."""
    if isinstance(setting, list):
        return [str(name) for name in setting]
    return [str(setting)]


def _is_number(value: object) -> bool:
    return type(value) in TYPES["number"]


def _is_regex(pattern: Any) -> bool:
    r"""Can Python use this regular expression? It cannot use \p{Han}, for example."""
    try:
        re.compile(pattern)
    except (re.error, TypeError):
        return False
    return True


def spelt(value: object) -> str:
    """The value spelled as JSON, to show it or to compare it. With ==, True would equal 1."""
    return json.dumps(whole(value), ensure_ascii=False, sort_keys=True)


def whole(value: object) -> Any:
    """A copy in which whole numbers are of type int: [2.0, 2.5] gives [2, 2.5].

    In JSON Schema, 2.0 counts as an integer, but Python's range(2.0) would fail.
    """
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, list | tuple):
        return [whole(item) for item in value]
    if isinstance(value, dict):
        return {name: whole(item) for name, item in value.items()}
    return value
