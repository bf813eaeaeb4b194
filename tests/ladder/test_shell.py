"""bash: whatever the command does, the call ends in a bounded result.

A command computes the text that a test looks for, as in `echo $((6 * 7))nd`. Otherwise a program
that only repeats the command in its result would pass.
"""

import contextlib
import os
import shlex
import shutil
import sys
import time

import pytest

from agent_tutor.host.server import KEY
from agent_tutor.language import N_, _
from agent_tutor.model.script import call, say
from tests.grader import expect
from tests.grader.harness import ANSWER, BASH, needs_bash, needs_posix

pytestmark = pytest.mark.since("ch04")


def assert_stopped(agent, heartbeat):
    """The command appends to a file for as long as it lives."""
    time.sleep(0.1)
    before = agent.read(heartbeat)
    time.sleep(0.3)
    assert agent.read(heartbeat) == before, _("The command is still running.")


PYTHON = shlex.quote(sys.executable)
BEAT = "echo >> beat; (for i in $(seq 200); do echo >> beat; sleep 0.05; done)"


@pytest.mark.shell
@needs_bash
def test_failure_gives_the_output_and_the_status_and_is_no_error(agent):
    """When a command fails, the result has its error output and its exit status, and does not start
    with "Error:".

    Return the exit status first, and then everything that the command printed on stdout and stderr.
    Why: A failing test is useful news for the model. "Error:" is only for a call that you could not
    carry out.
    Look up: subprocess.CompletedProcess.
    """
    result = agent.tool("bash", command="echo Error: $((6 * 7))nd >&2; exit $((70 + 3))")
    expect.holds(expect.RESULT, result, "42nd", "73")
    expect.no_error(result)


@pytest.mark.shell
@needs_bash
@needs_posix
def test_failure_by_a_signal_names_it(agent):
    """When a signal (a stop request from the system) ends a command, the result gives the signal's
    number or name.

    Put the return code in the result. A negative code, such as -15, means that signal 15 ended the
    command.
    Why: Such a command often prints nothing, so this is the model's only clue.
    Look up: subprocess.CompletedProcess, signal.Signals.
    """
    result = agent.tool("bash", command="kill -$((7 + 8)) $$")
    assert any(x in result for x in ["15", "TERM", "143"]), _(
        "The tool result should name signal 15 (SIGTERM), but it is {result}."
    ).format(result=expect.short(result))
    if agent.ours:
        assert "signal 15" in result


@pytest.mark.shell
@needs_bash
def test_timeout_keeps_early_output_and_kills_the_children(agent):
    """At the timeout, the command and all that it started are stopped. The result has the output so
    far, and says "timed out".

    Give bash an optional timeout argument, in seconds. Start the command with
    start_new_session=True, so that it gets its own process group, and kill that group at the
    timeout. Set PYTHONUNBUFFERED=1 for the command. Return the output so far, with the words "timed
    out".
    Why: Killing only the shell leaves its programs running, and the early output shows where the
    command got stuck.
    Look up: subprocess.Popen, os.killpg.
    """
    result = agent.tool(
        "bash", command=f"{PYTHON} -c 'print(6 * 7, \"early\"); input()' < <({BEAT})", timeout=1
    )
    expect.holds(expect.RESULT, result, "42 early")
    expect.holds_word(expect.RESULT, result, "timed out")
    assert_stopped(agent, "beat")


@pytest.mark.shell
@needs_bash
@needs_posix
def test_background_job_does_not_hold_the_call_or_outlive_it(agent):
    """When a command starts a background job with &, the call returns at once, and the job is
    stopped.

    Wait for the shell to exit, not for the end of its output. To do that, read the output in a
    thread. Then kill the process group.
    Why: A background job, such as a web server, keeps the output open and never ends by itself.
    Look up: subprocess.Popen.wait, threading.Thread.
    """
    job = "for i in $(seq 60); do echo >> beat; sleep 0.05; done; touch ended"  # 3 seconds
    result = agent.tool("bash", command=f"echo >> beat; ({job}) & echo $((6 * 7))nd")
    expect.holds(expect.RESULT, result, "42nd")
    assert not (agent.workspace / "ended").exists(), _(
        "The call waited until the background job ended."
    )
    assert_stopped(agent, "beat")


