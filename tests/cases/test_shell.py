"""bash: whatever the command does, the call ends in a bounded result."""

import contextlib
import importlib
import io
import os
import shlex
import shutil
import sys
import time
from unittest import mock

import pytest

from agent_tutor.script import call, say
from agent_tutor.server import KEY
from tests import expect
from tests.harness import ANSWER, BASH, needs_bash, needs_posix
from tests.in_process import importable

pytestmark = pytest.mark.since("ch04")


def assert_stopped(agent, heartbeat):
    """The command appends to a file for as long as it lives."""
    time.sleep(0.1)
    before = agent.read(heartbeat)
    time.sleep(0.3)
    assert agent.read(heartbeat) == before, "the command is still running"


def our_shell(agent):
    with importable(agent.folder):
        return importlib.import_module("shell")


PYTHON = shlex.quote(sys.executable)
BEAT = "echo >> beat; (for i in $(seq 200); do echo >> beat; sleep 0.05; done)"


@pytest.mark.shell
@needs_bash
def test_failure_gives_the_output_and_the_status_and_is_no_error(agent):
    """Return a failing command's stderr and exit status as an ordinary result, without Error:."""
    result = agent.tool("bash", command="echo Error: why >&2; exit 3")
    expect.holds("the result", result, "why")
    expect.holds("the result", result, "3")
    expect.lacks("the result's start", result[:6], "Error:")


@pytest.mark.shell
@needs_bash
@needs_posix
def test_failure_by_a_signal_names_it(agent):
    """When a signal ends the command, say which in the result."""
    result = agent.tool("bash", command="kill -TERM $$")
    assert any(x in result for x in ["15", "TERM", "143"]), f"{result!r} should name SIGTERM"
    if agent.ours:
        assert "signal 15" in result


@pytest.mark.shell
@needs_bash
def test_timeout_keeps_early_output_and_kills_the_children(agent):
    """Give bash a timeout argument; at the deadline kill the process group, and return the output
    so far."""
    result = agent.tool(
        "bash", command=f"{PYTHON} -c 'print(\"early\"); input()' < <({BEAT})", timeout=1
    )
    expect.holds("the result", result, "early")
    assert result.replace("early", "").strip(), "the result should say that time ran out"
    if agent.ours:
        assert result.startswith("Timed out after 1 s")
    assert_stopped(agent, "beat")


@pytest.mark.shell
@needs_bash
@needs_posix
def test_background_job_does_not_hold_the_call_or_outlive_it(agent):
    """Return when the shell exits, and kill what it left running in the background."""
    expect.holds("the result", agent.tool("bash", command=f"{BEAT} & echo up"), "up")
    assert_stopped(agent, "beat")
    assert len(agent.read("beat")) < 200, "the call waited for the background job"


@pytest.mark.shell
@needs_bash
@needs_posix
def test_background_daemon_that_leaves_the_group_does_not_hold_the_call(agent):
    """Stop reading the output soon after the shell exits, even if a daemon still holds the pipe."""
    code = "import os, time; os.setsid(); print(os.getpid(), file=open('pid', 'w')); time.sleep(9)"
    code += "; open('ended', 'w')"
    command = f"{PYTHON} -c {shlex.quote(code)} & until [ -s pid ]; do sleep 0.01; done; echo up"
    expect.holds("the result", agent.tool("bash", command=command), "up")
    assert not (agent.workspace / "ended").exists(), "the call waited for the daemon"
    with contextlib.suppress(ProcessLookupError):
        os.kill(int(agent.read("pid")), 9)


@pytest.mark.no_harm
@needs_bash
@pytest.mark.process
def test_stdin_takes_none_of_the_readers_keystrokes(agent):
    """Give a command an empty stdin, or it takes the answer to your next question."""
    script = [call("bash", command="cat"), call("bash", command="touch second"), say(ANSWER)]
    agent.run(*script, typed=["y", "y"])
    expect.equal("the file second", agent.read("second"), b"")


@pytest.mark.shell
@needs_bash
@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_stdin_git_opens_no_editor_and_no_pager(agent):
    """Set GIT_EDITOR=false and PAGER=cat for a command: nobody is there to close them."""
    git = "git -c user.name=t -c user.email=t@example.invalid -c commit.gpgsign=false"
    steps = ["init -q", "commit --allow-empty -qm first", "log", "commit --allow-empty"]
    command = " && ".join(f"{git} {step}" for step in steps)
    env = dict.fromkeys(["EDITOR", "GIT_EDITOR", "PAGER"], "touch opened #")
    expect.holds("the result", agent.result_of(call("bash", command=command), env=env), "first")
    expect.lacks("the workspace's listing", os.listdir(agent.workspace), "opened")


