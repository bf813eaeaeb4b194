"""The `doctor` command: the settings, the provider, and then bash."""

import argparse
import tempfile
from pathlib import Path

from agent_tutor import course
from agent_tutor.commands import remedies
from agent_tutor.host import launch, probe
from agent_tutor.host.console import padded, show
from agent_tutor.host.server import serving
from agent_tutor.host.settings import ENVIRONMENT, chapter_settings, reader_settings, shell
from agent_tutor.host.start import Program, environment
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput
from agent_tutor.model.script import ScriptedModel, call, say
from agent_tutor.model.wire import news, text_of

_HELP = N_("""Check your settings and your provider, and say how to fix what fails.

It finds the settings as a chapter does, and sends three to five short requests of
the kind that the chapters send. Your model gets none of your files, and can run
nothing: bash is checked with a scripted reply.
""")
REQUIRED = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]
SHOWN = [*REQUIRED, "OPENAI_EXTRA_BODY", "OPENAI_TIMEOUT"]
CHECKS = [N_("chat"), N_("structured call"), N_("result accepted")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none: the settings are found as the chapters find them."""


def main(args: argparse.Namespace) -> int:
    settings, source = _find_settings()
    is_complete = _check_settings(settings, source)
    passed = _check_provider(settings, source) if is_complete else 0
    for name in CHECKS[passed + 1 :] if is_complete else CHECKS:
        report(N_("skip"), name, _("fix the failure above first"))
    bash_works = _check_bash()
    if not is_complete:
        return 2
    return 0 if passed == len(CHECKS) and bash_works else 1


def report(verdict: str, name: str, detail: str, fix: str = "") -> None:
    """One line of the table. `verdict` and `name` come in English."""
    colour = {"ok": "green", "FAIL": "red"}.get(verdict, "")
    show(f"{padded(_(verdict), 5)} {padded(_(name), 18)} {detail}", colour)
    if fix:
        show(f"{'':5} {padded(_('fix:'), 18)} {fix}")


def _find_settings() -> tuple[dict[str, str], str]:
    """A chapter's, or else the kit's. All come from one source, so a key stays with its URL."""
    settings, source = chapter_settings(course.CHAPTERS["ch03"] / "main.py")
    try:
        kit = reader_settings()
    except BadInput as error:
        report(N_("note"), "kit", str(error))
        return settings, source

    if "OPENAI_BASE_URL" not in settings and "OPENAI_BASE_URL" in kit.values:
        its_source = kit.sources["OPENAI_BASE_URL"]
        message = _("a chapter finds no URL in {source}, so these are the kit's settings")
        report("note", "kit", message.format(source=source))
        return {n: v for n, v in kit.values.items() if kit.sources[n] == its_source}, its_source
    for name in SHOWN:
        if name in kit.values and kit.sources[name] != source:
            message = _("the kit takes {name} from {source}, and a chapter does not")
            report("note", "kit", message.format(name=name, source=_(kit.sources[name])))
    return settings, source


def _check_settings(settings: dict[str, str], source: str) -> bool:
    """Report on each setting. Returns whether all that are needed are there."""
    if source == ENVIRONMENT:
        fix = _("OPENAI_BASE_URL is set in the shell, so .env is not used. Set this one there too.")
    else:
        fix = _("Copy .env.example to .env, and fill it in.")
    for name in SHOWN:
        if name in settings:
            shown = remedies.mask(name, settings[name])
            detail = _("{value} (from {source})").format(value=shown, source=_(source))
            report(N_("ok"), name, detail)
        elif name in REQUIRED:
            report(N_("FAIL"), name, _("not set in {source}").format(source=_(source)), fix)
    for name, problem in remedies.suspicious(settings):
        report("note", name, problem)
    return all(name in settings for name in REQUIRED)


def _check_provider(settings: dict[str, str], source: str) -> int:
    """Returns how many of CHECKS pass, stopping at the first that fails."""
    passed = 0
    try:
        for detail in probe.checks(settings, with_shell_headers=source == ENVIRONMENT):
            report("ok", CHECKS[passed], detail)
            passed += 1
    except probe.Failed as failure:
        what = remedies.hide(failure.what, settings)
        fix = remedies.with_quirks(failure.advice, settings)
        report("FAIL", CHECKS[passed], " ".join(what.split())[:500], fix)
    return passed


def _check_bash() -> bool:
    model = ScriptedModel([call("bash", command="echo $((6 * 7))"), say("Scripted.")])
    with serving(model.respond) as server, tempfile.TemporaryDirectory() as folder:
        command = [*launch.command("ch04"), "-q", "Try bash.", "--yes", "--dir", folder]
        env = environment(server.settings() | shell())
        done = Program(command, env, Path.cwd()).run(capture=True)
    if len(model.requests) == 2:
        result = text_of(news(model.requests[-1])[0]).strip()
    else:
        result = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    works = result.endswith("\n42")
    if works:
        report("ok", "bash", _("ran a command (the call was scripted)"))
    else:
        report("FAIL", "bash", " ".join(result.split()), _(remedies.BASH))
    return works
