"""view: a trace becomes a page, and text in the trace stays text."""

import html
import os
import re
import shutil
import subprocess

import pytest

from agent_tutor.host.server import refusal
from agent_tutor.host.traces import read_trace
from agent_tutor.model.markup import is_call_as_text
from agent_tutor.model.timeline import timeline
from tests.grader.harness import PATIENCE, ROOT
from tests.tutor.runs import as_lines, exchanges_for, from_a_provider

HOSTILE = '</pre></script><!--<script>document.title = "owned"</script><img src=x> $title \u2028'
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture
def view(tutor, tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "run.jsonl").write_bytes(text.encode(encoding))
        tutor("view", "run.jsonl")
        return (tmp_path / "run.html").read_text("utf-8")

    return run


def test_each_call_is_joined_to_its_result_by_the_mended_id():
    first, second = exchanges_for(["Error: no"])
    first["response"]["choices"][0]["message"]["tool_calls"] = [{"id": "", "function": {}}]
    second["request"]["messages"].insert(3, {"role": "tool", "tool_call_id": "x", "content": "?"})
    one, two = timeline([first, second])
    call, result = one.arrows[-2:]
    assert (call.id, result.id, result.text, result.error) == ("id0", "id0", "Error: no", True)
    assert (one.repeated, two.repeated, two.arrows[-1].text) == (0, 3, "好的")
    assert two.arrows[0].label.startswith("5 messages, 2 sent again")


def test_a_refusal_and_a_new_run_are_marked():
    exchanges = exchanges_for(["a"])
    exchanges[1]["response"] = refusal("Too long.").body
    steps = timeline(exchanges + exchanges[:1])
    assert steps[1].arrows[-1].error and "Too long." in steps[1].arrows[-1].text
    assert [step.restarted for step in steps] == [False, False, True]
    assert steps[2].arrows[-1].label == "no result was sent"


def test_the_page_has_the_totals_and_says_that_replies_were_scripted(view):
    page = view(as_lines(exchanges_for(["a", "Error: b"])), "utf-16")
    assert "scripted replies" in page and "errors: 1 · 1.50 s" in page
    assert "<th>Total</th><td>≈600</td><td>≈300</td><td>≈21</td></tr>" in page


def test_a_providers_counts_are_no_estimate_and_prices_give_the_money(tutor, tmp_path):
    exchanges = from_a_provider(exchanges_for(["a"]), prompt_cache_hit_tokens=64)
    (tmp_path / "t").write_text(as_lines(exchanges), "utf-8")
    out = tutor("view", "t", "--prices", "1000，100, 2000").out
    assert out.startswith("300 tokens in (≈100 repeated), 14 out · cost 0.212800\n")
    total = "<td>300</td><td>≈100</td><td>128</td><td>14</td><td>0.212800</td>"
    assert total in (tmp_path / "t.html").read_text("utf-8")


@pytest.mark.parametrize("prices", ["1,2", "1,2,3,4", "1,-2,3", "1,nan,3", "1,2,inf", "$1,2,3"])
def test_prices_that_make_no_sense_are_refused(tutor, capsys, prices):
    with pytest.raises(SystemExit):
        tutor("view", "t", "--prices", prices)
    assert "three prices" in capsys.readouterr().err


def test_the_clock_the_session_and_a_tools_duration_are_shown(view):
    first, second = exchanges_for(["a"])
    first |= {"time": "2026-12-01T09:30:05.250+08:00", "session": "<ana>"}
    second |= {"time": 5, "tool_seconds": {"id0": 1.234}, "failure": "disconnect"}
    page = view(as_lines([first, second]))
    assert "2026-12-01 09:30:05+08:00" in page and "session &lt;ana&gt;" in page
    assert "result · 1.23 s" in page and "never ended: disconnect" in page


def test_another_users_session_is_no_subagent():
    ana, bo = exchanges_for(["a"]), exchanges_for([])
    bo[0]["request"]["messages"] = [{"role": "user", "content": "Hello, I am Bo."}]
    assert timeline([ana[0], bo[0], ana[1]])[1].caller == 0
    assert timeline([ana[0], bo[0] | {"session": "bo"}, ana[1]])[1].caller is None


def test_a_torn_line_loses_only_itself_even_if_a_later_run_appended_to_it(view):
    text = as_lines(exchanges_for(["a", "b"]))
    assert view(text[:-40]).count("<section") == 2
    page = view(text[:-40] + text)
    assert page.count("<section") == 5 and "line 3" in page


