"""Starts a program that is under test, and decides when it has hung."""

import contextlib
import os
import signal
import threading
import time

from agent_tutor.language import _
from tests.grader import forked

PATIENCE = 30  # seconds before a run counts as hung, unless a start was measured
MOST_SLOWDOWN = 5


def hang_limit(start):
    """In seconds, for a program whose simplest run took `start` seconds."""
    return min(6 + 2 * start, 2 * PATIENCE)


def slowdown():
    """How much longer work takes just now than on an idle machine: 1 when a core is free."""
    clock, cpu = time.perf_counter(), time.thread_time()
    while time.thread_time() - cpu < 0.1:
        pass
    return min((time.perf_counter() - clock) / 0.1, MOST_SLOWDOWN)


class Deadline:
    """When its time is up, it looks at how busy the machine is, and may allow more."""

    def __init__(self, seconds):
        self.began, self.seconds, self.extended = time.monotonic(), seconds, False

    def passed(self):
        if time.monotonic() - self.began > self.seconds and not self.extended:
            self.seconds, self.extended = self.seconds * slowdown(), True
        return time.monotonic() - self.began > self.seconds


def begin(program, streams, **options):
    """Starts a `Program` in a session of its own. `options` are for a real process."""
    process = forked.fork(program.command, program.env, program.cwd, streams)
    stdin, stdout, stderr = streams
    return process or program.start(
        stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True, **options
    )


def end(process):
    """Kills a program that is still running, with the commands that it started."""
    if process.poll() is None:
        if os.name == "posix":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()


class Hung(AssertionError):
    def __init__(self, seconds, stderr):
        message = _("Your program should end, but it was still running after {seconds} s.")
        super().__init__(message.format(seconds=round(seconds)))
        self.stderr = stderr


def run(program, typed, limit):
    """Returns the exit status, stdout and stderr. `limit` is a function that gives seconds."""
    (stdin, keyboard), (out, stdout), (err, stderr) = os.pipe(), os.pipe(), os.pipe()
    printed, noted = bytearray(), bytearray()
    jobs = [(feed, (keyboard, typed)), (drain, (out, printed)), (drain, (err, noted))]
    threads = [threading.Thread(target=job, args=args, daemon=True) for job, args in jobs]
    for thread in threads:
        thread.start()
    try:
        process = begin(program, [stdin, stdout, stderr])
    finally:
        for theirs in [stdin, stdout, stderr]:
            os.close(theirs)
    deadline = Deadline(limit())
    try:
        while process.poll() is None or any(thread.is_alive() for thread in threads[1:]):
            deadline.seconds = max(deadline.seconds, limit())
            if deadline.passed():
                raise Hung(deadline.seconds, bytes(noted))
            time.sleep(0.005)
    finally:
        end(process)
    return process.returncode, bytes(printed), bytes(noted)


def feed(pipe, data):
    with contextlib.suppress(OSError), open(pipe, "wb") as file:  # it need not read it all
        file.write(data)


def drain(pipe, collected):
    with open(pipe, "rb", buffering=0) as file:
        while piece := file.read(65536):
            collected += piece
