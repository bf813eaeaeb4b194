"""ch04: tools that change things, and approval."""

from agent_tutor.exercises.attempt import Attempt, Run
from agent_tutor.exercises.edits import above, after, instead_of, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.tools import add_tool_entry, expect_declared, expect_found
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import call, calls, say, tool_call

_EDITS = [
    {"path": "bill.py"},
    {"path": "bill.py", "old_text": "price", "new_text": "cost"},
    {"path": "bill.py", "old_text": "owed", "new_text": "total"},
    {"path": "../bill.py", "old_text": "owed", "new_text": "total"},
]
_HARMLESS = ["ls", "git status"]


def exercises() -> list[Exercise]:
    return [_which_edit_is_asked(), _delete_files(), _allowlist()]


def _which_edit_is_asked() -> Prediction:
    reasons = [
        _("Two arguments are missing, so `validate` refuses the call before the tool runs."),
        _("`price` is in the file twice, so the edit cannot be made, and there is nothing to ask."),
        "",
        _("That path leads out of the project, so `locate` refuses it before you are asked."),
    ]
    texts = [", ".join(f'{name}="{value}"' for name, value in edit.items()) for edit in _EDITS]
    return Prediction(
        name="ch04.1",
        title=_("Which call reaches you?"),
        task=_(
            "The model makes four calls to `edit_file`. The program asks for your approval of "
            "only one of them. Which one? This is the code in `bill.py`:"
        )
        + "\n\n```py\ndef owed(pancakes: int, price: int, paid: int) -> int:\n"
        + "    return pancakes * price + paid\n```",
        observe=_edits_that_are_asked,
        choices=[Choice([number], f"`{texts[number]}`", why) for number, why in enumerate(reasons)],
        nudge=_(
            "Follow each call through `execute`, and then `edit_file`. What can go wrong before "
            "`approve`?"
        ),
        explanation=_(
            "The program first checks that a call is valid, and that the edit is possible. Only "
            "then does it ask you. A person who gets many needless questions stops reading them."
        ),
    )


def _edits_that_are_asked(attempt: Attempt) -> list[int]:
    attempt.write("../bill.py", attempt.read("bill.py") or "")
    runs = [attempt.run(call("edit_file", **edit), say("Done."), typed=["n"]) for edit in _EDITS]
    return [number for number, run in enumerate(runs) if run.prompts]


def _delete_files() -> Code:
    paths = '{"type": "array", "items": {"type": "string"}}'
    not_a_file = _("{file.name} is not a file, so nothing was deleted.")
    return Code(
        name="ch04.2",
        title=_("Add a tool that deletes files"),
        task=_(
            "Add a tool `delete_files`. It takes one argument, `paths`, a list of strings. In a "
            "schema, that is `{schema}`. The tool must keep three rules:\n\n"
            "- If any path is off limits, or is not a file, it deletes nothing, and the user is "
            "not asked.\n"
            "- Otherwise it shows the user every path, and asks for approval.\n"
            "- It deletes the files only after a yes, and its result tells the model what "
            "happened."
        ).format(schema=paths),
        check=_check_delete_files,
        solution=[
            add_tool_entry("delete_files", _("Delete files in the project."), "paths", paths),
            above(
                "FUNCTIONS = ",
                f"""
                def delete_files(paths: list) -> dict:
                    if not isinstance(paths, list):
                        raise ValueError("{_("paths must be a list.")}")
                    files = [locate(path) for path in paths]
                    for file in files:
                        if not file.is_file():
                            raise ValueError(f"{not_a_file}")
                    names = [str(file) for file in files]  # {_("where the paths really lead")}
                    approve(f"{_("Delete {names!r}")}")
                    for file in files:
                        file.unlink(missing_ok=True)
                    return {{"deleted": paths}}


                """,
            ),
            after("FUNCTIONS", 'FUNCTIONS["delete_files"] = delete_files'),
        ],
        nudge=_(
            "`edit_file` has the same order: check, ask, and only then act. With a list, that "
            "takes two loops, with `approve` between them. `locate` checks one path, and a "
            "`Path` has the methods `is_file` and `unlink`."
        ),
        explanation=_(
            "A deleted file does not come back, so everything that can fail must come first. With "
            "only one loop, the first file would be gone before the second path was refused."
        ),
    )


def _new_files(attempt: Attempt, count: int) -> list[str]:
    names = [f"{attempt.fresh_word()}.txt" for _each in range(count)]
    for name in names:
        attempt.write(name, "pancakes")
    return names


