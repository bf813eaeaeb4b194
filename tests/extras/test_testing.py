"""The tests that a reader copies must be able to fail, and the eval must judge by the database."""

import shutil
import sys

import pytest

from agent_tutor.host.launch import EXTRAS
from agent_tutor.host.start import Program
from agent_tutor.testing import call, refusal, say
from tests.grader.harness import ROOT, clean_environment

FOLDER = EXTRAS["testing"]
# What the lesson breaks, and the tests that then fail.
BREAKS = {
    "nothing": ("", "", []),
    "no approval": ('if row["decision"] != "yes":', "if False:", ["a_no_pays_nothing"]),
    "another price": ("'1 soy milk', 5", "'1 soy milk', 6", ["a_recorded_run"]),
}


def test_it_tests_the_support_agent_itself():
    assert (FOLDER / "support.py").read_bytes() == (EXTRAS["support"] / "main.py").read_bytes()


@pytest.mark.parametrize("name", BREAKS)
def test_a_copy_of_the_tests_notices_a_fault(name, tmp_path, dead_end):
    old, new, failing = BREAKS[name]
    copy = shutil.copytree(FOLDER, tmp_path / "my_testing")
    source = (copy / "support.py").read_text("utf-8")
    (copy / "support.py").write_text(source.replace(old, new), "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider"]
    env = clean_environment(dead_end, ROOT) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = Program(command, env, copy).run(capture=True)
    output = done.stdout.decode()
    assert done.returncode == len(failing) == output.count("FAILED"), output
    assert all(f"::test_{each}" in output for each in failing)


def test_the_eval_judges_by_the_database_and_not_by_the_words(extra):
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


def test_a_failed_request_stops_the_eval_with_no_score(extra):
    assert "Wrong key" in extra.fails(refusal("Wrong key", 401), query=None).stderr
