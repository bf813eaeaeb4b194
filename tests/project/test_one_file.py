"""What makes the one-file programs safe to copy. The core tests run on minimal.py as well."""

import ast
import os
import runpy
import shutil
import subprocess

import pytest

from agent_tutor.host.launch import CHAPTERS, EXTRAS
from agent_tutor.host.server import KEY, refusal
from agent_tutor.model.script import call, say
from tests.grader.harness import ANSWER, Agent, link, needs_bash

FILES = {name: folder / "minimal.py" for name, folder in CHAPTERS.items()}
# The extras that keep the tool and the API of ch03.
BUILT_ON_CH03 = ["compaction", "streaming", "mcp", "subagent"]
FILES |= {name: EXTRAS[name] / "main.py" for name in BUILT_ON_CH03}
WITH_TOOLS = [name for name in FILES if name not in ("ch00", "ch01")]
HIDDEN = "\x1b[2K\r\u202e"


def each(*names):
    return pytest.mark.parametrize("program", names, indirect=True)


@pytest.fixture
def program(request, tmp_path, dead_end):
    name, folder = request.param, tmp_path / "alone"
    if name in EXTRAS:
        shutil.copytree(EXTRAS[name], folder)
    else:
        folder.mkdir()
        shutil.copy(FILES[name], folder)
    agent = Agent(name, folder, tmp_path / "app", dead_end, spawn=False)
    agent.file, agent.options = FILES[name].name, {"streams": name == "streaming"}
    return agent


@each(*FILES)
@pytest.mark.parametrize("place", ["alone", "app"])
def test_a_key_left_in_the_shell_does_not_go_to_the_host_in_dotenv(program, place):
    def env(settings, key):
        lines = [
            f"{name}={value}\r\n" for name, value in (settings | {"OPENAI_API_KEY": key}).items()
        ]
        program.write(f"../{place}/.env", "".join(lines).encode("utf-8-sig"))
        return {"OPENAI_API_KEY": "sk-left-in-the-shell"}

    program.run(say(ANSWER), env=lambda settings: env(settings, KEY))
    assert program.server.authorization == f"Bearer {KEY}"
    assert "OPENAI_API_KEY" in program.fails(env=lambda settings: env(settings, "")).stderr


@each(*FILES)
def test_a_missing_setting_and_a_failed_request_end_in_one_line(program):
    missing = program.fails(env={"OPENAI_BASE_URL": ""}).stderr
    failed = program.fails(refusal(f"Wrong\nkey{HIDDEN}", 401)).stderr
    failed = failed.removeprefix("[send]   depth 0: 2 messages\n")  # subagent shows each request
    assert "OPENAI_BASE_URL" in missing and "Wrong" in failed
    assert missing.count("\n") == failed.count("\n") == 1 and not set(failed) & set("\x1b\r")
    assert "usage:" in program.fails(flags=["--nope"], status=2).stderr


@each(*WITH_TOOLS)
@pytest.mark.parametrize("path", [".env", "sub/.ENV.local", "../x", "link"])
def test_secrets_and_the_outside_stay_unread(program, path):
    if path == "link":
        link(program.workspace / "link", program.write("../x", "hunter2"))
    program.write(path, "PASSWORD=hunter2")
    assert "hunter2" not in program.refuses("read_file", path=path)


@each(*WITH_TOOLS)
def test_a_result_is_capped_and_the_call_is_shown_as_text(program):
    program.write("big.txt", HIDDEN + "汉" * 50_000)
    run = program.run(call("read_file", path="big.txt"), say(ANSWER))
    assert len(run.results[0]) < 8100 and "[Cut" in run.results[0]
    assert "big.txt" in run.stderr and not set(run.stderr) & set("\x1b\r\u202e")


@each("ch03", "ch04", *BUILT_ON_CH03)
def test_the_loop_has_a_limit(program):
    assert "25 steps" in program.fails(*[call("read_file", path="x")] * 25).stderr


@each("ch04")
def test_approval_shows_control_characters_as_escapes_and_no_input_is_no(program):
    program.write("a.txt", "old")
    run = program.run(
        call("write_file", path="b.txt", content=HIDDEN),
        call("edit_file", path="a.txt", old_text="old", new_text=HIDDEN),
        call("bash", command=f"touch c #{HIDDEN}ls"),
        say(ANSWER),
    )
    assert run.stderr.count(r"\x1b[2K\r\u202e") == 3
    assert not set(run.stdout + run.stderr) & set("\x1b\r\u202e")
    assert os.listdir(program.workspace) == ["a.txt"] and program.read("a.txt") == b"old"


