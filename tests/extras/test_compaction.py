"""extras/compaction: a history that shrinks, and that a strict provider still accepts."""

import random
import re
import runpy

import pytest

from agent_tutor.demos.extra_scenes import COUNT, DAYS, WINDOW, count_pancakes
from agent_tutor.host.server import refusal
from agent_tutor.model.script import call, calls, reply, say, tool_call
from agent_tutor.model.wire import calls_of, text_of
from tests.grader.harness import ANSWER

READ = tool_call("read_file", {"path": "a.txt"})


def summaries(run):
    return [request for request in run.requests if "tools" not in request]


def assert_no_step_summarises_anything_twice(run):
    """So compaction cannot loop. A request is known by the ids of the results that it holds."""
    sent = []
    for request in run.requests:
        if "tools" in request:
            sent = []
        else:
            text = text_of(request["messages"][0])
            sent += re.findall(r'"tool_call_id": "(\w+)"', text) or ["no results"]
            assert len(sent) == len(set(sent))


def test_20_steps_finish_inside_a_window_that_stops_ch03(extra, copies):
    for name, text in DAYS.items():
        extra.write(name, text)
    extra.options = {"window": WINDOW}
    script = [count_pancakes] * 50
    run = extra.run(*script, query=COUNT, flags=["--budget", 1400], strict=False)
    assert run.stdout == "You ate 41 pancakes in 20 days.\n" and not extra.model.objections
    assert summaries(run)
    extra.folder, extra.file = copies["ch03"], "minimal.py"
    assert "maximum context" in extra.fails(*script, query=COUNT, strict=False).stderr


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


def test_compact_works_when_the_file_is_imported(extra, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")  # so that no .env is read
    roles = ["system", "user", "assistant", "tool", "assistant", "user"]
    messages = [
        {"role": role, "content": "x" * (60_000 if role == "tool" else 1)} for role in roles
    ]
    runpy.run_path(str(extra.folder / "main.py"))["compact"](None, messages, messages[-1])
    assert "Removed" in messages[3]["content"]


def test_old_results_are_blanked_first_whatever_usage_says(extra):
    extra.write("a.txt", "x" * 1500)
    step = calls(READ)
    step.body["usage"] = {"prompt_tokens": 32, "completion_tokens": 1, "total_tokens": 33}
    run = extra.run(step, step, say(ANSWER), flags=["--budget", 1100])
    assert run.requests[1]["messages"][-1]["content"] == run.results[1] == "x" * 1500
    assert "Removed" in run.results[0] and not summaries(run)


@pytest.mark.parametrize(
    "summary",
    [
        refusal("No."),
        say(None),
        reply({"content": "Half"}, "length"),
        calls(READ, content="Hm."),
        say("long " * 900),
    ],
    ids=["refused", "empty", "cut", "a-call", "longer"],
)
def test_a_summary_that_fails_loses_nothing_and_is_not_tried_again_in_that_step(extra, summary):
    steps = [calls(READ, content=note * 100) for note in ["one ", "two "]]
    run = extra.run(*steps, summary, say(ANSWER), flags=["--budget", 50])
    assert [text_of(message) for message in run.echoed] == ["one " * 100, "two " * 100]
    assert len(summaries(run)) == 1


def test_a_step_that_is_over_the_budget_alone_goes_as_it_is(extra):
    extra.write("a.txt", "x" * 5000)
    run = extra.run(call("read_file", path="a.txt"), say(ANSWER), flags=["--budget", 1])
    assert run.results == ["x" * 5000]


@pytest.mark.parametrize("budget", ["0", "many"])
def test_a_bad_budget_is_named(extra, budget):
    assert "--budget" in extra.fails(flags=["--budget", budget], status=2).stderr


@pytest.mark.parametrize("seed", range(12))
def test_every_compacted_history_is_one_that_a_strict_provider_accepts(extra, seed):
    chance, asked, steps = random.Random(seed), [f"Question {n}" for n in range(3)], []
    for size in (0, 300, 3000):
        extra.write(f"{size}.txt", "汉" * size)

    def model(request):
        thought = {"reasoning_content": f"Thought {len(extra.model.requests)}"}
        if "tools" not in request:
            return chance.choice([say("A summary.", **thought)] * 3 + [refusal("No."), say("")])
        steps.append((asked[0], request["messages"]))
        if chance.random() < 0.3:
            return say(f"Answer to {asked.pop(0)}", **thought)
        paths = chance.choices(["0.txt", "300.txt", "3000.txt"], k=chance.randint(1, 3))
        signed = {"extra_content": {"signature": chance.random()}}
        reads = [tool_call("read_file", {"path": path}, **signed) for path in paths]
        return calls(*reads, content="note " * chance.randint(0, 90), **thought)

    flags = ["--budget", chance.choice([1, 600, 1500])]
    run = extra.run(*[model] * 150, query=None, typed=list(asked), flags=flags, strict=False)
    assert extra.model.objections == [] and asked == [] and "[shrink]" in run.stderr
    assert_no_step_summarises_anything_twice(run)
    for question, messages in steps:
        assert messages[0] == steps[0][1][0]
        assert [text_of(m) for m in messages if m["role"] == "user"][-1] == question
        turns = [m["role"] for m in messages[1:] if m["role"] != "tool"]
        assert turns[0] == "user" and "user user" not in " ".join(turns)
        last = [m for m in messages if m["role"] == "assistant"][-1:]
        fresh = messages[len(messages) - len(calls_of(last[0])) :] if last else []
        assert not any("Removed" in text_of(message) for message in fresh)
