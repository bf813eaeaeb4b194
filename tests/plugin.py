"""The suite's flags, the choice of tests for each chapter, and failures that explain themselves."""

import compileall
import gc
import os
import re
import shutil
import socket
import time

import pytest

from agent_tutor.console import BadInput, escape
from agent_tutor.launch import CHAPTERS, EXTRAS, find_chapter
from tests import ladder
from tests.explain import explain
from tests.harness import ROOT, Agent, parse_impl

CHOSEN = pytest.StashKey[list]()


def pytest_addoption(parser):
    group = parser.getgroup("Agent by Hand")
    group.addoption("--chapter", help="run only the tests that hold in this chapter, such as ch03")
    group.addoption("--impl", metavar="COMMAND", help="test this command in place of --chapter")
    group.addoption("--live", action="store_true", help="run the scenes on your real provider")
    group.addoption("--spawn", action="store_true", help="start a process in every test (slower)")
    group.addoption("--scores", action="store_true", help="check the scores in the docs (slow)")


def pytest_configure(config):
    gc.set_threshold(100_000)  # by default, much of the run goes on walking the SDK's classes
    for name in ["PYTHONUNBUFFERED", "PYTHONIOENCODING"]:
        os.environ.pop(name, None)  # inherited, they would pass tests in a program's place
    option = config.option
    option.impl_line = option.impl
    for stage, (title, _) in ladder.STAGES.items():
        config.addinivalue_line("markers", f"{stage}(idea): a stage of the ladder: {title}")
    here, tests = config.invocation_params.dir, ROOT / "tests"
    if config.args_source == config.ArgsSource.INVOCATION_DIR and not here.is_relative_to(tests):
        config.args[:] = [str(tests)]  # started in a chapter's folder, say
    try:
        option.chapter = option.chapter and find_chapter(option.chapter).name[:4]
        if option.impl is not None and (not option.chapter or option.live):
            raise BadInput("--impl needs --chapter, such as --chapter ch03, and takes no --live")
        if option.impl is not None:
            option.impl = parse_impl(option.impl, config.invocation_params.dir)
    except (BadInput, ValueError) as error:
        raise pytest.UsageError(str(error)) from error


def pytest_ignore_collect(collection_path, config):
    """Modules that were not asked for stay unloaded, so that they report no missing extra."""
    name, option = collection_path.name, config.option
    if not name.startswith("test_") or not (option.live or option.chapter or option.scores):
        return None
    if option.scores:
        return name != "test_scores.py" or None
    if option.live:
        return name != "test_live.py" or None
    return not ladder.is_rung(collection_path) or None


def chapters_of(node):
    if only := node.get_closest_marker("only"):
        return list(only.args)
    since = node.get_closest_marker("since")
    return [name for name in CHAPTERS if not since or name >= since.args[0]]


def pytest_generate_tests(metafunc):
    if "chapter" in metafunc.fixturenames:
        chapters = chapters_of(metafunc.definition)
        if metafunc.definition.get_closest_marker("core"):  # minimal.py is held to these too
            marks = [pytest.mark.minimal, pytest.mark.ours]
            chapters += [pytest.param(name, id=f"{name}-minimal", marks=marks) for name in chapters]
        metafunc.parametrize("chapter", chapters)


@pytest.hookimpl(tryfirst=True)  # --stepwise must see the ladder's order
def pytest_collection_modifyitems(config, items):
    option = config.option

    def wanted(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        chapter = params.get("chapter") or chapters_of(item)[0]
        return (
            bool(item.get_closest_marker("live")) == option.live
            and bool(item.get_closest_marker("scores")) == option.scores
            and option.chapter in (None, chapter)
            and not (option.impl and item.get_closest_marker("ours"))
        )

    stages = {item: ladder.stage_of(item) for item in items if ladder.is_rung(item.path)}
    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
    if option.impl:  # by stage; within one, by the chapter that brings the test, then as written
        items[:] = [item for item in items if item in stages]
        items.sort(key=lambda item: (list(ladder.STAGES).index(stages[item]), chapters_of(item)[0]))


@pytest.fixture(scope="session")
def copies(tmp_path_factory, pytestconfig):
    """Each folder copied alone, away from the others and from the reader's .env."""
    folders = {}
    for name, source in (CHAPTERS | EXTRAS).items():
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


@pytest.fixture
def no_backoff(monkeypatch):
    """In-process, a program still tries again, but does not sleep. Returns what it would have."""
    waits, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda s: waits.append(s) if s >= 0.4 else sleep(s))
    return waits


@pytest.fixture
def agent(request, chapter, copies, dead_end, tmp_path, tmp_path_factory):
    option = request.config.option
    # Importing the SDK takes a second, so by default our own programs run inside this process.
    spawn = option.spawn or request.node.get_closest_marker("process")
    agent = Agent(chapter, copies[chapter], tmp_path / "app", dead_end, option.impl, bool(spawn))
    if request.node.get_closest_marker("minimal"):  # alone in an empty folder
        agent.folder, agent.file = tmp_path_factory.mktemp("alone"), "minimal.py"
        shutil.copy(copies[chapter] / "minimal.py", agent.folder)
    return agent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    agent = getattr(item, "funcargs", {}).get("agent")
    if report.failed and agent and item.config.option.impl:
        report.longrepr = escape(explain(item, agent, call.excinfo.value, chapters_of(item)[0]))
    if report.skipped and os.environ.get("FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[2]}"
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
        filters = ["markexpr", "keyword", "deselect", "lf", "stepwise"]
        chosen = any(map(vars(option).get, filters)) or config.args_source == config.ArgsSource.ARGS
        terminalreporter.section(f"the ladder of {option.chapter}")
        for line in ladder.summary(items, outcomes, rerun_command, whole=not chosen):
            terminalreporter.line(line)
    return result


def pytest_collection_finish(session):
    session.config.stash[CHOSEN] = session.items


def rerun_command(item):
    """It has no parameters, whose ids can hold anything, and so is safe in any shell."""
    config, line = item.config, item.config.option.impl_line
    here = config.invocation_params.dir
    path = (item.path.relative_to(here) if here in item.path.parents else item.path).as_posix()
    test, quote = f"{path}::{item.originalname}", "'" if re.search(r'["$`]', line) else '"'
    test = f'"{test}"' if " " in test else test
    return f"python -m pytest {test} --chapter {config.option.chapter} --impl={quote}{line}{quote}"
