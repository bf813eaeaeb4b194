"""What a page tells the reader to type or change has the result that it promises."""

import importlib.util
import re
import shutil
import textwrap
from functools import partial

import pytest

from agent_tutor.language import SETTING
from agent_tutor.model.script import Response, calls, say, tool_call
from agent_tutor.model.typed import parse_reply, schemas_of
from tests.grader.harness import ANSWER, ROOT, Agent, needs_bash
from tests.project.pages import LANGUAGES, LESSONS, blocks, in_language, prose

APPEND = "messages.append(message.model_dump(exclude_none=True))"
MAIN_PY = ROOT / "docs/main-py.md"


class Reader:
    """Follows one page, with a copy of the chapter, in a folder like the top of the repository."""

    def __init__(self, agent, page, language):
        self.agent, self.page, self.language = agent, in_language(page, language), language
        self.sample = "agent_tutor/sample_zh_CN" if language == "zh" else "agent_tutor/sample"
        for folder in (self.sample, "playground"):
            shutil.copytree(ROOT / self.sample, agent.workspace / folder)
        agent.write("LICENSE", "MIT")
        agent.write("docs/safety.md", "Safety")
        agent.file = "minimal.py"

    def quote(self, english, chinese=None):
        """The text in this reader's language. The page must have it, as code."""
        text = chinese if chinese and self.language == "zh" else english
        assert f"`{text}`" in self.page.read_text("utf-8")
        return text

    def change(self, old, new, file="minimal.py"):
        source = (self.agent.folder / file).read_text("utf-8")
        assert old in source
        (self.agent.folder / file).write_text(source.replace(old, new, 1), "utf-8")

    def add_below(self, line, code):
        """With the indentation that the line has."""
        source = (self.agent.folder / "minimal.py").read_text("utf-8")
        indentation = re.search(f"( *){re.escape(line)}", source)[1]
        self.change(f"{line}\n", f"{line}\n{textwrap.indent(code, indentation)}")

    def add_tool(self, name, function, entry):
        pair = self.quote(f'"{name}": {name}')
        self.change("\nFUNCTIONS = {", f"\n{function}\nFUNCTIONS = {{{pair}, ")
        self.change("\n]\n", f"\n{entry}]\n")

    def play(self, *lines, typed=(), query="Hello"):
        """What `play` would show, if the reader types these lines at model>, and then an answer."""
        schemas = {}

        def reply(line, request):
            schemas.update(schemas_of(request))
            return parse_reply(line, schemas)

        script = [partial(reply, line) for line in lines] + [say(ANSWER)]
        options = {"typed": typed, "query": query, "env": {SETTING: self.language}}
        self.run = self.agent.run(*script, strict=False, status=None, **options)
        return "\n".join([self.run.stdout, self.run.stderr, *self.run.results])

    def play_both(self, line, **options):
        """What minimal.py shows, and what main.py shows."""
        shown = []
        for self.agent.file in ["minimal.py", "main.py"]:
            shown.append(self.play(line, **options))
        return shown


@pytest.fixture(params=LANGUAGES)
def reader_of(request, copies, tmp_path, dead_end):
    def start(chapter, page=None):
        folder = shutil.copytree(copies[chapter], tmp_path / chapter)
        agent = Agent(chapter, folder, tmp_path / "app", dead_end, spawn=False)
        return Reader(agent, page or LESSONS[chapter], request.param)

    return start


def test_ch00_takes_a_mention_for_a_call_and_misses_a_call_in_other_words(reader_of):
    reader = reader_of("ch00")
    asks = reader.quote("Type the result:")
    mention = reader.quote(
        "I do not need get_weather(Beijing). It is always sunny.",
        "用不着 get_weather(北京)，那里天天是晴天。",
    )
    assert asks in reader.play(mention, typed=["sunny"])
    assert asks not in reader.play(reader.quote("get_weather: Beijing", "get_weather：北京"))


