"""The scripted model fails as a provider fails. The real SDKs are the clients."""

import socket
import time
from urllib.parse import urlsplit

import pytest

from agent_tutor.testing import (
    break_off,
    calls,
    disconnect,
    hang,
    refusal,
    replay,
    say,
    scripted,
    tool_call,
)
from tests.tutor.clients import ask, each_format, sdk_of, whole_and_streamed

LONG = say("Twelve pancakes are left, and two more are in the pan.")


@each_format
@whole_and_streamed
def test_a_refusal_with_retry_after_is_retried_and_so_is_its_replay(name, stream, tmp_path):
    script = [refusal("busy", 429, retry_after=0), refusal("down", 503, retry_after=0), say("Yes.")]
    with scripted(*script, trace=tmp_path / "t") as model:
        assert ask(name, model.url, stream, max_retries=2).text == "Yes."
    with replay(tmp_path / "t") as again:
        assert ask(name, again.url, stream, max_retries=2).text == "Yes."
    assert len(model.requests) == len(again.requests) == 3


@each_format
def test_the_sdk_waits_as_long_as_it_is_told(name, no_backoff):
    with scripted(refusal("busy", 429, retry_after=7), say("Yes.")) as model:
        ask(name, model.url, max_retries=1)
    assert no_backoff == [7]


@each_format
def test_a_plain_refusal_is_not_retried_and_nor_is_its_replay(name, tmp_path):
    with scripted(refusal("down", 503), trace=tmp_path / "t") as model:
        pytest.raises(sdk_of(name).APIStatusError, ask, name, model.url, max_retries=2).match(
            "down"
        )
    with replay(tmp_path / "t") as model:
        pytest.raises(sdk_of(name).APIStatusError, ask, name, model.url, max_retries=2).match(
            "down"
        )


@each_format
def test_a_hang_is_a_timeout(name):
    with scripted(hang()) as model:
        pytest.raises(sdk_of(name).APITimeoutError, ask, name, model.url, timeout=0.2)
        wait_for_a_request(model)


def wait_for_a_request(model):
    for _ in range(3000):
        if not model.requests:
            time.sleep(0.01)


def test_a_hang_holds_up_no_other_request_and_ends_when_the_client_leaves():
    body = b'{"model": "m", "messages": [{"role": "user", "content": "Hi"}]}'
    head = b"POST /chat/completions HTTP/1.1\r\nContent-Type: application/json\r\n"
    with scripted(hang(), say("Yes.")) as model:
        address = urlsplit(model.url)
        with socket.create_connection((address.hostname, address.port), timeout=30) as client:
            client.sendall(head + b"Content-Length: %d\r\n\r\n" % len(body) + body)
            wait_for_a_request(model)
            assert ask("chat", model.url).text == "Yes."
            client.shutdown(socket.SHUT_WR)
            assert client.recv(1) == b"", "the server closes its end, and has sent nothing"


@each_format
@whole_and_streamed
def test_a_dropped_connection_is_a_connection_error_which_the_sdk_retries(name, stream, no_backoff):
    with scripted(disconnect(), disconnect(), say("Yes.")) as model:
        pytest.raises(sdk_of(name).APIConnectionError, ask, name, model.url, stream)
        assert ask(name, model.url, stream, max_retries=1).text == "Yes."


@each_format
def test_a_stream_can_break_off_without_an_error(name, tmp_path):
    with scripted(break_off(LONG), trace=tmp_path / "t") as model:
        heard = ask(name, model.url, stream=True)
    assert heard.text.startswith("Twelve") and "pan." not in heard.text and heard.ending is None
    with replay(tmp_path / "t") as model:
        assert ask(name, model.url, stream=True) == heard


def test_after_says_how_many_events_come_first():
    with scripted(break_off(LONG, after=3), break_off(LONG, after=0)) as model:
        assert [ask("chat", model.url, stream=True).text for _ in "12"] == ["Twelve panca", ""]


@each_format
def test_a_stream_can_be_dropped_in_the_middle(name):
    with scripted(disconnect(LONG)) as model, pytest.raises(Exception) as caught:
        ask(name, model.url, stream=True)
    assert "incomplete chunked read" in f"{caught.value} {caught.value.__cause__}"


@each_format
@pytest.mark.parametrize("failure", [break_off, disconnect])
def test_half_of_a_whole_reply_is_a_connection_error(name, failure, tmp_path):
    with scripted(failure(LONG), trace=tmp_path / "t") as model:
        pytest.raises(sdk_of(name).APIConnectionError, ask, name, model.url)
    with replay(tmp_path / "t") as model:
        pytest.raises(sdk_of(name).APIConnectionError, ask, name, model.url)


@pytest.mark.parametrize(
    "name, word",
    [("chat", "length"), ("responses", "max_output_tokens"), ("messages", "max_tokens")],
)
@whole_and_streamed
def test_a_cut_reply_is_marked_in_each_formats_own_words(name, word, stream):
    cut_call = calls(tool_call("f", '{"path": "a'), finish_reason="length")
    with scripted(say("ha", finish_reason="length"), cut_call) as model:
        text, call = ask(name, model.url, stream), ask(name, model.url, stream)
    assert (text.text, text.ending, call.ending) == ("ha", word, word)


@each_format
@whole_and_streamed
def test_a_reply_carries_its_usage(name, stream):
    given = {"prompt_tokens": 100, "completion_tokens": 7}
    given["prompt_tokens_details"] = {"cached_tokens": 60}
    with scripted(say("Yes.", usage=given)) as model:
        usage = ask(name, model.url, stream).usage.to_dict()
    expected = {
        "chat": given | {"total_tokens": 107},
        "responses": {
            "input_tokens": 100,
            "output_tokens": 7,
            "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 0},
        },
        "messages": {"input_tokens": 40, "output_tokens": 7, "cache_read_input_tokens": 60},
    }
    assert usage | expected[name] == usage


@pytest.mark.parametrize(
    "step, word",
    [
        (lambda: refusal("busy", 429, headers={"Retry-After": "1"}), "headers"),
        (lambda: refusal("No.", 400, retry_after=1), "never retry"),
        (lambda: say("Hi", headers={}), "headers"),
        (lambda: say("Hi", stop_reason="max_tokens"), "stop_reason"),
        (lambda: say("Hi", usage={"input_tokens": 1, "output_tokens": 1}), "prompt_tokens"),
        (lambda: calls(tool_call("f", {}), status=500), "status"),
        (lambda: tool_call("f", {}, finish_reason="length"), "finish_reason"),
        (lambda: hang(after=2), "a part of a reply"),
        (lambda: break_off(refusal("No.")), "a part of a reply"),
        (lambda: scripted(say("Hi"), stream=True), "stream"),
    ],
)
def test_a_keyword_that_would_do_nothing_is_a_type_error(step, word):
    pytest.raises(TypeError, step).match(word)


def test_a_value_that_makes_no_sense_is_a_value_error():
    pytest.raises(ValueError, scripted, provider="deepsek").match("deepseek, qwen")
    pytest.raises(ValueError, refusal, "busy", 429, retry_after=-1).match("negative")
    pytest.raises(ValueError, break_off, LONG, after=-1).match("negative")
