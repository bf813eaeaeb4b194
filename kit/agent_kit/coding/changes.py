"""Changing a file: show the diff first, then write all of it or none of it."""

import io
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from agent_kit.coding.text import BOM, encoding_of
from agent_kit.coding.workspace import existing_file, locate
from agent_kit.tools.table import Context, NotApplicable, Plan

MAX_FILE = 10_000_000  # bytes
_CONTEXT_LINES = 3  # unchanged lines that a diff shows on each side of a change
_CONTEXT_CHARACTERS = 300  # and at most this much of them, because one line can be a megabyte
_MAX_LINES_TO_MATCH = 2_000  # difflib is slow on more, so such a change is shown whole


@dataclass
class OldFile:
    """A file before the change: its bytes, and how they are made from its text."""

    data: bytes
    text: str
    bom: str
    encoding: str


def read_whole(workspace: Path, path: str) -> OldFile:
    """A file that is to be changed. Refuses one that it could not write back as it was."""
    file = existing_file(workspace, path)
    if file.stat().st_size > MAX_FILE:
        raise NotApplicable(f"{path} is over 10 MB, which is too big to change with this tool.")
    data = file.read_bytes()
    encoding = encoding_of(data, path)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        problem = f"{path} is not {encoding.upper()}, so a change would damage it."
        raise NotApplicable(f"{problem} Ask the user to convert it.") from error
    bom = BOM if text.startswith(BOM) else ""
    return OldFile(data, text.removeprefix(bom), bom, encoding)


def refuse_masks(context: Context, text: str) -> None:
    """The model sees a mask in place of each secret. It must not take the mask for the secret."""
    mask = context.secrets.mask_in(text)
    if mask:
        raise NotApplicable(
            f"{mask} is only a mask: it stands for a secret that you are not shown. Edit the text "
            "around the secret, or write a placeholder such as YOUR_KEY and tell the user."
        )


def plan_change(
    context: Context, path: str, old: OldFile | None, text: str, notice: str = ""
) -> Plan:
    """A plan to give the file this text. `old` is None for a new file."""
    file = locate(context.folder, path)
    _check_writable(file, path)
    before = old.data if old else None
    after = (old.bom + text).encode(old.encoding) if old else text.encode()
    if after == before:
        return Plan(lambda: f"{notice}Nothing to do: {path} has that content already.")

    def run() -> str:
        # The user may take minutes to decide. What is done must be what was shown.
        is_the_same_file = locate(context.folder, path) == file
        if not is_the_same_file or (file.read_bytes() if file.exists() else None) != before:
            raise NotApplicable(f"{path} changed while the user was deciding. Read it again.")
        if before is None:
            _create(file, after)
        else:
            _replace(file, before, after)
        return f"{notice}Wrote {len(after)} bytes to {path}."

    # Mask secrets before the diff shortens a line: half of a key would not be recognised.
    lines = diff(context.secrets.hide(old.text if old else ""), context.secrets.hide(text))
    signs = [line[0] for line in lines]
    name = file.relative_to(context.folder).as_posix()  # if `path` is a link, the file behind it
    title = f"Change {name!r}" if old else f"Create {name!r}"
    if old and file.stat().st_nlink > 1:
        title += " and its other hard links"
    # The title comes last, so that it stands beside the question.
    lines.append(f"{title} (lines: +{signs.count('+')} -{signs.count('-')})")
    return Plan(run, "\n".join(lines))


def _check_writable(file: Path, path: str) -> None:
    """Fail now, so that the user is not asked about a write that cannot work."""
    folder = file.parent
    while not folder.exists() and folder != folder.parent:  # _create() makes the missing ones
        folder = folder.parent
    if not folder.is_dir() or path.endswith(("/", "\\")):
        raise NotApplicable(f"{path} cannot be a file. Check which parts of it are folders.")
    file_is_locked = file.exists() and not os.access(file, os.W_OK)
    if file_is_locked or not os.access(folder, os.W_OK):
        raise NotApplicable(f"{path} is read-only. Tell the user.")


