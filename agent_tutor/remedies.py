"""What doctor knows: likely typos in settings, and the fix for each failure."""

import re
from collections.abc import Iterator

BASH = (
    "Install bash, or mend AGENT_SHELL (docs/safety.md). On Windows, install Git and set "
    "AGENT_SHELL=C:/Program Files/Git/bin/bash.exe, with forward slashes."
)
PARSER = (
    "Choose a model that takes tools. Start llama.cpp with --jinja, and vLLM with "
    "--enable-auto-tool-choice and --tool-call-parser."
)

# The first pattern that matches the failure gives the fix.
FIXES = [
    (r"^OPENAI_\w+ .*must be", "Mend that setting. A Chinese input method can add curly quotes."),
    (r"^Check OPENAI_BASE_URL", "Mend the URL. A SOCKS proxy needs: python -m pip install socksio"),
    (r"^Nothing came back.*timed out", "Raise OPENAI_TIMEOUT: a local model can be slow to load."),
    (r"^Nothing came back", "Start the server, or check the URL's host and port, and your proxy."),
    (r"HTTP 401|API.key.(not valid|invalid)", "Use a key from the provider at OPENAI_BASE_URL."),
    (r"HTTP 402", "Add credit to the account."),
    (r"HTTP 403", "Check that this key may use this model, and from your region."),
    (r"HTTP 429", "Wait a minute, or check the account's quota."),
    (
        r"(unrecognized|unknown|unsupported) [\w ]*\W+reasoning_effort",
        "Take reasoning_effort out of OPENAI_EXTRA_BODY: this model refuses it.",
    ),
    (r"reasoning_effort", 'Set OPENAI_EXTRA_BODY={"reasoning_effort":"none"}'),
    (r"temperature", "Take temperature out of OPENAI_EXTRA_BODY."),
    (
        r"reasoning_content|thought.signature",
        "The chapters send that field back. Check that no gateway in between strips it.",
    ),
    (r"context.(length|size|window)", "Give the server a longer context."),
    (r"tool.parser|tool.choice|jinja|support tools|without calling|reply is empty", PARSER),
    (
        r"^Stopped at the limit",
        "The server took the result, but the model went on. Try a stronger one.",
    ),
    (r"model.{0,80}(not.found|not.exist)|invalid.model", "Set OPENAI_MODEL to a name they list."),
    (r"HTTP 40[45]|<html|<!doctype", "Check OPENAI_BASE_URL's path: most end in /v1."),
    (r"HTTP 5\d\d", "The server is in trouble. Try later, or read its log."),
    (r"", "The server's words are above. docs/providers.md has settings for each provider."),
]

# Added to the fix, when the URL matches.
QUIRKS = {
    r"deepseek\.com": "DeepSeek: deepseek-chat was retired in July 2026; try deepseek-flash.",
    r"api\.openai\.com": (
        'OpenAI: with tools, gpt-5.6 and later are reported to need {"reasoning_effort":"none"} '
        "in OPENAI_EXTRA_BODY, which gpt-4o-mini refuses; gpt-6-astra and gpt-6.1-sol take no "
        "tools on this endpoint."
    ),
    r"dashscope": "Qwen: keys are per region; outside China the host is dashscope-intl.",
    r"bigmodel\.cn": "GLM: the URL ends in /api/paas/v4.",
    r"moonshot": "Kimi: it refuses any temperature but 1.",
    r"googleapis\.com": "Gemini: the URL ends in /v1beta/openai/.",
    r"openrouter\.ai": "OpenRouter: errors can come with status 200; names look like vendor/model.",
    r":11434": "Ollama: `ollama pull` the model, and raise OLLAMA_CONTEXT_LENGTH from its 4k.",
    r":8080": "llama.cpp: start it with --jinja.",
    r":8000": "vLLM: it needs --enable-auto-tool-choice and --tool-call-parser.",
}


def fix(failure: str, settings: dict[str, str]) -> str:
    remedy = next(text for pattern, text in FIXES if re.search(pattern, failure, re.IGNORECASE))
    quirks = [text for host, text in QUIRKS.items() if re.search(host, settings["OPENAI_BASE_URL"])]
    return " ".join([remedy, *quirks])


def suspicious(settings: dict[str, str]) -> Iterator[tuple[str, str]]:
    url, key = settings.get("OPENAI_BASE_URL", ""), settings.get("OPENAI_API_KEY", "")
    if url.rstrip("/").endswith("/chat/completions"):
        yield "OPENAI_BASE_URL", "leave off /chat/completions: the SDK adds it"
    if re.fullmatch(r"http://(localhost|127\.0\.0\.1):\d+/?", url):
        yield "OPENAI_BASE_URL", "a local server's URL usually ends in /v1"
    if key.lower().startswith("bearer "):
        yield "OPENAI_API_KEY", "leave off Bearer: the SDK adds it"
    if re.search(r"your.*key", key, re.IGNORECASE):
        yield "OPENAI_API_KEY", "this is still the placeholder"
    for name, value in [("OPENAI_BASE_URL", url), ("OPENAI_API_KEY", key)]:
        if odd := re.search(r"[^!-~]", value):
            yield name, f"character {odd.start() + 1} is {odd[0]!r}, which does not belong there"


def mask(name: str, value: str) -> str:
    if name == "OPENAI_API_KEY":
        return f"{value[:3]}...{value[-4:]}" if len(value) >= 20 else "***"
    return re.sub(r"//[^/@]*@", "//***@", value)
