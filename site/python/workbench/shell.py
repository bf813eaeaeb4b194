"""The emulated shell's `python` command."""

import io
import json
import math
import time
from pathlib import Path

from agent_tutor.inprocess import interpreter, loops, patch
from agent_tutor.inprocess.streams import Output
from workbench import project

USAGE = "In the browser, use: python FILE, python -c CODE or python -m MODULE\n"


class Deadline(loops.Turns):
    """Nothing can interrupt Python here, so every loop and every sleep looks at the clock."""

    def __init__(self, seconds: float | None) -> None:
        super().__init__(limit=0)
        self.end = time.monotonic() + (math.inf if seconds is None else seconds)
        self._usual_sleep = time.sleep

    def count(self, loop: str = "") -> None:
        if time.monotonic() >= self.end:
            raise loops.Stopped("The time is up.")

    def sleep(self, seconds: float) -> None:
        self._usual_sleep(max(0, min(seconds, self.end - time.monotonic() + 0.01)))
        self.count()


def python_command(text: str) -> str:
    """It takes a PythonCall and returns a ShellResult, both as JSON."""
    asked = json.loads(text)
    folder, words = Path(asked["folder"]), asked["words"]
    project.restore(folder, asked["files"])
    if words in ([], ["-"]):
        words = ["-c", asked["stdin"]]
    stdout, stderr = io.StringIO(), io.StringIO()
    if words[0].startswith("-") and (words[0] not in ("-c", "-m") or len(words) < 2):
        stderr.write(USAGE)
        status = 2
    else:
        streams = (io.StringIO(asked["stdin"]), Output(stdout.write), Output(stderr.write))
        deadline = Deadline(asked["seconds"])
        cwd = Path(asked["cwd"]) if Path(asked["cwd"]).is_dir() else folder
        with patch.inside(cwd), patch.replaced("time.sleep", deadline.sleep):
            ending = interpreter.run(words, streams, turns=deadline)
        status = ending.status
        if ending.crash and ending.crash.kind is loops.Stopped:
            stderr.truncate(0)  # a process that is killed prints no traceback
    outputs = {"stdout": stdout.getvalue(), "stderr": stderr.getvalue()}
    return json.dumps({"status": status, "files": project.snapshot(folder), **outputs})
