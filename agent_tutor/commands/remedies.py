"""What doctor adds to the kit's advice: likely typos, and each provider's quirks."""

import re
from collections.abc import Iterator

from agent_tutor.language import N_, _

BASH = N_(
    "Install bash, or fix AGENT_SHELL (docs/safety.md). On Windows, install Git and set "
    "AGENT_SHELL=C:/Program Files/Git/bin/bash.exe, with forward slashes."
)

# Added to the fix, when the URL matches.
QUIRKS = {
    r"deepseek\.com": N_("DeepSeek: deepseek-chat was retired in July 2026; try deepseek-flash."),
    r"api\.openai\.com": N_(
        'OpenAI: with tools, gpt-5.6 and later are reported to need {"reasoning_effort":"none"} '
        "in OPENAI_EXTRA_BODY, which gpt-4o-mini refuses; gpt-6-astra and gpt-6.1-sol take no "
        "tools on this endpoint (see extras/responses)."
    ),
    r"dashscope": N_("Qwen: keys are per region; outside China the host is dashscope-intl."),
    r"\.maas\.aliyuncs\.com": N_(
        "Qwen: keys are per region; the host is WORKSPACE_ID.REGION.maas.aliyuncs.com, "
        "with your own workspace id and your key's region."
    ),
    r"bigmodel\.cn": N_("GLM: the URL ends in /api/paas/v4."),
    r"moonshot": N_("Kimi: it refuses any temperature but 1."),
    r"googleapis\.com": N_("Gemini: the URL ends in /v1beta/openai/."),
    r"openrouter\.ai": N_(
        "OpenRouter: errors can come with status 200; model names look like vendor/model."
    ),
    r":11434": N_(
        "Ollama: `ollama pull` the model. With less than 24 GiB of video memory its context "
        "window is only 4k tokens, so raise OLLAMA_CONTEXT_LENGTH."
    ),
    r":8080": N_("llama.cpp: start it with --jinja."),
    r":8000": N_("vLLM: it needs --enable-auto-tool-choice and --tool-call-parser."),
}


def with_quirks(advice: str, settings: dict[str, str]) -> str:
    quirks = [text for host, text in QUIRKS.items() if re.search(host, settings["OPENAI_BASE_URL"])]
    return " ".join([advice, *map(_, quirks)])


def suspicious(settings: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each setting that looks wrong, and why."""
    url, key = settings.get("OPENAI_BASE_URL", ""), settings.get("OPENAI_API_KEY", "")
    if url.rstrip("/").endswith("/chat/completions"):
        yield "OPENAI_BASE_URL", _("leave off /chat/completions: the SDK adds it")
    if re.fullmatch(r"http://(localhost|127\.0\.0\.1):\d+/?", url):
        yield "OPENAI_BASE_URL", _("a local server's URL usually ends in /v1")
    if key.lower().startswith("bearer "):
        yield "OPENAI_API_KEY", _("leave off Bearer: the SDK adds it")
    if re.search(r"your.*key", key, re.IGNORECASE):
        yield "OPENAI_API_KEY", _("this is still the placeholder")
    for name, value in [("OPENAI_BASE_URL", url), ("OPENAI_API_KEY", key)]:
        if odd := re.search(r"[^!-~]", value):  # anything but visible ASCII
            problem = _("character {number} is {character!r}, which does not belong there")
            yield name, problem.format(number=odd.start() + 1, character=odd[0])


def hide(text: str, settings: dict[str, str]) -> str:
    """A provider's error may quote the key or the URL."""
    key = settings["OPENAI_API_KEY"].strip()
    if len(key) >= 8:  # a shorter one is a placeholder, such as "ollama"
        text = text.replace(key, "***")
    return re.sub(r"//[^/\s]*@", "//***@", text)


def mask(name: str, value: str) -> str:
    if name == "OPENAI_API_KEY":
        return f"{value[:3]}...{value[-4:]}" if len(value) >= 20 else "***"
    return re.sub(r"//[^/]*@", "//***@", value)
