"""extras/mcp: these checks play the client, and type its requests into weather_server.py."""

import json
import re

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import above, after, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.wire import JSON, dig, objects, parse_or_keep

SERVER = "weather_server.py"


def exercises() -> list[Exercise]:
    return [_unknown_city(), _second_tool()]


def _ask(attempt: Attempt, method: str, **params: object) -> JSON:
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    printed = attempt.run(question=None, typed=[line], file=SERVER).stdout
    response = parse_or_keep(printed)
    if not isinstance(response, dict):
        raise Wrong(
            _("For each request, the server writes one line of JSON to stdout, and nothing else."),
            _("For `{method}`, it wrote {printed}.").format(method=method, printed=quote(printed)),
            _("To see a value, use `print(value, file=sys.stderr)`."),
        )
    return response


def _unknown_city() -> Prediction:
    return Prediction(
        name="mcp.1",
        title=_("Get an error from the server"),
        task=_(
            "The model calls `get_weather` for Paris, and you approve. `weather_server.py` has no "
            "data for Paris. What does its response hold?"
        ),
        file=SERVER,
        observe=_kind_of_response,
        choices=[
            Choice(
                "error",
                _("An `error` with a code, in place of a `result`."),
                _("That is for a request that is wrong, such as a call to an unknown tool."),
            ),
            Choice(True, _('A `result` with a text, and `"isError": true`.')),
            Choice(
                False,
                _('A `result` with a text, and `"isError": false`.'),
                _("`get_weather` has two `return` lines, and they differ in more than the text."),
            ),
        ],
        nudge=_("Follow a `tools/call` request through `handle` in `weather_server.py`."),
        explanation=_(
            "These are the two kinds of error from ch03: the request was fine, but the tool "
            "failed. Our client puts `Error:` in front of the text. The text lists the cities that "
            "the server knows, so the model can try again."
        ),
    )


def _kind_of_response(attempt: Attempt) -> object:
    response = _ask(attempt, "tools/call", name="get_weather", arguments={"city": "Paris"})
    return "error" if "error" in response else response["result"]["isError"]


def _second_tool() -> Code:
    description = _("Turn degrees Celsius into degrees Fahrenheit.")
    return Code(
        name="mcp.2",
        title=_("Change the server, and not the agent"),
        task=_(
            "Give the server a second tool, `to_fahrenheit`. It has one required argument, the "
            "number `celsius`. The text of its result is `celsius * 9 / 5 + 32`. `get_weather` "
            "must still work."
        ),
        file=SERVER,
        check=_check_second_tool,
        solution=[
            after(
                "CACHE",
                f"""
                CONVERTER = {{
                    "name": "to_fahrenheit",
                    "description": "{description}",
                    "inputSchema": {{
                        "type": "object",
                        "properties": {{"celsius": {{"type": "number"}}}},
                        "required": ["celsius"],
                    }},
                }}
                """,
            ),
            replace('"tools": [TOOL]', '"tools": [TOOL, CONVERTER]'),
            above(
                'elif method == "tools/call":',
                """
                elif method == "tools/call" and params.get("name") == "to_fahrenheit":
                    degrees = params["arguments"]["celsius"] * 9 / 5 + 32
                    result = {"content": [{"type": "text", "text": str(degrees)}]}
                """,
            ),
        ],
        nudge=_("Two branches of `handle` must know the tool: one lists it, and one runs it."),
        explanation=_(
            "`main.py` needs no change, because it asks the server for its tools each time that it "
            "starts. Play `my_mcp_2/main.py`, and type `to_fahrenheit 17` at `model>`."
        ),
    )


def _check_second_tool(attempt: Attempt) -> None:
    listed = objects(dig(_ask(attempt, "tools/list"), "result", "tools"))
    schemas = {str(tool.get("name")): tool.get("inputSchema") for tool in listed}
    schema = schemas.get("to_fahrenheit")
    is_number = dig(schema, "properties", "celsius", "type") == "number"
    if "get_weather" not in schemas or not is_number or dig(schema, "required") != ["celsius"]:
        raise Wrong(
            _("`tools/list` gives both tools, and the new one requires the number `celsius`."),
            _("It gives {names}, and the new `inputSchema` is {schema}.").format(
                names=quote(list(schemas)), schema=quote(schema)
            ),
            _("Write a second dict like `TOOL`, and add it to the list in `handle`."),
        )
    celsius = attempt.random.randint(11, 99) + 0.5
    _expect_number(attempt, "to_fahrenheit", {"celsius": celsius}, celsius * 9 / 5 + 32)
    _expect_number(attempt, "get_weather", {"city": "Beijing"}, 17)


def _expect_number(attempt: Attempt, name: str, arguments: JSON, number: float) -> None:
    response = _ask(attempt, "tools/call", name=name, arguments=arguments)
    text = dig(response, "result", "content", 0, "text")
    found = re.findall(r"\d+\.?\d*", text) if isinstance(text, str) else []
    is_there = any(abs(float(each) - number) < 0.01 for each in found)
    if not is_there or dig(response, "result", "isError"):
        raise Wrong(
            _("For {arguments}, `{name}` gives a text with the number {number:g}.").format(
                arguments=quote(arguments), name=name, number=number
            ),
            _("The response was {response}.").format(
                response=quote(response.get("result") or response.get("error"))
            ),
            _("Choose the tool by its name, and return a string in the form of `get_weather`."),
        )
