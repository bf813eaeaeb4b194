"""Runs one agent, ours or a reader's, against a scripted model."""

import contextlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from agent_tutor.launch import find_bash
from agent_tutor.programs import search_path, split_command
from agent_tutor.script import ScriptedModel, call, say
from agent_tutor.server import serving
from agent_tutor.wire import text_of
from tests import expect
from tests.in_process import run_main

ROOT = Path(__file__).resolve().parent.parent
BASH = find_bash()
PATIENCE = 30  # seconds before a run counts as hung
ANSWER = "A scripted answer."

needs_bash = pytest.mark.skipif(not BASH, reason="needs bash")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def parse_impl(line, here):
    """The command with its paths made absolute, because it will run in the workspace."""

    def absolute(word):
        flag, equals, path = word.rpartition("=")
        if ("." in path or "/" in path) and os.path.exists(here / path):
            return flag + equals + os.path.abspath(here / path)
        return word

    program, *words = split_command(line, here)
    return [program, *map(absolute, words)]


def clean_environment(dead_end, *python_path):
    """None of the reader's settings or proxies. A fall back to a public host goes nowhere."""
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("OPENAI_", "AGENT_")) and "PROXY" not in name.upper()
    }
    env["PYTHONPATH"] = os.pathsep.join(map(str, [ROOT / "tests/startup", *python_path]))
    return env | {"HTTPS_PROXY": f"http://{dead_end}", "PATH": search_path()}


def link(path, target):
    with contextlib.suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("needs POSIX symbolic links")


@dataclass
class Run:
    stdout: str
    stderr: str
    requests: list

    @property
    def messages(self):
        return self.requests[-1]["messages"]

    @property
    def results(self):
        return [text_of(message) for message in self.messages if message["role"] == "tool"]

    @property
    def echoed(self):
        return [message for message in self.messages if message["role"] == "assistant"]


class Agent:
    def __init__(self, chapter, folder, workspace, dead_end, impl=None, spawn=True):
        self.chapter, self.folder, self.workspace = chapter, folder, workspace
        self.dead_end, self.impl, self.spawn = dead_end, impl, spawn
        self.ours = not impl  # only then may a test look at wording
        self.file, self.options = "main.py", {}  # the options are ScriptedModel's
        self.model, self.server, self.stderr = None, None, ""
        self.responses, self.given = [], "a terminal"
        workspace.mkdir(exist_ok=True)

    def write(self, path, content):
        file = self.workspace / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        assert (self.workspace / path).is_file(), f"there is no file {path} in the workspace"
        return (self.workspace / path).read_bytes()

    @property
    def command(self):
        return self.impl or [sys.executable, str(self.folder / self.file)]

    @contextlib.contextmanager
    def serve(self, script, env=None):
        """Yields the agent's environment. `env` is a dict, or a function of the three settings."""
        self.model, self.responses = ScriptedModel(script, **self.options), []

        def respond(request):
            self.responses.append(self.model.respond(request))
            return self.responses[-1]

        with serving(respond) as self.server:
            settings = self.server.settings()
            settings = env(settings) if callable(env) else settings | (env or {})
            base = clean_environment(self.dead_end)
            if os.name == "nt" and BASH:
                base["AGENT_SHELL"] = BASH
            if os.name == "nt" and (self.impl or self.file == "minimal.py"):
                base["PYTHONIOENCODING"] = "utf-8"  # as in a console; pipes have their own test
            if self.impl:
                # `python -m my_agent` is found, and load_dotenv() cannot bring in a real provider.
                base["PYTHONPATH"] = os.pathsep.join([os.getcwd(), os.getenv("PYTHONPATH", "")])
                if settings.get("OPENAI_BASE_URL"):
                    base["PYTHON_DOTENV_DISABLED"] = "1"
            yield base | settings

    def run(self, *script, query="Go on.", flags=(), typed=(), env=None, status=0, strict=True):
        """Play a script. Unless `strict` is off, the conversation must go exactly as scripted."""
        arguments = [*(["-q", query] if query is not None else []), *map(str, flags)]
        stdin = typed if isinstance(typed, bytes) else "".join(f"{x}\n" for x in typed).encode()
        changed = [f"{name}={value!r}" for name, value in env.items()] if type(env) is dict else []
        shown = f"stdin {stdin.decode(errors='replace')!r}"
        self.given = "; ".join([f"arguments {arguments}", shown, *changed])
        with self.serve(script, env) as environment:
            code, stdout, stderr = self.execute(arguments, stdin, environment)
        self.stderr = stderr.decode(errors="replace")
        assert not (strict and self.model.problems()), self.model.problems()[0]
        assert status in (code, None), f"exit status {code}, where {status} was due\n{self.stderr}"
        stdout = stdout.decode(errors="replace").replace(os.linesep, "\n")
        return Run(stdout, self.stderr.replace(os.linesep, "\n"), self.model.requests)

    def execute(self, arguments, stdin, env):
        if self.ours and not self.spawn:
            return run_main(self.folder, arguments, stdin, env, self.workspace, self.file)
        try:
            done = subprocess.run(
                self.command + arguments,
                input=stdin,
                capture_output=True,
                env=env,
                cwd=self.workspace,
                timeout=PATIENCE,
            )
        except subprocess.TimeoutExpired:
            raise AssertionError(f"it should end, and still ran after {PATIENCE} s") from None
        assert self.impl or b"Traceback" not in done.stderr, done.stderr.decode(errors="replace")
        return done.returncode, done.stdout, done.stderr

    def fails(self, *script, status=1, **options):
        """A run that has to end in a message, with nothing on stdout."""
        run = self.run(*script, status=status, **options)
        assert "Traceback" not in run.stderr, "stderr should hold a message, and holds a traceback"
        assert run.stderr.strip(), "stderr should say what went wrong, and is empty"
        expect.equal("stdout, which is for answers,", run.stdout.strip(), "")
        return run

    def result_of(self, reply, **options):
        """The result of one call, approved if it needs that."""
        flags = ["--yes"] if self.chapter == "ch04" else []
        return self.run(reply, say(ANSWER), flags=flags, **options).results[0]

    def tool(self, name, /, **arguments):
        return self.result_of(call(name, **arguments))

    def refuses(self, name, /, **arguments):
        result = self.tool(name, **arguments)
        expect.starts("the result", result, "Error:")
        return result
