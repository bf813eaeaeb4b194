"""ch02: one round of tool calls."""

from agent_tutor.exercises import cases
from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import above, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.tools import add_tool_entry, expect_declared, expect_found
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import call, calls, say, tool_call
from agent_tutor.model.wire import tool_names

_PATHS = ["../secret.txt", "src/../MENU.md", "src/../../secret.txt", ".env"]


def exercises() -> list[Exercise]:
    return [_boundary(), _first_call_only(), _weather_tool()]


def _boundary() -> Prediction:
    reasons = [
        _("`..` means the folder above, so this path leads out of the project."),
        "",
        _("It starts inside the project, but the second `..` leads out of it."),
        _("It is inside the project, but `locate` refuses it, because it may hold your key."),
    ]
    return Prediction(
        name="ch02.1",
        title=_("Test the boundary"),
        task=_(
            "The project has `MENU.md`, `.env` and a folder `src`. Just outside it, in the folder "
            "above, is `secret.txt`. The model calls `read_file` with each of these paths. Which "
            "one gives it the text of a file?"
        ),
        observe=_path_that_is_read,
        choices=[
            Choice([path], f"`{path}`", why) for path, why in zip(_PATHS, reasons, strict=True)
        ],
        nudge=_("Read `locate`. Does it judge how a path is written, or where the path leads?"),
        explanation=_(
            "`resolve()` works out where a path really leads, and `src/../MENU.md` is just "
            "`MENU.md`. Each of the other three calls gets an error as its result."
        ),
    )


def _path_that_is_read(attempt: Attempt) -> list[str]:
    text = attempt.fresh_word()
    for name in ["../secret.txt", "MENU.md", ".env"]:
        attempt.write(name, text)
    run = attempt.run(
        calls(*(tool_call("read_file", {"path": path}) for path in _PATHS)), say("Done.")
    )
    return [path for path, result in zip(_PATHS, run.results, strict=True) if text in result]


def _first_call_only() -> Code:
    good = "for call in message.tool_calls:"
    bad = "for call in message.tool_calls[:1]:"
    return Code(
        name="ch02.2",
        title=_("Find the bug"),
        task=_(
            "We have put a typical bug into your file. The program works when the model reads one "
            "file at a time. Run the check, read what it says, and fix the bug."
        ),
        start=[replace(good, bad)],
        check=_check_every_call,
        solution=[replace(bad, good)],
        nudge=_("One reply can hold several calls. How many of them does `answer` run?"),
        explanation=_(
            "A provider refuses a history in which any call has no result. In real use, this bug "
            "stays hidden until a model asks for two files at once."
        ),
    )


def _check_every_call(attempt: Attempt) -> None:
    for at_least in [3, 12]:
        cases.every_call_gets_its_result(attempt.random, at_least).check(attempt)


def _weather_tool() -> Code:
    city = '{"type": "string"}'
    return Code(
        name="ch02.3",
        title=_("Add a tool"),
        task=_(
            "Make ch00's `get_weather` a real tool, next to `read_file`. It takes one string, "
            "`city`, which is required. It must work for any city: make up the weather, and put "
            "the city's name in the result. You do not need to change `answer` or `execute`."
        ),
        check=_check_weather_tool,
        solution=[
            add_tool_entry("get_weather", _("Get today's weather in a city."), "city", city),
            above(
                "FUNCTIONS = ",
                """
                def get_weather(city: str) -> dict:
                    return {"city": city, "degrees": 17}


                """,
            ),
            replace('"read_file": read_file', '"read_file": read_file, "get_weather": get_weather'),
        ],
        nudge=_(
            "A tool has three parts: a function, an entry in `FUNCTIONS`, and an entry in `TOOLS`. "
            "Copy each part of `read_file`, and change the copy."
        ),
        explanation=_(
            "`TOOLS` tells the model what it may ask for, and `FUNCTIONS` tells `execute` what to "
            "run. Only the tool's name joins the two."
        ),
    )


def _check_weather_tool(attempt: Attempt) -> None:
    city, text = attempt.fresh_word().title(), attempt.fresh_word()
    attempt.write("notes.txt", text)
    run = attempt.run(call("get_weather", city=city), say(_("Now you know the weather.")))
    expect_declared(run, "get_weather", "city", "string")
    result = "".join(run.results)
    expect_found(result, "get_weather")
    if result.startswith("Error:"):
        raise Wrong(
            _("A call to `get_weather` runs your function, and gets what it returns."),
            _("The result was {result}.").format(result=quote(result)),
            _("Read that error, and make sure that your function's one parameter is named `city`."),
        )
    if city.lower() not in result.lower():
        raise Wrong(
            _("The result names the city that the model asked about."),
            _("It asked about {city}, and was sent {result}.").format(
                city=city, result=quote(result)
            ),
            _(
                "Build the result from `city`, and `return` it: the model never sees what you "
                "print."
            ),
        )
    run = attempt.run(call("read_file", path="notes.txt"), say(_("I have read them all.")))
    if "read_file" not in tool_names(run.requests[0]) or text not in "".join(run.results):
        raise Wrong(
            _("The model can still use `read_file`."),
            _("That tool is no longer offered, or no longer works."),
            _("Keep `read_file` in both `TOOLS` and `FUNCTIONS`, and add the new tool next to it."),
        )
