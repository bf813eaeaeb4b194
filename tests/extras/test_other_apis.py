"""The Responses and Anthropic extras are as safe to copy as ch03's minimal.py."""

import ast
import runpy
import shutil

import pytest

from agent_tutor.host.launch import CHAPTERS
from agent_tutor.model.script import call, calls, hear, refusal, reply, say, tool_call
from tests.grader.harness import ANSWER, link

pytestmark = pytest.mark.parametrize("extra", ["responses", "anthropic"], indirect=True)
HIDDEN = "\x1b[2K\r\u202e"


def prefix(extra):
    return "ANTHROPIC_" if extra.chapter == "anthropic" else "OPENAI_"


def result_of(extra, name, **arguments):
    extra.run(call(name, **arguments), say(ANSWER))
    return extra.results()[0]


def test_it_loops_until_the_answer_and_remembers_it(extra):
    extra.write("a.txt", "见 b.txt")
    extra.write("b.txt", "beta")
    script = [call("read_file", path="a.txt"), hear("见 b.txt"), call("read_file", path="b.txt")]
    script += [hear("beta"), say("First."), hear("Again"), say("Second.")]
    run = extra.run(*script, query=None, typed=["", "Hello", " ", "Again", "exit"])
    assert run.stdout == "First.\nSecond.\n" and "You: " in run.stderr
    assert "First." in str(run.requests[-1]) and "Hello" in str(run.requests[-1])


@pytest.mark.parametrize("place", ["alone", "app"])
def test_a_key_left_in_the_shell_does_not_go_to_the_host_in_dotenv(extra, place):
    extra.folder = shutil.copytree(extra.folder, extra.workspace.parent / "alone")
    name = prefix(extra) + "API_KEY"

    def env(settings, key):
        lines = [f"{name}={value}\r\n" for name, value in (settings | {name: key}).items()]
        extra.write(f"../{place}/.env", "".join(lines).encode("utf-8-sig"))
        return {name: "sk-left-in-the-shell", "ANTHROPIC_AUTH_TOKEN": "sk-also-left"}

    extra.run(say(ANSWER), env=lambda settings: env(settings, "sk-from-the-file"))
    assert extra.server.authorization == "Bearer sk-from-the-file"
    assert name in extra.fails(env=lambda settings: env(settings, "")).stderr


@pytest.mark.parametrize("setting", ["BASE_URL", "API_KEY", "MODEL"])
def test_each_setting_is_required(extra, setting):
    name = prefix(extra) + setting
    run = extra.fails(env={name: ""})
    assert name in run.stderr and run.stderr.count("\n") == 1 and not run.requests


def test_a_failed_request_ends_in_one_line(extra):
    failed = extra.fails(refusal(f"Wrong\nkey{HIDDEN}", 401)).stderr
    assert "Wrong" in failed and failed.count("\n") == 1 and not set(failed) & set("\x1b\r")
    assert "usage:" in extra.fails(flags=["--nope"], status=2).stderr


@pytest.mark.parametrize("path", [".env", "sub/.ENV.local", "../x", "link"])
def test_secrets_and_the_outside_stay_unread(extra, path):
    if path == "link":
        link(extra.workspace / "link", extra.write("../x", "hunter2"))
    extra.write(path, "PASSWORD=hunter2")
    result = result_of(extra, "read_file", path=path)
    assert result.startswith("Error: PermissionError") and "hunter2" not in result


def test_a_result_is_capped_and_the_call_is_shown_as_text(extra):
    extra.write("big.txt", HIDDEN + "汉" * 50_000)
    result = result_of(extra, "read_file", path="big.txt")
    assert len(result) < 8100 and "[Cut" in result and "big.txt" in extra.stderr
    shown = extra.run(call(HIDDEN, path=HIDDEN), call("read_file", path="big.txt"), say(ANSWER))
    assert not set(shown.stderr) & set("\x1b\r\u202e")


def test_an_error_gives_its_kind_and_its_message(extra):
    extra.write("gbk.txt", "汉".encode("gbk") * 5000)
    missing = result_of(extra, "read_file", path="nowhere.txt")
    unreadable = result_of(extra, "read_file", path="gbk.txt")
    assert "FileNotFoundError" in missing and "nowhere.txt" in missing
    assert "UnicodeDecodeError" in unreadable and len(unreadable) < 200
    assert result_of(extra, "nope") == "Error: KeyError: 'nope'"


def test_the_loop_has_a_limit(extra):
    assert "25 steps" in extra.fails(*[call("read_file", path="x")] * 25).stderr


def test_an_emoji_is_printed_where_stdout_is_gbk(extra):
    extra.spawn = True
    assert extra.run(say("煎饼🥞"), env={"PYTHONIOENCODING": "gbk"}).stdout == "煎饼🥞\n"


@pytest.mark.parametrize("content", [None, "", "\n"])
def test_an_empty_reply_is_no_answer(extra, content):
    assert "empty" in extra.fails(say(content)).stderr


@pytest.mark.parametrize(
    ("ending", "said"), [("length", "tokens"), ("content_filter", "no answer")]
)
def test_a_cut_reply_is_no_answer_and_runs_nothing(extra, ending, said):
    assert said in extra.fails(reply({"content": "Half"}, ending)).stderr
    cut = calls(tool_call("read_file", {"path": "a.txt"}), finish_reason=ending)
    assert "[call]" not in extra.fails(cut).stderr


def test_the_tool_works_when_the_file_is_imported(extra, monkeypatch):
    extra.write("a.txt", "alpha")
    monkeypatch.chdir(extra.workspace)
    monkeypatch.setenv(prefix(extra) + "BASE_URL", "http://127.0.0.1:9")  # so no .env is read
    assert runpy.run_path(str(extra.folder / "main.py"))["read_file"]("a.txt") == "alpha"


def test_it_is_plain_functions_and_differs_from_ch03_only_where_the_api_does(extra):
    ours = (extra.folder / "main.py").read_text("utf-8")
    ch03 = (CHAPTERS["ch03"] / "minimal.py").read_text("utf-8")
    clever = ast.ClassDef | ast.Lambda | ast.Yield | ast.GeneratorExp | ast.NamedExpr
    assert not [node for node in ast.walk(ast.parse(ours)) if isinstance(node, clever)]
    for start, end in [
        ("SYSTEM_PROMPT =", "TOOLS ="),
        ("def locate", "def execute"),
        ("def ask", "    for setting in"),
        ("    try:\n        while True", "    except OpenAIError"),
    ]:
        assert ch03[ch03.index(start) : ch03.index(end)] in ours
