"""search: find text in the project's files. It changes nothing, so nobody is asked."""

import stat
from collections.abc import Iterator
from pathlib import Path

from agent_kit.coding.changes import MAX_FILE
from agent_kit.coding.text import BOM, SAMPLE_BYTES, encoding_of
from agent_kit.coding.workspace import (
    existing_file,
    is_secret,
    locate,
    real_path,
    secret_files,
    walk,
)
from agent_kit.tools.table import Context, NotApplicable

MAX_HITS = 50
_AROUND = 70  # characters shown on each side of the match
_MAX_NAMES = 5  # of the files that could not be searched


def search(context: Context, text: str, path: str = ".") -> str:
    """Up to MAX_HITS lines that contain the text, as path:number: line, and how many there are."""
    if not text or "\n" in text:
        raise NotApplicable("text must be one line, and not empty. Search for a part of a line.")
    path, notice = real_path(context.folder, path)
    secrets = secret_files(context.folder)
    hits: list[str] = []
    total = 0
    missed = []
    for file in _files_under(context.folder, path):
        try:
            content = _text_of(file, secrets)
        except OSError:
            missed.append(file)
            continue
        if "\ufffd" in content and not text.isascii():  # in GBK, say, the same text is other bytes
            missed.append(file)
        if text not in content:
            continue
        name = file.relative_to(context.folder).as_posix()
        # Search the masked text. Otherwise a key could be guessed, one character at a time.
        for number, line in enumerate(context.secrets.hide(content).split("\n"), start=1):
            if text in line:
                total += 1
                if total <= MAX_HITS:
                    hits.append(f"{name}:{number}: {_excerpt(line, text)}")

    hits.append(_summary(total))
    if missed:
        names = [file.relative_to(context.folder).as_posix() for file in missed[:_MAX_NAMES]]
        hits.append(
            f"[Files that could not be searched fully: {len(missed)}, such as {', '.join(names)}. "
            "They are over 10 MB, unreadable, or not UTF-8.]"
        )
    return notice + "\n".join(hits)


def _files_under(workspace: Path, path: str) -> Iterator[Path]:
    top = locate(workspace, path)
    if not top.is_dir():
        yield existing_file(workspace, path)
        return
    for folder, _, names in walk(top):
        for name in names:
            if not is_secret(name):
                yield folder / name


def _text_of(file: Path, secrets: set[tuple[int, int]]) -> str:
    """The text to search. It is "" for a link, a named pipe, a secret or a binary file."""
    status = file.lstat()  # lstat does not follow a link
    if not stat.S_ISREG(status.st_mode) or (status.st_dev, status.st_ino) in secrets:
        return ""
    with file.open("rb") as stream:
        start = stream.read(SAMPLE_BYTES)
        try:
            encoding = encoding_of(start, file.name)
        except NotApplicable:
            return ""
        if status.st_size > MAX_FILE:
            raise OSError("too big to search")
        return (start + stream.read()).decode(encoding, "replace").removeprefix(BOM)


def _excerpt(line: str, text: str) -> str:
    """The line, or the part around the match if the line is long."""
    line = line.removesuffix("\r")
    position = line.index(text.removesuffix("\r"))
    start = max(position - _AROUND, 0)
    end = position + len(text) + _AROUND
    before = "[...]" if start > 0 else ""
    after = "[...]" if end < len(line) else ""
    return before + line[start:end] + after


def _summary(total: int) -> str:
    if total > MAX_HITS:
        return f"[Matching lines: {total}. These are the first {MAX_HITS}. Narrow text or path.]"
    if total:
        return f"[Matching lines: {total}.]"
    return (
        "[No match. Not searched: links, .env, binary files, and folders such as .git and .venv.]"
    )
