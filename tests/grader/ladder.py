"""The stages, in the order in which they matter, and the score that ends a run under --impl."""

import re
import unicodedata
from collections import Counter

import pytest

from agent_tutor import language
from agent_tutor.course import CHAPTERS
from agent_tutor.language import N_, _
from tests.grader.order import ORDER

# The marker, and its heading in docs/your-own-agent.md.
STAGES = {
    "core": N_("Core"),
    "mistakes": N_("The model's mistakes"),
    "no_harm": N_("Do no harm"),
    "providers": N_("Differences between providers"),
    "files": N_("Real files"),
    "shell": N_("The shell"),
    "interface": N_("Flags, settings and the keyboard"),
}
FIRST_WITH_ALL_STAGES = "ch03"  # the stages after `core` are about an agent with a loop


def is_rung(path):
    return path.name.startswith("test_ch0") or path.parent.name == "ladder"


def chapters_of(node):
    """The chapters in which a reader's program is held to this test."""
    if only := node.get_closest_marker("only"):
        return list(only.args)
    since = node.get_closest_marker("since")
    first = since.args[0] if since else "ch00"
    if not node.get_closest_marker("core"):
        first = max(first, FIRST_WITH_ALL_STAGES)
    return [name for name in CHAPTERS if name >= first]


def our_programs_for(node):
    """The chapters are held to `core`. The kit is held to ch04's `core`, and to all the rest."""
    chapters = chapters_of(node)
    if not node.get_closest_marker("core"):
        return ["kit"]
    return [*chapters, "kit"] if "ch04" in chapters else chapters


def stage_of(item):
    found = {mark.name for mark in item.iter_markers() if mark.name in STAGES}
    if len(found) != 1:
        raise pytest.UsageError(f"{item.nodeid} needs one stage, from: {', '.join(STAGES)}")
    return found.pop()


def idea_of(item):
    """Variants of one idea count once: a test's parameters, and tests that name the same idea."""
    return item.get_closest_marker(stage_of(item)).kwargs.get("idea", item.originalname)


def place_of(item):
    """Sorts tests by stage, and then as tests/grader/order.py lists them."""
    name = item.originalname
    return list(STAGES).index(stage_of(item)), ORDER.index(name) if name in ORDER else len(ORDER)


def paragraphs_of(item):
    """A test's docstring has two: what is expected, and what to do next."""
    paragraphs = re.split(r"\n\s*\n", (item.function.__doc__ or item.originalname).strip())
    return [_(" ".join(paragraph.split())) for paragraph in paragraphs]


def expected_of(item):
    return paragraphs_of(item)[0]


def advice_of(item):
    return paragraphs_of(item)[-1]


def translated_page(page):
    suffix = {"en": ".md", "zh": ".zh-CN.md"}[language.current()]
    return page.removesuffix(".md") + suffix


def page_of(stage):
    heading = "".join(c for c in f"{stage} {_(STAGES[stage])}" if c.isalnum() or c in " _")
    return translated_page("docs/your-own-agent.md") + "#" + "-".join(heading.lower().split())


def reading_for(item):
    """For `core`, the lesson that brings the test. For any other stage, its section in the docs."""
    if stage_of(item) != "core":
        return page_of(stage_of(item))
    return translated_page(f"{CHAPTERS[chapters_of(item)[0]].name}/README.md")


def verdict_of(found):
    """An idea's outcome, from those of its variants."""
    return next(each for each in ["failed", "not run", "passed", "skipped"] if each in found)


def score(items, outcomes):
    """`outcomes` holds passed, failed or skipped for each test that ran, by its node id."""
    ideas = {}
    for item in items:
        ideas.setdefault(idea_of(item), set()).add(outcomes.get(item.nodeid, "not run"))
    count = Counter(map(verdict_of, ideas.values()))
    passed, failed, waiting = count["passed"], count["failed"], count["not run"]
    if waiting and not (passed or failed):
        return _("not run")
    text = f"{passed}/{passed + failed}"
    if waiting:
        text = _("{passed} passed, {failed} failed, {waiting} not run")
        text = text.format(passed=passed, failed=failed, waiting=waiting)
    if count["skipped"]:
        text += _(", {count} skipped here").format(count=count["skipped"])
    return text


def padded(text, columns):
    """A Chinese character takes two columns."""
    width = sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
    return text + " " * (columns - width)


def progress_on_the_point(failed, items, outcomes):
    """A fix may leave the score as it was, so show that it counted."""
    point = stage_of(failed), idea_of(failed)
    tests = [item for item in items if (stage_of(item), idea_of(item)) == point]
    if len(tests) > 1:
        passed = sum(outcomes.get(item.nodeid) == "passed" for item in tests)
        line = _("This point has {total} tests. Passed so far: {passed}. It counts when all pass.")
        yield "  " + line.format(total=len(tests), passed=passed)


def summary(items, outcomes, command, whole):
    """`command` gives a command line for the grader. `whole` says that no test was left out."""
    for stage, title in STAGES.items():
        if mine := [item for item in items if stage_of(item) == stage]:
            yield f"{stage:<10} {padded(_(title), 34)} {score(mine, outcomes)}"
    yield ""
    if failed := next((item for item in items if outcomes.get(item.nodeid) == "failed"), None):
        yield f"{_('Next:')} {advice_of(failed)}"
        yield "  " + padded(_("Rerun:"), 7) + command(test=failed)
        yield "  " + padded(_("Read:"), 7) + reading_for(failed)
        yield from progress_on_the_point(failed, items, outcomes)
    elif outcomes:
        chapter = items[0].config.option.chapter
        advice, line = after_a_full_score(chapter, command, whole and len(outcomes) == len(items))
        yield f"{_('Next:')} {advice}"
        yield f"  {line}"
        yield _("The ladder is optional. You can stop here, and go on with the course.")


def after_a_full_score(chapter, command, whole):
    """What the reader can do next, and the command for it."""
    if not whole:
        return _("Every test that ran passed. To get your next task, run:"), command()
    later = [name for name in CHAPTERS if name > chapter]
    if later:
        advice = _("Every test passes. To grade your program as {chapter}, run:")
        return advice.format(chapter=later[0]), command(chapter=later[0])
    advice = _("Every test passes. To compare your program with the kit, make a copy of the kit:")
    lang = "" if language.current() == "en" else f" --lang {language.current()}"
    return advice, f"python -m agent_tutor copy{lang} kit"
