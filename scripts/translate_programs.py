"""Bring the catalogs of the Chinese programs up to date with the English ones.

python -m scripts.translate_programs            every catalog
python -m scripts.translate_programs chapters   one of them: chapters, or the name of an extra

A new comment or sentence gets an empty `zh:` line. Fill it in, and run this again.
agent_tutor/language/programs.py describes the format.
"""

import ast
import re
import sys
from pathlib import Path

from agent_tutor import course
from agent_tutor.language import programs

# A piece belongs to the first catalog whose programs have it, so no extra repeats ch03.
CATALOGS = ["chapters", *course.EXTRAS]


def file_of(catalog: str) -> Path:
    return programs.folder("zh") / f"{catalog}.txt"


def sources_of(catalog: str) -> list[str]:
    folders = course.CHAPTERS.values() if catalog == "chapters" else [course.EXTRAS[catalog]]
    return [file.read_text("utf-8") for folder in folders for file in course.sources(folder)]


def pieces_of(catalog: str) -> list[str]:
    return [piece for source in sources_of(catalog) for piece in programs.pieces(source)]


def needs_translation(piece: str) -> bool:
    """Every comment does, and a string with a word and a space. Any other may be added by hand."""
    if piece.startswith("#"):
        is_for_a_tool = re.fullmatch(r"# (noqa|type:|fmt:).*", piece)
        return bool(re.search("[A-Za-z]", piece)) and not is_for_a_tool
    words = re.sub(r"^\w+|\{[^{}]*\}|\\.", "", piece)  # without the prefix, fields and escapes
    return " " in words and bool(re.search("[A-Za-z]{2}", words))


def updated_catalog(catalog: str) -> dict[str, str]:
    """The pieces that the programs have now, with the translations that any catalog has."""
    known = {}
    for file in sorted(programs.folder("zh").glob("*.txt"), key=lambda file: file.stem == catalog):
        known.update({piece: text for piece, text in programs.read_catalog(file).items() if text})
    earlier = {piece for name in CATALOGS[: CATALOGS.index(catalog)] for piece in pieces_of(name)}
    return {
        piece: known.get(piece, "")
        for piece in pieces_of(catalog)
        if piece not in earlier and (needs_translation(piece) or piece in known)
    }


def fields(piece: str) -> list[str]:
    """The code in a string's {fields}, whatever words its own strings hold."""
    tree = ast.parse(piece, mode="eval")
    if not isinstance(tree.body, ast.JoinedStr):
        return sorted(re.findall(r"\{\w*\}", piece))  # for str.format()
    values = [node for node in tree.body.values if isinstance(node, ast.FormattedValue)]
    for node in [node for value in values for node in ast.walk(value.value)]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return sorted(ast.dump(value) for value in values)


def problem_with(piece: str, text: str) -> str | None:
    if not text:
        return "has no translation"
    if text == programs.SAME:
        return None
    if programs.pieces(text) != [text] or text.startswith("#") != piece.startswith("#"):
        return "must be one comment or one string, with its # or its quotes, as the English is"
    if text.count("\n") != piece.count("\n"):
        return "must have as many lines as the English, so that line numbers stay the same"
    try:
        if not piece.startswith("#") and fields(text) != fields(piece):
            return "must have the same {fields} as the English"
    except SyntaxError as error:
        return f"is not Python: {error.msg}"
    return None


def problems(entries: dict[str, str]) -> list[str]:
    found = {piece: problem_with(piece, text) for piece, text in entries.items()}
    return [f"{piece}\n    ^ {problem}" for piece, problem in found.items() if problem]


def as_text(entries: dict[str, str]) -> str:
    lines = []
    for piece, text in entries.items():
        lines += [f"en: {line}".rstrip(" ") for line in piece.split("\n")]
        lines += [f"zh: {line}".rstrip(" ") for line in text.split("\n")]
        lines.append("")
    return "\n".join(lines)


def main(catalogs: list[str]) -> int:
    if not set(catalogs) <= set(CATALOGS):
        sys.exit(f"The catalogs are: {', '.join(CATALOGS)}")
    updated = {name: updated_catalog(name) for name in catalogs or CATALOGS}
    status = 0
    for name, entries in updated.items():
        file = file_of(name)
        before = programs.read_catalog(file) if file.exists() else {}
        if gone := {piece: text for piece, text in before.items() if text and piece not in entries}:
            print(f"{file.name} no longer needs these:\n{as_text(gone)}")
        file.write_text(as_text(entries), "utf-8", newline="\n")
        if found := problems(entries):
            print(f"To do in {file.relative_to(course.ROOT)}:", *found, sep="\n")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
