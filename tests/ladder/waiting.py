"""Things that a program could wait on forever. Each lets go soon, so that a test fails quickly."""

import contextlib
import os
import socket
import threading

from agent_tutor.language import _

GRACE = 2  # seconds that a silent server gives the program to hang up


@contextlib.contextmanager
def _in_background(watch):
    """Runs watch(done) during the block. `done` is an event that is set when the block ends."""
    done = threading.Event()
    thread = threading.Thread(target=watch, args=[done], daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _release(pipe, done):
    """Opens each end of the pipe for a moment. True if a program was waiting at the other end."""
    with contextlib.suppress(OSError):  # this end opens only if there is a reader
        os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
        return True
    with contextlib.suppress(OSError), open(os.open(pipe, os.O_NONBLOCK), "rb", 0) as end:
        done.wait(0.1)
        return end.read(1) != b""  # b"" means that there is no writer
    return False


@contextlib.contextmanager
def named_pipe(path):
    """Makes a named pipe, and fails if the program waits on it during the block."""
    waited = threading.Event()

    def watch(done):
        while not done.wait(0.3):
            if path.is_fifo() and _release(path, done):
                waited.set()

    os.mkfifo(path)
    try:
        with _in_background(watch):
            yield
    finally:
        assert not waited.is_set(), _("Your program opened the named pipe, and waited on it.")


@contextlib.contextmanager
def silent_server():
    """Yields the URL of a server that never answers, and fails if the program keeps waiting."""
    waited = threading.Event()

    def watch(done):
        while not done.is_set():
            with contextlib.suppress(TimeoutError), server.accept()[0] as connection:
                if waited.is_set() or not _hangs_up(connection):
                    waited.set()

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(0.05)
        with _in_background(watch):
            yield f"http://127.0.0.1:{server.getsockname()[1]}/v1"
    message = _("Your program was still waiting for the server after {seconds} seconds.")
    assert not waited.is_set(), message.format(seconds=GRACE)


def _hangs_up(connection):
    connection.settimeout(GRACE)
    try:
        while connection.recv(65536):
            pass
    except OSError as error:
        return not isinstance(error, TimeoutError)
    return True
