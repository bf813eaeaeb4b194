"""Traces for the tests of view and prompt."""

import json

from agent_tutor.model.script import calls, say, tool_call

SYSTEM, USER = {"role": "system", "content": "Be brief."}, {"role": "user", "content": "读一下 <a>"}
TOOLS = [{"type": "function", "function": {"name": "read_file", "description": "读 <b> & 'c'"}}]


def exchanges_for(results):
    """One question: a call for each result, then an answer."""
    messages, exchanges = [SYSTEM, USER], []
    for number, result in enumerate([*results, None]):
        entry = tool_call("read_file", {"path": f"说明{number}.md"}, id=f"id{number}")
        body = (say("好的") if result is None else calls(entry)).body
        body["usage"] = {"prompt_tokens": 100 * (number + 1), "completion_tokens": 7}
        request = {"model": "scripted-model", "messages": messages, "tools": TOOLS}
        exchanges.append({"request": request, "response": body, "seconds": 0.5})
        answer = {"role": "tool", "tool_call_id": entry["id"], "content": result}
        messages = [*messages, {"role": "assistant", "tool_calls": [entry]}, answer]
    return exchanges


def from_a_provider(exchanges, **usage):
    for exchange in exchanges:
        exchange["request"]["model"] = exchange["response"]["model"] = "real-model"
        exchange["response"]["usage"] |= usage
    return exchanges


def as_lines(exchanges):
    return "".join(json.dumps(exchange, ensure_ascii=False) + "\n" for exchange in exchanges)