@each("ch04")
def test_a_write_refuses_dotenv_and_an_edit_keeps_every_other_byte(program):
    program.refuses("write_file", path=".env", content="x")
    program.write("a.txt", "\ufeff一\r\n二\n")
    program.tool("edit_file", path="a.txt", old_text="二", new_text="三")
    assert program.read("a.txt").decode() == "\ufeff一\r\n三\n"
    assert os.listdir(program.workspace) == ["a.txt"]


@needs_bash
@each("ch04")
def test_a_command_has_a_timeout(program, monkeypatch):
    real = subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda *a, timeout, **k: real(*a, timeout=timeout / 600, **k)
    )
    assert "TimeoutExpired" in program.refuses("bash", command="exec sleep 20")


@each(*WITH_TOOLS)
def test_an_error_gives_its_kind_and_its_message(program):
    program.write("gbk.txt", "汉".encode("gbk") * 5000)
    missing = program.refuses("read_file", path="nowhere.txt")
    unreadable = program.refuses("read_file", path="gbk.txt")
    assert "FileNotFoundError" in missing and "nowhere.txt" in missing
    assert "UnicodeDecodeError" in unreadable and len(unreadable) < 200


@each(*FILES)
def test_an_emoji_is_printed_where_stdout_is_gbk(program):
    program.spawn = True
    assert program.run(say("煎饼🥞"), env={"PYTHONIOENCODING": "gbk"}).stdout == "煎饼🥞\n"


@each(*FILES)
@pytest.mark.parametrize("content", [None, "", "\n"])
def test_an_empty_reply_is_no_answer(program, content):
    assert "empty" in program.fails(say(content)).stderr


@each(*FILES)
def test_a_stray_enter_is_skipped_and_prompts_stay_off_stdout(program):
    run = program.run(say(ANSWER), query=None, typed=["", "  ", "Hello"])
    assert run.messages[-1] == {"role": "user", "content": "Hello"}
    assert run.stdout == f"{ANSWER}\n" and "You: " in run.stderr


@each("ch00")
def test_the_result_is_asked_for_on_stderr(program):
    run = program.run(say("get_weather(Paris)"), say(ANSWER), typed=["", "rain"])
    assert run.messages[-1]["content"].endswith(": rain") and run.stdout == f"{ANSWER}\n"


@each("ch04")
@pytest.mark.parametrize("typed", ["y", "Y", "yes", " Yes ", "", "n", "yes, but not now"])
def test_only_a_plain_yes_approves_and_the_question_is_on_stderr(program, typed):
    run = program.run(call("write_file", path="a.txt", content="x"), say(ANSWER), typed=[typed])
    assert (program.workspace / "a.txt").exists() == (typed in ["y", "Y", "yes", " Yes "])
    assert run.stdout == f"{ANSWER}\n" and "Allow?" in run.stderr


@each("ch04")
@pytest.mark.parametrize(
    ("saved", "after"), [("gone", "gone"), ("old old", "old old"), ("old, more", "new, more")]
)
def test_an_edit_is_checked_again_after_the_approval(program, monkeypatch, saved, after):
    def save_then_approve():
        program.write("a.txt", saved)
        return "y"

    program.write("a.txt", "old")
    monkeypatch.setattr("builtins.input", save_then_approve)
    run = program.run(call("edit_file", path="a.txt", old_text="old", new_text="new"), say(ANSWER))
    assert program.read("a.txt").decode() == after
    assert run.results[0].startswith("Error:") == (saved == after)


def test_the_tools_work_when_the_file_is_imported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")  # so that no .env is read
    monkeypatch.setattr("builtins.input", lambda: "y")
    runpy.run_path(str(FILES["ch04"]))["write_file"]("a.txt", "new")
    assert (tmp_path / "a.txt").read_text() == "new"


@pytest.mark.parametrize("name", FILES)
def test_it_is_plain_functions(name):
    nodes = list(ast.walk(ast.parse(FILES[name].read_bytes())))
    clever = ast.ClassDef | ast.Lambda | ast.Yield | ast.GeneratorExp | ast.NamedExpr
    assert not [
        node for node in nodes if isinstance(node, clever) or getattr(node, "decorator_list", 0)
    ]
