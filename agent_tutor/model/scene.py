"""One run of a program in a demo, and the script that the model follows in it."""

from dataclasses import dataclass, field
from pathlib import Path

from agent_tutor.language import _
from agent_tutor.model.script import ScriptedModel, Step


@dataclass
class Scene:
    chapter: str  # a chapter, such as "ch03", the name of an extra, or "kit"
    title: str
    question: str | None  # given with -q; without it, the questions are among the typed lines
    script: list[Step]  # empty for a run that sends no request
    typed: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # added to the sample project
    after: dict[str, str] = field(default_factory=dict)  # text that these files must end up holding
    needs_bash: bool = False
    flags: list[str] = field(default_factory=list)
    window: int | None = None  # the scripted model's context, in tokens
    status: int = 0  # the exit status that the scene is meant to end in
    file: str = "main.py"  # which file of the folder is run
    module: str | None = None  # "pytest" runs the file as `python -m pytest FILE`
    needs: list[str] = field(default_factory=list)  # packages without which it cannot be played
    then: list["Scene"] = field(default_factory=list)  # later runs in the same project folder

    def model(self) -> ScriptedModel:
        """A new model that follows the script. It streams if the program asks it to."""
        return ScriptedModel(self.script, streams=True, window=self.window)

    def arguments(self, file: str) -> list[str]:
        """The words after `python`, where `file` is the program's path."""
        module = ["-m", self.module] if self.module else []
        query = ["-q", self.question] if self.question else []
        return [*module, file, *self.flags, *query]

    def command_line(self, file: str) -> str:
        """As the reader would type it. Every shell takes double quotes around a sentence."""
        words = [
            word if word.isascii() and " " not in word else f'"{word}"'
            for word in self.arguments(file)
        ]
        return " ".join(["python", *words])

    def problems(self, model: ScriptedModel, project: Path, status: int) -> list[str]:
        """What went wrong in a run that ended with this exit status."""
        # With a window, the number of requests is up to the program.
        problems = list(model.objections if self.window else model.problems())
        for name, text in self.after.items():
            file = project / name
            if not file.exists() or text not in file.read_text("utf-8", "replace"):
                problems.append(_("{name} should contain {text!r}").format(name=name, text=text))
        if not problems and status != self.status:
            problems.append(_("exit status {status}").format(status=status))
        return problems
