"""What every command shares, and the two smallest: diff and run."""

import importlib.util
from pathlib import Path

import pytest

from agent_tutor.__main__ import COMMANDS, main


@pytest.mark.parametrize("name", [module.__name__.split(".")[1] for module in COMMANDS])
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
    assert out.startswith("--- ch02_single_tool/main.py\n+++ ch03_agent_loop/main.py\n")
    assert "+    for _ in range(args.max_steps):" in out and "+def did_you_mean" in out
    assert "README" not in out and "\x1b" not in out


def test_diff_is_coloured_on_a_terminal(tutor, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m+    for _ in range" in tutor("diff", "ch02").out


def test_run_passes_the_flags_and_the_exit_status_through(spawn):
    assert "--max-steps must be" in spawn("run", "ch04", "--max-steps", "0", status=2)
