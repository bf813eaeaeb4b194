"""The demo of extras/subagent: one task, without a subagent and with one."""

from agent_tutor.language import _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import Response, Step, call, hear, say, tokens
from agent_tutor.model.wire import JSON

_SOLD = {"day1.txt": 12, "day2.txt": 31, "day3.txt": 20}


def _answer_with_size(request: JSON) -> Response:
    """The figures are those of the request that the program has really sent."""
    text = _("Day 2 was the best. (My history has {count} messages, about {tokens} tokens.)")
    return say(text.format(count=len(request["messages"]), tokens=tokens(request["messages"])))


def scenes() -> list[Scene]:
    question = _("Which day sold the most pancakes? See day1.txt to day3.txt.")
    notes = _("The queue was long, and the sauce was hot.") + "\n"
    files = {name: f"sold: {count}\n" + notes * 60 for name, count in _SOLD.items()}
    reading: list[Step] = []
    for name, count in _SOLD.items():
        reading += [call("read_file", path=name), hear(f"sold: {count}")]

    found = _("day2.txt, with 31 pancakes.")
    task = _("Read day1.txt to day3.txt, and say which sold the most.")
    alone = Scene(
        "ch03",
        _("every file that was read stays in the history"),
        question,
        [*reading, _answer_with_size],
        files=files,
    )
    helped = Scene(
        "subagent",
        _("a subagent reads the files, and only its answer comes back"),
        question,
        [call("delegate", task=task), *reading, say(found), hear(found), _answer_with_size],
        files=files,
    )
    return [alone, helped]
