"""The agent loop: ask the model, run its calls, and ask again, until it answers.

An Agent holds only what never changes. The conversation is in the Session that you pass to it, so
one Agent can serve many users at the same time.
"""

import contextlib
import inspect
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agent_kit.env_file import BadSettings, readable_variables
from agent_kit.events import Event, Reporter
from agent_kit.output import NAME, REMINDER, Output
from agent_kit.provider.calls import echo, repair
from agent_kit.provider.client import Model
from agent_kit.provider.reply import NoAnswer, Reply, final_text, read_reply
from agent_kit.session import NOT_RUN, STARTED, Session
from agent_kit.session_file import SessionError
from agent_kit.tools.executor import Executor, describe
from agent_kit.tools.schema import unchecked_keywords
from agent_kit.tools.table import JSON, Context, NotAllowed, Plan, check_table, definitions
from agent_kit.trace import Trace


@dataclass
class Result:
    """The answer to one question. The tokens are the provider's counts, over all the steps."""

    text: str = ""
    data: JSON | None = None  # the answer, if you asked for one with output=
    tokens_in: int = 0
    tokens_out: int = 0
    tokens_cached: int = 0  # the part of tokens_in that the provider had seen before
    notices: list[str] = field(default_factory=list)  # warnings, such as a full context


def refuse(plan: Plan) -> bool:
    raise NotAllowed("This needs approval, and nobody is there to give it. Tell the user.")


class Agent:
    def __init__(
        self,
        system_prompt: str,
        tools: dict[str, JSON] | None = None,
        *,
        model: Model | None = None,
        approve: Callable[[Plan], bool] = refuse,
        on_event: Callable[[Event], object] | None = None,
        folder: str | Path = ".",
        max_steps: int = 25,
        stream: bool = False,
        trace: str | Path | None = None,
    ) -> None:
        self.system_prompt = system_prompt
        self.tools = dict(tools or {})
        check_table(self.tools)
        self.folder = Path(os.path.realpath(os.path.expanduser(folder)))  # without ~, .. or links
        if not os.path.isdir(self.folder):
            raise BadSettings(f"The project folder is not a folder: {self.folder}")
        if max_steps < 1:
            raise BadSettings("max_steps must be at least 1.")
        if inspect.iscoroutinefunction(approve):
            raise BadSettings("approve must be an ordinary function, and not `async def`.")
        self.model = model or Model()
        self.secrets = self.model.settings.secrets.plus(readable_variables(self.folder / ".env"))
        self.approve = approve
        self.on_event = on_event
        self.max_steps = max_steps
        self.stream = stream
        self.trace = Trace(Path(trace)) if trace else None

    def run(
        self, question: str, session: Session | None = None, *, output: JSON | None = None
    ) -> Result:
        """Answer a question, or raise NoAnswer. With a schema as `output`, fill result.data."""
        if not isinstance(question, str) or not question.strip():
            raise ValueError("The question must be text, and not empty.")
        session = session or Session()
        work = _Work(self, session, output)
        with session.turn(), self._explaining_failure(session):
            if session.ask(question):
                work.reporter.tell("notice", "The last question got no answer, and is left out.")
            return work.answer()

    def resume(self, session: Session, *, output: JSON | None = None) -> Result:
        """Go on with the question that got no answer. No call is run a second time."""
        work = _Work(self, session, output)
        with session.turn():
            if not session.unfinished:
                raise NoAnswer("There is nothing to continue.")
            with self._explaining_failure(session):
                session.close_calls()
                return work.answer()

    def already_done(self, session: Session) -> list[str]:
        """The calls of the latest question that have changed something, or may have."""
        done = []
        for call in session.calls:
            changes_nothing = call.name == NAME or self.tools.get(call.name, {}).get("read_only")
            if call.state == NOT_RUN or changes_nothing:
                continue
            line = describe(call.name, call.arguments, self.secrets)
            if call.state == STARTED:
                line += " (started, but did not finish)"
            done.append(line)
        return done

    @contextlib.contextmanager
    def _explaining_failure(self, session: Session) -> Iterator[None]:
        try:
            yield  # the body of the `with` runs here
        except (NoAnswer, SessionError) as error:
            # "from None" keeps the first error, which is not masked, out of the traceback.
            raise NoAnswer(self.secrets.hide(str(error)), self.already_done(session)) from None


class _Work:
    """The work on one question."""

    def __init__(self, agent: Agent, session: Session, schema: JSON | None) -> None:
        self.agent = agent
        self.session = session
        self.output = None if schema is None else Output(schema)
        self.table = self.output.added_to(agent.tools) if self.output else agent.tools
        self.reporter = Reporter(agent.on_event, session.id, agent.secrets)
        self.result = Result(notices=self.reporter.notices)
        shell = agent.model.settings.values.get("AGENT_SHELL", "")
        context = Context(agent.folder, session.memory, agent.secrets, shell)
        self.executor = Executor(self.table, context, session, agent.approve, self.reporter)

    def answer(self) -> Result:
        self._warn_about_schemas()
        for _ in range(self.agent.max_steps):
            reply = self._ask_model()
            text = self._step_with_output(reply, self.output) if self.output else self._step(reply)
            if text:
                self.result.text = self.agent.secrets.hide(text)
                return self.result
        raise NoAnswer(
            f"Stopped at the limit of {self.agent.max_steps} steps. "
            "--max-steps raises it (in Python, max_steps=)."
        )

    def _step(self, reply: Reply) -> str:
        """Act on one reply. Returns the answer, or "" if the model made calls."""
        if reply.calls:
            self.session.add(echo(reply.message))
            self.executor.run(reply.calls)
            return ""
        text = final_text(reply, self.reporter)  # first, because an empty reply must not be kept
        self.session.add(reply.message)
        return text

    def _step_with_output(self, reply: Reply, output: Output) -> str:
        """The same, where only a call to final_answer is an answer."""
        output.before_calls(reply)
        if self._step(reply):
            self.session.add({"role": "user", "content": REMINDER})
        output.after_step(reply)
        if output.data is None:
            return ""
        self.result.data = output.data
        text = json.dumps(output.data, ensure_ascii=False)
        self.session.end_question(text)
        return text

    def _ask_model(self) -> Reply:
        agent = self.agent
        messages = [{"role": "system", "content": agent.system_prompt}, *self.session.messages]
        exchange = agent.model.chat(messages, definitions(self.table), agent.stream, self.reporter)
        tool_seconds = self.executor.take_seconds()
        if agent.trace:
            more = {"session": self.session.id, "tool_seconds": tool_seconds}
            agent.trace.add(exchange | more, self.reporter)

        reply = read_reply(exchange, agent.model.url, self.reporter)
        self.result.tokens_in += reply.tokens_in
        self.result.tokens_out += reply.tokens_out
        self.result.tokens_cached += reply.tokens_cached
        repair(reply, list(self.table))
        if reply.calls and reply.text and not agent.stream:  # a stream has shown it already
            self.reporter.tell("text", reply.text)
        return reply

    def _warn_about_schemas(self) -> None:
        for name, entry in self.table.items():
            keywords = ", ".join(unchecked_keywords(entry["parameters"]))
            if keywords:
                notice = f"In the schema of {name}, these keywords are not checked: {keywords}."
                self.reporter.tell("notice", f"{notice} Your own code has to check them.")
