"""The text cannot drift from the code."""

import contextlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from agent_tutor.__main__ import main, parse_args
from agent_tutor.launch import CHAPTERS, EXTRAS
from tests import ladder
from tests.harness import ROOT, clean_environment, needs_bash
from tests.in_process import run_main
from tests.pages import BLOCK, ENGLISH, LESSONS, TRANSLATED, blocks, chinese

PAGES = [*ENGLISH, *map(chinese, TRANSLATED)]
HAN = "[\u4e00-\u9fff]"
DEMOS = {"minimal": ["--minimal"], "main": ["ch00"], "structured": ["ch02"]}
DEMOS |= {name: [name] for name in EXTRAS}


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=[str(p.relative_to(ROOT)) for p in pages])


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


def links(page):
    return re.findall(r"\]\((?!https://)([^)]+)\)", BLOCK.sub("", page.read_text("utf-8")))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def compact(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def read_lines(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def demos(tmp_path_factory, dead_end):
    """What each demo prints, and its trace. The programs run in-process, to save a second each."""
    folder, found = tmp_path_factory.mktemp("demos"), {}

    def echoing(prompt, ask=input):
        print(line := ask(prompt))
        return line

    def run(command, **options):
        file, typed = Path(command[1]), options["input"]
        place = options["env"], options["cwd"], file.name
        with mock.patch("builtins.input", echoing):
            code, out, _ = run_main(file.parent, command[2:], typed, *place, merged=True)
        print(out.decode().replace(os.linesep, "\n"), end="")
        return subprocess.CompletedProcess(command, code)

    env = clean_environment(dead_end) | {"OPENAI_EXTRA_BODY": "the reader's, and broken"}
    with (
        mock.patch("agent_tutor.demo.subprocess", mock.Mock(run=run)),
        mock.patch.dict(os.environ, env, clear=True),
    ):
        for name, words in DEMOS.items():
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                assert main(["demo", *words, "--trace", str(folder / name)]) == 0
            assert "scripted" in printed.getvalue().splitlines()[0]
            found[name] = printed.getvalue(), folder / name
    return found


@each(TRANSLATED)
def test_both_languages_hold_the_same_code_blocks_and_sections(page):
    kinds = ["sh", "powershell", "python", "json", "text", "diff", "ini"]
    assert blocks(page, *kinds) == blocks(chinese(page), *kinds)
    texts = [each.read_text("utf-8") for each in (page, chinese(page))]
    english, translated = (re.findall(r"(?m)^#+ |<details>|^\||```\w+|->>", text) for text in texts)
    assert english == translated


@each(PAGES)
def test_links_resolve(page):
    for target in links(page):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file), target


@each(TRANSLATED)
def test_a_chinese_page_links_to_chinese_pages_and_has_chinese_diagrams(page):
    targets = [(page.parent / link.partition("#")[0]).resolve() for link in links(chinese(page))]
    assert [target for target in targets if target in TRANSLATED] == [page]
    for diagram in blocks(chinese(page), "mermaid"):
        assert all(re.search(HAN, line) for line in re.findall(r".*:.*|participant.*", diagram))


@pytest.mark.parametrize("stage", ladder.STAGES)
def test_the_ladder_points_at_headings_that_exist(stage):
    for target in ladder.pages_of(stage):
        path, anchor = target.split("#")
        assert anchor in anchors(ROOT / path)


@pytest.mark.parametrize("name", LESSONS)
def test_quoted_code_is_in_the_program_that_the_section_is_about(name):
    page = LESSONS[name]
    taught = (page.parent / ("main.py" if name in EXTRAS else "minimal.py")).read_text("utf-8")
    others = "".join(file.read_text("utf-8") for file in page.parent.glob("[!.]*.py"))
    lesson = unindented(page.read_text("utf-8").split("## What the real world adds")[0])
    assert blocks(page, "python", "diff")
    for block in map(unindented, blocks(page, "python", hints=False)):
        assert block in unindented(taught if block in lesson else others)
    for version in (page, chinese(page)):
        for file, line in re.findall(r"\]\((\w+\.py)\): `(.*?)`", version.read_text("utf-8")):
            assert line in (page.parent / file).read_text("utf-8")


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_lesson_names_each_file_that_its_chapter_brings(name):
    earlier = [folder for folder in CHAPTERS.values() if folder < CHAPTERS[name]]
    known = {file.name for folder in earlier for file in folder.glob("*.py")}
    new = {file.name for file in CHAPTERS[name].glob("[!.]*.py")} - known
    assert new | {"minimal.py", "main.py"} <= set(links(LESSONS[name]))


def test_the_loop_in_the_readme_is_ch03s():
    [code] = blocks(ROOT / "README.md", "python")
    assert code in (CHAPTERS["ch03"] / "minimal.py").read_text("utf-8")


@pytest.mark.parametrize("name", ["ch01", "compaction", "mcp"])
def test_quoted_diffs_are_what_the_lessons_command_prints(name, capsys):
    [command] = re.findall(r"-m agent_tutor (diff .*)", LESSONS[name].read_text("utf-8"))
    main(command.split())
    [block] = blocks(LESSONS[name], "diff")
    assert block in capsys.readouterr().out


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_bash] * (name == "ch04")) for name in LESSONS]
)
def test_transcripts_are_what_the_demo_prints(name, demos):
    printed, _ = demos[name if name in EXTRAS else "minimal"]
    transcripts = blocks(LESSONS[name], "text")
    assert transcripts and all(transcript.strip() in printed for transcript in transcripts)


