"""Python runs this before a program that we start. See host/start.py.

It imports nothing from agent_tutor, since the program may use another Python.
"""

import builtins
import contextlib
import io
import os
import sys


def overrule_dotenv() -> None:
    """Keep a .env file from bringing back the reader's provider, or turning tracing on.

    PYTHON_DOTENV_DISABLED stops load_dotenv(), but not dotenv_values() or an old version.
    """
    prefixes = tuple(os.environ.get("AGENT_TUTOR_PRIVATE", "OPENAI_").split(","))
    ours = {name: value for name, value in os.environ.items() if name.startswith(prefixes)}
    with contextlib.suppress(ImportError):
        from dotenv.main import DotEnv

        read = DotEnv.dict

        def read_and_overrule(self: DotEnv) -> dict[str, str | None]:
            found = read(self).items()
            kept = {name: value for name, value in found if not name.upper().startswith(prefixes)}
            return {**kept, **ours}

        DotEnv.dict = read_and_overrule  # type: ignore[method-assign]


def share_the_pipe() -> None:
    """Take one line at a time, since the next may be for `model>`, and echo it."""
    sys.stdin = io.TextIOWrapper(io.FileIO(0, closefd=False), "utf-8-sig", "replace")
    sys.stdin._CHUNK_SIZE = 1  # type: ignore[attr-defined]
    ask = builtins.input

    def ask_and_echo(prompt: object = "") -> str:
        line = ask(prompt)
        print(line)
        return line

    builtins.input = ask_and_echo


# The commands that the program runs in its turn are left alone.
others = [p for p in os.environ["PYTHONPATH"].split(os.pathsep) if p != os.path.dirname(__file__)]
os.environ["PYTHONPATH"] = os.pathsep.join(others)
overrule_dotenv()
if os.environ.pop("AGENT_TUTOR_SHARE_STDIN", "") and sys.stdin and not sys.stdin.isatty():
    share_the_pipe()
