"""What an exercise is. Every text here is Markdown, already in the reader's language."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import Edit


@dataclass(kw_only=True)
class _Exercise:
    name: str  # such as "ch04.2" or "support.1"
    title: str
    task: str
    nudge: str  # points the way, and does not give the answer
    explanation: str  # shown with the solution, and after a right answer
    start: list[Edit] = field(default_factory=list)  # turn the course's file into the starting one
    file: str = "main.py"  # which of the program's files that is
    needs: list[str] = field(default_factory=list)  # packages beyond requirements.txt

    @property
    def program(self) -> str:
        """The name of its chapter or extra."""
        return self.name.partition(".")[0]

    @property
    def packages(self) -> list[str]:
        """All that its program imports, beyond Python's own library."""
        sdk = [] if "anthropic" in self.needs else ["openai"]
        return [*sdk, "dotenv", *self.needs]


@dataclass(kw_only=True)
class Code(_Exercise):
    """The reader changes a file. `check` raises Wrong, or it returns, with a note if it likes."""

    check: Callable[[Attempt], str | None]
    solution: list[Edit]  # turn the starting file into a right answer


@dataclass
class Choice:
    value: object  # the choice is right if `observe` returns this
    text: str
    why_not: str = ""  # what a reader who chooses it has overlooked


@dataclass(kw_only=True)
class Prediction(_Exercise):
    """The reader says what the program will do. `observe` runs it, and finds out."""

    observe: Callable[[Attempt], object]
    choices: list[Choice]

    @property
    def lettered(self) -> dict[str, Choice]:
        return dict(zip("ABCDEF", self.choices, strict=False))


Exercise = Code | Prediction
