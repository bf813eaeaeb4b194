"""The messages that the troubleshooting page quotes are the ones that a reader really sees."""

import ast
import importlib.util
import re

import pytest

from agent_tutor.course import CHAPTERS, EXTRAS, ROOT
from agent_tutor.model.response import Response
from tests.project.pages import chinese, each, prose

PAGE = ROOT / "docs/troubleshooting.md"


def quotes_in(sections):
    cells = re.findall(r"(?m)^\| (`.*?) \|", "\n".join(sections))
    return [quote for cell in cells for quote in re.findall(r"`(.*?)`", cell)]


def strings_in(file):
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return [str(node.value) for node in nodes if isinstance(node, ast.Constant)]


@each([PAGE, chinese(PAGE)])
def test_the_messages_that_are_said_to_be_ours_are_in_our_programs(page):
    """The first section quotes other programs, and the second has tracebacks."""
    folders = [*CHAPTERS.values(), *EXTRAS.values(), ROOT / "kit"]
    files = [file for folder in folders for file in folder.rglob("[!.]*.py")]
    texts = [text for file in files for text in strings_in(file)]
    texts += [file.read_text("utf-8") for file in ROOT.glob("agent_tutor/**/programs/*.txt")]
    ours, quotes = "\n".join(texts), quotes_in(prose(page).split("\n## ")[3:])
    assert quotes and [quote for quote in quotes if quote not in ours] == []


def proxy(agent, scheme):
    return {"ALL_PROXY": f"{scheme}://{agent.dead_end}", "NO_PROXY": None}


CAUSES = {
    "a web page": lambda agent: agent.run(Response("<!doctype html>")),
    "an error with status 200": lambda agent: agent.run(Response({"error": {"message": "No."}})),
    "curly quotes": lambda agent: agent.run(env={"OPENAI_API_KEY": "“sk-1”"}),
    "socks5": lambda agent: agent.run(env=proxy(agent, "socks5")),
    "socks": lambda agent: agent.run(env=proxy(agent, "socks")),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_the_last_line_of_each_traceback_is_listed(program, cause):
    if cause == "socks5" and importlib.util.find_spec("socksio"):
        pytest.skip("socksio is installed")
    with pytest.raises((AttributeError, TypeError, ValueError, ImportError)) as raised:
        CAUSES[cause](program("ch03"))
    last_line = f"{raised.typename}: {raised.value}"
    for page in (PAGE, chinese(PAGE)):
        assert any(map(last_line.startswith, quotes_in(prose(page).split("\n## ")[2:3])))
