"""Is it allowed? The reader sees exactly what would happen, and decides."""

from collections.abc import Callable
from dataclasses import dataclass

from errors import NotAllowed
from terminal import ask, more_is_waiting, note, plain

always_allowed: set[str] = set()


@dataclass
class Plan:
    """What a tool would do. Nothing has changed until run() is called."""

    run: Callable[[], str]
    preview: str = ""  # what the reader must approve; empty if the call changes nothing
    repeatable: bool = False  # whether "always" is on offer


def approve(plan: Plan, yes: bool) -> None:
    if not plan.preview:
        return
    for line in plan.preview.split("\n"):
        note(f"       | {line}")  # the margin keeps the model's text apart from our question
    if yes or plan.preview in always_allowed:
        return
    while more_is_waiting(0.1, discard=True):
        pass  # what was typed or pasted before the question cannot be its answer
    try:
        typed = ask("Allow? [y/n/a=always] " if plan.repeatable else "Allow? [y/n] ")
    except EOFError:
        typed = ""
    if plain(typed) in ("a", "always") and plan.repeatable:
        always_allowed.add(plan.preview)
    elif plain(typed) in ("", "n", "no"):
        raise NotAllowed("The user said no. Do not try to get around it; ask what they want.")
    elif plain(typed) not in ("y", "yes", "是"):
        raise NotAllowed(f"The user said no, in these words: {typed}")
