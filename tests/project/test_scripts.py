"""The scripts that check the project can themselves find a fault."""

import ast
import shutil

import pytest

from scripts import check_types, remove_guards
from tests.grader.harness import ROOT

GUARDED = """
def hide(text: str) -> str:
    return text.replace("key", "***")

def show(text, width):
    if not text or width < 1:
        return
    with suppress(OSError):
        print(hide(text), flush=True)
"""


def test_guards_are_found_in_the_syntax_tree_and_removed_one_at_a_time():
    filters = remove_guards.text_filters([ast.parse(GUARDED)])
    removed = dict(remove_guards.removals(GUARDED, filters))
    assert set(removed) == {
        "show: if not text or width < 1",
        "show: part not text",
        "show: part width < 1",
        "show: suppress(OSError)",
        "show: call print(hide(text), flush=True)",
        "show: filter hide(text)",
        "show: option flush=True",
    }
    whole = ast.unparse(ast.parse(GUARDED))
    assert removed["show: part not text"] == whole.replace("not text or ", "")
    assert removed["show: option flush=True"] == whole.replace(", flush=True", "")
    assert len({whole, *(ast.unparse(ast.parse(each)) for each in removed.values())}) == 8


def test_mypy_sees_a_fault_between_two_files_of_a_new_extra(tmp_path, monkeypatch, capfd):
    pytest.importorskip("mypy")
    monkeypatch.setattr(check_types, "ROOT", tmp_path)
    monkeypatch.setattr(check_types, "PACKAGES", [])
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, constant in [("one", "RIGHT"), ("two", "WRONG")]:
        (tmp_path / "extras" / name).mkdir(parents=True)
        (tmp_path / "extras" / name / "helper.py").write_text(f"{constant} = 1\n")
        (tmp_path / "extras" / name / "main.py").write_text("\nfrom helper import RIGHT\n")
    assert check_types.main() == 1
    report = capfd.readouterr().out.replace("\\", "/")
    assert report.startswith("extras/two/main.py:2: error") and "Found 1 error" in report