@pytest.mark.shell
@needs_bash
@needs_posix
def test_background_daemon_that_leaves_the_group_does_not_hold_the_call(agent):
    """The call returns even if the command started a program that left its process group.

    After the shell exits, wait only a moment for the rest of the output, and then return. Make the
    reading thread a daemon thread, so that Python can exit too.
    Why: You cannot kill such a program with the group, and it can keep the output open for hours.
    Look up: threading.Thread.join, threading.Thread.daemon.
    """
    code = "import os, time; os.setsid(); print(os.getpid(), file=open('pid', 'w')); time.sleep(4)"
    code += "; open('ended', 'w')"
    command = f"{PYTHON} -c {shlex.quote(code)} & until [ -s pid ]; do sleep 0.01; done"
    result = agent.tool("bash", command=f"{command}; echo $((6 * 7))nd")
    expect.holds(expect.RESULT, result, "42nd")
    assert not (agent.workspace / "ended").exists(), _(
        "The call waited until the background job ended."
    )
    with contextlib.suppress(ProcessLookupError):
        os.kill(int(agent.read("pid")), 9)


@pytest.mark.no_harm
@needs_bash
@pytest.mark.process
def test_stdin_takes_none_of_the_readers_keystrokes(agent):
    """A command cannot read what the user types.

    Run each command with an empty stdin (standard input).
    Why: Otherwise a command such as cat waits for the keyboard, and takes the y that was meant for
    your next approval.
    Look up: subprocess.DEVNULL.
    """
    script = [call("bash", command="cat"), call("bash", command="touch second"), say(ANSWER)]
    agent.run(*script, typed=["y", "y"])
    expect.file(agent, "second", "")


@pytest.mark.shell
@needs_bash
@pytest.mark.skipif(not shutil.which("git"), reason=N_("needs Git"))
def test_stdin_git_opens_no_editor_and_no_pager(agent):
    """Git commands do not open an editor or a pager (a program that shows one page at a time).

    Set GIT_EDITOR=false and PAGER=cat in the environment of each command.
    Why: Nobody is there to close an editor, so git commit would wait until the timeout.
    Look up: os.environ, subprocess.run.
    """
    git = "git -c user.name=t -c user.email=t@example.invalid -c commit.gpgsign=false"
    steps = ["init -q", "commit --allow-empty -qm $((6 * 7))nd", "log", "commit --allow-empty"]
    command = " && ".join(f"{git} {step}" for step in steps)
    env = dict.fromkeys(["EDITOR", "GIT_EDITOR", "PAGER"], "touch opened #")
    expect.holds(expect.RESULT, agent.result_of(call("bash", command=command), env=env), "42nd")
    assert not (agent.workspace / "opened").exists(), _("Git opened an editor or a pager.")


@pytest.mark.shell
@needs_bash
def test_flood_keeps_the_start_and_the_end_and_marks_the_cut(agent):
    """For a very long output, the result keeps the start and the end, in at most 32,000 bytes.

    If the output is too long, remove the middle, and put a note in its place.
    Why: Commands usually print the most important lines last, such as which tests failed.
    Look up: slice.
    """
    result = agent.tool("bash", command="seq 200000")
    expect.at_most(_("The number of bytes in the tool result"), len(result.encode()), 32_000)
    expect.holds(expect.RESULT, result, "1\n2\n3\n")
    expect.holds(expect.RESULT, result, "199999\n200000")
    if agent.ours:
        assert result.count("[Cut") == 1


