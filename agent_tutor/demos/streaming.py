"""The demo of extras/streaming: a model that only streams, and a program that can listen."""

from agent_tutor.language import N_, _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import calls, hear, refusal, say, tool_call

WHAT = N_("Read README.md: what is this project?")


def scenes() -> list[Scene]:
    return [
        Scene(
            "ch03",
            _("a model that only streams refuses the request"),
            _(WHAT),
            [refusal("This model only supports stream mode.")],  # providers write these in English
            status=1,
        ),
        Scene(
            "streaming",
            _("a tool call and an answer arrive in pieces"),
            _(WHAT),
            [
                calls(tool_call("read_file", {"path": "README.md"}), content=_("Let me look.")),
                hear("煎饼"),
                say(_("It counts what you owe the pancake stall downstairs.")),
            ],
        ),
    ]
