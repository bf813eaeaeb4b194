"""The bubblewrap line from docs/safety.md, so that what readers paste is what is tested."""

import re
import shlex
import subprocess
import tempfile

from tests.grader.harness import ROOT


def sandbox_line():
    return re.search(
        r"^AGENT_SHELL=(bwrap .*)", (ROOT / "docs/safety.md").read_text("utf-8"), re.M
    )[1]


def sandbox_works():
    with tempfile.TemporaryDirectory() as folder:
        try:
            command = [*shlex.split(sandbox_line()), "-c", "true"]
            return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0
        except OSError:
            return False
