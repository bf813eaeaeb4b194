"""--lang zh, and AGENT_TUTOR_LANG."""

import os
import re
import sys

import pytest

from agent_tutor import language
from agent_tutor.__main__ import COMMANDS, main, parse_args
from agent_tutor.model.script import ScriptedModel
from tests.grader.harness import needs_posix
from tests.tutor.runs import as_lines, exchanges_for

CHINESE = re.compile("[\u4e00-\u9fff]")
NAMES = [module.__name__.rpartition(".")[2] for module in COMMANDS]


@pytest.mark.parametrize("name", [None, *NAMES])
def test_help_is_chinese_down_to_argparses_own_words(name, capsys):
    for words in ([name, "--lang", "zh"], ["--lang=zh", name]):
        with pytest.raises(SystemExit):
            main([*filter(None, words), "--help"])
        out = capsys.readouterr().out
        assert out.startswith("用法：agent-tutor") and "显示这份帮助" in out
        assert not re.search(r"usage|options|positional| the ", out)


@pytest.mark.parametrize(
    "line", ["", "nope", "view", "view a b", "demo --trace", "prompt a --step x", "prompt a --t"]
)
def test_argparses_errors_are_chinese(line, capsys):
    with pytest.raises(SystemExit):
        main(["--lang", "zh", *line.split()])
    cause = capsys.readouterr().err.partition("错误：")[2]
    assert CHINESE.search(cause) and not re.search("invalid|expected|required|unrecog", cause)


def test_the_option_wins_over_the_setting_and_leaves_it_as_it_was(tutor, monkeypatch):
    monkeypatch.setenv("AGENT_TUTOR_LANG", "zh_CN.UTF-8")
    assert "最后一章" in tutor("diff", "ch04", status=2).err
    assert "last chapter" in tutor("diff", "ch04", "--lang", "en", status=2).err
    assert os.environ["AGENT_TUTOR_LANG"] == "zh_CN.UTF-8"


def test_an_unknown_language_is_an_error_that_names_its_source(tutor, monkeypatch):
    assert "--lang must be en or zh, not 'cn'" in tutor("demo", "--lang", "cn", status=2).err
    assert "--lang must be en or zh" in tutor("demo", "--lang", status=2).err
    monkeypatch.setenv("AGENT_TUTOR_LANG", "fr")
    assert "AGENT_TUTOR_LANG must be en or zh, not 'fr'" in tutor("demo", status=2).err


@pytest.mark.parametrize(
    "line, lang, flags",
    [
        ("--lang zh play ch03 -q hi", "zh", ["-q", "hi"]),
        ("play --trace t --lang zh mine.py -q hi", "zh", ["-q", "hi"]),
        ("play --impl python --lang=zh -q hi", "zh", ["-q", "hi"]),
        ("play ch03 -q hi --lang zh", "zh", ["-q", "hi"]),
        ("run --lang zh ch03 --help", "zh", ["--help"]),
        ("run ch03 --lang zh --yes", "zh", ["--yes"]),
        ("play mine.py --lang fr", "en", ["--lang", "fr"]),
        ("play --impl python -q hi --lang fr", "en", ["-q", "hi", "--lang", "fr"]),
    ],
)
def test_a_readers_program_keeps_its_own_lang_option(tutor, line, lang, flags):
    args = parse_args(line.split())
    assert (args.lang, args.flags) == (lang, flags)


def test_a_program_under_play_inherits_the_language(spawn, tmp_path):
    (tmp_path / "mine.py").write_text("import os; print('It is', os.environ['AGENT_TUTOR_LANG'])")
    out = spawn("--lang", "zh", "play", "mine.py", status=1)
    assert "It is zh" in out and "没有发送任何请求" in out


def test_a_refusal_is_chinese(monkeypatch):
    monkeypatch.setenv("AGENT_TUTOR_LANG", "zh")
    messages = [{"role": "tool", "tool_call_id": "a", "content": ""}]
    refused = ScriptedModel([]).respond({"model": "m", "messages": messages})
    assert refused.body["error"]["message"].startswith("第 1 次请求给出了调用 a 的结果")


def test_the_page_of_a_trace_is_chinese(tutor, tmp_path):
    (tmp_path / "t").write_text(as_lines(exchanges_for(["a"])), "utf-8")
    assert "请用浏览器打开" in tutor("view", "t", "--lang", "zh").out
    page = (tmp_path / "t.html").read_text("utf-8")
    assert '<html lang="zh-CN">' in page and "第 2 步" in page and "脚本写好的回复" in page


def test_every_translation_can_be_shown_on_a_gbk_console():
    catalogs = [*language.FOLDER.rglob("*.po"), *language.FOLDER.rglob("*.txt")]
    assert catalogs
    for file in catalogs:
        text = file.read_text("utf-8")
        assert text.encode("gbk", "replace").decode("gbk") == text, file


@needs_posix
def test_a_gbk_terminal_gets_gbk(monkeypatch):
    ours, theirs = os.openpty()
    with open(theirs, "w", encoding="gbk") as terminal, open(ours, "rb", buffering=0) as screen:
        monkeypatch.setattr(sys, "stderr", terminal)
        assert main(["--lang", "zh", "diff", "ch04"]) == 2
        assert "是最后一章" in screen.read(1000).decode("gbk")
