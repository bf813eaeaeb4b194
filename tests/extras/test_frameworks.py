"""docs/frameworks.md: the page's own programs and commands, run with the real frameworks."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.grader.harness import ANSWER, ROOT, clean_environment
from tests.project.pages import blocks, chinese

VENV = os.environ.get("FRAMEWORKS", "")  # a folder that scripts/install_frameworks.sh has filled
PAGE = ROOT / "docs/frameworks.md"
# In the page's order: the line that keeps the program off the network, and the quoted field.
PROGRAMS = {
    "langchain": ("langsmith.configure(enabled=False)", "messages"),
    "agents": ("set_tracing_disabled(True)", "input"),
    "pydantic": ('os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"', "tools"),
}


@pytest.mark.skipif(not VENV, reason="needs FRAMEWORKS: see docs/contributing.md")
@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_framework_sends_what_the_page_says(name, language, tmp_path, dead_end):
    page, city = (PAGE, "Beijing") if language == "en" else (chinese(PAGE), "北京")
    place = list(PROGRAMS).index(name)
    switch, field = PROGRAMS[name]
    program = blocks(page, "py")[place]
    assert switch in program
    (tmp_path / f"try_{name}.py").write_text(program, "utf-8")
    _, *arguments = shlex.split(blocks(page, "sh")[place + 1])  # the first block installs them

    done = subprocess.run(
        [Path(VENV).absolute() / "bin/python", *arguments],
        input=f"get_weather {city}\n{ANSWER}\n",
        capture_output=True,
        encoding="utf-8",
        env=clean_environment(dead_end, ROOT),
        cwd=tmp_path,
        timeout=180,
    )
    assert done.returncode == 0 and done.stdout == f"{ANSWER}\n", done.stderr

    _, second = map(json.loads, (tmp_path / f"{name}.jsonl").read_text("utf-8").splitlines())
    request, quoted = second["request"], json.loads(blocks(page, "jsonc")[place])
    assert request[field] == ([quoted] if field == "tools" else quoted)
    history = request["messages" if name == "langchain" else "input"]
    assert len(history) == 3 and "17°C" in history[-1].values()
