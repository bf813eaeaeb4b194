"""What the kit costs, beside a bare SDK loop. Needs Linux, and 1 GB of temporary disk.

python -m scripts.benchmark
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agent_kit import Session
from agent_kit.session import FINISHED, STARTED
from agent_tutor.course import ROOT
from agent_tutor.host import launch, start
from agent_tutor.host.server import serving
from agent_tutor.model.response import Response
from agent_tutor.model.script import calls, say, tool_call
from agent_tutor.model.wire import JSON

ROUNDS = 21
BARE = [sys.executable, str(Path(__file__).with_name("bare_loop.py"))]
KIT = [*launch.command("kit"), "-q", "Go.", "--yes", "--max-steps", "999"]


def run(command: list[str], folder: Path, wanted: list[JSON]) -> JSON:
    """Play one call per step. The server checks nothing, so that its time is not in the figures."""
    replies = iter([*map(calls, wanted), say("Done.")])
    arrivals, last = [], {}

    def respond(request: JSON) -> Response:
        arrivals.append(time.perf_counter())
        last.update(request)
        return next(replies)

    with serving(respond) as server:
        settings = server.settings() | {"AGENT_SHELL": "bash", "no_proxy": "*"}
        env = start.environment(settings, guarded=True)
        quiet = subprocess.DEVNULL
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=quiet, stderr=quiet)
        peak = megabytes(process)
    if last["messages"][-1]["content"].startswith("Error:"):
        sys.exit(f"The call failed, so there is nothing to measure: {last['messages'][-1]}")
    return {
        "first": arrivals[0] - started,
        "step": (arrivals[-1] - arrivals[0]) / len(wanted),
        "megabytes": peak,
        "request": last,
    }


def megabytes(process: subprocess.Popen[bytes]) -> float:
    """Wait for it, and return its peak memory."""
    if sys.platform == "win32":
        sys.exit(__doc__)
    else:
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{process.args!r} failed, so there is nothing to measure.")
        return usage.ru_maxrss * 1024 / 1e6


def reads(count: int) -> list[JSON]:
    return [tool_call("read_file", {"path": "small.txt"}, id=f"c{n}") for n in range(count)]


def report(name: str, figure: str, value: float, aim: float) -> bool:
    print(f"{name:<32} {figure:<44} aim {aim:g}: {'met' if value <= aim else 'MISSED'}")
    return value <= aim


def compare(name: str, folder: Path, steps: int, key: str, aim: float) -> bool:
    # Taking turns spreads any drift in the machine's speed over both.
    our_times, bare_times = [], []
    for _ in range(ROUNDS):
        our_times.append(run(KIT, folder, reads(steps))[key])
        bare_times.append(run(BARE, folder, reads(steps))[key])
    ours = statistics.median(our_times) * 1000
    bare = statistics.median(bare_times) * 1000
    return report(name, f"{ours:.1f} ms / bare {bare:.1f} ms = {ours / bare:.2f}", ours / bare, aim)


def main(folder: Path) -> bool:
    (folder / "small.txt").write_text("a line of text\n" * 60)
    met = [
        compare("time to the first request", folder, 1, "first", 1.10),
        compare("time per step, 20 steps", folder, 20, "step", 1.25),
        compare("time per step, 200 steps", folder, 200, "step", 1.25),
        measure_prompt(folder),
        *measure_session(folder),
        measure_search(folder),
        *measure_floods(folder),
        *measure_changes(folder),
        measure_view(folder),
    ]
    return all(met)


def measure_prompt(folder: Path) -> bool:
    request = run(KIT, folder, reads(1))["request"]
    tools = json.dumps(request["tools"], separators=(",", ":"))
    size = len((request["messages"][0]["content"] + tools).encode())
    return report("system prompt and schemas", f"{size} bytes", size, 2400)


def measure_session(folder: Path) -> list[bool]:
    """In linear time, four times the messages take four times as long. The square would be 16."""
    short = [time_session(folder, 500) for _ in range(5)]
    long = [time_session(folder, 2000) for _ in range(5)]
    met = []
    for key in ["save", "open"]:
        few = statistics.median(each[key] for each in short) * 1000
        many = statistics.median(each[key] for each in long) * 1000
        figure = f"{many:.1f} ms / for 500 {few:.1f} ms = {many / few:.1f}"
        met.append(report(f"{key} 2,000 messages", figure, many / few, 5))
    return met


def time_session(folder: Path, messages: int) -> dict[str, float]:
    """Save questions of four messages each, as the agent does, and then open the file."""
    file = folder / "session.jsonl"
    file.unlink(missing_ok=True)
    session = Session(file)
    started = time.perf_counter()
    for call in reads(messages // 4):
        with session.turn():
            session.ask("What is in small.txt?")
            session.add({"role": "assistant", "tool_calls": [call]})
            session.mark(call["id"], STARTED)
            session.mark(call["id"], FINISHED)
            session.add_result(call["id"], "a line of text\n" * 60)
            session.add({"role": "assistant", "content": "Some lines of text."})
    saved = time.perf_counter()
    if len(Session(file).messages) != messages:
        sys.exit("The session has lost messages.")
    return {"save": saved - started, "open": time.perf_counter() - saved}


def measure_search(folder: Path) -> bool:
    project = folder / "project"
    for number in range(10_000):
        file = project / f"package{number // 100}" / f"module{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("total = total + price\n" * 200 + f"NAME = 'needle {number % 1000}.'\n")

    search = tool_call("search", {"text": "needle 7."}, id="c")
    our_times, grep_times = [], []
    for _ in range(5):
        found = run(KIT, project, [search])
        our_times.append(found["step"])
        started = time.perf_counter()
        lines = subprocess.check_output(["grep", "-rnF", "needle 7.", "."], cwd=project)
        grep_times.append(time.perf_counter() - started)
        if found["request"]["messages"][-1]["content"].count("needle") != lines.count(b"needle"):
            sys.exit("search and grep found different lines.")
    ours, grep = statistics.median(our_times), statistics.median(grep_times)
    figure = f"{ours:.2f} s / grep -r {grep:.2f} s = {ours / grep:.1f}"
    return report("search, 10,000 files (44 MB)", figure, ours, 1)


def measure_floods(folder: Path) -> list[bool]:
    met = []
    with (folder / "big.log").open("wb") as log:
        for _ in range(1000):
            log.write((b"x" * 99 + b"\n") * 10_000)
    for name, tool, arguments in [
        ("peak, last page of a 1 GB file", "read_file", {"path": "big.log", "offset": 9_999_990}),
        ("peak, `yes` for 5 s", "bash", {"command": "yes", "timeout": 5}),
    ]:
        peak = run(KIT, folder, [tool_call(tool, arguments, id="c")])["megabytes"]
        met.append(report(name, f"{peak:.0f} MB", peak, 80))
    return met


def measure_changes(folder: Path) -> list[bool]:
    met = []
    # The emoji makes Python spend four bytes on every character of the file.
    for name, unit, old in [
        ("peak, edit in 10 MB of lines", "x\n", "甲：1"),
        ("peak, the same by looking alike", "x\n", "甲:1"),
        ("peak, edit in one 10 MB line", "xx", "甲：1"),
    ]:
        with (folder / "big.txt").open("w", encoding="utf-8") as file:
            file.writelines([unit * 2_499_000, "😀甲：1", unit * 2_499_000])
        edit = {"path": "big.txt", "old_text": old, "new_text": "乙"}
        peak = run(KIT, folder, [tool_call("edit_file", edit, id="c")])["megabytes"]
        met.append(report(name, f"{peak:.0f} MB", peak, 200))
    old = "".join(f"line {n} 0\n" for n in range(10_000))
    new = "".join(f"line {n} {n % 2}\n" for n in range(10_000))
    (folder / "lines.txt").write_text(old)
    edit = {"path": "lines.txt", "old_text": old, "new_text": new}
    seconds = run(KIT, folder, [tool_call("edit_file", edit, id="c")])["step"]
    return [*met, report("preview, 5,000 of 10,000 lines", f"{seconds:.2f} s", seconds, 1)]


def measure_view(folder: Path) -> bool:
    (folder / "small.txt").write_text("a line of text.\n" * 256)
    run([*KIT, "--trace", "long.jsonl"], folder, reads(200))
    command = [sys.executable, "-m", "agent_tutor", "view", str(folder / "long.jsonl")]
    peak = megabytes(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL))
    size = (folder / "long.jsonl").stat().st_size / 1e6
    return report(
        "peak, view of 200 steps", f"{peak:.0f} MB, for a trace of {size:.0f} MB", peak, 150
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(Path(temporary)) else 1)
