"""The suite's flags, the choice of tests for each chapter, and failures that explain themselves."""

import compileall
import functools
import gc
import os
import re
import shutil
import socket
import sys
import time

import pytest

from agent_tutor import language
from agent_tutor.course import CHAPTERS, EXTRAS, find
from agent_tutor.host.console import BadInput, escape
from agent_tutor.language import _
from tests.grader import forked, ladder
from tests.grader.climb import climb
from tests.grader.explain import explain
from tests.grader.harness import PATIENCE, ROOT, Agent, parse_impl
from tests.grader.workers import run_by_file

CHOSEN = pytest.StashKey[list]()
TESTS_PER_WORKER = 200  # of the project's own, which are much quicker than a reader's


def pytest_addoption(parser):
    group = parser.getgroup("Agent by Hand")
    group.addoption("--chapter", help="run only the tests that hold in this chapter, such as ch03")
    group.addoption("--impl", metavar="COMMAND", help="test this command in place of --chapter")
    group.addoption("--lang", help=f"the grader's language, en or zh (or set {language.SETTING})")
    group.addoption(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="run N tests at a time (default: one for each core, up to 4)",
    )
    flags = {
        "--all-variants": "with --impl, run an idea's other variants even after one has failed",
        "--fork": "start our programs as forks, not inside pytest",
        "--spawn": "start a real process in every test (slower)",
        "--live": "run the scenes on your real provider",
        "--scores": "check the grader, and the scores in the docs (slow)",
    }
    for flag, text in flags.items():
        group.addoption(flag, action="store_true", help=text)


def pytest_configure(config):
    gc.set_threshold(100_000)  # by default, much of the run goes on walking the SDK's classes
    for stream in filter(None, [sys.__stdout__, sys.__stderr__]):
        # On Windows a pipe gets a code page that may have no Chinese, so it gets UTF-8 here.
        keep = stream.isatty() or os.environ.get("PYTHONIOENCODING")
        # Without `errors`, one emoji on a GBK console makes pytest escape the Chinese around it.
        stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")
    for name in ["PYTHONUNBUFFERED", "PYTHONIOENCODING"]:
        os.environ.pop(name, None)  # inherited, they would pass tests in a program's place
    for stage, title in ladder.STAGES.items():
        config.addinivalue_line("markers", f"{stage}(idea): a stage of the ladder: {title}")
    here, tests = config.invocation_params.dir, ROOT / "tests"
    if config.args_source == config.ArgsSource.INVOCATION_DIR and not here.is_relative_to(tests):
        config.args[:] = [str(tests)]  # started in a chapter's folder, say
    try:
        choose_language(config.option)
        read_options(config.option, here)
    except (BadInput, ValueError) as error:
        raise pytest.UsageError(str(error)) from error
    if not config.option.impl:  # the project's own tests look for English
        os.environ.pop(language.SETTING, None)
    if config.option.spawn:
        forked.enabled = False


def pytest_unconfigure():
    forked.close_parents()


def choose_language(option):
    if option.lang is not None:
        name = language.normalise(option.lang)
        if name not in language.LOCALES:
            raise BadInput(_("--lang must be en or zh, not {name}.").format(name=repr(option.lang)))
        language.use(name)


def read_options(option, here):
    option.impl_line = option.impl
    if option.chapter and (option.chapter != "kit" or option.impl):
        option.chapter = find(option.chapter)
    if option.jobs < 1:
        raise BadInput(_("--jobs must be 1 or more."))
    if option.impl is None:
        return
    if not option.chapter:
        raise BadInput(_("--impl needs --chapter, such as --chapter ch03."))
    if option.live:
        raise BadInput(_("--impl always uses the scripted model, so leave out --live."))
    if getattr(option, "numprocesses", None):
        raise BadInput(_("With --impl, use --jobs in place of -n."))
    option.impl = parse_impl(option.impl, here)


def pytest_ignore_collect(collection_path, config):
    """Modules that were not asked for stay unloaded, so that they report no missing extra."""
    name, option = collection_path.name, config.option
    if not name.startswith("test_") or not (option.live or option.chapter or option.scores):
        return None
    if option.scores:
        return collection_path.parent.name != "grader" or None
    if option.live:
        return name != "test_live.py" or None
    return not ladder.is_rung(collection_path) or None


def pytest_generate_tests(metafunc):
    if "chapter" in metafunc.fixturenames:
        option, test = metafunc.config.option, metafunc.definition
        names = ladder.chapters_of(test) if option.impl else ladder.our_programs_for(test)
        metafunc.parametrize("chapter", names)


