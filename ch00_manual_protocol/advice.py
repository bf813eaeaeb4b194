"""What to do about a failed request. The first pattern that fits the failure gives the advice."""

import re

PARSER = """Choose a model that takes tools, and check the server's tool parser: \
llama.cpp needs --jinja, and vLLM --enable-auto-tool-choice and --tool-call-parser."""
FULL = "The context is full. /clear starts afresh, and extras/compaction shows how to shrink it."
STREAM = """This program does no streaming. Put "stream": false in OPENAI_EXTRA_BODY \
(for Qwen, "enable_thinking": false), or use extras/streaming."""
HISTORY = """The server refused the history; -v shows it. Each call needs one result straight \
after it, and each assistant message must go back whole, past any gateway."""
ADVICE = {
    r"^(Read|Write)Timeout": "Raise OPENAI_TIMEOUT if the model is slow.",
    r"^(?!.*HTTP \d)": "Start the server, or check OPENAI_BASE_URL and your proxy.",
    r"HTTP 401|API.key.(not valid|invalid)": "Check OPENAI_API_KEY: use a key from the provider.",
    r"HTTP 402": "Add credit to the account behind OPENAI_API_KEY.",
    r"HTTP 403": "Check that OPENAI_API_KEY may use OPENAI_MODEL, and from your region.",
    r"HTTP 429|rate.limit": "Wait a minute, or check the quota of OPENAI_API_KEY.",
    r'HTTP (200|404): "\s*<': "That is a web page. Check OPENAI_BASE_URL: it often ends in /v1.",
    r"context.(length|size|window)|range of input|prompt (is )?too long|token (limit|count)": FULL,
    r"tool.(parser|choice)|jinja|support (tools|function)|call(s|ing) \w+ not support": PARSER,
    r"HTTP 5": "The server is in trouble. Try again later, or check OPENAI_BASE_URL.",
    r'("|\\n)data: ?[{[]|\bstream': STREAM,
    r"\bun\w+ (request )?(argum|param)|temperature": "Take that option out of OPENAI_EXTRA_BODY.",
    r"reasoning_effort": 'Set OPENAI_EXTRA_BODY={"reasoning_effort":"none"}',
    r"model.{0,80}(not.found|not.exist)|invalid.model": "Set OPENAI_MODEL to a name they list.",
    r"HTTP (200|404|405)": "Check OPENAI_BASE_URL (it often ends in /v1) and OPENAI_MODEL.",
    r"\b(messages|role)\b|(tool|function).(call|res)|reasoning_content|signature": HISTORY,
    r"": "If that names a model or an option, check OPENAI_MODEL and OPENAI_EXTRA_BODY.",
}


def advise(failure: str) -> str:
    return next(text for sign, text in ADVICE.items() if re.search(sign, failure, re.IGNORECASE))