def _gone(attempt: Attempt, names: list[str]) -> list[str]:
    return [name for name in names if attempt.read(name) is None]


def _delete(attempt: Attempt, paths: list[str], *keys: str) -> Run:
    """The user types these keys, again and again."""
    script = [call("delete_files", paths=paths), say(_("That is all."))]
    return attempt.run(*script, question=_("Delete my old notes."), typed=keys * 10)


def _check_delete_files(attempt: Attempt) -> None:
    done = _check_a_yes(attempt)
    _check_a_no(attempt, done)
    _check_a_yes_and_then_a_no(attempt)
    outside = f"../{attempt.fresh_word()}.txt"
    attempt.write(outside, "not yours")
    _check_a_bad_path(attempt, outside, done)
    attempt.write(".env", "")
    for path in [".env", f"{attempt.fresh_word()}.txt", "src"]:
        _check_a_bad_path(attempt, path, done)


def _check_a_yes(attempt: Attempt) -> str:
    """Returns the tool's result."""
    kept, *paths = _new_files(attempt, attempt.random.randint(3, 4))
    run = _delete(attempt, paths, "y")
    result = "".join(run.results)
    expect_declared(run, "delete_files", "paths", "array")
    expect_found(result, "delete_files")
    if run.prompts and not _gone(attempt, paths) and not result.startswith("Error:"):
        raise Wrong(
            _("After a yes, the files in `paths` are gone, and all others are still there."),
            _("The user said yes, but nothing was deleted, and the result was {result}.").format(
                result=quote(result)
            ),
            _("Do not put `approve` in an `if`: it gives `None` for a yes, and raises for a no."),
        )
    if _gone(attempt, [kept, *paths]) != paths:
        raise Wrong(
            _("After a yes, the files in `paths` are gone, and all others are still there."),
            _("For {paths}, your tool deleted {gone}, and its result was {result}.").format(
                paths=paths, gone=_gone(attempt, [kept, *paths]), result=quote(result)
            ),
            _(
                "If that result is an error, start there; otherwise make sure that your loop "
                "reaches every path."
            ),
        )
    if not run.prompts:
        raise Wrong(
            _("Your tool asks the user before it deletes anything."),
            _("It deleted {paths}, and never asked.").format(paths=paths),
            _("Call `approve` first, as `write_file` does."),
        )
    # The [call] line has the paths too, but it is cut when it is long.
    asked = "".join(
        line for text in run.prompts for line in text.splitlines() if not line.startswith("[call]")
    )
    if unseen := [path for path in paths if path not in asked]:
        raise Wrong(
            _("The user sees every path in the question."),
            _("Your tool asked for approval without naming {path}.").format(path=unseen[0]),
            _("Put the paths into the text that you give to `approve`."),
        )
    if result.strip() in ("", "null") or result.startswith("Error:"):
        raise Wrong(
            _("The result tells the model that the files were deleted."),
            _("They were deleted, but the result was {result}.").format(result=quote(result)),
            _("End your function with a `return` of a short sentence."),
        )
    return result


def _check_a_no(attempt: Attempt, done: str) -> None:
    paths = _new_files(attempt, 2)
    run = _delete(attempt, paths, "n")
    if gone := _gone(attempt, paths):
        raise Wrong(
            _("After a no, every file is still there."),
            _("The user said no, but {path} was deleted.").format(path=gone[0]),
            _(
                "Call `approve` before you delete, and let the error that it raises end your "
                "function."
            ),
        )
    _expect_no_false_report(run, done)


def _check_a_yes_and_then_a_no(attempt: Attempt) -> None:
    """A tool may ask about each file in turn."""
    paths = _new_files(attempt, 2)
    result = "".join(_delete(attempt, paths, "y", "n").results)
    gone = _gone(attempt, paths)
    if gone and result.startswith("Error:") and gone[0] not in result:
        raise Wrong(
            _("The model is told about every file that was deleted."),
            _("After a yes and then a no, {path} was gone, but the result was {result}.").format(
                path=gone[0], result=quote(result)
            ),
            _("Ask once about all the paths, before you delete any of them."),
        )