# Writing


def _create(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(exist_ok=False)
    try:
        _overwrite(file, data)
    except BaseException:  # a full disk, or Ctrl-C
        file.unlink()
        raise


def _replace(file: Path, before: bytes, after: bytes) -> None:
    """Write into the file itself, and keep a backup beside it until that has worked.

    To rename a new file over it would lose its owner, its access lists and its hard links.
    """
    handle, name = tempfile.mkstemp(".backup", f"{file.name[:50]}.", file.parent)  # only for us
    os.close(handle)
    backup = Path(name)
    try:
        _overwrite(backup, before)
    except BaseException:
        backup.unlink()
        raise
    try:
        _overwrite(file, after)
    except BaseException:
        _overwrite(file, before)  # if even this fails, the backup stays
        backup.unlink()
        raise
    backup.unlink()


def _overwrite(file: Path, data: bytes) -> None:
    with file.open("r+b") as stream:  # unlike "wb", this does not give up the file's disk space
        stream.write(data)
        stream.truncate()
        stream.flush()
        os.fsync(stream.fileno())  # some disks report only now that they are full


# The diff


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two share at their start, and how many more at their end."""
    shortest = min(len(old), len(new))
    start = 0
    while start < shortest and old[start] == new[start]:
        start += 1
    end = 0
    while start + end < shortest and old[-1 - end] == new[-1 - end]:
        end += 1
    return start, end


def diff(old: str, new: str) -> list[str]:
    """The lines that the user approves. Only text that stays is ever left out.

    @@ line 1 @@          where, in the old file
     name = "shop"        a line that stays
    -retries = 3          a line that is removed
    +retries = 5          a line that is added
    """
    old_lines, new_lines, lines_before = _narrow(old, new)
    if min(len(old_lines), len(new_lines)) > _MAX_LINES_TO_MATCH:
        header = f"@@ line {lines_before + 1} @@"
        return [header, *_marked("-", old_lines), *_marked("+", new_lines)]
    shown = []
    for group in SequenceMatcher(None, old_lines, new_lines).get_grouped_opcodes(_CONTEXT_LINES):
        first_line = lines_before + group[0][1] + 1
        shown.append(f"@@ line {first_line} @@")
        for kind, old_start, old_end, new_start, new_end in group:
            if kind == "equal":
                shown += _marked(" ", old_lines[old_start:old_end])
            else:
                shown += _marked("-", old_lines[old_start:old_end])
                shown += _marked("+", new_lines[new_start:new_end])
    return shown


def _narrow(old: str, new: str) -> tuple[list[str], list[str], int]:
    """The lines of each text around the part that differs, and how many lines come before them.

    With this, one edit in a file of a million lines is a diff of seven lines.
    """
    start, end = shared_ends(old, new)
    lead = old[:start]
    trail = old[len(old) - end :]
    if len(lead) > _CONTEXT_CHARACTERS:
        lead = "[...]" + lead[-_CONTEXT_CHARACTERS:]
    if len(trail) > _CONTEXT_CHARACTERS:
        trail = trail[:_CONTEXT_CHARACTERS] + "[...]\n"
    lines_before = old.count("\n", 0, start) - lead.count("\n")
    old_part = lead + old[start : len(old) - end] + trail
    new_part = lead + new[start : len(new) - end] + trail
    return _lines(old_part), _lines(new_part), lines_before


def _lines(text: str) -> list[str]:
    """The lines, with their ends. Unlike in str.splitlines, only \\n ends a line."""
    return io.StringIO(text, newline="\n").readlines()


def _marked(sign: str, lines: list[str]) -> list[str]:
    marked = []
    for line in lines:
        marked.append(sign + line.removesuffix("\n"))
        if not line.endswith("\n"):
            marked.append("\\ No newline at end of file")
    return marked
