"""For exercises in which the reader adds a tool."""

from agent_tutor.exercises.attempt import Run
from agent_tutor.exercises.edits import Edit, replace
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.wire import dig, tool_names


def add_tool_entry(name: str, description: str, argument: str, schema: str) -> Edit:
    """Puts an entry at the end of TOOLS, for a tool with one argument."""
    entry = f"""\
    {{
        "type": "function",
        "function": {{
            "name": "{name}",
            "description": "{description}",
            "parameters": {{
                "type": "object",
                "properties": {{"{argument}": {schema}}},
                "required": ["{argument}"],
            }},
        }},
    }},
"""
    return replace("\n]\n", f"\n{entry}]\n")


def expect_declared(run: Run, name: str, argument: str, kind: str) -> None:
    """The first request offers the tool, with a description and this required argument."""
    offered = tool_names(run.requests[0])
    if name not in offered:
        raise Wrong(
            _("The request offers the model a tool named `{name}`.").format(name=name),
            _("It offers only: {tools}.").format(tools=", ".join(offered) or "-"),
            _(
                "Add an entry to `TOOLS`, because that list is all that the model knows about your "
                "tools."
            ),
        )
    tool = dig(run.requests[0], "tools", offered.index(name), "function")
    if dig(tool, "parameters", "properties", argument, "type") != kind:
        raise Wrong(
            _("The schema of `{name}` has an argument `{argument}` of the type `{kind}`.").format(
                name=name, argument=argument, kind=kind
            ),
            _("Its `properties` are {found}.").format(
                found=quote(dig(tool, "parameters", "properties"))
            ),
            _("Compare your entry with the one for `read_file`, one level at a time."),
        )
    if (required := dig(tool, "parameters", "required")) != [argument]:
        raise Wrong(
            _("The schema says that `{argument}`, and nothing else, is required.").format(
                argument=argument
            ),
            _("Its `required` is {found}.").format(found=quote(required)),
            _('Next to `properties`, write `"required": ["{argument}"]`.').format(
                argument=argument
            ),
        )
    others = [dig(each, "function", "description") for each in run.requests[0]["tools"]]
    if not dig(tool, "description") or others.count(tool["description"]) > 1:
        raise Wrong(
            _("The tool has a description of its own."),
            _("Its description is {found}.").format(found=quote(dig(tool, "description"))),
            _(
                "Say in one sentence what it does, because the model chooses a tool by its "
                "description."
            ),
        )


def expect_found(result: str, name: str) -> None:
    """`execute` found the tool's function."""
    if f"KeyError: {name!r}" in result:
        raise Wrong(
            _("A call to `{name}` runs your function.").format(name=name),
            _("`execute` could not find it, and the result was {result}.").format(
                result=quote(result)
            ),
            _("Add your function to `FUNCTIONS`, under the tool's name."),
        )
