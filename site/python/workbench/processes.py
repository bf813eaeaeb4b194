"""A browser has no processes or threads. These stand-ins send `bash -c` to an emulated shell."""

import io
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from workbench import project
from workbench.models import Ask


class Process:
    """For subprocess.Popen. The command runs when the program waits for it, to know its limit."""

    pid = 0

    def __init__(self, args: Any, folder: Path, ask: Ask, options: dict[str, Any]) -> None:
        if options.get("shell"):
            self.command = args
        elif list(args[1:2]) == ["-c"] and Path(args[0]).name in ("bash", "sh"):
            self.command = args[2]
        else:
            raise OSError("In the browser, a program can only start `bash -c COMMAND`.")
        self.args, self.folder, self.ask, self.options = args, folder, ask, options
        self.returncode: int | None = None
        self.readers: list[threading.Thread] = []  # they get their turn when the output is there
        self.stdout, self.stderr = (_Pipe(self, name) for name in ["stdout", "stderr"])

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is not None:
            return self.returncode
        self.returncode = -9
        question = {"command": self.command, "folder": str(self.folder), "timeout": timeout}
        done = self.ask({"kind": "shell", "files": project.snapshot(self.folder), **question})
        here = os.getcwd()
        project.restore(self.folder, done["files"])
        os.chdir(here if os.path.isdir(here) else self.folder)
        if self.options.get("stderr") == subprocess.STDOUT:
            done |= {"stdout": done["stdout"] + done["stderr"], "stderr": ""}
        self.stdout.fill(done["stdout"])
        self.stderr.fill(done["stderr"])
        for thread in self.readers:
            thread.run()
        if done["timedOut"]:
            raise subprocess.TimeoutExpired(self.args, timeout or 0)
        self.returncode = int(done["status"])
        return self.returncode

    def communicate(self, _input: object = None, timeout: float | None = None) -> tuple[Any, Any]:
        self.wait(timeout)
        stdout, stderr = self.stdout.read(), self.stderr.read()
        if self.options.get("encoding") or self.options.get("text"):
            return stdout.decode(), stderr.decode()
        return stdout, stderr

    def poll(self) -> int:
        return self.wait()

    def kill(self) -> None:
        """Nothing runs in the background, so there is nothing to stop."""

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_error: object) -> None:
        pass


class _Pipe(io.BytesIO):
    def __init__(self, process: Process, name: str) -> None:
        self.process, self.stream = process, name

    def fill(self, text: str) -> None:
        if self.process.options.get(self.stream) is None:  # it goes to the program's own stream
            getattr(sys, self.stream).write(text)
        self.write(text.encode(errors="replace"))
        self.seek(0)

    def read(self, size: int | None = -1) -> bytes:
        self.process.wait()
        return super().read(size)

    def peek(self) -> bytes:
        self.process.wait()
        return self.getvalue()[self.tell() :]


@contextmanager
def emulated(folder: Path, ask: Ask) -> Iterator[None]:
    started: list[Process] = []
    usual_start = threading.Thread.start

    def popen(args: Any, **options: Any) -> Process:
        started.append(Process(args, folder, ask, options))
        return started[-1]

    def start(thread: threading.Thread) -> None:
        if started and started[-1].returncode is None:
            started[-1].readers.append(thread)
        else:
            usual_start(thread)  # it raises an error that says why it cannot

    stand_ins = {
        "subprocess.Popen": popen,
        "threading.Thread.start": start,
        "threading.Thread.join": lambda thread, timeout=None: None,
        "os.killpg": lambda group, signal: None,
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(mock.patch(name, stand_in, create=True))
        yield