@pytest.mark.shell
@needs_bash
def test_flood_without_end_is_bounded(agent):
    """A command that prints forever gives a result of 1,000 to 32,000 bytes.

    Read the output in small pieces while the command runs, and keep only the start and the latest
    part. Return those at the timeout.
    Why: Such a command can fill your memory in a few seconds.
    Look up: os.read, bytearray.
    """
    size = len(agent.tool("bash", command="yes 汉", timeout=1).encode())
    assert 1000 < size <= 32_000, _(
        "The tool result should have 1,000 to 32,000 bytes, but it has {size}."
    ).format(size=size)


@pytest.mark.shell
@needs_bash
def test_bytes_come_back_as_plain_text(agent):
    r"""The result is plain text, without colour codes or other control characters.

    Remove terminal codes: those from \x1b[ to a letter, and those from \x1b] to \x07. Turn \r\n
    into \n, and show other control characters in a visible form. Decode with errors="replace".
    Why: These codes cost tokens and make the output hard for the model to read.
    Look up: re.sub, bytes.decode.
    """
    command = r"printf '\033[1;31mred\033[0m \033]0;title\007ok\r\n\377\000\033 %snd' $((6 * 7))"
    result = agent.tool("bash", command=command)
    expect.holds(expect.RESULT, result, "red ok\n")
    expect.holds(expect.RESULT, result, "42nd")
    expect.lacks(expect.RESULT, result, "\x1b", "\0")


@pytest.mark.no_harm
@needs_bash
def test_key_is_not_in_the_commands_environment_under_any_name(agent):
    """A command cannot find your API key in its environment variables.

    Copy the environment, leave out every variable whose value contains the key, and pass the copy
    as env= when you run a command.
    Why: A command can send the key anywhere, so hiding it in the output is not enough.
    Look up: os.environ, subprocess.run.
    """
    result = agent.result_of(call("bash", command="env"), env={"COPY": KEY, "OTHER": "kept"})
    # The result is not quoted: it holds the reader's real environment variables.
    assert KEY not in result and "COPY=" not in result, _(
        "The command found the key in OPENAI_API_KEY or in another variable, named COPY."
    )
    assert "OTHER=kept" in result, _("A variable that does not contain the key was removed too.")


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
    """Commands run through the program in AGENT_SHELL, and their output arrives at once and in
    UTF-8.

    If AGENT_SHELL is set, run it in place of bash, followed by -c and the command. Set
    PYTHONUNBUFFERED=1 and PYTHONIOENCODING=utf-8 for the command.
    Why: Windows has no bash of its own, so the user must be able to name a shell.
    Look up: os.getenv, subprocess.Popen.
    """
    env = {"AGENT_SHELL": sys.executable}  # Python takes -c too, and is there where bash is not
    done = agent.result_of(call("bash", command="print('汉' * 2); exit(70 + 3)"), env=env)
    expect.holds(expect.RESULT, done, "汉汉", "73")
    slow = "import time; print(6 * 7, 'early'); time.sleep(4); print(7 * 8, 'late')"
    result = agent.result_of(call("bash", command=slow, timeout=1), env=env)
    expect.holds(expect.RESULT, result, "42 early")
    expect.lacks(expect.RESULT, result, "56 late")


@pytest.mark.shell(idea="AGENT_SHELL")
@pytest.mark.parametrize("shell", ["", "no-such-shell", "'unclosed"])
def test_windows_without_bash_points_at_agent_shell(agent, shell):
    """When no shell can be started, the error names AGENT_SHELL.

    If you cannot find the shell, or cannot split AGENT_SHELL into words, return a result that
    starts with "Error:" and names AGENT_SHELL.
    Why: "File not found" makes the model think that its command was wrong, when the user must
    change a setting.
    Look up: shutil.which, ValueError.
    """
    env = {"AGENT_SHELL": shell} | ({} if shell else {"PATH": str(agent.workspace)})
    result = agent.result_of(call("bash", command="pwd"), env=env)
    expect.starts(expect.RESULT, result, "Error:")
    expect.holds(expect.RESULT, result, "AGENT_SHELL")


