"""What makes the one-file programs safe to run and to copy.

test_series.py shows that the extras have the same functions, so most cases run on the chapters.
"""

import io
import os
import runpy
import shutil
import sys
import tracemalloc

import pytest

from agent_tutor.course import CHAPTERS
from agent_tutor.host.server import KEY
from agent_tutor.model.response import refusal
from agent_tutor.model.script import call, say
from tests.grader.harness import ANSWER, link, needs_posix
from tests.grader.terminals import at_keyboard

ALL = list(CHAPTERS)
WITH_TOOLS = ["ch02", "ch03", "ch04"]
HIDDEN = "\x1b[2K\r\u202e"


def each(*names):
    return pytest.mark.parametrize("one", names, indirect=True)


@pytest.fixture
def one(request, program, tmp_path):
    """The chapter's file, alone in an empty folder."""
    agent = program(request.param)
    agent.folder = tmp_path / "alone"
    agent.folder.mkdir()
    shutil.copy(CHAPTERS[request.param] / "main.py", agent.folder)
    return agent


def in_dotenv(one, shell, place="app", encoding="utf-8-sig", **changed):
    """An `env` for a run whose settings are in a .env file, while the shell has `shell`."""

    def env(settings):
        lines = [f"{name}={value}\r\n" for name, value in (settings | changed).items()]
        one.write(f"../{place}/.env", "".join(["# 配置\r\n", *lines]).encode(encoding))
        return shell

    return env


@each(*ALL)
@pytest.mark.parametrize("place", ["alone", "app"])
def test_a_key_left_in_the_shell_does_not_go_to_the_host_in_dotenv(one, place):
    shell = {"OPENAI_API_KEY": "sk-left-in-the-shell"}
    one.run(say(ANSWER), env=in_dotenv(one, shell, place))
    assert one.server.authorization == f"Bearer {KEY}"
    assert "OPENAI_API_KEY" in one.fails(env=in_dotenv(one, shell, place, OPENAI_API_KEY="")).stderr
    one.run(say(ANSWER), env=in_dotenv(one, shell, place, OPENAI_API_KEY="${OPENAI_API_KEY}"))
    assert "sk-left" not in one.server.authorization


@each("ch03")
def test_exported_headers_go_only_to_the_exported_host(one):
    headers = {"OPENAI_CUSTOM_HEADERS": "Authorization: Bearer for-another-provider"}
    one.run(say(ANSWER), env=in_dotenv(one, headers))
    assert one.server.authorization == f"Bearer {KEY}"


@each("ch00")
@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_a_dotenv_in_another_encoding_gets_one_line(one, encoding):
    stderr = one.fails(env=in_dotenv(one, {}, encoding=encoding)).stderr
    assert "UTF-8" in stderr and stderr.count("\n") == 1


@each(*ALL)
def test_without_a_key_the_way_on_is_named_in_both_languages(one):
    stderr = one.fails(env={"OPENAI_API_KEY": ""}).stderr
    assert "OPENAI_API_KEY is not set" in stderr and "没有" in stderr
    assert "python -m agent_tutor play" in stderr


@each(*ALL)
def test_a_failed_request_gives_the_reason_and_doctor_but_not_the_key(one):
    stderr = one.fails(refusal(f"Wrong key {KEY}{HIDDEN}", 401)).stderr
    assert "failed: Wrong key ***" in stderr and "agent_tutor doctor" in stderr
    assert not set(stderr) & set("\x1b\r{")


@each(*ALL)
def test_the_extra_body_is_in_every_request(one):
    first = [say("get_weather(Paris)")] if one.chapter == "ch00" else []
    first += [call("read_file", path="x")] if one.chapter in WITH_TOOLS else []
    env = {"OPENAI_EXTRA_BODY": '{"reasoning_effort": "none"}'}
    run = one.run(*first, say(ANSWER), typed=["rain"], env=env)
    assert {request.get("reasoning_effort") for request in run.requests} == {"none"}
    assert "OPENAI_EXTRA_BODY" in one.fails(env={"OPENAI_EXTRA_BODY": "{no"}).stderr


@each(*ALL)
def test_a_cut_reply_is_no_answer(one):
    stderr = one.fails(say("The total is 12", finish_reason="length")).stderr
    assert "cut short" in stderr and "The total is 12" in stderr


@each("ch04")
def test_a_call_in_a_cut_reply_does_not_run(one):
    reply = call("write_file", path="a.txt", content="half")
    reply.body["choices"][0]["finish_reason"] = "length"
    one.fails(reply, flags=["--yes"])
    assert os.listdir(one.workspace) == []


@each(*ALL)
def test_an_answer_stays_text_and_ordinary_text_is_unchanged(one):
    ordinary = "a\tb\n你好\u3000世界\u00a0👩\u200d🍳 'C:\\new'"
    assert one.run(say(f"\x1b[8m{ordinary}")).stdout == f"\\x1b[8m{ordinary}\n"


@each(*ALL)
def test_it_runs_where_stdout_is_no_file_as_in_idle(one, monkeypatch):
    with one.serve([say(ANSWER)]) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.chdir(one.workspace)
        monkeypatch.setattr(sys, "argv", ["main.py", "-q", "Hello"])
        monkeypatch.setattr(sys, "stdout", io.StringIO())
        runpy.run_path(str(one.folder / "main.py"), run_name="__main__")
    assert sys.stdout.getvalue() == f"{ANSWER}\n"