def test_in_ch00_a_dict_can_be_the_executor(reader_of):
    reader = reader_of("ch00")
    lookup = reader.quote(
        '{"get_weather(Beijing)": "light rain"}.get(call.group(), "unknown")',
        '{"get_weather(北京)": "小雨"}.get(call.group(), "未知")',
    )
    reader.change(reader.quote('ask("Type the result: ")'), lookup)
    assert ANSWER in reader.play(reader.quote("get_weather(Beijing)", "get_weather(北京)"))
    assert reader.run.messages[-1]["content"].endswith(("light rain", "小雨"))


def test_breaking_ch01_loses_the_models_own_words(reader_of):
    reader = reader_of("ch01")
    reader.change(reader.quote(APPEND), "")
    reader.play(reader.quote("Tom", "团子"), typed=["Name a cat.", "Which name?"], query=None)
    assert [message["role"] for message in reader.run.messages] == ["system", "user", "user"]


def test_ch01s_hints_put_a_false_memory_and_the_readme_into_the_request(reader_of):
    reader = reader_of("ch01")
    start = 'messages = [{"role": "system", "content": SYSTEM_PROMPT}]'
    reader.add_below(start, blocks(reader.page, "python")[-1])
    readme = f"{reader.sample}/README.md"
    line = reader.quote(f'SYSTEM_PROMPT += open("{readme}", encoding="utf-8").read()')
    reader.change("\ndef answer", f"{line}\ndef answer")
    reader.play()
    roles = [message["role"] for message in reader.run.messages]
    assert roles == ["system", "user", "assistant", "user"]
    assert reader.run.messages[0]["content"].endswith((ROOT / readme).read_text("utf-8"))


def test_breaking_ch02_gets_a_400_that_is_about_the_history(reader_of):
    reader = reader_of("ch02")
    line = reader.quote(f"read_file {reader.sample}/README.md")
    reader.change(reader.quote(APPEND), "")
    cause = reader.quote(
        "no assistant message before it makes that call",
        "但前面没有 assistant 消息发起过这个调用",
    )
    assert cause in reader.play(line) and "400" in reader.run.stderr

    reader.change("messages.append(echo(reply))", "", file="main.py")
    reader.agent.file = "main.py"
    shown = reader.play(line)
    assert "refused the history" in shown and "OPENAI_MODEL" not in shown


def test_ch02_keeps_to_the_boundary_and_to_one_round(reader_of):
    reader = reader_of("ch02")
    assert "off limits" in reader.play(reader.quote("read_file ../secret.txt"))
    menu = reader.quote(f"read_file {reader.sample}/MENU.md")
    shown = reader.play(menu, "read_file config.yml")
    assert reader.quote("The model wants a second round of calls") in shown


def test_ch02s_bug_shows_only_when_a_reply_has_two_calls(reader_of):
    reader = reader_of("ch02")
    loop = "for call in message.tool_calls"
    reader.change(reader.quote(f"{loop}:"), reader.quote(f"{loop}[:1]:"))
    assert ANSWER in reader.play("read_file LICENSE")
    two = calls(*[tool_call("read_file", {"path": path}) for path in ("LICENSE", "b.txt")])
    assert "call_2" in reader.agent.fails(two, say(ANSWER), strict=False).stderr


@pytest.mark.parametrize("name", ["ch02", "ch03", "ch04"])
def test_the_hints_make_get_weather_a_tool_in_both_programs(reader_of, name):
    reader = reader_of(name, LESSONS["ch02"])
    function, entry = blocks(reader.page, "python")[-2:]
    reader.add_tool("get_weather", function, entry)
    [row] = blocks(in_language(MAIN_PY, reader.language), "py")
    table = "TABLE: dict[str, JSON] = {\n"
    reader.change(table, function + table + row, file="tools.py")
    line = reader.quote("get_weather Beijing", "get_weather 北京")
    for shown in reader.play_both(line):
        assert f'{{"city": "{line.split()[1]}", "sky": ' in shown and ANSWER in shown


