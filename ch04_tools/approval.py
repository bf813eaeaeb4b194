"""Is it allowed? The reader sees exactly what would happen, and decides."""

from collections.abc import Callable
from dataclasses import dataclass

from errors import NotAllowed
from terminal import ask, note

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
    try:
        choice = ask("Allow? [y/n/a=always] " if plan.repeatable else "Allow? [y/n] ").lower()
    except EOFError:
        choice = "n"
    if choice == "a" and plan.repeatable:
        always_allowed.add(plan.preview)
    elif choice != "y":
        raise NotAllowed("The user said no. Do not try to get around it; ask what they want.")
