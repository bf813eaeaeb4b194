"""Checks whose failure is a sentence: what was due, and what happened."""


def short(value):
    text = repr(value)
    return text if len(text) <= 150 else f"{text[:90]} ... {text[-50:]}"


def equal(what, actual, due):
    assert actual == due, f"{what} should be {short(due)}, and is {short(actual)}"


def holds(what, actual, *parts):
    for part in parts:
        assert part in actual, f"{what} should hold {short(part)}, and is {short(actual)}"


def lacks(what, actual, *parts):
    for part in parts:
        assert part not in actual, f"{what} should not hold {short(part)}, and is {short(actual)}"


def starts(what, actual, due):
    assert actual.startswith(due), f"{what} should start with {short(due)}, and is {short(actual)}"


def at_most(what, actual, limit):
    assert actual <= limit, f"{what} should be at most {limit:,}, and is {actual:,}"
