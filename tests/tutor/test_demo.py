"""The demo runs real tools, so it notices a broken one. test_docs.py plays the whole story."""

import shutil

from agent_tutor import demos
from agent_tutor.host import launch
from agent_tutor.model.scene import Scene
from tests.grader.harness import needs_bash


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


def play_scenes(tutor, monkeypatch, tmp_path, *scenes, status=0):
    """The demo of an extra whose one program counts its runs in the project folder."""
    folder = tmp_path / "counter"
    folder.mkdir()
    (folder / "count.py").write_text("import sys; open('runs.txt', 'a').write(sys.argv[1])")
    monkeypatch.setattr(launch, "EXTRAS", {"counter": folder})
    monkeypatch.setattr(demos, "scenes_of", {"counter": list(scenes)}.get)
    return tutor("demo", "counter", status=status)


def count(word, **fields):
    return Scene("counter", word, None, [], file="count.py", flags=[word], **fields)


def test_later_runs_share_the_project_and_the_next_scene_does_not(tutor, monkeypatch, tmp_path):
    scenes = count("a", then=[count("b", after={"runs.txt": "ab"})])
    again = count("c", after={"runs.txt": "abc"})
    output = play_scenes(tutor, monkeypatch, tmp_path, scenes, again, status=1)
    assert "\n-- b\n$ python extras/counter/count.py b\n" in output.out
    assert "runs.txt should contain 'abc'" in output.err


def test_a_missing_optional_package_is_one_line(tutor, monkeypatch, tmp_path):
    output = play_scenes(tutor, monkeypatch, tmp_path, count("a", needs=["not_there"]), status=2)
    assert output.out == "" and output.err.endswith("pip install not_there\n")
    assert output.err.count("\n") == 1


def test_an_extra_with_no_demo_says_so(tutor, monkeypatch, tmp_path):
    assert "has no demo" in play_scenes(tutor, monkeypatch, tmp_path, status=2).err


def test_every_folder_in_extras_is_an_extra_with_a_demo():
    names = {file.parent.name for file in launch.ROOT.glob("extras/*/README.md")}
    assert names <= set(launch.EXTRAS) and all(map(demos.scenes_of, names))