@pytest.hookimpl(tryfirst=True)  # --stepwise must see the ladder's order
def pytest_collection_modifyitems(config, items):
    option = config.option

    def wanted(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        chapter = params.get("chapter")
        return (
            bool(item.get_closest_marker("live")) == option.live
            and bool(item.get_closest_marker("scores")) == option.scores
            and option.chapter in (None, chapter)
            and not (option.impl and item.get_closest_marker("ours"))
        )

    stages = {item: ladder.stage_of(item) for item in items if ladder.is_rung(item.path)}
    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
    if option.impl:
        items[:] = sorted((item for item in items if item in stages), key=ladder.place_of)


def pytest_runtestloop(session):
    option = session.config.option
    if not session.items or option.collectonly or session.testsfailed:
        return None
    if option.impl:
        return climb(session)
    jobs = min(option.jobs, len(session.items) // TESTS_PER_WORKER)
    debugging = option.usepdb or option.capture == "no" or option.setuponly
    if jobs > 1 and not debugging and not getattr(option, "numprocesses", None):
        return run_by_file(session, jobs)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report):
    return ("not run", "-", "NOT RUN") if getattr(report, "not_run", False) else None


@pytest.fixture(scope="session")
def copies(tmp_path_factory, pytestconfig):
    """Each folder copied alone, away from the others and from the reader's .env."""
    folders = {}
    for name, source in (CHAPTERS | EXTRAS | {"kit": ROOT / "kit"}).items():
        folders[name] = tmp_path_factory.mktemp(name) / source.name
        shutil.copytree(source, folders[name], ignore=shutil.ignore_patterns(".*"))
        if not pytestconfig.option.impl:
            compileall.compile_dir(folders[name], quiet=1)
    return folders


@pytest.fixture(scope="session")
def dead_end():
    """A loopback address that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session")
def hang_limit(pytestconfig, dead_end, tmp_path_factory):
    """Seconds. A reader's program often hangs, so its limit is as short as its speed allows."""
    option = pytestconfig.option
    if not option.impl:
        return PATIENCE
    workspace = tmp_path_factory.mktemp("first") / "app"
    return Agent(option.chapter, None, workspace, dead_end, option.impl).measure_limit()


@pytest.fixture
def no_backoff(monkeypatch):
    """In-process, a program still tries again, but does not sleep. Returns what it would have."""
    waits, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda s: waits.append(s) if s >= 0.4 else sleep(s))
    return waits


@pytest.fixture
def agent(request, chapter, copies, dead_end, hang_limit, tmp_path):
    option = request.config.option
    # Importing the SDK takes a second, so by default our own programs run inside this process.
    spawn = option.spawn or option.fork or request.node.get_closest_marker("process")
    agent = Agent(chapter, copies[chapter], tmp_path / "app", dead_end, option.impl, bool(spawn))
    agent.options = {"provider": "all"}  # every provider's rules at once
    if "no_backoff" not in request.fixturenames:  # in those tests, a program rightly sleeps
        agent.limit = hang_limit
    return agent


@pytest.fixture
def program(copies, dead_end, tmp_path):
    """For tests outside the ladder: `program("ch03")` gives a chapter, an extra or the kit."""

    def make(name, spawn=False):
        return Agent(name, copies[name], tmp_path / "app", dead_end, spawn=spawn)

    return make


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    agent = getattr(item, "funcargs", {}).get("agent")
    if report.failed and agent and item.config.option.impl:
        report.longrepr = escape(explain(item, agent, call.excinfo.value))
        report.location = (*report.location[:2], item.originalname)  # the heading, without ids
    if report.skipped and os.environ.get("FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[2]}"
    elif report.skipped and item.config.option.impl:
        file, line, reason = report.longrepr
        report.longrepr = file, line, _(reason.removeprefix("Skipped: "))
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    """The outermost wrapper, so that the ladder comes last."""
    stats, option = terminalreporter.stats, config.option
    failed = stats.get("failed", [])
    if option.impl and failed and not (option.markexpr or option.keyword):
        stats["failed"] = failed[:1]  # one step at a time; -m STAGE shows all of that stage's
    result = yield
    if failed:
        stats["failed"] = failed
    passed = stats.get("passed", [])
    lines = [line for report in passed for name, line in report.user_properties if name == "live"]
    if lines:
        terminalreporter.section("what the model made of each task, and its trace")
        terminalreporter.line("\n".join(lines))
    if option.impl and not option.collectonly and (items := config.stash.get(CHOSEN, [])):
        kinds = {"skipped": "skipped", "passed": "passed", "error": "failed", "failed": "failed"}
        outcomes = {report.nodeid: kinds[kind] for kind in kinds for report in stats.get(kind, [])}
        command = functools.partial(grader_command, config)
        terminalreporter.section(_("your scores in {chapter}").format(chapter=option.chapter))
        for line in ladder.summary(items, outcomes, command, whole=runs_every_test(config)):
            terminalreporter.line(line)
    return result


def pytest_collection_finish(session):
    session.config.stash[CHOSEN] = session.items


def runs_every_test(config):
    option = config.option
    only_core = option.markexpr == "core" and option.chapter < ladder.FIRST_WITH_ALL_STAGES
    filters = [option.keyword, option.deselect, option.markexpr and not only_core]
    filters += [vars(option).get("lf"), vars(option).get("stepwise")]  # a plugin gives these two
    return not any(filters) and config.args_source != config.ArgsSource.ARGS


def grader_command(config, test=None, chapter=None):
    """The command for one test, or else for the next task. It is safe in any shell."""
    option = config.option
    words = ["python -m pytest"]
    if test:  # without its parameters, whose ids can hold anything
        here = config.invocation_params.dir
        path = test.path.relative_to(here) if here in test.path.parents else test.path
        name = f"{path.as_posix()}::{test.originalname}"
        words.append(f'"{name}"' if " " in name else name)
    quote = "'" if re.search(r'["$`]', option.impl_line) else '"'
    words += ["--chapter", chapter or option.chapter, f"--impl={quote}{option.impl_line}{quote}"]
    if not test:
        words.append("-x")
    if option.lang or language.current() != "en":
        words += ["--lang", language.current()]
    if option.spawn:
        words.append("--spawn")
    return " ".join(words)
