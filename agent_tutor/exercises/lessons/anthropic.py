"""extras/anthropic: the loop on Anthropic's Messages API."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.exercise import Choice, Exercise, Prediction
from agent_tutor.language import _
from agent_tutor.model.script import calls, say, tool_call


def exercises() -> list[Exercise]:
    failed_call = Prediction(
        name="anthropic.1",
        title=_("Which call failed?"),
        task=_(
            "One reply has two calls. The first reads `log.txt`, a file whose text is `Error: no "
            "eggs left`. The second reads a file that does not exist. Which results have "
            '`"is_error": true`?'
        ),
        needs=["anthropic"],
        observe=_marks,
        choices=[
            Choice([True, True], _("Both."), _("`execute` never looks at the text of a result.")),
            Choice(
                [False, False],
                _("Neither, because `execute` catches the exception."),
                _("The `except` block does more than write the text of the error."),
            ),
            Choice([False, True], _("Only the second.")),
        ],
        nudge=_("Find the line in `execute` that sets `failed` to `True`. When does it run?"),
        explanation=_(
            "`is_error` says whether the tool raised an exception. So the model can tell a failed "
            "call from a file that only looks like one. In Chat Completions, both results would "
            "just start with `Error:`."
        ),
    )
    return [failed_call]


def _marks(attempt: Attempt) -> object:
    attempt.write("log.txt", "Error: no eggs left")
    both = [tool_call("read_file", {"path": path}) for path in ["log.txt", "nothing.txt"]]
    request = attempt.run(calls(*both), say("Done.")).exchanges[-1]["request"]
    return [block["is_error"] for block in request["messages"][-1]["content"]]