@each("ch00")
def test_a_call_may_have_chinese_brackets(one):
    run = one.run(say("get_weather（北京）"), say(ANSWER), typed=["小雨"])
    assert run.messages[-1]["content"] == "Result of get_weather（北京）: 小雨"


@each(*WITH_TOOLS)
def test_a_call_is_shown_without_quotes_and_a_cut_is_marked(one):
    one.write("long.txt", "x" * 300)
    one.write("short.txt", "one\ntwo")
    lines = one.run(call("read_file", path="long.txt"), say(ANSWER)).stderr.splitlines()
    assert lines[:2] == [
        "[reply]  finish_reason: tool_calls",
        '[call]   read_file {"path": "long.txt"}',
    ]
    assert lines[2].endswith("x [...]")
    assert (
        "[result] one\\ntwo\n" in one.run(call("read_file", path="short.txt"), say(ANSWER)).stderr
    )


@each(*WITH_TOOLS)
def test_dir_chooses_the_project_folder(one):
    one.write("../other/a.txt", "elsewhere")
    run = one.run(call("read_file", path="a.txt"), say(ANSWER), flags=["--dir", "../other"])
    assert run.results == ["elsewhere"]
    assert "nowhere" in one.fails(flags=["--dir", "nowhere"], status=2).stderr


@each("ch03", "ch04")
def test_a_missing_file_gets_the_closest_name(one):
    one.write("src/config.yaml", "price: 8")
    assert "Did you mean src/config.yaml?" in one.refuses("read_file", path="src/config.yml")
    for path in ["src/zzz", "src", ".", "no/such/config.yml"]:
        assert "Did you mean" not in one.refuses("read_file", path=path)


@each("ch02")
def test_only_the_start_of_a_huge_file_is_read(one):
    with one.write("huge.log", "start").open("ab") as file:
        file.truncate(100_000_000)
    one.write("exact.txt", "x" * 8000)
    assert one.tool("read_file", path="exact.txt") == "x" * 8000
    tracemalloc.start()
    result = one.tool("read_file", path="huge.log")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.startswith("start") and "[Cut" in result and peak < 50_000_000


@each(*WITH_TOOLS)
def test_secrets_and_the_outside_stay_unread(one):
    for path in ["sub/.ENV.local", "config/dev.cfg", "other.cfg", "../x"]:
        one.write(path, "PASSWORD=hunter2")
    links = {".env": "config/dev.cfg", ".env.2": "other.cfg", "link": "../x", "loop": "loop"}
    links |= {"plain": "sub/.ENV.local", "inside": "ok.txt"}
    for name, target in links.items():
        link(one.workspace / name, target)
    for path in [".env", ".env.2", "config/dev.cfg", "plain", "../x", "link", "loop/../link"]:
        assert "hunter2" not in one.refuses("read_file", path=path)
    one.write("ok.txt", "fine")
    assert one.tool("read_file", path="sub/../inside") == "fine"


@needs_posix
@each("ch01")
def test_a_question_can_be_long_and_can_be_edited(one):
    pytest.importorskip("readline")
    with at_keyboard(one, [say(ANSWER)]) as terminal:
        terminal.expect("You: ")
        terminal.type("x" * 6000 + "你好\x7f!\x1b[D们\n")  # Backspace, and the left arrow
        terminal.expect(ANSWER)
    assert one.model.requests[0]["messages"][-1]["content"] == "x" * 6000 + "你们!"


@each(*WITH_TOOLS)
def test_a_result_is_capped_and_the_call_is_shown_as_text(one):
    one.write("big.txt", HIDDEN + "汉" * 50_000)
    run = one.run(call("read_file", path="big.txt"), say(ANSWER))
    assert len(run.results[0]) < 8100 and "[Cut" in run.results[0]
    assert "big.txt" in run.stderr and not set(run.stderr) & set("\x1b\r\u202e")


@each(*WITH_TOOLS)
def test_an_error_gives_its_kind_and_its_message(one):
    one.write("gbk.txt", "汉".encode("gbk") * 5000)
    missing = one.refuses("read_file", path="nowhere.txt")
    unreadable = one.refuses("read_file", path="gbk.txt")
    assert "FileNotFoundError" in missing and "nowhere.txt" in missing
    assert "UnicodeDecodeError" in unreadable and len(unreadable) < 200


@each(*ALL)
def test_an_emoji_is_printed_where_stdout_is_gbk(one):
    one.spawn = True
    assert one.run(say("煎饼🥞"), env={"PYTHONIOENCODING": "gbk"}).stdout == "煎饼🥞\n"


@each(*ALL)
@pytest.mark.parametrize("content", [None, "", "\n"])
def test_an_empty_reply_is_no_answer(one, content):
    assert "empty" in one.fails(say(content)).stderr


@each(*ALL)
def test_a_stray_enter_is_skipped_and_prompts_stay_off_stdout(one):
    run = one.run(say(ANSWER), query=None, typed=["", "  ", "Hello"])
    assert run.messages[-1] == {"role": "user", "content": "Hello"}
    assert run.stdout == f"{ANSWER}\n" and "You: " in run.stderr


@each("ch00")
def test_the_result_is_asked_for_on_stderr(one):
    run = one.run(say("get_weather(Paris)"), say(ANSWER), typed=["", "rain"])
    assert run.messages[-1]["content"].endswith(": rain") and run.stdout == f"{ANSWER}\n"


@each("ch03", "ch04")
def test_the_loop_has_a_limit(one):
    assert "25 steps" in one.fails(*[call("read_file", path="x")] * 25).stderr
