"""ch00: the model writes a call as text, and the reader carries it out."""

import json

import pytest

from agent_tutor.host.server import KEY, refusal
from agent_tutor.language import _
from agent_tutor.model.script import hear, say
from agent_tutor.model.wire import reply_of, text_of
from tests.grader import expect
from tests.grader.harness import ANSWER


@pytest.mark.core
@pytest.mark.only("ch00")
def test_the_typed_weather_goes_back_as_a_user_message(agent):
    """When the model writes get_weather(city), your program reads the weather from the keyboard and
    sends it to the model.

    Describe get_weather(city) in the system prompt, and declare no tools. When a reply contains
    that call, read one line of input and send it as a user message.
    Why: A model can only write text, so your program must notice the call and bring back the
    result.
    Look up: re.search, input.
    """
    run = agent.run(
        hear("Beijing"),
        say("One moment.\nget_weather(北京)"),
        hear("light rain"),
        say("Take an umbrella."),
        query="What is the weather in Beijing?",
        typed=["light rain"],
    )
    for request in run.requests:
        expect.lacks(_("The list of fields in the request"), list(request), "tools")
    assert "get_weather" in str(run.requests[0]), _("The prompt never mentions get_weather.")
    roles = [message["role"] for message in run.messages[-3:]]
    expect.equal(_("The list of the last three roles"), roles, ["user", "assistant", "user"])
    expect.holds(expect.STDOUT, run.stdout, "Take an umbrella.")


@pytest.mark.core
def test_the_question_goes_to_the_named_model_and_the_answer_to_stdout(agent):
    """Your program sends the question to the model, and prints the answer just as the model wrote
    it.

    Take the question from -q. Send it to the server in OPENAI_BASE_URL, with OPENAI_MODEL and
    OPENAI_API_KEY. Print the text of the reply, without repr().
    Why: People read the answer, and repr() fills it with quotes and backslashes.
    Look up: argparse, os.environ.
    """
    answer = 'A scripted answer.\nIt\'s in "C:\\new".'  # repr() or json.dumps() would change this
    run = agent.run(hear("Who are you?"), say(answer), query="Who are you?")
    expect.equal(_("The model named in the request"), run.requests[0]["model"], "scripted-model")
    expect.equal(expect.AUTHORIZATION, agent.server.authorization, f"Bearer {KEY}")
    expect.holds(expect.STDOUT, run.stdout, "A scripted answer.")
    assert answer in run.stdout, _(
        "The answer's quotes, backslash or line break were changed. It was printed as: {printed}"
    ).format(printed=" ".join(run.stdout.split()))


@pytest.mark.core
def test_a_refused_request_ends_in_exit_status_1(agent):
    """When the server refuses the request, your program exits with status 1.

    Catch the error from the request, print it, and exit with status 1.
    Why: A script that runs your program reads the exit status to learn whether it worked, and 0
    means success.
    Look up: sys.exit, openai.OpenAIError.
    """
    agent.run(refusal("Wrong key.", 401), status=1)


@pytest.mark.interface
def test_only_the_answer_is_on_stdout_and_progress_is_on_stderr(agent):
    """stdout has only the answer, and stderr shows finish_reason and the token counts.

    After each request, print finish_reason, usage.prompt_tokens and usage.completion_tokens on
    stderr. Print only the answer on stdout.
    Why: The user can then save the answer with > and still see what each request costs.
    Look up: print, sys.stderr.
    """
    reply = say(ANSWER)
    reply.body["usage"] = {"prompt_tokens": 4321, "completion_tokens": 765}
    run = agent.run(reply)
    expect.equal(expect.STDOUT, run.stdout, ANSWER + "\n")
    expect.holds(expect.STDERR, run.stderr, "stop", "4321", "765")


@pytest.mark.interface
def test_v_shows_the_wire_and_trace_appends_it_without_the_key(agent):
    """-v shows each request and response on stderr, and --trace FILE adds them to a file. Neither
    shows the key.

    Add -v, which prints the JSON with ensure_ascii=False. Add --trace FILE, which appends one line
    of JSON for each request, with the fields request, response and seconds. Hide the key in
    both.
    Why: When an agent acts strangely, you need to see exactly what was sent.
    Look up: json.dumps, time.monotonic.
    """
    trace = agent.write("../run.jsonl", '{"earlier": "run"}\n')
    run = agent.run(
        say("你好", reasoning_content=KEY), query="天气", flags=["-v", "--trace", trace]
    )
    expect.holds(expect.STDERR, run.stderr, "天气", "你好")
    lines = trace.read_text("utf-8").splitlines()
    expect.equal(_("The number of lines in the trace"), len(lines), 2)
    earlier, exchange = map(json.loads, lines)
    expect.equal(_("The line that was already in the trace"), earlier, {"earlier": "run"})
    expect.equal(_("The request in the trace"), exchange.get("request"), run.requests[0])
    expect.equal(_("The reply in the trace"), text_of(reply_of(exchange.get("response"))), "你好")
    assert exchange.get("seconds", -1) >= 0, _("The new line in the trace has no seconds field.")
    expect.lacks(_("The new line in the trace"), lines[1], KEY)
    expect.lacks(expect.STDERR, run.stderr, KEY)
