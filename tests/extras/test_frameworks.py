"""docs/frameworks.md: the page's own programs and commands, run with the real frameworks."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from agent_tutor.testing import call, hear, say, scripted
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
PYTHON = Path(VENV).absolute() / "bin/python"
pytestmark = pytest.mark.skipif(not VENV, reason="needs FRAMEWORKS: see docs/contributing.md")


@pytest.mark.parametrize(
    "name, language", [*((name, "en") for name in PROGRAMS), ("langchain", "zh")]
)
def test_a_framework_sends_what_the_page_says(name, language, tmp_path, dead_end):
    page, city = (PAGE, "Beijing") if language == "en" else (chinese(PAGE), "北京")
    place = list(PROGRAMS).index(name)
    switch, field = PROGRAMS[name]
    program = blocks(page, "py")[place]
    assert switch in program
    (tmp_path / f"try_{name}.py").write_text(program, "utf-8")
    _, *arguments = shlex.split(blocks(page, "sh")[place + 1])  # the first block installs them

    done = subprocess.run(
        [PYTHON, *arguments],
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


def test_the_pages_one_test_passes_on_all_three(tmp_path, dead_end):
    *programs, test = blocks(PAGE, "py")
    for name, program in zip(PROGRAMS, programs, strict=True):
        (tmp_path / f"try_{name}.py").write_text(program, "utf-8")
    (tmp_path / "test_weather.py").write_text(test, "utf-8")
    _, *arguments = shlex.split(blocks(PAGE, "sh")[-1])
    env = clean_environment(dead_end, ROOT)
    done = subprocess.run(
        [PYTHON, *arguments], capture_output=True, text=True, env=env, cwd=tmp_path, timeout=540
    )
    assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout


def in_the_shape_asked_for(request):
    if "tools" in request:
        return call(request["tools"][0]["function"]["name"], pancakes=3)
    return say('{"pancakes": 3}')


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_row_of_what_a_port_needs(name, monkeypatch, dead_end):
    monkeypatch.setenv("HTTPS_PROXY", f"http://{dead_end}")
    cancel, look_up = call("cancel_order", order_id=1), call("get_order", order_id=7)
    goes_on = [hear("An error occurred"), say("It went on.")] if name == "agents" else []
    script = [cancel, hear("Cancelled order 1."), say("Done.")]
    script += [cancel, hear("Ana said no."), say("Not done.")]
    script += [look_up, hear("There is no order 7."), say("Sorry."), look_up, *goes_on]
    script += [say("Hello."), lambda request: say(request["messages"][0]["content"])]
    script += [in_the_shape_asked_for, say("Hello there.")]
    with scripted(*script) as model:
        command = [PYTHON, ROOT / f"tests/data/frameworks/port_{name}.py"]
        done = subprocess.run(command, capture_output=True, text=True, env=model.env, timeout=180)
        assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "Done.",
        "Not done.",
        "Sorry.",
        "It went on." if name == "agents" else "The run ended.",
        "I am Ana.",
        "Order(pancakes=3)",
        "['Hello ', 'there.']",
    ]
    # What the page says about DeepSeek rests on these.
    structured = model.requests[-2]
    if name == "agents":
        assert structured["text"]["format"]["type"] == "json_schema"
        assert "There is no order" not in str(model.requests[7])
    else:
        assert structured["tool_choice"] not in ("auto", "none")
