"""`pytest --scores`: what docs/your-own-agent.md shows, from real runs of the grader."""

import re
import shlex
import signal
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_tutor import course, language
from tests.grader.harness import ROOT, needs_posix
from tests.grader.ladder import STAGES
from tests.grader.nested import outcomes_in, run_pytest, scores_in

pytestmark = pytest.mark.scores
PAGES = {"en": ROOT / "docs/your-own-agent.md", "zh": ROOT / "docs/your-own-agent.zh-CN.md"}
COLUMNS = {"ch03": "ch03", "ch04": "ch04", "kit": "ch04"}  # each program, and what it is graded as
# The tests in which a fork is most likely to differ: signals, terminals, encodings and settings.
SAMPLE = "locale or interrupt or dies_with or takes_none or proxy or env_shadow"


def grade(folder, name, *flags):
    """Grades a copy of one of our programs. The log is to read when a score is wrong."""
    course.write(course.files(name), folder / name)
    impl = ["--chapter", COLUMNS[name], f"--impl=python {name}/main.py"]
    flags = ["-v", "--all-variants", f"--basetemp={folder / 'tmp'}", *flags]
    output = run_pytest(ROOT / "tests", *impl, *flags, cwd=folder).stdout
    (folder / "run.log").write_text(output, "utf-8")
    return output


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Each run has one worker. They go side by side, so that a hang leaves no core idle."""
    flags = ["--jobs=1", "-k", "test_"]  # with -k, every failure is shown
    with ThreadPoolExecutor(len(COLUMNS)) as pool:
        runs = [pool.submit(grade, tmp_path_factory.mktemp(name), name, *flags) for name in COLUMNS]
    return {name: run.result() for name, run in zip(COLUMNS, runs, strict=True)}


@pytest.mark.parametrize("lang", PAGES)
def test_the_scores_in_the_docs_are_the_real_ones(outputs, lang):
    columns = [scores_in(output) for output in outputs.values()]
    rows = [[f"`{stage}`", *(column.get(stage, "-") for column in columns)] for stage in STAGES]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    is_there = table in PAGES[lang].read_text("utf-8")
    assert is_there, f"The table should be:\n{table}"


def test_the_kit_passes_every_test_of_ch03_and_of_ch04(outputs):
    verdicts = dict(outcomes_in(outputs["kit"]))
    assert set(verdicts.values()) == {"PASSED"}, outputs["kit"][-5000:]
    of_ch03 = {test.replace("[ch03", "[ch04") for test, _ in outcomes_in(outputs["ch03"])}
    assert of_ch03 and of_ch03 <= set(verdicts)


def test_every_failure_of_a_chapter_is_a_sentence(outputs):
    lines = re.findall(r"(?m)^Got: +(.*)", "".join(outputs.values()))
    assert len(lines) > 50
    assert [line for line in lines if re.match(r"assert|Assertion|The test could not", line)] == []


def test_real_processes_get_the_verdicts_that_forks_get(outputs, tmp_path):
    real = dict(outcomes_in(grade(tmp_path, "ch04", "--spawn", "-k", SAMPLE)))
    forks = dict(outcomes_in(outputs["ch04"]))
    assert set(real.values()) == {"PASSED", "FAILED"} and real == {
        test: forks[test] for test in real
    }


@needs_posix
def test_an_agent_gets_the_same_verdicts_on_signals_under_nohup(outputs, tmp_path):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        nohup = dict(outcomes_in(grade(tmp_path, "kit", "-k", "dies_with_the_agent")))
    finally:
        signal.signal(signal.SIGHUP, before)
    assert nohup and nohup.items() <= dict(outcomes_in(outputs["kit"])).items()


@pytest.mark.parametrize("lang", PAGES)
def test_the_first_task_is_the_one_on_the_page_and_the_hint_solves_it(tmp_path, monkeypatch, lang):
    def block(tag, text):
        blocks = re.findall(rf"(?ms)^```{tag}\n(.*?)^```", PAGES[lang].read_text("utf-8"))
        return next(block for block in blocks if text in block)

    monkeypatch.setenv(language.SETTING, lang)
    source = course.files("ch03")["main.py"].decode()
    (tmp_path / "my_agent.py").write_text(source, "utf-8")
    flags = [ROOT / "tests", *shlex.split(block("sh", "--impl"))[3:], "--jobs=1"]
    output = "".join(run_pytest(*flags, cwd=tmp_path).stdout.split())
    for line in re.split(r"(?m)^(?=\w+:)", block("console", "KeyError")):
        assert "".join(line.split()) in output

    hint = textwrap.indent(block("py", "FUNCTIONS"), " " * 8)
    source = source.replace("    try:\n", f"    try:\n{hint}", 1)
    (tmp_path / "my_agent.py").write_text(source, "utf-8")
    assert "1 passed" in run_pytest(*flags, "-k", "unknown_tool", cwd=tmp_path).stdout
