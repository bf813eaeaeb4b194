"""A program that we start reaches our server, and has nothing with which to reach another."""

import json
import sys

import pytest

from agent_tutor.host.server import serving
from agent_tutor.host.start import NO_UPLOADS, Program, environment
from agent_tutor.model.script import ScriptedModel, say
from tests.grader.harness import clean_environment

SETTINGS = {"OPENAI_BASE_URL": "http://127.0.0.1:1/v1", "OPENAI_MODEL": "m"}
READERS = dict.fromkeys(
    [
        "OPENAI_API_BASE",
        "OPENAI_ADMIN_KEY",
        "OPENAI_AGENTS_DISABLE_TRACING",
        "AZURE_OPENAI_ENDPOINT",
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_URL",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "ANTHROPIC_PROFILE",
        "ANTHROPIC_CUSTOM_HEADERS",
        "LANGSMITH_TRACING",
        "LANGSMITH_API_KEY",
        "LANGCHAIN_TRACING_V2",
        "LOGFIRE_TOKEN",
        "OTEL_SDK_DISABLED",
    ],
    "the-readers",
)


@pytest.mark.parametrize("guarded", [False, True])
def test_none_of_the_readers_hosts_or_keys_is_passed_on(guarded):
    env = environment(SETTINGS, guarded=guarded, inherited=READERS | {"SHOP_DB": "shop.db"})
    assert "the-readers" not in env.values() and env["SHOP_DB"] == "shop.db"
    assert env["OPENAI_AGENTS_DISABLE_TRACING"] == env["PYDANTIC_AI_NO_VERSION_CHECK"] == "1"
    assert env["LANGSMITH_TRACING"] == env["LANGCHAIN_TRACING_V2"] == "false"
    assert env["OPENAI_API_BASE"] == env["ANTHROPIC_BASE_URL"] + "/v1" == "http://127.0.0.1:1/v1"


def test_the_settings_win_and_none_unsets():
    env = environment({"OPENAI_TIMEOUT": None, "NO_PROXY": "mine"}, inherited={})
    assert "OPENAI_TIMEOUT" not in env and env["NO_PROXY"] == "mine"


def test_a_dotenv_file_brings_none_of_them_back(tmp_path):
    lines = [f"{name}={value}" for name, value in READERS.items()]
    (tmp_path / ".env").write_text("\n".join([*lines, "SHOP_DB=shop.db"]))
    code = """
import dotenv, json, os
dotenv.load_dotenv(".env", override=True)
print(json.dumps({**os.environ, **dotenv.dotenv_values(".env")}))"""
    done = Program([sys.executable, "-c", code], environment(SETTINGS), tmp_path).run(capture=True)
    seen = json.loads(done.stdout)
    assert "the-readers" not in seen.values() and seen["SHOP_DB"] == "shop.db"
    assert NO_UPLOADS.items() <= seen.items()


def test_the_anthropic_sdk_is_led_to_our_server_with_a_key_that_is_no_secret(tmp_path, dead_end):
    pytest.importorskip("anthropic")
    code = """
import anthropic, os
messages = [{"role": "user", "content": "Hi"}]
client, model = anthropic.Anthropic(), os.environ["ANTHROPIC_MODEL"]
print(client.messages.create(model=model, max_tokens=9, messages=messages).content[0].text)"""
    readers = clean_environment(dead_end) | READERS | {"ANTHROPIC_BASE_URL": f"http://{dead_end}"}
    with serving(handle=ScriptedModel([say("Scripted.")]).handle) as server:
        env = environment(server.settings(), inherited=readers)
        done = Program([sys.executable, "-c", code], env, tmp_path).run(capture=True)
    assert (done.stdout.strip(), done.stderr) == (b"Scripted.", b"")
    assert "the-readers" not in server.authorization


@pytest.mark.parametrize("share, echoed", [(False, b""), (True, b"hello")])
def test_typed_lines_are_echoed_only_when_stdin_is_shared(share, echoed):
    program = Program([sys.executable, "-c", "input()"], environment({}, share_stdin=share))
    assert program.run(b"hello\n", capture=True).stdout.strip() == echoed
