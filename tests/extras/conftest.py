import pytest

from tests.extras.other_apis import OtherAgent
from tests.grader.harness import Agent


@pytest.fixture
def extra(request, copies, tmp_path, dead_end):
    """The extra that the test's module is named for, or that it asks for, copied alone."""
    name = getattr(request, "param", request.path.stem.removeprefix("test_"))
    if name == "anthropic":
        pytest.importorskip("anthropic", reason='needs anthropic: pip install ".[dev]"')
    kind = OtherAgent if name in ("responses", "anthropic") else Agent
    agent = kind(name, copies[name], tmp_path / "app", dead_end, spawn=False)
    agent.options = {"streams": name == "streaming"}
    return agent
