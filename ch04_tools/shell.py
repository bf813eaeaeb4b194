"""The bash tool: a command gets a deadline, no keyboard, no key and bounded memory."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

from approval import Plan
from errors import NotApplicable
from settings import hide, load_settings
from terminal import printable

KEEP = 32_000  # bytes at each end of the output
ANSI = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|\(B)")
REDRAWN = re.compile(rb"(?<![^\r\n])[^\r\n]*\r+(?=[^\r\n])")  # a progress bar's old frames
# Nobody is there to close an editor, and output held in a buffer is lost at the deadline.
UNATTENDED = {"GIT_EDITOR": "false", "PAGER": "cat", "PYTHONUNBUFFERED": "1"}


def bash(workspace: Path, command: str, timeout: int = 60) -> Plan:
    if not command.strip() or "\0" in command:
        raise NotApplicable("The command is empty or holds a NUL. Send a shell command.")
    argv = [*find_shell(), "-c", command]
    return Plan(lambda: run(argv, workspace, timeout), f"$ {command}", repeatable=True)


def find_shell() -> list[str]:
    line = load_settings().get("AGENT_SHELL", "bash").replace(os.sep, "/")
    if re.search(r"[\a\b\f\r\v]|:.*[\t\n]", line):  # what dotenv makes of "C:\Git\bin"
        raise NotApplicable("AGENT_SHELL has a backslash inside double quotes. Drop the quotes.")
    with contextlib.suppress(ValueError):  # an unclosed quote
        name, *options = [line] if shutil.which(line) else shlex.split(line)
        program = shutil.which(name)
        # On Windows these two folders hold the WSL launcher, which works on another file system.
        if program and not re.search(r"(?i)(system32|windowsapps)[\\/]bash(\.exe)?$", program):
            return [os.path.abspath(program), *options]
    raise NotApplicable(
        f"There is no usable shell at {line!r}. Ask the user to point AGENT_SHELL at one. "
        "On Windows that is Git's bash: AGENT_SHELL=C:/Program Files/Git/bin/bash.exe"
    )


def environment() -> dict[str, str]:
    env = os.environ | UNATTENDED | {"PYTHONIOENCODING": "utf-8"}
    env.pop("OPENAI_API_KEY", None)
    return {name: value for name, value in env.items() if hide(value) == value}  # under any name


def run(argv: list[str], workspace: Path, timeout: int) -> str:
    process = subprocess.Popen(
        argv,
        cwd=workspace,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,  # a process group of its own, away from the reader's terminal
    )
    output = bytearray()
    reader = threading.Thread(target=collect, args=(process.stdout, output), daemon=True)
    try:
        reader.start()
        code = process.wait(timeout)
        status = f"Exit status {code}" if code >= 0 else f"Killed by signal {-code}"
    except subprocess.TimeoutExpired:
        status = f"Timed out after {timeout} s, and was killed. Raise timeout, or do less."
    finally:
        kill_group(process)  # on Ctrl-C too, and for whatever was left running in the background
    reader.join(1)  # a process that has left the group can hold the pipe open for ever
    text = ANSI.sub("", bytes(output).decode(errors="replace")).replace("\r\n", "\n")
    return f"{status}\n{printable(text) or '[No output.]'}"


def collect(pipe: IO[bytes], output: bytearray) -> None:
    with pipe:
        while chunk := pipe.read(65_536):
            output += chunk
            if b"\r" in output:
                output[:] = REDRAWN.sub(b"", output)
            if len(output) > 2 * KEEP:
                output[KEEP:-KEEP] = b"\n[Cut: the middle of the output is missing.]\n"


def kill_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):  # it may be gone already
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()
