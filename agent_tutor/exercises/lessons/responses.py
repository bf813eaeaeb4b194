"""extras/responses: the loop on OpenAI's Responses API."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import replace
from agent_tutor.exercises.exercise import Choice, Exercise, Prediction
from agent_tutor.language import _
from agent_tutor.model.script import call, say


def exercises() -> list[Exercise]:
    wrong_id = Prediction(
        name="responses.1",
        title=_("Use the wrong id"),
        task=_(
            "Suppose that you change `call.call_id` to `call.id` in `answer`. The model asks to "
            "read a file. What happens?"
        ),
        start=[replace("call.call_id", "call.id")],
        observe=_outcome,
        choices=[
            Choice(
                (False, False),
                _("The program stops before the tool runs, because a call has no `id`."),
                _("Look at the call in the history: it has both fields."),
            ),
            Choice((True, True), _("The tool runs, and the provider refuses the next request.")),
            Choice(
                (True, False),
                _("The tool runs, and the model answers as usual."),
                _("The two ids are different, and the provider looks for only one of them."),
            ),
        ],
        nudge=_("Who reads the id in a result, and when?"),
        explanation=_(
            "The result points to `fc_1`, which is the id of the item. The provider finds no call "
            "whose `call_id` is `fc_1`. It sees the mistake only in the next request, and by then "
            "the tool has run."
        ),
    )
    return [wrong_id]


def _outcome(attempt: Attempt) -> object:
    run = attempt.run(call("read_file", path="README.md"), say("Done."), strict=False)
    return "[result]" in run.stderr, bool(run.refused)
