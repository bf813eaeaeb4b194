"""The executor. Every tool call goes through the same steps, and always ends in a result.

The steps: find the tool, check the arguments, call its function, get approval if it returns a
plan, and run the plan. If a step fails, its error is the result.
"""

import dataclasses
import inspect
import json
import traceback
from collections.abc import Callable

from agent_kit.events import Reporter, brief
from agent_kit.provider.calls import parse
from agent_kit.redact import Secrets
from agent_kit.session import FINISHED, NOT_RUN, STARTED, Session
from agent_kit.session_file import SessionError
from agent_kit.tools.job import Job, StillRunning
from agent_kit.tools.results import as_text, for_the_model
from agent_kit.tools.schema import argument_names, validate
from agent_kit.tools.table import JSON, Context, Malformed, NotAllowed, Plan, Refusal

_MAX_AT_ONCE = 8  # parallel calls


@dataclasses.dataclass
class _Attempt:
    """One call, on its way through the steps."""

    id: str
    name: str
    job: Job | Exception  # the function or the plan that is running, or why nothing could start
    approved: bool = False
    seconds: float = 0  # how long the tool itself took, without the wait for approval


class Executor:
    def __init__(
        self,
        table: dict[str, JSON],
        context: Context,
        session: Session,
        approve: Callable[[Plan], bool],
        reporter: Reporter,
    ) -> None:
        self.table = table
        self.context = context
        self.session = session
        self.approve = approve
        self.reporter = reporter
        self._seconds: dict[str, float] = {}

    def run(self, calls: list[JSON]) -> None:
        """Carry out the calls of one reply, and add their results to the session, in order."""
        for group in self._groups(calls):
            attempts = [self._start(call) for call in group]
            for attempt in attempts:
                self._finish(attempt)

    def take_seconds(self) -> dict[str, float]:
        """How long each call took, by its id, for the calls since this was last asked."""
        seconds, self._seconds = self._seconds, {}
        return seconds

    def _groups(self, calls: list[JSON]) -> list[list[JSON]]:
        """Parallel calls that are neighbours start together. Any other call is a group of one."""
        groups: list[list[JSON]] = []
        last_was_parallel = False
        for call in calls:
            parallel = self.table.get(call["function"]["name"], {}).get("parallel", False)
            if parallel and last_was_parallel and len(groups[-1]) < _MAX_AT_ONCE:
                groups[-1].append(call)
            else:
                groups.append([call])
            last_was_parallel = parallel
        return groups

    def _start(self, call: JSON) -> _Attempt:
        """Find the tool, check the arguments, and start its function."""
        name = call["function"]["name"]
        text = call["function"]["arguments"]
        self.reporter.tell("call", describe(name, text, self.context.secrets), call)
        try:
            tool = self._find(name)
            arguments = validate(parse(text), tool["parameters"])
            first = self._first_argument(tool)
        except Exception as error:
            return _Attempt(call["id"], name, error)
        job = self._launch(call["id"], tool, lambda: tool["function"](*first, **arguments))
        return _Attempt(call["id"], name, job)

    def _find(self, name: str) -> JSON:
        if name not in self.table:
            names = ", ".join(self.table) or "(none)"
            raise Malformed(f"There is no tool {name!r}. Use one of: {names}.")
        return self.table[name]

    def _first_argument(self, tool: JSON) -> list[object]:
        """What the function gets before the model's arguments, if its schema leaves a gap there.

        add(a, b) gets nothing, because `a` is in its schema. read_file(context, path) gets the
        context. With any other name for that parameter, it would get the project folder.
        """
        parameters = list(inspect.signature(tool["function"]).parameters.values())
        if not parameters:
            return []
        first = parameters[0]
        if first.kind in (first.KEYWORD_ONLY, first.VAR_KEYWORD):  # def f(*, a) or def f(**options)
            return []
        if first.name in argument_names(tool["parameters"]):
            return []
        return [self.context if first.name == "context" else self.context.folder]

    def _launch(self, call_id: str, tool: JSON, work: Callable[[], object]) -> Job:
        self.session.mark(call_id, STARTED)
        return Job(work, tool.get("timeout"), tool.get("parallel", False))

    def _finish(self, attempt: _Attempt) -> None:
        """Wait for the call, and turn whatever happened into its result."""
        bug = None
        try:
            text = as_text(self._outcome(attempt))
        except SessionError:
            raise  # if we cannot save what happens, nothing more may happen
        except Refusal as error:
            self.session.mark(attempt.id, NOT_RUN)
            text = f"Error: {type(error).__name__}: {error}"
        except StillRunning as error:
            text = f"Error: {error}"
        except Exception as error:  # the model must get a result, whatever happened
            bug = error
            text = f"Error: {type(error).__name__}: {error}. Try another way, or tell the user."

        result = for_the_model(text, self.context.secrets)
        self.session.add_result(attempt.id, result)
        seconds = self._seconds[attempt.id] = round(attempt.seconds, 3)
        if bug:
            self.reporter.tell("bug", "".join(traceback.format_exception(bug)).rstrip(), bug)
        facts = {"id": attempt.id, "name": attempt.name, "seconds": seconds}
        self.reporter.tell("result", result, facts | {"approved": attempt.approved})

    def _outcome(self, attempt: _Attempt) -> object:
        """What the tool returns in the end."""
        returned = self._wait(attempt)
        if isinstance(returned, Plan):
            self.session.mark(attempt.id, NOT_RUN)  # so far, the tool has changed nothing
            if returned.preview:
                self._get_approval(returned)
                attempt.approved = True
            attempt.job = self._launch(attempt.id, self.table[attempt.name], returned.run)
            returned = self._wait(attempt)
        self.session.mark(attempt.id, FINISHED)
        return returned

    def _wait(self, attempt: _Attempt) -> object:
        if isinstance(attempt.job, Exception):
            raise attempt.job
        try:
            return attempt.job.wait()
        finally:
            attempt.seconds += attempt.job.seconds

    def _get_approval(self, plan: Plan) -> None:
        shown = dataclasses.replace(plan, preview=self.context.secrets.hide(plan.preview))
        if self.approve(shown) is not True:  # the text "no" would count as true in a plain `if`
            raise NotAllowed("The user said no. Do not try to get around it; ask what they want.")


def describe(name: str, arguments: str, secrets: Secrets) -> str:
    r"""A call on one line, for the user to read. Some models write 北 as \u5317."""
    try:
        readable = json.dumps(parse(arguments), ensure_ascii=False)
    except Malformed:
        readable = arguments
    return brief(secrets.hide(f"{name} {readable}"))
