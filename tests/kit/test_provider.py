"""Where a key may go, and what the kit makes of a provider's odd replies and errors."""

import json
import shutil
import time
from email.utils import formatdate

import openai
import pytest

from agent_kit import Agent, BadSettings, Model, NoAnswer
from agent_kit.redact import Secrets
from agent_tutor.host.server import Handler
from agent_tutor.model.response import KEY, Response
from agent_tutor.testing import call, calls, refusal, say, scripted, tool_call
from tests.kit.shop import entry, result_of, talking

MINE = "sk-7c2e91f04ab35d68"
EXPORTED = {
    "OPENAI_API_KEY": MINE,
    "OPENAI_CUSTOM_HEADERS": f"X-Gateway: mine-1\nAuthorization: Bearer {MINE}",
    "OPENAI_ORG_ID": "mine-2",
    "OPENAI_PROJECT_ID": "mine-3",
}


@pytest.fixture
def headers(monkeypatch):
    """The headers of each request that our server gets, as text."""
    seen, answer = [], Handler.do_POST
    monkeypatch.setattr(Handler, "do_POST", lambda it: seen.append(str(it.headers)) or answer(it))
    return seen


def with_dotenv(cli, path, key_line):
    """An `env` for cli.run: my shell has a key and headers, and a .env names the server."""

    def env(settings):
        url = settings["OPENAI_BASE_URL"]
        cli.write(path, f"OPENAI_BASE_URL={url}\nOPENAI_MODEL=theirs\n{key_line}\n")
        return EXPORTED

    return env


@pytest.mark.parametrize(
    "line", ["", "OPENAI_API_KEY=", "OPENAI_API_KEY=${OPENAI_API_KEY}"], ids=["no", "empty", "mine"]
)
def test_a_projects_dotenv_must_bring_its_own_key(cli, line):
    run = cli.fails(env=with_dotenv(cli, ".env", line), status=2)
    assert run.requests == [] and "OPENAI_API_KEY" in run.stderr and MINE not in run.stderr


def test_a_projects_dotenv_with_a_key_gets_none_of_my_headers(cli, headers):
    cli.run(say("Hi."), env=with_dotenv(cli, ".env", f"OPENAI_API_KEY={KEY}"))
    assert KEY in headers[0] and MINE not in headers[0] and "mine-" not in headers[0]


def test_my_own_dotenv_beside_the_kit_may_leave_the_key_to_my_shell(cli):
    cli.folder = shutil.copytree(cli.folder, cli.workspace.parent / "my_kit")
    cli.run(say("Hi."), env=with_dotenv(cli, "../my_kit/.env", ""))
    assert cli.server.authorization == f"Bearer {MINE}"


def test_my_headers_go_to_the_url_in_my_shell(cli, headers, monkeypatch):
    cli.run(say("Hi."), env=EXPORTED)
    assert all(value in headers[0] for value in [MINE, "mine-2", "mine-3"])
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: mine-1")  # openai 2.0 ignores it
    with openai.OpenAI(base_url=cli.server.url, api_key=MINE) as bare:
        assert ("mine-1" in headers[0]) == ("X-Gateway" in bare.default_headers)


def test_a_url_given_in_code_gets_only_what_was_given_with_it(monkeypatch, headers):
    for name, value in (EXPORTED | {"OPENAI_EXTRA_BODY": '{"user": "mine-4"}'}).items():
        monkeypatch.setenv(name, value)
    with scripted(say("Hi."), say("Hi.")) as server:
        with pytest.raises(BadSettings, match="needs key="):
            Model(url=server.url, name=server.name)
        for options in [{}, {"extra_body": {"seed": 1}}]:
            model = Model(url=server.url, key=server.key, name=server.name, **options)
            Agent("Greet.", model=model).run("Go.")
    assert MINE not in headers[0] and "mine-" not in headers[0] + json.dumps(server.requests)
    assert server.requests[1]["seed"] == 1


@pytest.mark.parametrize(
    "name, value, is_secret",
    [
        ("GITHUB_TOKEN", "ghp_3f9a71c2b8", True),
        ("DB_PASSWORD", "correct horse", True),
        ("db_password", "Tr0ub4dor", True),
        ("OPENAI_CUSTOM_HEADERS", "X-Gateway: 3f9a71c2", True),
        ("DB_PASSWORD", "postgres", False),
        ("LOCAL_API_KEY", "not needed", False),
        ("KEYBOARD_LAYOUT", "us-international", False),
    ],
)
def test_a_secret_is_known_by_the_end_of_its_name(name, value, is_secret):
    assert Secrets([(name, value)]).hide(value) == (f"[REDACTED:{name}]" if is_secret else value)


