"""A request as `play` shows it to the reader who is the model. It is in Chat Completions form."""

from collections.abc import Iterator

from agent_tutor.language import _
from agent_tutor.model.conversations import Turn, called_tools, carries_on, find_caller, prompt_of
from agent_tutor.model.typed import as_object, wants_json
from agent_tutor.model.wire import JSON, calls_of, dig, dump, functions_of, identity, news, text_of

HISTORY = 8  # how many old messages get a line, at most
_WIDTH = 60  # how many characters of an old message are shown
_TYPES = ["string", "integer", "number", "boolean", "array", "object", "null"]


def heading(turns: list[Turn]) -> str:
    """Which conversation the last turn belongs to. Empty while there is only one."""
    turn = turns[-1]
    if all(each.conversation == 1 for each in turns):
        return ""
    if turn.before:
        return _("Conversation {number} goes on.").format(number=turn.conversation)
    text = _("Conversation {number} starts, with a new history.").format(number=turn.conversation)
    waiting = [each for each in turns if calls_of(each.reply) and not each.after]
    if caller := find_caller(waiting, turn):
        remark = _("Conversation {number} is still waiting for the result of {tools}.")
        return f"{text} {remark.format(number=caller.conversation, tools=called_tools(caller))}"
    return text


def request_lines(request: JSON, first: bool, before: Turn | None = None) -> Iterator[str]:
    """With `first`, every message is new. `before` is the turn that this one carries on from."""
    messages = request["messages"]
    new = messages if first else _added(request, before)
    old = messages[: len(messages) - len(new)]
    title = _("The model gets {count} messages, {new} of them new:")
    yield f"+-- {title.format(count=len(messages), new=len(new))}"
    if before and prompt_of(old) != prompt_of(before.messages):
        for message in prompt_of(old):
            yield from _in_full(message, f"{_('(changed)')} ")
        old = old[len(prompt_of(old)) :]
    if len(old) > HISTORY:
        yield f"| {_('(older messages, not shown: {count})').format(count=len(old) - HISTORY)}"
    for message in old[-HISTORY:]:
        yield _in_short(message, before)
    yield from _new_lines(new, before)
    yield from _tool_lines(functions_of(request))
    if wants_json(request):
        yield f"| {_('the answer must be a JSON object, typed on one line')}"
        if schema := dig(request, "response_format", "json_schema", "schema"):
            yield f"|   {dump(schema)}"
    yield "+--"


def _added(request: JSON, before: Turn | None) -> list[JSON]:
    """The messages that the request before did not have. The model's last reply is one of them."""
    messages: list[JSON] = request["messages"]
    if before and carries_on(messages, before.messages):
        sent_before = len(before.messages) - len(prompt_of(before.messages))
        return messages[len(prompt_of(messages)) + sent_before :]
    return messages[-len(news(request)) - 1 :]


def _new_lines(new: list[JSON], before: Turn | None) -> Iterator[str]:
    if before and not any(message["role"] == "assistant" for message in new):
        yield f"| {_('(your last reply is missing from the history)')}"
    for message in new:
        is_reply = message["role"] == "assistant"
        is_yours = is_reply and before and identity(message) == identity(before.reply)
        yield from _in_full(message, f"{_('(your reply)')} " if is_yours else "")


def _in_short(message: JSON, before: Turn | None) -> str:
    is_changed = before and message["role"] != "assistant" and message not in before.messages
    mark = _("(changed)") if is_changed else _("(again)")
    called = " ".join(str(dig(call, "function", "name")) for call in calls_of(message))
    on_one_line = " ".join((text_of(message) or called).split())
    if len(on_one_line) > _WIDTH:
        on_one_line = f"{on_one_line[:_WIDTH]}..."
    return f"| {mark} {message['role']}: {on_one_line}"


def _in_full(message: JSON, mark: str = "") -> Iterator[str]:
    id = f" ({message['tool_call_id']})" if "tool_call_id" in message else ""
    error = ", is_error" if message.get("is_error") else ""
    yield f"| {mark}{message['role']}{id}{error}:"
    for line in text_of(message).splitlines():
        yield f"|   {line}"
    for call in calls_of(message):
        name, arguments = dig(call, "function", "name"), dig(call, "function", "arguments")
        yield f"|   {dig(call, 'id')}: {name} {arguments}"


def _tool_lines(tools: list[JSON]) -> Iterator[str]:
    """An optional parameter is shown in brackets."""
    yield f"| {_('tools that you can call:') if tools else _('no tools in this request')}"
    for function in tools:
        required = dig(function, "parameters", "required")
        names = [
            name if isinstance(required, list) and name in required else f"[{name}]"
            for name in as_object(dig(function, "parameters", "properties"))
        ]
        yield f"|   {' '.join([str(function['name']), *names])}: {function.get('description', '')}"
        for kind in dict.fromkeys(_unknown_types(function.get("parameters"))):
            remark = _("JSON Schema has no type {kind}. Use one of: {types}. A list is an array.")
            yield f"|     {remark.format(kind=kind, types=', '.join(_TYPES))}"


def _unknown_types(schema: object) -> Iterator[str]:
    """Each type in the schema that JSON Schema does not have, such as Python's list or str."""
    rules = as_object(schema)
    kinds = rules.get("type", [])
    for kind in kinds if isinstance(kinds, list) else [kinds]:
        if kind not in _TYPES:
            yield dump(kind)
    inner = [*as_object(rules.get("properties")).values(), rules.get("items")]
    if isinstance(rules.get("anyOf"), list):
        inner += rules["anyOf"]
    for part in filter(None, inner):
        yield from _unknown_types(part)
