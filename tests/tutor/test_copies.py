"""changes shows what a chapter adds, and copy gives the reader a file for the exercises."""

import pytest

from agent_tutor.host import launch


def test_changes_shows_the_chapters_minimal_py_against_the_one_before(tutor):
    out = tutor("changes", "ch03").out
    assert out.startswith("--- ch02_single_tool/minimal.py\n+++ ch03_agent_loop/minimal.py\n")
    assert out == tutor("diff", "ch02", "--file", "minimal.py").out


def test_changes_shows_main_py_or_an_extra(tutor):
    out = tutor("changes", "ch03", "--main").out
    assert out.startswith("--- ch02_single_tool/main.py\n") and "/minimal.py\n" not in out
    assert tutor("changes", "mcp").out == tutor("diff", "mcp").out
    assert "minimal.py" in tutor("changes", "ch00", status=2).err


@pytest.mark.parametrize(
    "words, name, source",
    [
        (["ch03"], "my_ch03.py", launch.CHAPTERS["ch03"] / "minimal.py"),
        (["ch03_agent_loop", "练习"], "练习.py", launch.CHAPTERS["ch03"] / "minimal.py"),
        (["streaming"], "my_streaming.py", launch.EXTRAS["streaming"] / "main.py"),
        (["mcp"], "my_mcp/mcp_client.py", launch.EXTRAS["mcp"] / "mcp_client.py"),
        (["ch04", "--main"], "my_ch04/shell.py", launch.CHAPTERS["ch04"] / "shell.py"),
    ],
)
def test_copy_copies_and_never_replaces(tutor, tmp_path, words, name, source):
    tutor("copy", *words)
    assert (tmp_path / name).read_bytes() == source.read_bytes()
    (tmp_path / name).write_text("my work")
    assert "already exists" in tutor("copy", *words, status=2).err
    assert (tmp_path / name).read_text() == "my work"


def test_a_copied_folder_holds_only_the_program(tutor, tmp_path):
    tutor("copy", "ch04", "--main")
    copied = {file.name for file in (tmp_path / "my_ch04").iterdir()}
    assert copied == {f.name for f in launch.sources(launch.CHAPTERS["ch04"])} - {"minimal.py"}
    assert "name a folder" in tutor("copy", "mcp", "mine.py", status=2).err
