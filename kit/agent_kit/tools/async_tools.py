"""Getting the result of a tool that is written with `async def` or `yield`.

To call such a function does not run its body. It returns an object, such as a coroutine or a
generator, and the body runs only when something awaits that object or loops over it.
"""

import asyncio
import atexit
import contextlib
import functools
import inspect
from collections.abc import AsyncIterator, Awaitable


def run_to_end(returned: object) -> object:
    """The real result, given what a tool's function returned. What it yields becomes a list."""
    if inspect.isawaitable(returned):
        return _wait_for(returned)
    if inspect.isasyncgen(returned):
        return _wait_for(_collect(returned))
    if inspect.isgenerator(returned):
        return list(returned)
    return returned


async def _collect(generator: AsyncIterator[object]) -> list[object]:
    return [item async for item in generator]


def _wait_for(awaitable: Awaitable[object]) -> object:
    """Run async code from ordinary code. An event loop runs it, as a task that we can cancel."""
    loop = _event_loop()
    task = asyncio.ensure_future(awaitable, loop=loop)
    try:
        return loop.run_until_complete(task)
    except asyncio.CancelledError as error:  # `except Exception` would not catch this one
        raise RuntimeError("The tool was cancelled before it finished") from error
    finally:
        if not task.done():
            # Ctrl-C. Cancel the tool now, or it would wake up during the next call.
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError, Exception):
                loop.run_until_complete(task)  # lets its `finally` blocks run


@functools.cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One loop for all calls. asyncio.run() would close it, and break a tool's open connections."""
    loop = asyncio.new_event_loop()
    atexit.register(loop.close)
    return loop
