"""What a page quotes is what the programs say and print today, in each language."""

import pytest

from agent_tutor import course
from agent_tutor.language.programs import translate
from scripts.refresh.__main__ import PAGES
from scripts.refresh.page import Page
from scripts.refresh.runs import CannotRun, runs_of
from tests.project.pages import LANGUAGES, each, in_language

LOOP = course.read(course.CHAPTERS["ch03"] / "main.py")
ANSWER = LOOP[LOOP.index("def answer") : LOOP.index("\n\n\ndef chat")]


@each(PAGES)
def test_refresh_changes_nothing(page):
    page = Page(page)
    try:
        text = page.refreshed()
    except CannotRun as error:
        pytest.skip(str(error))
    assert page.errors == []
    assert text == page.text, "run: python -m scripts.refresh"


@pytest.fixture
def refreshed(tmp_path):
    """A block on a page about ch03, after a refresh, and the errors."""

    def run(kind, block, language="en"):
        file = in_language(tmp_path / "README.md", language)
        file.write_text(f"Before.\n\n```{kind}\n{block}\n```\n\nAfter.\n", "utf-8")
        page = Page(file)
        text = page.refreshed()
        assert text.startswith("Before.\n\n```") and text.endswith("```\n\nAfter.\n")
        return "\n".join(text.splitlines()[3:-3]), page.errors

    return run


@pytest.mark.parametrize(
    "old",
    [
        "def answer",
        ANSWER.replace("25", "30"),  # the first and the last line have changed
        "\n".join(ANSWER.splitlines()[:3] + ANSWER.splitlines()[5:]),
    ],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_old_code_becomes_todays(refreshed, old, language):
    assert refreshed("python", old, language) == (translate(ANSWER, language), [])


def test_a_part_of_a_function_stays_a_part_and_keeps_its_gap(refreshed):
    lines = [line[4:] for line in ANSWER.splitlines()]
    quote = "\n".join([lines[1], "    ...", *lines[-4:-1]])
    assert refreshed("python", quote.replace("result =", "output =")) == (quote, [])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_command_stands_for_its_whole_run(refreshed, language):
    transcript = "\n".join(runs_of("ch03", language)[0].lines)
    assert refreshed("text", "$ python ch03_agent_loop/main.py", language) == (transcript, [])


def test_a_string_in_json_follows_the_demo(refreshed):
    old = '{"role": "tool", "tool_call_id": "call_3",\n "content": "price: 7\\n"}'
    assert refreshed("json", old) == (old.replace("7", "8"), [])


@pytest.mark.parametrize(
    ("kind", "block"),
    [
        ("python", "import this"),
        ("python", "def answers"),
        ("diff", "+launch(the, rocket)"),
        ("text", "$ python nowhere.py"),
        ("text", "Nobody prints this."),
        ("json", '{"role": "tool"'),
        ("json", '{"role": "tool", "name": 5}'),
    ],
)
def test_a_block_that_quotes_nothing_stays_and_is_an_error(refreshed, kind, block):
    new, errors = refreshed(kind, block)
    assert new == block
    assert len(errors) == 1 and f"README.md:3: cannot place this `{kind}` block" in errors[0]


def test_other_blocks_are_left_alone(refreshed):
    assert refreshed("py", "def answer") == ("def answer", [])
