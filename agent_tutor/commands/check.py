"""The `check` command: states an exercise, judges the answer, and keeps the reader's place."""

import argparse
import contextlib
import os
import sys
from pathlib import Path

from agent_tutor import course, exercises
from agent_tutor.commands.check_apart import judge_apart
from agent_tutor.exercises import judge, page, progress, sources
from agent_tutor.exercises.exercise import Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Verdict
from agent_tutor.host.console import note, show
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput

_HELP = N_("""Do the exercises, and find out whether you are right.

It makes your starting file if there is none, and never replaces a file. It needs
no key. The exit status is 0 for a right answer, and 1 for a wrong one.

examples:
  agent-tutor check                   goes on from where you stopped
  agent-tutor check ch04.2            checks my_ch04_2.py
  agent-tutor check ch04.2 try2.py
  agent-tutor check ch01.1 B          answers a question that has choices
  agent-tutor check ch04.2 --nudge
""")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exercise", nargs="?", help=_("such as ch04.2 or support.1"))
    parser.add_argument("answer", nargs="?", help=_("your file, or the letter of your choice"))
    parser.add_argument("--nudge", action="store_true", help=_("show a little help"))
    parser.add_argument("--solution", action="store_true", help=_("show a whole answer"))


def main(args: argparse.Namespace) -> int:
    so_far = progress.load()
    if so_far.damaged:
        message = _(
            "Line {line} of {file} cannot be read, and is skipped. You can delete that line. "
            "Your own files are safe."
        )
        note(message.format(line=so_far.damaged[0], file=progress.FILE))
    if args.exercise:
        exercise = exercises.find(args.exercise)
    elif following := so_far.next_of(_on_the_way(so_far)):
        exercise = following
    else:
        _show_progress(so_far, in_full=True)
        return 0

    show(f"{exercise.name} {exercise.title}", "bold")
    if args.nudge or args.solution:
        _paragraph(page.solution(exercise) if args.solution else exercise.nudge)
        return 0
    if args.answer is None:
        _paragraph(page.task(exercise).replace("**", ""))
    file = None
    if isinstance(exercise, Prediction):
        verdict = _judge_choice(exercise, args.answer)
    else:
        remembered = "" if args.exercise else so_far.files.get(exercise.name, "")
        file = _readers_file(exercise, args.answer, remembered)
        verdict = judge_apart(exercise, _read(file))
    if verdict:
        _show_verdict(exercise, verdict)
    passed = bool(verdict and verdict.passed)
    _record(exercise, passed, file, so_far)
    _show_progress(so_far, in_full=not args.exercise)
    return 0 if passed else 1


def _on_the_way(so_far: progress.Progress) -> list[Exercise]:
    """The exercises of the chapters, and of the extras that the reader has chosen to begin."""
    begun = {name.partition(".")[0] for name in [*so_far.done, so_far.latest]}
    programs = {*course.CHAPTERS, *begun}
    return [each for each in exercises.all_exercises() if each.program in programs]


def _paragraph(text: str, style: str = "") -> None:
    show()
    show(text, style)


def _judge_choice(prediction: Prediction, answer: str | None) -> Verdict | None:
    """None if the reader has not chosen yet."""
    if answer is None and sys.stdin.isatty():
        show()
        with contextlib.suppress(EOFError):
            answer = input(_("Your letter: ")).strip() or None
    if answer is None:
        _paragraph(
            _("To answer, put your letter in place of X: {command}").format(
                command=page.command(prediction.name, "X")
            )
        )
        return None
    return judge.judge(prediction, answer)


def _readers_file(exercise: Code, named: str | None, remembered: str) -> Path:
    if named is not None:
        return Path(named, exercise.file) if os.path.isdir(named) else Path(named)
    file = Path(remembered if os.path.isfile(remembered) else sources.readers_path(exercise))
    if os.path.lexists(file):
        _paragraph(_("Your file is {file}.").format(file=file))
        return file
    whole = sources.files(exercise, sources.start(exercise))
    if len(whole) == 1:
        whole = {file.name: whole[exercise.file]}
    missing = {
        name: data for name, data in whole.items() if not os.path.lexists(file.parent / name)
    }
    course.write(missing, file.parent)
    _paragraph(
        _("Made your starting file, {file}. Open it in your editor.").format(file=file), "cyan"
    )
    return file


def _read(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        message = _("cannot read {file}. Open it in your editor, and save it as UTF-8.")
        raise BadInput(message.format(file=file)) from error


def _show_verdict(exercise: Exercise, verdict: Verdict) -> None:
    if verdict.passed:
        _paragraph(_("Right!"), "green")
        show("\n".join(filter(None, [verdict.note, exercise.explanation])))
        return
    if verdict.screen:
        _paragraph(_("The end of what your program showed (the model was scripted):"))
        show("\n".join(f"  | {line}" for line in verdict.screen.splitlines()))
    _paragraph(_("Not yet."), "red")
    show(_("Expected: {sentence}").format(sentence=verdict.expected))
    show(_("Got:      {sentence}").format(sentence=verdict.happened))
    show(_("Try:      {sentence}").format(sentence=verdict.advice))
    message = _("Stuck? Run `{command} --nudge`. After that, there is --solution.")
    _paragraph(message.format(command=page.command(exercise.name)))


def _record(exercise: Exercise, passed: bool, file: Path | None, so_far: progress.Progress) -> None:
    so_far.latest = exercise.name
    if passed:
        so_far.done.add(exercise.name)
    try:
        progress.record(exercise.name, passed, file)
    except OSError as error:  # the verdict still stands
        note(_("Your progress could not be saved: {error}").format(error=error))


def _show_progress(so_far: progress.Progress, in_full: bool) -> None:
    everything = exercises.all_exercises()
    chapters = [each.name for each in everything if each.program in course.CHAPTERS]
    extras = [each.name for each in everything if each.program in course.EXTRAS]
    message = _(
        "Done: {done} of {all} in the chapters, {done_extras} of {all_extras} in the extras."
    )
    _paragraph(
        message.format(
            done=len(so_far.done & set(chapters)),
            all=len(chapters),
            done_extras=len(so_far.done & set(extras)),
            all_extras=len(extras),
        )
    )
    on_the_way = _on_the_way(so_far)
    if in_full:
        for program in dict.fromkeys(each.program for each in on_the_way):
            names = [each.name for each in on_the_way if each.program == program]
            show("".join(f"  [{'x' if name in so_far.done else ' '}] {name}" for name in names))
    following = so_far.next_of(on_the_way)
    if not so_far.next_of(everything):
        show(_("You have done every exercise."), "green")
    elif not following:
        show(_("You have done all the exercises of the five chapters."), "green")
        show(_("The extras are optional. To go on, choose one in docs/README.md."))
    elif following.name != so_far.latest:
        show(_("Next: {command}").format(command=page.command(following.name)))
