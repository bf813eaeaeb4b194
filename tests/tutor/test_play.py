"""play: the reader types the model's replies, and shares the keyboard with the chapter."""

import json
import re
import sys
import tempfile
from pathlib import Path

import pytest

from agent_tutor.commands import play
from agent_tutor.host.server import serving
from agent_tutor.model.errors import BadInput
from agent_tutor.model.script import say, tool_call
from agent_tutor.model.typed import parse_reply
from agent_tutor.model.wire import calls_of, reply_of
from tests.grader.harness import ROOT, clean_environment, needs_posix
from tests.grader.terminals import terminal

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
SCHEMAS = {
    "read_file": {"properties": {"path": TEXT, "offset": NUMBER}},
    "write_file": {"properties": {"path": TEXT, "content": TEXT}},
    "total": {
        "properties": {"items": {"type": "array"}, "exact": {}, "note": {"type": ["string"]}}
    },
    "get-time": {},
    "find": {"properties": {"id": {"anyOf": [TEXT, {"type": "null"}]}}},
    "bash": {"properties": {"command": TEXT, "timeout": NUMBER}},
}


@pytest.mark.parametrize(
    "line, name, arguments",
    [
        ("read_file src\\new.py 3", "read_file", '{"path": "src\\\\new.py", "offset": 3}'),
        ('write_file a "# 你 好\\n"', "write_file", '{"path": "a", "content": "# 你 好\\n"}'),
        ("bash echo 'a' | wc", "bash", '{"command": "echo \'a\' | wc"}'),
        (
            'total [1, {"n": 2}] true 7',
            "total",
            '{"items": [1, {"n": 2}], "exact": true, "note": "7"}',
        ),
        ("get-time", "get-time", "{}"),
        ("read_file\u3000a.md\u30003", "read_file", '{"path": "a.md", "offset": 3}'),
        ("read_file\ta.md", "read_file", '{"path": "a.md"}'),
        ('read_file{"path": "a"}', "read_file", '{"path": "a"}'),
        ("bash (cd a; ls)", "bash", '{"command": "(cd a; ls)"}'),
        ("find 42", "find", '{"id": "42"}'),
        ('read_file {"path": 3', "read_file", '{"path": 3'),
        ('{"name": "nope", "arguments": {"a": 1}}', "nope", '{"a": 1}'),
    ],
)
def test_a_typed_call(line, name, arguments):
    [call] = calls_of(reply_of(parse_reply(line, SCHEMAS).body))
    assert call["function"] == {"name": name, "arguments": arguments}


@pytest.mark.parametrize("line", ["bash is fine", "get_weather(北京)"])
def test_a_typed_answer(line):
    typed = f"say {line}" if line.startswith("bash") else line
    assert reply_of(parse_reply(typed, SCHEMAS).body)["content"] == line


@pytest.mark.parametrize(
    "line",
    ['read_file("a.txt")', "read_file (a.txt)", "read_file（a）", "read_file: a", "read_file：a"],
)
def test_a_call_written_as_code_is_asked_again_and_can_still_be_said(line):
    with pytest.raises(BadInput, match="read_file PATH OFFSET"):
        parse_reply(line, SCHEMAS)
    assert reply_of(parse_reply(f"say {line}", SCHEMAS).body)["content"] == line


def test_json_is_the_answer_when_the_program_asked_for_json():
    for line in ['{"name": "Ann"}', '{"content": "x"}', '{"name": "bash"}', '{"broken']:
        assert reply_of(parse_reply(line, SCHEMAS, json_answer=True).body)["content"] == line
    for line in ['{"name": "bash", "arguments": {}}', "read_file a"]:
        assert calls_of(reply_of(parse_reply(line, SCHEMAS, json_answer=True).body))


