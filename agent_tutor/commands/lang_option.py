"""The --lang option, and argparse's own words in the reader's language."""

import argparse
import contextlib
import os
from collections.abc import Iterator

from agent_tutor import language
from agent_tutor.host.console import BadInput
from agent_tutor.language import N_, _

# What argparse itself may print for our commands. Listing it here puts it into our catalog.
ARGPARSE_WORDS = [
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("expected one argument"),
    N_("ignored explicit argument %r"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
]


def add_option(parser: argparse.ArgumentParser) -> None:
    # Its value is read by chosen(), before any help text is made.
    parser.add_argument(
        "--lang",
        metavar="en|zh",
        default=argparse.SUPPRESS,
        help=_("English, or Chinese (中文); default: AGENT_TUTOR_LANG, or else en"),
    )


def chosen(words: list[str]) -> str:
    """The language that --lang names among these words, or else the environment."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--lang", nargs="?", const="")
    name, source = parser.parse_known_args(words)[0].lang, "--lang"
    if name is None:
        name, source = os.environ.get(language.SETTING, "").strip() or "en", language.SETTING
    if language.normalise(name) not in language.LOCALES:
        # In both languages, since we cannot know which one the reader wanted.
        raise BadInput(f"{source} must be en or zh, not {name!r}. {source} 只能是 en 或 zh。")
    return language.normalise(name)


@contextlib.contextmanager
def speaking(name: str) -> Iterator[None]:
    """Use a language inside the block. Programs that are started there inherit it."""
    before = os.environ.get(language.SETTING)
    language.use(name)
    try:
        yield
    finally:
        os.environ.pop(language.SETTING, None)
        if before is not None:
            language.use(before)


@contextlib.contextmanager
def argparse_translated() -> Iterator[None]:
    """argparse passes its words to gettext, but Python comes with no catalog for them."""
    names = vars(argparse)
    before, names["_"] = names["_"], _
    try:
        yield
    finally:
        names["_"] = before