@pytest.mark.parametrize("name", [*CHAPTERS, "compaction"])
def test_quoted_json_was_really_on_the_wire(name, demos):
    traces = [demos["minimal"][1], demos["compaction"][1], *ROOT.glob("tests/data/replays/*")]
    wire = compact([read_lines(trace) for trace in traces])
    assert blocks(LESSONS[name], "json")
    for block in blocks(LESSONS[name], "json"):
        assert compact(json.loads(block)).strip("[]") in wire


def test_the_quoted_stream_is_the_recorded_one():
    stream = json.loads((ROOT / "tests/data/streams/llama.cpp.json").read_bytes())["streams"][0]
    chunks = map(json.loads, re.findall(r"data: (\{.*)", stream))
    [block] = blocks(LESSONS["streaming"], "json")
    assert json.loads(block) == [chunk["choices"][0]["delta"] for chunk in chunks][1:4]


def test_quoted_mcp_messages_are_what_our_server_answers():
    tool, request, reply = map(json.loads, blocks(LESSONS["mcp"], "json"))
    lines = "\n".join(map(json.dumps, [request, request | {"method": "tools/list"}]))
    server = [sys.executable, EXTRAS["mcp"] / "weather_server.py"]
    out = subprocess.run(server, input=lines, capture_output=True, text=True).stdout
    called, listed = map(json.loads, out.splitlines())
    assert called == reply and listed["result"]["tools"] == [tool]


def test_quoted_prompts_are_what_prompt_prints(demos, capsys):
    pytest.importorskip("jinja2", reason='needs Jinja2: pip install ".[dev]"')
    quoted = blocks(ROOT / "docs/chat-templates.md", "text")
    steps = [("main", "2"), ("structured", "1"), ("structured", "2")]
    for (name, step), block in zip(steps, quoted, strict=True):
        main(["prompt", str(demos[name][1]), "--step", step])
        assert block in capsys.readouterr().out


@each(TRANSLATED[1:])
def test_commands_parse_and_mean_the_same_in_powershell(page):
    for line in re.findall(r"-m agent_tutor ([^`\n]+)", page.read_text("utf-8")):
        assert parse_args(shlex.split(line)).main
    for line in "".join(blocks(page, "sh")).splitlines():
        assert line.split()[0] in ("python", "cd", "cp") and not re.search(r"[$`&|<>\\']", line)


@each([ROOT / "docs/troubleshooting.md", ROOT / "docs/troubleshooting.zh-CN.md"])
def test_troubleshooting_quotes_messages_that_the_programs_print(page):
    files = [file for lesson in LESSONS.values() for file in lesson.parent.glob("[!.]*.py")]
    source = "".join(file.read_text("utf-8") for file in files)
    others = ("No module", "ensurepip", "running scripts", "HTTP", "UnicodeDecodeError")
    for message in re.findall(r"(?m)^\| `(.*?)`", page.read_text("utf-8")):
        assert message.startswith(others) or message in source
