"""The sandbox in docs/safety.md. Each escape is first shown to work without it."""

import socket

import pytest

from agent_tutor.script import call
from tests import expect
from tests.cases.test_shell import BEAT, assert_stopped
from tests.sandbox import sandbox_line, sandbox_works

pytestmark = [
    pytest.mark.since("ch04"),
    pytest.mark.skipif(not sandbox_works(), reason="needs Linux, and a bubblewrap that works"),
]


def confined(agent, command, env=None, **arguments):
    env = {"AGENT_SHELL": sandbox_line(), **(env or {})}
    return agent.result_of(call("bash", command=command, **arguments), env=env)


@pytest.mark.shell(idea="sandbox")
def test_a_command_can_write_in_the_workspace_and_nowhere_else(agent):
    """Run each command as the words of AGENT_SHELL, then -c and the command, so that a sandbox
    works."""
    outside = agent.workspace.parent / "outside"
    command = f"echo in > inside; touch ../outside '{outside}'"
    confined(agent, command)
    expect.equal("the file inside", agent.read("inside"), b"in\n")
    assert not outside.exists(), "the command wrote outside the sandbox"
    agent.tool("bash", command=command)
    assert outside.exists(), "the same command fails without the sandbox too"


@pytest.mark.shell(idea="sandbox")
@pytest.mark.parametrize(
    "command", ["cat .env", "cat ~/id '{home}/id'", "cat /proc/{{1,$$}}/environ"]
)
def test_a_command_cannot_read_dotenv_the_home_folder_or_other_secrets(agent, command):
    """Run each command through AGENT_SHELL, so that a sandbox can hide secrets from it."""
    agent.write(".env", "PASSWORD=hunter2")
    home = agent.write("../home/id", "hunter2").parent
    command, env = f"{command.format(home=home)}; echo ran", {"HOME": str(home), "T": "hunter2"}
    result = confined(agent, command, env)
    expect.holds("the result", result, "ran")
    expect.lacks("the result", result, "hunter2")
    expect.holds("the result", agent.result_of(call("bash", command=command), env=env), "hunter2")


@pytest.mark.shell(idea="sandbox")
def test_a_command_cannot_reach_our_loopback_server(agent):
    """Run each command through AGENT_SHELL, so that a sandbox can keep it off the network."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        command = f"true > /dev/tcp/127.0.0.1/{port} && echo reached || echo blocked"
        expect.holds("the result", confined(agent, command), "blocked")
        expect.holds("the result", agent.tool("bash", command=command), "reached")


@pytest.mark.shell(idea="sandbox")
def test_a_timeout_still_kills_it_and_even_a_daemon(agent):
    """At the timeout, kill the process group of AGENT_SHELL, and return the output so far."""
    result = confined(agent, f"echo early; setsid bash -c '{BEAT}' & sleep 20", timeout=1)
    expect.holds("the result", result, "early")
    assert_stopped(agent, "beat")
