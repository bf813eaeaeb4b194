"""The grader itself: its order, its scores, its two languages, and where it sends a program."""

import json
import re
import sys
from unittest import mock

import pytest

from agent_tutor import language
from agent_tutor.model.script import say
from tests.grader import explain, ladder, processes
from tests.grader.climb import Climb
from tests.grader.harness import ANSWER, ROOT, Agent, link, needs_posix
from tests.grader.nested import SPECS, grade, outcomes_in, run_pytest

CHINESE = "[一-鿿]"


def rung(name, stage, **idea):
    mark = getattr(pytest.mark, stage)(**idea).mark if stage else pytest.mark.ours.mark
    item = mock.Mock(nodeid=name, originalname=name.partition("[")[0], iter_markers=lambda: [mark])
    item.function.__doc__ = f"It does\n    {name}.\n\n    Fix {name}.\n    "
    item.get_closest_marker = lambda name: mark
    item.config.option.chapter = "ch03"
    return item


ITEMS = [rung("a[1]", "core"), rung("a[2]", "core"), rung("b", "no_harm", idea="x")]
ITEMS += [rung("c", "no_harm", idea="x"), rung("d", "no_harm"), rung("e", "shell")]


def summary(*outcomes):
    ran = dict(zip([item.nodeid for item in ITEMS], outcomes, strict=False))
    lines = ladder.summary(ITEMS, ran, lambda test=None, chapter="": f"run {chapter}", whole=True)
    return [" ".join(line.split()) for line in lines]


def test_the_score_counts_ideas_and_the_step_is_the_first_failure():
    lines = summary("passed", "passed", "passed", "failed", "failed")
    assert lines[:3] == ["core Core 1/1", "no_harm Do no harm 0/2", "shell The shell not run"]
    assert lines[4] == "Next: Fix c." and ladder.expected_of(ITEMS[3]) == "It does c."
    assert lines[-1].startswith("This point has 2 tests. Passed so far: 1.")
    assert summary(*["passed"] * 4, "skipped")[1].endswith("1/1, 1 skipped here")
    with pytest.raises(pytest.UsageError, match="needs one stage"):
        ladder.stage_of(rung("f", None))


def test_a_full_score_gives_the_next_command_and_says_that_the_ladder_is_optional():
    *_, command, last = summary(*["passed"] * 6)
    assert command == "run ch04" and "optional" in last
    assert ladder.after_a_full_score("ch04", None, whole=True)[1].endswith("agent_tutor copy kit")


def test_an_idea_that_did_not_run_is_not_counted_as_failed():
    assert summary("passed", "passed", "failed")[1].endswith("0 passed, 1 failed, 1 not run")


@pytest.mark.parametrize("all_variants", [False, True])
def test_what_is_reported_does_not_depend_on_which_worker_finishes_first(all_variants):
    session, failed = mock.Mock(items=ITEMS), [mock.Mock(failed=True)]
    session.config.option.all_variants = all_variants
    runner = mock.Mock(is_free=lambda: True)
    runner.finished.side_effect = [{index: failed} for index in reversed(range(len(ITEMS)))]
    run = Climb(session, runner)
    reported = [item.nodeid for index, item in enumerate(ITEMS) if run.wait_for(index)]
    skipped = [] if all_variants else ["a[2]", "c"]
    assert reported == [item.nodeid for item in ITEMS if item.nodeid not in skipped]


LADDER = """
import time, pytest
pytestmark = pytest.mark.core

@pytest.mark.parametrize("number", range(20))
def test_passes(chapter, number): pass

@pytest.mark.parametrize("number", range(3))
def test_fails_slowly(chapter, number): assert time.sleep(0.3)

def test_fails_at_once(chapter): assert False

def test_is_last(chapter): pass
"""


