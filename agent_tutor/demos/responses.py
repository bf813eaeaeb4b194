"""The demo of extras/responses: a model that takes tools only through the Responses API."""

from agent_tutor.demos.streaming import WHAT
from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import calls, hear, refusal, say, tool_call


def scenes() -> list[Scene]:
    read = tool_call("read_file", {"path": "README.md"})
    return [
        Scene(
            "ch03",
            _("this model takes no tools through Chat Completions"),
            _(WHAT),
            [refusal("To use tools with this model, use /v1/responses.")],
            status=1,
        ),
        Scene(
            "responses",
            _("the same loop, through the Responses API"),
            _(WHAT),
            [
                calls(read, reasoning_content=_("I should read the file first.")),
                hear("煎饼"),
                say(_("It counts what you owe the pancake stall downstairs.")),
            ],
        ),
    ]
