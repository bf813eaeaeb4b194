"""A streamed reply is shown as it comes, and gets every protection that a whole one gets."""

import json
import threading

import pytest

from agent_kit import NoAnswer, Session, takes
from agent_tutor.course import ROOT
from agent_tutor.model.response import KEY, Response
from agent_tutor.testing import break_off, call, calls, disconnect, refusal, say, tool_call
from tests.kit.shop import approve_all, entry, talking

MASK = "[REDACTED:OPENAI_API_KEY]"


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def stream(*chunks):
    return Response({}, events=chunks)


def in_pieces(*pieces):
    return stream(*(chunk(content=piece) for piece in pieces), chunk("stop"))


def test_a_piece_is_shown_before_the_next_has_been_sent():
    shown = threading.Event()

    def events():
        yield chunk(content="First")
        yield chunk(content=" seen." if shown.wait(30) else " missed.")
        yield chunk("stop")

    def on_event(event):
        if event.kind == "piece":
            shown.set()

    with talking(Response({}, events=events()), stream=True, on_event=on_event) as talk:
        assert talk.agent.run("Go.").text == "First seen."


def test_a_stream_leaves_the_same_history_tokens_and_trace_as_a_whole_reply(shop, tmp_path):
    two = [tool_call("find", {"order_id": 1}), tool_call("cancel", {"order_id": 1})]
    two[0]["extra_content"] = {"google": {"thought_signature": "c2lnbmVk"}}
    script = [calls(*two, content="Let me look.", reasoning_content="Both at once.")]
    script.append(say("一个煎饼，已取消。😀", reasoning_content="Done."))
    seen = []
    for streamed in (False, True):
        session, trace = Session(), tmp_path / f"{streamed}.jsonl"
        options = {"approve": approve_all, "stream": streamed, "trace": trace}
        with talking(*script, tools=shop.table, **options) as talk:
            result = talk.agent.run("Go.", session)
        last = json.loads(trace.read_text("utf-8").splitlines()[-1])
        seen.append((result, session.messages, last["response"]))
    assert seen[0] == seen[1] and result.tokens_in > 0
    assert "".join(talk.texts("piece")) == "Let me look.一个煎饼，已取消。😀"


@pytest.mark.parametrize(
    "pieces, shown",
    [
        (list(f"It is {KEY}."), f"It is {MASK}."),
        ([KEY[:9], KEY[9:] + KEY[:3], KEY[3:]], MASK * 2),
        (["It starts with ", KEY[:9]], f"It starts with {KEY[:9]}"),
        (["a task", "s list"], "a tasks list"),
        (list("<think>Is 1 > 2?</think>\n\nNo."), "No."),
        (list("<this> is a tag"), "<this> is a tag"),
        (["Hi \ud83d", "\ude00\n"], "Hi 😀"),
        ([[{"type": "thinking", "thinking": []}], [{"type": "text", "text": "H"}], "i"], "Hi"),
    ],
    ids=["key", "two-keys", "half-a-key", "no-key", "thought", "no-thought", "emoji", "parts"],
)
def test_the_pieces_add_up_to_the_answer_with_keys_masked(tmp_path, pieces, shown):
    with talking(in_pieces(*pieces), stream=True, trace=tmp_path / "t") as talk:
        assert talk.agent.run("Go.").text == shown
    assert "".join(talk.texts("piece")) == shown
    assert KEY not in (tmp_path / "t").read_text("utf-8")


@pytest.mark.parametrize("end", [[], [chunk("length")]], ids=["broken", "cut"])
def test_a_reply_that_ends_inside_a_key_leaks_no_telling_part_of_it(tmp_path, end):
    reply = stream(chunk(content=f"It is {KEY[:9]}"), chunk(content=KEY[9:-2]), *end)
    with (
        talking(reply, stream=True, trace=tmp_path / "t") as talk,
        pytest.raises(NoAnswer) as failure,
    ):
        talk.agent.run("Go.")
    trace = (tmp_path / "t").read_text("utf-8")
    assert f"It is {MASK}" in trace
    assert KEY[:16] not in trace + str(failure.value) + "".join(talk.texts("piece"))


