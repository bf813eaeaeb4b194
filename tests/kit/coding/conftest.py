"""The coding tools, called as plain functions. tests/ladder has them behind the whole program."""

import pytest

from agent_kit.redact import Secrets
from agent_kit.tools.table import Context
from agent_tutor.host.server import KEY


@pytest.fixture
def context(tmp_path):
    folder = tmp_path.resolve() / "app"
    folder.mkdir()
    return Context(folder, secrets=Secrets([("OPENAI_API_KEY", KEY)]))


@pytest.fixture
def write(context):
    def make(path, content):
        file = context.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return make
