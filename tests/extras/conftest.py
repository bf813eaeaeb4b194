import pytest

from tests.harness import Agent


@pytest.fixture
def extra(request, copies, tmp_path, dead_end):
    """The extra that the test's module is named for, copied alone."""
    name = request.path.stem.removeprefix("test_")
    agent = Agent(name, copies[name], tmp_path / "app", dead_end, spawn=False)
    agent.options = {"streams": name == "streaming"}
    return agent
