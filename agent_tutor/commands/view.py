"""The `view` command. timeline.py decides what is on the page; this file writes it as HTML."""

import argparse
import base64
import hashlib
import html
import json
from datetime import datetime
from pathlib import Path
from string import Template

from agent_tutor import language
from agent_tutor.commands import view_cost
from agent_tutor.course import PACKAGE
from agent_tutor.host.console import escape, show
from agent_tutor.host.traces import read_trace
from agent_tutor.language import N_, _
from agent_tutor.model import formats
from agent_tutor.model.cost import Cost, Prices, costs, total
from agent_tutor.model.errors import BadInput
from agent_tutor.model.timeline import Arrow, Step, seconds_in, timeline
from agent_tutor.model.wire import JSON, dig

_HELP = N_("""Turn a --trace file into one HTML page that works offline.

It shows who sent what to whom, and the tokens of each step. The page holds
everything that the trace holds, including the files that were read.

examples:
  agent-tutor demo ch03 --trace run.jsonl
  agent-tutor view run.jsonl -o run.html
  agent-tutor view run.jsonl --prices 1,0.1,5   with made-up prices; use your provider's
""")
STAND_INS = {"scripted-model": N_("scripted replies"), "you": N_("replies typed in play")}
_WORDS = {  # for view.html
    "steps_label": N_("Steps"),
    "legend": N_("Tokens in, for each request:"),
    "legend_old": N_("repeated"),
    "legend_new": N_("new"),
    "legend_bad": N_("step with an error"),
    "reader": N_("Reader"),
    "program": N_("Program"),
    "model": N_("Model"),
    "tools": N_("Tools"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", type=Path, help=_("a file that --trace wrote"))
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=_("where the page goes; default: the trace's name, with .html"),
    )
    parser.add_argument(
        "--prices",
        type=view_cost.parse_prices,
        metavar="IN,CACHED,OUT",
        help=_("show the money too, from the prices of a million tokens"),
    )


def main(args: argparse.Namespace) -> int:
    exchanges, damaged = read_trace(args.trace)
    output = args.output or args.trace.with_suffix(".html")
    if output.exists() and (output.samefile(args.trace) or output.suffix.lower() != ".html"):
        message = _("the page would replace {file}. Choose another name with -o.")
        raise BadInput(message.format(file=output))
    output.write_bytes(page(args.trace.name, exchanges, damaged, args.prices).encode())
    spent = costs(exchanges)
    show(view_cost.in_words(total(spent), args.prices))
    show("\n".join(view_cost.notes(spent, args.prices)))
    show(_("Wrote {file}. Open it in a browser.").format(file=output))
    return 0


def page(
    title: str, exchanges: list[JSON], damaged: list[int], prices: Prices | None = None
) -> str:
    steps = timeline(exchanges)
    spent = [step.cost for step in steps]
    largest = max(1, *(cost.tokens_in for cost in spent))
    script = asset("view.js")
    lost = _("Could not read all of line {lines}.").format(lines=", ".join(map(str, damaged)))
    names = list(dict.fromkeys(map(formats.format_of, exchanges)))
    apis = [] if names == [formats.CHAT] else [f"{formats.CODECS[n].TITLE} API" for n in names]
    sections = [
        _subagent_banner(steps, index) + section(index + 1, step, largest, prices)
        for index, step in enumerate(steps)
    ]
    return Template(asset("view.html")).substitute(
        {name: text(_(words)) for name, words in _WORDS.items()},
        language=language.LOCALES[language.current()].replace("_", "-"),
        title=text(title),
        summary=text(" · ".join([*apis, summary(steps)])),
        lost=lost if damaged else "",
        bars="".join(bar(number, step, largest) for number, step in enumerate(steps, 1)),
        costs=view_cost.table(spent, prices),
        steps="\n".join(sections),
        data=pack(exchanges),
        style=asset("view.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def asset(name: str) -> str:
    return (PACKAGE / "commands/page" / name).read_text("utf-8")


def text(value: str) -> str:
    return html.escape(escape(value.replace("\r\n", "\n")))


def duration(steps: list[Step]) -> list[str]:
    """How long the model took, if the trace says so."""
    known = [each for step in steps if (each := seconds_in(step.exchange, "seconds")) is not None]
    return [_("{seconds:.2f} s").format(seconds=sum(known))] if known else []


def clock(step: Step) -> list[str]:
    try:
        return [datetime.fromisoformat(step.exchange["time"]).isoformat(" ", "seconds")]
    except (KeyError, TypeError, ValueError):
        return []


def _model_of(exchange: JSON) -> str:
    """A program may ask for a real model by name, and still have got our scripted replies."""
    asked_for = str(exchange["request"].get("model"))
    is_scripted = dig(exchange, "response", "model") == "scripted-model"
    return "scripted-model" if is_scripted and asked_for not in STAND_INS else asked_for


def summary(steps: list[Step]) -> str:
    models = dict.fromkeys(_model_of(step.exchange) for step in steps)
    estimated = _("{replies}, tokens estimated")
    names = [
        estimated.format(replies=_(STAND_INS[model])) if model in STAND_INS else model
        for model in models
    ]
    errors = sum(arrow.error for step in steps for arrow in step.arrows)
    counts = _("steps: {steps} · errors: {errors}").format(steps=len(steps), errors=errors)
    return " · ".join([", ".join(names), counts, *duration(steps)])


def shares(cost: Cost, largest: int) -> str:
    old, new = cost.repeated / largest, (cost.tokens_in - cost.repeated) / largest
    return f'style="--old:{old:.1%};--new:{new:.1%}"'


def bar(number: int, step: Step, largest: int) -> str:
    kind = "bar error" if any(arrow.error for arrow in step.arrows) else "bar"
    if step.caller is not None:
        kind += " subagent"
    link = (
        f'href="#step-{number}" title="{_step_name(number)}: {view_cost.in_words(step.cost, None)}"'
    )
    return f'<a class="{kind}" {link} {shares(step.cost, largest)}><i></i><b></b></a>'


def _step_name(number: int) -> str:
    return _("Step {number}").format(number=number)


def _banner(words: str) -> str:
    return f'<p class="restart">{text(words)}</p>'


def _subagent_banner(steps: list[Step], index: int) -> str:
    """Where the page passes from a conversation to its subagent's, or back."""
    step, previous = steps[index], steps[max(index - 1, 0)]
    if step.conversation == previous.conversation:
        return ""
    number = step.conversation
    if any(each.conversation == number for each in steps[:index]):
        is_mixed = step.caller is not None or previous.caller is not None
        return (
            _banner(_("Conversation {number} goes on.").format(number=number)) if is_mixed else ""
        )
    if step.caller is None:
        return ""
    words = _("Conversation {number} starts: a subagent with a new history, called in step {step}.")
    return _banner(words.format(number=number, step=step.caller + 1))


def section(number: int, step: Step, largest: int, prices: Prices | None) -> str:
    banners = ""
    if step.restarted:
        banners += _banner(_("A new run, or the last question was dropped"))
    if step.shrank:
        banners += _banner(_("The history shrank: old messages were shortened or summarised"))
    if step.new_prompt:
        banners += _banner(_("The system prompt changed"))
    kind = badge = ""
    if step.caller is not None:
        kind = ' class="subagent"'
        words = _("subagent · conversation {number}").format(number=step.conversation)
        badge = f'<span class="badge">{words}</span>'
    if session := step.exchange.get("session"):
        words = _("session {name}").format(name=text(str(session)))
        badge += f'<span class="badge session">{words}</span>'
    facts = [view_cost.in_words(step.cost, prices), *duration([step]), *clock(step)]
    return f"""{banners}<section id="step-{number}"{kind}>
<header><h2>{_step_name(number)}</h2>{badge}\
<span class="meter" {shares(step.cost, largest)}><i></i><b></b></span>
<span>{" · ".join(facts)}</span></header>
<div class="flow">{"".join(map(row, step.arrows))}</div>
<details class="raw" data-step="{number - 1}"><summary>{_("Raw JSON")}</summary>\
<pre></pre></details>
</section>"""


def row(arrow: Arrow) -> str:
    body = f"<pre>{text(arrow.text)}</pre>" if arrow.text else ""
    lines = arrow.text.rstrip().split("\n")
    if len(lines) > 6 or len(arrow.text) > 500:  # fold it, and show only its start
        start = text("\n".join(lines[:3])[:240])
        more = _("all {count:,} characters").format(count=len(arrow.text))
        folded = f"<summary><pre>{start} …</pre><span>{more}</span></summary>"
        body = f'<details class="long">{folded}{body}</details>'
    id = f" <code>{text(arrow.id)}</code>" if arrow.id else ""
    kind = f"arrow {arrow.route}{' error' if arrow.error else ''}"
    return f'<div class="{kind}"><p>{text(arrow.label)}{id}</p>{body}</div>'


def pack(exchanges: list[JSON]) -> str:
    """The raw JSON, with each message stored once: a long run repeats them hundreds of times."""
    pool: dict[str, int] = {}
    packed = []
    for exchange in exchanges:
        request, key = dict(exchange["request"]), formats.history_key(exchange)
        if isinstance(request[key], list):
            request[key] = [pool.setdefault(json.dumps(each), len(pool)) for each in request[key]]
        packed.append({**exchange, "request": request})
    data = {"messages": [json.loads(message) for message in pool], "exchanges": packed}
    strict = json.loads(json.dumps(data), parse_constant=str)  # a browser cannot parse NaN
    return json.dumps(strict).replace("<", "\\u003c")
