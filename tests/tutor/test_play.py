"""play: the reader types the model's replies, and shares the keyboard with the chapter."""

import sys

import pytest

from agent_tutor.console import BadInput
from agent_tutor.play import parse_reply
from agent_tutor.wire import calls_of, reply_of
from tests.harness import ROOT, clean_environment, needs_posix
from tests.terminals import terminal

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
SCHEMAS = {
    "read_file": {"properties": {"path": TEXT, "offset": NUMBER}},
    "write_file": {"properties": {"path": TEXT, "content": TEXT}},
    "bash": {"properties": {"command": TEXT, "timeout": NUMBER}},
}


@pytest.mark.parametrize(
    "line, name, arguments",
    [
        ("read_file src\\new.py 3", "read_file", '{"path": "src\\\\new.py", "offset": 3}'),
        ('write_file a "# 你 好\\n"', "write_file", '{"path": "a", "content": "# 你 好\\n"}'),
        ("bash echo 'a' | wc", "bash", '{"command": "echo \'a\' | wc"}'),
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
    "line", ["", 'read_file "open', "read_file a 1 2", "{broken", 'write_file a "\\"b\\""']
)
def test_a_slip_is_asked_again(line):
    with pytest.raises(BadInput):
        parse_reply(line, SCHEMAS)


def test_piped_lines_are_shared_with_ch00_and_their_end_ends_the_game(spawn, tmp_path):
    typed = "北京天气？\nget_weather(北京)\n小雨\n"
    out = spawn("play", "--trace", "t.jsonl", "ch00", typed=typed, status=1)
    assert "|   Result of get_weather(北京): 小雨" in out and "no tools on offer" in out
    assert "| (again) assistant: get_weather(北京)" in out
    assert "input has ended" in out and (tmp_path / "t.jsonl").read_bytes().count(b"\n") == 2


@needs_posix
def test_a_terminal_is_shared_with_ch04s_questions_and_ctrl_c(tmp_path, dead_end):
    env = clean_environment(dead_end, ROOT) | {"OPENAI_TIMEOUT": "0.001"}
    command = [sys.executable, "-m", "agent_tutor", "play", "ch04"]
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
