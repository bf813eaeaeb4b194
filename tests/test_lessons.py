"""What the lessons tell the reader to type or change has the result that they promise."""

import shutil
import textwrap
from functools import partial

import pytest

from agent_tutor.play import parse_reply
from agent_tutor.scenes import story
from agent_tutor.script import say
from agent_tutor.wire import dump
from tests.harness import ANSWER, ROOT, Agent, needs_bash
from tests.pages import LESSONS, blocks, chinese

APPEND = "messages.append(message.model_dump(exclude_none=True))"


@pytest.fixture
def reader(copies, tmp_path, dead_end):
    """A chapter of the reader's own to change, in a folder like the top of the repository."""

    def start(chapter):
        folder = shutil.copytree(copies[chapter], tmp_path / chapter)
        agent = Agent(chapter, folder, tmp_path / "app", dead_end, spawn=False)
        shutil.copytree(ROOT / "agent_tutor/sample", agent.workspace / "playground")
        agent.write("LICENSE", "MIT")
        agent.write("docs/safety.md", "Safety")
        agent.file = "minimal.py"
        return agent

    return start


def quoted(agent, *texts):
    for page in (LESSONS[agent.chapter], chinese(LESSONS[agent.chapter])):
        assert [text for text in texts if f"`{text}`" not in page.read_text("utf-8")] == []


def change(agent, old, new, file="minimal.py"):
    source = (agent.folder / file).read_text("utf-8")
    assert old in source
    (agent.folder / file).write_text(source.replace(old, new, 1), "utf-8")


def at_model(line, request):
    tools = [tool["function"] for tool in request.get("tools", [])]
    return parse_reply(line, {tool["name"]: tool["parameters"] for tool in tools})


def play(agent, line, typed=(), query="Hello"):
    """All that `play` would show, when the reader types `line` at model>, and then an answer."""
    script = [partial(at_model, line), say(ANSWER)]
    run = agent.run(*script, typed=typed, query=query, strict=False, status=None)
    return "\n".join([run.stdout, run.stderr, *run.results])


def test_ch00_takes_a_mention_for_a_call_and_misses_a_call_in_other_words(reader):
    agent = reader("ch00")
    assert "Type the result" in play(agent, "No need for get_weather(Beijing).", ["x"])
    assert "Type the result" not in play(agent, "get_weather: Beijing")
    lookup = '{"get_weather(Beijing)": "light rain"}.get(call.group(), "unknown")'
    quoted(agent, "get_weather: Beijing", lookup)
    change(agent, 'input("Type the result: ")', lookup)
    assert ANSWER in play(agent, "get_weather(Beijing)")
    assert "light rain" in dump(agent.model.requests[1])


@pytest.mark.parametrize(
    "line, asks",
    [
        ("get_weather（北京）", "main.py"),
        ("<think>Do I need get_weather(Paris)? No.</think>Hi!", "minimal.py"),
    ],
)
def test_ch00s_two_programs_disagree_about_what_is_a_call(reader, line, asks):
    agent = reader("ch00")
    quoted(agent, line)
    for agent.file in ["minimal.py", "main.py"]:
        assert ("Type the result" in play(agent, line, ["rain"])) == (agent.file == asks)


# The chapter, the line at model>, the reader's own lines, and what only each program says.
REAL_WORLD = [
    ("ch01", '{"content": ""}', ["a", "b"], "neither text nor calls", "That question was dropped"),
    ("ch01", r'{"content": "\u001b[31mred\u001b[0m"}', ["a"], "\x1b[31mred", r"\x1b[31mred"),
    (
        "ch02",
        'read_file {"path": "READ',
        [],
        "arguments are not a JSON object",
        "The arguments are not valid JSON",
    ),
    (
        "ch02",
        '<tool_call>{"name": "read_file", "arguments": {}}</tool_call>',
        [],
        None,
        "The call came as text",
    ),
    ("ch02", 'read_file {"path": 3}', [], "TypeError", "path must be of type string"),
    ("ch03", "read_file LICENCE", [], "FileNotFoundError", "Did you mean LICENSE?"),
    ("ch03", "read_file docs", [], "Error:", "This is a folder"),
    (
        "ch04",
        "edit_file playground/README.md 煎饼（pancake） 煎饼",
        ["n"],
        "old_text matches 0 places",
        "(lines: +1 -1)",
    ),
]


