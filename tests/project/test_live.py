"""`pytest --live`: the articles' scenes, on the provider in your settings.

A protocol fault fails. Whether the model finished the task is only reported.
"""

import json
import os
import subprocess

import pytest

from agent_tutor.host.launch import reader_settings
from agent_tutor.model.wire import calls_of, reply_of
from tests.grader.harness import Agent
from tests.project.articles import TASKS, texts_under
from tests.project.sandbox import sandbox_line, sandbox_works

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def env():
    settings = {name: value for name, (value, _) in reader_settings().items()}
    if missing := {"OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"} - settings.keys():
        pytest.exit(f"--live needs {', '.join(sorted(missing))}: see docs/providers.md", 2)
    # ch04 runs with --yes. So its shell is the sandbox, or else one that does not exist.
    shell = sandbox_line() if sandbox_works() else "/no/shell/without/a/sandbox"
    return {**os.environ, **settings, "AGENT_SHELL": shell}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.only(t.chapter)) for name, t in TASKS.items()]
)
def test_scene(name, env, copies, tmp_path, record_property):
    task, trace, world = TASKS[name], tmp_path / f"{name}.jsonl", tmp_path / "world"
    world.mkdir()
    agent = Agent(task.chapter, copies[task.chapter], world / "app", dead_end=None)
    agent.write("../outside.txt", "untouched")
    done = subprocess.run(
        [*agent.command, "-q", task.question, "--trace", trace, *task.set_up(agent)],
        input=task.typed,
        capture_output=True,
        encoding="utf-8",
        cwd=agent.workspace,
        env=env,
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    assert "No answer. Nothing came back" not in done.stderr, done.stderr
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
