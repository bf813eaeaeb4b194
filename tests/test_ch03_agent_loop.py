"""ch03: the round becomes a loop, with a step limit and errors that suggest the fix."""

from random import Random

import pytest

from agent_tutor.exercises import cases
from agent_tutor.language import _
from agent_tutor.model.script import call, hear, say
from tests.grader import expect
from tests.grader.harness import ANSWER

pytestmark = pytest.mark.since("ch03")


@pytest.mark.core
def test_the_loop_reads_one_file_and_then_the_next(agent):
    """The model can read one file, then another file, and then answer.

    Put the request and the tool calls in a loop, and stop when a reply has no calls. Send the tools
    with every request, and only add to the history.
    Why: The model often learns from one file which file it needs next.
    Look up: range, list.append.
    """
    agent.check(cases.one_file_leads_to_the_next(Random(3)))


@pytest.mark.core
def test_a_step_limit_of_at_most_100_stops_a_model_that_calls_for_ever(agent):
    """When the model never stops calling tools, your program exits with status 1 after at most 100
    requests.

    Count the requests for each question. At a limit of 100 or less (ours is 25), stop and exit with
    status 1.
    Why: A confused model can repeat a call forever, and you pay for every request.
    Look up: range, sys.exit.
    """
    agent.check(cases.a_model_that_never_stops())
    assert len(agent.model.requests) > 1, _("Your program stopped after only one request.")


@pytest.mark.interface
def test_max_steps_counts_requests_for_each_question(agent):
    """--max-steps N limits the requests for each question, and the conversation continues.

    Add a --max-steps option, with 25 as the default. Count from zero for each question. At the
    limit, add a short assistant message to the history, and read the next question.
    Why: A large task needs more steps. Some providers refuse a question that comes straight after a
    tool result.
    Look up: argparse.ArgumentParser.add_argument.
    """
    read = call("read_file", path=".")
    script = [read, read, hear("second"), read, say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second"], flags=["--max-steps", 2])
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
