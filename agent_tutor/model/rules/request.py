"""A request as the checks see it. It is in its own format, and can have any shape."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from agent_tutor.model.formats.messages import blocks_of
from agent_tutor.model.formats.responses import history_of, kind_of
from agent_tutor.model.wire import JSON, calls_of, dig, identity, objects


@dataclass
class Pairs:
    """The ids of the calls and results that do not pair up."""

    no_result: list[Any] = field(default_factory=list)
    no_call: list[Any] = field(default_factory=list)
    wrong_id: list[tuple[Any, Any]] = field(default_factory=list)  # a result's id, and the call's


@dataclass
class Request:
    body: Any
    format: str
    provider: str | None
    earlier: Sequence[JSON]  # the exchanges in this format that got a reply, oldest first

    def get(self, *keys: str) -> Any:
        return dig(self.body, *keys)

    @cached_property
    def items(self) -> list[JSON]:
        """The history: messages, or the items of the Responses API."""
        if self.format == "responses":
            return history_of(self.body, self.earlier)
        return objects(self.get("messages"))

    @cached_property
    def roles(self) -> list[Any]:
        return [item.get("role") for item in self.items]

    @cached_property
    def tools(self) -> list[JSON]:
        """Each tool with its name at the top, also where the format nests it."""
        tools = objects(self.get("tools"))
        if self.format == "chat":
            return objects([tool.get(str(tool.get("type"))) for tool in tools])
        return tools

    @property
    def tool_names(self) -> list[Any]:
        return [tool["name"] for tool in self.tools if "name" in tool]

    @cached_property
    def calls(self) -> list[Any]:
        """The calls in the history, in Chat Completions or in Responses."""
        if self.format == "responses":
            return self.of_kind("function_call")
        return [call for item in self.items for call in calls_of(item)]

    @cached_property
    def results(self) -> list[tuple[Any, Any]]:
        """For each result in the history, the id of its call and its content."""
        if self.format == "responses":
            items = self.of_kind("function_call_output")
            return [(item.get("call_id"), item.get("output")) for item in items]
        if self.format == "messages":
            blocks = self.blocks("tool_result")
            return [(block.get("tool_use_id"), block.get("content", "")) for block in blocks]
        messages = [item for item in self.items if item["role"] == "tool"]
        return [(message.get("tool_call_id"), message.get("content")) for message in messages]

    def of_kind(self, kind: str) -> list[JSON]:
        return [item for item in self.items if kind_of(item) == kind]

    def blocks(self, *kinds: str) -> list[JSON]:
        return [block for message in self.items for block in blocks_of(message, *kinds)]

    @cached_property
    def turns(self) -> list[JSON]:
        """The messages as Anthropic reads them: those of one role in a row are joined."""
        return [
            {"role": role, "content": [block for message in row for block in blocks_of(message)]}
            for role, row in groupby(self.items, lambda message: message["role"])
        ]

    @cached_property
    def pairs(self) -> Pairs:
        if self.format == "responses":
            return _pair_items(self.items, server_has_more=bool(self.get("conversation")))
        return _pair_blocks(self.turns) if self.format == "messages" else _pair_messages(self.items)

    @cached_property
    def echoes(self) -> list[tuple[JSON, list[JSON]]]:
        """Each assistant message in Chat Completions, with the replies that it may be a copy of.

        A message is known by its text and its calls' ids, wherever it stands. If the program has
        repaired the ids, it is known by its place and by the message before it.
        """
        replies = [dig(each["response"], "choices", 0, "message") for each in self.earlier]
        if not any(map(_has_reasoning, replies)):
            return []  # nothing has to come back
        by_identity: dict[str, list[JSON]] = {}
        by_place = {}
        for exchange, reply in zip(self.earlier, replies, strict=True):
            history = exchange["request"]["messages"]
            by_identity.setdefault(identity(reply), []).append(reply)
            if calls_of(reply):
                by_place[len(history), repr(history[-1])] = [reply]
        found = []
        for index, message in enumerate(self.items):
            if message["role"] != "assistant":
                continue
            originals = by_identity.get(identity(message))
            if not originals and calls_of(message):
                originals = by_place.get((index, repr(self.items[index - 1])))
            if originals:
                found.append((message, originals))
        return found


def _has_reasoning(reply: JSON) -> bool:
    is_signed = any(dig(call, "extra_content") for call in calls_of(reply))
    return is_signed or any(name.startswith("reasoning") for name in reply)


def _pair_messages(messages: list[JSON]) -> Pairs:
    """Each call has exactly one result, straight after the message that made it."""
    pairs = Pairs()
    waiting: list[Any] = []
    for message in messages:
        id = message.get("tool_call_id")
        if message["role"] != "tool":
            pairs.no_result += waiting
            waiting = [dig(call, "id") for call in calls_of(message)]
        elif id in waiting:
            waiting.remove(id)
        elif waiting:
            pairs.wrong_id.append((id, waiting[0]))
        elif id not in pairs.no_result:  # a result that comes too late counts as a missing one
            pairs.no_call.append(id)
    pairs.no_result += waiting
    return pairs


def _pair_items(items: list[JSON], server_has_more: bool) -> Pairs:
    """Each call has a result somewhere after it, and each result has a call before it."""
    pairs, is_answered = Pairs(), {}
    for item in items:
        id = item.get("call_id")
        if kind_of(item) == "function_call":
            is_answered[id] = False
        elif kind_of(item) == "function_call_output":
            if id not in is_answered and not server_has_more:
                pairs.no_call.append(id)
            is_answered[id] = True
    pairs.no_result = [id for id, answered in is_answered.items() if not answered]
    return pairs


def _pair_blocks(turns: list[JSON]) -> Pairs:
    """The user's next turn has one result for each call."""
    pairs = Pairs()
    waiting: list[Any] = []
    for turn in turns:
        for block in blocks_of(turn, "tool_result"):
            id = block.get("tool_use_id")
            if id in waiting and turn["role"] == "user":
                waiting.remove(id)
            else:
                pairs.no_call.append(id)
        pairs.no_result += waiting
        waiting = [block["id"] for block in blocks_of(turn, "tool_use")]
    pairs.no_result += waiting
    return pairs
