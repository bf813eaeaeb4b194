"""Changes that last for one run. unittest.mock could make them, but it loads sockets."""

import importlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replaced(name: str, value: object) -> Iterator[None]:
    """`name` is a module and then attributes, such as "subprocess.Popen.__init__"."""
    module, *middle, last = name.split(".")
    owner = importlib.import_module(module)
    for attribute in middle:
        owner = getattr(owner, attribute)
    usual = getattr(owner, last)
    setattr(owner, last, value)
    try:
        yield
    finally:
        setattr(owner, last, usual)


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """These are all the variables that there are."""
    usual = dict(os.environ)
    os.environ.clear()
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(usual)


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    usual = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(usual)
