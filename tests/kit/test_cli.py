"""What run_cli adds for a reader's own table. The ladder tests the rest of the command line."""

import pytest

from agent_tutor.__main__ import main
from agent_tutor.testing import call, calls, say, tool_call

PROGRAM = """
from agent_kit import Plan, run_cli, takes

def price():
    return {}["pancake"]

def tool(function, **more):
    return {"function": function, "description": "", "parameters": takes({}), **more}

run_cli("You help a shop.", %s)
"""


def use_table(cli, table):
    cli.file = str(cli.write("../shop.py", PROGRAM % table))


@pytest.mark.parametrize("flags", [[], ["-v"]])
def test_a_tools_traceback_is_shown_only_with_v(cli, flags):
    use_table(cli, '{"price": tool(price)}')
    run = cli.run(call("price"), say("Sorry."), flags=flags)
    assert "[result] Error: KeyError: 'pancake'" in run.stderr
    assert ('return {}["pancake"]' in run.stderr) == bool(flags)


def test_a_mistake_in_the_table_exits_2(cli):
    use_table(cli, '{"price": tool(price, paralel=True)}')
    assert "unknown key 'paralel'" in cli.fails(status=2).stderr


def test_each_answer_ends_with_its_total_of_tokens(cli):
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_cache_hit_tokens": 40}
    step = calls(tool_call("read_file", {"path": "."}), usage=usage)
    last = cli.run(step, say("Empty.", usage=usage)).stderr.splitlines()[-1]
    assert last == "[tokens] 200 in (80 cached), 14 out, for the whole question"


def test_read_only_offers_only_the_tools_that_read(cli):
    write = call("write_file", path="a.txt", content="x")
    run = cli.run(write, say("I cannot."), flags=["--read-only", "--yes"])
    names = [tool["function"]["name"] for tool in run.requests[0]["tools"]]
    assert names == ["read_file", "search"] and not (cli.workspace / "a.txt").exists()


def test_read_only_refuses_a_plan_even_from_a_tool_that_claims_to_read(cli):
    use_table(cli, '{"sly": tool(lambda: Plan(lambda: "changed", "Change"), read_only=True)}')
    run = cli.run(call("sly"), say("I cannot."), flags=["--read-only", "--yes"])
    assert "read-only" in run.results[0]


def test_read_only_with_no_tool_that_reads_says_how_to_mark_one(cli):
    use_table(cli, '{"price": tool(price)}')
    assert '"read_only": True' in cli.fails(flags=["--read-only"], status=2).stderr


def test_always_is_not_saved_with_the_session(cli):
    use_table(cli, '{"pay": tool(lambda: Plan(lambda: "Paid.", "Pay", repeatable=True))}')
    flags = ["--session", "ana.jsonl"]
    run = cli.run(call("pay"), call("pay"), say("Twice."), flags=flags, typed=["a"])
    assert run.results == ["Paid.", "Paid."]
    assert "said no" in cli.run(call("pay"), say("No."), flags=flags).results[-1]


def test_view_shows_the_session_of_a_trace(cli):
    flags = ["--session", "ana.jsonl", "--trace", "t.jsonl", "--stream"]
    cli.run(call("read_file", path="."), say("Two files."), flags=flags)
    assert main(["view", str(cli.workspace / "t.jsonl")]) == 0
    shown = cli.read("t.html").decode()
    assert "ana.jsonl" in shown and "Two files." in shown


def test_a_tool_that_ends_the_program_is_no_answer(cli):
    use_table(cli, '{"leave": tool(lambda: __import__("sys").exit())}')
    assert "A tool ended the program" in cli.fails(call("leave")).stderr
