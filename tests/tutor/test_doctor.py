"""doctor, against a scripted provider that fails in each way."""

import re
from pathlib import Path

import pytest

from agent_tutor.commands import remedies
from agent_tutor.host.server import KEY, Response, refusal, serving
from agent_tutor.model.script import ScriptedModel, call, say
from tests.grader.harness import BASH, needs_bash

HELLO, READ = say("Hello."), call("read_file", path="note.txt")
HEALTHY = [HELLO, READ, lambda request: say(request["messages"][-1]["content"])]


@pytest.fixture
def doctor(tutor, quick_chapters, tmp_path):
    def run(script, status=1, **settings):
        with serving(ScriptedModel(script).respond) as server:
            settings = server.settings() | {"AGENT_SHELL": BASH or ""} | settings
            lines = "".join(f"{name}={value}\n" for name, value in settings.items())
            (tmp_path / ".env").write_text(lines, "utf-8")
            out = tutor("doctor", status=status).out
        assert KEY not in out
        return out

    return run


@needs_bash
def test_a_healthy_provider_passes_every_line(doctor):
    out = doctor(HEALTHY, status=0)
    assert all(line.startswith("ok") for line in out.splitlines())
    assert "quotes the file" in out
    assert re.search(r"sk-\.\.\.cret \(from .*\.env\)", out)


@pytest.mark.parametrize(
    "script, check, fix",
    [
        ([refusal("Bad key.", 401)], "chat", "key from the provider"),
        ([refusal("Pay up.", 402)], "chat", "credit"),
        ([refusal("model 'x' not found", 404)], "chat", "OPENAI_MODEL"),
        ([Response("<html>Welcome")], "chat", "/v1"),
        ([refusal("Unrecognized request argument supplied: reasoning_effort")], "chat", "Take"),
        (
            [HELLO, refusal("Tools with reasoning_effort are not supported")],
            "structured call",
            "Set",
        ),
        ([HELLO, refusal("requires --enable-auto-tool-choice")], "structured call", "vLLM"),
        ([HELLO, say('<tool_call>{"name": "read_file"}')], "structured call", "--jinja"),
        ([HELLO, say("I cannot read files.")], "structured call", "supports tools"),
        ([HELLO, READ, READ, READ, READ], "result accepted", "stronger"),
        ([HELLO, READ, refusal("Missing reasoning_content")], "result accepted", "gateway"),
    ],
)
def test_a_failure_is_placed_and_comes_with_its_fix(doctor, script, check, fix):
    assert re.search(rf"FAIL +{check} .*\n +fix: .*{fix}", doctor(script))


def test_a_server_that_is_down(doctor, dead_end):
    assert "Start the server" in doctor([], OPENAI_BASE_URL=f"http://{dead_end}/v1")


def test_a_typo_in_the_key_is_pointed_at(doctor):
    assert "character 1 is '“'" in doctor([], OPENAI_API_KEY="“sk-abc”")


def test_missing_settings_exit_2(doctor):
    assert re.search(r"FAIL +OPENAI_MODEL", doctor([], status=2, OPENAI_MODEL=""))


def test_a_missing_shell(doctor):
    assert re.search(r"FAIL +bash .*\n +fix: .*Git", doctor(HEALTHY, AGENT_SHELL="no-such-shell"))


def test_the_fix_includes_the_providers_quirk():
    assert "per region" in remedies.with_quirks("", {"OPENAI_BASE_URL": "https://dashscope.test"})


@pytest.mark.parametrize(
    "url, fact",
    [("https://w.cn-beijing.maas.aliyuncs.com.test", "workspace id"), ("http://h:11434", "24 GiB")],
)
def test_the_quirks_know_alibabas_workspace_hosts_and_ollamas_window(url, fact):
    assert fact in remedies.with_quirks("", {"OPENAI_BASE_URL": url})


def test_the_table_lines_up_in_chinese(doctor, monkeypatch):
    monkeypatch.setenv("AGENT_TUTOR_LANG", "zh")
    out = doctor([refusal("Pay up.", 402)])
    assert "\n失败  对话               HTTP 402" in out and "\n      解决办法：         请给" in out


def test_nothing_of_the_project_is_imported(spawn, tmp_path):
    for name in ["random", "json", "settings", "dotenv", "linecache", "secrets"]:
        (tmp_path / f"{name}.py").write_text(f"open('{name}.ran', 'w')")
    env = {"OPENAI_BASE_URL": "no URL, so that the reader's provider is not called"}
    assert "bash" in spawn("doctor", status=None, env=env) and not list(tmp_path.glob("*.ran"))


def test_a_key_in_the_shell_never_goes_to_the_url_in_a_file(tutor, quick_chapters, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-provider")
    with serving(ScriptedModel(HEALTHY).respond) as server:
        Path(".env").write_text(f"OPENAI_BASE_URL={server.url}\nOPENAI_MODEL=m\n")
        out = tutor("doctor", status=2).out
    assert re.search(r"FAIL +OPENAI_API_KEY +not set in .*\.env", out) and not server.last_response


def test_a_key_in_a_file_never_goes_to_the_url_in_the_shell(doctor, monkeypatch):
    with serving(ScriptedModel(HEALTHY).respond) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert "so .env is not used" in doctor([], status=2)
    assert not other.last_response


def test_headers_in_the_shell_do_not_go_to_the_url_in_a_file(tutor, quick_chapters, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer other")
    with serving(ScriptedModel([refusal("No.", 401)]).respond) as server:
        Path(".env").write_text("".join(f"{n}={v}\n" for n, v in server.settings().items()))
        tutor("doctor", status=1)
    assert server.authorization == f"Bearer {KEY}"


def test_it_says_where_the_kit_differs_from_a_chapter(doctor, monkeypatch):
    monkeypatch.setenv("OPENAI_MODEL", "mine")
    out = doctor([refusal("No.", 401)])
    assert "the kit takes OPENAI_MODEL from the environment" in out
    assert re.search(r"ok +OPENAI_MODEL +scripted-model", out)


def test_a_key_that_the_provider_quotes_is_hidden(doctor):
    assert "Wrong key: ***" in doctor([refusal(f"Wrong key: {KEY}", 401)])


@pytest.mark.parametrize("name, value", [("OPENAI_EXTRA_BODY", "[1]"), ("OPENAI_TIMEOUT", "soon")])
def test_a_setting_that_cannot_be_used_is_a_failure(doctor, name, value):
    assert "Fix that setting" in doctor([], **{name: value})