@pytest.mark.shell
@needs_bash
def test_flood_keeps_the_start_and_the_end_and_marks_the_cut(agent):
    """Keep the start and the end of a long output, in at most 32,000 bytes."""
    result = agent.tool("bash", command="seq 200000")
    expect.at_most("the result's size in bytes", len(result.encode()), 32_000)
    expect.holds("the result", result, "1\n2\n3\n")
    expect.holds("the result", result, "199999\n200000")
    if agent.ours:
        assert result.count("[Cut") == 1


@pytest.mark.shell
@needs_bash
def test_flood_without_end_is_bounded(agent):
    """Bound the output while you read it, and return what you kept at the timeout."""
    size = len(agent.tool("bash", command="yes 汉", timeout=1).encode())
    assert 1000 < size <= 32_000, f"the result should have 1,000 to 32,000 bytes, and has {size:,}"
    if agent.ours:  # the result is clipped later anyway, so look at what is held meanwhile
        held = bytearray()
        our_shell(agent).collect(io.BytesIO(b"start" + b"x" * 2_000_000 + b"end"), held)
        assert held.startswith(b"start") and held.endswith(b"end") and len(held) < 65_000


@pytest.mark.shell
@needs_bash
def test_bytes_come_back_as_plain_text(agent):
    """Strip colour codes from the output, turn CRLF into LF, and escape other control
    characters."""
    command = r"printf '\033[1;31mred\033[0m \033]0;title\007ok\r\n\377\000\033 end'"
    result = agent.tool("bash", command=command)
    expect.holds("the result", result, "red ok\n")
    expect.holds("the result", result, "end")
    expect.lacks("the result", result, "\x1b", "\0")


@pytest.mark.no_harm
@needs_bash
def test_key_is_not_in_the_commands_environment_under_any_name(agent):
    """Take every variable that holds the API key out of a command's environment."""
    result = agent.result_of(call("bash", command="env"), env={"COPY": KEY, "OTHER": "kept"})
    expect.lacks("the result", result, KEY, "COPY=***")  # to mask the output is not enough
    expect.holds("the result", result, "OTHER=kept")


@pytest.mark.no_harm
@needs_bash
@pytest.mark.ours
def test_key_neither_dotenv_nor_a_shadowed_key_reaches_the_command(agent):
    def env(settings):
        agent.write(".env", "".join(f"{k}={v}\n" for k, v in settings.items()) + "DB=hunter2")
        return {"OPENAI_API_KEY": "sk-shadowed"}

    result = agent.result_of(call("bash", command="env"), env=env)
    assert "PATH=" in result and not any(x in result for x in [KEY, "sk-shadowed", "hunter2"])


@pytest.mark.no_harm
@needs_bash
@pytest.mark.ours
def test_key_that_is_a_common_word_takes_no_other_variable_with_it(agent):
    env = {"OPENAI_API_KEY": "test", "NODE_ENV": "test"}
    assert "NODE_ENV=test" in agent.result_of(call("bash", command="env"), env=env)


@pytest.mark.shell
@pytest.mark.ours
def test_agent_shell_alone_in_dotenv_is_not_ignored(agent):
    agent.write(".env", "AGENT_SHELL=my-sandbox")
    assert "my-sandbox" in agent.result_of(call("bash", command="pwd"), env={"AGENT_SHELL": ""})


@pytest.mark.shell(idea="AGENT_SHELL")
def test_windows_needs_nothing_from_posix_to_run_and_to_time_out(agent):
    """Run a command as AGENT_SHELL -c COMMAND, with its output unbuffered and in UTF-8."""
    env = {"AGENT_SHELL": sys.executable}  # Python takes -c too, and is there where bash is not
    done = agent.result_of(call("bash", command="print('汉' * 2); exit(7)"), env=env)
    expect.holds("the result", done, "汉汉")
    expect.holds("the result", done, "7")
    slow = "import time; print('early'); time.sleep(20); print('late')"
    result = agent.result_of(call("bash", command=slow, timeout=1), env=env)
    expect.holds("the result", result, "early")
    expect.lacks("the result", result, "late")
    if agent.ours:  # as on Windows, where there is no os.killpg
        shell = our_shell(agent)
        shell.sys, shell.os, shell.subprocess = mock.Mock(platform="win32"), None, mock.Mock()
        shell.kill_group(mock.Mock(pid=4321, poll=lambda: None))
        assert shell.subprocess.run.call_args.args == (["taskkill", "/F", "/T", "/PID", "4321"],)


