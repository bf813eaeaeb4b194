"""Is the call well-formed? The model was shown the schema, but nothing made it obey."""

from errors import Malformed
from reply import JSON, fields


def validate(arguments: JSON, schema: JSON) -> JSON:
    rules = schema["properties"]
    given = fields(arguments)  # null for an optional argument means "left out"
    problems = [f"{name} is not an argument" for name in arguments if name not in rules]
    problems += [f"{name} is missing" for name in schema.get("required", []) if name not in given]
    for name, rule in rules.items():
        if name in given and not isinstance(given[name], str):
            problems.append(f"{name} must be of type {rule['type']}")
    if problems:
        raise Malformed(f"{'; '.join(problems)}. Call again with: {', '.join(rules)}.")
    return given
