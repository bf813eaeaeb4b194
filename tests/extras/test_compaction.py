"""extras/compaction: a history that shrinks, and that a strict provider still accepts."""

import json
import random

import pytest

from agent_tutor.model.response import refusal
from agent_tutor.model.script import call, calls, say, tool_call
from agent_tutor.model.wire import calls_of, text_of
from tests.grader.harness import ANSWER

READ = tool_call("read_file", {"path": "a.txt"})


def summaries(run):
    return [request for request in run.requests if "tools" not in request]


def size(request):
    return (
        len(json.dumps([request["tools"], request["messages"]], ensure_ascii=False).encode()) // 3
    )


def test_a_summary_is_written_from_what_the_tools_returned_and_fits_the_window(extra):
    for day in range(14):
        extra.write(f"{day}.txt", f"<{day * 7}>" + "x" * 1200)
    steps = [call("read_file", path=f"{day}.txt") for day in range(14)] + [say(ANSWER)]
    seen = []

    def model(request):
        if "tools" in request:
            return steps.pop(0)
        text = text_of(request["messages"][0])
        assert "Removed" not in text and (not seen or f"Summary {len(seen)}." in text)
        seen.append(text)
        return say(f"Summary {len(seen)}.")

    extra.options = {"window": 1400}
    run = extra.run(*[model] * 40, flags=["--budget", 1400], strict=False)
    kept = len(run.results)
    assert run.stdout == f"{ANSWER}\n" and len(seen) > 1 and kept < 14
    assert all("".join(seen).count(f"<{day * 7}>") == 1 for day in range(14 - kept))
    assert text_of(run.echoed[0]) == f"Summary {len(seen)}."


def test_only_as_many_old_results_are_blanked_as_needed_whatever_usage_says(extra):
    extra.write("a.txt", "x" * 1500)
    step = calls(READ, usage={"prompt_tokens": 32, "completion_tokens": 1})
    run = extra.run(step, step, step, say(ANSWER), flags=["--budget", 1700])
    assert "Removed" in run.results[0] and run.results[1:] == ["x" * 1500] * 2
    assert not summaries(run) and run.stderr.count("[shrink]") == 1


@pytest.mark.parametrize(
    ("summary", "cause"),
    [
        (refusal("No."), "No."),
        (say(None), "empty"),
        (say("Half", finish_reason="length"), "cut short"),
        (say("long " * 900), "no room"),
    ],
    ids=["refused", "empty", "cut", "too-long"],
)
def test_a_bad_summary_is_never_sent(extra, summary, cause):
    steps = [calls(READ, content=note * 200) for note in ["one ", "two "]]
    assert cause in extra.fails(*steps, summary, flags=["--budget", 800]).stderr


def test_a_step_that_is_over_the_budget_alone_stops_the_program(extra):
    extra.write("a.txt", "汉" * 8000)
    run = extra.fails(calls(READ), calls(READ, READ, READ, READ))
    assert "no room" in run.stderr and "--budget" in run.stderr and not summaries(run)
    extra.run(calls(READ, READ, READ, READ), say(ANSWER), flags=["--budget", 40_000])


@pytest.mark.parametrize("budget", ["0", "many"])
def test_a_bad_budget_is_named(extra, budget):
    assert "--budget" in extra.fails(flags=["--budget", budget], status=2).stderr


@pytest.mark.parametrize("seed", range(6))
def test_every_request_fits_and_is_one_that_a_strict_provider_accepts(extra, seed):
    chance, asked, steps = random.Random(seed), [f"Question {n}" for n in range(4)], []
    for length in (0, 100, 200):
        extra.write(f"{length}.txt", "汉" * length)

    def model(request):
        thought = {"reasoning_content": f"Thought {len(extra.model.requests)}"}
        if "tools" not in request:
            return say("A summary.", **thought)
        steps.append((asked[0], request))
        if len(steps) > 4 and chance.random() < 0.3:
            return say(f"Answer to {asked.pop(0)}", **thought)
        paths = chance.choices(["0.txt", "100.txt", "200.txt"], k=chance.randint(1, 3))
        signed = {"extra_content": {"signature": chance.random()}}
        reads = [tool_call("read_file", {"path": path}, **signed) for path in paths]
        return calls(*reads, content="note " * chance.randint(0, 90), **thought)

    extra.options, flags = {"provider": "all"}, ["--budget", 1500]
    run = extra.run(*[model] * 150, query=None, typed=list(asked), flags=flags, strict=False)
    assert extra.model.objections == [] and asked == [] and summaries(run)
    for question, request in steps:
        messages = request["messages"]
        assert size(request) <= 1500 and messages[0] == steps[0][1]["messages"][0]
        assert [text_of(m) for m in messages if m["role"] == "user"][-1] == question
        turns = [m["role"] for m in messages[1:] if m["role"] != "tool"]
        assert turns[0] == "user" and "user user" not in " ".join(turns)
        last = [m for m in messages if m["role"] == "assistant"][-1:]
        fresh = messages[len(messages) - len(calls_of(last[0])) :] if last else []
        assert not any("Removed" in text_of(message) for message in fresh)
