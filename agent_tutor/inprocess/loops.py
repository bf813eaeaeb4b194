"""Stops an endless loop, with no thread and no signal.

Each loop of the program is compiled with a call to `Turns.count` as its first line. That line is
outside any `try` in the loop, so even a bare `except:` cannot keep the loop going.
"""

import ast
import builtins
import functools
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from agent_tutor.inprocess.patch import replaced

_TURNS = "__turns__"  # the name by which the program reaches its Turns
_LONG = 1000  # turns of one loop


class Stopped(BaseException):
    """Ends the program. Its `except Exception` does not catch this."""


class Turns:
    """Counts the turns of all the program's loops together."""

    def __init__(self, limit: int) -> None:
        self.left = limit
        self.stopped = False
        self._in_a_row: dict[str, int] = {}

    def enter(self, loop: str) -> None:
        self._in_a_row[loop] = 0

    def count(self, loop: str) -> None:
        self.left -= 1
        self._in_a_row[loop] += 1
        # An endless loop may call a function with a short one. The reader needs the right line.
        if self.stopped or (self.left < 0 and self._in_a_row[loop] > _LONG):
            self.stopped = True
            raise Stopped("This loop does not end.")


class _AddCounts(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file

    def _call(self, method: str, loop: ast.stmt) -> ast.stmt:
        name = f"{self.file}:{loop.lineno}"
        statement = ast.parse(f"{_TURNS}.{method}({name!r})").body[0]
        # With the whole loop as its place, a traceback would name the loop's last line.
        first_line = ast.Pass(lineno=loop.lineno, col_offset=0)
        first_line.end_lineno, first_line.end_col_offset = loop.lineno, 0
        for node in ast.walk(statement):
            ast.copy_location(node, first_line)
        return statement

    def visit_While(self, node: ast.While | ast.For | ast.AsyncFor) -> list[ast.stmt]:
        self.generic_visit(node)
        node.body.insert(0, self._call("count", node))
        return [self._call("enter", node), node]

    visit_For = visit_AsyncFor = visit_While


@functools.lru_cache(maxsize=4)  # a check runs one program several times
def compile_counting(source: bytes, file: str) -> CodeType:
    tree = _AddCounts(file).visit(ast.parse(source, file))
    code: CodeType = compile(tree, file, "exec", dont_inherit=True)
    return code


@contextmanager
def counted(turns: Turns, folder: Path) -> Iterator[None]:
    """Count in code from `compile_counting`, and in any module that is imported from `folder`."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        if Path(loader.path).parent == folder:
            return compile_counting(loader.get_data(loader.path), loader.path)
        return usual(loader, name)

    setattr(builtins, _TURNS, turns)
    try:
        with replaced("importlib.machinery.SourceFileLoader.get_code", get_code):
            yield
    finally:
        delattr(builtins, _TURNS)
