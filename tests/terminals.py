"""Drives a program through a pseudo-terminal, as a person at a keyboard would."""

import contextlib
import os
import select
import subprocess
import time

from tests.forked import Forked
from tests.harness import PATIENCE, ROOT


class Terminal:
    def __init__(self, fd, process):
        self.fd, self.process, self.screen, self.seen = fd, process, b"", 0

    def type(self, keys):
        data = keys.encode()
        while data:  # a long paste waits for room, while the program's echo is read
            if select.select([], [self.fd], [], 0)[1]:
                data = data[os.write(self.fd, data[:1024]) :]
            else:
                self.read()

    def pause(self):
        """Longer than any gap inside a paste."""
        time.sleep(0.2)

    def close(self):
        os.dup2(null := os.open(os.devnull, os.O_RDWR), self.fd)
        os.close(null)

    def interrupt(self):
        time.sleep(0.1)  # readline misses a signal that comes between its prompt and its wait
        self.type("\x03")

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE
        while (found := self.screen.find(text.encode(), self.seen)) < 0:
            assert time.monotonic() < deadline and self.read(), self.lacking(repr(text))
        self.seen = found + len(text.encode())

    def lacking(self, what):
        shown = self.screen[-200:].decode(errors="replace")
        return f"{what} was due, and the terminal ends in {shown!r}"

    def read(self):
        """False once the program has ended, and all is read."""
        if not select.select([self.fd], [], [], 0.01)[0]:
            return self.process.poll() is None
        try:
            data = os.read(self.fd, 65536)
        except OSError:
            return False
        self.screen += data
        return bool(data)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.lacking("a move on")
            self.read()

    def finish(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.read():
            pass
        return self.process.returncode


def without_readline(agent):
    shadow = agent.write("../python/readline.py", "raise ImportError").parent
    return {"PYTHONPATH": f"{shadow}{os.pathsep}{ROOT / 'tests/startup'}"}


def with_readline_loaded(agent):
    """As on Windows, where the line editor is there whether or not stdin is a terminal."""
    return {"PYTHONPATH": str(agent.write("../python/sitecustomize.py", "import readline").parent)}


@contextlib.contextmanager
def at_keyboard(agent, script, *flags, env=None):
    with (
        agent.serve(script, {"LC_ALL": "C.UTF-8", "TERM": "xterm", **(env or {})}) as environment,
        terminal(
            [*agent.command, *flags],
            agent.ours and not agent.spawn,
            env=environment,
            cwd=agent.workspace,
        ) as screen,
    ):
        agent.given = f"arguments {list(flags)}, on a terminal"
        yield screen


@contextlib.contextmanager
def terminal(command, fork=False, **options):
    import fcntl
    import signal
    import termios

    def take_over():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        for number in [signal.SIGINT, signal.SIGHUP]:  # `&` and nohup hand down "ignore"
            signal.signal(number, signal.SIG_DFL)

    ours, theirs = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    if fork:
        process = Forked(command[1:], os.ttyname(theirs), options["env"], options["cwd"])
    else:
        process = subprocess.Popen(
            command, start_new_session=True, preexec_fn=take_over, **streams, **options
        )
    try:
        yield Terminal(ours, process)
    finally:
        process.kill()
        process.wait()
        os.close(theirs)
        os.close(ours)
