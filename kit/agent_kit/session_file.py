"""The file behind a session: lines of JSON, which are only ever added, by one program at a time."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

HEADER = {"agent_kit_session": 1}  # the first line. The number is the version of the format.
_HEADER_LINE = json.dumps(HEADER).encode() + b"\n"
_OWNER_ONLY = 0o600  # the owner may read and write, and nobody else may do either
_LOCKED_BYTE = 2**31 - 2  # Windows locks bytes, not files. This one is in no reader's way.


class SessionError(Exception):
    """The session is in use, or its file cannot be read or written."""


class SessionFile:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._locked: BinaryIO | None = None  # the open file, while we hold its lock
        self._size = 0  # how many of its bytes read() found to be good
        self._known_state: tuple[int, int] | None = None

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Keep all other programs out. The system frees the lock even if we are killed."""
        if self._locked:
            yield
            return
        with self._open() as file:
            try:
                _lock(file)
            except OSError as error:
                raise SessionError(
                    f"{self.path} is in use by another program or request. "
                    "Wait until that has finished, or use another file."
                ) from error
            self._locked = file
            try:
                yield  # the body of the `with` runs here
            finally:
                self._locked = None

    def _open(self) -> BinaryIO:
        def private(path: str, flags: int) -> int:
            return os.open(path, flags, _OWNER_ONLY)

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            return open(self.path, "ab", buffering=0, opener=private)
        except OSError as error:
            raise SessionError(f"Cannot open the session: {error}") from error

    def has_changed(self) -> bool:
        """Since note_as_read(). If it has not, a long session need not be read again."""
        return self._state() != self._known_state

    def note_as_read(self) -> None:
        self._known_state = self._state()

    def _state(self) -> tuple[int, int]:
        with self._writing() as file:
            status = os.fstat(file.fileno())
        return status.st_size, status.st_mtime_ns

    def read(self) -> list[tuple[int, bytes]]:
        """Each line after the header, with its number. A half-written last line is left out."""
        data = self._read_bytes()
        if _HEADER_LINE.startswith(data):  # a new file, or we were stopped inside its first line
            self._size = 0
            return []

        lines = data.split(b"\n")
        self._check_header(lines[0])
        self._size = len(data)
        if _parse(lines[-1]) is None:
            self._size -= len(lines.pop())  # after a whole line, this is only b""
        return [(number, line) for number, line in enumerate(lines[1:], start=2) if line.strip()]

    def _read_bytes(self) -> bytes:
        try:
            if not self.path.exists():
                return b""
            if not self.path.is_file():
                raise SessionError(f"{self.path} is not a regular file.")
            return self.path.read_bytes()
        except OSError as error:
            raise SessionError(f"Cannot read the session: {error}") from error

    def _check_header(self, line: bytes) -> None:
        header = _parse(line)
        if header == HEADER:
            return
        if isinstance(header, dict) and header.keys() >= HEADER.keys():
            raise SessionError(f"{self.path} was saved by a newer kit. Upgrade this one.")
        raise SessionError(
            f"{self.path} is not a session in UTF-8: its first line must be {json.dumps(HEADER)}. "
            "The file was not changed."
        )

    def prepare(self) -> None:
        """After read(): make the file private, and ready for its next line."""
        with self._writing() as file:
            if sys.platform != "win32":
                os.fchmod(file.fileno(), _OWNER_ONLY)  # someone else may have made the file
            file.truncate(self._size)
            if self._size == 0:
                file.write(_HEADER_LINE)
            elif not self._ends_its_line():
                file.write(b"\n")

    def _ends_its_line(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            return file.read() == b"\n"

    def append(self, line: bytes, sync: bool) -> None:
        """Add one line. With `sync`, wait until it would survive a power cut too."""
        with self._writing() as file:
            rest = line + b"\n"
            while rest:  # write() may take only a part, and says how much
                rest = rest[file.write(rest) :]
            if sync:
                os.fsync(file.fileno())

    @contextlib.contextmanager
    def _writing(self) -> Iterator[BinaryIO]:
        if not self._locked:
            raise SessionError("A saved session can change only inside `with session.turn():`.")
        try:
            yield self._locked
        except OSError as error:
            raise SessionError(f"Cannot save the session in {self.path}: {error}") from error


def _parse(line: bytes) -> object:
    """The line's value, or None if it is not JSON in UTF-8."""
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _lock(file: BinaryIO) -> None:
    """Lock the file until it is closed. Raises OSError at once if someone else has locked it."""
    if sys.platform == "win32":
        file.seek(_LOCKED_BYTE)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
