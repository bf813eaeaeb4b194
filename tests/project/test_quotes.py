"""A lesson's code is the program's, and its output is what the demo prints, in each language."""

import contextlib
import importlib.util
import io
import json
import os
import re
import subprocess
import tempfile
from unittest import mock

import pytest

from agent_tutor.__main__ import main
from agent_tutor.commands import demo
from agent_tutor.host import launch
from agent_tutor.host.start import Program
from tests.grader import processes
from tests.grader.harness import ROOT, clean_environment, needs_bash
from tests.project.pages import LANGUAGES, LESSONS, bare, blocks, in_language, is_quoted_from

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def run_and_print(program, typed):
    """Like Program.run, but forked where that is possible, and printing to sys.stdout."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(typed)
        stdin.seek(0)
        streams = [stdin.fileno(), output.fileno(), output.fileno()]
        status = processes.begin(program, streams).wait()
        output.seek(0)
        print(output.read().decode().replace(os.linesep, "\n"), end="")
    return subprocess.CompletedProcess(program.command, status)


@pytest.fixture
def play_demo(tmp_path, dead_end, language):
    """Returns what a demo prints, and its trace file."""

    def play(name, *flags):
        for scene in demo.choose(name, None):
            for package in scene.needs:
                if not importlib.util.find_spec(package):
                    pytest.skip(f"needs {package}")
        trace = tmp_path / f"{name}.jsonl"
        env = clean_environment(dead_end) | {"OPENAI_EXTRA_BODY": "the reader's, and broken"}
        with (
            mock.patch.object(Program, "run", run_and_print),
            mock.patch.dict(os.environ, env, clear=True),
            contextlib.redirect_stdout(io.StringIO()) as printed,
        ):
            status = main(["--lang", language, "demo", name, *flags, "--trace", str(trace)])
        assert status == 0, printed.getvalue()
        assert re.search("scripted|脚本|事先写好", printed.getvalue().splitlines()[0])
        return printed.getvalue(), trace

    return play


def compact(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def exchanges(*traces):
    return [json.loads(line) for trace in traces for line in trace.read_bytes().splitlines()]


@pytest.mark.parametrize("name", LESSONS)
def test_quoted_code_is_the_programs_apart_from_comments(name, language):
    page = in_language(LESSONS[name], language)
    files = page.parent.glob("minimal.py" if name in launch.CHAPTERS else "[!.]*.py")
    sources = [file.read_text("utf-8") for file in files]
    quotes = blocks(page, "python", hints=False)
    for diff in blocks(page, "diff"):
        quotes.append("\n".join(line[1:] for line in diff.splitlines() if line[:1] in " +"))
    assert quotes
    for quote in quotes:
        assert any(is_quoted_from(quote, source) for source in sources), quote
    for file, code in re.findall(r"\]\((\w+\.py)\): `(.*?)`", page.read_text("utf-8")):
        assert code in bare((page.parent / file).read_text("utf-8"))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_bash] * (name == "ch04")) for name in LESSONS]
)
def test_quoted_output_and_json_are_the_demos(name, language, play_demo):
    page = in_language(LESSONS[name], language)
    printed, trace = play_demo(name, *["--minimal"] * (name in launch.CHAPTERS))
    assert blocks(page, "text")
    for transcript in blocks(page, "text"):
        assert transcript.strip() in printed
    sent = compact(exchanges(trace, *ROOT.glob("tests/data/replays/*.jsonl")))
    for block in blocks(page, "json"):
        assert compact(json.loads(block)).strip("[]") in sent


@pytest.mark.parametrize("name", [*launch.CHAPTERS, pytest.param("faults", marks=needs_bash)])
def test_main_py_plays_the_demo_too(name, play_demo):
    printed, _ = play_demo(name)
    assert "/main.py" in printed


def test_quoted_prompts_are_what_prompt_prints(language, play_demo, capsys):
    pytest.importorskip("jinja2", reason='needs Jinja2: pip install ".[dev]"')
    quoted = blocks(in_language(ROOT / "docs/chat-templates.md", language), "text")
    traces = {name: play_demo(name, "--minimal")[1] for name in ("ch00", "ch02")}
    steps = [("ch00", "2"), ("ch02", "1"), ("ch02", "2")]
    for (name, step), block in zip(steps, quoted, strict=True):
        main(["prompt", str(traces[name]), "--step", step])
        assert block in capsys.readouterr().out
