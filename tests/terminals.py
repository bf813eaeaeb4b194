"""Drives a program through a pseudo-terminal, as a person at a keyboard would."""

import contextlib
import os
import select
import subprocess
import time

from tests.harness import PATIENCE


class Terminal:
    def __init__(self, fd, process):
        self.fd, self.process, self.screen, self.seen = fd, process, b"", 0

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def interrupt(self):
        time.sleep(0.1)  # readline misses a signal that comes between its prompt and its wait
        self.type("\x03")

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE
        while (found := self.screen.find(text.encode(), self.seen)) < 0:
            assert time.monotonic() < deadline and self.read(), f"no {text!r} in {self.screen!r}"
        self.seen = found + len(text.encode())

    def read(self):
        """False once the program has closed the terminal."""
        if not select.select([self.fd], [], [], 0.05)[0]:
            return True
        try:
            data = os.read(self.fd, 65536)
        except OSError:
            return False
        self.screen += data
        return bool(data)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"still waiting, at {self.screen[-200:]!r}"
            self.read()

    def finish(self):
        self.wait_until(lambda: self.process.poll() is not None)
        return self.process.returncode


@contextlib.contextmanager
def terminal(command, **options):
    import fcntl
    import signal
    import termios

    def take_over():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"

    ours, theirs = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    process = subprocess.Popen(
        command, start_new_session=True, preexec_fn=take_over, **streams, **options
    )
    os.close(theirs)
    try:
        yield Terminal(ours, process)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
