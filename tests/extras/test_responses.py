"""extras/responses: stateless, every item sent back as it came, and results by call_id."""

import pytest

from agent_tutor.model.script import Response, calls, say, tool_call
from tests.grader.harness import ANSWER

CALL = {"type": "function_call", "name": "read_file", "arguments": '{"path": "a.txt"}'}
TEXT = {"type": "output_text", "text": "Let me look.", "annotations": []}


def test_every_request_is_stateless_and_has_the_prompt_and_a_flat_tool(extra):
    run = extra.run(calls(tool_call("read_file", "{broken")), say(ANSWER))
    for request in run.requests:
        assert request["store"] is False and "previous_response_id" not in request
        assert request["instructions"].startswith("You help")
        assert request["tools"][0]["name"] == "read_file" and request["tools"][0]["strict"] is False
    assert extra.results()[0].startswith("Error: JSONDecodeError")


def test_every_item_goes_back_as_it_came_and_results_go_by_call_id(extra):
    extra.write("a.txt", "alpha")
    output = [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"},
        {"type": "message", "role": "assistant", "phase": "commentary", "content": [TEXT]},
        CALL | {"id": "fc_1", "call_id": "one", "async": False, "not_known_yet": None},
        CALL | {"call_id": "two"},  # llama.cpp gives a call no id
    ]
    run = extra.run(Response({"status": "completed", "output": output}), say(ANSWER))
    results = [
        {"type": "function_call_output", "call_id": id, "output": "alpha"} for id in ["one", "two"]
    ]
    assert run.requests[1]["input"] == [{"role": "user", "content": "Go on."}, *output, *results]
    assert run.stdout == f"{ANSWER}\n"


@pytest.mark.parametrize("status", ["failed", "cancelled", "in_progress"])
def test_a_response_that_did_not_complete_is_no_answer(extra, status):
    error = {"code": "server_error", "message": "Out of\x1b memory"}
    output = [{"type": "message", "role": "assistant", "content": [TEXT]}]
    said = extra.fails(Response({"status": status, "error": error, "output": output})).stderr
    assert status in said and "memory" in said and "\x1b" not in said


def text_item(text, **fields):
    return {"type": "message", "role": "assistant", "content": [TEXT | {"text": text}], **fields}


def test_commentary_is_shown_but_is_not_the_answer(extra):
    remark, final = text_item("Hm.", phase="commentary"), text_item("8.", phase="final_answer")
    run = extra.run(Response({"status": "completed", "output": [remark, final]}))
    assert run.stdout == "8.\n" and "[model]  Hm." in run.stderr
    assert "empty" in extra.fails(Response({"status": "completed", "output": [remark]})).stderr


def test_a_refusal_gives_its_words(extra):
    item = text_item("") | {"content": [{"type": "refusal", "refusal": "I cannot help."}]}
    stderr = extra.fails(Response({"status": "completed", "output": [item]})).stderr
    assert "I cannot help." in stderr and "empty" not in stderr
