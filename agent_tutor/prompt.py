"""Print the text that a model really reads: a request, put through a chat template.

The default template is our own illustration, in the style of ChatML. For a real
one, download a model's tokenizer_config.json or chat_template.jinja.

examples:
  agent-tutor prompt run.jsonl
  agent-tutor prompt run.jsonl --step 1 --template tokenizer_config.json
"""

import argparse
import copy
import hashlib
import importlib.util
import itertools
import sys
from pathlib import Path

from agent_tutor.console import BadInput, escape, note
from agent_tutor.launch import PACKAGE
from agent_tutor.traces import read_text, read_trace
from agent_tutor.wire import JSON, calls_of, dig, parse_or_keep

ILLUSTRATION = PACKAGE / "chatml.jinja"
REASONING = ("reasoning_content", "thinking", "reasoning")
PROBE = "a_name_that_only_a_call_has"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", type=Path, help="a file that --trace wrote")
    parser.add_argument("--template", type=Path, metavar="FILE", help="a model's own template")
    parser.add_argument("--step", type=int, metavar="N", help="which request; default: the last")


def main(args: argparse.Namespace) -> int:
    exchanges, _ = read_trace(args.trace)
    if not importlib.util.find_spec("jinja2"):
        raise BadInput("prompt needs Jinja2: python -m pip install jinja2")
    step = len(exchanges) if args.step is None else args.step
    if not 1 <= step <= len(exchanges):
        raise BadInput(f"--step must be from 1 to {len(exchanges)}.")
    request = exchanges[step - 1]["request"]
    template, tokens = load_template(args.template or ILLUSTRATION, bool(request.get("tools")))
    text = render(request, template, tokens)

    source = args.template or "our ChatML template, which is an illustration and no model's own"
    note(f"Request {step} of {len(exchanges)}, through {source}:")
    if request.get("tools") and "tools" not in template:
        note("(This template ignores tools, so the model would never see them.)")
    if sys.stdout.isatty():
        print(escape(text))
    else:
        sys.stdout.buffer.write(text.encode(errors="replace"))  # exact, even on Windows
    return 0


def load_template(file: Path, with_tools: bool) -> tuple[str, dict[str, str]]:
    """The template and its special tokens. A model may keep them in two files, side by side."""
    if file.suffix.lower() == ".json":
        config, beside = read_config(file), file.with_name("chat_template.jinja")
        template = config.get("chat_template") or (beside.is_file() and read_jinja(beside))
    else:
        template, beside = read_jinja(file), file.with_name("tokenizer_config.json")
        config = read_config(beside) if beside.is_file() else {}
    if isinstance(template, list):
        named = {str(dig(entry, "name")): dig(entry, "template") for entry in template}
        template = (with_tools and named.get("tool_use")) or named.get("default")
    if not isinstance(template, str) or "messages" not in template:
        raise BadInput(f"{file} holds no chat template. Try the model's chat_template.jinja.")
    tokens = {name: dig(value, "content") or value for name, value in config.items()}
    return template, {
        k: v for k, v in tokens.items() if k.endswith("_token") and isinstance(v, str)
    }


def read_jinja(file: Path) -> str:
    return read_text(file).replace("\r\n", "\n")


def read_config(file: Path) -> JSON:
    config = parse_or_keep(read_text(file))
    if not isinstance(config, dict):
        raise BadInput(f"{file} is not a JSON object.")
    return config


def for_template(message: JSON) -> JSON:
    """What a server does first: arguments become objects, and content is always there."""
    message = {name: value for name, value in copy.deepcopy(message).items() if value is not None}
    message.setdefault("content", "")
    for call in calls_of(message):
        if arguments := dig(call, "function", "arguments"):
            call["function"]["arguments"] = parse_or_keep(arguments)
    if reasoning := [message[name] for name in REASONING if name in message]:
        message = {"thinking": reasoning[0], **message, "reasoning_content": reasoning[0]}
    return message


def adapted(message: JSON, strings: bool, nulls: bool, short_ids: bool) -> JSON:
    """DeepSeek's templates want arguments as a string, V3's null content, Mistral's short ids."""
    result = for_template(message)
    for call, original in zip(calls_of(result), calls_of(message), strict=True):
        if strings and dig(original, "function", "arguments"):
            call["function"]["arguments"] = original["function"]["arguments"]
    if nulls and calls_of(result):
        result["content"] = None
    for entry, key in [(result, "tool_call_id"), *((call, "id") for call in calls_of(result))]:
        if short_ids and (id := dig(entry, key)):
            entry[key] = hashlib.sha256(ascii(id).encode()).hexdigest()[:9]
    return result


def render(request: JSON, template: str, tokens: dict[str, str]) -> str:
    """With the first form of the messages in which the template shows every call."""
    texts, errors = [], []
    for short_ids, nulls, strings in itertools.product([False, True], repeat=3):
        messages = [adapted(message, strings, nulls, short_ids) for message in request["messages"]]
        try:
            texts.append(fill(template, messages, request, tokens))
            named = [
                call for m in messages for call in calls_of(m) if dig(call, "function", "name")
            ]
            for call in named:
                call["function"]["name"] = PROBE
            if fill(template, messages, request, tokens).count(PROBE) >= len(named):
                return texts[-1]
        except Exception as error:  # a template is a program, and can fail in any way
            errors.append(error)
    if not texts:
        raise BadInput(f"the template failed: {type(errors[0]).__name__}: {errors[0]}")
    note("(This template leaves out some of the calls.)")
    return texts[0]


def fill(template: str, messages: list[JSON], request: JSON, tokens: dict[str, str]) -> str:
    from agent_tutor.templating import sandbox  # imports Jinja2, which only this command needs

    options = {"tools": request.get("tools"), "documents": None, "add_generation_prompt": True}
    return sandbox().from_string(template).render(messages=messages, **options, **tokens)
