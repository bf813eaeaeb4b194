"""The reader's own program: finding its command, and the environment that it gets under `play`."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from agent_tutor.host import start
from agent_tutor.host.console import BadInput
from agent_tutor.language import _


def search_path() -> str:
    """A PATH on which `python` is the Python that runs us."""
    return os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", "")])


def split_command(line: str, here: Path) -> list[str]:
    """The words of an --impl command, with the program's full path first."""
    try:
        words = shlex.split(line.replace(os.sep, "/"))
    except ValueError as error:
        message = _("--impl {line!r} has a quote that is not closed, or ends in a backslash.")
        raise BadInput(message.format(line=line)) from error
    name = words[0] if words else ""
    on_path = shutil.which(name, path=search_path()) if "/" not in name else None
    program = on_path or shutil.which(str(here / name))
    if not program:
        message = _('--impl {line!r} names no program. Try --impl "python my_agent.py"')
        raise BadInput(message.format(line=line))
    return [os.path.abspath(program), *words[1:]]


def environment(settings: dict[str, str]) -> dict[str, str]:
    """For a program that has none of main.py's guards. See _host/start.py."""
    return start.environment(settings, share_stdin=True)
