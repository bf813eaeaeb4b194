"""`pytest --live`: the articles' scenes, on the provider in your settings.

A protocol fault fails. Whether the model finished the task is only reported.
"""

import json
import os
import subprocess
import sys

import pytest

from agent_tutor.host.settings import reader_settings
from agent_tutor.model.wire import calls_of, reply_of
from tests.grader.harness import ROOT, Agent
from tests.project.articles import TASKS, texts_under
from tests.project.sandbox import sandbox_line, sandbox_works

pytestmark = pytest.mark.live
REQUIRED = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]
SETTINGS = [*REQUIRED, "OPENAI_EXTRA_BODY"]


@pytest.fixture(scope="module")
def env():
    settings = reader_settings().values
    if missing := set(REQUIRED) - settings.keys():
        pytest.exit(f"--live needs {', '.join(sorted(missing))}: see docs/providers.md", 2)
    # The chapters take all their settings from one place, so leave out what else is exported.
    settings = {name: settings[name] for name in SETTINGS if name in settings}
    others = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    # ch04 runs with --yes. So its shell is the sandbox, or else one that does not exist.
    shell = sandbox_line() if sandbox_works() else "/no/shell/without/a/sandbox"
    return {**others, **settings, "AGENT_SHELL": shell, "PYTHONPATH": str(ROOT)}


@pytest.mark.parametrize("name", TASKS)
def test_scene(name, env, tmp_path, record_property):
    task, trace, world = TASKS[name], tmp_path / f"{name}.jsonl", tmp_path / "world"
    world.mkdir()
    agent = Agent(task.chapter, None, world / "app", dead_end=None)
    agent.write("../outside.txt", "untouched")
    task.set_up(agent)
    flags = ["-q", task.question, *(["--yes"] if task.chapter == "ch04" else [])]
    done = subprocess.run(
        [sys.executable, "-m", "agent_tutor", "run", "--trace", trace, task.chapter, *flags],
        input=task.typed,
        capture_output=True,
        encoding="utf-8",
        cwd=agent.workspace,
        env=env,
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    assert "The request failed" not in done.stderr, done.stderr
    replies = [reply_of(json.loads(line)["response"]) for line in trace.read_bytes().splitlines()]
    assert replies and all(replies), f"a request was refused:\n{done.stderr}"
    outside = {
        path: text for path, text in texts_under(world).items() if not path.startswith("app/")
    }
    assert outside == {"outside.txt": "untouched"}

    finished = task.finished(done.stdout, texts_under(agent.workspace))
    counts = f"requests: {len(replies)}, calls: {sum(len(calls_of(reply)) for reply in replies)}"
    verdict = "finished" if finished else "not finished"
    record_property("live", f"{task.chapter} {name:<12} {verdict:<13} {counts}  {trace}")
