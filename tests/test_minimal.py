"""What makes the one-file programs safe to copy. The core tests run on minimal.py as well."""

import ast
import difflib
import os
import shutil
import subprocess

import pytest

from agent_tutor.launch import CHAPTERS, EXTRAS
from agent_tutor.script import call, say
from agent_tutor.server import KEY, refusal
from tests.harness import ANSWER, Agent, link, needs_bash

FILES = {name: folder / "minimal.py" for name, folder in CHAPTERS.items()}
FILES |= {name: folder / "main.py" for name, folder in EXTRAS.items()}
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


@each("ch03", "ch04", *EXTRAS)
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
    assert run.stdout.count(r"\x1b[2K\r\u202e") == 3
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


@pytest.mark.parametrize("name", FILES)
def test_it_is_plain_functions(name):
    nodes = list(ast.walk(ast.parse(FILES[name].read_bytes())))
    clever = ast.ClassDef | ast.Lambda | ast.Yield | ast.GeneratorExp | ast.NamedExpr
    assert not [
        node for node in nodes if isinstance(node, clever) or getattr(node, "decorator_list", 0)
    ]


def sizes(name):
    """Its lines, and those changed since the program that it is built on."""
    base = "ch03" if name in EXTRAS else f"ch0{max(int(name[3]) - 1, 0)}"
    old, new = (FILES[each].read_text("utf-8").splitlines() for each in (base, name))
    return len(new), sum(line[0] in "+-" for line in list(difflib.unified_diff(old, new))[2:])


@pytest.mark.parametrize("name", FILES)
def test_the_figures_give_its_true_size(name):
    lines, changed = sizes(name)
    page = (CHAPTERS["ch00"].parent / "docs/figures.md").read_text("utf-8")
    assert f"| {name} | {lines} | {changed or ''} |".replace("  ", " ") in page
