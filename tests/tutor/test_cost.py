"""The tokens of each request, the part that repeats, and the money."""

import pytest

from agent_tutor.model.cost import Cost, Prices, costs, total
from agent_tutor.model.response import refusal
from tests.tutor.runs import exchanges_for, from_a_provider


@pytest.fixture
def run():
    """Three requests, of 100, 200 and 300 tokens."""
    return from_a_provider(exchanges_for(["a" * 400, "b" * 400]))


def repeated(exchanges):
    return [cost.repeated for cost in costs(exchanges)]


def test_a_history_that_only_grows_repeats_the_whole_request_before(run):
    assert repeated(run) == [0, 100, 200]
    assert total(costs(run)) == Cost(600, 300, 21, 300, is_estimate=False, cached_is_estimate=True)
    assert total(costs(run)).money(Prices(10, 1, 100)) == pytest.approx(5400 / 1e6)


def test_a_change_near_the_start_loses_everything_after_it(run):
    request = run[2]["request"]
    request["messages"] = [{"role": "system", "content": "It is 9:01."}, *request["messages"][1:]]
    with_a_clock = repeated(run)[2]
    request["tools"] = None
    assert repeated(run)[2] == 0 < with_a_clock < 40


def test_another_model_repeats_nothing(run):
    run[2]["request"]["model"] = "bigger"
    assert repeated(run) == [0, 100, 0]


def test_a_request_in_between_does_not_break_the_repeat(run):
    other = from_a_provider(exchanges_for([]))[0]
    other["request"] = {"model": "real-model", "messages": [{"role": "user", "content": "Hi"}]}
    assert repeated([run[0], other, run[1]]) == [0, 0, 100]


def test_a_refused_request_costs_nothing_and_is_not_repeated(run):
    refused = run[1] | {"response": refusal("Busy.", 429).body}
    assert costs([run[0], refused, run[1]])[1:] == [Cost(), costs(run)[1]]


@pytest.mark.parametrize(
    "usage, cached",
    [
        ({"prompt_tokens_details": {"cached_tokens": 64}}, 64),
        ({"prompt_cache_hit_tokens": 64}, 64),
        ({"prompt_tokens_details": {"cached_tokens": 0}}, 0),
    ],
)
def test_the_providers_own_count_of_cached_tokens_wins(run, usage, cached):
    cost = costs(from_a_provider(run, **usage))[1]
    assert (cost.repeated, cost.cached, cost.cached_is_estimate) == (100, cached, False)


def test_anthropics_input_is_the_sum_of_three_counts():
    usage = {"input_tokens": 5, "cache_read_input_tokens": 70, "cache_creation_input_tokens": 25}
    request = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
    content = [{"type": "text", "text": "Hello"}]
    response = {"role": "assistant", "content": content, "usage": usage | {"output_tokens": 3}}
    exchange = {"format": "messages", "request": request, "response": response}
    assert costs([exchange]) == [Cost(100, 0, 3, 70)]


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": "many", "completion_tokens": -1}])
def test_without_counts_there_is_an_estimate_that_says_so(run, usage):
    run[1]["response"]["usage"] = usage
    _, cost, after = costs(run)
    assert cost.is_estimate and 100 < cost.tokens_in < 400 and cost.tokens_out > 0
    assert not after.is_estimate and total(costs(run)).is_estimate


def test_a_scripts_counts_are_estimates():
    assert all(cost.is_estimate for cost in costs(exchanges_for(["a"])))
