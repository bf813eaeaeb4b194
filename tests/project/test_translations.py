"""Every message has a Chinese translation, and gettext really finds it."""

import re

import pytest

from agent_tutor import language

pytest.importorskip("babel")
from scripts import translate  # noqa: E402

FIX = "run: python -m scripts.translate"


def placeholders(text):
    return set(re.findall(r"(?<!\{)\{(\w+)[!:}]|%\((\w+)\)", text))


@pytest.mark.parametrize("area", translate.AREAS)
def test_every_message_is_translated_and_compiled(area, monkeypatch):
    catalog = translate.updated_catalog(area)
    assert translate.untranslated(catalog) == [], FIX
    monkeypatch.setenv(language.SETTING, "zh")
    for message in list(catalog)[1:]:  # the first is the header
        assert language._(message.id) == message.string, f"two catalogs differ, or {FIX}"
        assert placeholders(message.string) == placeholders(message.id)


def test_a_new_message_is_noticed(tmp_path, monkeypatch):
    (tmp_path / "new.py").write_text('print(_("Never seen."), N_("Nor this."), "Not marked.")')
    monkeypatch.setattr(translate, "ROOT", tmp_path)
    monkeypatch.setattr(translate, "AREAS", {"new": ["new.py"]})
    assert translate.untranslated(translate.updated_catalog("new")) == ["Never seen.", "Nor this."]


@pytest.mark.parametrize(
    ("name", "meant"), [("zh", "zh"), ("ZH-cn", "zh"), ("zh_CN.UTF-8", "zh"), ("", "en")]
)
def test_the_language_may_be_written_as_a_locale(name, meant, monkeypatch):
    monkeypatch.setenv(language.SETTING, name)
    assert language.current() == meant
