"""The pages, and the code blocks in them. A new lesson or page is found by its place."""

import re

import pytest

from agent_tutor.course import CHAPTERS, EXTRAS, ROOT

LESSONS = {name: folder / "README.md" for name, folder in (CHAPTERS | EXTRAS).items()}
DOCS = [page for page in sorted(ROOT.glob("docs/*.md")) if page.suffixes == [".md"]]
ENGLISH = [ROOT / "README.md", *LESSONS.values(), *DOCS]
TRANSLATED = [page for page in ENGLISH if page.stem not in ("figures", "contributing")]
LANGUAGES = ["en", "zh"]
HAN = re.compile("[\u4e00-\u9fff]")

BLOCK = re.compile(r"^( *)```(\w+)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# Quoted code is often a fragment that Python cannot parse, so we look for these pieces ourselves.
DOCSTRING = r'(?P<before>\A\s*|:\n\s*)"""(?P<docstring>.*?)"""'
STRING = r'''(?P<string>""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')'''
COMMENT = r"#(?P<comment>[^\n]*)"
PIECE = re.compile("|".join([DOCSTRING, STRING, COMMENT]), re.DOTALL)


def chinese(page):
    return page.with_suffix(".zh-CN.md")


def in_language(page, language):
    return chinese(page) if language == "zh" else page


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=[str(p.relative_to(ROOT)) for p in pages])


def blocks(page, *languages):
    text = page.read_text("utf-8")
    found = [(kind, re.sub(f"(?m)^{pad}", "", body)) for pad, kind, body in BLOCK.findall(text)]
    return [body for kind, body in found if kind in languages]


def prose(page):
    """The page without its code blocks."""
    return BLOCK.sub("", page.read_text("utf-8"))


def comments(code):
    """The text of each comment and docstring."""
    found = [piece["comment"] or piece["docstring"] for piece in PIECE.finditer(code)]
    return [text for text in found if text]


def bare(code, strings=True):
    """The code without comments, docstrings, indentation and blank lines."""

    def keep(piece):
        if piece["string"]:
            return piece["string"] if strings else '""'
        return piece["before"] or ""

    lines = [line.strip() for line in PIECE.sub(keep, code).splitlines()]
    return "\n".join(line for line in lines if line)
