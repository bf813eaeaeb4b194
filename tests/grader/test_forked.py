"""A forked program does what a real process does, and a hang is told from slow work."""

import os
import shutil
import sys
import time

import pytest

from agent_tutor.host.start import Program
from tests.grader import forked, processes
from tests.grader.harness import PATIENCE, ROOT, clean_environment, needs_posix
from tests.grader.terminals import terminal

pytestmark = needs_posix
STREAMS = """
import sys
for s in (sys.stdin, sys.stdout, sys.stderr):
    print(s.name, s.mode, s.encoding, s.errors, s.line_buffering, s.write_through, s.isatty())
    print(type(s.buffer), s.fileno(), s.seekable())
"""
PROGRAMS = {
    "names": "import sys; print(sorted(globals()), __file__, __name__, sys.argv, sys.path)",
    "environment": "import os; print(sorted(os.environ.items()), os.getcwd())",
    "no SDK until it is imported": "import sys; print({'openai', 'pydantic'} & set(sys.modules))",
    "open files": "import os; print(os.open(os.devnull, os.O_RDONLY))",
    "streams": STREAMS,
    "stdin": "import sys; print(repr(input('? ')), repr(sys.stdin.read()))",
    "a missing flush": "import os; print('second'); os.write(1, b'first')",
    "a lost buffer": "import os; print('lost'); os._exit(4)",
    "exit with a number": "raise SystemExit(3)",
    "exit with a message": "raise SystemExit('No key.')",
    "traceback": "def f():\n    1 / 0\nf()",
    "syntax error": "print(",
    "own excepthook": "import sys; sys.excepthook = lambda *e: print(e[2].tb_lineno); 1 / 0",
    "Ctrl-C": "raise KeyboardInterrupt",
    "SIGTERM": "import os; os.kill(os.getpid(), 15)",
    "atexit": "import atexit; atexit.register(print, 'last'); print('first')",
    "a thread": "import threading; threading.Timer(0.1, print, ['late']).start()",
    "a file left open": "file = open(1, 'w', closefd=False); file.write('kept')\ndef f(): pass",
    "a child": "import subprocess; print(subprocess.run(['sh', '-c', 'exit 5']).returncode)",
    "a dataclass": "import dataclasses, pickle\n@dataclasses.dataclass\nclass A: x: 'int'\n"
    "print(pickle.loads(pickle.dumps(A(1))))",
    "source in GBK": "# coding: gbk\nprint('煎饼')".encode("gbk"),
}


@pytest.fixture
def both(tmp_path, dead_end, monkeypatch):
    """Runs a source as a fork and as a real process. Returns what both did, and whether the
    first really was a fork."""
    monkeypatch.setattr(forked, "is_worth_a_fork", lambda file, source: True)
    file, forks, fork = tmp_path / "agent.py", [], forked.fork

    def noting(*arguments):
        forks.append(fork(*arguments))
        return forks[-1]

    def run(source, env=None, watch=lambda program: processes.run(program, b"a\r\nb", lambda: 60)):
        file.write_bytes(source if isinstance(source, bytes) else source.encode())
        env = clean_environment(dead_end) | {"PYTHONPATH": str(tmp_path / "lib")} | (env or {})
        results = []
        for enabled in [True, False]:
            monkeypatch.setattr(forked, "enabled", enabled)
            results.append(watch(Program([sys.executable, str(file), "-q", "你好"], env, tmp_path)))
        assert results[0] == results[1] and forks[-1] is None
        return results[0], forks[-2] is not None

    monkeypatch.setattr(forked, "fork", noting)
    return run


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_fork_does_what_a_process_does(both, name):
    (status, stdout, stderr), was_forked = both(PROGRAMS[name])
    assert was_forked and (status or stdout or stderr)


