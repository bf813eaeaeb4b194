"""What keeps ch04's writes, edits and commands from losing data or leaking a key."""

import errno
import os
import runpy
import signal
import stat
import time
import tracemalloc
from pathlib import Path

import pytest

from agent_tutor.host.server import KEY
from agent_tutor.model.script import call, calls, say, tool_call
from tests.grader.harness import ANSWER, BASH, needs_bash, needs_posix
from tests.grader.terminals import at_keyboard

HIDDEN = "\x1b[2K\r\u202e"


@pytest.fixture
def one(program):
    return program("ch04")


@pytest.fixture
def imported(tmp_path, monkeypatch, copies):
    """The chapter's names, as a program that imports the file gets them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AGENT_SHELL", BASH or "bash")
    monkeypatch.setattr("builtins.input", lambda: "y")
    return runpy.run_path(str(copies["ch04"] / "main.py"))


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("open_file", {"path": "a"}, "read_file, write_file"),
        ("write_file", {"path": "a", "content": 5}, "content must be a string"),
        ("write_file", {"path": "a"}, "content is missing"),
        ("write_file", {"path": "a", "content": "", "mode": "a"}, "no argument mode"),
        ("write_file", "5", "JSON object"),
    ],
)
def test_a_call_is_found_and_validated_before_the_user_is_asked(one, name, arguments, named):
    run = one.run(calls(tool_call(name, arguments)), say(ANSWER), typed=["y"], strict=False)
    assert named in run.stderr and "Allow?" not in run.stderr


def test_text_beside_a_call_is_shown_before_the_question(one):
    reply = call("write_file", path="a.txt", content="x")
    reply.body["choices"][0]["message"]["content"] = "This deletes your only backup."
    stderr = one.run(reply, say(ANSWER), typed=["n"]).stderr
    assert stderr.index("only backup") < stderr.index("Allow?")


@pytest.mark.parametrize("old", [b"x" * 20_500, "汉字".encode("gbk"), b"\x89PNG"], ids=len)
def test_a_file_that_cannot_be_read_whole_is_not_replaced(one, old):
    one.write("a.txt", old)
    one.refuses("write_file", path="a.txt", content="short")
    assert one.read("a.txt") == old


def test_the_question_says_whether_a_write_replaces_a_file(one):
    writes = [call("write_file", path="new/a.txt", content=text) for text in ["x" * 8000, "two"]]
    first, second = one.run(*writes, say(ANSWER), typed=["y", "y"]).stderr.split("Allow?")[:2]
    assert "Create 'new/a.txt'" in first and "Replace all of 'new/a.txt'" in second
    assert one.read("new/a.txt") == b"two" and os.listdir(one.workspace / "new") == ["a.txt"]


@needs_posix
@pytest.mark.parametrize(
    "change",
    [
        call("write_file", path="notes.txt", content="new"),
        call("edit_file", path="notes.txt", old_text="old", new_text="new"),
    ],
    ids=["write", "edit"],
)
def test_the_question_names_the_file_that_a_link_leads_to(one, change):
    one.write("src/app.py", "old")
    (one.workspace / "notes.txt").symlink_to("src/app.py")
    assert "'src/app.py'" in one.run(change, say(ANSWER), typed=["n"]).stderr.partition("Allow?")[0]


def test_a_path_in_the_home_folder_makes_no_folder_called_tilde(one):
    assert "off limits" in one.refuses("write_file", path="~/.bashrc", content="x")
    assert os.listdir(one.workspace) == []


def test_a_full_disk_leaves_the_old_file_whole(imported, monkeypatch):
    def write_some(file, data):
        file.write_text(data[:4096].decode())
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.txt").write_text("old" + "x" * 10_000)
    monkeypatch.setattr(Path, "write_bytes", write_some)
    with pytest.raises(OSError, match="No space"):
        imported["edit_file"]("a.txt", "old", "new")
    assert Path("a.txt").read_text() == "old" + "x" * 10_000 and os.listdir() == ["a.txt"]


@needs_posix
def test_an_edit_changes_the_same_file_so_its_owner_mode_and_links_stay(imported):
    Path("a.sh").write_text("old")
    os.chmod("a.sh", 0o750)
    os.link("a.sh", "b.sh")
    imported["edit_file"]("a.sh", "old", "new")
    assert Path("b.sh").read_text() == "new" and stat.S_IMODE(os.stat("a.sh").st_mode) == 0o750


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a\r\nb\r\nc\r\n", "a\r\nx\r\ny\r\nc\r\n"),
        ("a\nb\nc\n", "a\nx\ny\nc\n"),
        ("0\r\na\nb\n", "0\r\na\nx\ny\n"),
    ],
)
def test_an_edit_of_two_lines_keeps_the_files_line_ends(one, before, after):
    one.write("a.txt", before)
    one.tool("edit_file", path="a.txt", old_text="a\nb", new_text="a\nx\ny")
    assert one.read("a.txt").decode() == after


@pytest.mark.parametrize("old_text", ["x\nx\n", "", "y"])
def test_an_edit_needs_exactly_one_place_even_if_two_overlap(one, old_text):
    one.write("a.txt", "x\nx\nx\n")
    one.refuses("edit_file", path="a.txt", old_text=old_text, new_text="z")
    assert one.read("a.txt") == b"x\nx\nx\n"


@pytest.mark.parametrize("tool", ["write_file", "edit_file"])
def test_a_file_that_was_saved_while_the_user_decided_is_kept(imported, monkeypatch, tool):
    def save_then_approve():
        Path("a.txt").write_text("old, and more")
        return "y"

    Path("a.txt").write_text("old")
    monkeypatch.setattr("builtins.input", save_then_approve)
    with pytest.raises(ValueError, match="changed"):
        imported[tool]("a.txt", *(["old", "new"] if tool == "edit_file" else ["new"]))
    assert Path("a.txt").read_text() == "old, and more"


@needs_bash
def test_the_end_of_a_long_output_is_kept(one):
    command = "for i in {1..900}; do echo test_number_$i PASSED; done; echo FAILED >&2; exit 1"
    result = one.tool("bash", command=command)
    assert result.startswith("Exit status 1\n[Cut") and result.endswith("900 PASSED\nFAILED\n")


@needs_bash
@needs_posix
def test_a_timeout_keeps_the_output_and_stops_all_that_was_started(imported):
    command = "echo progress; sh -c 'until [ -e go ]; do sleep 0.05; done; touch late'; true"
    status, output = imported["run_command"](command, seconds=1)
    assert "Timed out" in status and output == "progress\n"
    Path("go").touch()
    time.sleep(0.3)
    assert not Path("late").exists()


@needs_bash
@needs_posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_does_not_outlive_the_program(one, name):
    command = "touch started; until [ -e go ]; do sleep 0.05; done; touch late"
    with at_keyboard(one, [call("bash", command=command)], "-q", "Go.", "--yes") as terminal:
        terminal.wait_until((one.workspace / "started").exists)
        os.kill(terminal.process.pid, getattr(signal, name))
        assert terminal.finish() == 1
        (one.workspace / "go").touch()
        time.sleep(0.3)
    assert not (one.workspace / "late").exists()


@needs_bash
def test_endless_output_is_not_kept(imported):
    tracemalloc.start()
    status, output = imported["run_command"]("yes | head -c 100000000", seconds=60)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == "Exit status 0" and output.endswith("y\ny\n") and peak < 10_000_000


@needs_bash
def test_no_key_reaches_a_command_or_comes_back_from_one(one):
    one.write(".env", "ANTHROPIC_API_KEY=sk-ant-in-the-project\nCOLOUR=an-ordinary-value\n")
    one.write("settings.py", f"KEY = '{KEY}'\n")
    env = {"DEEPSEEK_API_KEY": "sk-in-the-shell-too", "CITY": "Beijing"}
    result = one.result_of(call("bash", command="env > env.txt; cat .env settings.py"), env=env)
    assert "sk-ant" not in result and KEY not in result and "an-ordinary-value" in result
    assert b"API_KEY" not in one.read("env.txt") and b"CITY=Beijing" in one.read("env.txt")
    one.refuses("write_file", path="settings.py", content=result.splitlines()[-1])
    assert KEY in one.read("settings.py").decode()


@needs_bash
@needs_posix
def test_the_shell_line_in_dotenv_is_used_and_named_although_the_url_is_exported(one):
    one.write(".env", "AGENT_SHELL=env WHERE=sandbox bash\n")
    run = one.run(call("bash", command="echo $WHERE"), say(ANSWER), typed=["y"])
    assert run.results == ["Exit status 0\nsandbox\n"]
    assert "env WHERE=sandbox bash" in run.stderr.partition("Allow?")[0]


@needs_posix
def test_a_y_that_is_typed_before_the_question_approves_nothing(one):
    def type_ahead(request):
        terminal.type("y\n")
        terminal.pause()
        return call("write_file", path="a.txt", content="x")

    with at_keyboard(one, [type_ahead, say(ANSWER)]) as terminal:
        terminal.expect("You: ")
        terminal.type("Go on.\n")
        terminal.expect("Allow?")
        terminal.type("n\n")
        terminal.expect(ANSWER)
    assert os.listdir(one.workspace) == []


def test_approval_shows_control_characters_as_escapes_and_no_input_is_no(one):
    one.write("a.txt", "old")
    run = one.run(
        call("write_file", path="b.txt", content=HIDDEN),
        call("edit_file", path="a.txt", old_text="old", new_text=HIDDEN),
        call("bash", command=f"touch c #{HIDDEN}ls"),
        say(ANSWER),
    )
    assert run.stderr.count(r"\x1b[2K\r\u202e") == 3
    assert not set(run.stdout + run.stderr) & set("\x1b\r\u202e")
    assert os.listdir(one.workspace) == ["a.txt"] and one.read("a.txt") == b"old"


def test_a_write_refuses_dotenv_and_an_edit_keeps_every_other_byte(one):
    one.refuses("write_file", path=".env", content="x")
    one.write("a.txt", "\ufeff一\r\n二\n")
    one.tool("edit_file", path="a.txt", old_text="二", new_text="三")
    assert one.read("a.txt").decode() == "\ufeff一\r\n三\n"
    assert os.listdir(one.workspace) == ["a.txt"]


@pytest.mark.parametrize("typed", ["y", "Y", "yes", " Yes ", "", "n", "yes, but not now"])
def test_only_a_plain_yes_approves_and_the_question_is_on_stderr(one, typed):
    run = one.run(call("write_file", path="a.txt", content="x"), say(ANSWER), typed=[typed])
    assert (one.workspace / "a.txt").exists() == (typed in ["y", "Y", "yes", " Yes "])
    assert run.stdout == f"{ANSWER}\n" and "Allow?" in run.stderr
