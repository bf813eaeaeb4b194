"""Finding a demo by its name.

The demo of extras/NAME is the module NAME.py in this folder. It has one function,
`scenes() -> list[Scene]`, which is called when the demo is played. Text that it passes to _() is
therefore in the reader's language.
"""

import importlib
import importlib.util
from pathlib import Path

from agent_tutor import language
from agent_tutor.model.scene import Scene

_SAMPLES = {"en": "sample", "zh": "sample_zh_CN"}


def sample_folder() -> Path:
    """The sample project, in the reader's language."""
    return Path(__file__).resolve().parent / _SAMPLES[language.current()]


def sample_files() -> dict[str, bytes]:
    folder = sample_folder()
    paths = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
    return {p.as_posix(): (folder / p).read_bytes() for p in paths if "__pycache__" not in p.parts}


def lesson_files(extra: str) -> dict[str, bytes]:
    """The sample project, and the files that an extra's demo adds to it."""
    files = sample_files()
    for scene in scenes_of(extra):
        files.update({path: text.encode() for path, text in scene.files.items()})
    return files


def scenes_of(extra: str) -> list[Scene]:
    """The scenes of an extra's demo. There are none if the extra has no demo."""
    module = f"{__name__}.{extra}"
    if not extra.isidentifier() or not importlib.util.find_spec(module):
        return []
    scenes: list[Scene] = importlib.import_module(module).scenes()
    return scenes
