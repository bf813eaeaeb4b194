"""extras/mcp: our client against odd and real servers, and a real client against our server."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from agent_tutor.model.response import KEY
from agent_tutor.model.script import call, calls, hear, say, tool_call
from agent_tutor.model.wire import tool_names
from tests.grader.harness import ANSWER, PATIENCE, ROOT, needs_posix
from tests.grader.terminals import at_keyboard

REAL = os.environ.get("MCP_SERVERS", "")  # a folder that scripts/install_mcp.sh has filled
needs_real = pytest.mark.skipif(not REAL, reason="needs MCP_SERVERS: see docs/contributing.md")


def server(mode):
    return ["--yes", "--server", f'"{sys.executable}" "{ROOT / "tests/data/mcp_server.py"}" {mode}']


def shorten_waits(extra, **seconds):
    """The next run gets a copy of the client that has these constants."""
    extra.folder = shutil.copytree(extra.folder, extra.workspace.parent / "hasty")
    with (extra.folder / "mcp_client.py").open("a") as client:
        client.writelines(f"{name} = {value}\n" for name, value in seconds.items())


def assert_stopped(extra, name):
    """The server's child adds to this file twenty times a second, for as long as it lives."""
    time.sleep(0.1)
    before = extra.read(name)
    time.sleep(0.3)
    assert extra.read(name) == before


def methods(extra):
    return [json.loads(line).get("method") for line in extra.read("log").splitlines()]


def test_our_server_is_asked_about_and_read_file_is_not(extra):
    extra.write("a.txt", "alpha")
    beijing, mars = (call("get_weather", city=city) for city in ["北京", "Mars\x1b"])
    run = extra.run(
        call("read_file", path="a.txt"), beijing, beijing, mars, say(ANSWER), typed="yny"
    )
    assert tool_names(run.requests[0]) == ["read_file", "get_weather"]
    assert run.results[:2] == ["alpha", "小雨，17 度"] and "said no" in run.results[2]
    assert run.results[3].startswith("Error: No data") and "\x1b" not in run.stdout + run.stderr


@pytest.mark.parametrize(
    "mode, greeting",
    [
        ("new", []),
        ("old", ["initialize", "notifications/initialized"]),
        ("mute", ["initialize", "notifications/initialized"]),
        ("slow", ["initialize"]),
        ("exits", ["initialize", "notifications/initialized"]),
        ("slow-exits", ["initialize", "notifications/initialized"]),
    ],
)
def test_it_speaks_both_revisions(extra, mode, greeting):
    shorten_waits(extra, PROBE=0.2 if mode in ("mute", "slow", "slow-exits") else 30)
    extra.run(call("a_b"), hear('"name": "a.b"'), say(ANSWER), flags=server(mode))
    assert methods(extra) == ["server/discover", *greeting, *["tools/list"] * 2, "tools/call"]


def test_names_are_made_fit_and_distinct_and_lead_back_to_the_servers_own(extra):
    def every_tool(request):
        return calls(*(tool_call(name, {}) for name in tool_names(request)[1:]))

    run = extra.run(every_tool, say(ANSWER), flags=server("new"))
    names = tool_names(run.requests[0])
    assert len(set(names)) == 6 and all(re.fullmatch(r"[\w-]{1,64}", name) for name in names)
    called = [json.loads(result)["name"] for result in run.results]
    assert called == ["read_file", "a.b", "a_b", "x" * 128, "x" * 127]


def test_each_kind_of_result_becomes_text(extra):
    wants = ["binary", "resource", "structured", "failed", "input", "error", "die", "more"]
    run = extra.run(*(call("a_b", want=want) for want in wants), say(ANSWER), flags=server("new"))
    assert run.results[:4] == [
        "[Not text, so left out: image/png]",
        "内容",
        '{"值": 1}',
        "Error: No luck.",
    ]
    causes = ["more input", "Not like that.", "has exited", "has exited"]
    assert all(
        r.startswith("Error:") and c in r for r, c in zip(run.results[4:], causes, strict=True)
    )


def test_the_servers_own_requests_are_answered_and_not_taken_for_the_reply(extra):
    run = extra.run(call("a_b", want="chatter"), say(ANSWER), flags=server("old"))
    ping, other = json.loads(run.results[0])["heard"]
    assert ping["result"] == {} and other["error"]["code"] == -32601


def test_the_server_gets_the_basic_variables_and_those_that_are_named(extra):
    env = {"COPY": f"Bearer {KEY}", "ANTHROPIC_API_KEY": "a", "GITHUB_TOKEN": "b", "MINE": "c"}
    flags = [*server("new"), "--env", "MINE"]
    run = extra.run(call("a_b", want="env"), say(ANSWER), flags=flags, env=env)
    seen = json.loads(run.results[0])["env"]
    assert set(seen) & {*env, "OPENAI_API_KEY"} == {"MINE"} and seen["PATH"]


def test_a_key_in_a_result_is_masked_and_the_mask_cannot_be_sent_to_the_server(extra):
    env = {"MY_TOKEN": "a-token-for-the-server", "MY_TOWN": "a-name-that-is-no-secret"}
    flags = [*server("new"), "--env", "MY_TOKEN", "--env", "MY_TOWN"]
    script = [call("a_b", want="env"), call("a_b", text="A=[REDACTED:KEY]"), say(ANSWER)]
    run = extra.run(*script, flags=flags, env=env)
    seen = json.loads(run.results[0])["env"]
    assert (seen["MY_TOKEN"], seen["MY_TOWN"]) == ("[REDACTED:KEY]", env["MY_TOWN"])
    assert run.results[1].startswith("Error:") and methods(extra).count("tools/call") == 1


