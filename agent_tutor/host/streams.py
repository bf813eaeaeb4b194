"""Sending a stream at a pace that a reader can watch."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from agent_tutor.model.formats import chat
from agent_tutor.model.formats.chat import DONE as DONE
from agent_tutor.model.formats.chat import JOINED as JOINED
from agent_tutor.model.formats.chat import chunk as chunk
from agent_tutor.model.formats.chat import deltas as deltas
from agent_tutor.model.formats.common import pieces as pieces
from agent_tutor.model.wire import JSON


def events_of(body: JSON, with_usage: bool = False, pause: float = 0) -> Iterator[Any]:
    """A whole Chat Completions reply, cut into the events that a streaming server would send."""
    return _paced(chat.events(body, {"stream_options": {"include_usage": with_usage}}), pause)


def _paced(events: Iterable[Any], pause: float) -> Iterator[Any]:
    for event in events:
        yield event
        time.sleep(pause)