def test_breaking_ch03_shows_the_user_what_the_model_never_gets(reader_of):
    reader = reader_of("ch03")
    done = reader.quote("Done.", "已完成")
    reader.change(reader.quote('"content": result'), reader.quote(f'"content": "{done}"'))
    menu = reader.quote(f"read_file {reader.sample}/MENU.md")
    reader.play(menu, reader.quote("read_file nothing.txt"))
    assert "config.yml" in reader.run.stderr and reader.run.results == [done, done]


def test_three_steps_are_two_reads_and_an_answer(reader_of):
    reader = reader_of("ch03")
    reader.change("range(25)", "range(3)")
    reader.change("25 steps", "3 steps")
    line = reader.quote("read_file LICENSE", "read_file agent_tutor/sample_zh_CN/MENU.md")
    assert ANSWER in reader.play(line, line)
    assert reader.quote("No answer after 3 steps.") in reader.play(line, line, line)


def test_ch03s_hint_notices_a_repeated_call(reader_of):
    reader = reader_of("ch03")
    reader.change("    for _ in", f"    {reader.quote('seen = []')}\n    for _ in")
    reader.add_below(reader.quote("result = execute(call)"), blocks(reader.page, "python")[-1])
    reader.play("read_file nothing.txt", "read_file LICENSE", "read_file nothing.txt")
    first, other, repeated = reader.run.results
    assert repeated.startswith(f"{first}\n") and other == "MIT"


def test_breaking_ch04_changes_too_much_and_reports_success(reader_of):
    reader = reader_of("ch04")
    edit = "edit_file playground/src/App.vue Hello"
    line = reader.quote(f"{edit} Welcome", f"{edit} 你好")
    assert "matches 2 places" in reader.play(line)
    reader.change(reader.quote("count != 1"), reader.quote("count == 0"))
    assert reader.quote("Wrote playground/src/App.vue.") in reader.play(line, typed=["y"])
    assert b"Hello" not in reader.agent.read("playground/src/App.vue")


@pytest.mark.parametrize(
    "values, error",
    [("", "missing 2"), (" price cost", "matches 2 places"), (" owed total", "said no")],
)
def test_ch04s_edit_can_fail_each_of_the_three_checks(reader_of, values, error):
    reader = reader_of("ch04")
    assert error in reader.play(reader.quote(f"edit_file playground/bill.py{values}"), typed=["n"])


def test_the_hint_for_delete_files_deletes_all_or_nothing(reader_of):
    reader = reader_of("ch04")
    reader.add_tool("delete_files", *blocks(reader.page, "python")[-2:])
    menu = reader.agent.workspace / "playground/MENU.md"
    line = 'delete_files ["playground/MENU.md"{}]'
    assert reader.quote("../x is off limits") in reader.play(reader.quote(line.format(', "../x"')))
    for more, typed in [(', "../x"', "y"), (', "docs"', "y"), ("", "n")]:
        assert "Error:" in reader.play(line.format(more), typed=[typed]) and menu.exists()
    assert reader.play(line.format(""), typed=["y"]).endswith('{"deleted": ["playground/MENU.md"]}')
    assert not menu.exists()


def test_ch00s_two_programs_disagree_about_what_is_a_call(reader_of):
    reader = reader_of("ch00", MAIN_PY)
    minimal, full = reader.play_both(reader.quote("get_weather（北京）"), typed=["rain"])
    assert "Type the result" in full and "Type the result" not in minimal
    thought = reader.quote(
        "<think>Do I need get_weather(Paris)? No.</think>Hi!",
        "<think>要用 get_weather(北京) 吗？不用。</think>你好！",
    )
    minimal, full = reader.play_both(thought, typed=["rain"])
    assert "Type the result" in minimal and "Type the result" not in full


# The chapter, the line at model>, what only minimal.py shows, and what only main.py shows.
DIFFERENCES = [
    ("ch01", '{"content": ""}', None, "That question was dropped"),
    ("ch01", r'{"content": "\u001b[31mred\u001b[0m"}', "\x1b[31mred", r"\x1b[31mred"),
    ("ch02", 'read_file {"path": "READ', "Error code: 400", "The arguments are not valid JSON"),
    (
        "ch02",
        '<tool_call>{"name": "read_file", "arguments": {}}</tool_call>',
        None,
        "The call came as text",
    ),
    ("ch02", 'read_file {"path": 3}', "TypeError", "path must be of type string"),
    ("ch03", "read_file LICENCE", "There is no file", "Did you mean LICENSE?"),
    ("ch03", "read_file docs", "Error:", "This is a folder"),
]


