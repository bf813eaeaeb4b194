"""Running a tool's code to its end: here, or in a thread of its own if the table asks for that.

A thread is not the default, because some things work only in the thread that made them. A
connection of sqlite3 is one.
"""

import contextvars
import inspect
import threading
import time
from collections.abc import Callable


class StillRunning(Exception):
    """We have stopped waiting for a tool. Python has no way to stop the tool itself."""


class Job:
    """Starts `work` at once. wait() gives what it returned, or raises what it raised."""

    def __init__(self, work: Callable[[], object], timeout: float | None, parallel: bool) -> None:
        self.seconds = 0.0
        self._timeout = timeout
        self._started = time.perf_counter()
        self._done = threading.Event()
        self._returned: object = None
        self._error: BaseException | None = None
        if timeout is None and not parallel:
            self._run(work)
            return
        # The copy lets the tool see what its caller sees, such as Flask's `request`.
        # A daemon thread does not keep the program from ending.
        run_in_copy = contextvars.copy_context().run
        threading.Thread(target=run_in_copy, args=(self._run, work), daemon=True).start()

    def _run(self, work: Callable[[], object]) -> None:
        try:
            self._returned = _run_to_end(work())
        except BaseException as error:  # Ctrl-C too. wait() raises it again.
            self._error = error
        self.seconds = time.perf_counter() - self._started
        self._done.set()

    def wait(self) -> object:
        while not self._done.wait(0.02):  # in short steps, because on Windows a wait ignores Ctrl-C
            waited = time.perf_counter() - self._started
            if self._timeout is not None and waited > self._timeout:
                self.seconds = waited
                raise StillRunning(
                    f"The tool timed out after {self._timeout:g} s, and may still be running. "
                    "Do not repeat the call before you have checked what it did."
                )
        if self._error:
            raise self._error
        return self._returned


def _run_to_end(returned: object) -> object:
    """The real result of a function. What it yields becomes a list.

    To call a function that has `async def` or `yield` does not run its body. The call returns an
    object, and the body runs only when something awaits that object or loops over it.
    """
    if inspect.isgenerator(returned):
        return list(returned)
    if inspect.isawaitable(returned) or inspect.isasyncgen(returned):
        from agent_kit.tools.async_tools import wait_for  # this import makes the event loop

        return wait_for(returned)
    return returned
