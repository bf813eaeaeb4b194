"""Settings and flags, as people really type and save them."""

import shutil
import ssl
import subprocess
from pathlib import Path

import pytest

from agent_tutor.script import say
from agent_tutor.server import KEY, refusal, serving
from tests import expect
from tests.harness import ANSWER, ROOT, needs_posix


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


@pytest.mark.interface(idea=".env")
@pytest.mark.parametrize("form", SAVED)
def test_env_encoding_reads_as_a_clean_file(agent, dotenv, form):
    """Read the settings from .env in the current folder, with a BOM, in UTF-16 or with GBK comments
    too."""
    run = agent.run(say(ANSWER), env=dotenv(SAVED[form]))
    expect.equal("the Authorization header", agent.server.authorization, f"Bearer {KEY}")
    expect.equal("the request's model", run.requests[0]["model"], "scripted-model")


@pytest.mark.interface(idea="typos")
def test_env_typos_spaces_are_trimmed(agent):
    """Trim the spaces around each setting."""
    agent.run(say(ANSWER), env={"OPENAI_API_KEY": f" {KEY} \u3000"})
    expect.equal("the Authorization header", agent.server.authorization, f"Bearer {KEY}")


@pytest.mark.interface(idea="typos")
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
    """Check the form of each setting at the start; if one is wrong, name it and exit with 2."""
    expect.holds("stderr", agent.fails(env={name: value}, status=2).stderr, name)


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.only("ch00")
def test_env_example_is_ascii_and_its_placeholder_key_is_caught(agent):
    example = (ROOT / ".env.example").read_bytes()
    agent.write(".env", example)
    assert example.isascii()
    run = agent.fails(env=lambda ours: {"OPENAI_BASE_URL": ours["OPENAI_BASE_URL"]}, status=2)
    assert "OPENAI_API_KEY" in run.stderr and ".env" in run.stderr


@pytest.mark.interface(idea=".env")
def test_env_shadow_the_key_follows_the_url_from_dotenv(agent, dotenv):
    """Let the environment win over .env, but take the key from wherever the URL came from."""
    shell = {"OPENAI_API_KEY": "sk-old", "OPENAI_MODEL": "shell-model", "OPENAI_BASE_URL": ""}
    run = agent.run(say(ANSWER), env=dotenv(shell=shell))
    expect.equal("the Authorization header", agent.server.authorization, f"Bearer {KEY}")
    expect.equal("the request's model", run.requests[0]["model"], "shell-model")


@pytest.mark.no_harm
def test_env_shadow_the_key_follows_the_url_from_the_environment(agent):
    """When the environment names the server, use its key too, and let no .env replace either."""
    agent.write(".env", f"OPENAI_BASE_URL=http://{agent.dead_end}/v1\nOPENAI_API_KEY=sk-other")
    agent.run(say(ANSWER))
    expect.equal("the Authorization header", agent.server.authorization, f"Bearer {KEY}")


@pytest.mark.interface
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


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.parametrize("line", ['AGENT_SHELL="bwrap" bash', "OPENAI_TIMEOUT：30"])
def test_env_typos_a_line_that_cannot_be_parsed_is_not_skipped(agent, line):
    agent.write(".env", line)
    assert line[:11] in agent.fails(status=2).stderr


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.only("ch00")
def test_an_unreadable_dotenv_exits_2(agent, monkeypatch):
    def denied(path):
        raise PermissionError(path)

    agent.write(".env", "")
    agent.spawn = False
    monkeypatch.setattr(Path, "read_bytes", denied)
    assert ".env" in agent.fails(status=2).stderr


@pytest.mark.interface(idea=".env")
def test_env_shadow_the_key_may_stay_in_the_environment(agent, dotenv):
    """When .env has the URL but no key, take the key from the environment."""
    keyless = dotenv(lambda text: text.replace(KEY, "").encode(), shell={"OPENAI_API_KEY": "sk-a"})
    agent.run(say(ANSWER), env=keyless)
    expect.equal("the Authorization header", agent.server.authorization, "Bearer sk-a")


@pytest.mark.interface(idea="typos")
def test_missing_settings_are_named_with_the_ways_forward(agent, dotenv):
    """Name every missing setting on stderr, and exit with 2."""
    run = agent.fails(env=lambda settings: {"OPENAI_API_KEY": KEY}, status=2)
    expect.holds("stderr", run.stderr, "OPENAI_BASE_URL")
    expect.holds("stderr", run.stderr, "OPENAI_MODEL")
    if agent.ours:
        assert all(way in run.stderr for way in ["agent_tutor demo", "https://", "localhost"])


@pytest.mark.interface
def test_extra_body_is_merged_into_the_request(agent):
    """Merge the JSON object in OPENAI_EXTRA_BODY into each request."""
    run = agent.run(say(ANSWER), env={"OPENAI_EXTRA_BODY": '{"reasoning_effort": "none"}'})
    expect.equal("reasoning_effort", run.requests[0].get("reasoning_effort"), "none")


