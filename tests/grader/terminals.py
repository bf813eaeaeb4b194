"""Drives a program through a pseudo-terminal, as a person at a keyboard would."""

import contextlib
import os
import select
import time

from agent_tutor.host.start import Program
from agent_tutor.language import _
from tests.grader import processes
from tests.grader.harness import PATIENCE, ROOT


class Terminal:
    def __init__(self, fd, process, limit):
        self.fd, self.process, self.screen, self.seen = fd, process, b"", 0
        self.limit = limit  # seconds to wait for each thing

    def type(self, keys):
        data, deadline = keys.encode(), processes.Deadline(self.limit)
        while data:  # a long paste waits for room, while the program's echo is read
            if select.select([], [self.fd], [], 0)[1]:
                data = data[os.write(self.fd, data[:1024]) :]
            else:
                alive = self.read() and not deadline.passed()
                assert alive, self.explained(_("Your program should read what is typed."))

    def pause(self):
        """Longer than any gap inside a paste."""
        time.sleep(0.2)

    def close(self):
        os.dup2(null := os.open(os.devnull, os.O_RDWR), self.fd)
        os.close(null)

    def interrupt(self):
        time.sleep(0.1)  # readline misses a signal that comes between its prompt and its wait
        self.type("\x03")

    def expect(self, text, unless=None):
        """Waits for `text`. If `unless` is shown first, there is no need to wait any longer."""
        deadline = processes.Deadline(self.limit)
        wanted = _("Your program should show {text}.").format(text=repr(text))
        while (found := self.screen.find(text.encode(), self.seen)) < 0:
            too_late = unless and unless.encode() in self.screen[self.seen :]
            assert not too_late and not deadline.passed() and self.read(), self.explained(wanted)
        self.seen = found + len(text.encode())

    def explained(self, wanted):
        shown = repr(self.screen[-200:].decode(errors="replace"))
        return f"{wanted} " + _("The last thing on the terminal is {text}.").format(text=shown)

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

    def wait_until(self, condition, wanted=None):
        deadline = processes.Deadline(self.limit)
        wanted = wanted or _("Your program should go on to its next step.")
        while not condition():
            alive = self.read() or self.process.poll() is None
            assert (alive and not deadline.passed()) or condition(), self.explained(wanted)

    def finish(self):
        self.wait_until(lambda: self.process.poll() is not None, _("Your program should end."))
        while self.read():
            pass
        return self.process.returncode


def without_readline(agent):
    shadow = agent.write("../python/readline.py", "raise ImportError").parent
    return {"PYTHONPATH": f"{shadow}{os.pathsep}{ROOT / 'tests/grader/startup'}"}


def with_readline_loaded(agent):
    """As on Windows, where the line editor is there whether or not stdin is a terminal."""
    return {"PYTHONPATH": str(agent.write("../python/sitecustomize.py", "import readline").parent)}


@contextlib.contextmanager
def at_keyboard(agent, script, *flags, env=None):
    with (
        agent.serve(script, {"LC_ALL": "C.UTF-8", "TERM": "xterm", **(env or {})}) as environment,
        terminal([*agent.command, *flags], environment, agent.workspace, agent.limit) as screen,
    ):
        agent.given = _("command line {arguments}, on a terminal").format(arguments=list(flags))
        yield screen


@contextlib.contextmanager
def terminal(command, env, cwd, limit=PATIENCE, stdin=None, stdout=None):
    """`stdin` or `stdout` may be an open file, which takes the terminal's place there."""
    import fcntl
    import signal
    import termios

    def take_over():
        fcntl.ioctl(2, termios.TIOCSCTTY, 0)
        for number in [signal.SIGINT, signal.SIGHUP]:  # `&` and nohup hand down "ignore"
            signal.signal(number, signal.SIG_DFL)

    ours, theirs = os.openpty()
    streams = [file.fileno() if file else theirs for file in (stdin, stdout, None)]
    process = processes.begin(Program(command, env, cwd), streams, preexec_fn=take_over)
    try:
        yield Terminal(ours, process, limit)
    finally:
        processes.end(process)
        os.close(theirs)
        os.close(ours)
