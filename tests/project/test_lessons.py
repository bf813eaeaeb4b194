"""What a chapter's lesson tells the reader to type or change has the result that it promises."""

import re
import shutil
from functools import partial

import pytest

from agent_tutor import demos
from agent_tutor.course import CHAPTERS
from agent_tutor.inprocess.play import play
from agent_tutor.language import SETTING
from agent_tutor.language.programs import translate
from agent_tutor.model.script import ScriptedModel, say
from agent_tutor.model.typed import parse_reply, schemas_of
from tests.project.pages import LANGUAGES, LESSONS, blocks, in_language

APPEND = "messages.append(message.model_dump(exclude_none=True))"
ANSWER = "A scripted answer."


class Reader:
    """Follows one lesson, with a copy of its program and of the sample project."""

    def __init__(self, chapter, language, folder):
        self.page, self.language = in_language(LESSONS[chapter], language), language
        self.source = translate((CHAPTERS[chapter] / "main.py").read_text("utf-8"), language)
        self.file = folder / "my_copy.py"
        self.project = shutil.copytree(demos.sample_folder(), folder / "project")

    def quote(self, english, chinese=None):
        """The text in this reader's language. The page must have it, as code."""
        text = chinese if chinese and self.language == "zh" else english
        assert f"`{text}`" in self.page.read_text("utf-8")
        return text

    def change(self, old, new):
        assert old in self.source
        self.source = self.source.replace(old, new, 1)

    def play(self, *lines, typed=(), flags=("-q", "Hello")):
        """The screen, if the reader types these lines at model>, and then an answer."""

        def reply(line, request):
            return parse_reply(line, schemas_of(request))

        self.model = ScriptedModel([partial(reply, line) for line in lines] + [say(ANSWER)])
        self.file.write_text(self.source, "utf-8")
        return play([str(self.file), *flags], self.model.handle, self.project, typed).screen

    def last_sent(self, role):
        messages = self.model.requests[-1]["messages"]
        return [message["content"] for message in messages if message["role"] == role]


@pytest.fixture(params=LANGUAGES)
def reader_of(request, tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, request.param)
    return partial(Reader, language=request.param, folder=tmp_path)


def test_ch00_takes_a_mention_for_a_call(reader_of):
    reader = reader_of("ch00")
    mention = reader.quote(
        "I do not need get_weather(Beijing). It is always sunny.",
        "用不着 get_weather(北京)，那里天天是晴天。",
    )
    assert reader.quote("Type the result:", "请输入结果：") in reader.play(mention, typed=["sunny"])


def test_breaking_ch01_loses_the_models_own_words(reader_of):
    reader = reader_of("ch01")
    reader.change(reader.quote(APPEND), "")
    reader.play("Tom", typed=["one", "two", "exit"], flags=[])
    assert reader.last_sent("user") == ["one", "two"] and reader.last_sent("assistant") == []


def test_in_ch02_only_a_tool_that_is_in_tools_is_called(reader_of):
    reader = reader_of("ch02")
    text = reader.play(reader.quote("get_weather(Beijing)", "get_weather(北京)"))
    assert reader.quote("finish_reason: stop") in text and "[call]" not in text
    called = reader.play(reader.quote("read_file README.md"))
    assert reader.quote("finish_reason: tool_calls") in called and "煎饼" in called


def test_breaking_ch02_gets_a_refusal_that_is_about_the_history(reader_of):
    reader = reader_of("ch02")
    reader.change(reader.quote(APPEND), "")
    reason = reader.quote(
        "no assistant message before it makes that call", "但前面没有 assistant 消息发起过这个调用"
    )
    assert reason in reader.play("read_file README.md")


def test_breaking_ch03_shows_the_user_what_the_model_never_gets(reader_of):
    reader = reader_of("ch03")
    done = reader.quote("Done.", "已完成")
    reader.change(reader.quote('"content": result'), reader.quote(f'"content": "{done}"'))
    screen = reader.play(reader.quote("read_file MENU.md"), reader.quote("read_file nothing.txt"))
    assert "config.yml" in screen and ANSWER in screen
    assert reader.last_sent("tool") == [done, done]


def test_breaking_ch04_changes_too_much_and_reports_success(reader_of):
    reader = reader_of("ch04")
    reader.change(reader.quote("text.find(old_text) != text.rfind(old_text)"), "False")
    edit = reader.quote("edit_file src/App.vue Hello Welcome", "edit_file src/App.vue Hello 你好")
    reader.play(edit, reader.quote("read_file src/App.vue"), typed=["y"])
    wrote, text = reader.last_sent("tool")
    assert wrote == reader.quote("Wrote src/App.vue.", "已写入 src/App.vue。")
    assert text.count(edit.split()[-1]) == 2


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_lessons_make_a_copy_with_the_same_name(language):
    pages = [in_language(page, language) for page in LESSONS.values()]
    commands = "".join(block for page in pages for block in blocks(page, "sh"))
    copies = re.findall(r" copy (?:--lang zh )?(\w+) ?(\S*)", commands)
    assert len(copies) == len(set(copies)) >= 4
