"""read_file and write_file lose nothing: no text, no key, and nothing of what a file is."""

import errno
import itertools
import os
import re

import pytest

from agent_kit.coding import changes
from agent_kit.coding.edit import edit_file
from agent_kit.coding.files import read_file, write_file
from agent_kit.coding.workspace import locate
from agent_kit.tools.table import NotAllowed, NotApplicable
from agent_tutor.host.server import KEY
from tests.grader.harness import link, needs_posix

MASK = "[REDACTED:OPENAI_API_KEY]"
CHANGES = {
    "write": lambda context: write_file(context, "a.txt", "new text"),
    "edit": lambda context: edit_file(context, "a.txt", "old", "new text"),
}
each_change = pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)


def test_paging_gives_every_line_once(context, write):
    text = "".join(f"第{number}行{'。' * (number % 70)}\r\n" for number in range(1000))
    write("a.txt", text)
    pages, offset = [], 1
    while offset:
        page, _, advice = read_file(context, "a.txt", offset).partition("\n[Cut")
        pages.append(page)
        offset = int(re.search(r"offset=(\d+)", advice)[1]) if advice else None
    assert len(pages) > 2 and "".join(pages) == text


def test_a_file_that_was_read_in_part_is_replaced_only_after_a_whole_read(context, write):
    file = write("a.txt", "one\ntwo\n")
    read_file(context, "a.txt", limit=1)
    with pytest.raises(NotApplicable, match="only a part"):
        write_file(context, "a.txt", "1\n")
    read_file(context, "a.txt")
    write_file(context, "a.txt", "1\n").run()
    assert file.read_bytes() == b"1\n"


def test_a_file_of_82000_bytes_can_be_edited_but_not_replaced(context, write):
    file = write("a.txt", "a line of text\n" * 5466 + "the end.\n\n")
    with pytest.raises(NotApplicable, match="edit_file"):
        write_file(context, "a.txt", read_file(context, "a.txt"))
    edit_file(context, "a.txt", "the end", "THE END").run()
    assert file.stat().st_size == 82_000 and file.read_bytes().endswith(b"THE END.\n\n")


def test_no_half_of_a_key_is_left_at_a_cut(context, write):
    write("a.txt", "x" * 29_990 + KEY)
    assert KEY[:8] not in read_file(context, "a.txt")


def test_only_the_mask_of_a_real_key_is_refused(context, write):
    file = write("a.py", f"key = '{KEY}'\nshown = t\n")
    with pytest.raises(NotApplicable, match="only a mask"):
        edit_file(context, "a.py", "shown = t", f"shown = '{MASK}'")
    new = 't.replace(k, "***") or "[REDACTED]"'
    plan = edit_file(context, "a.py", "= t", f"= {new}")
    plan.run()
    assert (
        KEY not in plan.preview and file.read_bytes().decode() == f"key = '{KEY}'\nshown = {new}\n"
    )


@pytest.mark.parametrize("path", [".envrc", ".env~", ".env_prod", ".envs/prod/db"])
def test_any_name_that_starts_like_dotenv_is_refused(context, write, path):
    write(path, "PASSWORD=hunter2")
    with pytest.raises(NotAllowed):
        read_file(context, path)


def test_the_file_behind_dotenv_is_refused_under_its_own_name(context, write):
    link(context.folder / ".env", write("config/dev.cfg", "PASSWORD=hunter2"))
    with pytest.raises(NotAllowed):
        read_file(context, "config/dev.cfg")


def test_no_path_leaves_the_project_and_none_inside_is_refused(context, write):
    outside = write("../app-old/x", "").parent
    inside = write("sub/x", "").parent
    for name, target in [("out", outside), ("in", "sub"), ("loop", "loop")]:
        link(context.folder / name, target)
    names = ["..", ".", "sub", "out", "in", "loop", "app", "app-old"]
    for parts in itertools.product(names, repeat=3):
        try:
            file = locate(context.folder, "/".join(parts))
        except (NotAllowed, RuntimeError, OSError):  # the last two are a loop of links
            assert {"..", "out", "loop"} & set(parts)
            continue
        # Ask the operating system, not resolve(), where the nearest real folder is.
        nearest = next(place for place in [file, *file.parents] if place.exists())
        assert nearest.samefile(context.folder) or nearest.samefile(inside), parts


@needs_posix
@each_change
def test_a_change_keeps_the_files_owner_group_mode_and_hard_links(context, write, change):
    file = write("a.txt", "old")
    os.link(file, context.folder / "b.txt")
    file.chmod(0o640)
    if os.geteuid() == 0:  # only root can give a file away. The same inode shows it for the rest.
        os.chown(file, 1234, 5678)
    before = file.stat()
    plan = change(context)
    plan.run()
    for name in ["st_ino", "st_uid", "st_gid", "st_mode", "st_nlink"]:
        assert getattr(file.stat(), name) == getattr(before, name)
    assert (context.folder / "b.txt").read_bytes() == b"new text" and "hard links" in plan.preview
    assert sorted(os.listdir(context.folder)) == ["a.txt", "b.txt"]


@pytest.fixture
def full_disk(monkeypatch):
    """The new text gets only halfway to the disk."""
    overwrite = changes._overwrite

    def fail_halfway(file, data):
        if not data.startswith(b"new"):
            return overwrite(file, data)
        overwrite(file, data[:4])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(changes, "_overwrite", fail_halfway)


@each_change
def test_a_change_that_fails_leaves_the_same_file_whole(context, write, full_disk, change):
    file = write("a.txt", "old")
    inode = file.stat().st_ino
    with pytest.raises(OSError, match="No space"):
        change(context).run()
    assert (file.read_bytes(), file.stat().st_ino) == (b"old", inode)
    assert os.listdir(context.folder) == ["a.txt"]


def test_a_new_file_that_fails_is_not_left_half_written(context, full_disk):
    with pytest.raises(OSError, match="No space"):
        write_file(context, "a.txt", "new text").run()
    assert os.listdir(context.folder) == []


@each_change
def test_a_file_that_changed_while_the_user_was_deciding_is_left_alone(context, write, change):
    write("a.txt", "old")
    plan = change(context)
    file = write("a.txt", "old, and the user's own line")
    with pytest.raises(NotApplicable, match="changed"):
        plan.run()
    assert file.read_bytes() == b"old, and the user's own line"


def test_the_question_says_whether_a_file_is_new(context, write):
    assert write_file(context, "a.txt", "x\n").preview.endswith("Create 'a.txt' (lines: +1 -0)")
    write("a.txt", "a\nb\n")
    assert write_file(context, "a.txt", "x\n").preview.endswith("Change 'a.txt' (lines: +1 -2)")
