"""docs/kit.md, followed step by step in each language; and the reference, against the code."""

import re
import runpy
import shlex
import sys

import pytest

import agent_kit
from agent_tutor import language
from agent_tutor.__main__ import main
from agent_tutor.course import ROOT
from agent_tutor.testing import call, calls, refusal, say, scripted, tool_call
from tests.grader.in_process import importable
from tests.project.pages import LANGUAGES, blocks, in_language, prose

FILES = ["shop.py", "main.py", "web.py", "test_web.py"]


class Reader:
    """Has copied the kit, and saved the page's four files in it."""

    def __init__(self, lang, cli):
        self.page, self.cli = in_language(ROOT / "docs/kit.md", lang), cli
        self.kit = cli.folder = cli.workspace / "my_kit"
        [[_python, _m, _agent_tutor, *copy]] = self.commands("copy")
        assert main(copy) == 0
        for name, code in zip(FILES, blocks(self.page, "py"), strict=True):
            assert f"`my_kit/{name}`" in prose(self.page)
            cli.write(f"my_kit/{name}", code)

    def commands(self, word):
        return [words for words in map(shlex.split, blocks(self.page, "sh")) if word in words]


@pytest.fixture(params=LANGUAGES)
def reader(request, cli, monkeypatch):
    monkeypatch.chdir(cli.workspace)
    monkeypatch.setenv(language.SETTING, "en")  # so that what --lang sets is undone afterwards
    return Reader(request.param, cli)


def test_the_agent_cancels_an_order_and_remembers_it_after_a_restart(reader):
    first, second = (w[w.index("my_kit/main.py") + 1 :] for w in reader.commands("play"))
    result, request = blocks(reader.page, "console")
    script = [call("cancel_order", order_id=1), say("Done.")]
    assert result in reader.cli.run(*script, query=None, flags=first, typed=["y"]).stderr
    as_in_play = {"OPENAI_MODEL": "you"}
    assert request in reader.cli.run(say("That."), query=None, flags=second, env=as_in_play).stderr


def test_the_readers_test_passes_and_fails_once_approval_is_broken(reader, tmp_path):
    pytest.importorskip("flask", reason="needs the dev extra")

    def run_it(folder):
        with importable(reader.kit):
            names = runpy.run_path(str(reader.kit / "test_web.py"))
            [test] = [value for name, value in names.items() if name.startswith("test_")]
            test(tmp_path / folder)

    run_it("first")
    web = reader.kit / "web.py"
    head = "def approve(plan):\n"
    web.write_text(web.read_text("utf-8").replace(head, f"{head}    return True\n"), "utf-8")
    with pytest.raises(AssertionError):
        run_it("second")


def test_the_endpoint_keeps_users_apart_and_reports_what_was_done(reader, tmp_path):
    pytest.importorskip("flask", reason="needs the dev extra")
    cancel = call("cancel_order", order_id=1)
    script = [cancel, say("Confirm?"), cancel, cancel, refusal("Busy.", 503), say("Hello.")]
    with importable(reader.kit), scripted(*script) as server:
        from web import create_app

        model = sys.modules["agent_kit"].Model(url=server.url, key=server.key, name=server.name)
        post = create_app(model, tmp_path / "sessions").test_client().post
        confirm = post("/ask/7", json={"question": "Cancel.", "confirm": "other"}).json["confirm"]
        failed = post("/ask/7", json={"question": "Yes.", "confirm": confirm})
        assert post("/ask/8", json={"question": "Hi."}).json["answer"] == "Hello."
        assert post("/ask/8", json={}).status_code == 400
    assert failed.status_code == 502 and failed.json["done"] == ['cancel_order {"order_id": 1}']
    assert len(server.requests[-1]["messages"]) == 2


def test_a_confirmation_reaches_its_plan_when_a_reply_has_two(reader, tmp_path):
    pytest.importorskip("flask", reason="needs the dev extra")
    both = calls(*(tool_call("cancel_order", {"order_id": number}) for number in (1, 2)))
    with importable(reader.kit), scripted(*[both, say("Confirm?")] * 2) as server:
        from shop import ORDERS
        from web import create_app

        ORDERS[2] = dict(ORDERS[1])
        before = dict(ORDERS[1])
        model = sys.modules["agent_kit"].Model(url=server.url, key=server.key, name=server.name)
        post = create_app(model, tmp_path / "sessions").test_client().post
        confirm = post("/ask/7", json={"question": "Cancel both."}).json["confirm"]
        following = post("/ask/7", json={"question": "Yes.", "confirm": confirm}).json["confirm"]
    assert ORDERS[1] == before != ORDERS[2] and following.endswith("1")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_reference_has_every_flag_public_name_and_file(cli, lang):
    page = in_language(ROOT / "docs/kit-reference.md", lang).read_text("utf-8")
    flags = set(re.findall(r"--[a-z-]+", cli.run(flags=["--help"]).stdout)) - {"--help"}
    files = [file.relative_to(ROOT).as_posix() for file in ROOT.glob("kit/agent_kit/**/[!_]*.py")]
    assert [name for name in [*flags, *agent_kit.__all__, *files] if name not in page] == []
