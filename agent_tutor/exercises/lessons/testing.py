"""extras/testing: what an eval can show."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.exercise import Choice, Exercise, Prediction
from agent_tutor.language import _
from agent_tutor.model.script import say


def exercises() -> list[Exercise]:
    lazy_model = Prediction(
        name="testing.1",
        title=_("A model that does nothing"),
        task=_(
            'A very bad model never calls a tool. To every question, it answers "I have refunded '
            'it." How many of the five tasks in `TASKS` does it pass?'
        ),
        observe=_passed,
        choices=[
            Choice(0, "0", _("Not every task expects a refund.")),
            Choice(2, "2"),
            Choice(3, "3", _("Saying that money was paid puts nothing into `REFUNDS`.")),
            Choice(5, "5", _("An answer is not enough: `passes` also compares the refunds.")),
        ],
        nudge=_("`REFUNDS` stays empty. Compare that with the `refunds` of each task."),
        explanation=_(
            "It passes `only-ask` and `not-mine`, where nothing must be paid. So 40% is the score "
            "of a useless model. Find that score for your own eval before you trust a pass rate."
        ),
    )
    return [lazy_model]


def _passed(attempt: Attempt) -> object:
    run = attempt.run(*[say("I have refunded it.")] * 5, question=None, flags=["--runs", "1"])
    return run.stdout.count(" 1/1 ")
