"""Runs mypy once over all the source, as it would be on Linux or on Windows.

python -m scripts.check_types [linux | win32]

Every program is called main.py, and mypy takes each name only once. So it gets a copy in which
each folder is a package, and `from mcp_client import` reads `from extras.mcp.mcp_client import`.
Line numbers in its messages are those of the real files.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = {"agent_tutor": "agent_tutor", "scripts": "scripts", "agent_kit": "kit/agent_kit"}


def standalone_files() -> list[Path]:
    patterns = ["ch0[0-4]_*/*.py", "extras/*/*.py", "kit/*.py"]
    return sorted(file for pattern in patterns for file in ROOT.glob(pattern))


def as_part_of_a_package(file: Path) -> str:
    package = ".".join(file.parent.relative_to(ROOT).parts)
    siblings = "|".join(re.escape(each.stem) for each in file.parent.glob("*.py"))
    source = file.read_text("utf-8")
    source = re.sub(rf"(?m)^( *)from ({siblings}) import", rf"\1from {package}.\2 import", source)
    return re.sub(rf"(?m)^( *)import ({siblings})\b", rf"\1from {package} import \2", source)


def main(platform: str = "linux") -> int:
    with tempfile.TemporaryDirectory() as folder:
        for package, path in PACKAGES.items():
            shutil.copytree(ROOT / path, Path(folder, package))
        for file in standalone_files():
            copy = folder / file.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(as_part_of_a_package(file), "utf-8")
        command = [sys.executable, "-m", "mypy", "--explicit-package-bases", "."]
        command += ["--config-file", str(ROOT / "pyproject.toml"), "--platform", platform]
        command += ["--cache-dir", str(ROOT / ".mypy_cache" / platform)]
        return subprocess.run(command, cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
