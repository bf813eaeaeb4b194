"""Test an agent with no key and no network. docs/testing.md is the manual.

    with scripted(call("refund", order_id=1), hear("said no"), say("Sorry.")) as model:
        my_agent(base_url=model.url)

    with replay("run.jsonl") as model:
        my_agent(base_url=model.url)

The agent may speak Chat Completions, Responses or Anthropic's Messages, streamed or not. Leaving
the block raises AssertionError if the conversation did not go as it should.
"""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from agent_tutor.language import _
from agent_tutor.model.response import Response, refusal
from agent_tutor.model.script import ScriptedModel
from agent_tutor.model.steps import (
    Step,
    break_off,
    call,
    calls,
    disconnect,
    hang,
    hear,
    say,
    tool_call,
)
from agent_tutor.testing._recording import Recording, read_recording
from agent_tutor.testing._serve import Model, serve

__all__ = ["Model", "replay", "scripted"]
__all__ += ["call", "calls", "hear", "say", "tool_call"]
__all__ += ["break_off", "disconnect", "hang", "refusal"]


def scripted(
    *script: Step, trace: str | os.PathLike[str] | None = None, provider: str | None = None
) -> AbstractContextManager[Model]:
    """A model that gives these replies in order, and refuses what a real provider would refuse.

    By default, that provider is the maker of the API. `provider` names another one, or "all".
    With `trace`, the run is written to that file. It replaces an earlier trace there, unless the
    block fails.
    """
    for step in script:
        if not isinstance(step, Response | hear) and not callable(step):
            message = _(
                "A {kind} is not a step of a script. Use say, call, calls or hear. "
                "If you have a list of steps, write scripted(*steps)."
            )
            raise TypeError(message.format(kind=type(step).__name__))
    file = None if trace is None else Path(trace).absolute()  # the agent may change folder
    return serve(ScriptedModel(script, streams=True, provider=provider), "scripted-model", file)


def replay(
    trace: str | os.PathLike[str],
    *,
    ignore: str | Iterable[str] = (),
    ignore_keys: str | Iterable[str] = (),
) -> AbstractContextManager[Model]:
    """A model that gives a trace's replies, as long as the agent sends the trace's requests.

    Conversations that run at the same time may send theirs in any order.
    `ignore` holds regular expressions for text that always varies, such as a date.
    `ignore_keys` holds keys of the JSON that are not compared, such as "model".
    """
    recording = Recording(read_recording(Path(trace)), _as_list(ignore), _as_list(ignore_keys))
    return serve(recording, recording.model_name(), None)


def _as_list(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)
