"""extras/compaction: a history that shrinks."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.exercise import Choice, Exercise, Prediction
from agent_tutor.language import _
from agent_tutor.model.script import call, say


def exercises() -> list[Exercise]:
    blanked = Prediction(
        name="compaction.1",
        title=_("Which result disappears?"),
        task=_(
            "The budget is 2,700 tokens. The model reads three files, one in each step. Each file "
            "has 1,000 tokens, and everything else in the request has about 400. Which results "
            "are blanked in the request that follows the third file?"
        ),
        observe=_blanked,
        choices=[
            Choice(
                "3",
                _("The third, because it is the one that does not fit."),
                _("It belongs to the last step, and the model has not read it yet."),
            ),
            Choice(
                "12",
                _("The first two, because the model has read them."),
                _("`blank_results` measures the history again before each result."),
            ),
            Choice("1", _("Only the first.")),
        ],
        nudge=_("Where does `blank_results` start, and when does it stop blanking?"),
        explanation=_(
            "The request would have about 3,400 tokens. Without the oldest result it has about "
            "2,400, which fits. So the second stays: the program forgets no more than it must."
        ),
    )
    return [blanked]


def _blanked(attempt: Attempt) -> object:
    for name in "123":
        attempt.write(name, name * 3000)
    reads = [call("read_file", path=name) for name in "123"]
    run = attempt.run(*reads, say("Done."), flags=["--budget", "2700"])
    return "".join(name for name in "123" if name * 3000 not in run.results)