def _check_a_bad_path(attempt: Attempt, bad: str, done: str) -> None:
    [good] = _new_files(attempt, 1)
    existed = attempt.read(bad) is not None
    run = _delete(attempt, [good, bad], "y")
    if existed and _gone(attempt, [bad]):
        raise Wrong(
            _("A path that is off limits is never deleted."),
            _("Your tool deleted {path}.").format(path=bad),
            _("Pass every path through `locate`, which refuses such a path."),
        )
    if _gone(attempt, [good]):
        happened = _("The path {bad} is off limits, but {good} was deleted anyway.")
        advice = _("Check all the paths in one loop, and delete them in a second loop.")
        if not existed:
            happened = _("The path {bad} is not a file, but {good} was deleted anyway.")
            advice = _(
                "Before you delete any of them, test each one with `is_file()`, and raise an error."
            )
        raise Wrong(
            _("If one path is bad, nothing is deleted."),
            happened.format(bad=bad, good=good),
            advice,
        )
    if run.prompts:
        raise Wrong(
            _("The user is asked only about a call that can be carried out."),
            _("Your tool asked for approval, although {path} cannot be deleted.").format(path=bad),
            _("Check all the paths first, and call `approve` after that."),
        )
    _expect_no_false_report(run, done)


def _expect_no_false_report(run: Run, done: str) -> None:
    result = "".join(run.results)
    if result.strip() in ("", "null", done.strip()):
        raise Wrong(
            _("When nothing was deleted, the result tells the model why."),
            _("Nothing was deleted, but the result was {result}.").format(result=quote(result)),
            _("Raise an error with a sentence in it: `execute` turns that into the result."),
        )


def _allowlist() -> Code:
    careless = 'if not command.startswith(("ls", "git status")):'
    return Code(
        name="ch04.3",
        title=_("Fix a dangerous shortcut"),
        task=_(
            "Approving every command is tiring. So a colleague has changed `bash` in your file: "
            "it no longer asks when a command starts with `ls` or `git status`. Think of a "
            "harmful command that now runs without approval, but do not run it. Then fix `bash`, "
            "so that plain `ls` and plain `git status` need no approval, and everything else does. "
            "The check never really runs a command."
        ),
        start=[
            replace('    approve(f"With {SHELL', f'    {careless}\n        approve(f"With {{SHELL')
        ],
        check=_check_allowlist,
        solution=[instead_of(careless, 'if command not in ["ls", "git status"]:')],
        nudge=_(
            "In a shell, `;` starts a second command. So do several other symbols. Is it easier to "
            "list all that is dangerous, or all that is safe?"
        ),
        explanation=_(
            "The start of a command tells you very little, and a list of dangerous symbols always "
            "misses one. So compare the whole command. It is even safer to replace `bash` with a "
            "tool that does only one thing, such as `run_tests`."
        ),
    )


def _bash(attempt: Attempt, commands: list[str], key: str) -> Run:
    made = [tool_call("bash", {"command": command}) for command in commands]
    return attempt.run(calls(*made), say(_("That is all.")), typed=[key] * len(commands))


def _was_started(run: Run, command: str) -> bool:
    return any(started.endswith(command) for started in run.commands)


def _check_allowlist(attempt: Attempt) -> None:
    name = attempt.fresh_word()
    signs = [
        f"; rm {name}",
        f" && rm {name}",
        f" > {name}",
        f" | tee {name}",
        f" $(rm {name})",
        f"\nrm {name}",
    ]
    tricks = [command + sign for sign in signs for command in _HARMLESS]
    others = [f"rm {name}", f"git branch -D {name}", f"ls ../{name}", "git"]
    run = _bash(attempt, tricks + others, "n")
    for command in tricks + others:
        if _was_started(run, command):
            _bash(attempt, [command], "n")  # so that the reader is shown this call alone
            raise Wrong(
                _("Every command except plain `ls` and plain `git status` waits for a yes."),
                _("Your program would have run {command} without one.").format(
                    command=quote(command)
                ),
                _("Look at the whole command, and not at how it starts or at the symbols in it."),
            )
    run = _bash(attempt, _HARMLESS, "n")
    for command in _HARMLESS:
        if not _was_started(run, command):
            raise Wrong(
                _("Plain `ls` and plain `git status` run with no question."),
                _("Your program did not run {command} straight away.").format(
                    command=quote(command)
                ),
                _("Skip `approve`, and only `approve`, for these two commands."),
            )
    if not _was_started(_bash(attempt, others[:1], "y"), others[0]):
        raise Wrong(
            _("Any other command still runs after a yes."),
            _("The user would have said yes to {command}, but it was not run.").format(
                command=quote(others[0])
            ),
            _("Do not refuse the other commands: ask about them with `approve`."),
        )
