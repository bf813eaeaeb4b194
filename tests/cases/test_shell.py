"""bash: whatever the command does, the call ends in a bounded result."""

import contextlib
import os
import shlex
import shutil
import sys
import time

import pytest

from agent_tutor.script import call, say
from agent_tutor.server import KEY
from tests.harness import ANSWER, BASH, needs_bash, needs_posix

pytestmark = pytest.mark.since("ch04")


def assert_stopped(agent, heartbeat):
    """The command appends to a file for as long as it lives."""
    time.sleep(0.1)
    before = agent.read(heartbeat)
    time.sleep(0.3)
    assert agent.read(heartbeat) == before, "the command is still running"


PYTHON = shlex.quote(sys.executable)
BEAT = "echo >> beat; (for i in $(seq 200); do echo >> beat; sleep 0.05; done)"


@needs_bash
def test_failure_gives_the_output_and_the_status_and_is_no_error(agent):
    result = agent.tool("bash", command="echo Error: why >&2; exit 3")
    assert "why" in result and "3" in result and not result.startswith("Error:")


@needs_bash
@needs_posix
def test_failure_by_a_signal_names_it(agent):
    result = agent.tool("bash", command="kill -TERM $$")
    assert any(sign in result for sign in ["15", "TERM", "143"])
    if agent.ours:
        assert "signal 15" in result


@needs_bash
def test_timeout_keeps_early_output_and_kills_the_children(agent):
    result = agent.tool(
        "bash", command=f"{PYTHON} -c 'print(\"early\"); input()' < <({BEAT})", timeout=1
    )
    assert "early" in result and result.replace("early", "").strip()
    if agent.ours:
        assert result.startswith("Timed out after 1 s")
    assert_stopped(agent, "beat")


@needs_bash
@needs_posix
def test_background_job_does_not_hold_the_call_or_outlive_it(agent):
    assert "up" in agent.tool("bash", command=f"{BEAT} & echo up")
    assert_stopped(agent, "beat")
    assert len(agent.read("beat")) < 200, "the call waited for the background job"


@needs_bash
@needs_posix
def test_background_daemon_that_leaves_the_group_does_not_hold_the_call(agent):
    code = "import os, time; os.setsid(); print(os.getpid(), file=open('pid', 'w')); time.sleep(9)"
    code += "; open('ended', 'w')"
    command = f"{PYTHON} -c {shlex.quote(code)} & until [ -s pid ]; do sleep 0.01; done; echo up"
    assert "up" in agent.tool("bash", command=command)
    assert not (agent.workspace / "ended").exists(), "the call waited for the daemon"
    with contextlib.suppress(ProcessLookupError):
        os.kill(int(agent.read("pid")), 9)


@needs_bash
@pytest.mark.process
def test_stdin_takes_none_of_the_readers_keystrokes(agent):
    script = [call("bash", command="cat"), call("bash", command="touch second"), say(ANSWER)]
    agent.run(*script, typed=["y", "y"])
    assert agent.read("second") == b""


@needs_bash
@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_stdin_git_opens_no_editor_and_no_pager(agent):
    git = "git -c user.name=t -c user.email=t@example.invalid -c commit.gpgsign=false"
    steps = ["init -q", "commit --allow-empty -qm first", "log", "commit --allow-empty"]
    command = " && ".join(f"{git} {step}" for step in steps)
    env = dict.fromkeys(["EDITOR", "GIT_EDITOR", "PAGER"], "touch opened #")
    assert "first" in agent.result_of(call("bash", command=command), env=env)
    assert not (agent.workspace / "opened").exists()


@needs_bash
def test_flood_keeps_the_start_and_the_end_and_marks_the_cut(agent):
    result = agent.tool("bash", command="seq 200000")
    assert len(result.encode()) <= 32_000
    assert "1\n2\n3\n" in result and "199999\n200000" in result
    if agent.ours:
        assert result.count("[Cut") == 1


@needs_bash
def test_flood_without_end_is_bounded(agent):
    assert 1000 < len(agent.tool("bash", command="yes 汉", timeout=1).encode()) <= 32_000


@needs_bash
def test_bytes_come_back_as_plain_text(agent):
    command = r"printf '\033[1;31mred\033[0m \033]0;title\007ok\r\n\377\000\033 end'"
    result = agent.tool("bash", command=command)
    assert "red ok\n" in result and "end" in result and not set(result) & set("\x1b\0")


@needs_bash
def test_key_is_not_in_the_commands_environment_under_any_name(agent):
    result = agent.result_of(call("bash", command="env"), env={"COPY": KEY, "OTHER": "kept"})
    assert KEY not in result and "OTHER=kept" in result


@needs_bash
@pytest.mark.ours
def test_key_neither_dotenv_nor_a_shadowed_key_reaches_the_command(agent):
    def env(settings):
        agent.write(".env", "".join(f"{k}={v}\n" for k, v in settings.items()) + "DB=hunter2")
        return {"OPENAI_API_KEY": "sk-shadowed"}

    result = agent.result_of(call("bash", command="env"), env=env)
    assert "PATH=" in result and not any(x in result for x in [KEY, "sk-shadowed", "hunter2"])


@needs_bash
@pytest.mark.ours
def test_key_that_is_a_common_word_takes_no_other_variable_with_it(agent):
    env = {"OPENAI_API_KEY": "test", "NODE_ENV": "test"}
    assert "NODE_ENV=test" in agent.result_of(call("bash", command="env"), env=env)


@pytest.mark.ours
def test_agent_shell_alone_in_dotenv_is_not_ignored(agent):
    agent.write(".env", "AGENT_SHELL=my-sandbox")
    assert "my-sandbox" in agent.result_of(call("bash", command="pwd"), env={"AGENT_SHELL": ""})


def test_windows_needs_nothing_from_posix_to_run_and_to_time_out(agent):
    env = {"AGENT_SHELL": sys.executable}  # Python takes -c too, and is there where bash is not
    done = agent.result_of(call("bash", command="print('汉' * 2); exit(7)"), env=env)
    assert "汉汉" in done and "7" in done
    slow = "import time; print('early'); time.sleep(20); print('late')"
    result = agent.result_of(call("bash", command=slow, timeout=1), env=env)
    assert "early" in result and "late" not in result


@pytest.mark.parametrize("shell", ["", "no-such-shell", "'unclosed"])
def test_windows_without_bash_points_at_agent_shell(agent, shell):
    env = {"AGENT_SHELL": shell} | ({} if shell else {"PATH": str(agent.workspace)})
    result = agent.result_of(call("bash", command="pwd"), env=env)
    assert result.startswith("Error:") and "AGENT_SHELL" in result
    if agent.ours:
        assert "Git's bash" in result


def test_windows_wsl_launcher_is_not_taken_for_bash(agent):
    launcher = agent.write("../System32/bash" + ".exe" * (os.name == "nt"), "#!/bin/sh\necho wsl")
    launcher.chmod(0o755)
    env = {"AGENT_SHELL": "", "PATH": str(launcher.parent)}
    assert "AGENT_SHELL" in agent.result_of(call("bash", command="pwd"), env=env)


@needs_bash
@needs_posix
def test_agent_shell_is_a_command_line_or_a_path_with_spaces(agent):
    shell = agent.write("../Program Files/sh", f'#!{BASH}\necho "got $*"')
    shell.chmod(0o755)
    for line, output in [(str(shell), "got -c pwd"), (f"'{shell}' -e", "got -e -c pwd")]:
        assert output in agent.result_of(call("bash", command="pwd"), env={"AGENT_SHELL": line})
