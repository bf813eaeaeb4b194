"""Approval: the user sees exactly what a call would do, and decides whether it may."""

from collections.abc import Callable
from dataclasses import dataclass

from agent_kit.terminal import ask, more_is_waiting, note, plain
from agent_kit.tools.errors import NotAllowed

_YES = ("y", "yes", "是")
_ALWAYS = ("a", "always")
_NO = ("", "n", "no")
_QUIET_SECONDS = 0.1  # this long without input means that a paste has ended

always_allowed: set[str] = set()  # the previews to which the user has said "always"


@dataclass
class Plan:
    """What a tool would do. Nothing has changed until run() is called."""

    run: Callable[[], str]
    preview: str = ""  # what the user must approve; empty if the call changes nothing
    repeatable: bool = False  # whether the user may answer "always"


def approve(plan: Plan, yes: bool) -> None:
    """Show the plan and ask. Returns if it may run, and raises NotAllowed if not.

    `yes` is the --yes flag: the plan is still shown, but nobody is asked.
    """
    if not plan.preview:
        return
    for line in plan.preview.split("\n"):
        note(f"       | {line}")  # the margin keeps the model's text apart from our question
    if yes or plan.preview in always_allowed:
        return

    typed = _ask_user(plan)
    answer = plain(typed)
    if answer in _YES:
        return
    if answer in _ALWAYS and plan.repeatable:
        always_allowed.add(plan.preview)
        return
    if answer in _NO:
        raise NotAllowed("The user said no. Do not try to get around it; ask what they want.")
    raise NotAllowed(f"The user said no, in these words: {typed}")


def _ask_user(plan: Plan) -> str:
    # Throw away what was typed or pasted before the question. It cannot be the answer.
    while more_is_waiting(_QUIET_SECONDS, discard=True):
        pass
    choices = "y/n/a=always" if plan.repeatable else "y/n"
    try:
        return ask(f"Allow? [{choices}] ")
    except EOFError:  # nobody is there to say yes
        return ""
