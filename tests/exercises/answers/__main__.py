"""Prints [{lang, exercise, label, answer, verdict}]. Each verdict is for the seed 0."""

import dataclasses
import json
import sys

from agent_tutor import language
from agent_tutor.exercises import all_exercises
from agent_tutor.exercises.judge import judge
from tests.exercises.answers import answers_to

rows = []
for lang in sys.argv[1:] or language.LOCALES:
    language.use(lang)
    for exercise in all_exercises():
        for answer in answers_to(exercise):
            text = answer.text(exercise)
            verdict = dataclasses.asdict(judge(exercise, text, seed=0))
            row = {"lang": lang, "exercise": exercise.name, "label": answer.label}
            rows.append(row | {"answer": text, "verdict": verdict})
print(json.dumps(rows))
