"""A conversation: one question after another, each kept whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reply import JSON, NoAnswer
from terminal import ask_until_answered, note, plain

dropped: list[JSON] = []  # the last question and its whole steps, if it got no answer


def questions(query: str | None, messages: list[JSON] | None = None) -> Iterator[str]:
    if query:
        yield query
        return
    note("Type a question, /clear to start afresh, or exit to leave.")
    with suppress(EOFError):
        while (question := ask_until_answered("You: ")).lower() != "exit":
            if plain(question) == "/clear" and messages:
                del messages[1:], dropped[:]  # all but the system prompt
                note("The history is cleared.")
            elif plain(question) == "/continue" and not dropped:
                note("There is nothing to continue.")
            else:
                yield question


def resumed(question: str) -> list[JSON]:
    steps, dropped[:] = dropped[:], []
    return steps if plain(question) in ("/continue", "continue", "继续") else []


@contextmanager
def all_or_nothing(messages: list[JSON], last: bool) -> Iterator[None]:
    """Drop a question that gets no answer: providers refuse a history that stops halfway."""
    before = len(messages)
    try:
        yield
    except (NoAnswer, KeyboardInterrupt) as error:
        if last:
            raise
        end = max(i for i, message in enumerate(messages) if message["role"] != "tool")
        results = len(messages) - end - 1
        whole = results == len(messages[end]["tool_calls"]) if results else end == before
        dropped[:] = messages[before : None if whole else end]
        del messages[before:]
        note(f"No answer. {error}" if isinstance(error, NoAnswer) else "\nInterrupted.")
        note("That question was dropped. /continue resumes it.")
