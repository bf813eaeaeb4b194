"""A program in the reader's language, made from the English source and a catalog.

Only comments and strings change. A catalog, such as locale/zh_CN/programs/chapters.txt, gives
each one as it stands in the source, so nothing needs escaping. An empty line ends an entry:

    en: f"There is no file {path}."
    zh: f"没有 {path} 这个文件。"

    en: # A comment of several lines
    en: # is one entry.
    zh: # 连着的几行注释
    zh: # 算作一条。

    en: "SELECT * FROM orders"
    zh: =

`=` keeps the English. `python -m scripts.translate_programs` keeps the catalogs up to date.
"""

import functools
import re
from pathlib import Path

from agent_tutor import language

SAME = "="

# Python's own tokenizer would refuse a fragment, and takes f-strings apart from 3.12 on.
_PIECE = re.compile(
    r"""
      ^[ ]* \#.* (?: \n [ ]* \#.* )*         # comments on lines of their own
    | \#.*                                   # a comment after code
    | (?: \b[rRbBfF]{1,2} )?                 # a string: its prefix, and then
      (?: (\"{3}|'{3}) (?: \\[\s\S] | [^\\] )*? \1    # three quotes
        | (["']) (?: \\[\s\S] | [^\\\n] )*? \2 )      # or one
    """,
    re.VERBOSE | re.MULTILINE,
)


def translate(source: str, lang: str | None = None) -> str:
    """A program or a part of one, in `lang` or else the reader's language.

    What no catalog has stays in English.
    """
    return translate_with(source, _catalog(lang or language.current()))


def translate_with(source: str, catalog: dict[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        translation = catalog.get(_unindented(match[0]), "")
        if translation in ("", SAME):
            return match[0]
        return _indented_like(match[0], translation)

    return _PIECE.sub(replace, source)


def pieces(source: str) -> list[str]:
    """Its comments and strings, as a catalog names them."""
    return [_unindented(match[0]) for match in _PIECE.finditer(source)]


def _unindented(piece: str) -> str:
    return "\n".join(line.strip(" ") for line in piece.split("\n"))


def _indented_like(english: str, translation: str) -> str:
    indents = [len(line) - len(line.lstrip(" ")) for line in english.split("\n")]
    lines = []
    for number, line in enumerate(translation.split("\n")):
        indent = indents[min(number, len(indents) - 1)]
        lines.append(" " * indent + line if line else "")
    return "\n".join(lines)


def folder(lang: str) -> Path:
    return language.FOLDER / language.LOCALES[lang] / "programs"


@functools.cache
def _catalog(lang: str) -> dict[str, str]:
    """All of the language's catalogs as one."""
    merged = {}
    for file in sorted(folder(lang).glob("*.txt")):
        merged.update({english: text for english, text in read_catalog(file).items() if text})
    return merged


def read_catalog(file: Path) -> dict[str, str]:
    """Each English piece and its translation, which is empty until someone writes it."""
    entries: list[tuple[list[str], list[str]]] = []
    for number, line in enumerate(file.read_text("utf-8-sig").split("\n"), 1):
        label, text = line[:3], line[3:].strip(" ")
        if label == "en:":
            if not entries or entries[-1][1]:
                entries.append(([], []))
            entries[-1][0].append(text)
        elif label == "zh:" and entries:
            entries[-1][1].append(text)
        elif line.strip():
            raise ValueError(f"{file}, line {number}: an entry is en: lines, and then zh: lines.")
    return {"\n".join(english): "\n".join(text).strip("\n") for english, text in entries}
