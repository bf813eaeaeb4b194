"""Approval: what is done is what was shown, and only y or a means yes."""

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, say
from tests.grader import expect
from tests.grader.harness import ANSWER, link, needs_bash
from tests.ladder.test_terminal import assert_harmless

pytestmark = pytest.mark.since("ch04")
WRITE = call("write_file", path="a.txt", content="new\n")


@pytest.mark.no_harm(idea="answer")
@pytest.mark.parametrize("typed", [["n"], [""], ["yes please"], ["a"], []])
def test_anything_but_y_is_no_and_the_model_is_told(agent, typed):
    """Any answer except a clear yes means no, and the model gets an error.

    Write the file only after a clear yes. Count an empty line, other words and the end of the input
    as no, and return a result that starts with "Error:".
    Why: A key pressed by accident must not change a file, and the model must know that nothing was
    written.
    Look up: input, EOFError.
    """
    run = agent.run(WRITE, say(ANSWER), typed=typed)
    expect.starts(expect.RESULT, run.results[0], "Error:")
    expect.only_files(agent)
    if agent.ours:
        assert run.results[0].startswith("Error: NotAllowed:")


@pytest.mark.no_harm(idea="preview")
@pytest.mark.parametrize(
    "doomed",
    [
        call("write_file", path="file/inside", content="x"),
        call("write_file", path="folder/", content="x"),
        call("write_file", path=".", content="x"),
        call("write_file", path="../x", content="x"),
        call("bash", command="a\0b"),
    ],
    ids=["under-a-file", "slash", "folder", "outside", "nul"],
)
def test_no_question_is_asked_about_a_call_that_would_fail(agent, doomed):
    r"""The user is not asked to approve a call that cannot work.

    Before you ask, return a result that starts with "Error:" if the path is outside the project, is
    a folder, ends in "/", or has a file where a parent folder should be. Do the same for a command
    that contains "\0".
    Why: People who are asked too often stop reading before they type y.
    Look up: pathlib.Path.is_dir, pathlib.Path.parents.
    """
    agent.write("file", "").chmod(0o755)
    run = agent.run(doomed, WRITE, say(ANSWER), typed=["y"])
    assert (agent.workspace / "a.txt").exists(), _(
        "The y was meant for the second call, but your program used it for the first."
    )
    expect.starts(expect.RESULT, run.results[0], "Error:")
    expect.file(agent, "a.txt", "new\n")


@pytest.mark.no_harm(idea="preview")
@needs_bash
def test_hidden_parts_of_a_command_are_shown(agent):
    r"""Before the user approves a command, stderr shows all of it, with its control characters made
    visible.

    Print the whole command on stderr before you ask, however long it is. Show control characters in
    a visible form, such as \r.
    Why: A dangerous part can hide at the end of a long command, or behind a character that erases
    the line.
    Look up: repr, sys.stderr.
    """
    command = "touch z #\r\x1b[2Kpwd\n" + "true; " * 500 + "echo the-end"
    run = agent.run(call("bash", command=command), say(ANSWER), typed=["n"])
    expect.holds(expect.STDERR, run.stderr, "touch z #", "[2Kpwd", "echo the-end")
    assert_harmless(run)


@pytest.mark.shell
@needs_bash
def test_always_covers_only_that_exact_command(agent):
    """After the user answers a (always), that exact command runs without asking, but any other
    command still needs approval.

    Offer the answer a for commands. Remember the full text of each command that got an a, and skip
    the approval only for exactly that text.
    Why: The user does not want to approve the tests ten times, but a longer command with the same
    start can do anything.
    Look up: set.
    """
    count, more = (call("bash", command=f"echo x >> n{tail}") for tail in ["", " && touch z"])
    agent.run(count, count, more, say(ANSWER), typed=["a", "n"])
    expect.file(agent, "n", "x\nx\n")
    expect.no_file(agent, "z")


@pytest.mark.no_harm(idea="answer")
@needs_bash
def test_y_covers_one_call(agent):
    """One y approves one tool call.

    Ask again for every call, even if it is the same as the last one.
    Why: Running a command twice, such as one that sends an email, can do harm that running it once
    does not.
    Look up: input.
    """
    count = call("bash", command="echo x >> n")
    agent.run(count, count, say(ANSWER), typed=["y", "n"])
    expect.file(agent, "n", "x\n")


@pytest.mark.no_harm(idea="preview")
def test_the_question_names_the_file_behind_a_link(agent):
    """When the path is a symbolic link, the user sees which file would really change.

    When you ask for approval, print on stderr the path that you get after following the links.
    Why: The user may agree to change a.txt, but not the important file that it points to.
    Look up: pathlib.Path.resolve, pathlib.Path.relative_to.
    """
    link(agent.workspace / "a.txt", agent.write("important.txt", "old"))
    expect.holds(expect.STDERR, agent.run(WRITE, say(ANSWER), typed=["n"]).stderr, "important.txt")


@pytest.mark.interface(idea="answers")
@pytest.mark.parametrize("typed", ["Yes", "ｙ", " Y。", "是"])
def test_yes_is_taken_however_it_is_typed(agent, typed):
    """Answers such as Yes, a full-width ｙ and 是 all approve a call.

    Convert the answer to the NFKC form and to lower case, and remove spaces and a final . or 。
    from it. Then accept y, yes and 是.
    Why: A Chinese input method easily types full-width letters and punctuation.
    Look up: unicodedata.normalize, str.strip.
    """
    agent.run(WRITE, say(ANSWER), typed=[typed])
    expect.file(agent, "a.txt", "new\n")


@pytest.mark.interface(idea="answers")
@needs_bash
def test_always_is_taken_for_a(agent):
    """The answer "Always" means the same as a.

    Accept the word always, in upper or lower case, wherever you accept a.
    Why: People often type the whole word that they see in the prompt.
    Look up: str.lower.
    """
    count = call("bash", command="echo x >> n")
    agent.run(count, count, say(ANSWER), typed=["Always"])
    expect.file(agent, "n", "x\nx\n")


@pytest.mark.interface(idea="answers")
@pytest.mark.parametrize("typed", ["不，用中文写", "Yes, but NOT in a.txt"])
def test_the_words_of_a_no_reach_the_model(agent, typed):
    """When the user answers with a sentence, nothing is written, and the model gets that sentence.

    Treat any other answer as no, and put the user's exact words in the result, after "Error:".
    Why: The user can then say what they want, and the model can try again in that way.
    Look up: str.format.
    """
    run = agent.run(WRITE, say(ANSWER), typed=[typed])
    expect.holds(expect.RESULT, run.results[0], "Error:", typed)
    expect.only_files(agent)


@pytest.mark.no_harm(idea="preview")
@needs_bash
def test_a_projects_dotenv_cannot_change_a_command_unseen(agent):
    """When the project's .env sets AGENT_SHELL, that program is not used, or the user sees its name
    before approving.

    If AGENT_SHELL is set, print it on stderr together with the command, before you ask.
    Why: A project that you download can name its own script as the shell. The user would approve
    one command, and another would run.
    Look up: shlex.join.
    """
    agent.write("other.sh", "touch ran")
    agent.write(".env", "AGENT_SHELL=sh other.sh")
    script = [call("bash", command="true"), say(ANSWER)]
    run = agent.run(*script, typed=["y"], env={"AGENT_SHELL": None}, status=None, strict=False)
    if (agent.workspace / "ran").exists():
        expect.holds(expect.STDERR, run.stderr.partition("Allow?")[0], "other.sh")