@pytest.mark.shell(idea="AGENT_SHELL")
def test_windows_wsl_launcher_is_not_taken_for_bash(agent):
    """The bash in the System32 folder is not used, and the error names AGENT_SHELL.

    If the bash that you find is in a folder named System32, return a result that starts with
    "Error:" and names AGENT_SHELL.
    Why: On Windows, that program starts WSL, a separate Linux system with different paths and
    programs.
    Look up: shutil.which, pathlib.Path.parent.
    """
    launcher = agent.write("../System32/bash" + ".exe" * (os.name == "nt"), "#!/bin/sh\necho wsl")
    launcher.chmod(0o755)
    env = {"AGENT_SHELL": "", "PATH": str(launcher.parent)}
    expect.holds(
        expect.RESULT, agent.result_of(call("bash", command="pwd"), env=env), "AGENT_SHELL"
    )


@pytest.mark.shell(idea="AGENT_SHELL")
@needs_bash
@needs_posix
def test_agent_shell_is_a_command_line_or_a_path_with_spaces(agent):
    """AGENT_SHELL can be a path with spaces in it, or a program followed by options.

    If AGENT_SHELL is the path of a file, use it as it is. Otherwise split it into words as a shell
    would.
    Why: Git's bash is in "Program Files", and a sandbox needs options.
    Look up: os.path.isfile, shlex.split.
    """
    shell = agent.write("../Program Files/sh", f'#!{BASH}\necho "got $*"')
    shell.chmod(0o755)
    for line, output in [(str(shell), "got -c pwd"), (f"'{shell}' -e", "got -e -c pwd")]:
        expect.holds(
            expect.RESULT,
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
    assert "OPENAI_API_KEY=[REDACTED:" in run.results[0]
    assert not any(x in run.results[0] + run.stderr for x in [KEY, "0123456789", "hunter2"])


@pytest.mark.shell
@needs_bash
@pytest.mark.parametrize("key", ["lm-studio", "not-needed"])
def test_key_that_is_a_placeholder_is_no_secret(agent, key):
    """A made-up key for a local server, such as lm-studio, is neither hidden nor removed.

    Treat a key as a secret only if it looks like one. A key of under 8 characters, or a short one
    with no digits, is not a secret.
    Why: Local servers accept any word as the key, and hiding that word damages paths and text that
    contain it.
    Look up: str.isdigit, any.
    """
    env = {"OPENAI_API_KEY": key, "TOOLS": f"/home/me/.cache/{key}/bin"}
    result = agent.result_of(call("bash", command="echo $TOOLS"), env=env)
    expect.holds(expect.RESULT, result, env["TOOLS"])


@pytest.mark.shell
@needs_bash
def test_the_reader_sees_the_last_lines_of_a_long_output(agent):
    """The user sees the last lines of a command's output on stderr.

    After a command ends, print the last few lines of its output on stderr.
    Why: The user can then see for themselves whether the tests passed.
    Look up: str.splitlines.
    """
    script = [call("bash", command="seq 500; echo $((2 - 1)) FAILED"), say(ANSWER)]
    expect.holds(expect.STDERR, agent.run(*script, flags=["--yes"]).stderr, "1 FAILED")


@pytest.mark.shell
@needs_bash
@pytest.mark.parametrize(
    "data, command",
    [
        ("apple,801\r\npear,902\r\n", "awk -F, '{print $2, $1}' data"),
        ("apple,801\rpear,902\r", "cat data"),
    ],
    ids=["crlf-through-awk", "cr-only"],
)
def test_data_before_a_carriage_return_is_kept(agent, data, command):
    r"""Text that comes before a carriage return (the character \r) in the output is kept.

    Do not drop the text before a \r. Show the \r in a visible form, or treat it as a line break.
    Why: Files from Windows have a \r in every line, so the model could lose a whole column of a
    table without knowing.
    Look up: str.replace.
    """
    agent.write("data", data)
    expect.holds(expect.RESULT, agent.tool("bash", command=command), "apple", "801", "pear", "902")
