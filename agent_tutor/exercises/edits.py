"""Starting files and solutions are small edits of the course's real programs.

An edit is made to the English program. Text that it adds goes through _(), and the rest of the
program is translated afterwards. An edit that no longer fits its program raises LookupError.
"""

import ast
import textwrap
from collections.abc import Callable

Edit = Callable[[str], str]


def _find(source: str, text: str) -> int:
    if source.count(text) != 1:
        raise LookupError(f"{text!r} is in the program {source.count(text)} times, not once")
    return source.index(text)


def _line_with(source: str, text: str) -> tuple[int, int]:
    """Where the line that holds `text` starts, and where the next one does."""
    index = _find(source, text)
    return source.rfind("\n", 0, index) + 1, source.index("\n", index) + 1


def _indented_like(line: str, code: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    return textwrap.indent(textwrap.dedent(code).removeprefix("\n").rstrip(" "), indent)


def _as_lines(code: str) -> str:
    return code if not code or code.endswith("\n") else code + "\n"


def replace(old: str, new: str) -> Edit:
    """`old` must be in the program exactly once."""

    def edit(source: str) -> str:
        _find(source, old)
        return source.replace(old, new)

    return edit


def _at_line(text: str, code: str, layout: str) -> Edit:
    def edit(source: str) -> str:
        start, end = _line_with(source, text)
        line = source[start:end]
        new = _as_lines(_indented_like(line, code))
        return source[:start] + layout.format(line=line, new=new) + source[end:]

    return edit


def above(text: str, code: str) -> Edit:
    """Add `code` above the one line that holds `text`, with that line's indentation."""
    return _at_line(text, code, "{new}{line}")


def below(text: str, code: str) -> Edit:
    return _at_line(text, code, "{line}{new}")


def instead_of(text: str, code: str) -> Edit:
    """Put `code`, which may be "", in place of the whole line."""
    return _at_line(text, code, "{new}")


def _statement(source: str, name: str) -> ast.stmt:
    """The top-level `def NAME` or `NAME = ...`."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return node
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
            return node
    raise LookupError(f"the program does not define {name}")


def redefine(name: str, code: str) -> Edit:
    """Put `code` in place of a whole top-level function or constant."""

    def edit(source: str) -> str:
        node, lines = _statement(source, name), source.splitlines(keepends=True)
        lines[node.lineno - 1 : node.end_lineno] = [_as_lines(_indented_like("", code))]
        return "".join(lines)

    return edit


def after(name: str, code: str) -> Edit:
    """Add `code` below a whole top-level function or constant."""

    def edit(source: str) -> str:
        node, lines = _statement(source, name), source.splitlines(keepends=True)
        lines.insert(node.end_lineno or 0, _as_lines(_indented_like("", code)))
        return "".join(lines)

    return edit


def apply(source: str, edits: list[Edit]) -> str:
    for edit in edits:
        source = edit(source)
    return source
