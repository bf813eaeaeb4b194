"""The run under --impl: tests go side by side, and are reported in the ladder's order."""

import contextlib
import os
import sys
import threading
import time

import pytest

from agent_tutor.language import _
from tests.grader import ladder
from tests.grader.workers import Here, Workers, show

TESTS_PER_WORKER = 10  # for fewer, a worker takes longer to start than it saves
SILENCE = 7  # seconds without output, before we say what we are waiting for


def climb(session):
    option = session.config.option
    jobs = min(option.jobs, len(session.items) // TESTS_PER_WORKER)
    debugging = option.usepdb or option.capture == "no"
    runner = Workers(session, jobs) if jobs > 1 and not debugging else Here(session)
    run = Climb(session, runner)
    with contextlib.closing(runner), run.never_silent(debugging):
        for index in range(len(session.items)):
            run.report(index, run.wait_for(index))
            if session.shouldfail or session.shouldstop:  # -x or --sw
                break
    return True


class Climb:
    def __init__(self, session, runner):
        self.items, self.runner, self.config = session.items, runner, session.config
        self.begun = 0  # each test before this index has begun, or will not run
        self.reports = {}  # by index
        self.first_failure = {}  # for each idea, the index
        self.awaited, self.since = self.items[0], time.monotonic()

    def idea(self, index):
        return ladder.stage_of(self.items[index]), ladder.idea_of(self.items[index])

    def is_needless(self, index):
        """One failure settles an idea's score, so the variants after it need not run."""
        failed_at = self.first_failure.get(self.idea(index), index)
        return failed_at < index and not self.config.option.all_variants

    def wait_for(self, index):
        """The test's reports. None for a needless test, even if a worker has run it meanwhile."""
        self.awaited, self.since = self.items[index], time.monotonic()
        while not self.is_needless(index):
            if index in self.reports:
                return self.reports[index]
            self.keep_the_runner_busy()
            for done, reports in self.runner.finished().items():
                self.reports[done] = reports
                if any(report.failed for report in reports):
                    earlier = self.first_failure.get(self.idea(done), done)
                    self.first_failure[self.idea(done)] = min(earlier, done)
        return None

    def keep_the_runner_busy(self):
        while self.runner.is_free() and self.begun < len(self.items):
            if not self.is_needless(self.begun):
                self.runner.begin([self.begun])
            self.begun += 1

    def report(self, index, reports):
        item = self.items[index]
        if index == 0 or ladder.stage_of(item) != ladder.stage_of(self.items[index - 1]):
            self.start_a_line(ladder.stage_of(item))
        show(item, reports or [not_run(item)])

    def start_a_line(self, stage):
        """pytest would start one for each file, and the ladder goes to and fro between files."""
        terminal = self.config.pluginmanager.get_plugin("terminalreporter")
        if terminal and self.config.option.verbose == 0:
            terminal.showfspath = False
            terminal.write(f"\n{stage:<10} ", flush=True)

    @contextlib.contextmanager
    def never_silent(self, debugging):
        ended = threading.Event()

        def watch():
            spoke = self.since
            while not ended.wait(0.25) and not debugging:
                if time.monotonic() - max(spoke, self.since) > SILENCE:
                    spoke = time.monotonic()
                    print(f"\n{self.waiting_line()}", end=" ", file=screen, flush=True)

        # While a test runs, pytest captures stdout. This copy still leads to the screen.
        encoding = sys.__stdout__.encoding
        with open(os.dup(1), "w", encoding=encoding, errors="backslashreplace") as screen:
            watcher = threading.Thread(target=watch, daemon=True)
            watcher.start()
            try:
                yield
            finally:
                ended.set()
                watcher.join()

    def waiting_line(self):
        line = _("This test is still running, after {seconds} s. It expects: {what}")
        seconds = round(time.monotonic() - self.since)
        return line.format(seconds=seconds, what=ladder.expected_of(self.awaited))


def not_run(item):
    reason = (str(item.path), 0, "an earlier variant failed")
    return pytest.TestReport(
        item.nodeid, item.location, {}, "skipped", reason, "call", not_run=True
    )