@pytest.mark.parametrize("name, line, only_minimal, only_full", DIFFERENCES)
def test_what_main_py_adds(reader_of, name, line, only_minimal, only_full):
    reader = reader_of(name, MAIN_PY)
    options = {"query": None, "typed": ["Hello"]} if name == "ch01" else {}
    minimal, full = reader.play_both(reader.quote(line), **options)
    assert reader.quote(only_full) in full and only_full not in minimal
    if only_minimal:
        assert only_minimal in minimal and only_minimal not in full


def test_only_main_py_finds_text_that_was_copied_wrongly(reader_of):
    reader = reader_of("ch04", MAIN_PY)
    edit = f"edit_file {reader.sample}/README.md"
    line = reader.quote(f"{edit} 煎饼（pancake） 煎饼", f"{edit} (月底结账) (每周结账)")
    minimal, full = reader.play_both(line, typed=["n"])
    assert reader.quote("old_text matches 0 places") in minimal
    assert reader.quote("(lines: +1 -1)") in full


@needs_bash
def test_only_main_py_keeps_the_end_of_a_long_output(reader_of):
    reader = reader_of("ch04", MAIN_PY)
    minimal, full = reader.play_both(reader.quote("bash seq -s , 9000; echo FAILED"), typed=["y"])
    assert minimal.endswith(reader.quote("the rest is missing") + ".]")
    assert full.endswith("9000\nFAILED\n")


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_pages_make_a_copy_with_the_same_name(language):
    pages = [*LESSONS.values(), MAIN_PY, ROOT / "docs/your-own-agent.md"]
    commands = "".join(b for page in pages for b in blocks(in_language(page, language), "sh"))
    copies = re.findall(r" copy (\w+) ?(\S*)", commands)
    names = [name if name.endswith(".py") else f"my_{chapter}{name}" for chapter, name in copies]
    assert len(names) == len(set(names)) > 10


def web_page(reader):
    reader.agent.run(Response("<!doctype html>"))


def error_with_status_200(reader):
    reader.agent.run(Response({"error": {"message": "No credit."}}))


def utf16_settings(reader):
    (reader.agent.folder / ".env").write_text("OPENAI_MODEL=x", "utf-16")
    reader.agent.run(env={"OPENAI_BASE_URL": None})


def key_in_curly_quotes(reader):
    reader.agent.run(env={"OPENAI_API_KEY": "“sk-1”"})


def socks5_proxy(reader):
    if importlib.util.find_spec("socksio"):
        pytest.skip("socksio is installed")
    reader.agent.run(env={"ALL_PROXY": f"socks5://{reader.agent.dead_end}", "NO_PROXY": None})


def socks_proxy(reader):
    reader.agent.run(env={"ALL_PROXY": f"socks://{reader.agent.dead_end}", "NO_PROXY": None})


# One cause for each row of the table of tracebacks, in its order.
CAUSES = [
    web_page,
    error_with_status_200,
    utf16_settings,
    key_in_curly_quotes,
    socks5_proxy,
    socks_proxy,
]


@pytest.mark.parametrize("cause", CAUSES)
def test_troubleshooting_quotes_the_last_line_of_each_traceback(reader_of, cause):
    reader = reader_of("ch03", ROOT / "docs/troubleshooting.md")
    section = prose(reader.page).split("\n## ")[2]
    quotes = dict(zip(CAUSES, re.findall(r"(?m)^\| `(.*?)`", section), strict=True))
    name, _, message = quotes[cause].partition(": ")
    with pytest.raises(Exception, match=re.escape(message)) as raised:
        cause(reader)
    assert raised.typename == name
