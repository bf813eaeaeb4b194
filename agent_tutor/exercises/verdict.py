"""What a check says."""

from dataclasses import dataclass


class Wrong(AssertionError):
    """A check raises this, with one sentence for each of the three."""

    def __init__(self, expected: str, happened: str, advice: str) -> None:
        super().__init__(happened)
        self.expected, self.happened, self.advice = expected, happened, advice


@dataclass
class Verdict:
    """Everything here is plain text, and may quote the reader's program."""

    passed: bool
    expected: str = ""
    happened: str = ""
    advice: str = ""
    note: str = ""  # something that a passing check measured, such as steps and tokens
    screen: str = ""  # the end of what the program showed, in the run that failed


def quote(value: object) -> str:
    """A value from the reader's program, short enough to stand in a sentence."""
    text = repr(value)
    return text if len(text) <= 120 else f"{text[:80]} ... {text[-35:]}"
