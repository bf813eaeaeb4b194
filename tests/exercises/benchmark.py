"""Times the whole `check` command: python -m tests.exercises.benchmark [NAME ...]

Each exercise gets its right answer. ch03.3 also gets a loop with no limit, which is the slowest
answer, because the check has to watch 101 requests.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agent_tutor import course, exercises
from agent_tutor.exercises.exercise import Code
from tests.exercises.answers import answers_to

RUNS = 3


def seconds_for(exercise, answer, folder):
    given = answer.text(exercise)
    if isinstance(exercise, Code):
        Path(folder, "answer.py").write_bytes(given.encode())
        given = "answer.py"
    command = [sys.executable, "-m", "agent_tutor", "check", exercise.name, given]
    env = os.environ | {"PYTHONPATH": str(course.ROOT)}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True)
    assert done.returncode == (0 if answer.passes else 1), done
    return time.perf_counter() - start


def main(names):
    print(f"seconds, the median of {RUNS} runs")
    for exercise in map(exercises.find, names) if names else exercises.all_exercises():
        answers = answers_to(exercise)
        chosen = [next(answer for answer in answers if answer.passes)]
        chosen += [answer for answer in answers if answer.label == "has no step limit"]
        for answer in chosen:
            with tempfile.TemporaryDirectory() as folder:
                times = [seconds_for(exercise, answer, folder) for _run in range(RUNS)]
            print(f"{statistics.median(times):5.2f}  {exercise.name}, {answer.label}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
