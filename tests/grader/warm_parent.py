"""A Python that imports the SDK once, and then forks itself for each `python FILE` to be run.

forked.py starts this file as a script, and sends it requests. Importing the SDK takes a
second, and a fork a hundredth of that. The program must not be able to tell the difference:

- It is read from its file for each run, and runs as `__main__` with streams of its own.
- The SDK stays out of sight until the program imports it. If the import would go differently by
  then, because of a setting or a module of the reader's, the SDK is really imported.
- It ends through Python's own shutdown, which waits for threads, runs atexit and sets the status.
"""

import atexit
import builtins
import contextlib
import gc
import importlib.machinery
import io
import os
import pickle
import signal
import socket
import sys
import types

SDK = "openai"
# What the SDK imports later, for its first request. That differs between its versions.
LATER = ["openai.resources.chat.chat", "httpcore", "httpcore2", "encodings.idna"]


def package_of(name):
    return name.partition(".")[0]


class Preloaded:
    """The imported modules, and what their import depended on. It is an import hook, too."""

    def __init__(self):
        self.path = list(sys.path)
        self.settings = {}  # each environment variable that was read, with its value
        self.looked_for = set()  # even a module that was not found could be the reader's
        self.hidden = {}
        before = set(sys.modules)
        with self.watching():
            importlib.import_module(SDK)
            for name in LATER:
                with contextlib.suppress(ImportError):
                    importlib.import_module(name)
        self.looked_for |= set(map(package_of, sys.modules))
        self.looked_for -= {"__main__", "sitecustomize"}
        for name in set(sys.modules) - before:
            if package_of(name) not in sys.stdlib_module_names:
                self.hidden[name] = sys.modules.pop(name)
        self.modules = dict(self.hidden)

    @contextlib.contextmanager
    def watching(self):
        plain = type(os.environ)

        def read(environ, name):
            self.settings.setdefault(name, None)
            self.settings[name] = plain.__getitem__(environ, name)
            return self.settings[name]

        def find_spec(name, path=None, target=None):
            self.looked_for.add(package_of(name))

        watcher = types.SimpleNamespace(find_spec=find_spec)
        os.environ.__class__ = type("Watched", (plain,), {"__getitem__": read})
        sys.meta_path.insert(0, watcher)
        yield
        sys.meta_path.remove(watcher)
        os.environ.__class__ = plain

    def shadowed_in(self, folders):
        """Whether a module there, such as a reader's random.py, would take the place of one."""
        for folder in folders:
            if not os.path.isdir(folder or "."):
                continue
            for name in self.looked_for.intersection(map(package_of, os.listdir(folder or "."))):
                spec = importlib.machinery.PathFinder.find_spec(name, [folder])
                if spec and spec.loader:  # a folder with no __init__.py hides nothing
                    return True
        return False

    def find_spec(self, name, path=None, target=None):
        if name not in self.hidden:
            return None
        same_settings = all(os.environ.get(key) == value for key, value in self.settings.items())
        if not same_settings or self.shadowed_in(set(sys.path) - set(self.path)):
            self.hidden.clear()
            return None
        return importlib.machinery.ModuleSpec(name, self)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        """The SDK comes with all that it uses. One of those, such as pydantic, comes without it."""
        for name in list(self.hidden):
            if module.__name__ == SDK or package_of(name) != SDK:
                sys.modules[name] = self.hidden.pop(name)

    def skip_teardown(self):
        """At exit, Python takes each module in sys.modules apart. For the SDK that is slow."""
        for name, module in self.modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]


def folders_of(request):
    """What `python FILE` puts first in sys.path: the file's folder, and then PYTHONPATH."""
    python_path = request["env"].get("PYTHONPATH", "")
    entries = python_path.split(os.pathsep) if python_path else []
    entries = [os.path.abspath(os.path.join(request["cwd"], entry)) for entry in entries]
    return [os.path.dirname(os.path.realpath(request["argv"][0])), *entries]


