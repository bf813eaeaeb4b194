"""Keeping the mask out of files and commands.

The model never sees the API key: in a tool result it is replaced by ***, the mask. A model that
copies KEY = "***" to a file believes that it has copied the key. Three stars are also ordinary
Markdown, so they count as the mask only after a secret was masked, and only in a secret's place.

We know that place by its label: the text just before the stars. In KEY = "***", it is KEY = ".
"""

import re

from agent_kit.redact import MASK, hide
from agent_kit.tools.errors import NotApplicable

_STARS = re.compile(r"(?<!\*)\*\*\*(?![*A-Za-z0-9])")  # exactly three, and not as in ***bold
_EMPHASIS = re.compile(r"\*\*\*\w[^\n]{0,200}?\*")  # Markdown in any language: ***重要***
_BEFORE_A_VALUE = re.compile(
    r"""
    ( =\s*["']?                        # KEY=***  or  key = "***"
    | :\s+ | :\s*["']                  # key: ***  or  "key":"***"
    | [(,]\s*["']                      # connect("***")
    | Bearer\s                         # an HTTP header
    | :// )                            # https://***@host
    \Z
    """,
    re.VERBOSE,
)
_LOOK_BACK = 40  # how many characters before the stars are looked at
_ADVICE = (
    "*** is only a mask: it stands for a secret, such as the API key, that you are not shown. "
    "Use edit_file on the text around the secret, copy or move the file with bash, "
    "or write a placeholder such as YOUR_KEY and tell the user."
)

_labels_shown: set[str] = set()  # the label of each mask that the model has been sent


def remember_masks(result: str) -> None:
    """Note where this tool result is going to be masked."""
    _labels_shown.update(_labels_of_secrets(result))


def refuse_new_masks(before: str, after: str, whole_file: str = "") -> None:
    """Raise if `after` has more masks than `before`, the text that it replaces.

    The secrets in `whole_file` count even if the model has not read that file in this run.
    """
    if MASK not in after:
        return
    labels = _labels_shown | _labels_of_secrets(whole_file)
    if _count_masks(after, labels) > _count_masks(before, labels):
        raise NotApplicable(f"This would put *** in place of a secret. {_ADVICE}")


def refuse_quoted_mask(old_text: str, whole_file: str) -> None:
    """For an old_text that was not found: raise if the mask is the reason."""
    if MASK not in old_text or hide(whole_file) == whole_file:
        return
    quotes_what_it_saw = old_text in hide(whole_file)
    nearly_does = _count_masks(old_text, _labels_of_secrets(whole_file)) > 0  # with other spaces
    if quotes_what_it_saw or nearly_does:
        raise NotApplicable(f"old_text has *** where the file has a secret. {_ADVICE}")


def _labels_of_secrets(text: str) -> set[str]:
    """The label of each secret in the text. Stars that the text has anyway are left out."""
    masked = hide(text)
    if masked == text:
        return set()
    return _labels(masked) - _labels(text)


def _labels(text: str) -> set[str]:
    return {_label(_text_before(stars)) for stars in _STARS.finditer(text)}


def _text_before(stars: re.Match[str]) -> str:
    start = max(stars.start() - _LOOK_BACK, 0)
    return stars.string[start : stars.start()]


def _label(text_before: str) -> str:
    """The last line of text before the stars, without its spaces, which a copy may change."""
    last_line = text_before.rstrip().split("\n")[-1]
    return "".join(last_line.split())


def _count_masks(text: str, labels: set[str]) -> int:
    """How many *** stand after a secret's label, or where a program would have a value."""
    if not labels:
        return 0  # nothing has been masked, so stars are only stars
    count = 0
    for stars in _STARS.finditer(text):
        before = _text_before(stars)
        in_a_secrets_place = _label(before) in labels or _BEFORE_A_VALUE.search(before)
        if in_a_secrets_place and not _EMPHASIS.match(text, stars.start()):
            count += 1
    return count
