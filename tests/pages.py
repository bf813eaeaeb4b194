"""The pages, and the code blocks in them."""

import re

from agent_tutor.launch import CHAPTERS, EXTRAS
from tests.harness import ROOT

LESSONS = {name: folder / "README.md" for name, folder in (CHAPTERS | EXTRAS).items()}
DOCS = [page for page in sorted(ROOT.glob("docs/*.md")) if page.suffixes == [".md"]]
ENGLISH = [ROOT / "README.md", *LESSONS.values(), *DOCS]
TRANSLATED = [page for page in ENGLISH if page.stem not in ("figures", "contributing")]
BLOCK = re.compile(r"^( *)```(\w+)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def chinese(page):
    return page.with_suffix(".zh-CN.md")


def blocks(page, *languages, hints=True):
    text = page.read_text("utf-8")
    text = text if hints else re.sub(r"(?s)<details>.*?</details>", "", text)
    found = [(kind, re.sub(f"(?m)^{pad}", "", body)) for pad, kind, body in BLOCK.findall(text)]
    return [body for kind, body in found if kind in languages]