def test_data_beside_the_text_is_kept_unless_it_only_repeats_the_text(extra):
    wants = ["done", "wrapped", "twice"]
    run = extra.run(*(call("a_b", want=want) for want in wants), say(ANSWER), flags=server("new"))
    assert run.results == ['Done.\n{"id": 7}', "Hi", '{"id": 7}']


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--server", "no-such-server"], "no-such-server"),
        (["--server", "'open"], "is not a command"),
        (["--server", ""], "is not a command"),
        (["--env", "NOT_SET"], "NOT_SET"),
        (server("dead"), "has exited"),
        (server("junk"), "Welcome to"),
        (server("future"), "Unsupported protocol version"),
        (server("nameless"), "name"),
    ],
    ids=["missing", "quote", "empty", "variable", "dead", "junk", "future", "nameless"],
)
def test_a_server_that_cannot_be_used_gets_one_clear_line(extra, flags, cause):
    [line] = extra.fails(flags=flags).stderr.splitlines()
    assert line.startswith("The MCP server failed") and cause in line and "\x1b" not in line


def test_a_server_that_hangs_at_the_start_is_given_up(extra):
    shorten_waits(extra, PROBE=0.1, TIMEOUT=0.1, GRACE=0.1)
    assert "did not answer initialize" in extra.fails(flags=server("hung")).stderr


def test_a_call_that_hangs_is_an_error_and_the_next_one_works(extra):
    def then(seconds, reply):
        return lambda request: setattr(sys.modules["mcp_client"], "TIMEOUT", seconds) or reply

    script = [then(0.2, call("a_b", want="hang")), hear("did not answer"), then(5, call("a_b"))]
    run = extra.run(*script, hear("a.b"), say(ANSWER), flags=server("old"))
    hung, cancelled, _ = map(json.loads, extra.read("log").splitlines()[-3:])
    assert cancelled["method"] == "notifications/cancelled" and "id" not in cancelled
    assert cancelled["params"]["requestId"] == hung["id"] and "may have run" in run.results[0]


def test_the_model_hears_that_a_call_may_have_run_when_the_server_dies_in_it(extra):
    run = extra.run(call("a_b", want="die"), say(ANSWER), flags=server("new"))
    assert "has exited" in run.results[0] and "may have run" in run.results[0]


@pytest.mark.parametrize("mode", ["empty-cursor", "empty-end", "empty-end-refused"])
def test_an_empty_cursor_misses_no_tool_and_lists_none_twice(extra, mode):
    assert len(tool_names(extra.run(say(ANSWER), flags=server(mode)).requests[0])) == 6


@pytest.mark.parametrize("arguments", ["", "null", "[]", None])
def test_a_tool_without_parameters_works_however_the_call_says_so(extra, arguments):
    both = calls(tool_call("a_b", {"want": "structured"}), tool_call("a_b", arguments))
    run = extra.run(both, say(ANSWER), flags=server("new"))
    parameters = run.requests[0]["tools"][1]["function"]["parameters"]
    assert parameters == {"type": "object", "properties": {}}
    assert json.loads(extra.read("log").splitlines()[-1])["params"]["arguments"] == {}
    echoed = [entry["function"]["arguments"] for entry in run.echoed[0]["tool_calls"]]
    assert echoed == ['{"want": "structured"}', "{}"] and "a.b" in run.results[1]


@needs_posix
def test_a_server_that_ignores_the_end_of_its_input_is_killed_with_its_child(extra):
    shorten_waits(extra, GRACE=0.1)
    extra.run(say(ANSWER), flags=server("stubborn"))
    assert_stopped(extra, "beat")


@needs_posix
def test_no_process_outlives_sigterm(extra):
    shorten_waits(extra, GRACE=0.1)
    with at_keyboard(extra, [], *server("stubborn")) as screen:
        screen.expect("You: ")
        screen.pause()  # input() misses a signal that comes between its prompt and its wait
        os.kill(screen.process.pid, signal.SIGTERM)
        assert screen.finish() == 143
        assert_stopped(extra, "beat")


@needs_real
def test_the_real_time_server_answers(extra):
    ask = call("convert_time", source_timezone="UTC", time="04:00", target_timezone="Asia/Shanghai")
    flags = ["--yes", "--server", f"{REAL}/bin/mcp-server-time"]
    assert "T12:00:00+08:00" in extra.run(ask, say(ANSWER), flags=flags).results[0]


@needs_real
def test_the_real_filesystem_server_answers_under_a_name_that_does_not_clash(extra):
    file = extra.write("说明.txt", "来自服务器")
    flags = ["--yes", "--server", f"{REAL}/node_modules/.bin/mcp-server-filesystem ."]
    run = extra.run(call("mcp1_read_file", path=str(file)), say(ANSWER), flags=flags)
    assert run.results == ["来自服务器"]


@needs_real
def test_the_official_client_uses_our_server(extra):
    command = [f"{REAL}/bin/python", ROOT / "tests/data/official_client.py"]
    done = subprocess.run(
        [*command, extra.folder / "weather_server.py"],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    line = "['get_weather'] light rain, 17 degrees"
    assert done.stdout.splitlines() == [f"2026-07-28 {line}", f"2025-11-25 {line}"], done.stderr
