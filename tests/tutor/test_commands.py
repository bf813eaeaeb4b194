"""What every command shares, and how words reach the program that one starts."""

import importlib.util
from pathlib import Path

import pytest

from agent_tutor.__main__ import COMMANDS, main, parse_args


@pytest.mark.parametrize("name", [module.__name__.split(".")[-1] for module in COMMANDS])
def test_help(name, capsys):
    with pytest.raises(SystemExit) as exit:
        main([name, "--help"])
    assert exit.value.code == 0 and f"agent-tutor {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line, cause",
    [
        *[(f"{name} ch09", "ch00 to ch04") for name in ["demo", "play", "diff", "run"]],
        *[(f"{name} gone.jsonl", "gone.jsonl") for name in ["view", "prompt"]],
        *[(f"{name} junk", "holds no exchange") for name in ["view", "prompt"]],
        ("diff ch04", "last chapter"),
        ("diff ch02 --file nope.py", "main.py"),
        ("changes ch00", "main.py"),
        ("changes kit", "docs/kit.md"),
        ("copy mcp mine.py", "name a folder"),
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


@pytest.mark.parametrize(
    "line, ours, flags",
    [
        ("play --sample ch03 -q hi", {"sample": True, "chapter": "ch03"}, "-q hi"),
        ("play ch03 -q hi --sample --provider glm", {"sample": True, "provider": "glm"}, "-q hi"),
        ("play --tr=t mine.py --sample", {"trace": "t", "sample": False}, "--sample"),
        ("play --impl x --sample -v", {"impl": "x", "sample": True}, "-v"),
        ("play kit --trace t --sample", {"trace": None, "sample": True}, "--trace t"),
        ("run ch03 -v -q hi", {"verbose": True}, "-q hi"),
        ("run --sample kit -v", {"verbose": False, "sample": True}, "-v"),
    ],
)
def test_each_option_goes_to_the_one_that_has_it(line, ours, flags):
    args = parse_args(line.split())
    assert {name: getattr(args, name) for name in ours} == ours
    assert args.flags == flags.split()
