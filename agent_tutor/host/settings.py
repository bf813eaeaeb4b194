"""The reader's own settings, as the kit reads them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from agent_tutor import course
from agent_tutor.host import launch
from agent_tutor.language import _
from agent_tutor.model.errors import BadInput

if TYPE_CHECKING:
    from agent_kit.settings import Settings


def import_path_to_the_kit() -> None:
    """After this, `import agent_kit` works, also in a checkout that is not installed."""
    launch.python()  # the kit needs the same packages
    if str(course.KIT_PACKAGE.parent) not in sys.path:
        sys.path.append(str(course.KIT_PACKAGE.parent))


def reader_settings() -> "Settings":
    """Each setting's value and source, not yet checked."""
    import_path_to_the_kit()
    from agent_kit.settings import BadSettings, find_settings

    try:
        return find_settings([course.KIT, course.ROOT, Path.cwd()])
    except BadSettings as error:
        raise BadInput(_("cannot read the settings: {error}").format(error=error)) from error


def shell() -> dict[str, str]:
    """The one setting that still counts with a scripted model: it may be the reader's sandbox."""
    values = reader_settings().values
    return {"AGENT_SHELL": values["AGENT_SHELL"]} if "AGENT_SHELL" in values else {}
