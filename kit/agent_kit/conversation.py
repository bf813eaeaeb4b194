"""A conversation: one question after another.

A question stays in the history only if it gets an answer. Otherwise it is dropped, together with
all the messages that came after it, and /continue can bring it back.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from agent_kit import journal
from agent_kit.provider.reply import JSON, NoAnswer
from agent_kit.terminal import ask_until_answered, note, plain

_WORDS_TO_CONTINUE = ("/continue", "continue", "继续")

# If the last question got no answer: that question and its finished steps, kept for /continue.
dropped: list[JSON] = []


def questions(query: str | None, messages: list[JSON] | None = None) -> Iterator[str]:
    """Yield the one question from -q, or else each question that the user types."""
    if query:
        yield query
        return

    note("Type a question, /clear to empty the history, or exit to leave.")
    while True:
        try:
            question = ask_until_answered("You: ")
        except EOFError:  # Ctrl-D, or the end of a pipe
            return
        if question.lower() == "exit":
            return
        if plain(question) == "/clear" and messages:
            del messages[1:]  # keep only the system prompt
            dropped.clear()
            note("The history is cleared.")
        elif plain(question) == "/continue" and not dropped:
            note("There is nothing to continue.")
        else:
            yield question


def resumed(question: str) -> list[JSON]:
    """The dropped messages, if the user asks to continue. For any other question, []."""
    messages = dropped.copy()
    dropped.clear()  # only the very next question can continue
    if messages and plain(question) in _WORDS_TO_CONTINUE:
        return messages
    journal.clear()
    return []


@contextmanager
def all_or_nothing(messages: list[JSON], last: bool) -> Iterator[None]:
    """Use as `with all_or_nothing(...):` around the work on one question.

    If that work fails, the history goes back to what it was, and the conversation goes on.
    Providers refuse a history that stops halfway, such as a call that has no result.
    If this is the `last` question, the failure ends the program instead.
    """
    length_before = len(messages)
    try:
        yield  # the body of the `with` runs here
    except BaseException as error:
        if last or not isinstance(error, NoAnswer | KeyboardInterrupt):
            journal.report()
            raise
        dropped[:] = _finished_steps(messages[length_before:])
        del messages[length_before:]
        if isinstance(error, NoAnswer):
            note(f"No answer. {error}")
        else:
            note("\nInterrupted.")
        journal.report()
        note("That question was dropped. /continue resumes it from its last finished step.")
    else:
        journal.clear()


def _finished_steps(messages: list[JSON]) -> list[JSON]:
    """The question and its steps, without the last step if that one is not finished.

    A step is an assistant message with calls, and it is finished when each call has a result.
    """
    if len(messages) <= 1:
        return messages  # only the question

    step_start = len(messages) - 1
    while messages[step_start]["role"] == "tool":
        step_start -= 1
    calls = messages[step_start].get("tool_calls")
    results = messages[step_start + 1 :]
    if results and calls and len(results) == len(calls):
        return messages
    return messages[:step_start]
