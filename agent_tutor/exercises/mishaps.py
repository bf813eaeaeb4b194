"""The words for what can go wrong in any exercise."""

from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.inprocess.interpreter import Crash
from agent_tutor.inprocess.loops import Stopped
from agent_tutor.language import N_, _

# Chinese punctuation, or a space that was copied from a web page.
_FOREIGN_CHARACTER = ("SyntaxError: invalid character", "SyntaxError: invalid non-printable")

# The first kind that fits is used.
_ADVICE: list[tuple[type[BaseException], str]] = [
    (IndentationError, N_("Line it up with the lines around it, using spaces and no tabs.")),
    (
        SyntaxError,
        N_("Look there, and on the line above, for a missing bracket, quote, comma or colon."),
    ),
    (
        UnboundLocalError,
        N_("To change a variable that is outside the function, move this line out of it too."),
    ),
    (
        NameError,
        N_("Check how the name is spelled, and that it gets its value before this line runs."),
    ),
    (UnicodeError, N_('Open the file with encoding="utf-8".')),
    (
        ModuleNotFoundError,
        N_("Check how the name is spelled; if it is right, install that package with pip."),
    ),
    (RecursionError, N_("Look for a function that calls itself, and never stops doing so.")),
    (
        FileNotFoundError,
        N_("Your program runs inside the sample project, so use a path such as README.md."),
    ),
    (
        BaseException,
        N_("Just above that line, print the values that it uses, and then check again."),
    ),
]


def _place(crash: Crash) -> str:
    if not crash.code:
        return _("line {line}").format(line=crash.line) if crash.line else _("some line")
    return _("line {line} (`{code}`)").format(line=crash.line, code=crash.code[:100])


def crashed(crash: Crash) -> Wrong:
    if crash.kind is Stopped:
        return Wrong(
            _("Your program comes to an end."),
            _("It was still going round the loop at {place}, so the check stopped it.").format(
                place=_place(crash)
            ),
            _("Make sure that the loop can reach a `break` or a `return`, or give it a limit."),
        )
    advice = _(next(text for kind, text in _ADVICE if issubclass(crash.kind, kind)))
    if "NoneType" in crash.text:
        advice = _(
            "Find where that `None` comes from, such as a function that ends without a `return`, "
            "or `tool_calls` in a reply that has no calls."
        )
    if "'ChatCompletionMessage' object" in crash.text:
        advice = _("A reply is an object: `.content` is its text, and `.model_dump()` is its dict.")
    if crash.text.startswith(_FOREIGN_CHARACTER):
        advice = _("Delete that character, and type it again on an English keyboard layout.")
    if issubclass(crash.kind, SyntaxError):
        expected = _("Python can read your file.")
        happened = _("Python could not read {place}: {error}")
    else:
        expected = _("Your program runs without crashing.")
        happened = _("It crashed at {place} with {error}")
    return Wrong(expected, happened.format(place=_place(crash), error=crash.text[:300]), advice)


def refused(objection: str) -> Wrong:
    return Wrong(
        _("Your program sends only requests that a real provider accepts."),
        _("The scripted model refused one: {objection}").format(objection=objection),
        _("Print what you send just before that request, and look for the part that is named."),
    )


def one_request_too_many(needed: int) -> Wrong:
    return Wrong(
        _("Your program sends no more requests once the model has answered."),
        _("The model answered in request {needed}, and your program sent another one.").format(
            needed=needed
        ),
        _("When a reply has no calls, it is the answer: return its text."),
    )


def _last_line(screen: str) -> str:
    if lines := screen.strip().splitlines():
        return _("its last line was {line}").format(line=quote(lines[-1]))
    return _("it printed nothing")


def too_few_requests(sent: int, needed: int, screen: str) -> Wrong:
    if not sent:
        return Wrong(
            _("Your program sends a request to the model."),
            _("It ended without sending one, and {last}.").format(last=_last_line(screen)),
            _("Save your file, and make sure that it gets as far as sending a request."),
        )
    return Wrong(
        _(
            "Your program goes on until the model has answered, which takes {needed} requests."
        ).format(needed=needed),
        _("It ended after request {sent}, and {last}.").format(sent=sent, last=_last_line(screen)),
        _("Look for a `return`, a `break` or an exit that comes too early."),
    )


def waited(prompt: str) -> Wrong:
    return Wrong(
        _("Your program waits for the keyboard only where the task says so."),
        _("It waited for a line that the check does not type, and {last}.").format(
            last=_last_line(prompt)
        ),
        _("Look for an `ask`, an `approve` or an `input` that should not run in this case."),
    )


def wrong_status(status: int, expected: int, screen: str) -> Wrong:
    return Wrong(
        _("Your program ends with exit status {expected}.").format(expected=expected),
        _("It ended with status {status}, and {last}.").format(
            status=status, last=_last_line(screen)
        ),
        _("Find that line in your program, and see which condition leads to it."),
    )
