"""Constants that programs written for an earlier release may import. You can skip this file.

Other files import them only so that the names stay where they were. No code here uses them.
"""

import re

# Offered by settings.py
NO_SECRET = re.compile(r".{,7}|[a-z_-]{,19}|[A-Z_-]{,19}|.*your.*key.*")
URL = r"https?://([^/?#\s]*@)?([\w.-]+|\[[\w:.%]+\])(:\d*)?([/?#][!-~]*)?"
FORMS = {
    "OPENAI_BASE_URL": (URL, "a URL such as https://host/v1 or http://host:8000/v1"),
    "OPENAI_API_KEY": (r"(?!.*your.*key)[!-~]+", "your own key: ASCII, no spaces or curly quotes"),
    "OPENAI_MODEL": (r"[^“”‘’]+", "a model's name, without curly quotes"),
    "OPENAI_TIMEOUT": (r"(?=.*[1-9])\d{0,9}(\.\d+)?", "a number of seconds above 0"),
}

# Offered by model.py
LOOPBACK = re.compile(r"(.+\.)?localhost\.?|127(\.\d+)+|0\.0\.0\.0|::1?")

# Offered by calls.py, from ch02 on
TAG = r"(<[^\s<>]*(tool.?(call|use)|function(.?call|=)|invoke )[^<>]*>|\[TOOL_CALLS\])"
NAMED = r"(?s:.{,200}?)(name\W{1,4}\w|[=>\]]\n?[\w.]+\s*[\n<>\[({])"
NO_SENTENCE = r"([\w.]*|.*[>}\]]|\s*[{\[][^<\n]*[^<\n.。])\s*$"
BARE = r'\A(<[^<>]*>)?\s*\[?\s*\{\s*"name": *"[\w.-]+",\s*"(arguments|parameters)":'
MARKUP = re.compile(rf"(\A|(?=[<\[])(?={NAMED})){TAG}{NO_SENTENCE}|{BARE}", re.ASCII | re.MULTILINE)
QUOTED = re.compile(r"```.*?```|`[^`\n]*`|<think>.*?</think>", re.DOTALL)
