"""The demo of extras/anthropic: thinking, two tool calls at once, and one that fails."""

from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import calls, hear, say, tool_call


def scenes() -> list[Scene]:
    both = [tool_call("read_file", {"path": path}) for path in ["config.yml", "config.yaml"]]
    return [
        Scene(
            "anthropic",
            _("the same loop, through Anthropic's Messages API"),
            _("What does one pancake cost? It is in config.yml or config.yaml."),
            [
                calls(*both, reasoning_content=_("I can try both files at once.")),
                hear("Error:"),
                hear("price: 8"),
                say(_("One pancake costs 8. The price is in config.yaml.")),
            ],
            needs=["anthropic"],
        ),
    ]
