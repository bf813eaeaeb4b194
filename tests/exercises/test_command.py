"""`check`, as a reader uses it."""

import json
import shutil
import socket
import sys
from pathlib import Path

import pytest

from agent_tutor import course, exercises, language
from agent_tutor.__main__ import main
from agent_tutor.commands import check as command
from agent_tutor.commands import check_apart
from agent_tutor.exercises import judge, progress, sources
from agent_tutor.exercises.edits import above
from tests.exercises.test_checks import CHINESE

STORED = Path(__file__).parent.parent / "data/progress-v1.jsonl"


@pytest.fixture
def check_in_a_process(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(language.SETTING, raising=False)

    def run(*words, status=1):
        code = main(["check", *words])
        output = "".join(capsys.readouterr())
        assert code == status, output
        return output

    return run


@pytest.fixture
def check(check_in_a_process, monkeypatch):
    """The same, but quicker: the answer is judged in this process."""
    monkeypatch.setattr(command, "judge_apart", judge.judge)
    return check_in_a_process


def solved(name, *edits):
    exercise = exercises.find(name)
    return sources.edited(exercise, [*exercise.solution, *edits])


def save(name, text):
    Path(name).write_bytes(text.encode())


def test_with_no_arguments_it_leads_from_one_exercise_to_the_next(check):
    assert "check ch00.1 X" in check()
    assert "It is not A." in check("ch00.1", "A")
    assert "Next: python -m agent_tutor check ch00.2" in check("ch00.1", "C", status=0)

    output = check()
    assert exercises.find("ch00.2").task in output and "[x] ch00.1  [ ] ch00.2" in output
    assert "Expected: " in output and "Got: " in output and "Try: " in output
    assert course.read(Path("my_ch00_2.py")) == sources.start(exercises.find("ch00.2"))

    save("my_ch00_2.py", solved("ch00.2"))
    assert "Done: 2 of 15" in check(status=0)
    assert check().startswith("ch00.3")


def test_it_goes_on_with_the_exercise_and_the_file_that_were_checked_last(check):
    save("第二次 try.py", sources.start(exercises.find("ch04.2")))
    check("ch04.2", "第二次 try.py")
    save("第二次 try.py", solved("ch04.2"))
    assert "check ch04.3" in check(status=0)
    assert not Path("my_ch04_2.py").exists()


def test_it_comes_back_to_what_was_skipped_and_then_says_that_all_is_done(check):
    for exercise in exercises.all_exercises()[1:]:
        progress.record(exercise.name, True, None)
    assert check().startswith("ch00.1")
    check("ch00.1", "C", status=0)
    assert "You have done every exercise." in check(status=0)


def test_after_the_chapters_it_says_so_and_starts_no_extra_by_itself(check):
    for chapter in course.CHAPTERS:
        for exercise in exercises.exercises_of(chapter):
            progress.record(exercise.name, True, None)
    assert "all the exercises of the five chapters" in check(status=0)
    assert not list(Path().glob("my_*.py"))
    assert "Traceback" not in check("structured.1")
    assert check().startswith("structured.1")


def test_an_exercise_stays_done_after_a_later_experiment(check):
    check("ch00.1", "C", status=0)
    assert "Done: 1 of 15" in check("ch00.1", "A")


@pytest.mark.parametrize("work", ["", "half = (", "print('mine')\n"])
def test_it_never_replaces_the_readers_file(check, work):
    save("my_ch02_2.py", work)
    for words in [["ch02.2"], [], ["--lang", "zh"]]:
        check(*words)
    check("--solution", status=0)
    assert Path("my_ch02_2.py").read_bytes() == work.encode()


def test_a_program_of_several_files_gets_a_folder_and_keeps_what_is_in_it(check, monkeypatch):
    real = course.files
    monkeypatch.setattr(course, "files", lambda name: real(name) | {"a.py": b"", "b.py": b""})
    course.write({"a.py": b"mine"}, Path("my_ch02_2"))
    check("ch02.2")
    assert sorted(file.name for file in Path("my_ch02_2").iterdir()) == ["a.py", "b.py", "main.py"]
    assert Path("my_ch02_2/a.py").read_bytes() == b"mine"
    save("my_ch02_2/main.py", solved("ch02.2"))
    check("ch02.2", "my_ch02_2", status=0)


def test_help_comes_in_two_steps_and_is_not_progress(check):
    assert "message.tool_calls:" not in check("ch02.2", "--nudge", status=0)
    assert "+    for call in message.tool_calls:" in check("ch02.2", "--solution", status=0)
    assert "The answer is D." in check("ch01.1", "--solution", status=0)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("typed", ["c", " C. ", "Ｃ", "（C）"])
def test_at_a_terminal_it_asks_for_the_letter(check, monkeypatch, typed):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: typed)
    assert "Right!" in check("CH00.1", status=0)


def test_in_chinese_the_file_the_verdict_and_the_next_command_are_chinese(check):
    output = check("--lang", "zh", "ch02.2")
    assert "期望：" in output and "check --lang zh ch02.2 --nudge" in output
    assert CHINESE.search(course.read(Path("my_ch02_2.py")).splitlines()[0])


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["ch04"], "Choose from ch04.1, ch04.2, ch04.3."),
        (["../x.1"], "there is no exercise '../x.1'"),
        (["ch04.2", "lost.py"], "cannot find lost.py"),
        (["ch01.1", "110"], "one letter: A, B, C, D"),
    ],
)
def test_a_mistake_in_the_command_is_no_verdict(check, words, says):
    assert says in check(*words, status=2)
    assert list(Path().iterdir()) == []


