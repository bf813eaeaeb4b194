"""Replies that a real model gave, played again. We did not write these."""

import json

import pytest

from agent_tutor.server import Response
from agent_tutor.wire import reply_of, text_of
from tests.articles import TASKS, texts_under
from tests.harness import ROOT, Agent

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
    lines = (ROOT / f"tests/data/replays/{name}.jsonl").read_bytes().splitlines()
    exchanges, task = list(map(json.loads, lines)), TASKS[name.split(".")[0]]
    agent = Agent(task.chapter, copies[task.chapter], tmp_path / "app", dead_end, spawn=False)
    status, finished = ENDINGS[name]
    run = agent.run(
        *(Response(exchange["response"]) for exchange in exchanges),
        query=task.question,
        flags=task.set_up(agent),
        typed=task.typed.encode(),
        status=status,
    )
    # The real server accepted these assistant messages, so we must still send exactly them.
    accepted = exchanges[-1]["request"]["messages"]
    assert run.echoed == [message for message in accepted if message["role"] == "assistant"]
    assert task.finished(run.stdout, texts_under(agent.workspace)) == finished
    if status == 0:
        assert run.stdout.strip() == text_of(reply_of(exchanges[-1]["response"])).strip()
