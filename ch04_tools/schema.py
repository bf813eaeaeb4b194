"""Is the call well-formed? The model was shown the schema, but nothing made it obey."""

from typing import Any

from errors import Malformed
from reply import JSON, fields

TYPES: JSON = {"string": [str], "integer": [int], "number": [int, float], "boolean": [bool]}


def validate(arguments: JSON, schema: JSON) -> JSON:
    rules = schema["properties"]
    given = fields(arguments)  # null for an optional argument means "left out"
    problems = [f"{name} is not an argument" for name in arguments if name not in rules]
    problems += [f"{name} is missing" for name in schema.get("required", []) if name not in given]
    for name, rule in rules.items():
        if name not in given:
            continue
        if isinstance(given[name], float) and given[name].is_integer():
            given[name] = int(given[name])  # in JSON, 2.0 is an integer
        if problem := check(given[name], rule):
            problems.append(f"{name} must be {problem}")
    if problems:
        raise Malformed(f"{'; '.join(problems)}. Call again with: {', '.join(rules)}.")
    return given


def check(value: Any, rule: JSON) -> str | None:
    if type(value) not in TYPES[rule["type"]]:  # to isinstance(), True would be an integer
        return f"of type {rule['type']}"
    if "minimum" in rule and value < rule["minimum"]:
        return f"at least {rule['minimum']}"
    if "maximum" in rule and value > rule["maximum"]:
        return f"at most {rule['maximum']}"
    return None
