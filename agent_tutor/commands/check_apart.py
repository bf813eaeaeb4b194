"""Judges the reader's code in a process of its own.

The engine stops the program's loops, and answers its SDK. This covers the rest: a call that
blocks, `os._exit`, and a connection that the program makes by some other way.
"""

import dataclasses
import faulthandler
import importlib
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from agent_tutor import course, exercises
from agent_tutor.exercises import judge
from agent_tutor.exercises.exercise import Code
from agent_tutor.exercises.verdict import Verdict
from agent_tutor.host import start
from agent_tutor.language import _

SECONDS = 10  # a check needs about one, but a slow computer must not fail a right answer
_ANSWER, _VERDICT = "answer.txt", "verdict.json"
_REFUSED = (
    "socket.connect",
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "socket.sendto",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
)


def judge_apart(exercise: Code, source: str) -> Verdict:
    judge.require_packages(exercise)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer, verdict = Path(folder, _ANSWER), Path(folder, _VERDICT)
        answer.write_bytes(source.encode())
        command = [sys.executable, "-m", __name__, exercise.name, str(SECONDS), folder]
        env = start.environment({"TMPDIR": folder})  # so its files go too, if it is killed
        done = start.Program(command, env, course.PACKAGE.parent).run(capture=True)
        if verdict.exists():
            return Verdict(**json.loads(verdict.read_bytes()))
    errors = done.stderr.decode(errors="replace")
    if "Timeout (" in errors:  # faulthandler's report, with the innermost line first
        line = re.search(rf'program.{re.escape(exercise.file)}", line (\d+)', errors)
        return _took_too_long(line[1] if line else "?")
    return _ended_abruptly(done.returncode, errors)


def _took_too_long(line: str) -> Verdict:
    return Verdict(
        passed=False,
        expected=_("Your program comes to an end."),
        happened=_(
            "After {seconds} seconds it was still at line {line}, so the check stopped it."
        ).format(seconds=SECONDS, line=line),
        advice=_(
            "See whether that line waits for something that never comes, or does work that has no "
            "end."
        ),
    )


def _ended_abruptly(status: int, errors: str) -> Verdict:
    return Verdict(
        passed=False,
        expected=_("Your program ends by reaching its last line, or with `sys.exit`."),
        happened=_("Python itself ended, with status {status}, before the check was done.").format(
            status=status
        ),
        advice=_("If you use `os._exit`, use `sys.exit` instead."),
        screen="\n".join(errors.splitlines()[-judge.SCREEN_LINES :]),
    )


def _refuse(event: str, _arguments: object) -> None:
    if event in _REFUSED:
        raise PermissionError(_("During a check, a program has no network and runs no commands."))


def _main(name: str, seconds: str, folder: str) -> None:
    exercise = exercises.find(name)
    for package in exercise.packages:
        importlib.import_module(package)  # the first time can be very slow, so it is not timed
    faulthandler.dump_traceback_later(float(seconds), exit=True)
    sys.addaudithook(_refuse)
    judged = judge.judge(exercise, Path(folder, _ANSWER).read_bytes().decode())
    Path(folder, _VERDICT).write_bytes(json.dumps(dataclasses.asdict(judged)).encode())
    os._exit(0)  # without waiting for a thread that the program has left running


if __name__ == "__main__":
    _main(*sys.argv[1:])
