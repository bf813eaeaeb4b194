"""Finding a tool call that came as text.

A model writes each call in its own markup, and the server turns that into `tool_calls`. If the
server's tool parser is off, the markup arrives in the reply's text instead:

    <tool_call>{"name": "read_file", "arguments": {"path": "a.txt"}}</tool_call>

That is no answer. But an answer may talk about such markup. So we take it for a call only if it
names one of our tools, is not quoted, and is not in the middle of a sentence.
"""

import json
import re

# The ways to quote text in Markdown, and a model's thoughts. Code is closed by the same run of
# marks that opened it (\1), and (?<!`) and (?!`) make sure that we take all of that run.
_QUOTES = [
    re.compile(r"(?<!`)(```+)(?!`).*?\1", re.DOTALL),  # a code block
    re.compile(r"(?<!~)(~~~+)(?!~).*?\1", re.DOTALL),  # a code block between ~~~ lines
    re.compile(r"^ *```.*", re.DOTALL | re.MULTILINE),  # a code block that is never closed
    re.compile(r"(?<!`)(`+)(?!`).+?\1"),  # `code` or ``code``
    re.compile(r"^ *>.*", re.MULTILINE),  # > a block quote
    re.compile(r"(?<=\n\n) {4}.*(\n {4}.*)*"),  # a code block that is indented by four spaces
    re.compile(r"<think>((?!<think>).)*?</think>", re.DOTALL),  # a thought
]

# The tags with which models open a call. A tag has no / in its name, but a <https://link> has.
_CALL_TAG = re.compile(
    r"""
      <[^\s<>/]{0,20}tool.?(call|use)[^<>]{0,200}>    # <tool_call>, <|tool_calls_begin|>
    | <[^\s<>/]{0,20}function.?call[^<>]{0,200}>      # <function_calls>
    | <[^\s<>/]{0,20}function=[^<>]{0,200}>           # <function=read_file>
    | <[^\s<>/]{0,20}invoke\ [^<>]{0,200}>            # <invoke name="read_file">
    | \[TOOL_CALLS\]
    """,
    re.VERBOSE,
)

# The places in which markup has the tool's name.
_NAME_PLACES = [
    re.compile(r"name\W{1,4}([\w.-]+)", re.ASCII),  # "name": "bash" or name="bash"
    # <function=bash>, <tool_call>bash, [TOOL_CALLS]bash[ARGS], <|tool_call_begin|>functions.bash:0
    re.compile(r"[=>\]]\s*\[?(?:functions\.)?([\w.-]+) *(?:[\n<>\[({:]|$)", re.ASCII),
]
# Markup may end in a tool's name, or in a call such as read_file(path="a.txt").
_NAME_OR_CALL = re.compile(r"[\w.-]*\w(\(.*\))?", re.ASCII)
_NAME_DISTANCE = 300  # characters after the tag, within which we look for the name

# Other models write a call as plain JSON, with no tag.
_JSON_START = re.compile(r'\{\s*"(name|arguments|parameters|type|id)"')
_JSON_CALL_START = re.compile(r'\{\s*"name": *"([\w.-]+)",\s*"(arguments|parameters)":')


def has_call(text: str, tool_names: list[str]) -> bool:
    """Does this text hold a call?"""
    text = text.strip()
    for quote in _QUOTES:
        text = quote.sub("(quoted)", text)
    return _has_tagged_call(text, tool_names) or _has_json_call(text, tool_names)


def _has_tagged_call(text: str, tool_names: list[str]) -> bool:
    """Look for a tag such as <tool_call>, with a tool's name in it or soon after it."""
    for tag in _CALL_TAG.finditer(text):
        # A reply that opens with a tag needs no name: it may have been cut off before the name.
        opens_the_reply = tag.start() == 0
        nearby = text[tag.start() : tag.end() + _NAME_DISTANCE]
        if not opens_the_reply and not _names_a_tool(nearby, tool_names):
            continue
        if not _goes_on_as_a_sentence(text[tag.end() :]):
            return True
    return False


def _names_a_tool(markup: str, tool_names: list[str]) -> bool:
    for place in _NAME_PLACES:
        for name in place.findall(markup):
            if name in tool_names:
                return True
    return False


def _has_json_call(text: str, tool_names: list[str]) -> bool:
    """Look for {"name": "read_file", "arguments": {...}}, with its fields in any order."""
    for start in _JSON_START.finditer(text):
        try:
            name, rest = _read_json_call(text[start.start() :])
        except RecursionError:
            return False  # no call is nested a thousand levels deep
        if name in tool_names and not _goes_on_as_a_sentence(rest):
            return True
    return False


def _read_json_call(text: str) -> tuple[str, str]:
    """The tool that the JSON at the start of the text calls, or "", and the text after the JSON."""
    try:
        # Unlike json.loads(), raw_decode() allows more text after the JSON.
        value, length = json.JSONDecoder().raw_decode(text)
    except ValueError:  # the JSON is broken or cut off, so judge it by how it starts
        opening = _JSON_CALL_START.match(text)
        return (opening[1] if opening else ""), text
    has_arguments = "arguments" in value or "parameters" in value
    only_declares_a_tool = "description" in value
    if has_arguments and not only_declares_a_tool:
        return str(value.get("name", "")), text[length:]
    return "", text[length:]


def _goes_on_as_a_sentence(text: str) -> bool:
    """Does the first line end in prose? '{...}</tool_call>, and the server parses it.' does."""
    line = text.partition("\n")[0]
    if line.count("{") > line.count("}"):
        return False  # the JSON goes on in the next line, or was cut off
    after_markup = re.split(r"[>}\]]", line)[-1].strip()
    if after_markup in ("", ",", "["):
        return False
    return not _NAME_OR_CALL.fullmatch(after_markup)
