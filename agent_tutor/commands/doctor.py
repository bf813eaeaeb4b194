"""The `doctor` command."""

import argparse
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from agent_tutor.commands import remedies
from agent_tutor.host import launch
from agent_tutor.host.console import _padded, show
from agent_tutor.host.server import serving
from agent_tutor.host.start import Program, environment
from agent_tutor.host.traces import read_trace
from agent_tutor.language import N_, _
from agent_tutor.model.script import ScriptedModel, call, say
from agent_tutor.model.wire import JSON, calls_of, news, reply_of, text_of

_HELP = N_("""Check your provider by running the real chapters, and say how to fix what fails.

It sends three to five short requests, in a temporary folder. Your model is offered
only read_file: bash is checked with a scripted reply.
""")
REQUIRED = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]
OPTIONAL = ["OPENAI_EXTRA_BODY", "OPENAI_TIMEOUT", "AGENT_SHELL"]
CHECKS = [N_("chat"), N_("structured call"), N_("result accepted")]
_FROM_THE_SHELL = N_("the environment")  # what ch04's settings.py calls that source


@dataclass
class Outcome:
    status: int
    failure: str  # what the chapter said went wrong; any advice is on the next line
    exchanges: list[JSON]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none: the settings are found as the chapters find them."""


def main(args: argparse.Namespace) -> int:
    settings = _check_settings()
    is_complete = all(name in settings for name in REQUIRED)
    with tempfile.TemporaryDirectory() as temporary:
        passed = check_provider(Path(temporary), settings) if is_complete else 0
        not_tried = CHECKS[passed + 1 :] if is_complete else CHECKS
        for name in not_tried:
            report(N_("skip"), name, _("fix the failure above first"))
        bash_works = check_bash(Path(temporary), settings)
    if not is_complete:
        return 2
    return 0 if passed == len(CHECKS) and bash_works else 1


def _check_settings() -> dict[str, str]:
    """Report on each setting, and return those that are set."""
    found = launch.reader_settings()
    settings = {name: found[name][0] for name in REQUIRED + OPTIONAL if name in found}
    for name, value in settings.items():
        detail = _("{value} (from {source})")
        shown, source = remedies.mask(name, value), _(found[name][1])
        report(N_("ok"), name, detail.format(value=shown, source=source))
    for name in REQUIRED:
        if name not in settings:
            report(N_("FAIL"), name, _("not set"), _("Copy .env.example to .env, and fill it in."))
    for name, problem in remedies.suspicious(settings):
        report(N_("note"), name, problem)
    return settings


def report(verdict: str, name: str, detail: str, fix: str = "") -> None:
    """One line of the table. `verdict` and `name` come in English."""
    colour = {"ok": "green", "FAIL": "red"}.get(verdict, "")
    show(f"{_padded(_(verdict), 5)} {_padded(_(name), 18)} {detail}", colour)
    if fix:
        show(f"{'':5} {_padded(_('fix:'), 18)} {fix}")


def fail(name: str, failure: str, settings: dict[str, str]) -> None:
    report("FAIL", name, failure.splitlines()[0], remedies.fix(failure, settings))


def check_provider(folder: Path, settings: dict[str, str]) -> int:
    """Returns how many of CHECKS pass, stopping at the first that fails."""
    if not _check_chat(folder, settings):
        return 0
    word = f"pancake-{secrets.token_hex(3)}"  # a model can know it only from the file
    (folder / "note.txt").write_text(f"The word of the day is {word}.\n", "utf-8")
    question = "Read the file note.txt. What is the word of the day?"
    run = run_chapter("ch03", ["-q", question, "--max-steps", "4"], folder, settings)
    replies = [reply_of(exchange.get("response")) for exchange in run.exchanges]
    if not _check_call(run, replies, settings):
        return 1
    return 3 if _check_result(run, replies, word, settings) else 2


def _with_advice(failure: str, advice: str) -> str:
    """Put our advice in the place of the chapter's."""
    return f"{failure.splitlines()[0]}\n{advice}"


def _check_chat(folder: Path, settings: dict[str, str]) -> bool:
    run = run_chapter("ch01", ["-q", "Say hello."], folder, settings)
    if run.status == 0:
        seconds = run.exchanges[0]["seconds"]
        report("ok", CHECKS[0], _("answered in {seconds:.1f} s").format(seconds=seconds))
        return True
    failure = run.failure
    if run.status == 2:  # the chapter refused a setting
        failure = _with_advice(failure, _("Fix that setting: see docs/troubleshooting.md."))
    fail(CHECKS[0], failure, settings)
    return False


def _check_call(run: Outcome, replies: list[JSON], settings: dict[str, str]) -> bool:
    first = replies[0] if replies else {}
    if calls_of(first):
        report("ok", CHECKS[1], _("the reply has tool_calls"))
        return True
    failure = run.failure if run.status else _("the model answered without calling read_file")
    if first:  # the request went through, so the trouble is with tools
        failure = _with_advice(failure, launch.borrow("advice").PARSER)
    fail(CHECKS[1], failure, settings)
    return False


def _check_result(run: Outcome, replies: list[JSON], word: str, settings: dict[str, str]) -> bool:
    if run.status == 0:
        if word in text_of(replies[-1]):
            detail = _("the server took the tool result, and the answer quotes the file")
        else:
            detail = _("the server took the tool result, but the model did not use it")
        report("ok", CHECKS[2], detail)
        return True
    failure = run.failure
    if len(replies) > 1 and replies[-1]:
        advice = _("The server took the result, but the model gave no answer. Try a stronger one.")
        failure = _with_advice(failure, advice)
    fail(CHECKS[2], failure, settings)
    return False


def check_bash(folder: Path, settings: dict[str, str]) -> bool:
    model = ScriptedModel([call("bash", command="echo $((6 * 7))"), say("Scripted.")])
    with serving(model.respond) as server:
        ours = server.settings() | {"AGENT_SHELL": settings.get("AGENT_SHELL", "bash")}
        run = run_chapter("ch04", ["-q", "Try bash.", "--yes"], folder, ours)
    result = run.failure if run.status else text_of(news(model.requests[-1])[0]).strip()
    works = result.endswith("\n42")
    if works:
        report("ok", "bash", _("ran a command (the call was scripted)"))
    else:
        report("FAIL", "bash", " ".join(result.split()), _(remedies.BASH))
    return works


def run_chapter(name: str, flags: list[str], folder: Path, settings: dict[str, str]) -> Outcome:
    trace = folder / f"{name}.jsonl"
    workspace = ["--dir", str(folder)] if name >= "ch02" else []
    command = launch.command(launch.CHAPTERS[name], *flags, *workspace, "--trace", str(trace))
    # In the current folder, as when the reader starts it: AGENT_SHELL may be a relative path.
    done = Program(command, environment(settings, guarded=True), Path.cwd()).run(capture=True)
    exchanges = read_trace(trace)[0] if trace.exists() and trace.stat().st_size else []
    return Outcome(done.returncode, _failure_in(done.stderr), exchanges)


def _failure_in(stderr: bytes) -> str:
    """What the chapter said after "No answer.", or else its last line."""
    text = stderr.decode(errors="replace").replace("\r\n", "\n").strip()
    mark = "\nNo answer. " if "\nNo answer. " in text else "\n"
    return text.rpartition(mark)[2] or _("no message")
