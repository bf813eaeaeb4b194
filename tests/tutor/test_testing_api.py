"""agent_tutor.testing, used as docs/testing.md describes it."""

import contextlib
import json
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from agent_tutor.course import CHAPTERS
from agent_tutor.host.start import Program
from agent_tutor.testing import call, hear, refusal, replay, say, scripted
from tests.grader import processes
from tests.grader.harness import ROOT
from tests.project.pages import blocks
from tests.tutor.clients import anthropic_client, ask, openai_client

SCRIPT = [call("get_order", order_id=1), hear("pancakes"), say("Three.")]


def chat_agent(model, result="3 pancakes", question="Order 1?", stream=False, **options):
    client = openai_client(model.url)
    request = {"model": model.name, "messages": [{"role": "user", "content": question}], **options}
    message = client.chat.completions.create(**request).choices[0].message
    answer = {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": result}
    request["messages"] += [message.model_dump(exclude_none=True), answer]
    if stream:
        chunks = client.chat.completions.create(**request, stream=True)
        return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    return client.chat.completions.create(**request).choices[0].message.content


def responses_agent(model, result="3 pancakes", question="Order 1?", stream=False):
    client = openai_client(model.url)
    request = {"model": model.name, "input": [{"role": "user", "content": question}]}
    item = client.responses.create(**request).output[0]
    answer = {"type": "function_call_output", "call_id": item.call_id, "output": result}
    request["input"] += [item.to_dict(), answer]
    if stream:
        with client.responses.stream(**request) as events:
            return events.get_final_response().output_text
    return client.responses.create(**request).output_text


def anthropic_agent(model, result="3 pancakes", question="Order 1?", stream=False):
    client = anthropic_client(model.url)
    messages = [{"role": "user", "content": question}]
    request = {"model": model.name, "max_tokens": 100, "messages": messages}
    block = client.create(**request).content[0]
    answer = {"type": "tool_result", "tool_use_id": block.id, "content": result}
    messages.append({"role": "assistant", "content": [block.to_dict()]})
    messages.append({"role": "user", "content": [answer]})
    if stream:
        with client.stream(**request) as events:
            return events.get_final_text()
    return client.create(**request).content[0].text


every_api = pytest.mark.parametrize("api", [chat_agent, responses_agent, anthropic_agent])


def record(file, api=chat_agent, **options):
    with scripted(*SCRIPT, trace=file) as model:
        assert api(model, **options) == "Three."
    return file


def failure(block, api=chat_agent, **options):
    """What leaving the block raises, when the agent swallows its own errors."""
    with pytest.raises(AssertionError) as caught, block as model, contextlib.suppress(Exception):
        api(model, **options)
    return str(caught.value)


@every_api
@pytest.mark.parametrize("stream", [False, True])
def test_a_run_is_recorded_and_replayed_streamed_or_not(api, stream, tmp_path):
    file = record(tmp_path / "run.jsonl", api, stream=stream)
    for again in [False, True]:
        with replay(str(file)) as model:
            assert api(model, stream=again) == "Three."
        assert "3 pancakes" in json.dumps(model.requests[1]) and len(model.requests) == 2


@every_api
def test_an_unmet_hear_and_a_changed_result_fail_even_if_swallowed(api, tmp_path):
    file = record(tmp_path / "run.jsonl", api)
    assert "'pancakes'" in failure(scripted(*SCRIPT), api, result="no such table")
    lines = failure(replay(file), api, result="no such table").splitlines()
    assert "request 2 differs" in lines[0]
    assert lines[2:] == ["- '3 pancakes'", "+ 'no such table'"]


def test_a_request_that_a_provider_would_refuse_fails():
    assert "content is not text" in failure(scripted(*SCRIPT), result={"a": "dict"})


def test_the_provider_chooses_the_rules():
    def agent(model):
        return chat_agent(model, tools=[{"type": "function", "function": {"name": "查询库存"}}])

    assert "OpenAI refuses" in failure(scripted(*SCRIPT), agent)
    assert "DeepSeek refuses" in failure(scripted(*SCRIPT, provider="DeepSeek"), agent)
    with scripted(*SCRIPT, provider="qwen") as model:
        assert agent(model) == "Three."


@every_api
def test_conversations_at_the_same_time_each_get_their_own_replies(api, tmp_path):
    orders = [f"Order {number}?" for number in range(4)]
    script = [step for order in orders for step in (call("get_order"), say(f"{order} Three."))]
    with scripted(*script, trace=tmp_path / "t") as model:
        answers = [api(model, question=order) for order in orders]
    assert answers == [f"{order} Three." for order in orders]

    with replay(tmp_path / "t") as model:
        assert [api(model, question=order) for order in orders[::-1]] == answers[::-1]
    together = threading.Barrier(len(orders))

    def at_once(order):
        together.wait()
        return api(model, question=order)

    with replay(tmp_path / "t") as model, ThreadPoolExecutor(len(orders)) as pool:
        assert list(pool.map(at_once, orders)) == answers


def test_a_replay_out_of_order_still_shows_what_changed(tmp_path):
    with scripted(*SCRIPT, *SCRIPT, trace=tmp_path / "t") as model:
        chat_agent(model), chat_agent(model, question="Order 2?")
    text = failure(replay(tmp_path / "t"), question="Order 2?", result="no such table")
    assert text.splitlines()[1:] == ["messages[2].content", "- '3 pancakes'", "+ 'no such table'"]


def test_a_script_says_when_conversations_at_the_same_time_may_be_the_cause():
    def overlapping(model):
        ask("chat", model.url, question="Order 1?")
        ask("chat", model.url, question="Order 2?")

    assert "at the same time" in failure(scripted(*SCRIPT, *SCRIPT), overlapping)
    assert "at the same time" not in failure(scripted(*SCRIPT), result="no such table")


def test_a_request_to_another_path_fails():
    def list_models(model):
        openai.OpenAI(base_url=model.url, api_key=model.key).models.list()

    assert "/v1/chat/completions" in failure(scripted(), list_models)


@pytest.mark.parametrize("rest", [say("Never asked for."), hear("never said")])
def test_what_is_left_of_the_script_fails(rest):
    assert "request 3 never came" in failure(scripted(*SCRIPT, rest))


def test_a_replay_fails_on_a_request_too_few_too_many_or_in_another_api(tmp_path):
    file = record(tmp_path / "run.jsonl")
    assert "request 1 never came" in failure(replay(file), lambda model: None)
    assert "one too many" in failure(replay(file), lambda m: [chat_agent(m), chat_agent(m)])
    assert "/v1/responses" in failure(replay(file), responses_agent)


def test_the_tests_own_exception_is_not_hidden(tmp_path):
    for block in [scripted(say("Left over.")), replay(record(tmp_path / "run.jsonl"))]:
        with pytest.raises(ZeroDivisionError), block:
            raise ZeroDivisionError


def test_an_exception_in_a_step_reaches_the_test():
    def step(request):
        assert request["model"] == "another", "my own check"

    assert "my own check" in failure(scripted(step))


def test_a_scripted_error_is_no_failure_and_is_replayed(tmp_path):
    file = tmp_path / "run.jsonl"
    with scripted(refusal("No.", 401), trace=file) as model:
        pytest.raises(openai.AuthenticationError, chat_agent, model)
    with replay(file) as model:
        pytest.raises(openai.AuthenticationError, chat_agent, model)


def test_what_always_varies_can_be_left_out_and_the_rest_still_counts(tmp_path):
    file = record(tmp_path / "run.jsonl", question="On 2026-01-02: order 1?", user="a")
    ignored = {"ignore": r"\d{4}-\d\d-\d\d", "ignore_keys": ["user"]}
    with replay(file, **ignored) as model:
        assert chat_agent(model, question="On 2027-11-30: order 1?", user="b") == "Three."
    assert "order 2" in failure(replay(file, **ignored), question="On 2027-11-30: order 2?")


def test_the_diff_is_short_and_shows_the_place_in_a_long_text(tmp_path):
    file = record(tmp_path / "run.jsonl", question="x" * 5000 + "old\x1b" + "y" * 5000)
    extra = {"seed": 1, "user": "a", "n": 1}
    text = failure(replay(file), question="x" * 5000 + "new\x1b" + "y" * 5000, **extra)
    assert len(text) < 600 and "messages[0].content" in text and "and 1 more" in text
    assert "xold" in text and "xnew" in text and "\x1b" not in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_trace_saved_on_windows_replays(encoding, tmp_path):
    file = record(tmp_path / "run.jsonl", question="煎饼")
    file.write_bytes((file.read_text("utf-8") + "\n").replace("\n", "\r\n").encode(encoding))
    with replay(file) as model:
        assert chat_agent(model, question="煎饼") == "Three."


@pytest.mark.parametrize("line", ['{"request": {"mess', "[]", '{"request": {"messages": []}}'])
def test_a_damaged_trace_is_refused_with_its_line(line, tmp_path):
    file = record(tmp_path / "run.jsonl")
    file.write_text(file.read_text() + line)
    with pytest.raises(ValueError, match=r"Line 3 of .*run.jsonl"):
        replay(file)


def test_other_bad_input_is_refused_and_nothing_is_lost(tmp_path):
    (tmp_path / "empty").write_text("")
    (tmp_path / "notes").write_text("Keep me.")
    pytest.raises(FileNotFoundError, replay, tmp_path / "missing")
    pytest.raises(ValueError, replay, tmp_path / "empty").match("is empty")
    pytest.raises(TypeError, scripted, "Hello").match("Use say")
    pytest.raises(ValueError, record, tmp_path / "notes").match("not a trace")
    assert (tmp_path / "notes").read_text() == "Keep me."


def test_recording_again_replaces_the_earlier_run_unless_it_fails(tmp_path):
    file = record(record(tmp_path / "run.jsonl"))
    good = file.read_bytes()
    assert len(good.splitlines()) == 2
    failure(scripted(*SCRIPT, trace=file), result="no such table")
    assert file.read_bytes() == good


def test_a_process_reaches_the_model_whatever_the_readers_settings(tmp_path, monkeypatch, dead_end):
    for name in ["OPENAI_BASE_URL", "HTTP_PROXY"]:
        monkeypatch.setenv(name, f"http://{dead_end}")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-readers-key")
    command = [sys.executable, str(CHAPTERS["ch01"] / "main.py"), "-q", "Hi"]
    with scripted(hear("Hi"), say("Hello.")) as model:
        _, stdout, _ = processes.run(Program(command, model.env, tmp_path), b"", lambda: 60)
    assert stdout.strip() == b"Hello." and "the-readers-key" not in model.env.values()


def test_it_loads_neither_pytest_nor_an_sdk():
    code = "import sys, agent_tutor.testing; print(*sys.modules)"
    loaded = Program([sys.executable, "-c", code], cwd=ROOT).run(capture=True).stdout.split()
    assert b"agent_tutor.testing" in loaded and not {b"pytest", b"openai"} & set(loaded)


def test_the_manuals_examples_pass(tmp_path, monkeypatch):
    """Its `my_agent` is a function, and then a program."""

    def my_agent(question, base_url, api_key):
        client = openai.OpenAI(base_url=base_url, api_key=api_key).chat.completions
        messages = [{"role": "user", "content": question}]
        while True:
            message = client.create(model="m", messages=messages).choices[0].message
            if not message.tool_calls:
                return message.content
            id = message.tool_calls[0].id
            messages += [message, {"role": "tool", "tool_call_id": id, "content": "3 pancakes"}]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    shutil.copy(CHAPTERS["ch01"] / "main.py", "my_agent.py")
    given = {"my_agent": my_agent}
    exec("\n".join(blocks(ROOT / "docs/testing.md", "py")), given)
    examples = [each for name, each in given.items() if name.startswith(("test_", "record_"))]
    assert len(examples) == 5
    for example in examples:
        example()


def test_a_trace_that_the_readers_own_code_wrote_replays(tmp_path):
    """It has no `seconds`, and a `status` on every line."""
    file = record(tmp_path / "run.jsonl")
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    old = [{"request": e["request"], "response": e["response"], "status": 200} for e in lines]
    file.write_text("\n".join(map(json.dumps, old)))
    with replay(file) as model:
        assert chat_agent(model) == "Three."
