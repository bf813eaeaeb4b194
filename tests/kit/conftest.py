import pytest

from tests.kit.shop import Shop


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def cli(program):
    """The kit's command line, in a folder of its own."""
    kit = program("kit")
    kit.options = {"provider": "all", "streams": True}
    return kit
