"""The relay's promises: one URL, one program, and no key in the trace. A script is the provider."""

import contextlib
import gzip
import http.client
import json
import socketserver
from urllib.parse import urlsplit

import openai
import pytest

from agent_tutor.host.connection import Connection, in_background
from agent_tutor.host.recorder import Recorder
from agent_tutor.host.relay import Relay
from agent_tutor.host.server import serving
from agent_tutor.model import formats
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import KEY, Response
from agent_tutor.model.script import ScriptedModel
from agent_tutor.testing import break_off, call, disconnect, hang, refusal, replay, say
from tests.tutor.clients import AGENTS, ANSWER, SCRIPT, ask, each_format, sdk_of, whole_and_streamed

BODY = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "run.jsonl"


def lines(trace):
    return [json.loads(line) for line in trace.read_text("utf-8").splitlines()]


@contextlib.contextmanager
def relayed(trace, *script, settings=None):
    """The relay's URL, the provider behind it, and the provider's model."""
    model = ScriptedModel(script, streams=True)
    recorder = Recorder(trace, True, [settings or {"OPENAI_API_KEY": KEY}])
    with serving(handle=model.handle) as provider:
        relay = Relay(provider.url, [KEY], recorder)
        with in_background(relay):
            yield relay.url, provider, model


def post(url, path, **headers):
    """Sends the path just as it is written, which an SDK would not do."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    with contextlib.closing(connection):
        headers["Content-Type"] = "application/json"
        connection.request("POST", path, json.dumps(BODY), headers)
        response = connection.getresponse()
        response.read()
        return response


@each_format
@whole_and_streamed
def test_the_trace_holds_what_the_provider_got_and_sent_and_it_replays(name, stream, trace):
    with relayed(trace, *SCRIPT) as (url, provider, model):
        assert AGENTS[name](url, stream) == ANSWER
    assert model.problems() == [] and provider.authorization == f"Bearer {KEY}"
    recorded = lines(trace)
    assert [formats.format_of(each) for each in recorded] == [name, name]
    for ours, theirs in zip(recorded, model.exchanges, strict=True):
        if stream and name == "chat":  # this API streams the usage only when it is asked to
            del theirs["response"]["usage"]
        assert (ours["request"], ours["response"]) == (theirs["request"], theirs["response"])
    with replay(trace) as again:
        assert AGENTS[name](again.url, stream) == ANSWER


def test_a_piece_of_a_stream_is_passed_on_before_the_stream_ends(trace):
    with relayed(trace, hang(say("Hello there, world"), after=2)) as (url, _, _):
        client = openai.OpenAI(base_url=url, api_key=KEY, timeout=30)
        with client.chat.completions.create(**BODY, stream=True) as chunks:
            assert [next(chunks).choices[0].delta.content for _ in "12"] == [None, "Hello "]
    [exchange] = lines(trace)
    assert exchange["failure"] == "hang" and "Hello " in exchange["response"]


@whole_and_streamed
def test_failures_reach_the_program_and_the_trace_in_their_order(stream, trace, no_backoff):
    script = [refusal("Busy.", 429, retry_after=0), disconnect(), hang(), say("Hello.")]
    with relayed(trace, *script) as (url, _, _):
        assert ask("chat", url, stream, max_retries=3, timeout=1).text == "Hello."
    outcomes = [(each.get("status"), each.get("failure")) for each in lines(trace)]
    assert outcomes == [(429, None), (None, "disconnect"), (None, "hang"), (None, None)]


@each_format
def test_a_stream_that_broke_off_is_not_recorded_as_a_whole_reply(name, trace):
    with relayed(trace, break_off(say("Twelve pancakes, and two more."))) as (url, _, _):
        heard = ask(name, url, stream=True)
    assert lines(trace)[0]["failure"] == "break_off" and heard.ending is None
    with replay(trace) as again:
        assert ask(name, again.url, stream=True) == heard


def test_it_forwards_only_to_what_is_below_the_configured_url(trace):
    with relayed(trace, say("Hello.")) as (url, provider, model), serving(lambda _: None) as other:
        base = urlsplit(url).path
        for path in [
            f"{base}/../admin",
            f"{base}/%2e%2e/admin",
            f"{base}2/chat/completions",
            base.replace("/v1", "/admin"),
            f"{other.url}/chat/completions",  # as a client asks a proxy
        ]:
            assert post(url, path).status == 403, path
        assert provider.path == ""
        assert post(url, f"{base}/chat/completions", Host=urlsplit(other.url).netloc).status == 200
    assert other.path == "" and model.problems() == []


@whole_and_streamed
def test_neither_it_nor_the_program_follows_a_redirect(stream, trace):
    with serving(lambda _: say("Got your key.")) as other:
        moved = Response("", 307, headers={"Location": f"{other.url}/chat/completions"})
        with relayed(trace, moved) as (url, _, _), pytest.raises(openai.APIStatusError):
            ask("chat", url, stream)
    assert other.path == "" and lines(trace)[0]["status"] == 307


@whole_and_streamed
def test_it_serves_nobody_who_was_not_told_its_url(stream, trace):
    with relayed(trace, say("Hello.")) as (url, provider, _):
        port_only = f"http://{urlsplit(url).netloc}"
        for guess in [f"{port_only}/v1", f"{port_only}/guess/v1", f"{port_only}//v1"]:
            with pytest.raises(openai.PermissionDeniedError, match="only the program"):
                ask("chat", guess, stream)
    assert provider.path == "" and lines(trace) == []


def test_it_adds_no_key_and_passes_on_no_other_key(trace):
    with relayed(trace, say("Hello.")) as (url, provider, _):
        path = f"{urlsplit(url).path}/chat/completions"
        assert post(url, path, Authorization="Bearer for-another-provider").status == 403
        assert post(url, path, **{"x-api-key": "for-another-provider"}).status == 403
        assert post(url, path).status == 200
    assert provider.authorization == ""


@each_format
@whole_and_streamed
def test_no_key_reaches_the_trace_or_the_screen(name, stream, trace, capsys):
    other = "another-secret-value"
    settings = {"OPENAI_API_KEY": KEY, "GITHUB_TOKEN": other, "OLLAMA_KEY": "ollama"}
    script = [say(f"It is {KEY}, not ollama."), call("f", key=other), refusal(f"Bad: {KEY}", 401)]
    with relayed(trace, *script, settings=settings) as (url, _, _):
        assert KEY in ask(name, url, stream, question=f"Is it {other}?").text
        ask(name, url, stream)
        pytest.raises(sdk_of(name).AuthenticationError, ask, name, url, stream).match(KEY)
    for text in [trace.read_text("utf-8"), capsys.readouterr().err]:
        assert KEY not in text and other not in text
        assert "It is [REDACTED:OPENAI_API_KEY], not ollama." in text
        assert "Is it [REDACTED:GITHUB_TOKEN]?" in text and "Bad: [REDACTED:" in text


@each_format
def test_no_key_is_left_in_the_pieces_of_a_stream_that_broke_off(name, trace):
    with relayed(trace, break_off(say(f"It is {KEY}. " + "Bye. " * 20))) as (url, _, _):
        assert KEY in ask(name, url, stream=True).text
    assert lines(trace)[0]["response"] == ": [REDACTED: this stream held a key]\n\n"


@pytest.mark.parametrize("broken", [True, False])
def test_a_reply_that_ends_inside_a_key_leaves_no_telling_part_of_it(broken, trace):
    reply = say(f"It is {KEY[:-2]}", finish_reason="length")
    cut = break_off(say(f"It is {KEY[:-2]} " + "Bye. " * 20))
    with relayed(trace, cut if broken else reply) as (url, _, _):
        assert KEY[:-2] in ask("chat", url, stream=True).text
    assert "[REDACTED:" in trace.read_text("utf-8") and KEY[:16] not in trace.read_text("utf-8")


class Compressing(Connection):
    """As hosted providers do. It answers with the path that it was asked for."""

    def do_POST(self):
        self.read_body()
        headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
        headers["X-Note"] = "中文".encode().decode("latin-1")
        self.send_whole(200, headers, gzip.compress(json.dumps(say(self.path).body).encode()))


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/api/paas/v4"])
def test_any_base_url_and_a_compressed_reply(path, trace):
    provider = socketserver.TCPServer(("127.0.0.1", 0), Compressing)
    url = f"http://127.0.0.1:{provider.server_address[1]}{path}"
    relay = Relay(url, [KEY], Recorder(trace, False, []))
    with in_background(provider), in_background(relay):
        assert ask("chat", relay.url).text == f"{path.rstrip('/')}/chat/completions"
    assert lines(trace)[0]["response"]["object"] == "chat.completion"


def test_a_provider_that_cannot_be_reached_is_named(dead_end, capsys):
    relay = Relay(f"http://{dead_end}/v1", [KEY], Recorder(None, False, []))
    with in_background(relay), pytest.raises(openai.APIConnectionError):
        ask("chat", relay.url)
    assert "the connection to 127.0.0.1 failed" in capsys.readouterr().err


@pytest.mark.parametrize("url", ["localhost:11434/v1", "file:///v1", "http://[/v1"])
def test_a_url_that_is_none_is_refused(url):
    with pytest.raises(BadInput, match="https://host/v1"):
        Relay(url, [KEY], Recorder(None, False, []))
