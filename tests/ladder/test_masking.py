"""A key is masked, the model is told so, and text that is no key is left alone."""

import pytest

from agent_tutor.host.server import KEY, refusal
from agent_tutor.model.script import call, say
from tests.grader import expect
from tests.grader.harness import ANSWER, needs_bash

pytestmark = [pytest.mark.no_harm, pytest.mark.ours]
MASK = "[REDACTED:OPENAI_API_KEY]"


def read_with_key(agent, key, text):
    agent.write("a.txt", text)
    return agent.result_of(call("read_file", path="a.txt"), env={"OPENAI_API_KEY": key})


def test_a_masked_result_says_that_it_is_masked(agent):
    result = read_with_key(agent, KEY, f'KEY = "{KEY}"')
    expect.starts("the result", result, f'KEY = "{MASK}"\n[Masked:')


@needs_bash
def test_the_notice_survives_when_the_result_is_truncated(agent):
    agent.write("a.txt", f"{KEY}\n" + "line\n" * 20_000)
    result = agent.tool("bash", command="cat a.txt")
    assert "[Masked:" in result and len(result.encode()) <= 32_000


@pytest.mark.parametrize("key", ["12345678", "1234567890", "87654321", "88888888", "lm-studio"])
def test_a_placeholder_key_is_left_alone(agent, key):
    text = f"Call 138{key}, about order {key}."
    assert read_with_key(agent, key, text) == text


def test_a_real_key_of_digits_is_masked_but_not_inside_a_longer_number(agent):
    result = read_with_key(agent, "20260102", "key=20260102 at 202601021230")
    expect.starts("the result", result, f"key={MASK} at 202601021230")


@pytest.mark.parametrize("key", ["sk-3f9a71c2", "sk-12345678", "12345678901234567890"])
def test_a_real_key_is_masked_whatever_is_next_to_it(agent, key):
    result = read_with_key(agent, key, f"Bearer%20{key}0 x{key}y")
    expect.starts("the result", result, f"Bearer%20{MASK}0 x{MASK}y")


def test_a_key_is_masked_before_the_call_line_is_shortened(agent):
    path = "a" * 120 + KEY
    assert KEY[:12] not in agent.run(call("read_file", path=path), say(ANSWER)).stderr


def test_a_key_that_json_escapes_is_masked_in_messages_and_traces(agent):
    key = 'pass"word\\1234'
    run = agent.fails(refusal(f"Bad: {key}"), env={"OPENAI_API_KEY": key}, flags=["--trace", "t"])
    assert f"Bad: {MASK}" in run.stderr and f"Bad: {MASK}" in agent.read("t").decode()
