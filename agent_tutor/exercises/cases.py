"""Cases that an exercise and the grader's `core` both ask for.

Put a case's files into the project, run the program against its script, and give the run to its
`judge`. That raises Wrong, which is an AssertionError.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import Step, call, calls, say, tool_call
from agent_tutor.model.wire import JSON, calls_of, dig, text_of, tool_names

HIGHEST_STEP_LIMIT = 100


class Seen(Protocol):
    """A run. Its requests include any that was refused."""

    @property
    def requests(self) -> list[JSON]: ...
    @property
    def stdout(self) -> str: ...
    @property
    def status(self) -> int: ...


@dataclass
class Case:
    files: dict[str, str]
    script: list[Step]
    judge: Callable[[Seen], None]
    runs_to_the_end: bool = True  # of its script, and then exits with 0

    def check(self, attempt: Attempt) -> None:
        for name, text in self.files.items():
            attempt.write(name, text)
        run = attempt.run(*self.script, strict=False)
        if run.requests:
            self.judge(run)
        if self.runs_to_the_end or run.refused or not run.requests:
            run.expect_the_whole_script()


def _with_role(request: JSON, role: str) -> list[JSON]:
    return [each for each in request.get("messages") or [] if dig(each, "role") == role]


def every_call_gets_its_result(chance: random.Random, at_least: int = 3) -> Case:
    """One reply has several calls."""
    numbers = chance.sample(range(1000, 10000), chance.randint(at_least, at_least + 1))
    files = {f"order-{place}.txt": f"{number} pancakes" for place, number in enumerate(numbers, 1)}
    made = [
        tool_call("read_file", {"path": name}, id=f"id{chance.randrange(10**7):07}")
        for name in files
    ]

    def judge(run: Seen) -> None:
        if len(run.requests) < 2:
            return  # the script is not finished, and that is reported
        results = _with_role(run.requests[1], "tool")
        if len(results) != len(made):
            raise Wrong(
                _("Every call in a reply gets a `tool` message of its own."),
                _(
                    "The model made {calls} calls in one reply, but the number of `tool` messages "
                    "was {results}."
                ).format(calls=len(made), results=len(results)),
                _("Go through all of `message.tool_calls`, and add the message inside that loop."),
            )
        for result, asked, (name, text) in zip(results, made, files.items(), strict=True):
            _judge_result(result, asked["id"], name, text)

    return Case(files, [calls(*made), say(_("I have read them all."))], judge)


def _judge_result(result: JSON, call_id: str, name: str, text: str) -> None:
    if result.get("tool_call_id") != call_id:
        raise Wrong(
            _("The results come in the order of the calls, each with the id of its own call."),
            _("The call for {name} had the id {id}, but its result has {other}.").format(
                name=name, id=quote(call_id), other=quote(result.get("tool_call_id"))
            ),
            _("Set `tool_call_id` to the `id` of the call that you have just run."),
        )
    if text not in text_of(result):
        raise Wrong(
            _("Each result holds the text of the file that its call asked for."),
            _("The file {name} holds {text}, but the result was {result}.").format(
                name=name, text=quote(text), result=quote(text_of(result))
            ),
            _("Run each call in turn, and send back what that call returned."),
        )


def one_file_leads_to_the_next(chance: random.Random) -> Case:
    """The model needs several steps, and then answers."""
    numbers = chance.sample(range(1000, 10000), 4)
    files = {f"clue-{one}.txt": f"See clue-{other}.txt" for one, other in pairwise(numbers)}
    answer = _("The last clue is number {number}.").format(number=numbers[-1])

    def judge(run: Seen) -> None:
        for number, request in enumerate(run.requests, 1):
            _judge_tools(number, request)
        for (before, after), (name, text) in zip(
            pairwise(run.requests), files.items(), strict=False
        ):
            _judge_step(before, after, name, text)
        if len(run.requests) == len(files) + 1 and answer not in run.stdout:
            raise Wrong(
                _("Your program shows the model's answer."),
                _("The model answered {answer}, but your program printed {printed}.").format(
                    answer=quote(answer), printed=quote(run.stdout)
                ),
                _("When a reply has no calls, it is the answer: return its text."),
            )

    return Case(files, [*(call("read_file", path=name) for name in files), say(answer)], judge)


def _judge_tools(number: int, request: JSON) -> None:
    if "read_file" not in tool_names(request):
        raise Wrong(
            _("Every request tells the model which tools it may call."),
            _("Request {number} does not offer `read_file`.").format(number=number),
            _("The model remembers nothing, so send `tools` every time."),
        )


def _judge_step(before: JSON, after: JSON, name: str, text: str) -> None:
    old, new = before["messages"], after.get("messages") or []
    if new[: len(old)] != old:
        raise Wrong(
            _("Each request repeats the history, and only adds to it."),
            _("A message in the history was changed or lost after it had been sent."),
            _("Keep one list of messages, and only ever append to it."),
        )
    if not calls_of(dig(new, len(old))):
        raise Wrong(
            _("The model's reply goes into the history, just before the results of its calls."),
            _("The model called `read_file`, but the next request does not have its reply there."),
            _("Append the whole reply, with its `tool_calls`, before you run any call."),
        )
    added = [text_of(each) for each in new[len(old) :] if dig(each, "role") == "tool"]
    if text not in "".join(added):
        raise Wrong(
            _("The result of a call goes back to the model in a `tool` message."),
            _("The model asked for {name}, but no `tool` message brought it that file.").format(
                name=name
            ),
            _('Run the call, and append its result with the role "tool" and the id of the call.'),
        )


def a_model_that_never_stops() -> Case:
    """The program gives up, and says so with its exit status."""

    def judge(run: Seen) -> None:
        if len(run.requests) > HIGHEST_STEP_LIMIT:
            raise Wrong(
                _("Your program gives up on a question after at most 100 requests."),
                _("The model never stopped calling tools, and your program sent request 101."),
                _("Count the steps, for example with `for` and `range`, and exit at a limit."),
            )
        if run.status != 1:
            raise Wrong(
                _("At its step limit, your program exits with status 1, because it has no answer."),
                _("It stopped after request {sent} with status {status}.").format(
                    sent=len(run.requests), status=run.status
                ),
                _("After the loop, call `sys.exit` with a sentence that says what went wrong."),
            )

    script: list[Step] = [call("read_file", path="a.txt")] * (HIGHEST_STEP_LIMIT + 1)
    return Case({"a.txt": "a"}, script, judge, runs_to_the_end=False)