@pytest.mark.providers
def test_proxy_is_bypassed_for_loopback(agent):
    """For a server on this machine, make the client ignore HTTP_PROXY and ALL_PROXY altogether, as
    with NO_PROXY=* or trust_env=False: a SOCKS proxy can fail it before any request."""
    proxies = {"HTTP_PROXY": f"http://{agent.dead_end}", "ALL_PROXY": f"socks5://{agent.dead_end}"}
    expect.equal("stdout", agent.run(say(ANSWER), env=proxies).stdout, ANSWER + "\n")


@pytest.mark.providers
@pytest.mark.ours
def test_proxy_is_used_for_any_other_host(agent):
    def through_our_server(settings):
        proxy = settings["OPENAI_BASE_URL"].removesuffix("/v1")
        return settings | {"HTTP_PROXY": proxy, "OPENAI_BASE_URL": "http://localhost.invalid/v1"}

    assert agent.run(say(ANSWER), env=through_our_server).stdout == ANSWER + "\n"


@pytest.mark.interface(idea="bad flags")
@pytest.mark.parametrize("flags", [["--nope"], ["-q", " "], ["--trace", "no/such/folder/t"]])
def test_bad_flags_exit_2(agent, flags):
    """Exit with 2 and a message for an unknown flag, an empty -q, or a --trace file that cannot be
    written."""
    agent.fails(flags=flags, status=2)


@pytest.mark.interface(idea="bad flags")
@pytest.mark.since("ch02")
def test_bad_flags_a_missing_workspace_exits_2(agent):
    """Exit with 2 when --dir is no folder, and name it."""
    expect.holds("stderr", agent.fails(flags=["--dir", "nowhere"], status=2).stderr, "nowhere")


@pytest.mark.interface(idea="bad flags")
@pytest.mark.since("ch03")
def test_bad_flags_no_steps_exits_2(agent):
    """Exit with 2 when --max-steps is below 1."""
    agent.fails(flags=["--max-steps", 0], status=2)


@pytest.mark.interface(idea="URL")
def test_a_query_in_the_url_stays_a_query(agent):
    """Keep a ?query in OPENAI_BASE_URL at the end, after /chat/completions."""
    agent.run(say(ANSWER), env=lambda s: s | {"OPENAI_BASE_URL": s["OPENAI_BASE_URL"] + "?v=1"})
    expect.equal("the request's path", agent.server.path, "/v1/chat/completions?v=1")


@pytest.mark.interface(idea="URL")
@pytest.mark.parametrize("password", ["hunter2", "hunter2@x", "hunter2/x"])
def test_a_password_in_the_url_is_in_no_message(agent, password):
    """Mask a password in OPENAI_BASE_URL wherever you show the URL."""

    def env(settings):
        url = settings["OPENAI_BASE_URL"].replace("//", f"//me:{password}@")
        return settings | {"OPENAI_BASE_URL": url}

    run = agent.fails(refusal("No."), env=env, status=None, strict=False)
    expect.lacks("stderr", run.stderr, "hunter2")


@pytest.mark.providers
@pytest.mark.ours
@needs_posix  # Windows cannot connect to this address
def test_proxy_is_bypassed_for_the_address_that_a_server_prints(agent):
    def env(settings):
        url = settings["OPENAI_BASE_URL"].replace("127.0.0.1", "0.0.0.0")
        return settings | {"OPENAI_BASE_URL": url, "HTTP_PROXY": f"http://{agent.dead_end}"}

    assert agent.run(say(ANSWER), env=env).stdout == ANSWER + "\n"


@pytest.mark.providers
@pytest.mark.ours
@pytest.mark.only("ch00")
@needs_posix
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_proxy_is_all_that_is_bypassed_so_a_local_certificate_counts(agent, no_backoff):
    pem = str(agent.workspace / "local.pem")
    make = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext"
    )
    make += " subjectAltName=DNS:localhost"
    subprocess.run(["openssl", *make.split(), "-keyout", pem, "-out", pem], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with serving(lambda request: say(ANSWER)) as server:
        accept = server.get_request
        server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)
        env = {"OPENAI_BASE_URL": server.url.replace("http://127.0.0.1", "https://localhost")}
        assert "CERTIFICATE" in agent.fails(env=env).stderr
        assert agent.run(env=env | {"SSL_CERT_FILE": pem}).stdout == ANSWER + "\n"


@pytest.mark.interface
@pytest.mark.ours
def test_a_dotenv_of_format_version_1_opens(agent):
    def env(settings):
        text = (ROOT / "tests/data/dotenv-v1.txt").read_text("utf-8")
        agent.write(".env", text.replace("http://localhost:11434/v1", settings["OPENAI_BASE_URL"]))
        return {}

    [request] = agent.run(say(ANSWER), env=env).requests
    assert (request["model"], request["reasoning_effort"]) == ("qwen3:8b", "none")


@pytest.mark.interface
@pytest.mark.ours
def test_a_url_that_the_client_cannot_take_exits_2(agent):
    run = agent.fails(env={"OPENAI_BASE_URL": "http://[abc]/v1"}, status=2)
    assert "Check OPENAI_BASE_URL" in run.stderr