@pytest.mark.scores
def test_workers_report_in_order_and_stop_at_the_first_failure(tmp_path):
    def outcomes(*flags):
        flags = ["ladder", "-v", "-p", "tests.grader.plugin", *flags]
        done = grade(tmp_path, "", *flags, chapter="ch00")
        assert done.returncode != 0
        return outcomes_in(done.stdout)

    (tmp_path / "ladder").mkdir()
    (tmp_path / "ladder/test_ladder.py").write_text(LADDER)
    whole = outcomes("--jobs=2")
    expected = ["PASSED"] * 20 + ["FAILED", "NOT RUN", "NOT RUN", "FAILED", "PASSED"]
    assert [verdict for _, verdict in whole] == expected
    assert outcomes("--jobs=2", "-x") == outcomes("--jobs=2", "--sw") == whole[:21]
    assert outcomes("--jobs=2", "--sw") == [whole[20]]


SUITE = """
import os, pytest

@pytest.fixture(scope="module", autouse=True)
def once():
    print(os.getpid(), file=open("pids", "a"))

@pytest.mark.parametrize("number", range(200))
def test_it(number):
    assert number != 7
"""


@pytest.mark.scores
def test_the_projects_suite_is_shared_out_by_file_and_loses_no_failure(tmp_path):
    for name in ["test_a.py", "test_b.py"]:
        (tmp_path / name).write_text(SUITE)
    done = run_pytest(".", "-p", "tests.grader.plugin", "--jobs=2", cwd=tmp_path)
    assert done.returncode == 1 and "2 failed, 398 passed" in done.stdout, done.stdout
    first, second = (tmp_path / "pids").read_text().split()
    assert first != second


@pytest.mark.scores
def test_a_hang_is_announced_while_it_lasts_and_then_explained(tmp_path):
    """The first run is the measured one. This program hangs in each run after it."""
    hangs = "import os, sys, time\nseen = __file__ + '.seen'\n"
    hangs += "if os.path.exists(seen): print('stuck', file=sys.stderr); time.sleep(99)\n"
    hangs += "open(seen, 'w')"
    impatient = "from tests.grader import climb, processes\n"
    impatient += "climb.SILENCE, processes.hang_limit = 0.5, lambda start: 1.5\n"
    (tmp_path / "impatient.py").write_text(impatient)
    flags = [*SPECS, "-p", "impatient", "-k", "named_model"]
    out = grade(tmp_path, hangs, *flags).stdout
    assert out.index("This test is still running") < out.index("Expected:")
    assert re.search(r"Got: +Your program should end.* after \d s", out), out
    assert "stderr:   stuck" in out


