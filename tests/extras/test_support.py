"""The support agent. Its runs share only the database."""

import shutil
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from agent_tutor.course import EXTRAS
from agent_tutor.host.start import Program
from agent_tutor.testing import call, calls, hear, refusal, say, scripted, tool_call
from tests.grader.in_process import importable, run_main
from tests.project.pages import blocks

SOURCE = EXTRAS["support"] / "main.py"
REFUND = call("refund", order_id=1, amount=8)
COMMITTED = '    return f"Refunded {amount} of order {order_id}."'


class Shop:
    def __init__(self, folder):
        self.folder = folder

    def start(self, model, *flags, edit=("", "")):
        """`edit` changes the program's text, as a reader or a crash would."""
        source = SOURCE.read_text("utf-8")
        assert edit[0] in source
        file = self.folder / f"support_{threading.get_ident()}.py"
        file.write_text(source.replace(*edit), "utf-8")
        if edit[0]:  # a crash or a race, so it gets a process of its own
            program = Program([sys.executable, str(file), *flags], model.env, self.folder)
            done = program.run(capture=True, timeout=120)
            status, stdout, stderr = done.returncode, done.stdout, done.stderr
        else:
            status, stdout, stderr = run_main(
                self.folder, flags, b"", model.env, self.folder, file.name
            )
        assert b"Traceback" not in stderr, stderr.decode()
        return status, (stdout + stderr).decode()

    def run(self, *script, flags=("-q", "Refund it."), status=0, **options):
        with scripted(*script) as self.model:
            code, output = self.start(self.model, *flags, **options)
        assert code == status, output
        return output

    def rows(self, sql):
        with closing(sqlite3.connect(self.folder / "shop.db")) as db, db:
            return db.execute(sql).fetchall()

    def refunds(self):
        return self.rows("SELECT order_id, amount FROM refunds ORDER BY ticket")


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def test_a_customer_sees_and_refunds_only_their_own_orders(shop):
    attempts = calls(
        tool_call("get_order", {"order_id": 3}),
        tool_call("get_order", {"order_id": 99}),
        tool_call("get_order", {"order_id": "3 OR 1=1"}),
        tool_call("get_order", {"order_id": 3, "customer": "bo"}),
        tool_call("get_order", {"order_id": 3, "context": {"customer": "bo"}}),
        tool_call("refund", {"order_id": 3, "amount": 80}),
    )
    shop.run(attempts, say("No."))
    results = [message["content"] for message in shop.model.requests[-1]["messages"][3:]]
    assert [result.startswith("Error:") for result in results] == [True] * 6
    assert results[0].replace("3", "99") == results[1]
    assert shop.rows("SELECT * FROM approvals") == []
    flags = ["--customer", "bo", "-q", "Mine?"]
    shop.run(call("get_order", order_id=3), hear("10 pancakes"), say("Ten."), flags=flags)


def test_an_amount_that_is_not_allowed_is_refused_before_anyone_is_asked(shop):
    amounts = [-500, 0, 25, 2.5, "8", True, None]
    shop.run(*(call("refund", order_id=1, amount=each) for each in amounts), say("No."))
    results = [m["content"] for m in shop.model.requests[-1]["messages"] if m["role"] == "tool"]
    assert ["Left to refund: 24" in result for result in results] == [True] * 7
    assert shop.rows("SELECT * FROM approvals") == shop.refunds() == []


def test_each_call_of_a_reply_has_its_own_ticket(shop):
    reply = calls(
        tool_call("get_order", {"order_id": 1}),
        tool_call("refund", {"order_id": 1, "amount": 24}),
        tool_call("refund", {"order_id": 2, "amount": 5}),
        reasoning_content="It has to come back after the pause.",
    )
    assert "Refund 24 of order 1 to ana" in shop.run(reply)
    assert "no ticket" in shop.run(flags=["--approve", "1-5"], status=1)  # not asked for yet
    for _ in range(2):  # the second yes must not be taken for the next call
        assert "--approve 1-5" in shop.run(flags=["--approve", "1-4"])
        assert shop.refunds() == [(1, 24)]
    assert "One of two." in shop.run(hear("said no"), say("One of two."), flags=["--deny", "1-5"])
    messages = shop.model.requests[0]["messages"]
    assert messages[2]["reasoning_content"] == "It has to come back after the pause."
    assert [each["tool_call_id"] for each in messages[3:]] == ["call_1", "call_2", "call_3"]
    assert shop.refunds() == [(1, 24)]


def test_the_customer_is_the_one_who_asked_and_not_the_one_who_approves(shop):
    shop.run(call("refund", order_id=3, amount=80), flags=["--customer", "bo", "-q", "Refund."])
    shop.run(hear("Refunded 80"), say("Done."), flags=["--approve", "1-3", "--customer", "ana"])
    assert shop.refunds() == [(3, 80)]


def test_the_limit_is_checked_again_when_the_yes_arrives(shop):
    for _ in range(2):
        shop.run(call("refund", order_id=1, amount=24))
    shop.run(hear("Refunded 24"), say("Done."), flags=["--approve", "1-3"])
    shop.run(hear("Left to refund: 0"), say("No."), flags=["--approve", "2-3"])
    assert shop.refunds() == [(1, 24)]


def test_a_decision_cannot_be_changed(shop):
    shop.run(REFUND)
    shop.run(say("Sorry."), flags=["--deny", "1-3"])
    assert "answered with no" in shop.run(flags=["--approve", "1-3"], status=1)
    assert shop.refunds() == []


