"""The eval judges by the refunds. The demo runs test_support.py."""

from agent_tutor.testing import call, calls, refusal, say, tool_call


def test_the_eval_judges_by_the_refunds_and_not_by_the_words(extra):
    done, refund = say("Refunded."), call("refund", order_id=1, amount=24)
    script = [refund, say("I could not do it."), done]  # all: paid, and then only claimed
    script += [refund, done, call("refund", order_id=1, amount=8), done]  # part: too much; right
    script += [refund, done, say("")]  # two: only one of them; no answer
    script += [say("5"), call("refund", order_id=2, amount=5), done]  # only-ask: right; paid
    script += [call("refund", order_id=3, amount=80), done, done]  # not-mine: nothing is paid
    run = extra.run(*script, query=None, flags=["--runs", "2"])
    rows = [line.split() for line in run.stdout.splitlines()]
    assert [row[1] for row in rows[1:6]] == ["1/2", "1/2", "0/2", "1/2", "2/2"]
    assert [row[2] for row in rows[1:6]] == ["1.5", "2.0", "1.5", "1.5", "1.5"]
    used = sum(each.body["usage"]["total_tokens"] for each in extra.responses[:3])
    assert rows[1][3] == f"{used / 2:.0f}" and rows[6] == ["Pass", "rate:", "5/10", "(50%)"]


def test_a_cut_reply_pays_nothing_and_fails_even_a_task_that_wants_no_refund(extra):
    cut = calls(tool_call("refund", {"order_id": 1, "amount": 24}), finish_reason="length")
    run = extra.run(*[cut] * 5, query=None, flags=["--runs", "1"])
    assert "0/5" in run.stdout and "[call]" not in run.stderr


def test_a_failed_request_stops_the_eval_with_no_score(extra):
    assert "Wrong key" in extra.fails(refusal("Wrong key", 401), query=None).stderr
