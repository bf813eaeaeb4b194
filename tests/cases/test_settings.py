"""Settings and flags, as people really type and save them."""

import shutil
from pathlib import Path

import pytest

from agent_tutor.script import say
from agent_tutor.server import KEY
from tests.harness import ANSWER, ROOT


def lines(settings):
    return "".join(f"{name}={value}\n" for name, value in settings.items())


@pytest.fixture
def dotenv(agent):
    """Returns an `env` for agent.run that moves the three settings into a .env file."""
    places = [Path.cwd(), *(parent for word in agent.impl or [] for parent in Path(word).parents)]
    if agent.impl and any((place / ".env").is_file() for place in places):
        pytest.skip("your agent could find your own .env, and call your real provider")

    def use(encode=str.encode, shell=None, path=".env"):
        def env(settings):
            agent.write(path, encode(lines(settings)))
            return shell or {}

        return env

    return use


SAVED = {
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", " \r\n").encode("utf-16"),
    "appended": lambda text: b"# in UTF-8\n" + text.replace("\n", "\r\n").encode("utf-16-le"),
    "gbk": lambda text: f"# 我的设置\n{text}".encode("gbk"),
    "shell": lambda text: text.replace("OPENAI", "export OPENAI").replace("=", " = ").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_env_encoding_reads_as_a_clean_file(agent, dotenv, form):
    run = agent.run(say(ANSWER), env=dotenv(SAVED[form]))
    assert agent.server.authorization == f"Bearer {KEY}"
    assert run.requests[0]["model"] == "scripted-model"


def test_env_typos_spaces_are_trimmed(agent):
    agent.run(say(ANSWER), env={"OPENAI_API_KEY": f" {KEY} \u3000"})
    assert agent.server.authorization == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "name, value",
    [
        ("OPENAI_API_KEY", "sk-your-api-key-here"),
        ("OPENAI_API_KEY", "“sk-abc”"),
        ("OPENAI_API_KEY", "你的密钥"),
        ("OPENAI_BASE_URL", "127.0.0.1:1/v1"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:port/v1"),
        ("OPENAI_MODEL", "“qwen”"),
        ("OPENAI_TIMEOUT", "soon"),
        ("OPENAI_TIMEOUT", "0"),
        ("OPENAI_EXTRA_BODY", "{reasoning: none}"),
        ("OPENAI_EXTRA_BODY", "[1]"),
    ],
)
def test_env_typos_exit_2_and_name_the_setting(agent, name, value):
    assert name in agent.fails(env={name: value}, status=2).stderr


@pytest.mark.ours
@pytest.mark.only("ch00")
def test_env_example_is_ascii_and_its_placeholder_key_is_caught(agent):
    example = (ROOT / ".env.example").read_bytes()
    agent.write(".env", example)
    assert example.isascii()
    run = agent.fails(env=lambda ours: {"OPENAI_BASE_URL": ours["OPENAI_BASE_URL"]}, status=2)
    assert "OPENAI_API_KEY" in run.stderr and ".env" in run.stderr


def test_env_shadow_the_key_follows_the_url_from_dotenv(agent, dotenv):
    shell = {"OPENAI_API_KEY": "sk-old", "OPENAI_MODEL": "shell-model", "OPENAI_BASE_URL": ""}
    run = agent.run(say(ANSWER), env=dotenv(shell=shell))
    assert agent.server.authorization == f"Bearer {KEY}"
    assert run.requests[0]["model"] == "shell-model"


def test_env_shadow_the_key_follows_the_url_from_the_environment(agent):
    agent.write(".env", f"OPENAI_BASE_URL=http://{agent.dead_end}/v1\nOPENAI_API_KEY=sk-other")
    agent.run(say(ANSWER))
    assert agent.server.authorization == f"Bearer {KEY}"


@pytest.mark.ours
@pytest.mark.only("ch00")
def test_dotenv_is_the_first_with_a_setting_of_ours(agent, dotenv):
    agent.folder = shutil.copytree(agent.folder, agent.workspace.parent / "series" / "chapter")
    agent.write(".env", "OPENAI_MODEL=from-the-workspace")
    agent.write("../series/chapter/.env", "DATABASE=x\nOPENAI_MODEL=\nAGENT_SHELL=sh")
    run = agent.run(say(ANSWER), env=dotenv(path="../series/.env"))
    assert run.requests[0]["model"] == "scripted-model"
    agent.write("../series/.env", "OPENAI_MODEL=from-above")
    run = agent.run(say(ANSWER), env=dotenv(path="../series/chapter/.env"))
    assert run.requests[0]["model"] == "scripted-model"


@pytest.mark.ours
@pytest.mark.parametrize("line", ['AGENT_SHELL="bwrap" bash', "OPENAI_TIMEOUT：30"])
def test_env_typos_a_line_that_cannot_be_parsed_is_not_skipped(agent, line):
    agent.write(".env", line)
    assert line[:11] in agent.fails(status=2).stderr


@pytest.mark.ours
@pytest.mark.only("ch00")
def test_an_unreadable_dotenv_exits_2(agent, monkeypatch):
    def denied(path):
        raise PermissionError(path)

    agent.write(".env", "")
    agent.spawn = False
    monkeypatch.setattr(Path, "read_bytes", denied)
    assert ".env" in agent.fails(status=2).stderr


def test_env_shadow_the_key_may_stay_in_the_environment(agent, dotenv):
    keyless = dotenv(lambda text: text.replace(KEY, "").encode(), shell={"OPENAI_API_KEY": "sk-a"})
    agent.run(say(ANSWER), env=keyless)
    assert agent.server.authorization == "Bearer sk-a"


def test_missing_settings_are_named_with_the_ways_forward(agent, dotenv):
    run = agent.fails(env=lambda settings: {"OPENAI_API_KEY": KEY}, status=2)
    assert "OPENAI_BASE_URL" in run.stderr and "OPENAI_MODEL" in run.stderr
    if agent.ours:
        assert all(way in run.stderr for way in ["agent_tutor demo", "https://", "localhost"])


def test_extra_body_is_merged_into_the_request(agent):
    run = agent.run(say(ANSWER), env={"OPENAI_EXTRA_BODY": '{"reasoning_effort": "none"}'})
    assert run.requests[0]["reasoning_effort"] == "none"


def test_proxy_is_bypassed_for_loopback(agent):
    proxies = {"HTTP_PROXY": f"http://{agent.dead_end}", "ALL_PROXY": f"socks5://{agent.dead_end}"}
    assert agent.run(say(ANSWER), env=proxies).stdout == ANSWER + "\n"


@pytest.mark.ours
def test_proxy_is_used_for_any_other_host(agent):
    def through_our_server(settings):
        proxy = settings["OPENAI_BASE_URL"].removesuffix("/v1")
        return settings | {"HTTP_PROXY": proxy, "OPENAI_BASE_URL": "http://localhost.invalid/v1"}

    assert agent.run(say(ANSWER), env=through_our_server).stdout == ANSWER + "\n"


@pytest.mark.parametrize("flags", [["--nope"], ["-q", " "], ["--trace", "no/such/folder/t"]])
def test_bad_flags_exit_2(agent, flags):
    agent.fails(flags=flags, status=2)


@pytest.mark.since("ch02")
def test_bad_flags_a_missing_workspace_exits_2(agent):
    assert "nowhere" in agent.fails(flags=["--dir", "nowhere"], status=2).stderr


@pytest.mark.since("ch03")
def test_bad_flags_no_steps_exits_2(agent):
    agent.fails(flags=["--max-steps", 0], status=2)
