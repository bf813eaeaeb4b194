"""Starts `python FILE` as a fork of warm_parent.py, where that gives the same result."""

import ast
import contextlib
import functools
import modulefinder
import os
import pickle
import re
import select
import signal
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

WARM_PARENT = Path(__file__).with_name("warm_parent.py")
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
# Python or the C library reads these as it starts, so each set of values needs its own parent.
READ_AT_START = re.compile(r"PYTHON(?!PATH$|_DOTENV)|LANG|LC_|TZ$|LD_|DYLD_|OPENSSL_")

enabled = os.name == "posix"  # --spawn turns it off
parents = {}


def can_fork(command):
    """It must be our own Python, with no flag, on a program that has the slow import."""
    if not enabled or len(command) < 2:
        return False
    python, file = Path(command[0]), Path(command[1])
    ours = python.parent == Path(sys.executable).parent and python.samefile(sys.executable)
    if not (ours and file.is_absolute() and file.suffix == ".py" and file.is_file()):
        return False
    return is_worth_a_fork(file, file.read_bytes())


@functools.cache
def is_worth_a_fork(file, source):
    """Looks at the file and at the modules beside it that it imports. `source` keys the cache."""
    finder = modulefinder.ModuleFinder([str(file.parent)])
    try:
        finder.run_script(str(file))
    except Exception:  # such as a syntax error, which a real process will report
        return False
    files = [Path(module.__file__) for module in finder.modules.values() if module.__file__]
    imports_the_sdk = any(name.partition(".")[0] == "openai" for name in finder.badmodules)
    sources = [each.read_bytes() for each in files if each.suffix == ".py"]
    return imports_the_sdk and not any(map(may_lack_an_import, sources))


def may_lack_an_import(source):
    """True for `import urllib` with urllib.request.urlopen(). The SDK has loaded urllib.request
    in a fork, so only a real process can tell whether that works."""
    nodes = list(ast.walk(ast.parse(source)))
    imports = [name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    imported = {each.name for each in imports}
    modules = {each.asname: each.name for each in imports if each.asname}
    modules |= {name.partition(".")[0]: name.partition(".")[0] for name in imported}
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
            package = modules[node.value.id]
            path = STANDARD_LIBRARY / package / node.attr
            is_a_module = path.is_dir() or path.with_suffix(".py").is_file()
            if is_a_module and f"{package}.{node.attr}" not in imported:
                return True
    return False


def fork(command, env, cwd, streams):
    """The running program, or None if it has to be started as a real process."""
    if env is None or not can_fork(command):
        return None
    key = frozenset(item for item in env.items() if READ_AT_START.match(item[0]))
    if key not in parents:
        parents[key] = Parent(command[0], env)
    request = {
        "argv": [os.fsencode(word) for word in command[1:]],
        "env": {os.fsencode(name): os.fsencode(value) for name, value in env.items()},
        "cwd": os.fsencode(cwd),
    }
    return parents[key].fork(request, streams)  # as bytes, since its locale may not be ours


def close_parents():
    while parents:
        parents.popitem()[1].close()


class Parent:
    def __init__(self, python, env):
        self.channel, theirs = socket.socketpair()
        self.answers = self.channel.makefile("rb", buffering=0)
        self.busy = False  # it has one child at a time
        with theirs:
            self.process = subprocess.Popen(
                [python, str(WARM_PARENT), str(theirs.fileno())],
                env={name: value for name, value in env.items() if name != "PYTHONPATH"},
                cwd=WARM_PARENT.parent,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL),
            )

    def fork(self, request, streams):
        if self.busy:
            return None
        try:
            socket.send_fds(self.channel, [b"."], streams)
            self.channel.sendall(pickle.dumps(request))
            pid = int(self.answers.readline())
        except (OSError, ValueError):
            return None  # it could not import the SDK, and a real process will say why
        self.busy = bool(pid)
        return Forked(self, pid) if pid else None

    def close(self):
        self.answers.close()
        self.channel.close()
        self.process.kill()
        self.process.wait()


class Forked:
    """As much of subprocess.Popen as the tests use."""

    def __init__(self, parent, pid):
        self.parent, self.pid, self.returncode = parent, pid, None

    def poll(self):
        if self.returncode is None and select.select([self.parent.channel], [], [], 0)[0]:
            self.wait()
        return self.returncode

    def wait(self):
        if self.returncode is None:
            self.returncode = int(self.parent.answers.readline())
            self.parent.busy = False
        return self.returncode

    def kill(self):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
