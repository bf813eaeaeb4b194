"""extras/subagent: an agent as a tool."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import instead_of, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import Response, call, calls, say, tool_call
from agent_tutor.model.wire import JSON, tool_names


def exercises() -> list[Exercise]:
    return [_name_the_files(), _count_the_requests()]


def _name_the_files() -> Code:
    return Code(
        name="subagent.1",
        title=_("Tell the parent which files were read"),
        task=_(
            "The parent cannot tell whether a subagent has read anything, or has only guessed. "
            "Change `delegate` so that its result has the subagent's answer, and also the path of "
            "each file that this subagent asked to read. The text of the files must stay out."
        ),
        check=_check_names,
        solution=[
            instead_of(
                "return answer(client, messages, depth + 1",
                """
                text = answer(client, messages, depth + 1, max_steps=10)
                for message in messages:
                    for call in message.get("tool_calls", []):
                        text += f"\\n{call['function']['name']} {call['function']['arguments']}"
                return text
                """,
            )
        ],
        nudge=_(
            "When `answer` returns, `messages` holds the subagent's whole history. Its messages "
            "are dicts, and some of them have `tool_calls`."
        ),
        explanation=_(
            "A few paths cost the parent very little, and it can now read one of those files to "
            "check the answer. The list comes from your program, so the subagent cannot make it up."
        ),
    )


def _check_names(attempt: Attempt) -> None:
    text, answer, *names = (attempt.fresh_word() for _each in range(5))
    for name in names:
        attempt.write(name, text)
    reads = [tool_call("read_file", {"path": name}) for name in names]
    delegate = call("delegate", task=_("Find the price."))
    reader = [delegate, calls(*reads[:2]), calls(reads[2]), say(answer)]
    first, second = attempt.run(*reader, delegate, say(answer), say(answer)).results
    if missing := [word for word in [answer, *names] if word not in first]:
        raise Wrong(
            _("The result has the subagent's answer, and every path that it asked for."),
            _("{word} is missing from {result}.").format(
                word=quote(missing[0]), result=quote(first)
            ),
            _("Keep the answer, and go through every call of every message in `messages`."),
        )
    if text in first:
        raise Wrong(
            _("The parent does not get the text of the files."),
            _("The result had {text}, which is that text.").format(text=quote(text)),
            _("Take the paths from the calls, and leave the `tool` messages out."),
        )
    if answer not in second or any(name in second for name in names):
        raise Wrong(
            _("If a subagent reads nothing, the result has its answer and no path."),
            _("A second subagent read nothing, and the result was {result}.").format(
                result=quote(second)
            ),
            _("Start with no paths each time that `delegate` runs."),
        )


def _count_the_requests() -> Prediction:
    return Prediction(
        name="subagent.2",
        title=_("Count the requests"),
        task=_(
            "Suppose that `MAX_DEPTH` is 2, and that every agent gets only 3 steps. The model "
            "never answers. Each reply has one call: `delegate` if that tool is offered, and "
            "otherwise `read_file`. How many requests does one question take?"
        ),
        start=[
            replace("MAX_DEPTH = 1", "MAX_DEPTH = 2"),
            replace("max_steps=10", "max_steps=3"),
            replace("max_steps: int = 25", "max_steps: int = 3"),
        ],
        observe=_requests,
        choices=[
            Choice(5, "5", _("When a subagent runs out of steps, its parent goes on.")),
            Choice(9, "9", _("Every step of an agent can start a new subagent.")),
            Choice(27, "27", _("The agents at depths 0 and 1 send requests too.")),
            Choice(39, "39"),
        ],
        nudge=_("Count the requests at depth 0, then at depth 1, and then at depth 2."),
        explanation=_(
            "The parent sends 3, its subagents 9, and theirs 27. With our real limits of 25 and 10 "
            "steps, that would be 25 + 250 + 2,500 requests. This is why we keep the depth at 1."
        ),
    )


def _requests(attempt: Attempt) -> object:
    def never_answer(request: JSON) -> Response:
        if "delegate" in tool_names(request):
            return call("delegate", task="Find the price.")
        return call("read_file", path="MENU.md")

    return len(attempt.run(*[never_answer] * 50, strict=False).exchanges)
