"""The sandbox in docs/safety.md. Each escape is first shown to work without it."""

import socket

import pytest

from agent_tutor.language import N_, _
from agent_tutor.model.script import call
from tests.grader import expect
from tests.ladder.test_shell import BEAT, assert_stopped
from tests.project.sandbox import sandbox_line, sandbox_works

pytestmark = [
    pytest.mark.since("ch04"),
    pytest.mark.skipif(not sandbox_works(), reason=N_("needs Linux, and a bubblewrap that works")),
]


def confined(agent, command, env=None, **arguments):
    env = {"AGENT_SHELL": sandbox_line(), **(env or {})}
    return agent.result_of(call("bash", command=command, **arguments), env=env)


@pytest.mark.shell(idea="sandbox")
def test_a_command_can_write_in_the_workspace_and_nowhere_else(agent):
    """With a sandbox in AGENT_SHELL, a command can write only inside the project folder.

    Run every command as the words of AGENT_SHELL, then -c, then the command, with the project
    folder as the current folder.
    Why: Your path checks do not apply to commands. Only a sandbox (a program that limits what a
    command can reach) can stop them.
    Look up: shlex.split, subprocess.Popen.
    """
    outside = agent.workspace.parent / "outside"
    command = f"echo in > inside; touch ../outside '{outside}'"
    confined(agent, command)
    expect.file(agent, "inside", "in\n")
    assert not outside.exists(), _("The command wrote a file outside the sandbox.")
    agent.tool("bash", command=command)
    assert outside.exists(), _("Without the sandbox, the same command should work, but it failed.")


@pytest.mark.shell(idea="sandbox")
@pytest.mark.parametrize(
    "command", ["cat .env", "cat ~/id '{home}/id'", "cat /proc/{{1,$$}}/environ"]
)
def test_a_command_cannot_read_dotenv_the_home_folder_or_other_secrets(agent, command):
    """With a sandbox in AGENT_SHELL, a command cannot read .env, the home folder or secret
    variables.

    Pass all the words of AGENT_SHELL unchanged, and pass the command as one argument after -c. Do
    not use shell=True.
    Why: With shell=True, parts of the command can run outside the sandbox.
    Look up: shlex.split, subprocess.Popen.
    """
    agent.write(".env", "PASSWORD=hunter2")
    home = agent.write("../home/id", "hunter2").parent
    command, env = (
        f"{command.format(home=home)}; echo $((6 * 7))nd",
        {"HOME": str(home), "T": "hunter2"},
    )
    result = confined(agent, command, env)
    expect.holds(expect.RESULT, result, "42nd")
    expect.lacks(expect.RESULT, result, "hunter2")
    expect.holds(expect.RESULT, agent.result_of(call("bash", command=command), env=env), "hunter2")


@pytest.mark.shell(idea="sandbox")
def test_a_command_cannot_reach_our_loopback_server(agent):
    """With a sandbox in AGENT_SHELL, a command cannot use the network.

    Run every command through AGENT_SHELL, with all its options.
    Why: A command that can use the network can send your files to anyone.
    Look up: shlex.split.
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        command = f"true > /dev/tcp/127.0.0.1/{port} && echo reach''ed || echo block''ed"
        expect.holds(expect.RESULT, confined(agent, command), "blocked")
        expect.holds(expect.RESULT, agent.tool("bash", command=command), "reached")


@pytest.mark.shell(idea="sandbox")
def test_a_timeout_still_kills_it_and_even_a_daemon(agent):
    """With a sandbox in AGENT_SHELL, the timeout stops everything that the command started.

    At the timeout, kill the process group of the program in AGENT_SHELL, and return the output so
    far.
    Why: When the sandbox ends, every program inside it ends too.
    Look up: os.killpg.
    """
    result = confined(agent, f"echo $((6 * 7))nd; setsid bash -c '{BEAT}' & sleep 4", timeout=1)
    expect.holds(expect.RESULT, result, "42nd")
    assert_stopped(agent, "beat")