@pytest.mark.parametrize(
    "line",
    [
        "",
        "read_file “a”",
        "get-time 3",
        'read_file "open',
        "read_file a 1 2",
        "{broken",
        'write_file a "\\"b\\""',
    ],
)
def test_a_slip_is_asked_again(line):
    with pytest.raises(BadInput):
        parse_reply(line, SCHEMAS)


def test_piped_lines_are_shared_with_ch00_and_their_end_ends_the_game(spawn, tmp_path):
    typed = "北京天气？\nget_weather(北京)\n小雨\n"
    out = spawn("play", "--trace", "t.jsonl", "ch00", typed=typed, status=1)
    assert "|   Result of get_weather(北京): 小雨" in out and "no tools in this request" in out
    assert "| (your reply) assistant:\n|   get_weather(北京)" in out
    assert "input has ended" in out and (tmp_path / "t.jsonl").read_bytes().count(b"\n") == 2


@needs_posix
def test_a_terminal_is_shared_with_the_kits_questions_and_ctrl_c(tmp_path, dead_end):
    env = clean_environment(dead_end, ROOT) | {"OPENAI_TIMEOUT": "0.001"}
    command = [sys.executable, "-m", "agent_tutor", "play", "kit"]
    with terminal(command, env=env, cwd=tmp_path) as screen:
        screen.expect("You: ")
        screen.type("Never mind\n")
        screen.expect("model> ")
        screen.interrupt()
        for prompt, line in [
            ("You: ", "Make a note"),
            ("model> ", "write_file note.txt 你好"),
            ("Allow? [y/n] ", "y"),
            ("model> ", "Done."),
            ("You: ", "exit"),
        ]:
            screen.expect(prompt)
            screen.type(line + "\n")
        assert screen.finish() == 0
    assert (tmp_path / "note.txt").read_text("utf-8") == "你好"


MINE = """
import json, os, sys, urllib.request
from dotenv import dotenv_values, load_dotenv
load_dotenv(override=True)
url = {**os.environ, **dotenv_values()}["OPENAI_BASE_URL"] + "/chat/completions"
tools = [{"type": "function", "function": {"name": "now"}}]
body = {"model": "m", "messages": [{"role": "user", "content": str(sys.argv[1:])}], "tools": tools}
headers = {"Content-Type": "application/json"}
request = urllib.request.Request(url, json.dumps(body).encode(), headers)
print(json.load(urllib.request.urlopen(request))["choices"][0]["message"])
"""


