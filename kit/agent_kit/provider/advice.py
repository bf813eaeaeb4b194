"""What the user can do about a request that failed.

Providers describe the same failure in different words, so we search the failure's text.
"""

import re

PARSER = (
    "Choose a model that supports tools, and check the server's tool parser: "
    "llama.cpp needs --jinja, and vLLM needs --enable-auto-tool-choice and --tool-call-parser."
)
FULL = (
    "The context is full. Type /clear to empty the history (in Python, use a new Session). "
    "extras/compaction shows how to make it shorter instead."
)
STREAM = "This model or server wants to stream. Add --stream (in Python, stream=True)."
CREDIT = "Add credit to the account behind OPENAI_API_KEY. A Coding Plan is not API credit."
RESPONSES = (
    "This model takes tools only on OpenAI's Responses API. "
    "Set OPENAI_MODEL to another model, or see extras/responses."
)
NO_REASONING = (
    'Set OPENAI_EXTRA_BODY={"reasoning_effort":"none"}. '
    "If the model refuses that too, it needs the Responses API: see extras/responses."
)
HISTORY = (
    "The server refused the history; -v shows it. Each tool call needs one result right after it. "
    "Each assistant message must go back with all its fields, so check that no gateway drops any."
)

# How GLM, Kimi, OpenAI and Qwen say that the account is empty. "insufficient_quota" is not here,
# because Qwen also uses it for a limit per minute.
NO_CREDIT = r'"code": ?"?1113\b|exceeded_current_quota_error|credit_balance_exhausted|Arrearage'

# Each entry is a regular expression to search for, and the advice. The first match wins, so the
# four groups go from the most certain sign to the least certain.
ADVICE = {
    # 1. No response came. The failure is a Python error, such as "ReadTimeout('timed out')".
    r"^(Read|Write)Timeout": "Raise OPENAI_TIMEOUT if the model is slow.",
    r"^(?!.*HTTP \d)": "Start the server, or check OPENAI_BASE_URL and your proxy.",
    #
    # 2. The HTTP status has only one meaning. The failure looks like "HTTP 401: ...".
    r"HTTP 401|API.key.(not valid|invalid)": "Check OPENAI_API_KEY: use a key from the provider.",
    rf"HTTP 402|{NO_CREDIT}": CREDIT,
    r"HTTP 403": "Check that OPENAI_API_KEY may use OPENAI_MODEL, and from your region.",
    r"HTTP 429|rate.limit": "Wait a minute, or check the quota of OPENAI_API_KEY.",
    # The body starts with "<", as HTML does.
    r'HTTP (200|404): "\s*<': "That is a web page. Check OPENAI_BASE_URL: it often ends in /v1.",
    #
    # 3. The server's own words name the cause. llama.cpp sends the first two with status 500.
    # "This model's maximum context length is 8192 tokens"
    r"context.(length|size|window)|range of input|prompt (is )?too long|token (limit|count)": FULL,
    r"prompt ?超长": FULL,
    # "Function tools with reasoning_effort are not supported for gpt-6-sol ... /v1/responses"
    r"tools.*(gpt-6-astra|gpt-6\.1-sol)|reasoning_effort.{0,40}not support\W+none": RESPONSES,
    r"tools.*reasoning_effort": NO_REASONING,
    r"/v1/responses|Responses API": RESPONSES,
    # "This model does not support tools"
    r"tool.(parser|choice)|jinja|support (tools|function)|call(s|ing) \w+ not support": PARSER,
    r"stream broke off": "No call in it was run. Try again, or go without --stream.",
    # Any other status from 500 up is the server's own fault, whatever its words are.
    r"HTTP 5": "The server has a problem. Try again later, or check OPENAI_BASE_URL.",
    # "Unknown parameter: stream_options"
    r"stream_options": "This server refuses an option of streaming. Go without --stream.",
    # "This model only supports stream mode", or the body is a stream: lines of "data: {...}"
    r'("|\\n)data: ?[{[]|\bstream': STREAM,
    # "Unsupported parameter", "Unrecognized request argument"
    r"\bun\w+ (request )?(argum|param)|temperature": "Take that option out of OPENAI_EXTRA_BODY.",
    r"reasoning_effort": NO_REASONING,
    # "The model `x` does not exist"
    r"model.{0,80}(not.found|not.exist)|invalid.model|模型不存在": (
        "Set OPENAI_MODEL to a name from the provider's list of models."
    ),
    #
    # 4. Guesses.
    r"HTTP (200|404|405)": "Check OPENAI_BASE_URL (it often ends in /v1) and OPENAI_MODEL.",
    # "Messages with role 'tool' must be a response to a preceding message"
    r"\b(messages|role)\b|(tool|function).(call|res)|reasoning_content|signature": HISTORY,
    # The empty pattern matches everything.
    r"": "If that names a model or an option, check OPENAI_MODEL and OPENAI_EXTRA_BODY.",
}


def advise(failure: str) -> str:
    """One line of advice. For "HTTP 402: ...", it is "Add credit to the account ..."."""
    for pattern, advice in ADVICE.items():
        if re.search(pattern, failure, re.IGNORECASE):
            return advice
    return ""
