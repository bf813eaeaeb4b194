"""Turn a --trace file into one HTML page that works offline.

The page holds all that the trace holds, including the files that were read.

example:
  agent-tutor demo ch03 --trace run.jsonl
  agent-tutor view run.jsonl -o run.html
"""

import argparse
import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template

from agent_tutor.console import BadInput, escape, show
from agent_tutor.launch import PACKAGE
from agent_tutor.timeline import Arrow, Step, timeline
from agent_tutor.traces import read_trace
from agent_tutor.wire import JSON, dig, dump

STAND_INS = {"scripted-model": "scripted replies", "you": "replies typed in play"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", type=Path, help="a file that --trace wrote")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: TRACE as .html")


def main(args: argparse.Namespace) -> int:
    exchanges, damaged = read_trace(args.trace)
    output = args.output or args.trace.with_suffix(".html")
    if output.exists() and (output.samefile(args.trace) or output.suffix.lower() != ".html"):
        raise BadInput(f"the page would replace {output}. Choose another name with -o.")
    output.write_bytes(page(args.trace.name, exchanges, damaged).encode())
    show(f"Wrote {output}. Open it in a browser.")
    return 0


def page(title: str, exchanges: list[JSON], damaged: list[int]) -> str:
    steps = timeline(exchanges)
    largest = max(size(step.exchange["request"]) for step in steps)
    script = asset("view.js")
    lost = f"Could not read all of line {', '.join(map(str, damaged))}." if damaged else ""
    return Template(asset("view.html")).substitute(
        title=text(title),
        summary=text(summary(steps)),
        lost=lost,
        bars="".join(bar(number, step, largest) for number, step in enumerate(steps, 1)),
        steps="\n".join(section(number, step, largest) for number, step in enumerate(steps, 1)),
        data=pack(exchanges),
        style=asset("view.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def asset(name: str) -> str:
    return (PACKAGE / "page" / name).read_text("utf-8")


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
    return f"{sent} tokens in, {received} out · {total('.2f', 'seconds')} s"


def summary(steps: list[Step]) -> str:
    models = dict.fromkeys(str(step.exchange["request"].get("model")) for step in steps)
    names = [f"{STAND_INS[m]}, tokens estimated" if m in STAND_INS else m for m in models]
    errors = sum(arrow.error for step in steps for arrow in step.arrows)
    return f"{', '.join(names)} · steps: {len(steps)} · errors: {errors} · {cost(steps)}"


def size(request: JSON, count: int | None = None) -> int:
    """Characters in the tools and the first `count` messages."""
    return len(dump([request.get("tools"), request["messages"][:count]])) if count != 0 else 0


def shares(step: Step, largest: int) -> str:
    old, whole = size(step.exchange["request"], step.repeated), size(step.exchange["request"])
    return f'style="--old:{old / largest:.1%};--new:{(whole - old) / largest:.1%}"'


def bar(number: int, step: Step, largest: int) -> str:
    kind = "bar error" if any(arrow.error for arrow in step.arrows) else "bar"
    link = f'href="#step-{number}" title="Step {number}: {cost([step])}"'
    return f'<a class="{kind}" {link} {shares(step, largest)}><i></i><b></b></a>'


def section(number: int, step: Step, largest: int) -> str:
    turn = "A new run, or the last question was dropped" if step.restarted else ""
    turn = "The history shrank: old messages were blanked or summarised" if step.shrank else turn
    return f"""{turn and f'<p class="restart">{turn}</p>'}<section id="step-{number}">
<header><h2>Step {number}</h2><span class="meter" {shares(step, largest)}><i></i><b></b></span>
<span>{cost([step])}</span></header>
<div class="flow">{"".join(map(row, step.arrows))}</div>
<details class="raw" data-step="{number - 1}"><summary>Raw JSON</summary><pre></pre></details>
</section>"""


def row(arrow: Arrow) -> str:
    body = f"<pre>{text(arrow.text)}</pre>" if arrow.text else ""
    lines = arrow.text.rstrip().split("\n")
    if len(lines) > 6 or len(arrow.text) > 500:
        start = text("\n".join(lines[:3])[:240])
        more = f"<span>all {len(arrow.text):,} characters</span>"
        body = (
            f'<details class="long"><summary><pre>{start} …</pre>{more}</summary>{body}</details>'
        )
    id = f" <code>{text(arrow.id)}</code>" if arrow.id else ""
    kind = f"arrow {arrow.route}{' error' if arrow.error else ''}"
    return f'<div class="{kind}"><p>{text(arrow.label)}{id}</p>{body}</div>'


def pack(exchanges: list[JSON]) -> str:
    """The raw JSON, with each message stored once: a long run repeats them hundreds of times."""
    pool: dict[str, int] = {}
    packed = []
    for exchange in exchanges:
        request = exchange["request"]
        numbers = [pool.setdefault(json.dumps(m), len(pool)) for m in request["messages"]]
        packed.append({**exchange, "request": {**request, "messages": numbers}})
    data = {"messages": [json.loads(message) for message in pool], "exchanges": packed}
    strict = json.loads(json.dumps(data), parse_constant=str)  # a browser cannot parse NaN
    return json.dumps(strict).replace("<", "\\u003c")
