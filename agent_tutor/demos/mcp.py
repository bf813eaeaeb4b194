"""The demo of extras/mcp: a tool that ch03 does not have, and an MCP server that has it."""

from agent_tutor.language import N_, _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import Response, call, hear, say
from agent_tutor.model.wire import JSON, news, text_of

WEATHER = N_("What is the weather in Beijing?")


def report_weather(request: JSON) -> Response:
    return say(_("The tool says: {result}").format(result=text_of(news(request)[-1])))


def scenes() -> list[Scene]:
    get_weather = call("get_weather", city=_("Beijing"))
    return [
        Scene(
            "ch03",
            _("the tool is in someone else's program"),
            _(WEATHER),
            [get_weather, hear("Error:"), say(_("I have no weather tool."))],
        ),
        Scene(
            "mcp",
            _("an MCP server lists the tool, and runs the call"),
            _(WEATHER),
            [get_weather, hear("17"), report_weather],
            typed=["y"],
        ),
    ]
