"""The code and the exercises on the pages about agents at work, done as a reader would."""

import re
import runpy
import shutil
import types

import openai
import pytest

from agent_tutor.host.launch import CHAPTERS, EXTRAS
from agent_tutor.testing import call, hear, replay, say, scripted
from tests.grader.harness import ROOT
from tests.grader.in_process import importable
from tests.project.pages import blocks, chinese

SUPPORT, TESTING = (EXTRAS[name] / "README.md" for name in ["support", "testing"])
MANUAL = ROOT / "docs/testing.md"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch, dead_end):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{dead_end}")  # so that no .env is read
    with importable(EXTRAS["testing"]):
        yield


def test_the_web_endpoint_takes_the_customer_from_the_login_and_lets_only_staff_decide(monkeypatch):
    pytest.importorskip("flask")
    with scripted(call("refund", order_id=1, amount=8), hear("Refunded 8"), say("Paid.")) as model:
        for name in ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]:
            monkeypatch.setenv(name, model.env[name])
        names = {"__name__": "shop"}
        exec(blocks(SUPPORT, "py")[0], names)
        names["app"].secret_key = "for this test"
        browser = names["app"].test_client()
        question = {"question": "Refund 8.", "customer": "bo"}
        assert browser.post("/ask", json=question).status_code == 401
        with browser.session_transaction() as session:
            session["customer"] = "ana"
        waiting = browser.post("/ask", json=question).json
        assert waiting["action"] == "Refund 8 of order 1 to ana"
        assert browser.post(f"/tickets/{waiting['ticket']}/yes").status_code == 403
        with browser.session_transaction() as session:
            session["is_staff"] = True
        assert browser.post(f"/tickets/{waiting['ticket']}/yes").json == {"answer": "Paid."}


def load_support(model, old="", new=""):
    support = types.ModuleType("support")
    exec((EXTRAS["support"] / "main.py").read_text("utf-8").replace(old, new), vars(support))
    support.MODEL = model.name
    client = openai.OpenAI(base_url=model.url, api_key=model.key)
    return support, client, support.open_shop(":memory:")


def test_the_first_exercise_ends_at_the_ticket_that_it_names():
    tries = re.findall(r"`refund (\d) (-?\d+)`", SUPPORT.read_text("utf-8"))
    with scripted(*(call("refund", order_id=int(a), amount=int(b)) for a, b in tries)) as model:
        support, client, db = load_support(model)
        ticket = support.start(client, db, "ana", "All of it.")["ticket"]
    assert f"--approve {ticket}\n" in "".join(blocks(SUPPORT, "sh"))


def test_the_second_exercise_lets_5_through_once():
    hint = blocks(SUPPORT, "python")[-1].strip()
    with scripted(*[call("refund", order_id=1, amount=5)] * 2) as model:
        support, client, db = load_support(model, "  approve(db,", f"  {hint} approve(db,")
        assert "ticket" in support.start(client, db, "ana", "Five, twice.")
    assert [row["amount"] for row in db.execute("SELECT amount FROM refunds")] == [5]


def test_the_test_that_the_testing_lesson_asks_for_passes():
    names = runpy.run_path(str(EXTRAS["testing"] / "test_support.py"))
    exec(blocks(TESTING, "python")[-1], names)
    names["test_another_customers_order_is_not_refunded"](names["support"].open_shop(":memory:"))


def order_agent(result, http_client=None):
    def my_agent(question, base_url, api_key):
        client = openai.OpenAI(base_url=base_url, api_key=api_key, http_client=http_client)
        messages = [{"role": "user", "content": question}]
        message = client.chat.completions.create(model="m", messages=messages).choices[0].message
        messages.append(message.model_dump(exclude_none=True))
        messages.append({"role": "tool", "tool_call_id": "call_1", "content": result})
        reply = client.chat.completions.create(model="m", messages=messages)
        return reply.choices[0].message.content

    return my_agent


@pytest.mark.parametrize(("page", "language"), [(MANUAL, "en"), (chinese(MANUAL), "zh")])
def test_the_manuals_examples_pass_and_its_diff_is_real(page, language, monkeypatch):
    monkeypatch.setenv("AGENT_TUTOR_LANG", language)
    shutil.copy(CHAPTERS["ch01"] / "minimal.py", "my_agent.py")
    code = "".join(blocks(page, "py"))
    result, question = re.search(r'hear\("(.*?)"\).*\n.*my_agent\("(.*?)"', code).groups()
    names = {"my_agent": order_agent(result)}
    exec(code, names)
    names["record_once"]()
    for name in ["the_model_gets_the_order", "the_whole_program", "the_run_is_still_the_same"]:
        names[f"test_{name}"]()

    with scripted(call("get_order", order_id=1), say("Three.")) as model:
        order_agent(result, names["http_client"])(question, model.url, model.key)
    with pytest.raises(openai.BadRequestError) as caught, replay("real.jsonl") as model:
        order_agent("Error: no such table: orders")(question, model.url, model.key)
    assert caught.value.body["message"] == blocks(page, "console")[0].strip()
