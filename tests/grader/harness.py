"""Runs one agent, ours or a reader's, against a scripted model."""

import contextlib
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from agent_tutor.host import start
from agent_tutor.host.launch import find_bash, search_path, split_command
from agent_tutor.host.server import serving
from agent_tutor.language import N_, _
from agent_tutor.model.script import ScriptedModel, call, say
from agent_tutor.model.wire import text_of
from tests.grader import expect, processes
from tests.grader.in_process import run_main
from tests.grader.listing import listing
from tests.grader.processes import PATIENCE

ROOT = Path(__file__).resolve().parents[2]
BASH = find_bash()
ANSWER = "A scripted answer."
UNSET = ["OPENAI_EXTRA_BODY", "OPENAI_TIMEOUT", "SSL_CERT_FILE"]  # until a test sets them
OTHER_APIS = ("/responses", "/messages")

needs_bash = pytest.mark.skipif(not BASH, reason=N_("needs bash"))
needs_posix = pytest.mark.skipif(os.name != "posix", reason=N_("needs POSIX"))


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
    """A shell with none of the reader's settings or proxies. A public host cannot be reached."""
    private = (*start.PRIVATE_PREFIXES, "AGENT_")
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(private) and "PROXY" not in name.upper()
    }
    env["PYTHONPATH"] = os.pathsep.join(map(str, [ROOT / "tests/grader/startup", *python_path]))
    return env | {"HTTPS_PROXY": f"http://{dead_end}", "PATH": search_path()}


def link(path, target):
    with contextlib.suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip(_("needs POSIX symbolic links"))


