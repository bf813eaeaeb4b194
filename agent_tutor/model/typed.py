"""A line that the reader typed as the model, turned into a reply. `play --help` has the forms.

`schemas` holds the JSON Schema of each tool's parameters, by the tool's name.
A line that cannot be understood raises BadInput, so that the reader can be asked again.
"""

import contextlib
import json
import re
from typing import Any

from agent_tutor.language import _
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import Response
from agent_tutor.model.script import calls, reply, say, tool_call
from agent_tutor.model.wire import JSON, dig, functions_of, parse_or_keep

# Quoted parts and other characters, up to the first space outside quotes.
WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"'])+""")
# A name, then a bracket or a colon, in its English or its Chinese form.
_WRITTEN_AS_CODE = re.compile(r"([\w.-]+)\s*[(（:：]")


def as_object(value: object) -> JSON:
    return value if isinstance(value, dict) else {}


def schemas_of(request: JSON) -> dict[str, JSON]:
    """The `schemas` of the tools that a request offers. It is in Chat Completions form."""
    return {each["name"]: as_object(each.get("parameters")) for each in functions_of(request)}


def wants_json(request: JSON) -> bool:
    """Whether the request asks for an answer that is a JSON object."""
    return dig(request, "response_format", "type") in ("json_object", "json_schema")


def parse_reply(line: str, schemas: dict[str, JSON], json_answer: bool = False) -> Response:
    """With `json_answer`, a JSON object is the answer, unless it is clearly a call."""
    line = line.strip()
    if not line:
        raise BadInput(_("Type an answer, or a call such as: read_file README.md"))
    if line.startswith("{"):
        is_answer = json_answer and not _is_call(parse_or_keep(line), schemas)
        return say(line) if is_answer else parse_raw(line, schemas)

    name, rest = _first_word(line, schemas)
    if name == "say" and name not in schemas:
        return say(rest)
    if rest.startswith("{") and (name in schemas or re.fullmatch(r"[\w-]+", name, re.ASCII)):
        return calls(tool_call(name, rest))
    _refuse_call_written_as_code(line, schemas)
    if name in schemas:
        return calls(tool_call(name, parse_values(rest, schemas[name])))
    return say(line)


def _first_word(line: str, schemas: dict[str, JSON]) -> tuple[str, str]:
    """The first word and the rest. Any space ends the word, also a Chinese full-width one."""
    name = line.split()[0]
    if name.partition("{")[0] in schemas:
        name = name.partition("{")[0]
    return name, line[len(name) :].strip()


def _is_call(value: object, schemas: dict[str, JSON]) -> bool:
    fields = as_object(value)
    return "tool_calls" in fields or ("arguments" in fields and str(fields.get("name")) in schemas)


def _refuse_call_written_as_code(line: str, schemas: dict[str, JSON]) -> None:
    """read_file("a.txt") was meant as a call. Sent as the answer, it would end the run."""
    found = _WRITTEN_AS_CODE.match(line)
    if not found or found[1] not in schemas:
        return
    if line.split()[0] == found[1] and _takes_a_command(schemas[found[1]]):
        return  # bash (cd src; ls)
    names = as_object(schemas[found[1]].get("properties"))
    form = " ".join([found[1], *(name.upper() for name in names)])
    message = _(
        "To call the tool, use spaces, with no brackets or colon: {form}\n"
        "To send this line as an answer, start it with: say"
    )
    raise BadInput(message.format(form=form))


def parse_raw(line: str, schemas: dict[str, JSON]) -> Response:
    """A line that is JSON: one call, or a whole message."""
    value = as_object(parse_or_keep(line))
    if "name" in value:
        return calls(tool_call(value["name"], value.get("arguments", {})))
    if "content" in value or "tool_calls" in value:
        return reply(value, "tool_calls" if value.get("tool_calls") else "stop")
    message = _(
        "To send that as arguments, put a tool's name first: {name} {line}\n"
        "To send it as an answer, start it with: say"
    )
    raise BadInput(message.format(name=next(iter(schemas), "read_file"), line=line))


def _takes_a_command(schema: JSON) -> bool:
    rules = as_object(schema.get("properties"))
    return next(iter(rules), None) == "command" and dig(rules, "command", "type") == "string"


def _takes_text(rule: object) -> bool:
    """Pydantic writes `str | None` with anyOf, and others write it as a list of types."""
    options = dig(rule, "anyOf")
    if isinstance(options, list):
        return any(_takes_text(option) for option in options)
    kind = dig(rule, "type")
    return kind == "string" or (isinstance(kind, list) and "string" in kind)


def parse_values(text: str, schema: JSON) -> JSON:
    """Give the typed values to the tool's parameters, in the schema's order."""
    if _takes_a_command(schema):
        return {"command": text}
    rules = as_object(schema.get("properties"))
    arguments = {}
    for name, rule in rules.items():
        if not text:
            break
        if _takes_text(rule):
            word, text = next_word(text)
            # In a Windows path such as src\new.py, \n is no line end.
            arguments[name] = word if name == "path" else word.replace("\\n", "\n")
        else:
            arguments[name], text = next_json(text)
        text = text.lstrip()
    if text and not rules:
        raise BadInput(_("Too many values: this tool takes none. Type only its name."))
    if text:
        message = _("Too many values for: {names}. Put quotes around a value that has spaces.")
        raise BadInput(message.format(names=" ".join(rules)))
    return arguments


def next_json(text: str) -> tuple[Any, str]:
    """The first value, and the rest. What is not JSON stays a word, for the program to refuse."""
    with contextlib.suppress(ValueError, RecursionError):
        value, end = json.JSONDecoder().raw_decode(text)
        if _ends_a_word(text, end):
            return value, text[end:]
    return next_word(text)


def next_word(text: str) -> tuple[Any, str]:
    """The first word without its quotes, and the rest.

    A backslash escapes nothing, since it may be part of a Windows path.
    """
    if text.startswith(("“", "”", "‘", "’")):
        raise BadInput(_('That value starts with a curly quote. Use straight ones: "like this"'))
    if re.match(r'"[^"]*\\".*"', text):
        raise BadInput(_("A backslash does not escape a quote. Put the value in 'single quotes'."))
    word = WORD.match(text)
    if not word or not _ends_a_word(text, word.end()):
        raise BadInput(_("A quote is not closed. Try again."))
    without_quotes = re.sub(r"""(["'])(.*?)\1""", r"\2", word[0])
    return without_quotes, text[word.end() :]


def _ends_a_word(text: str, index: int) -> bool:
    return index == len(text) or text[index].isspace()
