"""Does what the `python` command does, inside the Python that is already running."""

import importlib
import linecache
import os
import runpy
import sys
import traceback
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from agent_tutor.inprocess import loops
from agent_tutor.inprocess.patch import replaced


@dataclass
class Crash:
    """An exception that the program did not catch."""

    kind: type[BaseException]
    text: str  # such as "NameError: name 'x' is not defined"
    file: str = ""  # the name of the program's own file, and its last line that ran
    line: int = 0
    code: str = ""


@dataclass
class Ending:
    status: int
    crash: Crash | None = None


def run(
    words: list[str],
    streams: tuple[Any, Any, Any],
    tracer: Any = None,
    turns: loops.Turns | None = None,
) -> Ending:
    """`words` follow `python`, and `streams` are stdin, stdout and stderr.

    `tracer` is for sys.settrace. Without `turns`, a loop may go on for ever.
    """
    home = Path.cwd() if words[0].startswith("-") else Path(words[0]).resolve().parent
    importlib.invalidate_caches()
    linecache.clearcache()
    changes = dict(zip(["stdin", "stdout", "stderr"], streams, strict=True))
    changes |= {"argv": words[:], "path": [str(home), *sys.path], "dont_write_bytecode": True}
    with ExitStack() as stack:
        for name, value in changes.items():
            stack.enter_context(replaced(f"sys.{name}", value))
        # A handler would stay after the program has ended, and catch signals that are for us.
        stack.enter_context(replaced("signal.signal", lambda number, handler: None))
        if turns:
            stack.enter_context(loops.counted(turns, home))
        stack.callback(_forget_modules_in, home, set(sys.modules))
        main = ModuleType("__main__")
        stack.callback(vars(main).clear)  # closes the files and databases that it left open
        stack.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        sys.modules["__main__"] = main
        if tracer:
            stack.callback(sys.settrace, sys.gettrace())
            sys.settrace(tracer)
        return _ending(words, vars(main), home, counting=turns is not None)


def _ending(words: list[str], names: dict[str, Any], home: Path, counting: bool) -> Ending:
    try:
        _start(words, names, counting)
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return Ending(int(end.code or 0))
        print(end.code, file=sys.stderr)
        return Ending(1)
    except (Exception, KeyboardInterrupt, loops.Stopped) as error:
        return Ending(1, _report(error, home))
    return Ending(0)


def _start(words: list[str], names: dict[str, Any], counting: bool) -> None:
    if words[0] == "-m":
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
        return
    if words[0] == "-c":
        sys.argv = ["-c", *words[2:]]
        source, file = words[1].encode(), "<string>"
    else:
        file = names["__file__"] = str(Path(words[0]).resolve())
        source = Path(file).read_bytes()
    if counting:
        exec(loops.compile_counting(source, file), names)
    else:
        exec(compile(source, file, "exec", dont_inherit=True), names)


def _report(error: BaseException, home: Path) -> Crash:
    """Print the traceback as Python would, without the frames that are ours."""
    report = traceback.TracebackException.from_exception(error)
    ours = (str(Path(__file__).parent), runpy.__file__, "<frozen runpy>")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    if isinstance(error, SyntaxError):
        report.stack.clear()
    if not isinstance(error, loops.Stopped):  # we raised that one, and it is no fault to look up
        sys.stderr.writelines(report.format())

    kind = type(error)
    if isinstance(error, SyntaxError):
        file, code = Path(error.filename or "").name, (error.text or "").strip()
        return Crash(kind, f"{kind.__name__}: {error.msg}", file, error.lineno or 0, code)
    text = f"{kind.__name__}: {error}"
    for frame in reversed(report.stack):
        if Path(frame.filename).parent == home:
            return Crash(kind, text, Path(frame.filename).name, frame.lineno or 0, frame.line or "")
    return Crash(kind, text)


def _forget_modules_in(folder: Path, loaded_before: set[str]) -> None:
    """Or the next run would import the old bill.py, and not the edited one."""
    for name in set(sys.modules) - loaded_before:
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
        if file.startswith(f"{folder}{os.sep}"):
            del sys.modules[name]