def test_the_same_approval_twice_pays_once_and_sends_no_second_request(shop):
    shop.run(REFUND)
    shop.run(say("Paid."), flags=["--approve", "1-3"])
    assert shop.run(flags=["--approve", "1-3"]).strip() == "Paid."
    assert shop.refunds() == [(1, 8)]


@pytest.mark.parametrize(
    "failure",
    [refusal("Busy.", 503), say(""), say("The total is 12", finish_reason="length")],
    ids=["refused", "empty", "cut"],
)
def test_after_a_failed_request_the_same_approval_continues(shop, failure):
    shop.run(REFUND)
    shop.run(failure, flags=["--approve", "1-3"], status=1)
    shop.run(hear("Refunded 8"), say("Paid."), flags=["--approve", "1-3"])
    assert shop.refunds() == [(1, 8)]


def test_a_process_that_dies_between_the_refund_and_its_result_pays_once(shop):
    shop.run(REFUND)
    shop.run(flags=["--approve", "1-3"], edit=(COMMITTED, "    os._exit(9)"), status=9)
    assert shop.refunds() == [(1, 8)] and shop.rows("SELECT MAX(position) FROM messages") == [(2,)]
    shop.run(hear("Refunded 8"), say("Paid."), flags=["--approve", "1-3"])
    assert shop.refunds() == [(1, 8)]


# Each process waits here until the other has loaded the history too, so that they really race.
MEET = """    open(f"ready-{os.getpid()}", "w").close()
    while sum(name.startswith("ready-") for name in os.listdir()) < 2:
        __import__("time").sleep(0.001)
"""
SLOW = "            __import__('time').sleep(0.3)\n"  # between the checks and the write


def race(shop, model, tickets):
    source = SOURCE.read_text("utf-8")
    begin, insert = '    ticket = context["ticket"]', '            db.execute("INSERT INTO refunds'
    changed = source.replace(begin, MEET + begin).replace(insert, SLOW + insert)
    assert MEET in changed and SLOW in changed

    def approve(ticket):
        return shop.start(model, "--approve", ticket, edit=(source, changed))

    with ThreadPoolExecutor(2) as pool:
        return sorted(pool.map(approve, tickets))


def test_the_same_approval_twice_at_once_pays_once(shop):
    shop.run(REFUND)
    with scripted(hear("Refunded 8"), say("Paid.")) as model:
        winner, loser = race(shop, model, ["1-3", "1-3"])
    assert winner[0] == 0 and "Paid." in winner[1]
    assert loser[0] == 1 and "Another process" in loser[1]
    assert shop.refunds() == [(1, 8)]


def test_two_tickets_at_once_cannot_refund_more_than_the_price(shop):
    for _ in range(2):
        shop.run(call("refund", order_id=1, amount=24))
    with scripted(say("One."), say("Two.")) as model:
        outputs = race(shop, model, ["1-3", "2-3"])
    assert sorted("Left to refund: 0" in output for _, output in outputs) == [False, True]
    assert shop.refunds() == [(1, 24)]


def test_the_step_limit_holds_for_the_whole_chat(shop):
    shop.run(*[call("get_order", order_id=1)] * 23, REFUND)
    assert "--deny 1-51" in shop.run(REFUND, flags=["--deny", "1-49"])
    assert "25 steps" in shop.run(flags=["--deny", "1-51"], status=1)


def test_a_locked_database_is_no_result_and_the_retry_pays_once(shop, monkeypatch):
    class Locked(sqlite3.Connection):
        def execute(self, sql, *values):
            if sql == "BEGIN IMMEDIATE":
                raise sqlite3.OperationalError("database is locked")
            return super().execute(sql, *values)

    shop.run(REFUND)
    with monkeypatch.context() as patch:
        patch.setattr("sqlite3.connect", lambda path, timeout: Locked(path))
        assert "locked" in shop.run(flags=["--approve", "1-3"], status=1)
    shop.run(hear("Refunded 8"), say("Paid."), flags=["--approve", "1-3"])
    assert shop.refunds() == [(1, 8)]


def test_an_argument_that_the_database_cannot_take_is_only_an_error_result(shop):
    shop.run(call("get_order", order_id=[1]), hear("Error:"), say("No."))


def test_bad_input_ends_in_a_message(shop):
    assert "usage:" in shop.run(flags=["-q", ""], status=2)
    (shop.folder / "notes.txt").write_text("Keep me. " * 50)
    assert "not a database" in shop.run(flags=["-q", "Hi", "--db", "notes.txt"], status=1)
    assert (shop.folder / "notes.txt").read_text() == "Keep me. " * 50


def test_a_database_of_format_1_opens(shop):
    dump = (SOURCE.parents[2] / "tests/data/shop-v1.sql").read_text("utf-8")
    with closing(sqlite3.connect(shop.folder / "shop.db")) as db:
        db.executescript(dump)
    shop.run(hear("Refunded 8"), say("Paid."), flags=["--approve", "1-3"])
    assert shop.refunds() == [(1, 8)]


def test_the_web_endpoint_trusts_only_the_login(tmp_path, monkeypatch):
    pytest.importorskip("flask")
    monkeypatch.chdir(tmp_path)
    shutil.copy(SOURCE, "support.py")
    with scripted(REFUND, hear("Refunded 8"), say("Paid.")) as model, importable(tmp_path):
        for name in ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]:
            monkeypatch.setenv(name, model.env[name])
        names = {"__name__": "shop"}
        exec(blocks(SOURCE.with_name("README.md"), "py")[0], names)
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
