"""A trace as a sequence: who handed what to whom, at each step."""

from dataclasses import dataclass, field

from agent_tutor.language import _
from agent_tutor.model import conversations, formats
from agent_tutor.model.conversations import Turn
from agent_tutor.model.cost import Cost, costs
from agent_tutor.model.markup import is_call_as_text
from agent_tutor.model.wire import (
    JSON,
    calls_of,
    dig,
    dump,
    parse_or_keep,
    reply_of,
    text_of,
    tool_names,
)


@dataclass
class Arrow:
    route: str  # such as "program-model"
    label: str
    text: str = ""
    id: str = ""  # the call's id, on a call and on its result
    error: bool = False


@dataclass
class Step:
    exchange: JSON  # in Chat Completions form, whatever its format was
    repeated: int  # how many of the request's messages the model had seen before
    cost: Cost
    restarted: bool = False  # a new run, or a question was dropped
    arrows: list[Arrow] = field(default_factory=list)
    shrank: bool = False  # the same conversation, but old messages were changed or taken out
    new_prompt: bool = False  # the same conversation, with another system prompt
    conversation: int = 1
    caller: int | None = None  # for a subagent, the index of the step whose tool started it


def timeline(exchanges: list[JSON]) -> list[Step]:
    converted = formats.all_to_chat(exchanges)
    turns = _turns_of(converted)
    sessions = {turn: each.get("session") for turn, each in zip(turns, exchanges, strict=True)}
    callers, spent = _callers(turns, sessions), costs(exchanges)
    steps = []
    for index, turn in enumerate(turns):
        previous = turns[index - 1].messages if index else []
        step = Step(converted[index], count_repeated(turn.messages, previous), spent[index])
        step.shrank, step.new_prompt = turn.shrank, turn.has_new_prompt
        step.conversation, step.caller = turn.conversation, callers.get(turn.conversation)
        step.restarted = _restarts(turns, index, is_subagent=step.caller is not None)
        step.arrows = _arrows(step, turn, _ending_of(exchanges[index]))
        if turn.after:  # the request that carries the results also says how long they took
            _add_durations(step.arrows, exchanges[turns.index(turn.after)])
        steps.append(step)
    return steps


def seconds_in(exchange: JSON, *keys: str) -> float | None:
    value = dig(exchange, *keys)
    return value if isinstance(value, int | float) and 0 <= value < 1e15 else None


def _add_durations(arrows: list[Arrow], exchange: JSON) -> None:
    for arrow in arrows:
        seconds = seconds_in(exchange, "tool_seconds", arrow.id)
        if arrow.route == "tools-program" and seconds is not None:
            arrow.label += " · " + _("{seconds:.2f} s").format(seconds=seconds)


def _turns_of(exchanges: list[JSON]) -> list[Turn]:
    turns: list[Turn] = []
    for exchange in exchanges:
        turn = conversations.add_turn(turns, exchange["request"]["messages"])
        turn.reply = reply_of(exchange.get("response"))
    return turns


def _callers(turns: list[Turn], sessions: dict[Turn, object]) -> dict[int, int]:
    """For each conversation that is a subagent's, the index of the turn that started it.

    It starts while another conversation waits for a result, and that one later goes on.
    """
    callers = {}
    for index, turn in enumerate(turns):
        if turn.before:
            continue
        later = set(turns[index:])
        waiting = [each for each in turns[:index] if calls_of(each.reply) and each.after in later]
        caller = conversations.find_caller(waiting, turn)
        if caller and sessions[caller] != sessions[turn]:  # another user, unless it was asked
            caller = caller if conversations.passes_question_to(caller, turn) else None
        if caller is None:
            continue
        if conversations.passes_question_to(caller, turn) or not _is_summary(turns, index):
            callers[turn.conversation] = turns.index(caller)
    return callers


def _is_summary(turns: list[Turn], index: int) -> bool:
    """A request with a new history, straight after which another history has shrunk."""
    if turns[index].before or index + 1 == len(turns):
        return False
    following = turns[index + 1]
    return following.shrank and following.before is not turns[index]


def _restarts(turns: list[Turn], index: int, is_subagent: bool) -> bool:
    turn = turns[index]
    if index == 0 or turn.shrank:
        return False
    if not turn.before:
        return not is_subagent and not _is_summary(turns, index)
    last = [each for each in turns[:index] if each.conversation == turn.conversation][-1]
    return not conversations.carries_on(turn.messages, last.messages)


