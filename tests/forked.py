"""Starts one of our programs on a terminal, as a fork of a process that has the SDK imported."""

import multiprocessing
import os
import runpy
import signal
import sys


class Forked:
    """As much of subprocess.Popen as the tests use."""

    def __init__(self, *arguments):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["dotenv", "openai.resources.chat"])
        self.process = context.Process(target=become, args=arguments)
        self.process.start()
        self.pid, self.kill, self.wait = self.process.pid, self.process.kill, self.process.join

    def poll(self):
        self.returncode = self.process.exitcode
        return self.returncode


def become(argv, device, env, cwd):
    os.setsid()
    terminal = os.open(device, os.O_RDWR)  # the first that a session opens becomes its own
    for number, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
        os.dup2(terminal, number)
        setattr(sys, name, os.fdopen(number, mode, 1, "utf-8", closefd=False))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv, sys.path[:0] = argv, [os.path.dirname(argv[0]), *env["PYTHONPATH"].split(os.pathsep)]
    runpy.run_path(argv[0], run_name="__main__")