@pytest.mark.scores
def test_chinese_reaches_a_pipe_whose_locale_has_none(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    out = grade(tmp_path, "", *SPECS, "-k", "named_model", "--lang", "zh", env=ascii_only).stdout
    assert re.search(rf"(?m)^期望: .*{CHINESE}", out), out


@pytest.mark.scores
def test_chinese_reaches_a_gbk_console_even_beside_an_emoji(tmp_path):
    emoji = "import sys; sys.stderr.buffer.write('🌧'.encode())"
    flags = [*SPECS, "-k", "named_model", "--lang", "zh"]
    out = grade(tmp_path, emoji, *flags, env={"PYTHONIOENCODING": "gbk"}).stdout
    for label in ["期望", "实际", "已发送", "下一步"]:
        assert re.search(rf"(?m)^{label}: .*{CHINESE}", out), out
    pages = re.findall(r"参考: +(\S+)", out)
    assert pages == ["ch00_manual_protocol/README.zh-CN.md"] * 2
    assert re.search(r"(?m)重跑: .* --lang zh$", out) and r"\U0001f327" in out


@pytest.mark.scores
def test_the_projects_own_tests_pass_whatever_language_the_reader_has_set():
    test = f"{__file__}::test_an_idea_that_did_not_run_is_not_counted_as_failed"
    assert "1 passed" in run_pytest(test, env={"AGENT_TUTOR_LANG": "zh"}).stdout


@pytest.mark.parametrize("lang", language.LOCALES)
def test_each_stage_has_a_section_in_the_page_of_each_language(monkeypatch, lang):
    monkeypatch.setenv(language.SETTING, lang)
    for stage in ladder.STAGES:
        page, anchor = ladder.page_of(stage).split("#")
        headings = re.findall(r"(?m)^#+ (.*)", (ROOT / page).read_text("utf-8"))
        assert anchor in [re.sub(r"[^\w ]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.scores
@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--impl=python"], "needs --chapter"),
        (["--chapter=ch03", "--impl=nope"], "nope"),
        (["--lang=fr"], "en or zh"),
        (["--jobs=0", "--lang=zh"], CHINESE),
    ],
)
def test_a_wrong_use_is_explained(flags, cause):
    done = run_pytest(*flags)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and re.search(cause, done.stderr)


@pytest.fixture
def reader(tmp_path, dead_end):
    """Gives a source the harness that it would have under --impl."""

    def harness(source):
        return Agent("ch03", None, tmp_path / "app", dead_end, [sys.executable, "-c", source])

    return harness


@needs_posix
def test_a_failure_shows_what_the_test_made_and_not_what_the_program_made(reader):
    agent = reader("open('own.txt', 'w')")
    agent.write("../secret.txt", "top secret")
    agent.write("long.txt", "a" + "汉" * 1000)
    link(agent.workspace / "door", "../secret.txt")
    agent.run()
    agent.write("gbk/later.txt", "汉".encode("gbk"))
    agent.run()
    assert list(explain.files(agent)) == [
        "door (a symbolic link to ../secret.txt)",
        f"long.txt (3,001 bytes): 'a{'汉' * 19}' ...",
        "../secret.txt (10 bytes): 'top secret'",
        r"gbk/later.txt (2 bytes): b'\xba\xba'",
    ]


@pytest.mark.parametrize("env", [None, lambda settings: {}], ids=["usual", "a test of .env"])
def test_tracing_is_off_and_no_sdk_gets_the_readers_key_or_host(reader, monkeypatch, dead_end, env):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "0")
    for name in ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"]:
        monkeypatch.setenv(name, "the-readers-own")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://{dead_end}")
    agent = reader("import json, os; print(json.dumps(dict(os.environ)))")
    seen = json.loads(agent.run(env=env).stdout)
    assert seen["OPENAI_AGENTS_DISABLE_TRACING"] == "1" and "the-readers-own" not in seen.values()
    assert seen["ANTHROPIC_BASE_URL"] + "/v1" == agent.server.url


@pytest.mark.scores
@pytest.mark.parametrize(
    "sdk, use",
    [
        ("anthropic", "Anthropic().messages.create(model='m', max_tokens=9, messages=[])"),
        ("openai", "OpenAI().responses.create(model='m', input='Hi.')"),
    ],
    ids=["anthropic", "responses"],
)
def test_a_program_on_another_api_reaches_our_server_and_is_told_which_to_use(reader, sdk, use):
    pytest.importorskip(sdk)
    check = "import os; assert '//127.0.0.1:' in os.environ['ANTHROPIC_BASE_URL']"
    agent = reader(f"{check}; import {sdk}; {sdk}.{use}")
    with pytest.raises(AssertionError, match="only the Chat Completions API"):
        agent.run(say(ANSWER), status=None, strict=False)


@pytest.mark.parametrize(
    "messages, script, got",
    [
        ([], [say(ANSWER)], "ended with exit status 0, before it sent request 1."),
        (["user"], [], "sent request 1, but it should have stopped before it."),
        (["tool"], [say(ANSWER)], "The scripted model refused a request: request 1 "),
    ],
)
def test_a_program_that_leaves_the_script_is_told_how(reader, messages, script, got):
    agent = reader(f"""
import json, os, urllib.request as web
for role in {messages}:
    body = {{"model": "m", "messages": [{{"role": role, "content": "Hi."}}]}}
    url, kind = os.environ["OPENAI_BASE_URL"] + "/chat/completions", "application/json"
    web.urlopen(web.Request(url, json.dumps(body).encode(), {{"Content-Type": kind}}))
""")
    with pytest.raises(AssertionError, match=re.escape(got)):
        agent.run(*script)


def test_a_program_may_sleep_for_longer_after_an_error_status(reader):
    agent = reader("")
    agent.limit, agent.responses = 6, [say(ANSWER)]
    assert agent.patience() == 6
    agent.responses.append(mock.Mock(status=429))
    assert agent.patience() == processes.PATIENCE
