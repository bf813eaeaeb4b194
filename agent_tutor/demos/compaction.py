"""The demo of extras/compaction: a long task that stops ch03, and that compaction finishes."""

import re

from agent_tutor.language import N_, _
from agent_tutor.model.scene import Scene
from agent_tutor.model.script import Response, calls, say, tool_call
from agent_tutor.model.wire import JSON, dump, news, text_of

COUNT = N_("How many pancakes did I eat? Read day1.txt to day20.txt.")
WINDOW = 1500
_DAYS = 20
_EATEN = N_("Pancakes: {count}")
_TALLY = N_("{days} days, {total} pancakes")


def diary() -> dict[str, str]:
    """A file for each day. Only its first line matters; the rest fills the history."""
    filler = _("The queue was long, and the sauce was hot.") + "\n"
    return {
        f"day{day}.txt": _(_EATEN).format(count=day % 3 + 1) + "\n" + filler * 16
        for day in range(1, _DAYS + 1)
    }


def count_pancakes(request: JSON) -> Response:
    """Like a model, it knows only what the request holds: its last note, and the last result."""
    number = r"(\d+)"
    notes = re.findall(_(_TALLY).format(days=number, total=number), dump(request["messages"]))
    days, total = max(((int(days), int(total)) for days, total in notes), default=(0, 0))
    if "tools" not in request:  # it is asked for a summary
        tally = _(_TALLY).format(days=days, total=total)
        return say(_("Counted so far: {tally}.").format(tally=tally))
    if found := re.match(_(_EATEN).format(count=number), text_of(news(request)[-1])):
        days, total = days + 1, total + int(found[1])
    if days == _DAYS:
        return say(_("You ate {total} pancakes in {days} days.").format(days=days, total=total))
    read = tool_call("read_file", {"path": f"day{days + 1}.txt"})
    tally = _(_TALLY).format(days=days, total=total)
    return calls(read, content=_("So far: {tally}.").format(tally=tally))


def scenes() -> list[Scene]:
    return [
        Scene(
            "ch03",
            _("20 steps do not fit in a context window of {size} tokens").format(size=WINDOW),
            _(COUNT),
            [count_pancakes] * 50,
            files=diary(),
            window=WINDOW,
            status=1,
        ),
        Scene(
            "compaction",
            _("the same task and the same window, with compaction"),
            _(COUNT),
            [count_pancakes] * 50,
            files=diary(),
            flags=["--budget", "1200"],
            window=WINDOW,
        ),
    ]
