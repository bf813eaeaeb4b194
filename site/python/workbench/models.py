"""Replies from the reader, and from the reader's provider."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import httpx2

from agent_tutor.inprocess.patch import replaced
from agent_tutor.inprocess.transport import Respond
from agent_tutor.model import typed
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import Response
from agent_tutor.model.script import ScriptedModel, call, calls, say, tool_call
from agent_tutor.model.wire import JSON, dig, parse_or_keep
from workbench.recorder import Recorder

Ask = Callable[[JSON], Any]  # puts a question to the page, and returns the page's answer


def reader(ask: Ask) -> Respond:
    """As in `play`: the scripted model checks each request, and the reader writes the reply."""
    model = ScriptedModel([], streams=True)
    schemas: dict[str, JSON] = {}  # of every tool so far: a model can call one that is not offered

    def turn(request: JSON) -> Response:
        schemas.update(typed.schemas_of(request))
        tools = [_as_form(tool["function"]) for tool in request.get("tools", [])]
        error = ""
        while True:
            try:
                answer = ask({"kind": "reply", "tools": tools, "error": error})
                return _as_reply(answer, schemas, typed.wants_json(request))
            except BadInput as bad:
                error = str(bad)

    def respond(path: str, request: JSON) -> Response:
        model.script = [turn]
        return model.handle(path, request)

    return respond


def _as_form(function: JSON) -> JSON:
    """A Tool, in workbench/python/protocol.ts."""
    required = dig(function, "parameters", "required") or []
    fields = [
        {
            "name": name,
            "description": dig(rule, "description") or "",
            "isText": typed._takes_text(rule),
            "isRequired": name in required,
        }
        for name, rule in typed.as_object(dig(function, "parameters", "properties")).items()
    ]
    return {"name": function["name"], "description": function.get("description"), "fields": fields}


def _as_reply(answer: JSON, schemas: dict[str, JSON], wants_json: bool) -> Response:
    if "line" in answer:
        return typed.parse_reply(answer["line"], schemas, wants_json)
    if "parts" in answer:
        text = "".join(part["text"] for part in answer["parts"] if part["kind"] == "text")
        wanted = [tool_call(p["name"], p["text"]) for p in answer["parts"] if p["kind"] == "call"]
        return calls(*wanted, content=text or None) if wanted else say(text)
    schema, arguments = schemas[answer["tool"]], {}
    for name, value in answer["values"].items():
        is_text = typed._takes_text(dig(schema, "properties", name))
        if value or (is_text and name in schema.get("required", [])):
            arguments[name] = value if is_text else parse_or_keep(value)
    return call(answer["tool"], **arguments)


class Provider:
    """The page sends the request, because only the page has the reader's URL and key."""

    def __init__(self, ask: Ask, recorder: Recorder) -> None:
        self.ask, self.recorder = ask, recorder
        self.timeout: float | None = None  # how long the program is willing to wait

    def noting_timeouts(self) -> AbstractContextManager[None]:
        usual = httpx2.Client.send

        def send(client: httpx2.Client, request: httpx2.Request, **options: Any) -> httpx2.Response:
            self.timeout = dig(request.extensions, "timeout", "read")
            return usual(client, request, **options)

        return replaced("httpx2.Client.send", send)

    def respond(self, path: str, request: JSON) -> Response:
        question = {"kind": "send", "path": path, "body": json.dumps(request)}
        head = self.ask(question | {"timeout": self.timeout})
        if head["status"] < 400 and head["contentType"].startswith("text/event-stream"):
            return Response(None, head["status"], events=self._pieces())
        body = parse_or_keep("".join(self._pieces()))
        if head["status"] < 400 and not isinstance(body, dict):
            self.recorder.halt("notJson")
        # The SDK must not try again by itself: a provider may charge for each try.
        return Response(body, head["status"], headers={"x-should-retry": "false"})

    def _pieces(self) -> Iterator[str]:
        while piece := self.ask({"kind": "read", "timeout": self.timeout}):
            yield piece
