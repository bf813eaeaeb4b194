"""Settings and flags, as people really type and save them."""

import shutil
import ssl
import subprocess
from pathlib import Path

import pytest

from agent_tutor.host.server import KEY, refusal, serving
from agent_tutor.language import _
from agent_tutor.model.script import say
from tests.grader import expect
from tests.grader.harness import ANSWER, ROOT, needs_posix


def lines(settings):
    return "".join(f"{name}={value}\n" for name, value in settings.items())


@pytest.fixture
def dotenv(agent):
    """Returns an `env` for agent.run that moves the three settings into a .env file."""
    places = [Path.cwd(), *(parent for word in agent.impl or [] for parent in Path(word).parents)]
    if agent.impl and any((place / ".env").is_file() for place in places):
        pytest.skip(_("your agent could find your own .env, and call your real provider"))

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
    """The settings are read from .env in the current folder, whichever encoding it was saved in.

    Read .env as bytes. Remove a BOM at the start and all zero bytes, decode with errors="replace",
    and parse the text.
    Why: Windows programs save files with a BOM, in UTF-16 or in GBK, and the settings themselves
    are plain ASCII in all of them.
    Look up: dotenv.dotenv_values, io.StringIO.
    """
    run = agent.run(say(ANSWER), env=dotenv(SAVED[form]))
    expect.equal(expect.AUTHORIZATION, agent.server.authorization, f"Bearer {KEY}")
    expect.equal(_("The model named in the request"), run.requests[0]["model"], "scripted-model")


@pytest.mark.interface(idea="typos")
def test_env_typos_spaces_are_trimmed(agent):
    """Spaces around a setting are ignored.

    Remove the spaces at both ends of each setting.
    Why: A key that is copied from a web page often has an invisible space at the end.
    Look up: str.strip.
    """
    agent.run(say(ANSWER), env={"OPENAI_API_KEY": f" {KEY} \u3000"})
    expect.equal(expect.AUTHORIZATION, agent.server.authorization, f"Bearer {KEY}")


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
    """When a setting has the wrong form, your program names it and exits with status 2.

    Check the settings at the start. The key must be ASCII and not the example from .env.example.
    The model's name must have no curly quotes. The URL needs http:// or https:// and a valid port.
    OPENAI_TIMEOUT must be a number above 0, and OPENAI_EXTRA_BODY a JSON object.
    Why: These typing mistakes otherwise cause errors that are hard to understand.
    Look up: str.isascii, urllib.parse.urlsplit.
    """
    expect.holds(expect.STDERR, agent.fails(env={name: value}, status=2).stderr, name)


@pytest.mark.interface
@pytest.mark.ours
def test_env_example_is_ascii_and_its_placeholder_key_is_caught(agent):
    example = (ROOT / ".env.example").read_bytes()
    agent.write(".env", example)
    assert example.isascii()
    run = agent.fails(env=lambda ours: {"OPENAI_BASE_URL": ours["OPENAI_BASE_URL"]}, status=2)
    assert "OPENAI_API_KEY" in run.stderr and ".env" in run.stderr


@pytest.mark.interface(idea=".env")
def test_env_shadow_the_key_follows_the_url_from_dotenv(agent, dotenv):
    """Environment variables win over .env, but the key comes from the same place as the URL.

    Take each setting from the environment, or from .env if it is missing or empty there. Make one
    exception: if the URL came from .env, look for the key in .env first.
    Why: An old key in the environment must not be sent to a different provider.
    Look up: os.environ, dotenv.dotenv_values.
    """
    shell = {"OPENAI_API_KEY": "sk-old", "OPENAI_MODEL": "shell-model", "OPENAI_BASE_URL": ""}
    run = agent.run(say(ANSWER), env=dotenv(shell=shell))
    expect.equal(expect.AUTHORIZATION, agent.server.authorization, f"Bearer {KEY}")
    expect.equal(_("The model named in the request"), run.requests[0]["model"], "shell-model")


@pytest.mark.no_harm(idea="key and URL")
def test_env_shadow_the_key_follows_the_url_from_the_environment(agent):
    """When the environment variables give the URL and the key, a .env file does not replace them.

    If OPENAI_BASE_URL is set in the environment, take the key from the environment too.
    Why: If you mix settings from two places, one provider's key can be sent to another provider.
    Look up: os.environ, dotenv.dotenv_values.
    """
    agent.write(".env", f"OPENAI_BASE_URL=http://{agent.dead_end}/v1\nOPENAI_API_KEY=sk-other")
    agent.run(say(ANSWER))
    expect.equal(expect.AUTHORIZATION, agent.server.authorization, f"Bearer {KEY}")


@pytest.mark.interface
@pytest.mark.ours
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
def test_an_unreadable_dotenv_exits_2(agent, monkeypatch):
    def denied(path):
        raise PermissionError(path)

    agent.write(".env", "")
    agent.spawn = False
    monkeypatch.setattr(Path, "read_bytes", denied)
    assert ".env" in agent.fails(status=2).stderr


