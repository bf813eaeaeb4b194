"""The `prompt` command."""

import argparse
import copy
import hashlib
import importlib.util
import itertools
import sys
from pathlib import Path

from agent_tutor.course import PACKAGE
from agent_tutor.host.console import BadInput, escape, note
from agent_tutor.host.traces import read_text, read_trace
from agent_tutor.language import N_, _
from agent_tutor.model import formats
from agent_tutor.model.wire import JSON, calls_of, dig, parse_or_keep

_HELP = N_("""Print the text that a model really reads: a request, put through a chat template.

The default template is our own example, in the style of ChatML. For a real one,
download a model's tokenizer_config.json or chat_template.jinja.
It works on Chat Completions requests only, not on Responses or Anthropic's Messages.

examples:
  agent-tutor prompt run.jsonl
  agent-tutor prompt run.jsonl --step 1 --template tokenizer_config.json
""")
ILLUSTRATION = PACKAGE / "commands/chatml.jinja"
REASONING = ("reasoning_content", "thinking", "reasoning")
PROBE = "a_name_that_only_a_call_has"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", type=Path, help=_("a file that --trace wrote"))
    parser.add_argument("--template", type=Path, metavar="FILE", help=_("a model's own template"))
    parser.add_argument("--step", type=int, metavar="N", help=_("which request; default: the last"))


def main(args: argparse.Namespace) -> int:
    exchanges = read_trace(args.trace)[0]
    step = len(exchanges) if args.step is None else args.step
    request = _request_of(exchanges, step)
    if not importlib.util.find_spec("jinja2"):
        raise BadInput(_("prompt needs Jinja2: python -m pip install jinja2"))
    template, tokens = load_template(args.template or ILLUSTRATION, bool(request.get("tools")))
    text = render(request, template, tokens)

    source = args.template or _("our ChatML template, which is an illustration and no model's own")
    heading = _("Request {step} of {count}, through {source}:")
    note(heading.format(step=step, count=len(exchanges), source=source))
    if request.get("tools") and "tools" not in template:
        note(_("(This template ignores tools, so the model would never see them.)"))
    if sys.stdout.isatty():
        print(escape(text))
    else:
        sys.stdout.buffer.write(text.encode(errors="replace"))  # exact, even on Windows
    return 0


def _request_of(exchanges: list[JSON], step: int) -> JSON:
    if not 1 <= step <= len(exchanges):
        raise BadInput(_("--step must be from 1 to {count}.").format(count=len(exchanges)))
    name = formats.format_of(exchanges[step - 1])
    if name != formats.CHAT:
        message = _(
            "request {step} uses the {api} API, and chat templates are written for Chat "
            "Completions. prompt cannot show Responses or Anthropic's Messages; view can."
        )
        raise BadInput(message.format(step=step, api=formats.CODECS[name].TITLE))
    request: JSON = exchanges[step - 1]["request"]
    return request


def load_template(file: Path, with_tools: bool) -> tuple[str, dict[str, str]]:
    """The template and its special tokens. A model may keep them in two files, side by side."""
    if file.suffix.lower() == ".json":
        config, beside = read_config(file), file.with_name("chat_template.jinja")
        template = config.get("chat_template")
        if not template and beside.is_file():
            template = read_jinja(beside)
    else:
        template, beside = read_jinja(file), file.with_name("tokenizer_config.json")
        config = read_config(beside) if beside.is_file() else {}
    if isinstance(template, list):  # several templates, each with a name
        named = {str(dig(entry, "name")): dig(entry, "template") for entry in template}
        template = named.get("tool_use") if with_tools else None
        template = template or named.get("default")
    if not isinstance(template, str) or "messages" not in template:
        message = _("{file} holds no chat template. Try the model's chat_template.jinja.")
        raise BadInput(message.format(file=file))
    return template, _special_tokens(config)


def _special_tokens(config: JSON) -> dict[str, str]:
    """Such as bos_token. Each is text, or an object that has the text as its "content"."""
    tokens = {}
    for name, value in config.items():
        text = dig(value, "content") or value
        if name.endswith("_token") and isinstance(text, str):
            tokens[name] = text
    return tokens


def read_jinja(file: Path) -> str:
    return read_text(file).replace("\r\n", "\n")


def read_config(file: Path) -> JSON:
    config = parse_or_keep(read_text(file))
    if not isinstance(config, dict):
        raise BadInput(_("{file} is not a JSON object.").format(file=file))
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
    if short_ids:
        _shorten_id(result, "tool_call_id")
        for call in calls_of(result):
            _shorten_id(call, "id")
    return result


def _shorten_id(entry: JSON, key: str) -> None:
    """To nine characters. A call and its result still get the same id."""
    if id := dig(entry, key):
        entry[key] = hashlib.sha256(ascii(id).encode()).hexdigest()[:9]


def render(request: JSON, template: str, tokens: dict[str, str]) -> str:
    """Try each form of the messages, and take the first in which the template shows every call."""
    texts, errors = [], []
    for short_ids, nulls, strings in itertools.product([False, True], repeat=3):
        messages = [adapted(message, strings, nulls, short_ids) for message in request["messages"]]
        try:
            texts.append(fill(template, messages, request, tokens))
            count = _rename_calls(messages)
            if fill(template, messages, request, tokens).count(PROBE) >= count:
                return texts[-1]
        except Exception as error:  # a template is a program, and can fail in any way
            errors.append(f"{type(error).__name__}: {error}")
    if not texts:
        raise BadInput(_("the template failed: {error}").format(error=errors[0]))
    note(_("(This template leaves out some of the calls.)"))
    return texts[0]


def _rename_calls(messages: list[JSON]) -> int:
    """Give each call a name that we can count in the template's output. Returns how many."""
    calls = [call for message in messages for call in calls_of(message)]
    named = [call for call in calls if dig(call, "function", "name")]
    for call in named:
        call["function"]["name"] = PROBE
    return len(named)


def fill(template: str, messages: list[JSON], request: JSON, tokens: dict[str, str]) -> str:
    from agent_tutor.commands.templating import (
        sandbox,  # imports Jinja2, which only this command needs
    )

    options = {"tools": request.get("tools"), "documents": None, "add_generation_prompt": True}
    return sandbox().from_string(template).render(messages=messages, **options, **tokens)
