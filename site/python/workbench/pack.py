"""Zips the course's Python for the browser: python -m workbench.pack FILE.zip"""

import re
import sys
import zipfile
from pathlib import Path

from agent_tutor import course
from workbench import lessons


def files() -> dict[str, Path]:
    """Each file, by its name in the zip."""
    found = [file for file in course.PACKAGE.rglob("*") if file.suffix != ".po"]
    for folder in lessons.LESSONS.values():
        found += [*folder.glob("*.py"), *folder.glob("*.jsonl")]
    named = {file.relative_to(course.ROOT).as_posix(): file for file in found}
    named |= {f"workbench/{file.name}": file for file in Path(__file__).parent.glob("*.py")}
    # A hidden file may be a .env, and a key must never be published.
    return {name: file for name, file in named.items() if not re.search(r"/\.|__pycache__", name)}


def main(output: Path) -> None:
    with zipfile.ZipFile(output, "w") as archive:
        for name, file in sorted(files().items()):
            if file.is_file():
                # ZipInfo has a fixed date, so the same files give the same zip.
                archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
