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
from collections.abc import Iterator
from pathlib import Path

from agent_kit.coding.mask import refuse_new_masks
from agent_kit.coding.output import ANSI, KEEP, REDRAWN, as_text, collect  # noqa: F401 (others import them here)
from agent_kit.redact import hide
from agent_kit.settings import load_settings
from agent_kit.tools.approval import Plan
from agent_kit.tools.errors import NotApplicable

# Nobody is there to close an editor, and output held in a buffer is lost at the deadline.
UNATTENDED = {"GIT_EDITOR": "false", "PAGER": "cat", "PYTHONUNBUFFERED": "1"}
# Inside double quotes in .env, the \b of "C:\Git\bin" becomes a backspace, and \t becomes a tab.
# So such a control character in the setting shows that a backslash was lost.
_BROKEN_WINDOWS_PATH = re.compile(r"[\a\b\f\r\v]|:.*[\t\n]")
# On Windows, the bash in these two folders starts WSL, which works on another file system.
_WSL_LAUNCHER = re.compile(r"(system32|windowsapps)[\\/]bash(\.exe)?$", re.IGNORECASE)


def bash(workspace: Path, command: str, timeout: int = 60) -> Plan:
    """Check the command, and return a plan to run it. The user is asked first."""
    if not command.strip() or "\0" in command:
        raise NotApplicable("The command is empty or holds a NUL. Send a shell command.")
    refuse_new_masks(before="", after=command)
    argv = [*find_shell(), "-c", command]
    return Plan(lambda: run(argv, workspace, timeout), f"$ {command}", repeatable=True)


def find_shell() -> list[str]:
    """The shell's full path and its options, from AGENT_SHELL: ["/usr/bin/bash"] by default."""
    setting = load_settings().get("AGENT_SHELL", "bash")
    setting = setting.replace(os.sep, "/")  # shlex would take a backslash for an escape
    if _BROKEN_WINDOWS_PATH.search(setting):
        raise NotApplicable("AGENT_SHELL has a backslash inside double quotes. Drop the quotes.")
    words = _split_setting(setting)
    program = shutil.which(words[0]) if words else None
    if not program or _WSL_LAUNCHER.search(program):
        raise NotApplicable(
            f"There is no usable shell at {setting!r}. Ask the user to point AGENT_SHELL at one. "
            "On Windows that is Git's bash: AGENT_SHELL=C:/Program Files/Git/bin/bash.exe"
        )
    return [os.path.abspath(program), *words[1:]]


def _split_setting(setting: str) -> list[str]:
    """AGENT_SHELL is one path, which may hold spaces, or else a command line such as bash -e."""
    if shutil.which(setting):
        return [setting]
    try:
        return shlex.split(setting)
    except ValueError:  # a quote was not closed
        return []


def environment() -> dict[str, str]:
    """Our own environment variables, without any that holds the API key."""
    variables = os.environ | UNATTENDED | {"PYTHONIOENCODING": "utf-8"}
    safe = {}
    for name, value in variables.items():
        holds_a_secret = name == "OPENAI_API_KEY" or hide(value) != value
        if not holds_a_secret:
            safe[name] = value
    return safe


def run(argv: list[str], workspace: Path, timeout: int) -> str:
    """Run the command, and return how it ended and what it printed."""
    process = None
    output = bytearray()
    try:
        with _signals_delayed():
            process = _start(argv, workspace)
        # A second thread reads the output, so that this one is free to watch the deadline.
        reader = threading.Thread(target=collect, args=(process.stdout, output), daemon=True)
        reader.start()
        code = process.wait(timeout)
        status = f"Exit status {code}" if code >= 0 else f"Killed by signal {-code}"
    except subprocess.TimeoutExpired:
        status = f"Timed out after {timeout} s, and was killed. Raise timeout, or do less."
    finally:
        if process:
            kill_group(process)  # on Ctrl-C too, and for whatever was left in the background
    reader.join(timeout=1)  # a process that has left the group can hold the pipe open for ever
    text = as_text(bytes(output))
    return f"{status}\n{text or '[No output.]'}"


def _start(argv: list[str], workspace: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        argv,
        cwd=workspace,
        env=environment(),
        stdin=subprocess.DEVNULL,  # or it could take what the user types for us
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,  # a process group of its own, away from the user's terminal
    )


@contextlib.contextmanager
def _signals_delayed() -> Iterator[None]:
    """Make Ctrl-C and `kill` wait until the end of the `with`.

    If they stopped us inside Popen(), the command would be running, and we could not kill it.
    """
    arrived: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():  # no other thread gets signals
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)):  # a Python function handles this signal
                handlers[number] = signal.signal(number, lambda got, frame: arrived.append(got))
    try:
        yield  # the body of the `with` runs here
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for got in arrived:
            signal.raise_signal(got)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """End the shell and every process that it started."""
    with contextlib.suppress(OSError):  # they may be gone already
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()
