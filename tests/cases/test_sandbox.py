"""The sandbox in docs/safety.md. Each escape is first shown to work without it."""

import socket

import pytest

from agent_tutor.script import call
from tests.cases.test_shell import BEAT, assert_stopped
from tests.sandbox import sandbox_line, sandbox_works

pytestmark = [
    pytest.mark.since("ch04"),
    pytest.mark.skipif(not sandbox_works(), reason="needs Linux, and a bubblewrap that works"),
]


def confined(agent, command, env=None, **arguments):
    env = {"AGENT_SHELL": sandbox_line(), **(env or {})}
    return agent.result_of(call("bash", command=command, **arguments), env=env)


def test_a_command_can_write_in_the_workspace_and_nowhere_else(agent):
    outside = agent.workspace.parent / "outside"
    command = f"echo in > inside; touch ../outside '{outside}'"
    confined(agent, command)
    assert agent.read("inside") == b"in\n" and not outside.exists()
    agent.tool("bash", command=command)
    assert outside.exists()


@pytest.mark.parametrize(
    "command", ["cat .env", "cat ~/id '{home}/id'", "cat /proc/{{1,$$}}/environ"]
)
def test_a_command_cannot_read_dotenv_the_home_folder_or_other_secrets(agent, command):
    agent.write(".env", "PASSWORD=hunter2")
    home = agent.write("../home/id", "hunter2").parent
    command, env = f"{command.format(home=home)}; echo ran", {"HOME": str(home), "T": "hunter2"}
    result = confined(agent, command, env)
    assert "ran" in result and "hunter2" not in result
    assert "hunter2" in agent.result_of(call("bash", command=command), env=env)


def test_a_command_cannot_reach_our_loopback_server(agent):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        command = f"true > /dev/tcp/127.0.0.1/{port} && echo reached || echo blocked"
        assert "blocked" in confined(agent, command)
        assert "reached" in agent.tool("bash", command=command)


def test_a_timeout_still_kills_it_and_even_a_daemon(agent):
    result = confined(agent, f"echo early; setsid bash -c '{BEAT}' & sleep 20", timeout=1)
    assert "early" in result
    assert_stopped(agent, "beat")
