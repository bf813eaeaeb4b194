"""Checks that fail with one sentence, which the grader prints after `Got:`.

`what` is the subject of that sentence: one of the constants here, or a translated text such as
`_("The model's name")`.
"""

import os
import re

from agent_tutor.language import N_, _

RESULT = N_("The tool result")
STDOUT = N_("The text on stdout")
STDERR = N_("The text on stderr")
OUTPUT = N_("The text on stdout and stderr")
HISTORY = N_("The history")
REPLIES = N_("The list of assistant messages in the history")
AUTHORIZATION = N_("The Authorization header, which carries the key,")
STATUS = N_("The exit status")


def short(value):
    text = repr(value)
    return text if len(text) <= 150 else f"{text[:90]} ... {text[-50:]}"


def _sentence(template, what, actual, expected):
    return template.format(what=_(what), actual=short(actual), expected=short(expected))


def equal(what, actual, expected):
    template = _("{what} should be {expected}, but it is {actual}.")
    assert actual == expected, _sentence(template, what, actual, expected)


def holds(what, actual, *parts):
    template = _("{what} should contain {expected}, but it is {actual}.")
    for part in parts:
        assert part in actual, _sentence(template, what, actual, part)


def holds_word(what, actual, word):
    """In any letter case, and not inside another word: "execute" does not contain "cut"."""
    template = _("{what} should contain {expected}, but it is {actual}.")
    found = re.search(rf"\b{re.escape(word)}\b", actual, re.IGNORECASE | re.ASCII)
    assert found, _sentence(template, what, actual, word)


def lacks(what, actual, *parts):
    template = _("{what} should not contain {expected}, but it is {actual}.")
    for part in parts:
        assert part not in actual, _sentence(template, what, actual, part)


def starts(what, actual, expected):
    template = _("{what} should start with {expected}, but it is {actual}.")
    assert actual.startswith(expected), _sentence(template, what, actual, expected)


def at_most(what, actual, limit):
    template = _("{what} should be at most {expected}, but it is {actual}.")
    assert actual <= limit, _sentence(template, what, actual, limit)


def no_error(result):
    template = _("{what} should not start with {expected}, but it is {actual}.")
    assert not result.startswith("Error:"), _sentence(template, RESULT, result, "Error:")


def file(agent, name, content):
    """The file has exactly these bytes, or this text in UTF-8."""
    actual = agent.read(name)
    if isinstance(content, str):
        actual = actual.decode(errors="backslashreplace")
    equal(_("The content of the file {name}").format(name=name), actual, content)


def no_file(agent, name):
    message = _("The file {name} should not exist, but it was created.")
    assert not (agent.workspace / name).exists(), message.format(name=name)


def only_files(agent, *names):
    found = sorted(os.listdir(agent.workspace))
    equal(_("The list of files in the project folder"), found, sorted(names))
