"""agent_tutor's three layers, as its __init__.py describes them."""

import ast
import subprocess
import sys

import pytest

from agent_tutor.host.launch import PACKAGE

MODEL = "wire rules script timeline scenes extra_scenes _model _demos _language".split()  # noqa: SIM905
HOST = ["console", "server", "streams", "traces", "launch", "programs", "_host"]
FILES = [
    file
    for file in sorted(PACKAGE.rglob("*.py"))
    if not file.relative_to(PACKAGE).parts[0].startswith(("sample", "chapters", "startup"))
]


def module_of(file):
    parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def layer_of(module):
    """0 is the model, 1 the host and 2 the front."""
    name = [*module.split("."), ""][1]
    return 0 if name in ["", *MODEL] else 1 if name in HOST else 2


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def packages_of(file):
    return {name.partition(".")[0] for name in imports_of(file)}


MODEL_FILES = [file for file in FILES if layer_of(module_of(file)) == 0]


def test_imports_go_only_from_the_front_to_the_host_to_the_model():
    assert PACKAGE / "_model/formats/chat.py" in MODEL_FILES
    wrong = [
        f"{module_of(file)} imports {name}"
        for file in FILES
        for name in imports_of(file)
        if name.startswith("agent_tutor") and layer_of(name) > layer_of(module_of(file))
    ]
    assert wrong == []


def test_it_imports_no_chapter_no_test_and_no_sdk():
    used = set().union(*map(packages_of, FILES))
    assert used - sys.stdlib_module_names == {"agent_tutor", "jinja2"}


def test_the_model_layer_loads_no_socket_process_or_thread():
    code = f"import sys, {', '.join(map(module_of, MODEL_FILES))}; print(*sys.modules)"
    command = [sys.executable, "-S", "-c", code]  # -S: nothing that site-packages would load
    done = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "agent_tutor.model.script" in loaded
    assert not loaded & {"socket", "subprocess", "threading", "multiprocessing", "signal"}


@pytest.mark.parametrize("word", ["print", "input", "sleep"])
def test_the_model_layer_neither_prints_nor_waits(word):
    for file in MODEL_FILES:
        calls = [n for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.Call)]
        assert word not in [ast.unparse(call.func).rpartition(".")[2] for call in calls], file


def test_one_module_starts_programs():
    starters = [module_of(file) for file in FILES if "subprocess" in packages_of(file)]
    assert starters == ["agent_tutor.host.start"]
