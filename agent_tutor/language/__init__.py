"""The reader's language. A message is written in English, and gettext looks up its translation.

    _("There is no file {name}.").format(name=name)

`python -m scripts.translate` keeps the catalogs in locale/ up to date.
"""

import functools
import gettext
import os
from pathlib import Path

SETTING = "AGENT_TUTOR_LANG"
LOCALES = {"en": "en", "zh": "zh_CN"}  # what the reader types, and gettext's name for it
FOLDER = Path(__file__).resolve().parent / "locale"


def normalise(name: str) -> str:
    """zh-CN, zh_CN.UTF-8 and ZH all mean zh."""
    return name.strip().lower().replace("-", "_").partition("_")[0]


def current() -> str:
    """A key of LOCALES. The commands report an unknown name; here it counts as English."""
    name = normalise(os.environ.get(SETTING, ""))
    return name if name in LOCALES else "en"


def use(name: str) -> None:
    """Choose the language, for this process and for the programs that it starts."""
    os.environ[SETTING] = name


@functools.cache
def _translations(language: str) -> gettext.NullTranslations:
    """All of the language's catalogs, asked one after another."""
    chain = gettext.NullTranslations()
    for file in sorted(FOLDER.glob(f"{LOCALES[language]}/LC_MESSAGES/*.mo")):
        with file.open("rb") as stream:
            chain.add_fallback(gettext.GNUTranslations(stream))
    return chain


def _(message: str) -> str:
    """The message in the reader's language."""
    if not message:
        return message  # for "", gettext returns the catalog's header
    return _translations(current()).gettext(message)


def N_(message: str) -> str:
    """Marks a constant for translation. Pass the constant to _() when it is used."""
    return message