def piece(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


@pytest.mark.parametrize(
    "pieces",
    [
        [
            piece('{"order_id"', "cancel", index=0, id="a"),
            piece('{"order_id"', "cancel", index=1, id="b"),
            piece(": 1}", index=0),
            piece(": 2}", index=1),
        ],
        [
            piece('{"order_id": 1}', "cancel", index=0, id="a"),
            piece('{"order_id": 2}', "cancel", index=0, id="b"),
        ],
        [
            piece('{"order_id"', "cancel", id="a"),
            piece(": 1}"),
            piece('{"order_id": 2}', "cancel", id="b"),
        ],
        [
            piece('{"order_id"', "cancel", index=0, id="a"),
            piece(": 1}", "cancel", index=0, id="a"),
            piece('{"order_id"', "cancel", index=1, id="b"),
            piece(": 2}", "", index=1, id=""),
        ],
        [piece({"order_id": 1}, " cancel ", index=0), piece('{"order_id": 2}', "cancel", index=1)],
    ],
    ids=["by-turns", "always-index-0", "no-index", "repeated-or-empty", "needs-repair"],
)
def test_calls_are_put_together_however_the_server_sends_them(shop, pieces):
    script = [stream(*pieces, chunk("tool_calls")), say("Done.")]
    options = {"tools": shop.table, "approve": approve_all, "stream": True, "provider": None}
    with talking(*script, **options) as talk:
        talk.agent.run("Go.")
    assert shop.cancelled == [1, 2]


def test_broken_arguments_get_an_error_and_a_call_as_text_is_no_answer(shop):
    as_text = say('<tool_call>{"name": "cancel", "arguments": {"order_id": 1}}</tool_call>')
    script = [calls(tool_call("cancel", '{"order_id": 1'), finish_reason="length"), as_text]
    with (
        talking(*script, tools=shop.table, approve=approve_all, stream=True) as talk,
        pytest.raises(NoAnswer, match="came as text"),
    ):
        talk.agent.run("Go.")
    assert "not valid JSON" in talk.results[0] and shop.cancelled == []


WHOLE_CALL = piece('{"order_id": 1}', "cancel", index=0, id="a")


@pytest.mark.parametrize(
    "broken, words",
    [
        (break_off(call("cancel", order_id=12)), "broke off"),
        (disconnect(call("cancel", order_id=12)), "broke off"),
        (stream(WHOLE_CALL), "broke off"),
        (stream(WHOLE_CALL, {"error": {"message": "Overloaded."}}), "Overloaded."),
        (stream(WHOLE_CALL, "data: {not json\n\n"), "broke off"),
        (stream(), "broke off"),
        (stream(chunk(content="The total is 12"), chunk("length")), "cut this reply short"),
        (refusal("Wrong key.", 401), "Check OPENAI_API_KEY"),
    ],
    ids=["ends", "drops", "no-end", "error", "garbage", "empty", "length", "401"],
)
def test_a_stream_that_breaks_runs_no_call_and_can_be_resumed(shop, broken, words):
    session = Session()
    with talking(broken, say("Fine."), tools=shop.table, approve=approve_all, stream=True) as talk:
        with pytest.raises(NoAnswer, match=words):
            talk.agent.run("Go.", session)
        assert talk.agent.resume(session).text == "Fine."
    assert shop.cancelled == [] and talk.messages == [{"role": "user", "content": "Go."}]


def test_a_busy_server_is_asked_again():
    with talking(refusal("Busy.", 429, retry_after=0), say("Hi."), stream=True) as talk:
        assert talk.agent.run("Go.").text == "Hi."
    assert len(talk.texts("retry")) == 1


def test_the_recorded_streams_of_a_real_server_are_understood():
    recorded = json.loads((ROOT / "tests/data/streams/ollama.json").read_bytes())
    script = [stream(text) for text in recorded["streams"]]
    tools = {"read_file": entry(lambda path: f"<{path}>", takes({"path": {"type": "string"}}))}
    with talking(*script, tools=tools, stream=True, provider=None) as talk:
        answer = talk.agent.run(recorded["question"]).text
    assert talk.results == ["<config.yaml>"] and "".join(talk.texts("piece")) == answer


def test_the_command_line_prints_the_answer_once_and_escapes_it(cli):
    run = cli.run(in_pieces("a\r", "\nb\x1b", "[8m", "c\n"), flags=["--stream"])
    assert run.stdout == "a\nb\\x1b[8mc\n" and run.requests[0]["stream"] is True


def test_a_server_that_will_not_stream_is_still_heard(cli):
    whole = json.dumps(say("All at once.").body)
    assert cli.run(Response(whole), flags=["--stream"]).stdout == "All at once.\n"
