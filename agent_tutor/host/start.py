"""The one way to start a program, and the one builder of its environment."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STARTUP = Path(__file__).resolve().parent / "startup"
Process = subprocess.Popen[bytes]

# Variables that start like this name a real host, or hold a key for one. The program gets none of
# the reader's, whether they are in the shell or in a .env file.
PRIVATE_PREFIXES = (
    "OPENAI_",
    "AZURE_OPENAI_",
    "ANTHROPIC_",
    "LANGSMITH_",
    "LANGCHAIN_",
    "LANGFUSE_",
    "LOGFIRE_",
)

# Some frameworks upload the conversation, or look for a new version, unless they are told not to.
NO_UPLOADS = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGFUSE_TRACING_ENABLED": "false",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
}

# While a key is set, Anthropic's SDK does not look for the reader's saved profile.
_ANTHROPIC_KEY = "sk-ant-no-secret"
# A program would take these two from the reader's .env if they were not set.
_NEUTRAL_OPTIONS = {"OPENAI_EXTRA_BODY": "{}", "OPENAI_TIMEOUT": "120"}


def environment(
    settings: Mapping[str, str | None],
    *,
    guarded: bool = False,
    share_stdin: bool = False,
    inherited: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """The environment of a program that must talk to the server in `settings`, and to no other.

    settings     such as Server.settings(). They win over everything else. None unsets a name.
    guarded      the program deals with .env, proxies and encodings itself, as the kit does
    share_stdin  piped lines are read one at a time and echoed, since `play` reads the same pipe
    inherited    the environment to start from, if not our own
    """
    env = {
        name: value
        for name, value in (os.environ if inherited is None else inherited).items()
        if not name.upper().startswith(PRIVATE_PREFIXES)
    }
    if not guarded:
        _keep_proxies_away(env)
        _add_startup_file(env, share_stdin)
    merged = {**env, **_NEUTRAL_OPTIONS, **for_every_sdk(settings)}
    return {name: value for name, value in merged.items() if value is not None}


def for_every_sdk(settings: Mapping[str, str | None]) -> dict[str, str | None]:
    """The settings, also under the names that other SDKs read, and with uploads turned off."""
    others = {**NO_UPLOADS, "ANTHROPIC_API_KEY": _ANTHROPIC_KEY}
    if url := settings.get("OPENAI_BASE_URL"):
        others["OPENAI_API_BASE"] = url  # LangChain and LiteLLM prefer these older names
        others["ANTHROPIC_BASE_URL"] = url.removesuffix("/v1")  # its SDK adds the /v1
        others["ANTHROPIC_API_URL"] = others["ANTHROPIC_BASE_URL"]
    if model := settings.get("OPENAI_MODEL"):
        others["ANTHROPIC_MODEL"] = model
    return {**others, **settings}


def _keep_proxies_away(env: dict[str, str]) -> None:
    """A proxy cannot reach our server. The program's tools may still need it for other hosts."""
    for name, value in list(env.items()):
        # With a SOCKS proxy the SDK does not start, unless one more package is installed.
        if name.lower().endswith("_proxy") and value.startswith("socks"):
            del env[name]
    direct = env.pop("no_proxy", "") or env.get("NO_PROXY", "")
    env["NO_PROXY"] = direct if direct == "*" else f"127.0.0.1,{direct}".rstrip(",")


def _add_startup_file(env: dict[str, str], share_stdin: bool) -> None:
    """Python runs startup/sitecustomize.py before the program. These variables direct it."""
    paths = [str(STARTUP), env.get("PYTHONPATH", "")]
    env["PYTHONPATH"] = os.pathsep.join(path for path in paths if path)
    env["AGENT_TUTOR_PRIVATE"] = ",".join([*PRIVATE_PREFIXES, *NO_UPLOADS])
    env["PYTHON_DOTENV_DISABLED"] = "1"
    if share_stdin:
        env["AGENT_TUTOR_SHARE_STDIN"] = "1"
        env["PYTHONUNBUFFERED"] = "1"
        if not sys.stdout.isatty():
            env["PYTHONIOENCODING"] = "utf-8"


@dataclass
class Program:
    command: list[str]
    env: dict[str, str] | None = None  # from environment(); None leaves the reader's own
    cwd: Path | None = None

    def run(
        self, typed: bytes = b"", capture: bool = False, timeout: float | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Run it to its end. Without `capture`, all that it prints goes to our stdout."""
        return subprocess.run(
            self.command,
            env=self.env,
            cwd=self.cwd,
            input=typed,
            stdout=subprocess.PIPE if capture else None,
            stderr=subprocess.PIPE if capture else subprocess.STDOUT,
            timeout=timeout,
        )

    def start(self, **options: Any) -> Process:
        """Start it, and return at once. Unless `options` say otherwise, it shares our terminal."""
        return subprocess.Popen(self.command, env=self.env, cwd=self.cwd, **options)

    def wait(self) -> int:
        """Run it in our terminal, where Ctrl-C is for the program. Returns its exit status."""
        # A handler that does nothing: the program would inherit SIG_IGN.
        before = signal.signal(signal.SIGINT, lambda number, frame: None)
        try:
            return exit_status(self.start().wait())
        finally:
            signal.signal(signal.SIGINT, before)


def exit_status(code: int) -> int:
    """As a shell reports it: 128 plus the signal, for a process that was killed."""
    return code if code >= 0 else 128 - code
