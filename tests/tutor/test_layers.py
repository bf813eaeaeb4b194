"""agent_tutor's layers, as its __init__.py describes them."""

import ast
import subprocess
import sys

import pytest

from agent_tutor.course import PACKAGE

DATA = {"", "language", "model"}
BROWSER = DATA | {"course", "demos", "inprocess", "exercises"}
FRONT = BROWSER | {"host", "commands", "testing"}
MAY_IMPORT = {
    **dict.fromkeys(BROWSER, BROWSER),
    **dict.fromkeys(DATA, DATA),
    "host": DATA | {"course", "host"},
    **dict.fromkeys(["commands", "testing", "__main__"], FRONT),
}
FILES = [
    file
    for file in sorted(PACKAGE.rglob("*.py"))
    if not any(part.startswith(("sample", "startup")) for part in file.parent.parts[-2:])
]


def module_of(file):
    parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def part_of(module):
    return [*module.split("."), ""][1]


def files_in(parts):
    return [file for file in FILES if part_of(module_of(file)) in parts]


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_each_part_imports_only_what_it_may():
    assert PACKAGE / "model/formats/chat.py" in FILES
    wrong = [
        f"{module_of(file)} imports {name}"
        for file in FILES
        for name in imports_of(file)
        if name.startswith(("agent_tutor", "tests", "scripts"))
        and part_of(name) not in MAY_IMPORT[part_of(module_of(file))]
    ]
    assert wrong == []


def loaded_by(files):
    code = f"import sys, {', '.join(map(module_of, files))}; print(*sys.modules)"
    command = [sys.executable, "-S", "-c", code]  # -S: no package that is installed can be found
    done = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_what_a_browser_loads_needs_no_socket_and_no_process():
    loaded = loaded_by(files_in(BROWSER))
    assert "agent_tutor.exercises.judge" in loaded
    assert not loaded & {"socket", "subprocess", "multiprocessing"}


def test_the_commands_start_with_no_package_installed():
    """So that they can say which one is missing."""
    assert "agent_tutor.commands.doctor" in loaded_by(files_in({"__main__"}))


@pytest.mark.parametrize("word", ["print", "input", "sleep", "Thread"])
def test_what_a_browser_loads_neither_prints_nor_waits(word):
    for file in files_in(BROWSER - {"inprocess"}):  # it prints a traceback for the program
        calls = [n for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.Call)]
        assert word not in [ast.unparse(call.func).rpartition(".")[2] for call in calls], file


def test_one_module_starts_programs():
    starters = [file for file in FILES if any(n.startswith("subprocess") for n in imports_of(file))]
    assert starters == [PACKAGE / "host/start.py"]
