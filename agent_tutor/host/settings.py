"""The reader's own settings, as the kit reads them and as a chapter does."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from agent_tutor import course
from agent_tutor.host import launch
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput

if TYPE_CHECKING:
    from agent_kit.settings import Settings

ENVIRONMENT = N_("the environment")  # what the kit calls that source too


def import_path_to_the_kit() -> None:
    """After this, `import agent_kit` works, also in a checkout that is not installed."""
    launch.python()  # the kit needs the same packages
    if str(course.KIT_PACKAGE.parent) not in sys.path:
        sys.path.append(str(course.KIT_PACKAGE.parent))


def reader_settings() -> "Settings":
    """Each setting's value and source, not yet checked."""
    import_path_to_the_kit()
    from agent_kit import BadSettings
    from agent_kit.settings import find_settings

    try:
        return find_settings([course.KIT, course.KIT.parent, Path.cwd()])
    except BadSettings as error:
        raise BadInput(_("cannot read the settings: {error}").format(error=error)) from error


def shell() -> dict[str, str]:
    """The one setting that still counts with a scripted model: it may be the reader's sandbox."""
    values = reader_settings().values
    return {"AGENT_SHELL": values["AGENT_SHELL"]} if "AGENT_SHELL" in values else {}


def chapter_settings(program: Path, prefix: str = "OPENAI_") -> tuple[dict[str, str], str]:
    """The settings that a chapter or an extra in this file would use, and their one source.

    They never come from two places, so that a key goes only to the URL that came with it.
    """
    launch.python()
    from dotenv import dotenv_values

    values: Mapping[str, str | None] = os.environ
    source = ENVIRONMENT
    if not os.environ.get(f"{prefix}BASE_URL"):
        places = [folder / ".env" for folder in program.absolute().parents]
        file = next((place for place in places if place.is_file()), Path.cwd() / ".env")
        try:
            values, source = dotenv_values(file, interpolate=False), str(file)
        except UnicodeDecodeError as error:
            message = _("cannot read {file}. Open it in your editor, and save it as UTF-8.")
            raise BadInput(message.format(file=file)) from error
    found = {name: text for name, text in values.items() if text and name.startswith(prefix)}
    return found, source
