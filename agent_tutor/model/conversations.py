"""Which request carries on from which. A subagent's requests come in between its parent's.

Everything here is in Chat Completions form.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent_tutor.model.wire import JSON, calls_of, dig, dump, identity, parse_or_keep, text_of


@dataclass(eq=False)
class Turn:
    """One request, and its reply once there is one."""

    messages: list[JSON]
    conversation: int  # counted from 1
    before: "Turn | None"  # the turn whose reply this one carries on from
    reply: JSON = field(default_factory=dict)
    after: "Turn | None" = None  # the first turn that carries on from this one

    @property
    def has_new_prompt(self) -> bool:
        """Whether the system prompt has changed, as it does when another agent takes over."""
        before = self.before
        return before is not None and prompt_of(self.messages) != prompt_of(before.messages)

    @property
    def shrank(self) -> bool:
        """Whether old messages were changed or taken out."""
        return self.before is not None and not carries_on(self.messages, self.before.messages)


def add_turn(turns: list[Turn], messages: list[JSON]) -> Turn:
    before = find_turn_before(turns, messages)
    if before:
        turn = Turn(messages, before.conversation, before)
        before.after = before.after or turn
    else:
        turn = Turn(messages, max((each.conversation for each in turns), default=0) + 1, None)
    turns.append(turn)
    return turn


def find_turn_before(turns: Sequence[Turn], messages: list[JSON]) -> Turn | None:
    """The latest turn whose reply is the last assistant message here, or whose history grew.

    Either sign can fail: a program may repair a reply's ids, and may shorten its history.
    """
    spoken = [message for message in messages if message.get("role") == "assistant"]
    if not spoken:
        return turns[-1] if turns and _lost_its_reply(turns[-1], messages) else None
    said = identity(spoken[-1])
    same_reply = same_history = None
    for turn in reversed([turn for turn in turns if turn.reply]):
        echoed, grew = identity(turn.reply) == said, carries_on(messages, turn.messages)
        if echoed and grew:
            return turn
        if echoed:
            same_reply = same_reply or turn
        if grew:
            same_history = same_history or turn
    return same_reply or same_history


def _lost_its_reply(turn: Turn, messages: list[JSON]) -> bool:
    """Whether these messages carry on from the turn, although its reply was not kept."""
    if calls_of(turn.reply) and dig(messages, -1, "role") != "tool":
        return False  # the call is still open, so this may be a subagent with the same history
    same_prompt = prompt_of(messages) == prompt_of(turn.messages)
    return bool(turn.reply) and same_prompt and carries_on(messages, turn.messages)


def prompt_of(messages: list[JSON]) -> list[JSON]:
    """The system messages with which a history opens."""
    count = 0
    while dig(messages, count, "role") in ("system", "developer"):
        count += 1
    return messages[:count]


def carries_on(messages: list[JSON], earlier: list[JSON]) -> bool:
    """Whether the history only grew. The system prompt may differ."""
    now, then = messages[len(prompt_of(messages)) :], earlier[len(prompt_of(earlier)) :]
    return len(now) > len(then) and now[: len(then)] == then


def find_caller(waiting: Sequence[Turn], turn: Turn) -> Turn | None:
    """Of the turns that wait for a result, the one whose tool started this new conversation."""
    askers = [each for each in waiting if passes_question_to(each, turn)]
    return (askers or list(waiting))[-1] if waiting else None


def passes_question_to(caller: Turn, turn: Turn) -> bool:
    """Whether the turn's first question stands in the arguments of one of the caller's calls."""
    question = next((text_of(m) for m in turn.messages if m.get("role") == "user"), "")
    arguments = [parse_or_keep(dig(c, "function", "arguments")) for c in calls_of(caller.reply)]
    return bool(question) and dump(question)[1:-1] in dump(arguments)


def called_tools(turn: Turn) -> str:
    names = [str(dig(call, "function", "name")) for call in calls_of(turn.reply)]
    return ", ".join(dict.fromkeys(names))