def test_a_file_with_a_bom_and_windows_line_ends_is_the_same_answer(check):
    save("right.py", "\ufeff" + solved("ch02.2").replace("\n", "\r\n"))
    check("ch02.2", "right.py", status=0)
    save("wrong.py", "\ufeffa = 1\r\nb = c\r\n")
    assert "line 2 (`b = c`)" in check("ch02.2", "wrong.py")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_file_in_another_encoding_names_the_cause(check, encoding):
    Path("mine.py").write_bytes("print('煎饼')".encode(encoding))
    assert "save it as UTF-8" in check("ch02.2", "mine.py", status=2)


def test_what_the_program_printed_cannot_control_the_terminal(check):
    save("mine.py", r"print('\x1b[2J'); raise ValueError('\x1b[2J')")
    assert "\x1b" not in check("ch02.2", "mine.py")


# Progress


@pytest.mark.parametrize(("start", "line_end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_progress_in_format_1_opens_whole(check, start, line_end):
    lines = STORED.read_bytes().splitlines()
    progress.FILE.write_bytes(start + line_end.join(lines) + line_end)
    assert progress.load() == progress.Progress(
        done={"ch00.1", "ch00.2"},
        latest="ch02.2",
        files={"ch00.2": "my_ch00_2.py", "ch02.2": "练习/try2.py"},
    )
    course.write({"练习/try2.py": solved("ch02.2").encode()}, Path())
    assert "Done: 3 of 15" in check(status=0)


@pytest.mark.parametrize("damage", [b'{"version": 1, "exer', b"\xff\x00\xfe", b"[1]", b"[" * 10**5])
def test_a_damaged_line_costs_nothing_else(check, damage):
    before = STORED.read_bytes() + damage
    progress.FILE.write_bytes(before)
    output = check("ch01.1", "D", status=0)
    assert "Line 7 of my_progress.jsonl cannot be read" in output and "Done: 3 of 15" in output
    assert progress.FILE.read_bytes().startswith(before)
    assert progress.load().done == {"ch00.1", "ch00.2", "ch01.1"}


def test_progress_may_name_an_exercise_or_a_file_that_is_gone(check):
    shutil.copy(STORED, progress.FILE)
    assert "Made your starting file, my_ch02_2.py" in check()
    progress.record("gone.1", True, None)
    assert "Done: 2 of 15" in check()


def test_each_check_adds_one_line_in_the_documented_form(check):
    check("ch02.2")
    check("ch00.1", "C", status=0)
    assert list(map(json.loads, progress.FILE.read_bytes().splitlines())) == [
        {"version": 1, "exercise": "ch02.2", "passed": False, "file": "my_ch02_2.py"},
        {"version": 1, "exercise": "ch00.1", "passed": True},
    ]


def test_the_verdict_stands_if_progress_cannot_be_saved(check, monkeypatch):
    def full_disk(*_arguments):
        raise OSError("No space left")

    monkeypatch.setattr(progress, "record", full_disk)
    assert "could not be saved: No space left" in check("ch00.1", "C", status=0)


# The process of its own

TRIES_TO_CONNECT = """
import urllib.request
assert "sk-real" not in str([settings, dotenv, os.environ])
open("left.txt", "w").close()
try:
    urllib.request.urlopen("{url}", timeout=1)
except OSError as error:
    assert "no network" in str(error), error
client = OpenAI(base_url="{url}", api_key="sk-typed-into-the-file")
"""


def test_a_check_reaches_no_provider_and_none_of_the_readers_files(
    check_in_a_process, monkeypatch, tmp_path
):
    with socket.create_server(("127.0.0.1", 0)) as provider:
        url = f"http://127.0.0.1:{provider.getsockname()[1]}/v1"
        real = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "sk-real", "OPENAI_MODEL": "real"}
        for name, value in real.items():
            monkeypatch.setenv(name, value)
        save(".env", "".join(f"{name}={value}\n" for name, value in real.items()))
        # As on Windows, where the temporary folder is inside the reader's own.
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
        code = TRIES_TO_CONNECT.format(url=url)
        save("mine.py", solved("ch01.3", above("response = client", code)))

        assert "Right!" in check_in_a_process("ch01.3", "mine.py", status=0)
        provider.setblocking(False)
        with pytest.raises(BlockingIOError):  # nobody has connected
            provider.accept()
    assert {file.name for file in Path().iterdir()} == {".env", "mine.py", "my_progress.jsonl"}


def test_a_line_that_waits_for_ever_is_stopped(check_in_a_process, monkeypatch):
    monkeypatch.setattr(check_apart, "SECONDS", 2)
    save("mine.py", "import queue\nqueue.Queue().get()\n")
    assert "it was still at line 2" in check_in_a_process("ch01.3", "mine.py")


def test_a_program_that_ends_python_with_0_has_not_passed(check_in_a_process):
    save("mine.py", "import os\nos._exit(0)\n")
    assert "Python itself ended, with status 0" in check_in_a_process("ch01.3", "mine.py")
