"""Streaming: a reply comes in pieces (chunks), and we put them together into one response.

After that, the rest of the program cannot tell the difference. So a streamed reply gets the same
checks and repairs as any other, and no call runs until all of the reply has arrived.
"""

import json
from collections.abc import Iterable, Iterator

from agent_kit.events import Reporter
from agent_kit.provider.reply import THOUGHT, content_of, fields, first_choice
from agent_kit.tools.table import JSON

_TEXT_FIELDS = ("content", "reasoning_content", "reasoning", "refusal", "arguments")
_BROKE_OFF = "The stream broke off before the reply ended"


class LiveText:
    """Reports the text as it arrives, but holds back what cannot be shown safely yet."""

    def __init__(self, reporter: Reporter, enabled: bool) -> None:
        self._reporter = reporter
        self._enabled = enabled
        self._held = ""
        self._has_begun = False  # has the text itself begun, after any thought?

    def add(self, piece: str) -> None:
        if not self._enabled or not piece:
            return
        self._held += piece
        if not self._has_begun:
            self._skip_thought(piece)
        if self._has_begun:
            # White space waits too: it may be half of \r\n, or the end of the answer.
            ready = self._held[: self._reporter.secrets.safe_length(self._held)].rstrip()
            if ready and "\ud800" <= ready[-1] <= "\udbff":  # the first half of an emoji
                ready = ready[:-1]
            self._report(ready)

    def finish(self) -> None:
        self._report(
            self._held.rstrip() if self._has_begun else THOUGHT.sub("", self._held).strip()
        )

    def _skip_thought(self, piece: str) -> None:
        self._held = self._held.lstrip()
        while self._held.startswith("<think>"):
            if ">" not in piece or "</think>" not in self._held:
                return  # the thought goes on
            self._held = self._held.partition("</think>")[2].lstrip()
        self._has_begun = not "<think>".startswith(self._held)  # "<thi" could still become one

    def _report(self, text: str) -> None:
        self._held = self._held[len(text) :]
        if text:
            whole_emoji = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            self._reporter.tell("piece", whole_emoji)


def assemble(chunks: Iterable[object], live: LiveText) -> JSON:
    """The response that the server would have sent without streaming."""
    response: JSON = {}
    choice: JSON = {"index": 0}
    message: JSON = {"role": "assistant"}
    calls: list[JSON] = []
    for chunk in _until_it_breaks(chunks):
        response.update(chunk)  # the id and the usage. If they come again, the last ones count.
        piece = first_choice(chunk)
        if piece.get("index", 0) != 0:
            continue  # a second answer, which someone asked for with "n"
        delta = fields(piece.pop("delta", None))
        choice.update({name: value for name, value in piece.items() if value})
        call_pieces = delta.pop("tool_calls", [])
        for call_piece in call_pieces if isinstance(call_pieces, list) else []:
            _merge(_find_call(calls, fields(call_piece)), fields(call_piece))
        _merge(message, delta)
        live.add(content_of(delta))

    for call in calls:
        call.pop("index", None)  # only pieces have one
    if calls:
        message["tool_calls"] = calls
    failure = response.pop("error", None)
    if "finish_reason" in choice:
        live.finish()
    else:
        choice.setdefault("error", {"message": _BROKE_OFF, "cause": failure})
    response.update(object="chat.completion", choices=[choice | {"message": message}])
    return dict(json.loads(json.dumps(response)))  # this joins the halves of a split emoji


def _until_it_breaks(chunks: Iterable[object]) -> Iterator[JSON]:
    """Each chunk. If the stream breaks, the last one says why."""
    try:
        for chunk in chunks:
            yield fields(chunk)
    except Exception as error:  # a lost connection, a timeout, or an error that the server sent
        yield {"error": getattr(error, "body", None) or repr(error.__cause__ or error)}


def _find_call(calls: list[JSON], piece: JSON) -> JSON:
    """The call that a piece belongs to. It is added to the list if it is new.

    A first piece:  {"index": 0, "id": "call_1", "function": {"name": "read_file"}}
    A later piece:  {"index": 0, "function": {"arguments": "path"}}
    """
    candidates = calls  # a piece without an index could belong to any call
    if "index" in piece:
        candidates = [call for call in calls if call.get("index") == piece["index"]]
    for call in candidates:
        if "id" in call and call["id"] == piece.get("id"):
            return call

    # Gemini gives every call the index 0. So a name with another id starts a new call.
    has_name_and_id = fields(piece.get("function")).get("name") and piece.get("id")
    if candidates and not (has_name_and_id and "id" in candidates[-1]):
        return candidates[-1]
    calls.append({"index": piece.get("index", 0)})
    return calls[-1]


def _merge(whole: JSON, piece: JSON) -> None:
    """Add one piece to the message, or to the call, that we are putting together."""
    for name, value in piece.items():
        so_far = whole.get(name)
        if name == "function":
            _merge(whole.setdefault(name, {}), fields(value))
        elif name in _TEXT_FIELDS and isinstance(value, str) and isinstance(so_far, str | None):
            whole[name] = (so_far or "") + value
        elif name == "content" and value:  # Mistral mixes lists of parts with plain text
            whole[name] = _as_parts(so_far) + _as_parts(value)
        elif isinstance(value, list) and isinstance(so_far, list):
            whole[name] = so_far + value
        elif value:  # an id, a name or a signature: some servers repeat it, or send "" later
            whole[name] = value


def _as_parts(content: object) -> list[object]:
    if isinstance(content, list):
        return content
    return [{"type": "text", "text": str(content)}] if content else []
