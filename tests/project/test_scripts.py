"""The scripts that check the project can themselves find a fault."""

import shutil

import pytest

from agent_tutor.course import ROOT
from scripts import check_types


def test_mypy_sees_a_fault_between_two_files_of_a_new_extra(tmp_path, monkeypatch, capfd):
    pytest.importorskip("mypy")
    monkeypatch.setattr(check_types, "ROOT", tmp_path)
    monkeypatch.setattr(check_types, "PACKAGES", {})
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, constant in [("one", "RIGHT"), ("two", "WRONG")]:
        (tmp_path / "extras" / name).mkdir(parents=True)
        (tmp_path / "extras" / name / "helper.py").write_text(f"{constant} = 1\n")
        (tmp_path / "extras" / name / "main.py").write_text("\nfrom helper import RIGHT\n")
    assert check_types.main() == 1
    report = capfd.readouterr().out.replace("\\", "/")
    assert report.startswith("extras/two/main.py:2: error") and "Found 1 error" in report
