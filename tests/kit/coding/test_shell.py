"""bash runs what was shown, and its output is whole or says what was cut."""

import io
import sys
import time

import pytest

from agent_kit.coding.output import Output
from agent_kit.coding.shell import bash
from agent_kit.tools.table import MAX_RESULT, NotApplicable
from agent_tutor.host.server import KEY
from tests.grader.harness import BASH, needs_bash


def shown(context, printed):
    output = Output()
    output.collect(io.BytesIO(printed.encode()))
    return output.as_text(context.secrets.hide)


def test_colours_go_and_a_progress_bar_is_not_guessed_at(context):
    printed = "\x1b[32m10%\r50%\r100%\x1b[0m\r\ndone\n"
    assert shown(context, printed) == "10%\\r50%\\r100%\ndone\n"


@pytest.mark.parametrize("lines", [5_000, 500_000])
def test_a_long_output_keeps_both_ends_and_gives_its_size(context, lines):
    printed = "first\n" + "通过 PASSED\n" * lines + "FAILED\n"
    text = shown(context, printed)
    assert text.startswith("first\n") and text.endswith("FAILED\n") and "\ufffd" not in text
    assert f"{len(printed.encode()):,} bytes" in text and len(text.encode()) < MAX_RESULT


@pytest.mark.parametrize("filler", ["", "\x1b[0m" * 30], ids=["plain", "mostly-colours"])
@pytest.mark.parametrize("shift", [0, 7, 13])
def test_no_part_of_a_key_is_left_at_a_cut(context, filler, shift):
    text = shown(context, " " * shift + f"{KEY}{filler}\n" * 10_000)
    assert KEY[:6] not in text and KEY[-6:] not in text


@needs_bash
def test_a_shell_from_the_settings_is_part_of_what_is_approved(context):
    context.shell = f"'{BASH}' other.sh"
    shell, command = bash(context, "true").preview.split("\n")
    assert shell.endswith(" other.sh") and command == "$ true"


@needs_bash
def test_a_command_may_hold_stars_but_not_the_mask(context):
    context.shell = BASH
    assert bash(context, 'echo "***"').run() == "Exit status 0\n***\n"
    with pytest.raises(NotApplicable, match="only a mask"):
        bash(context, "echo [REDACTED:OPENAI_API_KEY] > key.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_job_in_a_group_of_its_own_ends_with_the_call(context):
    beat = "for i in $(seq 100); do echo >> beat; sleep 0.02; done"
    bash(context, f"set -m; ({beat}) & until [ -s beat ]; do sleep 0.01; done").run()
    time.sleep(0.05)
    size = (context.folder / "beat").stat().st_size
    time.sleep(0.2)
    assert (context.folder / "beat").stat().st_size == size
