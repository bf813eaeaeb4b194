"""A real model's replies, given to our programs again. We did not write these replies."""

import pytest

from agent_tutor.host.traces import read_lines
from agent_tutor.model.script import Response
from agent_tutor.model.wire import parse_or_keep, reply_of, text_of
from tests.grader.harness import ROOT
from tests.project.articles import TASKS, texts_under

# For each recorded run: the program, its flags, its exit status, and whether the task got done.
ENDINGS = {
    "weather": ("ch00", [], 0, True),
    "grand-name": ("ch02", [], 0, True),
    "grand-name.call-as-text": ("kit", [], 1, False),
    "second-file": ("kit", ["--max-steps", 6], 1, False),
    "todo": ("ch04", ["--yes"], 0, False),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_a_recorded_run_ends_the_same_way_and_no_request_breaks_a_rule(name, program):
    lines = read_lines(ROOT / f"tests/data/replays/{name}.jsonl")
    bodies = [parse_or_keep(line)["response"] for line in lines if line.strip()]
    task, (chapter, flags, status, finished) = TASKS[name.split(".")[0]], ENDINGS[name]
    agent = program(chapter)
    task.set_up(agent)
    options = {"query": task.question, "flags": flags, "typed": task.typed.encode()}
    answer = agent.run(*map(Response, bodies), status=status, **options).stdout.strip()
    assert task.finished(answer, texts_under(agent.workspace)) == finished
    assert answer == (text_of(reply_of(bodies[-1])).strip() if status == 0 else "")
