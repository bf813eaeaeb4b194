"""The suite's flags, the choice of tests for each chapter, and failures that explain themselves."""

import compileall
import os
import shutil
import socket

import pytest

from agent_tutor.console import BadInput, escape
from agent_tutor.launch import CHAPTERS, find_chapter
from agent_tutor.wire import calls_of, dig
from tests.harness import Agent, parse_impl


def pytest_addoption(parser):
    group = parser.getgroup("Agent by Hand")
    group.addoption("--chapter", help="run only the tests that hold in this chapter, such as ch03")
    group.addoption("--impl", metavar="COMMAND", help="test this command in place of --chapter")
    group.addoption("--live", action="store_true", help="run the scenes on your real provider")
    group.addoption("--spawn", action="store_true", help="start a process in every test (slower)")


def pytest_configure(config):
    option = config.option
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
    if not name.startswith("test_") or not (option.live or option.chapter):
        return None
    if option.live:
        return name != "test_live.py" or None
    return not (name.startswith("test_ch0") or collection_path.parent.name == "cases") or None


def chapters_of(node):
    if only := node.get_closest_marker("only"):
        return list(only.args)
    since = node.get_closest_marker("since")
    return [name for name in CHAPTERS if not since or name >= since.args[0]]


def pytest_generate_tests(metafunc):
    if "chapter" in metafunc.fixturenames:
        metafunc.parametrize("chapter", chapters_of(metafunc.definition))


def pytest_collection_modifyitems(config, items):
    option = config.option

    def wanted(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        chapter = params.get("chapter") or chapters_of(item)[0]
        return (
            bool(item.get_closest_marker("live")) == option.live
            and option.chapter in (None, chapter)
            and not (option.impl and item.get_closest_marker("ours"))
        )

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


@pytest.fixture(scope="session")
def copies(tmp_path_factory):
    """Each chapter copied alone, away from the other chapters and from the reader's .env."""
    folders = {}
    for name, source in CHAPTERS.items():
        folders[name] = tmp_path_factory.mktemp(name) / source.name
        shutil.copytree(source, folders[name], ignore=shutil.ignore_patterns(".env*"))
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
    """In-process, the SDK still retries a dead connection, but does not sleep in between."""
    monkeypatch.setattr("openai.OpenAI._calculate_retry_timeout", lambda *_, **__: 0)


@pytest.fixture
def agent(request, chapter, copies, dead_end, tmp_path):
    option = request.config.option
    # Importing the SDK takes most of a second. So a core test starts the chapter that introduces
    # it as a process, and the long tail runs the same main.py in-process.
    introduces = request.path.name.startswith(f"test_{chapter}") and "core" in request.keywords
    spawn = option.spawn or introduces or request.node.get_closest_marker("process")
    return Agent(chapter, copies[chapter], tmp_path / "app", dead_end, option.impl, bool(spawn))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    agent = getattr(item, "funcargs", {}).get("agent")
    if report.failed and agent and item.config.option.impl:
        report.longrepr = escape(explain(item, agent, call.excinfo.value))
    if report.skipped and os.environ.get("FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[2]}"
    return report


def explain(item, agent, error):
    expected = item.originalname.removeprefix("test_").replace("_", " ")
    lines = [f"Expected: {expected}.", f"Got:      {(str(error) or repr(error)).splitlines()[0]}"]
    requests = agent.model.requests if agent.model else []
    if requests and isinstance(messages := dig(requests[-1], "messages"), list):
        shown = ["..."] * (len(messages) > 6) + [outline(message) for message in messages[-6:]]
        lines.append(f"Sent:     {', '.join(shown)} (request {len(requests)})")
    elif not requests:
        refused = agent.server and agent.server.last_response
        why = refused and f"a request that was turned away: {refused.body['error']['message']}"
        lines.append(f"Sent:     {why or 'nothing to OPENAI_BASE_URL'}")
    if agent.stderr.strip():
        lines.append(f"stderr:   {agent.stderr.strip().splitlines()[-1]}")
    lesson = f"{CHAPTERS[chapters_of(item)[0]].name}/README.md"
    lines.append(f"Read:     {lesson}" + ("" if "core" in item.keywords else ", docs/contract.md"))
    return "\n".join(line[:240] for line in lines)


def outline(message):
    ids = [dig(call, "id") for call in calls_of(message)] or [dig(message, "tool_call_id")]
    return f"{dig(message, 'role')}" + (f"({' '.join(map(str, ids))})" if any(ids) else "")


def pytest_terminal_summary(terminalreporter):
    passed = terminalreporter.stats.get("passed", [])
    lines = [line for report in passed for name, line in report.user_properties if name == "live"]
    if lines:
        terminalreporter.section("what the model made of each task, and its trace")
        terminalreporter.line("\n".join(lines))
