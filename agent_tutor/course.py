"""Where the chapters, the extras and the kit are, and their source in the reader's language."""

from pathlib import Path

from agent_tutor.language import _
from agent_tutor.language.programs import translate
from agent_tutor.model.errors import BadInput

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the programs inside the package. A checkout has them beside it.
ROOT = PACKAGE / "chapters" if (PACKAGE / "chapters").is_dir() else PACKAGE.parent

_NAMES = ["ch00_manual_protocol", "ch01_chat", "ch02_single_tool", "ch03_agent_loop", "ch04_tools"]
CHAPTERS = {name[:4]: ROOT / name for name in _NAMES}  # by name, so a reader's copy is no chapter
EXTRAS = {
    file.parent.name: file.parent
    for file in sorted(ROOT.glob("extras/*/main.py"))
    if file.parent.name.isidentifier()
}
KIT = ROOT / "kit"
# A wheel installs the kit's package beside ours, where any program can import it.
KIT_PACKAGE = KIT / "agent_kit" if (KIT / "agent_kit").is_dir() else PACKAGE.parent / "agent_kit"
FOLDERS = {**CHAPTERS, **EXTRAS, "kit": KIT}


def choices() -> str:
    return _("a chapter (ch00 to ch04), kit, or an extra ({extras})").format(
        extras=", ".join(EXTRAS)
    )


def find(name: str) -> str:
    """The key in FOLDERS for what the reader typed: ch03, ch03_agent_loop or extras/mcp/."""
    for short, folder in FOLDERS.items():
        if Path(name).name.lower() in (short, folder.name):
            return short
    raise BadInput(
        _("there is no {name!r}. Choose {choices}.").format(name=name, choices=choices())
    )


def sources(folder: Path) -> list[Path]:
    """Its modules, without what an editor leaves beside them, such as .#main.py."""
    return sorted(file for file in folder.glob("*.py") if file.stem.isidentifier())


def files(name: str) -> dict[str, bytes]:
    """All that a program needs to run, by path. The kit is in English in every language."""
    if name == "kit":
        package = sorted([*KIT_PACKAGE.rglob("*.py"), *KIT_PACKAGE.glob("py.typed")])
        found = {file.relative_to(KIT_PACKAGE.parent).as_posix(): file for file in package}
        return {
            path: file.read_bytes() for path, file in {"main.py": KIT / "main.py", **found}.items()
        }
    folder = FOLDERS[name]
    code = {file.name: translate(read(file)).encode() for file in sources(folder)}
    return code | {file.name: file.read_bytes() for file in sorted(folder.glob("*.jsonl"))}


def read(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace")


def write(files: dict[str, bytes], folder: Path) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
