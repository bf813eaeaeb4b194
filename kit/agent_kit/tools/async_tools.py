"""Running a tool that is written with `async def`, from ordinary code.

All calls share one event loop. asyncio.run() would close its loop after each call, and break a
tool's open connections. The loop has no thread of its own: a thread that waits for a call runs it,
and so it also runs the calls that other threads are waiting for.
"""

import asyncio
import atexit
import concurrent.futures
import contextlib
import inspect
import threading
from collections.abc import AsyncIterable, Awaitable, Callable
from typing import Any


class _DaemonThreads(concurrent.futures.ThreadPoolExecutor):
    """The threads of asyncio.to_thread. Python's own would keep the program from ending."""

    def submit(
        self, work: Callable[..., Any], /, *args: Any, **options: Any
    ) -> concurrent.futures.Future[Any]:
        future: concurrent.futures.Future[Any] = concurrent.futures.Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(work(*args, **options))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future


_LOOP = asyncio.new_event_loop()
_LOOP.set_default_executor(_DaemonThreads())
_RUNS_THE_LOOP = threading.Lock()  # only one thread at a time can


def wait_for(work: Awaitable[object] | AsyncIterable[object]) -> object:
    if _inside_async_code():
        if inspect.iscoroutine(work):
            work.close()  # or Python warns that it was never awaited
        raise RuntimeError("From async code, use `await asyncio.to_thread(agent.run, question)`")

    future = asyncio.run_coroutine_threadsafe(_result_of(work), _LOOP)
    try:
        _run_loop_until(future)
    finally:
        if not future.done():
            # Ctrl-C. Cancel the tool now, or it would wake up during the next call.
            # The short sleep gives its `finally` blocks time to run.
            future.cancel()
            _run_loop_until(asyncio.run_coroutine_threadsafe(asyncio.sleep(0.05), _LOOP))
    if future.cancelled():
        raise RuntimeError("The tool was cancelled before it finished")
    return future.result()


async def _result_of(work: Awaitable[object] | AsyncIterable[object]) -> object:
    if isinstance(work, Awaitable):
        return await work
    return [item async for item in work]


def _run_loop_until(future: concurrent.futures.Future[object]) -> None:
    while not future.done():
        if _RUNS_THE_LOOP.acquire(timeout=0.005):
            try:
                # The tool's own error stays in the future, and wait_for() raises it.
                with contextlib.suppress(Exception, asyncio.CancelledError):
                    _LOOP.run_until_complete(asyncio.wrap_future(future, loop=_LOOP))
            finally:
                _RUNS_THE_LOOP.release()


def _inside_async_code() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@atexit.register
def _close_loop() -> None:
    if not _LOOP.is_running():  # a tool that timed out may still be using it
        _LOOP.close()
