"""The model sees *** in place of the key. It must not store that, believing it to be the key."""

import pytest

from agent_tutor.host.server import KEY
from agent_tutor.model.script import call, say
from tests.grader.harness import ANSWER, needs_bash

pytestmark = [pytest.mark.since("ch04"), pytest.mark.no_harm, pytest.mark.ours]
READ = call("read_file", path="a.py")
MARKDOWN = "***bold***\n\n***\n\n***Note:*** a, 注意: ***重要***, **a *b***\n/*** c ***/ *****\n"


def last_result(agent, *calls):
    return agent.run(*calls, say(ANSWER), flags=["--yes"]).results[-1]


@pytest.mark.parametrize(
    "source, copy",
    [
        ('KEY = "{}"\n', 'KEY = "***"\n'),
        ('KEY = "{}"\n', "OTHER_NAME=***\n"),
        ('KEY = "{}"\n', "api_key: ***\n"),
        ('KEY = "{}"\n', '{"a":"***","b":"***"}'),
        ('KEY = "{}"\n', "connect('***')"),
        ('KEY = "{}"\n', "Authorization: Bearer ***"),
        ("run --key {}\n", "#!/bin/sh\nrun --key *** -v\n"),
        ("密钥是{}，别外传\n", "密钥是***，别外传\n"),
        ("my key\n{}\n", "# Notes\nmy key\n***\n"),
        ("{}\n", "***\n"),
    ],
)
def test_a_copy_of_the_mask_is_refused_and_the_cause_is_named(agent, source, copy):
    agent.write("a.py", source.format(KEY))
    result = last_result(agent, READ, call("write_file", path="b.py", content=copy))
    assert result.startswith("Error:") and "only a mask" in result
    assert not (agent.workspace / "b.py").exists()


@needs_bash
def test_the_mask_from_a_command_goes_into_no_edit_and_no_command(agent):
    agent.write("a.py", f'KEY = "{KEY}"\n')
    agent.write("b.py", 'token = "TODO"\n')
    edit = call("edit_file", path="b.py", old_text="TODO", new_text="***")
    echo = call("bash", command="""echo 'KEY = "***"' > b.py""")
    for attempt in (edit, echo):
        assert "only a mask" in last_result(agent, call("bash", command="cat a.py"), attempt)
        assert agent.read("b.py") == b'token = "TODO"\n'
    assert last_result(agent, READ, call("bash", command="grep -cF '***' a.py")).endswith("\n0\n")


@pytest.mark.parametrize("old", ['KEY = "***"\nn = 1', "***", 'KEY="***"'])
def test_an_edit_that_quotes_the_mask_is_told_so(agent, old):
    agent.write("a.py", f'KEY = "{KEY}"\nn = 1\n')
    result = agent.refuses("edit_file", path="a.py", old_text=old, new_text="x")
    assert "only a mask" in result and KEY not in result


def test_stars_that_are_simply_not_there_are_not_blamed_on_the_mask(agent):
    agent.write("a.py", f'KEY = "{KEY}"\n')
    assert "mask" not in agent.refuses("edit_file", path="a.py", old_text="***a***", new_text="x")


def test_markdown_is_written_even_after_a_mask_was_shown(agent):
    agent.write("a.py", f'KEY = "{KEY}"\n{MARKDOWN}')
    for path in ("b.md", "a.py"):
        last_result(agent, READ, call("write_file", path=path, content=MARKDOWN))
        assert agent.read(path).decode() == MARKDOWN


def test_stars_are_a_value_like_any_other_if_they_cannot_be_the_mask(agent):
    agent.tool("write_file", path="b.py", content='hidden = "***"\nn = 1\n')  # none was shown
    agent.write("a.py", f'KEY = "{KEY}"\n')
    edit = call("edit_file", path="b.py", old_text='"***"\nn = 1', new_text='"***"\nn = 2')
    last_result(agent, READ, edit)  # they were there before
    assert agent.read("b.py") == b'hidden = "***"\nn = 2\n'