@pytest.mark.scores
@pytest.mark.parametrize(
    "env",
    [
        {"PYTHONIOENCODING": "gbk", "PYTHONUNBUFFERED": "1"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    ],
    ids=["gbk", "C"],
)
def test_what_python_reads_as_it_starts_counts(both, env):
    (_, stdout, _), was_forked = both(STREAMS + "print(ascii(sys.argv[1:]))", env)
    assert was_forked and b"utf-8" not in stdout


def test_a_terminal_is_the_programs_own(both):
    def watch(program):
        with terminal(program.command, program.env, program.cwd) as screen:
            screen.expect("ready")
            screen.interrupt()
            return screen.finish(), screen.screen.partition(b"ready")[0]

    source = STREAMS + "import time; open('/dev/tty').close(); print('ready'); time.sleep(30)"
    (status, _), was_forked = both(source, watch=watch)
    assert was_forked and status == -2


def test_an_edit_between_two_runs_counts(both):
    assert [both(f"print({number})")[0][1] for number in (1, 2)] == [b"1\n", b"2\n"]


@pytest.mark.scores
def test_the_sdk_is_ready_unless_its_import_would_go_differently(both, tmp_path):
    note = "open('ready', 'a').write(str('openai.resources.chat.chat' in sys.modules) + ' ')\n"
    source = "import logging, os, sys, pydantic\n{}\nimport openai\n" + note
    source += (
        "same = issubclass(openai.BaseModel, pydantic.BaseModel)\n"
        "print(logging.getLogger('openai').level, same)"
    )
    assert both(source.format(""))[0][1] == b"0 True\n"
    assert both(source.format("os.environ['OPENAI_LOG'] = 'debug'"))[0][1] == b"10 True\n"
    assert (tmp_path / "ready").read_text().split() == ["True", "False", "False", "False"]


@pytest.mark.parametrize("name", ["random.py", "openai.py", "lib/email/__init__.py"])
def test_a_readers_module_hides_the_one_that_was_preloaded(both, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("raise SystemExit('mine')")
    assert both("import random, email, openai")[0] == (1, b"", b"mine\n")


def test_a_folder_that_the_program_adds_to_its_path_hides_it_too(both, tmp_path):
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor/openai.py").write_text("print('mine')")
    source = "import sys; sys.path.insert(0, 'vendor'); import openai"
    assert both(source) == ((0, b"mine\n", b""), True)


def test_sitecustomize_runs_first(both, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/sitecustomize.py").write_text("print('first')")
    assert both("print('second')") == ((0, b"first\nsecond\n", b""), True)


def test_only_our_python_with_no_flags_on_a_program_with_the_sdk_is_forked(tmp_path, monkeypatch):
    monkeypatch.setattr(forked, "enabled", True)
    file, other = tmp_path / "agent.py", tmp_path / "python"
    other.symlink_to(sys.executable)  # as in another virtual environment
    file.write_text("import json")
    assert not forked.can_fork([sys.executable, str(file)])
    file.write_text("from openai import OpenAI")
    assert forked.can_fork([sys.executable, str(file)])
    assert not forked.can_fork([str(other), str(file)])
    assert not forked.can_fork([sys.executable, "-u", str(file)])


def test_the_sdk_may_be_imported_deep_inside_a_package(tmp_path, monkeypatch):
    monkeypatch.setattr(forked, "enabled", True)
    (tmp_path / "llm").mkdir()
    (tmp_path / "llm/__init__.py").write_text("def connect():\n    from llm import client")
    (tmp_path / "llm/client.py").write_text("import openai")
    (tmp_path / "agent.py").write_text("import llm")
    assert forked.can_fork([sys.executable, str(tmp_path / "agent.py")])
    assert forked.can_fork([sys.executable, str(ROOT / "kit/main.py")])


@pytest.mark.parametrize(
    "source, error",
    [
        ("import urllib; urllib.request.urlopen", b"AttributeError"),
        ("import urllib.parse; urllib.request.urlopen", b"AttributeError"),
        ("import email as mail; mail.message.Message", b"AttributeError"),
        ("import importlib; importlib.metadata.version", b"AttributeError"),
        ("import urllib.request; urllib.request.urlopen", b""),
    ],
)
def test_a_forgotten_import_is_not_made_good_by_the_sdk(tmp_path, dead_end, source, error):
    (tmp_path / "agent.py").write_text(f"{source}\nimport openai")
    command = [sys.executable, str(tmp_path / "agent.py")]
    program = Program(command, clean_environment(dead_end), tmp_path)
    status, _, stderr = processes.run(program, b"", lambda: PATIENCE)
    assert error in stderr and status == (1 if error else 0)


def test_a_hung_program_is_killed_with_its_commands(tmp_path):
    beat = "(while true; do echo >> beat; sleep 0.02; done) & echo waiting >&2; wait"
    with pytest.raises(processes.Hung, match="still running") as hung:
        processes.run(Program([shutil.which("sh"), "-c", beat], cwd=tmp_path), b"", lambda: 0.5)
    size = os.path.getsize(tmp_path / "beat")
    time.sleep(0.2)
    assert hung.value.stderr == b"waiting\n" and os.path.getsize(tmp_path / "beat") == size


def test_a_busy_machine_or_a_slow_start_gets_more_time(monkeypatch):
    assert processes.hang_limit(0.1) < 7 < PATIENCE < processes.hang_limit(15)
    for slowdown, passed in [(1, True), (4, False)]:
        monkeypatch.setattr(processes, "slowdown", lambda slowdown=slowdown: slowdown)
        deadline = processes.Deadline(100)
        deadline.began -= 101
        assert deadline.passed() == passed
