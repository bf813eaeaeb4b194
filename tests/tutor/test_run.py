"""`run`, with real processes. A scripted model on this machine stands for the reader's provider."""

import contextlib
import json

import pytest

from agent_tutor.host.server import serving
from agent_tutor.host.start import Program
from agent_tutor.model.script import ScriptedModel, call, hear, say

KEY = "sk-the-readers-own-key"
# It sends one request without an SDK, so it starts quickly. It prints what it was told.
OWN_PROGRAM = """
import json, os, sys, urllib.request
from dotenv import load_dotenv

load_dotenv(".env", override=True)
body = json.dumps({"model": "m", "messages": [{"role": "user", "content": open(".env").read()}]})
headers = {"Content-Type": "application/json"}
headers["Authorization"] = "Bearer " + os.environ.get("OPENAI_API_KEY", "")
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers))
print(sys.argv[1:], os.environ.get("OPENAI_CUSTOM_HEADERS"))
sys.exit(7)
"""


@contextlib.contextmanager
def provider(env_file, *script, prefix="OPENAI", key=KEY):
    model = ScriptedModel(script, streams=True)
    with serving(handle=model.handle) as server:
        url = server.url if prefix == "OPENAI" else server.url.removesuffix("/v1")
        env_file.write_text(f"{prefix}_BASE_URL={url}\n{prefix}_MODEL=m\n")
        if key:
            env_file.write_text(f"{env_file.read_text()}{prefix}_API_KEY={key}\n")
        yield server
    assert model.problems() == []


@pytest.fixture
def run(tutor, printed):
    return lambda *words, status=0: (tutor("run", *words, status=status), printed())


@pytest.fixture
def printed(tmp_path, monkeypatch):
    """What the program printed. The tutor fixture catches only what the command prints."""
    file, start = tmp_path.parent / f"{tmp_path.name}.out", Program.start
    with file.open("wb") as stream:
        monkeypatch.setattr(Program, "start", lambda self: start(self, stdout=stream))
        yield lambda: file.read_text("utf-8")


def exchanges(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    "words, prefix, is_streamed",
    [
        ("--sample ch03 --trace t.jsonl -v", "OPENAI", False),
        ("--sample --trace t.jsonl -v streaming", "OPENAI", True),
        ("--sample --trace t.jsonl -v anthropic", "ANTHROPIC", False),
        ("--sample --trace t.jsonl -v kit --stream", "OPENAI", True),
    ],
)
def test_one_of_our_programs_is_recorded(run, tmp_path, words, prefix, is_streamed):
    if prefix == "ANTHROPIC":
        pytest.importorskip("anthropic")
    script = [call("read_file", path="config.yaml"), hear("price: 8"), say("Eight.")]
    with provider(tmp_path / ".env", *script, prefix=prefix) as server:
        ours, printed = run(*words.split(), "-q", "The price?")
    assert printed.strip() == "Eight." and server.authorization == f"Bearer {KEY}"
    recorded = exchanges(tmp_path / "t.jsonl")
    assert [bool(each["request"].get("stream")) for each in recorded] == [is_streamed] * 2
    assert "Eight." in str(recorded[1]["response"])
    assert ours.err.count("[request] {") == ours.err.count("[response] {") == 2


def test_the_readers_own_file_is_recorded_whatever_it_does_with_dotenv(run, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_PROGRAM)
    with provider(tmp_path / ".env", say("Hi.")) as server:
        ours, printed = run("--trace", "t.jsonl", "mine.py", "-v", "--trace", "x", status=7)
    assert printed.startswith("['-v', '--trace', 'x']") and ours.err == ""
    assert server.authorization == f"Bearer {KEY}"
    [exchange] = exchanges(tmp_path / "t.jsonl")
    assert "OPENAI_API_KEY=[REDACTED:OPENAI_API_KEY]" in str(exchange) and KEY not in str(exchange)


def test_what_the_shell_exports_does_not_go_to_the_url_of_a_file(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-provider")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret")
    (tmp_path / "mine.py").write_text(OWN_PROGRAM)
    with provider(tmp_path / ".env", say("Hi."), key=None) as server:
        _, printed = run("-v", "mine.py", status=7)
    assert server.authorization.strip() == "Bearer" and printed.strip() == "[] None"


def test_the_key_of_a_file_does_not_go_to_an_exported_url(run, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN_PROGRAM)
    with provider(tmp_path / ".env"), serving(lambda request: say("Got your key.")) as exported:
        monkeypatch.setenv("OPENAI_BASE_URL", exported.url)
        run("-v", "mine.py", status=1)
    assert exported.path == ""


def test_what_the_shell_exports_stays_home_with_the_kit_too(tutor, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(Program, "wait", lambda self: started.append(self.env) or 0)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-provider")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret")
    with provider(tmp_path / ".env"):
        tutor("run", "-v", "kit")
    assert started[0]["OPENAI_API_KEY"] == KEY and "OPENAI_CUSTOM_HEADERS" not in started[0]
    with provider(tmp_path / ".env", key=None):
        assert "must come from that file" in tutor("run", "-v", "kit", status=2).err


def test_with_nothing_to_record_it_says_why(run, tmp_path):
    (tmp_path / "quiet.py").write_text("print('I ran.')")
    ours, printed = run("--trace", "t.jsonl", "quiet.py", status=2)
    assert "OPENAI_BASE_URL" in ours.err and printed == "" and not (tmp_path / "t.jsonl").exists()
    with provider(tmp_path / ".env"):
        ours, printed = run("--trace", "t.jsonl", "quiet.py")
    assert "no request was recorded" in ours.err and printed.strip() == "I ran."


def test_a_file_that_is_no_trace_is_left_alone(run, tmp_path):
    (tmp_path / "notes").write_text("Keep me.")
    with provider(tmp_path / ".env"):
        assert "not a trace" in run("--trace", "notes", "ch01", status=2)[0].err
    assert (tmp_path / "notes").read_text() == "Keep me."
