"""ch03: the round becomes a loop, with a step limit and errors that suggest the fix."""

from itertools import pairwise

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, hear, say
from agent_tutor.model.wire import tool_names
from tests.grader import expect
from tests.grader.harness import ANSWER

pytestmark = pytest.mark.since("ch03")


@pytest.mark.core
def test_the_loop_reads_the_readme_and_then_a_second_file(agent):
    """The model can read one file, then another file, and then answer.

    Put the request and the tool calls in a loop, and stop when a reply has no calls. Send the tools
    with every request, and only add to the history.
    Why: The model often learns from one file which file it needs next.
    Look up: range, list.append.
    """
    agent.write("README.md", "The version is in pyproject.toml.")
    agent.write("pyproject.toml", 'version = "3.1.4"')
    run = agent.run(
        call("read_file", path="README.md"),
        hear("pyproject.toml"),
        call("read_file", path="pyproject.toml"),
        hear("3.1.4"),
        say("It is version 3.1.4."),
    )
    assert all("read_file" in tool_names(r) for r in run.requests), _(
        "One of the requests does not declare read_file."
    )
    for before, after in pairwise(request["messages"] for request in run.requests):
        assert after[: len(before)] == before, _(
            "A message in the history was changed or lost after it had been sent."
        )
    expect.holds(expect.STDOUT, run.stdout, "It is version 3.1.4.")


@pytest.mark.core
def test_a_step_limit_of_at_most_100_stops_a_model_that_calls_for_ever(agent):
    """When the model never stops calling tools, your program exits with status 1 after at most 100
    requests.

    Count the requests for each question. At a limit of 100 or less (ours is 25), stop and exit with
    status 1.
    Why: A confused model can repeat a call forever, and you pay for every request.
    Look up: range, sys.exit.
    """
    agent.write("a.txt", "a")
    run = agent.run(*[call("read_file", path="a.txt")] * 101, status=1, strict=False)
    assert len(run.requests) <= 100, _("Your program sent more than 100 requests for one question.")
    assert not agent.model.objections, agent.model.objections[0]
    assert len(run.requests) > 1, _("Your program stopped after only one request.")


@pytest.mark.interface
def test_max_steps_counts_requests_for_each_question(agent):
    """--max-steps N limits the requests for each question, and a question that reaches the limit is
    dropped.

    Add a --max-steps option, with 25 as the default. Count from zero for each question. In a
    conversation, drop a question that reaches the limit from the history, and continue.
    Why: A large task needs more steps, and a quick test needs fewer.
    Look up: argparse.ArgumentParser.add_argument.
    """
    read = call("read_file", path=".")
    script = [read, read, hear("second"), read, say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second"], flags=["--max-steps", 2])
    first, second = (run.requests[number]["messages"][:-1] for number in (0, 2))
    expect.equal(_("The history before the second question"), second, first)
    expect.equal(expect.STDOUT, run.stdout, ANSWER + "\n")


@pytest.mark.mistakes(idea="wrong path")
def test_the_model_recovers_from_a_wrong_path(agent):
    """When the model asks for config.yml, the error suggests config.yaml.

    When a file does not exist, return a result that starts with "Error:" and names the most similar
    file that does exist.
    Why: Models often guess a name. Without a hint, they keep guessing.
    Look up: difflib.get_close_matches, os.listdir.
    """
    agent.write("config.yaml", "price: 8")
    run = agent.run(
        call("read_file", path="config.yml"),
        call("read_file", path="config.yaml"),
        say(ANSWER),
    )
    expect.starts(expect.RESULT, run.results[0], "Error:")
    expect.holds(expect.RESULT, run.results[0], "config.yaml")
    expect.holds(_("The second tool result"), run.results[1], "price: 8")
