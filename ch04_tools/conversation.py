"""A conversation: one question after another, each kept whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reply import JSON, NoAnswer
from terminal import ask_until_answered, note


def questions(query: str | None) -> Iterator[str]:
    if query:
        yield query
        return
    note("Type a question, or exit to leave.")
    with suppress(EOFError):
        while (question := ask_until_answered("You: ")).lower() != "exit":
            yield question


@contextmanager
def all_or_nothing(messages: list[JSON], last: bool) -> Iterator[None]:
    """Drop a question that gets no answer: providers refuse a history that stops halfway."""
    before = len(messages)
    try:
        yield
    except (NoAnswer, KeyboardInterrupt) as error:
        if last:
            raise
        del messages[before:]
        note(f"No answer. {error}" if isinstance(error, NoAnswer) else "\nInterrupted.")
        note("That question was dropped from the history. Files that it changed stay changed.")
