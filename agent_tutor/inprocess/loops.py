"""Stops an endless loop, with no thread and no signal.

Each loop of the program is compiled with a call to `Turns.count` as its first line. That line is
outside any `try` in the loop, so even a bare `except:` cannot keep the loop going.
"""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from agent_tutor.inprocess.patch import replaced

_COUNT = "__count_turn__"


class Stopped(BaseException):
    """Ends the program. Its `except Exception` does not catch this."""


class Turns:
    """Counts the turns of all the program's loops together."""

    def __init__(self, limit: int) -> None:
        self.left = limit

    def count(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise Stopped("This loop does not end.")


def compile_counting(source: str | bytes, file: str) -> CodeType:
    tree = ast.parse(source, file)
    for node in ast.walk(tree):
        if isinstance(node, ast.While | ast.For | ast.AsyncFor):
            count = ast.Expr(ast.Call(ast.Name(_COUNT, ast.Load()), [], []))
            node.body.insert(0, ast.copy_location(count, node))
    return compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)


@contextmanager
def counted(turns: Turns, folder: Path) -> Iterator[None]:
    """Count in code from `compile_counting`, and in any module that is imported from `folder`."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        if Path(loader.path).parent == folder:
            return compile_counting(loader.get_data(loader.path), loader.path)
        return usual(loader, name)

    setattr(builtins, _COUNT, turns.count)
    try:
        with replaced("importlib.machinery.SourceFileLoader.get_code", get_code):
            yield
    finally:
        delattr(builtins, _COUNT)
