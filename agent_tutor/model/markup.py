"""Noticing a reply in which the model wrote a tool call as text, so that `view` can mark it."""

import re

# Text in which a model only talks about a call: its thoughts, code, and quoted lines.
_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)
_QUOTED = re.compile(r"(`{1,3}).*?\1|^ *>[^\n]*", re.DOTALL | re.MULTILINE)
# Such as <tool_call>, <function=...>, <invoke name=...> or [TOOL_CALLS]. A link is no tag.
_TAG = re.compile(r"<[^\s<>/]*(tool.?(call|use)|function.?call|function=|invoke )|\[TOOL_CALLS\]")


def is_call_as_text(text: str, tool_names: list[str]) -> bool:
    """Whether it opens with a model's tag for calls, or names a tool after one or in bare JSON."""
    text = _QUOTED.sub("(quoted)", _THOUGHTS.sub("", text)).strip()
    if text.endswith((".", "。")):
        return False  # a sentence about a call
    if tag := _TAG.search(text):
        return tag.start() == 0 or any(name in text[tag.start() :] for name in tool_names)
    if not text.startswith(("{", "[", "<")):
        return False
    return any(name in tool_names for name in re.findall(r'"name":\s*"([^"]+)"', text))
