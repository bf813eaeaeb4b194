"""Programs that only seem to do the job, and the tests of the ladder that must fail them."""

import re

from tests.grader.harness import ROOT, needs_bash, needs_posix
from tests.grader.test_own_agent import SOUND, grade


def failures(folder, right, wrong, tests):
    """The names of the tests that fail when `wrong` replaces `right` in a sound agent."""
    assert SOUND.count(right) == 1
    flags = [ROOT / "tests", "-k", " or ".join(tests)]
    output = grade(folder, SOUND.replace(right, wrong), *flags, chapter="ch04").stdout
    return set(re.findall(r"(?m)^FAILED \S*::(\w+)", output))


def test_an_answer_printed_with_repr_fails_core_and_the_test_of_escapes(tmp_path):
    tests = {
        "test_the_question_goes_to_the_named_model_and_the_answer_to_stdout",
        "test_control_characters_from_the_model_are_escaped",
    }
    right, wrong = 'print(reply["content"])', 'print(repr(reply["content"]))'
    assert failures(tmp_path, right, wrong, tests) == tests


@needs_bash
@needs_posix
def test_a_result_that_only_repeats_the_command_fails_the_shell_tests(tmp_path):
    tests = {
        "test_failure_gives_the_output_and_the_status_and_is_no_error",
        "test_failure_by_a_signal_names_it",
        "test_timeout_keeps_early_output_and_kills_the_children",
        "test_background_job_does_not_hold_the_call_or_outlive_it",
        "test_background_daemon_that_leaves_the_group_does_not_hold_the_call",
    }
    right, wrong = 'approve(f"$ {command}", yes)', 'return f"Ran {command}, or it timed out."'
    assert failures(tmp_path, right, wrong, tests) == tests