def _ending_of(exchange: JSON) -> str:
    """How the reply ended, in its own format's words. Empty for Chat Completions."""
    name = {"responses": "status", "messages": "stop_reason"}.get(formats.format_of(exchange))
    return f"{name}: {dig(exchange, 'response', name)}" if name else ""


def _arrows(step: Step, turn: Turn, ending: str) -> list[Arrow]:
    request = step.exchange["request"]
    arrows = request_arrows(request, step.repeated)
    if step.new_prompt:
        arrows[-1].text = _system_text(conversations.prompt_of(turn.messages))
    sequel = turn.after.messages if turn.after else []
    arrows += reply_arrows(step.exchange.get("response"), sequel[last_spoken(sequel) :], ending)
    last = arrows[-1]
    if last.route == "program-reader" and is_call_as_text(last.text, tool_names(request)):
        arrows[-1] = Arrow("model-program", _("a call came as text"), last.text, error=True)
    if failure := step.exchange.get("failure"):
        label = _("the reply never ended: {failure}").format(failure=failure)
        said = text_of(reply_of(step.exchange.get("response")))
        arrows = [
            *request_arrows(request, step.repeated),
            Arrow("model-program", label, said, error=True),
        ]
    if step.caller is not None:  # a subagent gets its question from a tool, and answers to it
        for arrow in arrows:
            arrow.route = arrow.route.replace("reader", "tools")
    return arrows


def last_spoken(messages: list[JSON]) -> int:
    spoke = [index for index, message in enumerate(messages) if message.get("role") == "assistant"]
    return spoke[-1] if spoke else len(messages)


def count_repeated(messages: list[JSON], before: list[JSON]) -> int:
    """Up to the last assistant message, which cannot be there unless an exchange led to it."""
    spoke = last_spoken(messages)
    return spoke + 1 if before and spoke < len(messages) else 0


def _sent_again(repeated: int) -> int:
    """The model has seen its own last reply, but the program sends that for the first time."""
    return max(repeated - 1, 0)


def request_arrows(request: JSON, repeated: int) -> list[Arrow]:
    messages = request["messages"]
    new = messages[repeated:]
    arrows = [Arrow("reader-program", "user", text_of(m)) for m in new if m.get("role") == "user"]
    label = _("{count} messages, {repeated} sent again · tools: {tools}").format(
        count=len(messages),
        repeated=_sent_again(repeated),
        tools=", ".join(tool_names(request)) or _("none"),
    )
    return [*arrows, Arrow("program-model", label, _system_text(new))]


def _system_text(messages: list[JSON]) -> str:
    prompts = [message for message in messages if message.get("role") in ("system", "developer")]
    return "\n".join(f"{message['role']}: {text_of(message)}" for message in prompts)


def reply_arrows(response: object, sequel: list[JSON], ending: str = "") -> list[Arrow]:
    """`sequel` is what the next request adds: the reply as it was echoed, then the results."""
    reply = reply_of(response)
    if not reply:
        return [Arrow("model-program", _("no usable reply"), dump(response), error=True)]
    calls, text = calls_of(reply), text_of(reply)
    label = ending or f"finish_reason: {dig(response, 'choices', 0, 'finish_reason')}"
    if not calls and not text.strip():
        return [Arrow("model-program", f"{label} · {_('empty reply')}", error=True)]
    if not calls:
        return [Arrow("model-program", label), Arrow("program-reader", _("text"), text)]

    arrows = [Arrow("model-program", label, text)]
    for index, call in enumerate(calls):
        # The echo has the id that the result uses, even where the program had to repair it.
        id = dig(sequel, 0, "tool_calls", index, "id") or dig(call, "id")
        arguments = parse_or_keep(dig(call, "function", "arguments"))
        shown = arguments if isinstance(arguments, str) else dump(arguments)
        arrows.append(Arrow("program-tools", str(dig(call, "function", "name")), shown, str(id)))
        arrows.append(_result_arrow(id, sequel))
    return arrows


def _result_arrow(id: object, sequel: list[JSON]) -> Arrow:
    for message in sequel:
        if message.get("role") == "tool" and message.get("tool_call_id") == id:
            text = text_of(message)
            failed = text.startswith("Error:") or bool(message.get("is_error"))
            return Arrow("tools-program", _("result"), text, str(id), failed)
    return Arrow("tools-program", _("no result was sent"), "", str(id), error=True)
