"""extras/streaming: a reply that arrives in pieces."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import above
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.formats.chat import chunk
from agent_tutor.model.script import Response, say, tool_call


def exercises() -> list[Exercise]:
    return [_missing_piece(), _show_reasoning()]


def _missing_piece() -> Prediction:
    return Prediction(
        name="streaming.1",
        title=_("The last piece is missing"),
        task=_(
            "The pieces of a call arrive, and together they give `read_file` and "
            '`{"path": "MENU.md"}`. Then the stream ends, with no error and no `finish_reason`. '
            "What does the program do?"
        ),
        observe=_outcome,
        choices=[
            Choice((False, 1), _("It exits, and does not run the call.")),
            Choice(
                (True, 2),
                _("It runs the call, because the arguments are valid JSON."),
                _("`receive` goes through `finish` before `answer` sees any call."),
            ),
            Choice(
                (False, 2),
                _("It does not run the call, and the SDK sends the request again."),
                _("The SDK has seen no error, so it has no reason to try again."),
            ),
        ],
        nudge=_("Read the first lines of `finish`."),
        explanation=_(
            "A whole call does not prove that the reply is whole. A second call may have been on "
            "its way. Only a `finish_reason` says that the model has finished."
        ),
    )


def _outcome(attempt: Attempt) -> object:
    whole_call = tool_call("read_file", {"path": "MENU.md"}, id="call_1", index=0)
    cut = Response({}, events=[chunk({"tool_calls": [whole_call]})])
    run = attempt.run(cut, say("Done."), strict=False)
    return "[call]" in run.stderr, len(run.exchanges)


def _show_reasoning() -> Code:
    return Code(
        name="streaming.2",
        title=_("Show the model's reasoning"),
        task=_(
            "A model may reason for a minute before it answers, and our program shows nothing in "
            "that time. Print each piece of `reasoning_content` as it arrives, with nothing "
            "between the pieces. Print it to stderr, so that stdout holds only the answer. Pass "
            "it through `visible`, like all text from the model."
        ),
        check=_check_reasoning,
        solution=[
            above(
                'show(delta.get("content", ""))',
                """
                reasoning = delta.get("reasoning_content", "")
                print(visible(reasoning), end="", file=sys.stderr, flush=True)
                """,
            )
        ],
        nudge=_("Find the line in `receive` that shows the text, and see how `show` prints it."),
        explanation=_(
            "Use `get`, and not `pop`. The reasoning must stay in the delta, so that `merge` adds "
            "it to the message that goes back to the provider."
        ),
    )


def _check_reasoning(attempt: Attempt) -> None:
    first, second, answer = (attempt.fresh_word() for _each in range(3))
    pieces = [chunk({"reasoning_content": text}) for text in [first, f"{second}\x1b[8m"]]
    run = attempt.run(Response({}, events=pieces), strict=False)  # it ends after the reasoning
    if first + second not in run.stderr:
        raise Wrong(
            _("The pieces of the reasoning appear on stderr as they arrive, joined together."),
            _("{first} and {second} had arrived, and stderr held {printed}.").format(
                first=quote(first), second=quote(second), printed=quote(run.stderr)
            ),
            _('Print inside the loop of `receive`, with `end=""` and `file=sys.stderr`.'),
        )
    if "\x1b" in run.screen:
        raise Wrong(
            _("An invisible character in the reasoning is shown as its code."),
            _("The model sent one that hides text, and your program printed it unchanged."),
            _("Pass each piece through `visible` before you print it."),
        )
    replies = [say(answer, reasoning_content=first), say(answer)]  # the reasoning must come back
    run = attempt.run(*replies, question=None, typed=["1", "2"])
    if run.stdout.split() != [answer, answer] or "None" in run.stderr:
        raise Wrong(
            _("stdout holds only the answers, and a delta with no reasoning adds nothing."),
            _("Your program printed {printed}.").format(printed=quote(run.screen)),
            _('Print only to stderr, and give `get` the default value `""`.'),
        )
