"""What every command shares, and the two smallest: diff and run."""

import importlib.util
import shutil
from pathlib import Path

import pytest

from agent_tutor.__main__ import COMMANDS, main
from tests.grader.harness import ROOT, link
from tests.grader.nested import run_pytest


@pytest.mark.parametrize("name", [module.__name__.split(".")[-1] for module in COMMANDS])
def test_help(name, capsys):
    with pytest.raises(SystemExit) as exit:
        main([name, "--help"])
    assert exit.value.code == 0 and f"agent-tutor {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line, cause",
    [
        *[(f"{name} ch09", "ch02_single_tool") for name in ["demo", "play", "diff", "run"]],
        *[(f"{name} gone.jsonl", "gone.jsonl") for name in ["view", "prompt"]],
        *[(f"{name} junk", "holds no exchange") for name in ["view", "prompt"]],
        ("diff ch04", "last chapter"),
        ("diff ch02 --file nope.py", "minimal.py"),
        ("demo faults --minimal", "main.py"),
        ("play", "FILE.py"),
        ("play gone.py -q hi", "no file gone.py"),
        ("play --impl nope -q hi", "names no program"),
        ("play --trace no/folder/t ch01", "folder"),
        ("demo --trace no/folder/t", "folder"),
    ],
)
def test_bad_input_gets_a_message_and_exit_2(tutor, tmp_path, line, cause):
    (tmp_path / "junk").write_bytes(b'\xff\x00[1]\n{"request": {"messages": [3]}}')
    assert cause in tutor(*line.split(), status=2).err


@pytest.mark.parametrize(
    "line, fix", [("prompt t", "install jinja2"), ("demo ch00", "requirements")]
)
def test_a_missing_package_is_named_with_the_way_to_get_it(tutor, monkeypatch, line, fix):
    Path("t").write_text('{"request": {"messages": []}}')
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert fix in tutor(*line.split(), status=2).err


def test_diff_goes_to_the_next_chapter_with_the_lesson_file_first(tutor):
    out = tutor("diff", "ch02").out
    assert out == tutor("diff", "ch02_single_tool/", "ch03").out
    assert out.startswith("--- ch02_single_tool/minimal.py\n+++ ch03_agent_loop/minimal.py\n")
    assert "+    for _ in range(args.max_steps):" in out and "+def did_you_mean" in out
    assert "README" not in out and "\x1b" not in out


def test_diff_is_coloured_on_a_terminal(tutor, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m+    for _ in range" in tutor("diff", "ch02").out


def test_run_passes_the_flags_and_the_exit_status_through(spawn):
    assert "--max-steps must be" in spawn("run", "ch04", "--max-steps", "0", status=2)


def test_diff_shows_one_file_and_sets_an_extra_against_ch03(tutor):
    assert tutor("diff", "ch02", "--file", "hints.py").out.count("\n+++ ") == 1
    assert tutor("diff", "ch02", "--file", "model").out == "Unchanged: model.py\n"
    out = tutor("diff", "mcp").out
    assert out.startswith("--- ch03_agent_loop/minimal.py\n+++ mcp/main.py\n")
    assert "+++ mcp/mcp_client.py" in out and "pipeline" not in out


def test_run_starts_an_extra(spawn):
    assert "--budget" in spawn("run", "compaction", "--help")


def test_a_copy_of_a_chapter_and_an_editors_files_are_ignored(tmp_path):
    """And pytest finds the chapter's tests from the chapter's own folder."""
    ignore = shutil.ignore_patterns(".*", "venv", "site", "*.png")
    root = shutil.copytree(ROOT, tmp_path / "clone", ignore=ignore)
    (shutil.copytree(root / "ch01_chat", root / "ch01_mine") / "main.py").write_text("broken")
    link(root / "ch01_chat/.#main.py", "me@host.123")
    done = run_pytest("--chapter", "ch01", "-k", "without_tools", cwd=root / "ch01_chat")
    assert "2 passed" in done.stdout, done.stdout
