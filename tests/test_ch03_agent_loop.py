"""ch03: the round becomes a loop, with a step limit and errors that suggest the fix."""

from itertools import pairwise

import pytest

from agent_tutor.script import call, hear, say
from agent_tutor.wire import tool_names
from tests import expect
from tests.harness import ANSWER

pytestmark = pytest.mark.since("ch03")


@pytest.mark.core
def test_the_loop_reads_the_readme_and_then_a_second_file(agent):
    """Repeat request and results, with the tools on offer, until a reply has no calls."""
    agent.write("README.md", "The version is in pyproject.toml.")
    agent.write("pyproject.toml", 'version = "3.1.4"')
    run = agent.run(
        call("read_file", path="README.md"),
        hear("pyproject.toml"),
        call("read_file", path="pyproject.toml"),
        hear("3.1.4"),
        say("It is version 3.1.4."),
    )
    assert all("read_file" in tool_names(r) for r in run.requests), "a request offers no tools"
    for before, after in pairwise(request["messages"] for request in run.requests):
        assert after[: len(before)] == before, "a message was changed or lost after it was sent"
    assert "It is version 3.1.4." in run.stdout, "the answer is not on stdout"


@pytest.mark.core
def test_a_step_limit_of_at_most_100_stops_a_model_that_calls_for_ever(agent):
    """Give up with exit status 1 after at most 100 requests."""
    agent.write("a.txt", "a")
    run = agent.run(*[call("read_file", path="a.txt")] * 101, status=1, strict=False)
    assert len(run.requests) <= 100, "more than 100 requests for one question"
    assert not agent.model.objections, agent.model.objections[0]
    assert len(run.requests) > 1, "it gave up after one request"


@pytest.mark.interface
def test_max_steps_counts_requests_for_each_question(agent):
    """Add --max-steps N, which limits the requests for each question; at the limit, drop that
    question."""
    read = call("read_file", path=".")
    script = [read, read, hear("second"), read, say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second"], flags=["--max-steps", 2])
    first, _, second, _ = (request["messages"][:-1] for request in run.requests)
    expect.equal("the history before the second question", second, first)
    expect.equal("stdout", run.stdout, ANSWER + "\n")


@pytest.mark.mistakes(idea="wrong path")
def test_the_model_recovers_from_a_wrong_path(agent):
    """For a missing file, return an Error: that names the closest existing path."""
    agent.write("config.yaml", "price: 8")
    run = agent.run(
        call("read_file", path="config.yml"),
        hear("config.yaml"),
        call("read_file", path="config.yaml"),
        hear("price: 8"),
        say(ANSWER),
    )
    expect.starts("the result", run.results[0], "Error:")
