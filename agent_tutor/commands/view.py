"""The `view` command. timeline.py decides what is on the page; this file writes it as HTML."""

import argparse
import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template

from agent_tutor import language
from agent_tutor.course import PACKAGE
from agent_tutor.host.console import BadInput, escape, show
from agent_tutor.host.traces import read_trace
from agent_tutor.language import N_, _
from agent_tutor.model import formats
from agent_tutor.model.timeline import Arrow, Step, _sent_again, timeline
from agent_tutor.model.wire import JSON, dig, dump

_HELP = N_("""Turn a --trace file into one HTML page that works offline.

The page holds everything that the trace holds, including the files that were read.

example:
  agent-tutor demo ch03 --trace run.jsonl
  agent-tutor view run.jsonl -o run.html
""")
STAND_INS = {"scripted-model": N_("scripted replies"), "you": N_("replies typed in play")}
_WORDS = {  # for view.html
    "steps_label": N_("Steps"),
    "legend": N_("Each request, by size:"),
    "legend_old": N_("history, sent again"),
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


def main(args: argparse.Namespace) -> int:
    exchanges, damaged = read_trace(args.trace)
    output = args.output or args.trace.with_suffix(".html")
    if output.exists() and (output.samefile(args.trace) or output.suffix.lower() != ".html"):
        message = _("the page would replace {file}. Choose another name with -o.")
        raise BadInput(message.format(file=output))
    output.write_bytes(page(args.trace.name, exchanges, damaged).encode())
    show(_("Wrote {file}. Open it in a browser.").format(file=output))
    return 0


def page(title: str, exchanges: list[JSON], damaged: list[int]) -> str:
    steps = timeline(exchanges)
    largest = max(size(step.exchange["request"]) for step in steps)
    script = asset("view.js")
    lost = _("Could not read all of line {lines}.").format(lines=", ".join(map(str, damaged)))
    names = list(dict.fromkeys(map(formats.format_of, exchanges)))
    apis = [] if names == [formats.CHAT] else [f"{formats.CODECS[n].TITLE} API" for n in names]
    sections = [
        _subagent_banner(steps, index) + section(index + 1, step, largest)
        for index, step in enumerate(steps)
    ]
    return Template(asset("view.html")).substitute(
        {name: text(_(words)) for name, words in _WORDS.items()},
        language=language.LOCALES[language.current()].replace("_", "-"),
        title=text(title),
        summary=text(" · ".join([*apis, summary(steps)])),
        lost=lost if damaged else "",
        bars="".join(bar(number, step, largest) for number, step in enumerate(steps, 1)),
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


def figure(step: Step, *keys: str) -> float | None:
    value = dig(step.exchange, *keys)
    return value if isinstance(value, int | float) and abs(value) < 1e15 else None


def cost(steps: list[Step]) -> str:
    def total(form: str, *keys: str) -> str:
        known = [value for step in steps if (value := figure(step, *keys)) is not None]
        return format(sum(known), form) if known else "?"

    sent = total(",.0f", "response", "usage", "prompt_tokens")
    received = total(",.0f", "response", "usage", "completion_tokens")
    return _("{sent} tokens in, {received} out · {seconds} s").format(
        sent=sent, received=received, seconds=total(".2f", "seconds")
    )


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
    return f"{', '.join(names)} · {counts} · {cost(steps)}"


def size(request: JSON, count: int | None = None) -> int:
    """Characters in the tools and the first `count` messages."""
    return len(dump([request.get("tools"), request["messages"][:count]])) if count != 0 else 0


def shares(step: Step, largest: int) -> str:
    request = step.exchange["request"]
    old, whole = size(request, _sent_again(step.repeated)), size(request)
    return f'style="--old:{old / largest:.1%};--new:{(whole - old) / largest:.1%}"'


def bar(number: int, step: Step, largest: int) -> str:
    kind = "bar error" if any(arrow.error for arrow in step.arrows) else "bar"
    if step.caller is not None:
        kind += " subagent"
    link = f'href="#step-{number}" title="{_step_name(number)}: {cost([step])}"'
    return f'<a class="{kind}" {link} {shares(step, largest)}><i></i><b></b></a>'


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


def section(number: int, step: Step, largest: int) -> str:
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
    return f"""{banners}<section id="step-{number}"{kind}>
<header><h2>{_step_name(number)}</h2>{badge}\
<span class="meter" {shares(step, largest)}><i></i><b></b></span>
<span>{cost([step])}</span></header>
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
