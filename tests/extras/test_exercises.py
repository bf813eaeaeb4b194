"""What the extras' lessons say beyond their demos: quoted messages, and the exercises."""

import json
import re
import subprocess
import sys

import pytest

from agent_tutor.host.launch import EXTRAS
from agent_tutor.model.script import call, say
from tests.grader.harness import ANSWER, ROOT
from tests.project.pages import blocks

each_language = pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md"])
READ = call("read_file", path="LICENSE")


def only(name):
    return pytest.mark.parametrize("extra", [name], indirect=True)


def change_a_copy(extra, pattern, new):
    source, count = re.subn(pattern, new, (extra.folder / "main.py").read_text("utf-8"))
    assert count == 1
    extra.folder = extra.write("main.py", source).parent
    extra.write("LICENSE", (ROOT / "LICENSE").read_bytes())


@each_language
def test_the_quoted_stream_is_the_recorded_one(page):
    stream = json.loads((ROOT / "tests/data/streams/llama.cpp.json").read_bytes())["streams"][0]
    chunks = map(json.loads, re.findall(r"data: (\{.*)", stream))
    [block] = blocks(EXTRAS["streaming"] / page, "jsonc")
    assert json.loads(block) == [chunk["choices"][0]["delta"] for chunk in chunks][1:4]


@each_language
def test_quoted_mcp_messages_are_what_our_server_answers(page):
    tool, request, reply = map(json.loads, blocks(EXTRAS["mcp"] / page, "jsonc"))
    lines = "\n".join(map(json.dumps, [request, request | {"method": "tools/list"}]))
    server = [sys.executable, EXTRAS["mcp"] / "weather_server.py"]
    out = subprocess.run(server, input=lines, capture_output=True, text=True).stdout
    called, listed = map(json.loads, out.splitlines())
    assert called == reply and listed["result"]["tools"] == [tool]


@only("compaction")
def test_reading_the_license_twice_blanks_the_first_result_and_needs_no_summary(extra):
    extra.write("LICENSE", (ROOT / "LICENSE").read_bytes())
    run = extra.run(READ, READ, say(ANSWER), flags=["--budget", 800])
    assert "Removed" in run.results[0] and "MIT" in run.results[1]
    assert run.stderr.count("[shrink]") == 1


@only("compaction")
def test_keeping_the_last_three_messages_separates_a_result_from_its_call(extra):
    change_a_copy(extra, r"compact\(client, messages, question\)", "del messages[1:-3]")
    run = extra.fails(READ, READ, strict=False)
    assert "no assistant message before it makes that call" in run.stderr


@only("streaming")
def test_the_hint_shows_the_reasoning(extra):
    hint = blocks(EXTRAS["streaming"] / "README.md", "python")[-1].strip()
    change_a_copy(extra, r"( +)print\(delta.get.*\n", rf"\g<0>\1{hint}\n")
    run = extra.run(say("8", reasoning_content="3 plus 5"))
    assert (run.stdout, run.stderr) == ("8\n", "3 plus 5")


@only("responses")
def test_the_wrong_id_is_refused(extra):
    change_a_copy(extra, r"call\.call_id", "call.id")
    assert "No tool call found" in extra.fails(READ, strict=False).stderr


@only("responses")
def test_dropped_reasoning_is_refused_at_the_second_question(extra):
    change_a_copy(extra, r"messages.append\(item", r'if item.type != "reasoning": \g<0>')
    hello = say("Hello", reasoning_content="Be polite.")
    run = extra.run(hello, query=None, typed=["One", "Two"], status=1, strict=False)
    assert run.stdout == "Hello\n" and "dropped the reasoning item" in run.stderr


@only("anthropic")
def test_the_tool_role_is_refused(extra):
    change_a_copy(extra, '"user", "content": results', '"tool", "content": results')
    assert "role is not one of" in extra.fails(READ, strict=False).stderr
