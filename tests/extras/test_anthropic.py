"""extras/anthropic: thinking kept whole, all results in one user message, and is_error."""

import sys

import pytest

from agent_tutor.model.script import Response, say
from tests.grader.harness import ANSWER


def message(*blocks, stop_reason="end_turn"):
    return Response({"role": "assistant", "content": list(blocks), "stop_reason": stop_reason})


def read(id, path):
    return {"type": "tool_use", "id": id, "name": "read_file", "input": {"path": path}}


def test_every_block_goes_back_and_all_results_share_one_user_message(extra):
    extra.write("a.txt", "Error: this is only what the file says")
    blocks = [
        {"type": "thinking", "thinking": "", "signature": "sealed"},
        {"type": "redacted_thinking", "data": "hidden"},
        {"type": "text", "text": "Let me look."},
        read("one", "a.txt"),
        read("two", "missing.txt"),
    ]
    run = extra.run(message(*blocks, stop_reason="tool_use"), say(ANSWER))
    _, echoed, results = run.messages
    assert echoed == {"role": "assistant", "content": blocks} and results["role"] == "user"
    marks = [(block["tool_use_id"], block["is_error"]) for block in results["content"]]
    assert marks == [("one", False), ("two", True)]
    assert run.requests[0]["system"].startswith("You help") and run.stdout == f"{ANSWER}\n"


def test_the_answer_is_all_of_the_text_and_none_of_the_thinking(extra):
    thinking = {"type": "thinking", "thinking": "Private.", "signature": "s"}
    texts = [{"type": "text", "text": text} for text in ["It costs ", "8."]]
    assert extra.run(message(thinking, *texts)).stdout == "It costs 8.\n"


@pytest.mark.parametrize("reason", ["pause_turn", "model_context_window_exceeded", None])
def test_any_other_ending_is_named_and_is_no_answer(extra, reason):
    half = message({"type": "text", "text": "Half"}, stop_reason=reason)
    assert str(reason) in extra.fails(half).stderr


def test_without_the_package_one_line_says_how_to_install_it(extra, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    [line] = extra.fails().stderr.splitlines()
    assert line.endswith("python -m pip install anthropic")


@pytest.mark.parametrize("text", ["", "\n\n"])
def test_an_empty_text_block_is_left_out(extra, text):
    first = message({"type": "text", "text": text}, read("one", "a.txt"), stop_reason="tool_use")
    assert extra.run(first, say(ANSWER)).echoed[0]["content"] == [read("one", "a.txt")]