def read_request(file):
    request = pickle.load(file)
    return {
        "argv": [os.fsdecode(word) for word in request["argv"]],
        "env": {os.fsdecode(name): os.fsdecode(value) for name, value in request["env"].items()},
        "cwd": os.fsdecode(request["cwd"]),
    }


def serve(channel, preloaded):
    """Answers each request with a pid, or 0 for no, and then a status. Only a child returns."""
    requests = channel.makefile("rb")
    while streams := socket.recv_fds(channel, 1, 3)[1]:
        request = read_request(requests)
        if preloaded.shadowed_in(folders_of(request)):
            pid = 0
        elif (pid := os.fork()) == 0:
            requests.close()
            channel.close()
            return request, streams
        for stream in streams:
            os.close(stream)
        channel.sendall(b"%d\n" % pid)
        if pid:
            channel.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    os._exit(0)


def reopen(name, number, mode):
    """As Python opens a standard stream: only a terminal and stderr are flushed at each line."""
    old = getattr(sys, name)
    unbuffered = old.write_through and mode == "wb"
    binary = open(number, mode, buffering=0 if unbuffered else -1, closefd=False)  # noqa: SIM115
    getattr(binary, "raw", binary).name = f"<{name}>"
    by_line = not old.write_through and (os.isatty(number) or name == "stderr")
    stream = io.TextIOWrapper(binary, old.encoding, old.errors, "\n", by_line, old.write_through)
    stream.mode = old.mode
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)


def take_over(request, streams):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if os.isatty(2):
        import fcntl
        import termios

        fcntl.ioctl(2, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
    reopen("stdin", 0, "rb")
    reopen("stdout", 1, "wb")
    reopen("stderr", 2, "wb")
    # In the C locale, Python sets LC_CTYPE for itself as it starts.
    locale = {"LC_CTYPE": os.environ["LC_CTYPE"]} if "LC_CTYPE" in os.environ else {}
    os.environ.clear()
    os.environ.update(request["env"] | locale)
    os.chdir(request["cwd"])
    sys.argv, sys.orig_argv = request["argv"], [sys.executable, *request["argv"]]


def set_up_imports(request, preloaded):
    own_folder, *python_path = folders_of(request)
    sys.meta_path.insert(0, preloaded)
    sys.path[:0] = python_path
    if importlib.machinery.PathFinder.find_spec("sitecustomize", python_path):
        sys.modules.pop("sitecustomize", None)
        importlib.import_module("sitecustomize")
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, own_folder)


def new_main(file):
    main = types.ModuleType("__main__")
    main.__file__, main.__cached__, main.__builtins__ = file, None, builtins
    main.__loader__ = importlib.machinery.SourceFileLoader("__main__", file)
    if "__annotations__" in globals():  # it depends on Python's version
        main.__annotations__ = {}
    sys.modules["__main__"] = main
    return main


def hide_this_file_from(error):
    """Python is about to print the traceback, whose first line is ours."""
    show, traceback = sys.excepthook, error.__traceback__.tb_next
    sys.excepthook = lambda kind, value, _: show(kind, value.with_traceback(traceback), traceback)


if __name__ == "__main__":
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]  # this file's folder
    gc.disable()
    preloaded = Preloaded()
    gc.freeze()  # the collector would walk the SDK's classes again in each child
    gc.enable()
    request, streams = serve(socket.socket(fileno=int(sys.argv[1])), preloaded)
    atexit.register(preloaded.skip_teardown)
    take_over(request, streams)
    set_up_imports(request, preloaded)
    main = new_main(sys.argv[0])
    try:
        source = main.__loader__.get_data(main.__file__)
        exec(compile(source, main.__file__, "exec"), vars(main))
    except BaseException as error:
        hide_this_file_from(error)
        raise
    finally:
        del main  # so that its open files are closed at exit
