"""The executor. Every tool call goes through the same steps, and always ends in a result.

The steps: find the tool, check the arguments, ask the user if the tool would change something,
run it, mask secrets, and truncate a long result. If a step fails, its error is the result.
"""

import inspect
import json
import re
from argparse import Namespace
from typing import Any

from agent_kit import journal
from agent_kit.coding.mask import remember_masks
from agent_kit.provider.calls import parse
from agent_kit.provider.reply import JSON
from agent_kit.redact import MASK, hide
from agent_kit.terminal import brief, note
from agent_kit.tools.approval import Plan, approve
from agent_kit.tools.async_tools import run_to_end
from agent_kit.tools.errors import Malformed, NotAllowed, NotApplicable
from agent_kit.tools.schema import argument_names, validate
from agent_kit.tools.table import TABLE

MAX_RESULT = 32_000  # bytes. A result is sent again with every later request.
_CUT_NOTICE = b"\n[Cut: the middle is missing. Ask for less, as with grep, head or tail.]\n"
_SHORT_OUTPUT = 160  # characters. Up to this length, the [result] line shows all of the output.
_LAST_LINES = 5  # how much of a longer output the user sees as well
_MASK_NOTICE = (
    f"\n[Masked: {MASK} stands for a secret, such as the API key. The real text is different, "
    f"so do not copy {MASK} into a file or a command.]"
)


def execute(call: JSON, args: Namespace) -> str:
    """Carry out one call, and return the text that the model gets as its result."""
    name = call["function"]["name"]
    arguments_text = call["function"]["arguments"]
    description = brief(hide(f"{name} {readable(arguments_text)}"))
    note(f"[call]   {description}")

    try:
        tool = find(name)
        arguments = validate(parse(arguments_text), tool["parameters"])
        with journal.add_if_unfinished(name, description):
            returned = _call_function(tool, arguments, args)
        if isinstance(returned, Plan):  # the tool has changed nothing yet
            approve(returned, args.yes)  # outside the `with`: Ctrl-C here leaves nothing half done
            with journal.add_if_unfinished(name, description):
                returned = run_to_end(returned.run())
        journal.add(name, description)
        result = _as_text(returned)
    except (Malformed, NotApplicable, NotAllowed) as error:
        result = f"Error: {type(error).__name__}: {error}"
    except Exception as error:  # the model must get a result, whatever happened
        result = f"Error: {type(error).__name__}: {error}. Try another way, or tell the user."

    remember_masks(result)  # so that a later write can refuse to copy the mask
    masked = hide(result)
    note(f"[result] {brief(masked)}")
    if name == "bash" and len(masked) > _SHORT_OUTPUT:
        _show_last_lines(masked)
    if masked != result:
        masked += _MASK_NOTICE
    return clip(masked)


def find(name: str) -> JSON:
    """The tool's entry in TABLE."""
    if name not in TABLE:
        raise Malformed(f"There is no tool {name!r}. Use one of: {', '.join(TABLE)}.")
    return TABLE[name]


def _call_function(tool: JSON, arguments: JSON, args: Namespace) -> object:
    function = tool["function"]
    returned = function(*workspace_for(tool, args), **arguments)
    return run_to_end(returned)


def workspace_for(tool: JSON, args: Namespace) -> list[object]:
    """What the function gets before the model's arguments: [the project folder], or [].

    read_file(workspace, path) gets the folder, because `workspace` is not in its schema.
    add(a, b) does not, because `a` is in its schema.
    """
    parameters = list(inspect.signature(tool["function"]).parameters.values())
    if not parameters:
        return []
    first = parameters[0]
    if first.kind in (first.KEYWORD_ONLY, first.VAR_KEYWORD):  # def f(*, a) or def f(**options)
        return []
    if first.name in argument_names(tool["parameters"]):
        return []
    return [args.dir]


def _as_text(returned: object) -> str:
    """A result has to be text, so anything else is sent as JSON."""
    if isinstance(returned, str):
        return returned
    return json.dumps(returned, ensure_ascii=False, default=_for_json)


def _for_json(value: Any) -> object:
    """What to send for a value that JSON has no form for, such as a date or a database row."""
    if hasattr(value, "keys"):  # it works like a dict, as sqlite3.Row does
        return dict(value)
    text = str(value)
    if re.fullmatch(r"<.* at 0x\w+>", text):  # only its address, which tells the model nothing
        raise TypeError(
            f"The tool ran, but it returned a {type(value).__name__}, which cannot be sent. "
            "Its function must return text, a dict or a list"
        )
    return text


def _show_last_lines(output: str) -> None:
    """A command says at its end whether it worked, so the user should see that part."""
    lines = output.rstrip().split("\n")
    for line in lines[-_LAST_LINES:]:
        note(f"       > {brief(line)}")


def clip(result: str) -> str:
    """Truncate a long result to MAX_RESULT bytes, by cutting out its middle.

    The start says what a command did, and the end says why it failed, so we keep both.
    """
    data = result.encode(errors="replace")
    if len(data) > MAX_RESULT:
        half = (MAX_RESULT - len(_CUT_NOTICE)) // 2
        data = data[:half] + _CUT_NOTICE + data[-half:]
    return data.decode(errors="ignore")  # drops a character that was cut in two


def readable(text: str) -> str:
    r"""A call's arguments for the user to read. Some models write 北 as \u5317."""
    try:
        return json.dumps(parse(text), ensure_ascii=False)
    except Malformed:
        return text
