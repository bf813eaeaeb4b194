"""Runs pytest from inside a test, as a reader would from a shell."""

import os
import re
import sys

from agent_tutor.host.start import Program
from tests.grader.harness import ROOT

SPECS = sorted(ROOT.glob("tests/test_ch0*.py"))


def run_pytest(*flags, cwd=ROOT, env=None):
    """Returns a CompletedProcess with text. `env` is added to ours, and may name an encoding."""
    # --sw keeps its place in the cache. Any other run leaves no cache behind.
    cache = ["-o", f"cache_dir={cwd / 'cache'}"] if "--sw" in flags else ["-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", *cache, "--assert=plain"]
    ours = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    for name in ["FORBID_SKIPS", "CI", "BUILD_NUMBER"]:  # in CI, pytest prints each failure twice
        ours.pop(name, None)
    ours["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests/grader/startup"), str(ROOT)])
    ours |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONIOENCODING": "utf-8", **(env or {})}
    done = Program([*command, *map(str, flags)], ours, cwd).run(capture=True)
    encoding = ours["PYTHONIOENCODING"] or "utf-8"
    done.stdout = done.stdout.decode(encoding).replace("\r\n", "\n")
    done.stderr = done.stderr.decode(encoding).replace("\r\n", "\n")
    return done


def grade(folder, source, *flags, chapter="ch03", env=None):
    """Runs the grader as a reader would, in the folder of their my_agent.py."""
    (folder / "my_agent.py").write_text(source, "utf-8")
    impl = [f"--chapter={chapter}", "--impl=python my_agent.py"]
    return run_pytest(*impl, *flags, cwd=folder, env=env)


def outcomes_in(output):
    """Each test and its verdict, from a run with -v."""
    return re.findall(r"(?m)^\S+::(test_.*) (PASSED|FAILED|NOT RUN|SKIPPED)", output)


def scores_in(output):
    """What the end of a run says of each stage, such as {"core": "11/11"}."""
    return dict(re.findall(r"(?m)^(\w+) .*  (\d+/\d+.*)$", output))
