"""The three sources of replies: a script, the reader, and the reader's provider."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from agent_tutor.model import typed
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import bytes_of, headers_of
from agent_tutor.model.script import Response, ScriptedModel, call, say
from agent_tutor.model.wire import JSON, dig, parse_or_keep
from workbench.transport import Answer, Respond

Ask = Callable[[JSON], Any]  # puts a question to the page, and returns the page's answer
STREAM = "text/event-stream"


def scripted(model: ScriptedModel) -> Respond:
    def respond(path: str, request: JSON) -> Answer:
        response = model.handle(path, request)
        content_type = headers_of(response)["Content-Type"]
        return Answer(response.status, response.body, bytes_of(response), content_type)

    return respond


def reader(ask: Ask) -> Respond:
    """As in `play`: the scripted model checks each request, and the reader writes the reply."""
    model = ScriptedModel([], streams=True)
    schemas: dict[str, JSON] = {}  # of every tool so far: a model can call one that is not offered

    def turn(request: JSON) -> Response:
        schemas.update(typed.schemas_of(request))
        tools = [tool["function"] for tool in request.get("tools", [])]
        error = ""
        while True:
            try:
                answer = ask({"kind": "reply", "tools": tools, "error": error})
                return _as_reply(answer, schemas, typed.wants_json(request))
            except BadInput as bad:
                error = str(bad)

    def respond(path: str, request: JSON) -> Answer:
        model.script = [turn]
        return scripted(model)(path, request)

    return respond


def _as_reply(answer: JSON, schemas: dict[str, JSON], wants_json: bool) -> Response:
    if "line" in answer:
        return typed.parse_reply(answer["line"], schemas, wants_json)
    if "text" in answer:
        return say(answer["text"])
    schema, arguments = schemas[answer["tool"]], {}
    for name, value in answer["values"].items():
        is_text = typed._takes_text(dig(schema, "properties", name))
        if value or (is_text and name in schema.get("required", [])):
            arguments[name] = value if is_text else parse_or_keep(value)
    return call(answer["tool"], **arguments)


def provider(ask: Ask) -> Respond:
    """The page sends the request, because only the page has the reader's URL and key."""

    def pieces() -> Iterator[bytes]:
        while piece := ask({"kind": "read"}):
            yield piece.encode()

    def respond(path: str, request: JSON) -> Answer:
        head = ask({"kind": "send", "path": path, "body": json.dumps(request)})
        if head["contentType"].startswith(STREAM):
            return Answer(head["status"], None, pieces(), STREAM)
        body = b"".join(pieces())
        return Answer(head["status"], parse_or_keep(body.decode()), [body], head["contentType"])

    return respond