@pytest.mark.parametrize("place", ["shell", ".env"])
def test_another_providers_key_is_masked_everywhere(cli, place):
    cli.write("notes.txt", f"key: {MINE}")
    env = {"ANTHROPIC_API_KEY": MINE} if place == "shell" else {}
    if place == ".env":
        cli.write(".env", f"ANTHROPIC_API_KEY={MINE}")
    script = [call("read_file", path="notes.txt"), say(f"It is {MINE}.")]
    run = cli.run(*script, env=env, flags=["-v", "--trace", "t"])
    assert run.results[0].startswith("key: [REDACTED:ANTHROPIC_API_KEY]\n[Masked:")
    assert MINE not in run.stdout + run.stderr + cli.read("t").decode()


def test_a_key_in_a_tools_error_is_masked_in_the_traceback_too():
    def leaky():
        raise ConnectionError(f"GET /orders?key={KEY}")

    with talking(call("mine"), say("Sorry."), tools={"mine": entry(leaky)}) as talk:
        talk.agent.run("Go.")
    assert talk.texts("bug") and KEY not in repr(talk.events) + talk.results[0]


def test_a_key_is_masked_before_a_result_is_cut():
    result = result_of(entry(lambda: f"{KEY} " * 5000))
    assert "sk-" not in result and "secret " not in result and "[Cut" in result


def busy(code, message="Sorry."):
    return Response({"error": {"code": code, "message": message}}, 429, headers={})


@pytest.mark.parametrize(
    "code", ["1113", 1113, "exceeded_current_quota_error", "credit_balance_exhausted"]
)
def test_a_429_that_means_no_credit_stops_at_once(code):
    with talking(busy(code)) as talk, pytest.raises(NoAnswer, match="Add credit.*Coding Plan"):
        talk.agent.run("Go.")
    assert talk.texts("retry") == []


@pytest.mark.parametrize("response", [busy("insufficient_quota"), busy("11130", "1113 tokens")])
def test_any_other_429_is_retried(no_backoff, response):
    with talking(response, say("Hi.")) as talk:
        assert talk.agent.run("Go.").text == "Hi."
    assert no_backoff == [1]


@pytest.mark.parametrize("ahead, wait", [(20, 20), (-20, 1)], ids=["to-come", "past"])
def test_retry_after_may_be_a_date(no_backoff, monkeypatch, ahead, wait):
    now = int(time.time())
    monkeypatch.setattr(time, "time", lambda: now)
    later = Response({}, 429, headers={"Retry-After": formatdate(now + ahead, usegmt=True)})
    with talking(later, say("Hi.")) as talk:
        talk.agent.run("Go.")
    assert no_backoff == [wait]


NO_TOOLS = (
    "Function tools with reasoning_effort are not supported for {} in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
)


@pytest.mark.parametrize(
    "response, advice",
    [
        (refusal(NO_TOOLS.format("gpt-6-astra")), "only on OpenAI's Responses API"),
        (refusal(NO_TOOLS.format("gpt-6-luna")), 'OPENAI_EXTRA_BODY={"reasoning_effort":"none"}'),
        (refusal("Prompt 超长", code="1261"), "The context is full"),
        (refusal("模型不存在，请检查模型代码。", code="1211"), "Set OPENAI_MODEL to a name"),
        (refusal("Access denied.", code="Arrearage"), "Add credit"),
    ],
    ids=["astra", "luna", "glm-too-long", "glm-no-model", "qwen-unpaid"],
)
def test_each_error_gets_the_right_advice(response, advice):
    with talking(response) as talk, pytest.raises(NoAnswer) as failure:
        talk.agent.run("Go.")
    assert advice in str(failure.value).splitlines()[-1]


@pytest.mark.parametrize("name", ["multi_tool_use.parallel", "取消", "x" * 100, "can.cel"])
def test_an_invented_name_gets_an_error_and_does_not_spoil_the_history(name):
    tools = {"can_cel": entry(lambda: "It ran.")}
    with talking(calls(tool_call(name, {})), say("Sorry."), tools=tools) as talk:
        talk.agent.run("Go.")
    assert f"There is no tool {name!r}" in talk.results[0]
    sent = talk.messages[1]["tool_calls"][0]["function"]["name"]
    assert sent.isascii() and sent.isidentifier() and len(sent) <= 64
