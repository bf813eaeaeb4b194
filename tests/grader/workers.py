"""Runs tests in other pytest processes, and hands back their reports. It needs no plugin."""

import _thread
import contextlib
import itertools
import multiprocessing
import multiprocessing.connection
import os
import queue
import shutil
import signal
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from agent_tutor.language import _


def run_by_file(session, count):
    """The project's own suite: each worker takes the next file, and each file is shown whole."""
    items = session.items
    by_file = itertools.groupby(range(len(items)), lambda index: items[index].path)
    files = [list(indexes) for path, indexes in by_file]
    with contextlib.closing(Workers(session, count)) as workers:
        while (files or workers.running) and not (session.shouldfail or session.shouldstop):
            while files and workers.is_free():
                workers.begin(files.pop(0))
            for index, reports in workers.finished().items():
                show(items[index], reports)
    return True


def show(item, reports):
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)


def reports_of(items):
    """Runs the tests and shows nothing. After the last, only the session's fixtures stay set up."""
    for item, after in zip(items, [*items[1:], items[0].session], strict=True):
        reports = [run_phase(item, "setup")]
        if reports[0].passed:
            reports.append(run_phase(item, "call"))
        yield [*reports, run_phase(item, "teardown", nextitem=after)]
        item.funcargs = None  # so that what the test made can be freed


def run_phase(item, when, **more):
    hook = getattr(item.ihook, f"pytest_runtest_{when}")
    stops = (KeyboardInterrupt, pytest.exit.Exception)
    call = pytest.CallInfo.from_call(lambda: hook(item=item, **more), when, reraise=stops)
    report = item.ihook.pytest_runtest_makereport(item=item, call=call)
    if report.failed:  # for --pdb
        item.ihook.pytest_exception_interact(node=item, call=call, report=report)
    return report


class Here:
    """Like Workers, but this process runs each test itself."""

    def __init__(self, session):
        self.items, self.running = session.items, []

    def is_free(self):
        return not self.running

    def begin(self, indexes):
        self.running = indexes

    def finished(self):
        indexes, self.running = self.running, []
        reports = reports_of([self.items[index] for index in indexes])
        return dict(zip(indexes, reports, strict=True))

    def close(self):
        pass


class Workers:
    """Each collects the same tests from the same command line, and runs the ones it is given."""

    def __init__(self, session, count):
        self.config, self.items = session.config, session.items
        self.processes, self.running = {}, {}  # both by connection
        context = multiprocessing.get_context("spawn")
        self.folder, self.keep_the_logs = Path(tempfile.mkdtemp(prefix="grader-")), False
        arguments = [str(word) for word in self.config.invocation_params.args]
        for number in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=work, args=(theirs, arguments, self.folder, number))
            process.start()
            theirs.close()
            self.processes[ours] = process

    def is_free(self):
        return len(self.running) < len(self.processes)

    def begin(self, indexes):
        connection = next(each for each in self.processes if each not in self.running)
        self.running[connection] = indexes
        with contextlib.suppress(OSError):  # finished() reports a worker that has ended
            connection.send([self.items[index].nodeid for index in indexes])

    def finished(self):
        """Waits for at least one worker. Returns the reports of each test, by its index."""
        load, done = self.config.hook.pytest_report_from_serializable, {}
        for connection in multiprocessing.connection.wait(list(self.running)):
            try:
                tests = connection.recv()
            except (EOFError, OSError):
                self.keep_the_logs = True
                message = _("A test process ended early. Try --jobs 1. Its log is in {folder}")
                pytest.exit(message.format(folder=self.folder), pytest.ExitCode.INTERNAL_ERROR)
            for index, reports in zip(self.running.pop(connection), tests, strict=True):
                done[index] = [load(config=self.config, data=data) for data in reports]
        return done

    def close(self):
        for connection in self.processes:
            connection.close()
        for process in self.processes.values():
            process.join(5)
            process.kill()
        if not self.keep_the_logs:
            shutil.rmtree(self.folder, ignore_errors=True)


def work(connection, arguments, temporary, number):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # `&` hands down "ignore"
    with open(temporary / f"worker-{number}.log", "w", encoding="utf-8") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        sys.stdout = sys.stderr = log  # on Windows, the old ones can only write to a console
        pytest.main(arguments, plugins=[Worker(connection, temporary / str(number))])
    os._exit(0)  # the reader is waiting, and Python's own shutdown is slow


class Worker:
    """A plugin that takes the place of pytest's loop over the tests."""

    def __init__(self, connection, temporary):
        self.connection, self.temporary = connection, temporary

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config):
        """The choice of tests, and each file that a run leaves, are up to the first process."""
        config.workerinput = {}  # pytest's own plugins know a worker by this
        config.option.basetemp = str(self.temporary)
        for name in ["lf", "stepwise", "stepwise_skip", "stepwise_reset", "cacheclear"]:
            setattr(config.option, name, False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        config, items = session.config, {item.nodeid: item for item in session.items}
        dump, wanted = config.hook.pytest_report_to_serializable, queue.SimpleQueue()
        threading.Thread(target=self.listen, args=(wanted,), daemon=True).start()
        while nodeids := wanted.get():
            tests = []
            for reports in reports_of([items[nodeid] for nodeid in nodeids]):
                tests.append([dump(config=config, report=report) for report in reports])
            self.connection.send(tests)
        return True

    def listen(self, wanted):
        """When the first process hangs up, stop as Ctrl-C would: that ends the program too."""
        with contextlib.suppress(EOFError, OSError):
            while True:
                wanted.put(self.connection.recv())
        _thread.interrupt_main()
        wanted.put(None)
