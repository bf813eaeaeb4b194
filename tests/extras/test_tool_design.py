"""Both sets of tools show the same shop, and the recorded real run is still this program's."""

import json

import pytest

from agent_tutor import course
from agent_tutor.model.response import Response
from agent_tutor.testing import calls, say, tool_call

RECORDED = course.EXTRAS["tool_design"] / "real_run" / "granite-3.3-2b.jsonl"


@pytest.fixture
def agent(program):
    return program("tool_design")


def results(agent, *wanted, second=True):
    reply = calls(*(tool_call(name, arguments) for name, arguments in wanted))
    return agent.run(reply, say("Done."), flags=["--second"] if second else []).results


def test_the_first_set_is_cut_after_121_orders_and_has_bare_errors(agent):
    wanted = [("list_orders", {}), ("get_order", {"id": 1742}), ("find_orders", {})]
    listed, missing, other_set = results(agent, *wanted, second=False)
    assert listed.count("}") == 121 and "[Cut" in listed
    assert missing == "Error: KeyError: 1742" and other_set.startswith("Error:")


@pytest.mark.parametrize(
    ("filters", "total", "newest"),
    [
        ({}, 1000, 1000),
        ({"customer": None, "status": ""}, 1000, 1000),
        ({"customer": "Bo"}, 205, 980),
        ({"status": "shipped"}, 238, 995),
        ({"customer": "Chen", "status": "refunded"}, 52, 983),
    ],
)
def test_find_orders_counts_every_match_and_shows_the_newest_five(agent, filters, total, newest):
    found = json.loads(results(agent, ("find_orders", filters))[0])
    assert (found["total"], len(found["newest"]), found["newest"][0]["id"]) == (total, 5, newest)
    for name, value in filters.items():
        assert not value or {order[name] for order in found["newest"]} == {value}


def test_a_wrong_argument_is_an_error_that_says_what_is_allowed(agent):
    customer, status, number = results(
        agent,
        ("find_orders", {"customer": "chen"}),
        ("find_orders", {"status": "refund"}),
        ("show_order", {"order_id": 1742}),
    )
    assert all(result.startswith("Error:") for result in [customer, status, number])
    assert "'Chen'" in customer and "'refunded'" in status and "1 to 1000" in number


def test_the_program_still_sends_what_the_real_model_got(agent):
    """If this fails, the lesson's figures for that model are out of date too."""
    exchanges = [json.loads(line) for line in RECORDED.read_text("utf-8").splitlines()]
    asked = [each["request"]["messages"] for each in exchanges]
    starts = [number for number, messages in enumerate(asked) if len(messages) == 2]
    for start, end, flags in zip(starts, [*starts[1:], None], [[], ["--second"]], strict=True):
        recorded = exchanges[start:end]
        script = [Response(each["response"]) for each in recorded]
        run = agent.run(*script, query=asked[start][1]["content"], flags=flags)
        for sent, each in zip(run.requests, recorded, strict=True):
            assert sent | {"model": "granite-3.3-2b-instruct"} == each["request"]
