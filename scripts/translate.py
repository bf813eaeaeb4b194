"""Bring the Chinese catalogs up to date with the source, and compile them. Needs the dev extra.

python -m scripts.translate            every catalog
python -m scripts.translate commands   one of them

A new message gets an empty msgstr in the .po file. Fill it in, and run this again.
"""

import ast
import io
import runpy
import sys
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "agent_tutor/language/locale/zh_CN/LC_MESSAGES"
FIXED_DATE = datetime(2026, 1, 1, tzinfo=timezone.utc)  # so that a rerun changes no byte

EXTRAS = [
    "anthropic",
    "compaction",
    "mcp",
    "responses",
    "streaming",
    "subagent",
    "support",
    "testing",
]

# Each catalog and its source files. A file belongs to the first catalog that names it.
AREAS = {
    "demos": ["agent_tutor/demos/scenes.py"],
    "extras": [
        f"agent_tutor/{folder}/{name}.py"
        for name in EXTRAS
        for folder in ["demos", "exercises/lessons"]
    ],
    "design": [
        "agent_tutor/demos/structured.py",
        "agent_tutor/demos/tool_design.py",
        "agent_tutor/exercises/lessons/structured.py",
        "agent_tutor/exercises/lessons/tool_design.py",
    ],
    "view": ["agent_tutor/model/scene.py", "agent_tutor/model/timeline.py"],
    "model": [
        "agent_tutor/model/**/*.py",
        "agent_tutor/testing/*.py",
        "agent_tutor/host/server.py",
        "agent_tutor/host/relay.py",
        "agent_tutor/host/trace_writer.py",
        "scripts/refresh/rules.py",
        "agent_tutor/commands/run.py",
    ],
    "exercises": [
        "agent_tutor/exercises/*.py",
        "agent_tutor/exercises/lessons/ch0*.py",
        "agent_tutor/commands/check*.py",
        "agent_tutor/inprocess/*.py",
    ],
    "commands": [
        "agent_tutor/__main__.py",
        "agent_tutor/course.py",
        "agent_tutor/commands/*.py",
        "agent_tutor/host/*.py",
    ],
    "ladder": ["tests/test_ch0*.py", "tests/ladder/*.py", "tests/grader/expect.py"],
    "grader": ["tests/grader/*.py"],
}


def files_of(area: str) -> list[Path]:
    owners: dict[Path, str] = {}
    for name, patterns in AREAS.items():
        for pattern in patterns:
            for file in sorted(ROOT.glob(pattern)):
                owners.setdefault(file, name)
    return [file for file, name in owners.items() if name == area]


def marked_text(node: ast.AST) -> str | None:
    """The text in _("...") or N_("...")."""
    if not isinstance(node, ast.Call) or ast.unparse(node.func) not in ("_", "N_"):
        return None
    if isinstance(node.args[0], ast.JoinedStr):
        sys.exit(f"An f-string cannot be translated. Use .format(): {ast.unparse(node)}")
    if isinstance(node.args[0], ast.Constant):
        return str(node.args[0].value)
    return None


def sentences_of_test(node: ast.AST) -> list[str]:
    """The grader prints the paragraphs of a test's docstring, unless the test is marked `ours`."""
    if not isinstance(node, ast.FunctionDef) or not node.name.startswith("test_"):
        return []
    if any(ast.unparse(mark).endswith("ours") for mark in node.decorator_list):
        return []
    paragraphs = (ast.get_docstring(node) or "").split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs if paragraph]


def messages_of(area: str) -> Iterator[str]:
    for file in files_of(area):
        nodes = ast.walk(ast.parse(file.read_bytes()))
        for node in sorted(nodes, key=lambda node: getattr(node, "lineno", 0)):
            if text := marked_text(node):
                yield text
            if area == "ladder":
                yield from sentences_of_test(node)
    if area == "commands":  # doctor shows the advice of the kit, whose files stay in English
        yield from runpy.run_path(str(ROOT / "kit/agent_kit/provider/advice.py"))["ADVICE"].values()


def updated_catalog(area: str) -> Catalog:
    """The messages that the source has now, with the translations that any catalog has."""
    known: dict[object, str] = {}
    for file in sorted(FOLDER.glob("*.po"), key=lambda file: file.stem == area):  # its own wins
        with file.open("rb") as stream:
            known |= {each.id: str(each.string) for each in read_po(stream) if each.string}
    catalog = Catalog(
        locale="zh_CN",
        header_comment="# Simplified Chinese. After an edit, run: python -m scripts.translate",
        project="agent-by-hand",
        version="0.1.0",
        msgid_bugs_address="none",
        last_translator="none",
        language_team="none",
        creation_date=FIXED_DATE,
        revision_date=FIXED_DATE,
        fuzzy=False,
    )
    for text in messages_of(area):
        catalog.add(text, known.get(text, ""))
    return catalog


def untranslated(catalog: Catalog) -> list[str]:
    return [str(message.id) for message in catalog if message.id and not message.string]


def compiled(catalog: Catalog) -> bytes:
    stream = io.BytesIO()
    write_mo(stream, catalog)
    return stream.getvalue()


def main(areas: list[str]) -> int:
    if not set(areas) <= set(AREAS):
        sys.exit(f"The catalogs are: {', '.join(AREAS)}")
    missing = 0
    for area in areas or AREAS:
        catalog = updated_catalog(area)
        with (FOLDER / f"{area}.po").open("wb") as stream:
            write_po(stream, catalog, width=0)
        (FOLDER / f"{area}.mo").write_bytes(compiled(catalog))
        for text in untranslated(catalog):
            print(f"{area}.po has no translation of {text!r}")
            missing += 1
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
