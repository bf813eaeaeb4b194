"""Runs a chapter's program inside the test process, where the SDK is imported already."""

import contextlib
import io
import os
import runpy
import signal
import sys
import tempfile
from unittest import mock

# For each folder, its packages. The kit's holds no state, and to import it is half of a run.
loaded_before = {}


def unload(names):
    found = [name for name in sys.modules if name.partition(".")[0] in names]
    return {name: sys.modules.pop(name) for name in found}


@contextlib.contextmanager
def importable(folder):
    """Programs may share their modules' names, so each one sees only its own."""
    modules = {path.stem for path in folder.glob("*.py")}
    packages = {path.parent.name for path in folder.glob("*/__init__.py")}
    others = unload(modules | packages)
    sys.modules.update(loaded_before.get(folder, {}))
    with mock.patch.object(sys, "path", [str(folder), *sys.path]):
        try:
            yield
        finally:
            loaded_before[folder] = unload(packages)
            unload(modules)
            sys.modules.update(others)


def run_main(folder, arguments, stdin, env, cwd, file="main.py", merged=False):
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    stderr = stdout if merged else stderr
    before = os.getcwd()
    handlers = {n: signal.getsignal(n) for n in signal.Signals if n.name in ("SIGTERM", "SIGHUP")}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as typed:
        os.write(typed.fileno(), stdin)
        typed.seek(0)
        streams = {"stdin": typed, "stdout": stdout, "stderr": stderr}
        with (
            importable(folder),
            mock.patch.multiple(sys, argv=[file, *arguments], **streams),
            mock.patch.dict(os.environ, env, clear=True),
            mock.patch("ssl.SSLContext.load_verify_locations"),  # slow, and loopback has no TLS
        ):
            os.chdir(cwd)
            try:
                runpy.run_path(str(folder / file), run_name="__main__")
                code = 0
            except SystemExit as exit:
                code = exit.code
                if isinstance(code, str):
                    print(code, file=sys.stderr)
                    code = 1
            finally:
                os.chdir(before)
                for number, handler in handlers.items():
                    signal.signal(number, handler)
    return code, stdout.buffer.getvalue(), stderr.buffer.getvalue()
