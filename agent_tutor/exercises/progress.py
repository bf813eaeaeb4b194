"""What the reader has done. docs/exercises.md describes the file.

Lines are only ever added to it, so a crash or a damaged line costs that line and no other.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from agent_tutor.exercises.exercise import Exercise

FILE = Path("my_progress.jsonl")
VERSION = 1


@dataclass
class Progress:
    done: set[str] = field(default_factory=set)
    latest: str = ""  # the exercise that was checked last
    files: dict[str, str] = field(default_factory=dict)  # the latest one of each exercise
    damaged: list[int] = field(default_factory=list)  # the numbers of lines that were skipped

    def next_of(self, exercises: list[Exercise]) -> Exercise | None:
        """The first that is not done, from the latest one on, and then from the beginning."""
        names = [each.name for each in exercises]
        start = names.index(self.latest) if self.latest in names else 0
        ahead = exercises[start:] + exercises[:start]
        return next((each for each in ahead if each.name not in self.done), None)


def load(file: Path = FILE) -> Progress:
    progress = Progress()
    lines = file.read_bytes().splitlines() if file.exists() else []
    for number, line in enumerate(lines, 1):
        match _parsed(line):
            case {"exercise": str(name), "passed": bool(passed), **more}:
                progress.latest = name
                if passed:
                    progress.done.add(name)
                if isinstance(more.get("file"), str):
                    progress.files[name] = str(more["file"])
            case _ if line.strip():
                progress.damaged.append(number)
    return progress


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def record(name: str, passed: bool, checked: Path | None, file: Path = FILE) -> None:
    entry = {"version": VERSION, "exercise": name, "passed": passed}
    if checked:
        entry["file"] = checked.as_posix()
    torn = file.exists() and file.read_bytes()[-1:] not in (b"", b"\n")
    with file.open("ab") as stream:
        stream.write(b"\n" * torn + json.dumps(entry).encode() + b"\n")
