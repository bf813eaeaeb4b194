"""The demo runs real tools, so it notices a broken one. test_quotes.py plays every lesson's."""

import pytest

from agent_tutor import course, demos
from agent_tutor.host import launch
from agent_tutor.model.scene import Scene
from scripts.refresh.runs import runs_of
from tests.grader.harness import needs_bash


def test_a_broken_tool_makes_the_demo_fail(tutor, quick_chapters, monkeypatch, tmp_path):
    source = course.read(course.CHAPTERS["ch02"] / "main.py")
    broken = source.replace("    file = locate(path)", "    return 'Hello'")
    course.write({"main.py": broken.encode()}, tmp_path)
    monkeypatch.setitem(course.FOLDERS, "ch02", tmp_path)
    assert "request 2 should bring" in tutor("demo", "ch02", status=1).err


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_real_process_prints_what_the_lessons_quote(spawn, language):
    out = spawn("demo", "--lang", language, "ch00")
    assert out.endswith("\n".join(runs_of("ch00", language)[0].lines) + "\n")


@needs_bash
@pytest.mark.parametrize("name", ["kit", "faults"])
def test_the_kit_plays_its_demos_in_chinese_too(tutor, quick_chapters, name):
    assert "$ python kit/main.py" in tutor("demo", "--lang", "zh", name).out


@needs_bash
def test_faults_are_labelled_as_staged_and_all_play(tutor, quick_chapters, tmp_path):
    out = tutor("demo", "faults", "--trace", "t.jsonl").out
    assert "scripted" in out.splitlines()[0] and "staged" in out and out.count("\n== ") == 6
    assert "The user said no" in (tmp_path / "t.jsonl").read_text("utf-8")


def test_without_bash_the_demo_says_so_and_still_edits(tutor, quick_chapters, monkeypatch):
    monkeypatch.setattr(launch, "find_bash", lambda: None)
    assert "No bash was found" in tutor("demo", "ch04").out


def test_the_server_traces_and_shows_the_wire(tutor, tmp_path):
    out = tutor("demo", "ch02", "-v", "--trace", "t.jsonl").out
    assert '"tool_call_id": "call_1"' in out
    assert len((tmp_path / "t.jsonl").read_bytes().splitlines()) == 2


def play_scenes(tutor, monkeypatch, tmp_path, *scenes, status=0):
    """The demo of an extra whose one program counts its runs in the project folder."""
    folder = tmp_path / "counter"
    folder.mkdir()
    (folder / "count.py").write_text("import sys; open('runs.txt', 'a').write(sys.argv[1])")
    monkeypatch.setitem(course.EXTRAS, "counter", folder)
    monkeypatch.setitem(course.FOLDERS, "counter", folder)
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
    names = {file.parent.name for file in course.ROOT.glob("extras/*/README.md")}
    assert names <= set(course.EXTRAS) and all(map(demos.scenes_of, names))