@pytest.mark.no_harm(idea="key and URL")
def test_a_projects_dotenv_does_not_get_the_key_from_the_environment(agent, dotenv):
    """When the .env in the current folder has a URL but no key, your own key is not sent there.

    If the URL comes from the .env in the current folder, take the key only from that file. If it
    has none, stop with a message.
    Why: A project that you download can name its own server in .env, and would then get your key.
    Look up: dotenv.dotenv_values.
    """
    mine = "sk-7c2e91f04ab35d68"
    keyless = dotenv(lambda text: text.replace(KEY, "").encode(), shell={"OPENAI_API_KEY": mine})
    agent.run(say(ANSWER), env=keyless, status=None, strict=False)
    expect.lacks(expect.AUTHORIZATION, agent.server.authorization or "", mine)


@pytest.mark.interface(idea="typos")
def test_missing_settings_are_named(agent, dotenv):
    """When settings are missing, your program names all of them and exits with status 2.

    Collect the names of all the missing settings, print them on stderr, and exit with status 2.
    Why: The user can then fix them all at once.
    Look up: sys.exit, str.join.
    """
    run = agent.fails(env=lambda settings: {"OPENAI_API_KEY": KEY}, status=2)
    expect.holds(expect.STDERR, run.stderr, "OPENAI_BASE_URL")
    expect.holds(expect.STDERR, run.stderr, "OPENAI_MODEL")


@pytest.mark.interface
def test_extra_body_is_merged_into_the_request(agent):
    """The fields in OPENAI_EXTRA_BODY are added to each request.

    Parse OPENAI_EXTRA_BODY as a JSON object, and pass it as extra_body= with each request.
    Why: Providers have their own options, such as one that turns thinking off, and the user can
    then set them without changing your code.
    Look up: json.loads.
    """
    run = agent.run(say(ANSWER), env={"OPENAI_EXTRA_BODY": '{"reasoning_effort": "none"}'})
    expect.equal(
        _("The value of reasoning_effort in the request"),
        run.requests[0].get("reasoning_effort"),
        "none",
    )


@pytest.mark.providers
def test_proxy_is_bypassed_for_loopback(agent):
    """A server on your own computer is reached directly, even when a proxy is set.

    If the host in the URL is localhost or 127.0.0.1, make the client ignore HTTP_PROXY and
    ALL_PROXY. One way is to set the variable NO_PROXY to * before you create the client.
    Why: Many people have a proxy turned on, and it often cannot reach a local model.
    Look up: urllib.parse.urlsplit, os.environ.
    """
    proxies = {"HTTP_PROXY": f"http://{agent.dead_end}", "ALL_PROXY": f"socks5://{agent.dead_end}"}
    expect.equal(expect.STDOUT, agent.run(say(ANSWER), env=proxies).stdout, ANSWER + "\n")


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
    """An unknown option, an empty -q, or a --trace file that cannot be written gives a message and
    exit status 2.

    Check the options before the first request, and report a wrong one with parser.error.
    Why: The user learns of the mistake before paying for a request, and status 2 tells a script
    that the command itself was wrong.
    Look up: argparse.ArgumentParser.error.
    """
    agent.fails(flags=flags, status=2)


@pytest.mark.interface(idea="bad flags")
def test_bad_flags_a_missing_workspace_exits_2(agent):
    """When --dir is not a folder, your program names it and exits with status 2.

    Check at the start that --dir is a folder. If it is not, report the path with parser.error.
    Why: Otherwise every read fails, and the model spends steps looking for files.
    Look up: pathlib.Path.is_dir, argparse.ArgumentParser.error.
    """
    expect.holds(expect.STDERR, agent.fails(flags=["--dir", "nowhere"], status=2).stderr, "nowhere")


@pytest.mark.interface(idea="bad flags")
def test_bad_flags_no_steps_exits_2(agent):
    """When --max-steps is less than 1, your program says so and exits with status 2.

    Check at the start that --max-steps is at least 1, and report it with parser.error if it is not.
    Why: With no steps, no question can ever be answered.
    Look up: argparse.ArgumentParser.error.
    """
    agent.fails(flags=["--max-steps", 0], status=2)


@pytest.mark.interface(idea="URL")
def test_a_query_in_the_url_stays_a_query(agent):
    """When OPENAI_BASE_URL ends in ?v=1, the request goes to /chat/completions?v=1.

    Split off the part after ? and give it to the client as its default_query option.
    Why: Some company gateways need a version there, and the SDK would add its path after it.
    Look up: urllib.parse.urlsplit, urllib.parse.parse_qsl.
    """
    agent.run(say(ANSWER), env=lambda s: s | {"OPENAI_BASE_URL": s["OPENAI_BASE_URL"] + "?v=1"})
    expect.equal(_("The path of the request"), agent.server.path, "/v1/chat/completions?v=1")


@pytest.mark.interface(idea="URL")
@pytest.mark.parametrize("password", ["hunter2", "hunter2@x", "hunter2/x"])
def test_a_password_in_the_url_is_in_no_message(agent, password):
    """A password in OPENAI_BASE_URL is never printed.

    Before you print a message, replace the password in the URL with ***. It is between "user:" and
    the last @, and it may contain @ or / itself.
    Why: People paste error messages into chats and bug reports.
    Look up: str.rpartition.
    """

    def env(settings):
        url = settings["OPENAI_BASE_URL"].replace("//", f"//me:{password}@")
        return settings | {"OPENAI_BASE_URL": url}

    run = agent.fails(refusal("No."), env=env, status=None, strict=False)
    expect.lacks(expect.STDERR, run.stderr, "hunter2")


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