@pytest.mark.parametrize(
    "program", [["mine.py"], ["--impl", "python mine.py"]], ids=["file", "impl"]
)
def test_a_readers_program_reaches_us_whatever_dotenv_and_the_proxy_say(
    spawn, tmp_path, dead_end, program
):
    (tmp_path / "mine.py").write_text(MINE)
    with serving(lambda request: say("Real.")) as provider:
        (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={provider.url}")
        words, proxy = ["--trace", "t.jsonl", *program, "-q", "--trace"], f"http://{dead_end}"
        out = spawn("play", *words, typed="now\n", env={"HTTP_PROXY": proxy})
    assert "'name': 'now'" in out and not provider.last_response
    exchange = json.loads((tmp_path / "t.jsonl").read_bytes())
    assert list(exchange) == ["request", "response", "seconds"]
    assert exchange["request"]["messages"][0]["content"] == "['-q', '--trace']"


@pytest.mark.parametrize(
    "code, status, line",
    [
        ("pass", 1, "sent no request"),
        ("1 / 0", 1, "sent no request"),
        (MINE + "exit(3)", 3, "exit status 3"),
        ("import time; time.sleep(0.3)", 1, "no request has come yet"),
    ],
    ids=["silent", "crash", "crash-later", "waiting"],
)
def test_a_program_that_fails_or_never_connects_gets_a_line(
    tutor, tmp_path, monkeypatch, code, status, line
):
    monkeypatch.setattr(play, "SILENCE", 0.1)
    monkeypatch.setattr(play, "read_line", lambda: "Hello.")
    (tmp_path / "mine.py").write_text(code)
    assert line in tutor("play", "mine.py", "-q", "hi", status=status).err


def test_a_pipe_is_shared_with_the_input_of_a_chapter(spawn, tmp_path):
    typed = "写个笔记\nwrite_file note.txt 你好\ny\nDone.\nexit\n"
    socks = {"ALL_PROXY": "socks5://127.0.0.1:1"}
    assert "Done." in spawn("play", str(ROOT / "ch04_tools/main.py"), typed=typed, env=socks)
    assert (tmp_path / "note.txt").read_text("utf-8") == "你好"


def test_a_streamed_run_leaves_a_trace_that_view_opens(spawn, tutor, tmp_path):
    spawn(
        "play", "--trace", "t.jsonl", "streaming", "-q", "Hi", typed="read_file a\nA long answer.\n"
    )
    tutor("view", "t.jsonl")
    page = (tmp_path / "t.html").read_text("utf-8")
    assert "<pre>A long answer.</pre>" in page and "FileNotFoundError" in page


@pytest.fixture
def play_sample(tutor, tmp_path, monkeypatch):
    """Runs some code under `play --sample`, and returns its folder, and what play said."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(code, file="mine.py", *options):
        (tmp_path / file).write_text(f"{code}\nraise SystemExit(7)")
        said = tutor("play", "--sample", *(options or [file]), status=7).err
        return Path(re.search("sample project: (.*)", said)[1]), said

    return run


def test_each_run_has_a_fresh_sample_which_stays_if_it_was_changed(play_sample):
    code = "assert open('config.yaml').read() == 'price: 8\\n'; open('config.yaml', 'w').write('0')"
    for _ in range(2):
        folder, said = play_sample(code)
        assert (folder / "config.yaml").read_text() == "0" and f"changed are in {folder}" in said


def test_a_sample_that_was_only_read_is_removed(play_sample):
    folder, said = play_sample("open('src/App.vue')", "mine.py", "--impl", "python mine.py")
    assert not folder.exists() and "changed" not in said


def test_a_copy_of_an_extra_gets_the_files_of_its_lesson(play_sample):
    play_sample("open('day20.txt'); open('MENU.md')", "my_compaction_broken.py")
    play_sample("import os; assert not os.path.exists('day20.txt')", "my_ch03.py")


def test_in_chinese_the_reader_gets_chinese_instructions_and_a_stop_is_no_failure(spawn):
    typed = "read_file MENU.md\nread_file config.yml\n"
    out = spawn("play", "--lang", "zh", "--sample", "ch02", "-q", "多少钱", typed=typed, status=1)
    assert (
        "本摊只卖煎饼" in out and "You help the user" not in out and "Read a text file" not in out
    )
    assert "程序已停止" in out and "Traceback" not in out


def test_the_kit_can_be_played(spawn):
    typed = "Find it\nsearch owed\nwrite_file a.txt hi\nn\nIn bill.py.\nexit\n"
    out = spawn("play", "--sample", "kit", typed=typed)
    assert "bill.py:1" in out and "said no" in out


@pytest.mark.parametrize("options, status", [([], 0), (["--provider", "mistral"], 1)])
def test_a_providers_own_rule_holds_only_when_it_is_named(
    tutor, tmp_path, monkeypatch, options, status
):
    monkeypatch.setattr(play, "read_line", lambda: "Hello.")
    history = [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "tool_calls": [tool_call("now", {}, id="abcdefghi")]},
        {"role": "tool", "tool_call_id": "abcdefghi", "content": "12"},
        {"role": "user", "content": "And now?"},
    ]
    code = MINE.replace("headers = ", f"body['messages'] = {history}\nheaders = ")
    (tmp_path / "mine.py").write_text(code)
    assert ("Mistral" in tutor("play", *options, "mine.py", status=status).err) == bool(status)