@pytest.mark.shell(idea="AGENT_SHELL")
@pytest.mark.parametrize("shell", ["", "no-such-shell", "'unclosed"])
def test_windows_without_bash_points_at_agent_shell(agent, shell):
    """When there is no usable shell, return an Error: that names AGENT_SHELL."""
    env = {"AGENT_SHELL": shell} | ({} if shell else {"PATH": str(agent.workspace)})
    result = agent.result_of(call("bash", command="pwd"), env=env)
    expect.starts("the result", result, "Error:")
    expect.holds("the result", result, "AGENT_SHELL")
    if agent.ours:
        assert "Git's bash" in result


@pytest.mark.shell(idea="AGENT_SHELL")
def test_windows_wsl_launcher_is_not_taken_for_bash(agent):
    """Do not take the bash in System32, which starts WSL; return an Error: that names
    AGENT_SHELL."""
    launcher = agent.write("../System32/bash" + ".exe" * (os.name == "nt"), "#!/bin/sh\necho wsl")
    launcher.chmod(0o755)
    env = {"AGENT_SHELL": "", "PATH": str(launcher.parent)}
    expect.holds("the result", agent.result_of(call("bash", command="pwd"), env=env), "AGENT_SHELL")


@pytest.mark.shell(idea="AGENT_SHELL")
@needs_bash
@needs_posix
def test_agent_shell_is_a_command_line_or_a_path_with_spaces(agent):
    """Take AGENT_SHELL as a path if there is such a file, and otherwise split it as a command
    line."""
    shell = agent.write("../Program Files/sh", f'#!{BASH}\necho "got $*"')
    shell.chmod(0o755)
    for line, output in [(str(shell), "got -c pwd"), (f"'{shell}' -e", "got -e -c pwd")]:
        expect.holds(
            "the result",
            agent.result_of(call("bash", command="pwd"), env={"AGENT_SHELL": line}),
            output,
        )


@pytest.mark.no_harm
@pytest.mark.ours
@needs_bash
def test_key_that_a_command_prints_is_masked_whether_in_use_or_not(agent):
    agent.write(".env", "OPENAI_API_KEY=sk-0123456789\nOPENAI_BASE_URL=http://me:hunter2@host/v1\n")
    agent.write("notes", f"OPENAI {KEY}")
    run = agent.run(call("bash", command="grep -rn OPENAI ."), say(ANSWER), flags=["--yes", "-v"])
    assert "OPENAI_API_KEY=***" in run.results[0]
    assert not any(x in run.results[0] + run.stderr for x in [KEY, "0123456789", "hunter2"])


@pytest.mark.shell
@needs_bash
@pytest.mark.parametrize("key", ["lm-studio", "not-needed"])
def test_key_that_is_a_placeholder_is_no_secret(agent, key):
    """Neither remove nor mask a key that is only a placeholder, such as lm-studio."""
    env = {"OPENAI_API_KEY": key, "TOOLS": f"/home/me/.cache/{key}/bin"}
    result = agent.result_of(call("bash", command="echo $TOOLS"), env=env)
    expect.holds("the result", result, env["TOOLS"])


@pytest.mark.shell
@needs_bash
def test_progress_bars_leave_their_last_frames_and_what_was_between(agent):
    """Keep only what follows the last carriage return in each line of the output."""
    bar = "for i in $(seq 900); do printf '\\r%s %s/900 %060d' {} $i 0; done; echo"
    result = agent.tool("bash", command=f"{bar.format('one')}; echo Warning; {bar.format('two')}")
    expect.holds("the result", result, "one 900/900", "Warning", "two 900/900")
    expect.at_most("the result's length", len(result), 1000)


@pytest.mark.shell
@needs_bash
def test_the_reader_sees_the_last_lines_of_a_long_output(agent):
    """Show the last few lines of a command's output on stderr: its verdict comes last."""
    script = [call("bash", command="seq 500; echo $((2 - 1)) FAILED"), say(ANSWER)]
    expect.holds("stderr", agent.run(*script, flags=["--yes"]).stderr, "1 FAILED")


@pytest.mark.shell
@pytest.mark.ours
@needs_bash
def test_last_lines_are_not_shown_for_a_short_output_or_a_file(agent):
    agent.write("a.txt", "line\n" * 100 + "the end")
    script = [call("bash", command="echo $((6 * 7))nd"), call("read_file", path="a.txt")]
    stderr = agent.run(*script, say(ANSWER), flags=["--yes"]).stderr
    assert stderr.count("42nd") == 1 and "the end" not in stderr


@pytest.mark.shell
@pytest.mark.ours
@pytest.mark.parametrize("path", [r"C:\Program Files\Git\bin\bash.exe", r"D:\tools\sh.exe"])
def test_windows_path_in_double_quotes_names_the_cause(agent, path):
    agent.write(".env", f'AGENT_SHELL="{path}"')
    result = agent.result_of(call("bash", command="pwd"), env={"AGENT_SHELL": ""})
    assert "backslash inside double quotes" in result
