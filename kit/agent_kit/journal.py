"""A list of the calls that were carried out for the current question.

A question that gets no answer is dropped from the history, but what its calls did is not undone.
The user has to know about those calls: asked again, the model would repeat them.
"""

import contextlib
from collections.abc import Iterator

from agent_kit.terminal import note
from agent_kit.tools.errors import Malformed, NotAllowed, NotApplicable

_READ_ONLY_TOOLS = {"read_file"}  # to repeat these does no harm, so they are not listed

_entries: list[str] = []


def add(tool_name: str, description: str) -> None:
    """Record a call that was carried out."""
    if tool_name not in _READ_ONLY_TOOLS:
        _entries.append(description)


@contextlib.contextmanager
def add_if_unfinished(tool_name: str, description: str) -> Iterator[None]:
    """Use in a `with` around a tool's code. A call that stops halfway may have done some work."""
    try:
        yield  # the body of the `with` runs here
    except (Malformed, NotApplicable, NotAllowed):
        raise  # a tool raises these to refuse a call, before it has changed anything
    except BaseException:  # a crash, or Ctrl-C
        add(tool_name, f"{description} (started, but did not finish)")
        raise


def report() -> None:
    """Tell the user what was carried out, if anything was."""
    if not _entries:
        return
    with contextlib.suppress(OSError):  # we may be stopping because the terminal was closed
        note("[notice] These calls were already carried out, and are not undone:")
        for entry in _entries:
            note(f"         {entry}")
        note("         If you ask again, the model may repeat them.")


def clear() -> None:
    """Start an empty list, for a new question."""
    _entries.clear()