@dataclass
class Run:
    stdout: str
    stderr: str
    requests: list
    status: int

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
    def __init__(self, chapter, folder, workspace, dead_end, impl=None, spawn=False):
        self.chapter, self.folder, self.workspace = chapter, folder, workspace
        self.dead_end, self.impl, self.spawn = dead_end, impl, spawn
        self.ours = not impl  # only then may a test look at wording
        self.file, self.options = "main.py", {}  # the options are ScriptedModel's
        self.model, self.server, self.stderr = None, None, ""
        self.responses, self.given = [], ""
        self.limit = PATIENCE  # seconds before a run counts as hung
        self.made, self.present = {}, {}  # the files that the test made; all after the last run
        workspace.mkdir(exist_ok=True)

    def write(self, path, content):
        file = self.workspace / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        missing = _("The project folder should have the file {path}, but it does not.")
        assert (self.workspace / path).is_file(), missing.format(path=path)
        return (self.workspace / path).read_bytes()

    @property
    def command(self):
        return self.impl or [sys.executable, str(self.folder / self.file)]

    @contextlib.contextmanager
    def serve(self, script, env=None):
        """Yields the agent's environment. `env` is a dict, or a function of the three settings."""
        self.model, self.responses = ScriptedModel(script, **self.options), []
        self.one_too_many = None  # the number of the first request that found the script ended

        def respond(request):
            if not self.model.script and not self.model.objections:
                self.one_too_many = len(self.model.requests) + 1
            self.responses.append(self.model.respond(request))
            return self.responses[-1]

        with serving(respond) as self.server:
            environment = self.environment(env)
            self.note_the_files()
            try:
                yield environment
            finally:
                self.present = listing(self.workspace) if self.impl else {}
                self.check_the_api()

    def environment(self, env):
        ours = self.server.settings()
        settings = env(dict(ours)) if callable(env) else ours | (env or {})
        # Other SDKs are led to our server even in a test that leaves OPENAI_BASE_URL unset.
        usual = start.for_every_sdk(ours) | dict.fromkeys([*ours, *UNSET])
        # Loopback needs no certificates, and loading the usual ones is a third of a forked run.
        usual["SSL_CERT_DIR"] = str(ROOT / "tests/grader/startup")
        if os.name == "nt" and BASH:
            usual["AGENT_SHELL"] = BASH
        if os.name == "nt" and self.chapter != "kit":
            usual["PYTHONIOENCODING"] = "utf-8"  # as in a console; pipes have their own test
        if self.impl:
            # `python -m my_agent` is found, and load_dotenv() cannot bring in a real provider.
            paths = [os.getcwd(), os.getenv("PYTHONPATH")]
            usual["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
            usual["PYTHON_DOTENV_DISABLED"] = "1" if settings.get("OPENAI_BASE_URL") else None
        shell = clean_environment(self.dead_end)
        # Guarded, because .env, proxies and encodings are among the things that are tested.
        return start.environment(usual | settings, guarded=True, inherited=shell)

    def note_the_files(self):
        """What has changed since the program last ended is the test's own work."""
        if self.impl:
            now = listing(self.workspace)
            self.made |= {name: now[name] for name in now if now[name] != self.present.get(name)}

    def check_the_api(self):
        path = self.server.path.partition("?")[0]
        if self.impl and path.endswith(OTHER_APIS):
            message = _(
                "Your program sent a request to {path}. The ladder tests only the Chat Completions"
                " API, so send it to /v1/chat/completions."
            )
            raise AssertionError(message.format(path=path))

    def patience(self):
        """After an error status, a program may rightly sleep before it tries again."""
        told_to_wait = any(each.status == 429 or each.status >= 500 for each in self.responses)
        return max(self.limit, PATIENCE) if told_to_wait else self.limit

    def measure_limit(self):
        """Times the simplest run. Whether it goes right is for the tests to say."""
        began = time.monotonic()
        with contextlib.suppress(AssertionError):
            self.run(say(ANSWER), status=None, strict=False)
        seconds = time.monotonic() - began
        return processes.hang_limit(seconds if seconds < PATIENCE else 0)  # or else it hung

    def run(self, *script, query="Go on.", flags=(), typed=(), env=None, status=0, strict=True):
        """Play a script. Unless `strict` is off, the conversation must go exactly as scripted."""
        arguments = [*(["-q", query] if query is not None else []), *map(str, flags)]
        stdin = typed if isinstance(typed, bytes) else "".join(f"{x}\n" for x in typed).encode()
        changed = [f"{name}={value!r}" for name, value in env.items()] if type(env) is dict else []
        given = [_("command line {arguments}").format(arguments=arguments)]
        given += [f"stdin {stdin.decode(errors='replace')!r}"] if stdin else []
        self.given = "; ".join([*given, *changed])
        with self.serve(script, env) as environment:
            code, stdout, stderr = self.execute(arguments, stdin, environment)
        self.stderr = stderr.decode(errors="replace")
        assert not (strict and self.model.problems()), self.first_problem(code)
        wrong = _("The exit status should be {status}, but it is {code}.")
        assert status in (code, None), f"{wrong.format(status=status, code=code)}\n{self.stderr}"
        stdout = stdout.decode(errors="replace").replace(os.linesep, "\n")
        return Run(stdout, self.stderr.replace(os.linesep, "\n"), self.model.requests, code)

    def first_problem(self, code):
        """How the conversation left the script, in words for a reader who has not seen it."""
        if self.one_too_many:
            message = _("Your program sent request {number}, but it should have stopped before it.")
            return message.format(number=self.one_too_many)
        if self.model.objections:
            message = _("The scripted model refused a request: {problem}.")
            return message.format(problem=self.model.objections[0])
        message = _("Your program ended with exit status {code}, before it sent request {number}.")
        return message.format(code=code, number=len(self.model.requests) + 1)

    def execute(self, arguments, stdin, env):
        if self.ours and not self.spawn:
            return run_main(self.folder, arguments, stdin, env, self.workspace, self.file)
        program = start.Program(self.command + arguments, env, self.workspace)
        try:
            code, stdout, stderr = processes.run(program, stdin, self.patience)
        except processes.Hung as hung:
            self.stderr = hung.stderr.decode(errors="replace")
            raise
        assert self.impl or b"Traceback" not in stderr, stderr.decode(errors="replace")
        return code, stdout, stderr

    def check(self, case):
        """Play one of the cases that `core` shares with the exercises."""
        for name, text in case.files.items():
            self.write(name, text)
        run = self.run(*case.script, status=None, strict=False)
        if run.requests:
            case.judge(run)
        if case.runs_to_the_end or self.model.objections or not run.requests:
            assert not self.model.problems(), self.first_problem(run.status)
        if case.runs_to_the_end:
            expect.equal(expect.STATUS, run.status, 0)

    def fails(self, *script, status=1, **options):
        """A run that has to end in a message, with nothing on stdout."""
        run = self.run(*script, status=status, **options)
        assert "Traceback" not in run.stderr, _("stderr should have a message, not a traceback.")
        assert run.stderr.strip(), _("stderr should say what went wrong, but it is empty.")
        printed = _("stdout is only for answers, so it should be empty. But it has {text}.")
        assert not run.stdout.strip(), printed.format(text=expect.short(run.stdout.strip()))
        return run

    def result_of(self, reply, **options):
        """The result of one call, approved if it needs that."""
        flags = ["--yes"] if self.chapter in ("ch04", "kit") else []
        return self.run(reply, say(ANSWER), flags=flags, **options).results[0]

    def tool(self, name, /, **arguments):
        return self.result_of(call(name, **arguments))

    def refuses(self, name, /, **arguments):
        result = self.tool(name, **arguments)
        wrong = _("The tool result should start with 'Error:', but it is {result}.")
        assert result.startswith("Error:"), wrong.format(result=expect.short(result))
        return result
