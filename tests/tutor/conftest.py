import os
import subprocess
import sys
from pathlib import Path

import pytest

from agent_tutor import course
from agent_tutor.__main__ import main
from tests.grader.harness import PATIENCE, ROOT, clean_environment
from tests.grader.in_process import run_main


@pytest.fixture
def tutor(capsys, monkeypatch, tmp_path, copies, dead_end):
    """Runs a command in-process, in an empty folder, where the reader's .env cannot be found."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(course, "KIT", copies["kit"])
    for folders in (course.CHAPTERS, course.EXTRAS, course.FOLDERS):
        for name in folders:
            monkeypatch.setitem(folders, name, copies[name])
    env = clean_environment(dead_end)
    for name in os.environ.keys() - env.keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("HTTPS_PROXY", env["HTTPS_PROXY"])

    def run(*arguments, status=0):
        code = main([str(argument) for argument in arguments])
        output = capsys.readouterr()
        assert code == status, output
        return output

    return run


@pytest.fixture
def spawn(tmp_path, dead_end):
    """Runs a command as a process, with stdout and stderr together."""

    def run(*arguments, typed="", status=0, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "agent_tutor", *arguments],
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            cwd=tmp_path,
            env=clean_environment(dead_end, ROOT) | (env or {}),
            timeout=PATIENCE,
        )
        assert status in (None, done.returncode), done.stdout
        return done.stdout

    return run


@pytest.fixture
def quick_chapters(monkeypatch):
    """Chapters that a command starts run in-process. Any other process is started as usual."""
    real = subprocess.run

    def run(command, **options):
        if not str(command[1]).endswith("main.py"):
            return real(command, **options)
        folder, typed = Path(command[1]).parent, options.get("input", b"")
        code, out, err = run_main(
            folder, command[2:], typed, options["env"], options["cwd"], Path(command[1]).name
        )
        return subprocess.CompletedProcess(command, code, out, err)

    monkeypatch.setattr(subprocess, "run", run)
