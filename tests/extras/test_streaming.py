"""extras/streaming: pieces become the message that a whole reply would have been."""

import json
import re
import sys
import time

import pytest

from agent_tutor.model.formats.chat import DONE, chunk
from agent_tutor.model.response import Response
from agent_tutor.model.script import calls, hear, say, tool_call
from tests.grader.harness import ANSWER, ROOT
from tests.project.pages import blocks

A, B = '{"path": "a.txt"}', '{"path": "b.txt"}'
SIGNATURE = {"extra_content": {"google": {"thought_signature": "s"}}}


def piece(arguments, name=None, **fields):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **fields}]}


def first(arguments, id, **fields):
    return piece(arguments, "read_file", id=id, type="function", **fields)


def stream(*deltas, finish="tool_calls"):
    return Response({}, events=[*map(chunk, deltas), chunk({}, finish), DONE])


@pytest.fixture(autouse=True)
def project(extra):
    extra.write("a.txt", "alpha")
    extra.write("b.txt", "beta")


QUIRKS = {
    "in-pieces": [first("", "a", index=0), *(piece(c, index=0) for c in A), first(B, "b", index=1)],
    "whole": [
        {"tool_calls": first(A, "a", index=0)["tool_calls"] + first(B, "b", index=1)["tool_calls"]}
    ],
    "no-index": [first(A[:5], "a"), piece(A[5:]), first(B, "b")],
    "always-0": [first(A, "a", index=0), first(B[:5], "b", index=0), piece(B[5:], index=0)],
    "gaps": [first("", "a", index=3), first(B, "b", index=7), piece(A, index=3)],
    "repeated": [first(A[:5], "a", index=0), first(A[5:], "a", index=0), first(B, "b", index=1)],
    "id-changes": [first(A[:5], "x", index=0), piece(A[5:], id="a", index=0), first(B, "b")],
    "id-comes-late": [first(A[:5], "", index=0), first(A[5:], "a", index=0), first(B, "b")],
    "mixed-at-0": [first("", "a", index=0), first(B, "b", index=0), piece(A, id="a", index=0)],
    "emptied": [
        first("", "a", index=0),
        piece(A, "", id="", type="", index=0),
        first(B, "b", index=1),
    ],
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_calls_are_put_together_by_one_rule(extra, quirk):
    finish = "stop" if quirk == "no-index" else "tool_calls"
    run = extra.run(stream(*QUIRKS[quirk], finish=finish), say(ANSWER))
    whole = [tool_call("read_file", A, id="a"), tool_call("read_file", B, id="b")]
    assert run.echoed == [{"role": "assistant", "tool_calls": whole}]
    assert run.results == ["alpha", "beta"]


@pytest.mark.parametrize("name", ["reasoning_content", "reasoning"])
@pytest.mark.parametrize("thought", ["", "Look at it first."])
def test_the_message_goes_back_as_a_whole_reply_would_have(extra, name, thought):
    whole = calls(
        tool_call("read_file", A, id="a", **SIGNATURE), content="Let me look.", **{name: thought}
    )
    run = extra.run(whole, say(ANSWER))
    assert run.echoed == [whole.body["choices"][0]["message"]]
    assert run.stdout == f"Let me look.\n{ANSWER}\n"


@pytest.mark.parametrize("index", [{}, {"index": 2}])
def test_a_signature_in_a_piece_of_its_own_joins_its_call(extra, index):
    run = extra.run(stream(first(A, "a", **index), {"tool_calls": [SIGNATURE]}), say(ANSWER))
    assert run.echoed[0]["tool_calls"] == [tool_call("read_file", A, id="a", **SIGNATURE)]


def test_comments_and_chunks_without_a_choice_or_a_delta_are_passed_over(extra):
    last = chunk({}) | {"choices": [{"index": 0, "finish_reason": "stop"}]}
    events = [": alive\n\n", chunk({"content": "Hi"}), last, chunk({}) | {"choices": []}, DONE]
    assert extra.run(Response({}, events=events)).stdout == "Hi\n"


def test_text_appears_as_it_arrives_and_no_call_runs_before_the_end(extra):
    def events():  # the program runs in this process, so sys.stdout is its own
        sys.stdout.reconfigure(write_through=False)  # as in a real one, text waits for a flush
        yield chunk(first(A, "a", index=0))
        yield chunk({"content": "Early"})
        for _ in range(1000):
            if shown := sys.stdout.buffer.getvalue():
                break
            time.sleep(0.01)
        extra.write("a.txt", f"written after {shown.decode()}")
        yield chunk({}, "tool_calls")

    extra.run(Response({}, events=events()), hear("written after Early"), say(ANSWER))


@pytest.mark.parametrize(
    "end, cause",
    [
        ([], "ended before"),
        ([DONE], "ended before"),
        ([{"error": {"message": "Out of memory"}}], "Out of memory"),
        (["data: {junk\n\n"], "JSON"),
    ],
    ids=["closed", "done", "error", "junk"],
)
def test_a_stream_that_is_cut_is_no_answer_and_runs_nothing(extra, end, cause):
    run = extra.fails(Response({}, events=[chunk(first(A, "a", index=0)), *end]))
    assert cause in run.stderr and "[call]" not in run.stderr


@pytest.mark.parametrize("reason", ["length", "content_filter", "error", "never\x1bseen"])
def test_any_ending_but_a_normal_one_is_said_and_runs_nothing(extra, reason):
    text = extra.run(stream({"content": "Half"}, finish=reason), status=1)
    called = extra.fails(stream(first("", "a"), finish=reason))
    assert text.stdout == "Half\n" and "[call]" not in called.stderr
    for said in [text.stderr, called.stderr]:
        assert "cut short" in said and reason[:5] in said and "\x1b" not in said


@pytest.mark.parametrize("reason", ["stop", "STOP", "eos", "end_turn"])
def test_another_word_for_a_normal_ending_is_an_answer(extra, reason):
    run = extra.run(stream({"content": "Hi"}, finish=reason))
    assert run.stdout == "Hi\n"


@pytest.mark.parametrize("arguments", ["{}", "", " ", "null", "[]", None])
def test_a_tool_without_parameters_works_however_the_call_says_so(extra, tmp_path, arguments):
    source = (extra.folder / "main.py").read_text("utf-8")
    added = source.replace("FUNCTIONS = {", 'FUNCTIONS = {"now": lambda: "noon", ')
    (tmp_path / "main.py").write_text(added, "utf-8")
    extra.folder = tmp_path
    run = extra.run(stream(piece(arguments, "now", id="a", index=0)), say(ANSWER))
    assert run.results == ["noon"]
    assert run.echoed[0]["tool_calls"] == [tool_call("now", "{}", id="a")]


@pytest.mark.parametrize("server", ["ollama", "llama.cpp"])
def test_a_real_servers_stream_goes_the_same_way(extra, server):
    recorded = json.loads((ROOT / f"tests/data/streams/{server}.json").read_bytes())
    extra.write("config.yaml", "price: 8\n")
    script = [Response({}, events=[text]) for text in recorded["streams"]]
    status = 1 if server == "llama.cpp" else 0  # its model wrote until the token limit
    run = extra.run(*script, query=recorded["question"], status=status)
    assert run.results == ["price: 8\n"] and run.stdout == recorded["stdout"]
    assert run.echoed == [m for m in recorded["accepted"] if m["role"] == "assistant"]


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md"])
def test_the_stream_that_the_lesson_quotes_is_the_recorded_one(page):
    recorded = json.loads((ROOT / "tests/data/streams/llama.cpp.json").read_bytes())["streams"][0]
    chunks = map(json.loads, re.findall(r"data: (\{.*)", recorded))
    [block] = blocks(ROOT / "extras/streaming" / page, "jsonc")
    assert json.loads(block) == [each["choices"][0]["delta"] for each in chunks][1:4]
