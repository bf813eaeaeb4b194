"""The change that a lesson's "Break it" asks for has the result that the lesson promises."""

import re

import pytest

from agent_tutor.model.script import call, say
from tests.project.pages import LANGUAGES, LESSONS, in_language

READ = call("read_file", path="MENU.md")
PROMISES = {
    "anthropic": ([READ], 'the role "tool"'),
    "responses": ([say("Hello", reasoning_content="Be polite.")], "dropped the reasoning"),
    "compaction": ([READ, READ], "no assistant message before it"),
    "streaming": ([READ, say("Sorry."), say("Sorry.")], "JSONDecodeError"),
}


def change_in(page):
    [change] = re.findall(r"(?m)^2\. .*`(.+?)` (?:to|改成) `(.+?)`", page.read_text("utf-8"))
    return change


@pytest.mark.parametrize("extra", PROMISES, indirect=True)
def test_the_broken_copy_goes_wrong_as_promised(extra, tmp_path):
    pages = [in_language(LESSONS[extra.chapter], language) for language in LANGUAGES]
    [(old, new)] = set(map(change_in, pages))
    start, found, end = (extra.folder / "main.py").read_text("utf-8").rpartition(old)
    assert found
    (tmp_path / "main.py").write_text(start + new + end, "utf-8")
    extra.folder = tmp_path
    script, promise = PROMISES[extra.chapter]
    run = extra.run(*script, query=None, typed=["One", "Two"], status=None, strict=False)
    assert promise in run.stderr
