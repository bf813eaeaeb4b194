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

from agent_kit.coding.changes import refuse_masks
from agent_kit.coding.output import Output
from agent_kit.tools.table import Context, NotApplicable, Plan

# Nobody is there to close an editor, and output held in a buffer is lost at the deadline.
UNATTENDED = {"GIT_EDITOR": "false", "PAGER": "cat", "PYTHONUNBUFFERED": "1"}
# Inside double quotes in .env, the \b of "C:\Git\bin" becomes a backspace, and \t becomes a tab.
# So such a control character in the setting shows that a backslash was lost.
_BROKEN_WINDOWS_PATH = re.compile(r"[\a\b\f\r\v]|:.*[\t\n]")
# On Windows, the bash in these two folders starts WSL, which works on another file system.
_WSL_LAUNCHER = re.compile(r"(system32|windowsapps)[\\/]bash(\.exe)?$", re.IGNORECASE)


def bash(context: Context, command: str, timeout: int = 60) -> Plan:
    """Check the command, and return a plan to run it. The user is asked first."""
    if not command.strip() or "\0" in command:
        raise NotApplicable("The command is empty or holds a NUL. Send a shell command.")
    refuse_masks(context, command)
    shell = find_shell(context.shell)
    preview = f"$ {command}"
    # What is approved must be what runs. A cloned project's .env can name any program as the
    # shell, and Windows looks for bash in the current folder first.
    if context.shell or Path(shell[0]).parent == Path.cwd():
        preview = f"Shell: {shlex.join(shell)}\n{preview}"
    return Plan(lambda: run(context, [*shell, "-c", command], timeout), preview, repeatable=True)


def find_shell(setting: str) -> list[str]:
    """The shell's full path and its options, from AGENT_SHELL: ["/usr/bin/bash"] by default."""
    setting = setting.replace(os.sep, "/") or "bash"  # shlex would take a backslash for an escape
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


def run(context: Context, argv: list[str], timeout: int) -> str:
    """Run the command, and return how it ended and what it printed."""
    process = None
    output = Output()
    try:
        with _signals_delayed():
            process = _start(context, argv)
        # A second thread reads the output, so that this one is free to watch the deadline.
        reader = threading.Thread(target=output.collect, args=(process.stdout,), daemon=True)
        reader.start()
        code = process.wait(timeout)
        status = f"Exit status {code}" if code >= 0 else f"Killed by signal {-code}"
    except subprocess.TimeoutExpired:
        status = f"Timed out after {timeout} s, and was killed. Raise timeout, or do less."
    finally:
        if process:
            kill_all(process)  # on Ctrl-C too, and for whatever was left in the background
    reader.join(timeout=1)  # a daemon that got away can hold the pipe open for ever
    return f"{status}\n{output.as_text(context.secrets.hide) or '[No output.]'}"


def _start(context: Context, argv: list[str]) -> subprocess.Popen[bytes]:
    environment = {}
    for name, value in (os.environ | UNATTENDED | {"PYTHONIOENCODING": "utf-8"}).items():
        holds_a_secret = name == "OPENAI_API_KEY" or context.secrets.hide(value) != value
        if not holds_a_secret:
            environment[name] = value
    return subprocess.Popen(
        argv,
        cwd=context.folder,
        env=environment,
        stdin=subprocess.DEVNULL,  # or it could take what the user types for us
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,  # a session and a process group of its own, away from the terminal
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


def kill_all(process: subprocess.Popen[bytes]) -> None:
    """End the shell and every process that it started."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(OSError):  # they may be gone already
            os.killpg(process.pid, signal.SIGKILL)
        # Programs such as `timeout` start a new group in the session. Linux lists them in /proc.
        for entry in Path("/proc").glob("[0-9]*"):
            pid = int(entry.name)
            with contextlib.suppress(OSError):
                if os.getsid(pid) == process.pid:
                    os.killpg(os.getpgid(pid), signal.SIGKILL)
    process.kill()
    process.wait()
