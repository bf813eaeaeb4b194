"""The text cannot drift from the code."""

import json
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from agent_tutor.__main__ import main, parse_args
from agent_tutor.launch import CHAPTERS
from agent_tutor.script import call, hear, say
from tests.harness import ANSWER, ROOT, clean_environment, needs_bash

LESSONS = [folder / "README.md" for folder in CHAPTERS.values()]
ENGLISH = [ROOT / "README.md", *LESSONS]
TRANSLATED = [*ENGLISH, ROOT / "docs/chat-templates.md", ROOT / "docs/your-own-agent.md"]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("ch0[0-4]_*/*.md"), *ROOT.glob("docs/*.md")]
BLOCK = re.compile(r"^( *)```(\w+)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=[str(p.relative_to(ROOT)) for p in pages])


def blocks(page, language=None, hints=True):
    text = page.read_text("utf-8")
    text = text if hints else re.sub(r"(?s)<details>.*?</details>", "", text)
    found = [(kind, re.sub(f"(?m)^{pad}", "", body)) for pad, kind, body in BLOCK.findall(text)]
    return [body for kind, body in found if language in (None, kind)]


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


@pytest.fixture(scope="module")
def demo(tmp_path_factory, dead_end):
    """What the whole demo prints, and its trace."""
    trace = tmp_path_factory.mktemp("demo") / "demo.jsonl"
    done = subprocess.run(
        [sys.executable, "-m", "agent_tutor", "demo", "--trace", trace],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=clean_environment(dead_end) | {"OPENAI_EXTRA_BODY": "the reader's, and broken"},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout, trace


@each(TRANSLATED)
def test_both_languages_hold_the_same_code_blocks_and_sections(page):
    chinese = page.with_suffix(".zh-CN.md")
    assert blocks(page) == blocks(chinese) != []
    outlines = [
        re.findall(r"(?m)^#+ |<details>|^\|", p.read_text("utf-8")) for p in (page, chinese)
    ]
    assert outlines[0] == outlines[1]


@each(PAGES)
def test_links_resolve(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target in re.findall(r"\]\((?!https://)([^)]+)\)", prose):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each(LESSONS)
def test_quoted_code_is_in_the_source(page):
    source = unindented("".join(file.read_text("utf-8") for file in page.parent.glob("*.py")))
    assert blocks(page, "python")
    for block in blocks(page, "python", hints=False):
        assert unindented(block) in source
    for version in (page, page.with_suffix(".zh-CN.md")):
        for name, line in re.findall(r"\]\((\w+\.py)\): `(.*?)`", version.read_text("utf-8")):
            assert line in (page.parent / name).read_text("utf-8")


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_quoted_diffs_are_what_diff_prints(number, capsys):
    main(["diff", f"ch0{number - 1}"])
    printed = unindented(capsys.readouterr().out)
    [block] = blocks(LESSONS[number], "diff")
    assert unindented(block) in printed


@each(LESSONS[:4])
def test_transcripts_are_what_the_demo_prints(page, demo):
    [transcript] = blocks(page, "text")
    assert transcript in demo[0]
    assert "scripted" in demo[0].splitlines()[0]


@needs_bash
def test_the_transcript_of_ch04_is_what_the_demo_prints(demo):
    [transcript] = blocks(LESSONS[4], "text")
    assert transcript in demo[0]


@each(LESSONS)
def test_quoted_json_was_really_on_the_wire(page, demo):
    traces = [demo[1], *(ROOT / "tests/data/replays").iterdir()]
    wire = "".join(trace.read_text("utf-8") for trace in traces)
    assert blocks(page, "json")
    for block in blocks(page, "json"):
        assert json.dumps(json.loads(block), ensure_ascii=False).strip("[]") in wire


def test_quoted_prompts_are_what_prompt_prints(demo, capsys):
    pytest.importorskip("jinja2", reason='needs Jinja2: pip install ".[dev]"')
    quoted = blocks(ROOT / "docs/chat-templates.md", "text")
    for step, block in zip(["2", "5", "6"], quoted, strict=True):
        main(["prompt", str(demo[1]), "--step", step])
        assert block in capsys.readouterr().out


@each(TRANSLATED)
def test_quoted_commands_of_the_companion_parse(page):
    for line in re.findall(r"-m agent_tutor ([^`\n]+)", page.read_text("utf-8")):
        assert parse_args(line.split()).main


def test_troubleshooting_quotes_messages_that_the_chapters_print():
    source = "".join(file.read_text("utf-8") for file in ROOT.glob("ch0[0-4]_*/*.py"))
    page = (ROOT / "docs/troubleshooting.md").read_text("utf-8")
    others = ("No module", "ensurepip", "running scripts", "HTTP", "finish_reason")
    for message in re.findall(r"(?m)^\| `(.*?)`", page):
        assert message.startswith(others) or message in source


@pytest.mark.ours
@pytest.mark.only("ch03")
def test_the_agent_in_the_readme_is_about_30_lines_and_runs(agent):
    [code] = blocks(ROOT / "README.md", "python")
    assert len(code.splitlines()) <= 33
    agent.impl, agent.spawn = [sys.executable, str(agent.write("../my_agent.py", code))], True
    agent.write("a.txt", "alpha")
    outside = call("read_file", path="../my_agent.py")
    run = agent.run(
        call("read_file", path="a.txt"), hear("alpha"), outside, hear("Error"), say(ANSWER)
    )
    assert run.stdout == ANSWER + "\n"


@pytest.mark.ours
@pytest.mark.only("ch04")
def test_adding_a_tool_takes_the_function_and_the_entry_in_the_hint(agent):
    function, entry = blocks(LESSONS[4], "python")[-2:]
    agent.folder = shutil.copytree(agent.folder, agent.workspace.parent / "exercise")
    files, tools = ((agent.folder / name).read_text("utf-8") for name in ["files.py", "tools.py"])
    tools = tools.replace("from files import ", "from files import count_lines, ")
    tools = tools.replace('    "bash": {', textwrap.indent(entry, "    ") + '    "bash": {')
    agent.write("../exercise/files.py", files + function)
    agent.write("../exercise/tools.py", tools)
    agent.write("a.txt", "one\ntwo\n")
    assert agent.tool("count_lines", path="a.txt") == "2 lines"
    agent.refuses("count_lines", path="../exercise/tools.py")