@pytest.mark.parametrize("lesson, line, typed, short, sturdy", REAL_WORLD)
def test_what_the_real_world_adds(reader, lesson, line, typed, short, sturdy):
    agent, shown = reader(lesson), []
    quoted(agent, line, sturdy, *[short] * bool(short and short.isprintable()))
    for agent.file in ["minimal.py", "main.py"]:
        shown.append(play(agent, line, typed, None if lesson == "ch01" else "Hello"))
    assert sturdy in shown[1] and sturdy not in shown[0]
    assert not short or (short in shown[0] and short not in shown[1])


@needs_bash
def test_only_main_py_keeps_the_end_of_a_long_output(reader):
    agent, line = reader("ch04"), "bash seq -s , 9000; echo FAILED"
    quoted(agent, line, "the rest is missing")
    assert play(agent, line, ["y"]).endswith("the rest is missing.]")
    agent.file = "main.py"
    assert play(agent, line, ["y"]).endswith("9000\nFAILED\n")


def test_breaking_ch01_loses_the_models_own_words(reader):
    agent = reader("ch01")
    change(agent, APPEND, "")
    play(agent, "Tom", ["Name a cat.", "Which name?"], None)
    assert [m["role"] for m in agent.model.requests[1]["messages"]] == ["system", "user", "user"]


def test_breaking_ch02_gets_a_400_that_is_about_the_history(reader):
    agent, cause = reader("ch02"), "no assistant message before it makes that call"
    quoted(agent, APPEND, cause)
    change(agent, APPEND, "")
    assert cause in play(agent, "read_file LICENSE")
    change(agent, "messages.append(echo(reply))", "", file="main.py")
    agent.file = "main.py"
    shown = play(agent, "read_file LICENSE")
    assert "refused the history" in shown and "OPENAI_MODEL" not in shown


def test_breaking_ch03_takes_the_evidence_away(reader):
    agent, scene = reader("ch03"), story(None)[3]
    agent.workspace /= "playground"
    agent.run(*scene.script)
    change(agent, '"content": result', '"content": result[:5]')
    assert "config.yml" in agent.fails(*scene.script, strict=False).stderr


def test_breaking_ch04_ruins_the_file_and_reports_success(reader):
    agent, line = reader("ch04"), "edit_file playground/tab.py price cost"
    quoted(agent, line, "count == 0")
    assert "matches 2 places" in play(agent, line)
    change(agent, "count != 1", "count == 0")
    assert "Wrote" in play(agent, line, ["y"])
    assert b"cost: int" in (code := agent.read("playground/tab.py")) and b"* price" in code


def add_tool(agent, name, function, entry):
    quoted(agent, f'"{name}": {name}')
    change(agent, "\nFUNCTIONS = {", f'\n{function}\nFUNCTIONS = {{"{name}": {name}, ')
    change(agent, "about a tool\n", "about a tool\n" + textwrap.indent(entry, "    "))


@pytest.mark.parametrize("lesson", ["ch02", "ch04"])
def test_the_hints_make_get_weather_a_tool_in_both_programs(reader, lesson):
    function, entry, row = blocks(LESSONS["ch02"], "python")[-3:]
    agent = reader(lesson)
    agent.chapter = "ch02"
    add_tool(agent, "get_weather", function, entry)
    table = "TABLE: dict[str, JSON] = {\n"
    change(agent, table, function + table + row, file="tools.py")
    for agent.file in ["minimal.py", "main.py"]:
        shown = play(agent, "get_weather Beijing")
        assert shown.endswith('{"city": "Beijing", "sky": "小雨", "degrees": 17}')


def test_the_hint_for_delete_files_deletes_all_or_nothing(reader):
    agent = reader("ch04")
    add_tool(agent, "delete_files", *blocks(LESSONS["ch04"], "python")[-3:-1])
    menu, line = agent.workspace / "playground/MENU.md", 'delete_files ["playground/MENU.md"{}]'
    quoted(agent, line.format(', "../x"'))
    for more, typed in [(', "../x"', "y"), (', "docs"', "y"), ("", "n")]:
        assert "Error:" in play(agent, line.format(more), [typed]) and menu.exists()
    assert play(agent, line.format(""), ["y"]).endswith('{"deleted": ["playground/MENU.md"]}')
    assert not menu.exists()