@pytest.mark.parametrize(
    "response", [None, "<html>", {"choices": [{"message": {"tool_calls": [3]}}]}]
)
def test_an_odd_response_is_still_shown(view, response):
    exchange = {"request": {"messages": [{}], "tools": 3}, "response": response, "seconds": "x"}
    assert 'error"' in view(as_lines([exchange]))


def test_200_steps_do_not_repeat_the_history_200_times(view):
    text = as_lines(exchanges_for(["x" * 300] * 199))
    page = view(text)
    assert page.count("<section") == 200 and len(page) < len(text) / 10


def test_the_trace_is_never_overwritten(tutor, view, tmp_path):
    view(text := as_lines(exchanges_for([])))
    tutor("view", "run.jsonl", "-o", "./run.jsonl", status=2)
    shutil.copy(tmp_path / "run.jsonl", tmp_path / "other.jsonl")
    tutor("view", "other.jsonl", "-o", "run.jsonl", status=2)
    assert (tmp_path / "run.jsonl").read_text("utf-8") == text


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_in_a_browser_text_stays_text_and_raw_json_opens(view, tmp_path):
    page = view(as_lines(exchanges_for([HOSTILE])))
    opened = tmp_path / "opened.html"
    opened.write_text(page.replace('<details class="raw"', '<details open class="raw"'), "utf-8")
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --disable-quic --virtual-time-budget=1000 --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    command = [CHROMIUM, *flags.split(), offline, f"--user-data-dir={tmp_path}/c", opened.as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=PATIENCE).stdout.decode()
    assert "<title>run.jsonl" in dom and "<img" not in dom
    assert html.escape(HOSTILE, quote=False) in dom
    raw = re.findall(r"Raw JSON</summary><pre>(.*?)</pre>", dom, re.DOTALL)
    assert '"tool_call_id": "id0"' in raw[1] and "读一下" in raw[1]


def test_a_call_that_came_as_text_is_an_error(view):
    assert "errors: 1" in view(
        (ROOT / "tests/data/replays/grand-name.call-as-text.jsonl").read_text("utf-8")
    )


CALL = '{"name": "read_file", "arguments": {"path": "a"}}'


@pytest.mark.parametrize(
    "text, is_call",
    [
        (f"Let me look.\n<tool_call>{CALL}</tool_call>", True),
        ('[{"arguments": {"path": "MENU.md"}, "name": "read_file"}]', True),
        ("<function=read_file>\n<parameter=path>a</parameter>", True),
        (f"The model writes <tool_call>{CALL}</tool_call>, and the server parses it.", False),
        ("See <https://example.test/tool_calls> for the name read_file", False),
        (f"It looks like this:\n> <tool_call>{CALL}", False),
        (f"Like this: ``<tool_call>{CALL}``", False),
        ('{"name": "nightly-build", "parameters": {}}', False),
        (f"<tool_call>{CALL}</think>It costs 8", False),
    ],
)
def test_what_is_a_call_in_text(text, is_call):
    assert is_call_as_text(text, ["read_file"]) == is_call


def test_a_trace_of_format_version_1_opens_whole(view):
    page = view((ROOT / "tests/data/replays/grand-name.jsonl").read_text("utf-8"))
    assert "steps: 2 · errors: 0" in page and "Keeps count" in page


def test_a_message_that_is_sent_again_is_held_once(tmp_path):
    (tmp_path / "t").write_text(as_lines(exchanges_for(["a", "b"])), "utf-8")
    _, second, third = (
        exchange["request"]["messages"] for exchange in read_trace(tmp_path / "t")[0]
    )
    assert second[3] is third[3]


def test_it_shows_where_the_history_shrank_and_still_joins_calls_to_results(
    tutor, quick_chapters, tmp_path
):
    tutor("demo", "compaction", "--trace", "t.jsonl")
    steps = timeline(read_trace(tmp_path / "t.jsonl")[0])
    [start] = [index for index, step in enumerate(steps) if step.restarted]
    assert not any(step.shrank for step in steps[: start + 4]) and steps[start + 4].shrank
    assert not any(arrow.error for step in steps[start:] for arrow in step.arrows)
    tutor("view", "t.jsonl")
    assert "The history shrank" in (tmp_path / "t.html").read_text("utf-8")
