"""Tests of the agent in main.py. The model is scripted, and everything else is real."""

from pathlib import Path

from openai import OpenAI

import main
from agent_tutor.testing import call, hear, refusal, replay, say, scripted

RECORDED = Path(__file__).with_name("refund.jsonl")


def ask(model, question):
    main.MODEL = model.name
    return main.run(OpenAI(base_url=model.url, api_key=model.key), question)


def test_a_refund_is_paid():
    with scripted(call("refund", order_id=1, amount=8), hear("Refunded 8"), say("Done.")) as model:
        ask(model, "Refund 8 of order 1.")
    assert main.REFUNDS == {1: 8}


def test_too_much_is_not_paid():
    with scripted(call("refund", order_id=1, amount=500), hear("Error:"), say("Sorry.")) as model:
        ask(model, "Refund 500 of order 1.")
    assert main.REFUNDS == {}


def test_a_busy_provider_does_not_cause_a_second_refund():
    busy = refusal("Busy.", 429, retry_after=0)
    with scripted(call("refund", order_id=1, amount=8), busy, say("Done.")) as model:
        ask(model, "Refund 8 of order 1.")
    assert main.REFUNDS == {1: 8}


def test_a_recorded_run_still_goes_the_same_way():
    with replay(RECORDED) as model:
        ask(model, "Look up order 2, then refund it.")
    assert main.REFUNDS == {2: 5}
