"""The demo runs real tools, so it notices a broken one. test_docs.py plays the whole story."""

import shutil

from agent_tutor import launch
from tests.harness import needs_bash


def test_a_broken_tool_makes_the_demo_fail(tutor, quick_chapters, monkeypatch, tmp_path):
    broken = shutil.copytree(launch.CHAPTERS["ch02"], tmp_path / "ch02_single_tool")
    (broken / "files.py").write_text("def read_file(workspace, path):\n    return 'Hello'\n")
    monkeypatch.setattr(launch, "CHAPTERS", launch.CHAPTERS | {"ch02": broken})
    assert "request 2 should bring" in tutor("demo", "ch02", status=1).err


@needs_bash
def test_faults_are_labelled_as_staged_and_all_play(tutor, quick_chapters, tmp_path):
    out = tutor("demo", "faults", "--trace", "t.jsonl").out
    assert "scripted" in out.splitlines()[0] and "staged" in out and out.count("\n== ") == 6
    assert "The user said no" in (tmp_path / "t.jsonl").read_text("utf-8")


def test_without_bash_the_demo_says_so_and_still_edits(tutor, quick_chapters, monkeypatch):
    monkeypatch.setattr(launch, "find_bash", lambda: None)
    assert "No bash was found" in tutor("demo", "ch04").out


def test_minimal_traces_and_shows_the_wire_from_the_server(tutor, tmp_path):
    out = tutor("demo", "ch02", "--minimal", "-v", "--trace", "t.jsonl").out
    assert "minimal.py" in out and '"tool_call_id": "call_1"' in out
    assert len((tmp_path / "t.jsonl").read_bytes().splitlines()) == 2
