"""Starting a program that has none of main.py's guards: a minimal.py, an extra, or the reader's."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from agent_tutor import launch
from agent_tutor.console import BadInput


def search_path() -> str:
    """On it, `python` is the Python that runs us."""
    return os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", "")])


def split_command(line: str, here: Path) -> list[str]:
    try:
        words = shlex.split(line.replace(os.sep, "/"))
    except ValueError as error:
        raise BadInput(f"--impl {line!r}: {error}.") from error
    name = words[0] if words else ""
    program = shutil.which(str(here / name) if "/" in name else name, path=search_path())
    if not (program := program or shutil.which(str(here / name))):
        raise BadInput(f'--impl {line!r} names no program. Try --impl "python my_agent.py"')
    return [os.path.abspath(program), *words[1:]]


def environment(settings: dict[str, str]) -> dict[str, str]:
    """Neither a .env nor a proxy may take the program away from our server."""
    env = {
        name: value
        for name, value in launch.environment(settings).items()
        # With a SOCKS proxy the SDK does not start, unless one more package is installed.
        if not (name.lower().endswith("_proxy") and value.startswith("socks"))
    }
    direct = env.pop("no_proxy", "") or env.get("NO_PROXY", "")
    env["NO_PROXY"] = direct if direct == "*" else f"127.0.0.1,{direct}".rstrip(",")
    paths = [str(launch.PACKAGE / "startup"), env.get("PYTHONPATH", "")]
    env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    if not sys.stdout.isatty():
        env["PYTHONIOENCODING"] = "utf-8"
    return env | {"PYTHON_DOTENV_DISABLED": "1", "PYTHONUNBUFFERED": "1"}
