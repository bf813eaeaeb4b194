"""python -m tests.exercises.answers LANG PROGRAM, such as `zh ch03`.

Prints [{lang, exercise, label, answer, verdict}]. Each verdict is for the seed 0.
"""

import dataclasses
import json
import sys

from agent_tutor import language
from agent_tutor.exercises import exercises_of
from agent_tutor.exercises.judge import judge
from tests.exercises.answers import answers_to

lang, program = sys.argv[1:]
language.use(lang)
rows = []
for exercise in exercises_of(program):
    for answer in answers_to(exercise):
        text = answer.text(exercise)
        verdict = dataclasses.asdict(judge(exercise, text, seed=0))
        row = {"lang": lang, "exercise": exercise.name, "label": answer.label}
        rows.append(row | {"answer": text, "verdict": verdict})
print(json.dumps(rows))
