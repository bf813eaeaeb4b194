"""Runs on a real model, played again. We did not write these replies."""

import json

import pytest

from agent_tutor.model.wire import reply_of, text_of
from agent_tutor.testing import replay
from tests.grader.harness import ROOT, Agent
from tests.project.articles import TASKS, texts_under

# How each recorded run ended: the exit status, and whether the model finished its task.
ENDINGS = {
    "weather": (0, True),
    "grand-name": (0, True),
    "grand-name.call-as-text": (1, False),
    "second-file": (1, False),
    "todo": (0, False),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_a_recorded_run_goes_the_same_way(name, copies, tmp_path, dead_end):
    trace, task = ROOT / f"tests/data/replays/{name}.jsonl", TASKS[name.split(".")[0]]
    agent = Agent(task.chapter, copies[task.chapter], tmp_path / "app", dead_end, spawn=False)
    arguments = ["-q", task.question, *task.set_up(agent)]
    # The runs were recorded at temperature 0, and ch04's with other wording in its tools.
    ignored = ["temperature", "description"] if task.chapter == "ch04" else ["temperature"]
    with replay(trace, ignore_keys=ignored) as model:
        status, stdout, _ = agent.execute(arguments, task.typed.encode(), model.env)
    answer = stdout.decode().replace("\r\n", "\n").strip()
    assert (status, task.finished(answer, texts_under(agent.workspace))) == ENDINGS[name]
    if status == 0:
        last = json.loads(trace.read_bytes().splitlines()[-1])
        assert answer == text_of(reply_of(last["response"])).strip()
