"""What each request of a trace costs, in tokens and in money.

A provider charges less for the start of a request that it has just seen. So `repeated` is the part
of a request that is the same, from its first character on, as the request before it. The tools
count as the very start, and the messages follow.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from agent_tutor.model import formats
from agent_tutor.model.conversations import Turn, add_turn
from agent_tutor.model.script import tokens
from agent_tutor.model.wire import JSON, dig, dump, reply_of

STAND_INS = ("scripted-model", "you")  # the models of `demo` and `play`, which count no tokens

# Where providers say, under `usage`, how much of the input they read from their cache.
_CACHED = [
    ("prompt_tokens_details", "cached_tokens"),
    ("input_tokens_details", "cached_tokens"),
    ("prompt_cache_hit_tokens",),
    ("cache_read_input_tokens",),
    ("cached_tokens",),
]
# Anthropic leaves the last two out of input_tokens.
_INPUT = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]


class Prices(NamedTuple):
    """For a million tokens, in any currency."""

    input: float
    cached: float
    output: float


@dataclass(frozen=True)
class Cost:
    tokens_in: int = 0
    repeated: int = 0  # of tokens_in. Always our estimate, since it needs a tokenizer.
    tokens_out: int = 0
    cached: int = 0  # of tokens_in: the provider's count, or else the same as `repeated`
    is_estimate: bool = False  # no provider counted tokens_in and tokens_out
    cached_is_estimate: bool = False

    def money(self, prices: Prices) -> float:
        paid_in = (self.tokens_in - self.cached) * prices.input + self.cached * prices.cached
        return (paid_in + self.tokens_out * prices.output) / 1_000_000


def total(costs: Sequence[Cost]) -> Cost:
    return Cost(
        tokens_in=sum(cost.tokens_in for cost in costs),
        repeated=sum(cost.repeated for cost in costs),
        tokens_out=sum(cost.tokens_out for cost in costs),
        cached=sum(cost.cached for cost in costs),
        is_estimate=any(cost.is_estimate for cost in costs),
        cached_is_estimate=any(cost.cached_is_estimate for cost in costs),
    )


def costs(exchanges: list[JSON]) -> list[Cost]:
    """One for each {"request": ..., "response": ...}. A request that got no reply costs nothing."""
    found: list[Cost] = []
    turns: list[Turn] = []
    answered: dict[Turn, tuple[JSON, int]] = {}  # the request, and its tokens
    for exchange, as_chat in zip(exchanges, formats.all_to_chat(exchanges), strict=True):
        request = as_chat["request"]
        turn = add_turn(turns, request["messages"])
        turn.reply = reply_of(as_chat.get("response"))
        if not turn.reply:
            found.append(Cost())
            continue
        # A subagent's requests may have come between this one and the last of its conversation.
        earlier = {turn.before, next(reversed(answered), None)}
        repeats = [_repeated(request, *answered[each]) for each in earlier if each in answered]
        found.append(_cost(exchange, request, turn.reply, max(repeats, default=0)))
        answered[turn] = request, found[-1].tokens_in
    return found


def is_stand_in(exchange: JSON) -> bool:
    return any(dig(exchange, side, "model") in STAND_INS for side in ("request", "response"))


def _cost(exchange: JSON, request: JSON, reply: JSON, repeated: int) -> Cost:
    usage = dig(exchange, "response", "usage")
    sent = _count(usage, "prompt_tokens") or sum(_count(usage, name) or 0 for name in _INPUT)
    received = _count(usage, "completion_tokens") or _count(usage, "output_tokens")
    tokens_in = sent or tokens([request.get("tools"), request["messages"]])
    repeated = min(repeated, tokens_in)
    cached = [count for keys in _CACHED if (count := _count(usage, *keys)) is not None]
    is_reported = bool(cached) and not is_stand_in(exchange)
    return Cost(
        tokens_in=tokens_in,
        repeated=repeated,
        tokens_out=received or tokens(reply),
        cached=min(max(cached), tokens_in) if is_reported else repeated,
        is_estimate=not sent or not received or is_stand_in(exchange),
        cached_is_estimate=not is_reported,
    )


def _count(usage: Any, *keys: str) -> int | None:
    value = dig(usage, *keys)
    return value if type(value) is int and 0 <= value < 10**15 else None


def _repeated(request: JSON, before: JSON, tokens_before: int) -> int:
    """How many tokens of the earlier request this one starts with."""
    if request.get("model") != before.get("model"):
        return 0
    now, then = ([each.get("tools"), *each["messages"]] for each in (request, before))
    for index, part in enumerate(then):
        other = now[index] if index < len(now) else None
        if other != part:
            same = sum(len(dump(each)) for each in then[:index])
            same += len(os.path.commonprefix([dump(part), dump(other)]))
            return round(tokens_before * same / sum(len(dump(each)) for each in then))
    return tokens_before
