"""One page, and what each kind of block in it may quote."""

import difflib
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent_tutor import course
from agent_tutor.commands.changes import BEFORE
from agent_tutor.commands.lang_option import speaking
from agent_tutor.exercises.page import section
from agent_tutor.language.programs import translate
from scripts.refresh import rules
from scripts.refresh.quotes import ALIKE, GAP, NotFound, Source, dedented, requote
from scripts.refresh.runs import Run, prompts_of, runs_of

BLOCK = r"^(?P<indent> *)```(?P<kind>\w*)\n(?P<body>.*?)^(?P=indent)```"
EXERCISES = r"^(?P<heading>## (?:Exercises|练习)\n).*?(?=^## |\Z)"
PART = re.compile(f"{BLOCK}|{EXERCISES}", re.MULTILINE | re.DOTALL)
JSON_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
REAL_RUNS = sorted(course.ROOT.glob("tests/data/replays/*.jsonl"))


class Page:
    def __init__(self, file: Path) -> None:
        self.file, self.text = file, file.read_text("utf-8")
        self.lang = "zh" if file.name.endswith(".zh-CN.md") else "en"
        names = {folder: name for name, folder in course.FOLDERS.items()}
        self.lesson = names.get(file.parent)
        self.program = self.lesson or "ch03"  # the README shows the loop
        self.errors: list[str] = []

    def refreshed(self) -> str:
        """The page's new text. A block that cannot be placed stays, and is put in `errors`."""
        if self.file.name.startswith("testing-rules"):
            with speaking(self.lang):
                return self.text.partition("\n## ")[0] + "\n" + rules.tables()
        return PART.sub(self._part, self.text)

    def _part(self, match: re.Match[str]) -> str:
        if not match["heading"]:
            return self._block(match)
        if not self.lesson:
            return match[0]
        with speaking(self.lang):
            body = section(self.lesson)
        is_last = match.end() == len(self.text)
        return f"{match['heading']}\n{body}" + ("" if is_last else "\n")

    def _block(self, match: re.Match[str]) -> str:
        indent, kind, body = match["indent"], match["kind"], match["body"]
        rewriters = {
            "python": self._code,
            "diff": self._diff,
            "text": self._output,
            "json": self._json,
        }
        if kind not in rewriters:
            return match[0]
        try:
            lines = rewriters[kind](re.sub(f"(?m)^{indent}", "", body).rstrip("\n"))
        except NotFound as error:
            number = self.text.count("\n", 0, match.start()) + 1
            self.errors.append(f"{self.file}:{number}: cannot place this `{kind}` block: {error}")
            return match[0]
        return textwrap.indent("\n".join([f"```{kind}", *lines, "```"]), indent)

    def _code(self, block: str) -> list[str]:
        texts = [course.read(file) for file in course.sources(course.FOLDERS[self.program])]
        sources = [Source(translate(t, self.lang).splitlines(), t.splitlines()) for t in texts]
        return dedented(requote(block, sources))

    def _diff(self, block: str) -> list[str]:
        if self.program not in BEFORE:
            raise NotFound("no program comes before this one")
        names = [BEFORE[self.program], self.program]
        old, new = (course.read(course.FOLDERS[name] / "main.py") for name in names)
        before, after = (translate(text, self.lang).splitlines() for text in (old, new))
        # Compared in English, so that the pages of both languages show the same lines.
        matcher = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines(), autojunk=False)
        english = _marked(matcher, old.splitlines(), new.splitlines())
        lines = requote(block, [Source(_marked(matcher, before, after), english)])
        marks = ["" if line.strip() == GAP else line[0] for line in lines]
        code = dedented([line[len(mark) :] for mark, line in zip(marks, lines, strict=True)])
        return [(mark + line).rstrip() for mark, line in zip(marks, code, strict=True)]

    def _runs(self) -> list[tuple[Run, Run]]:
        """Of its own demo, and of any other that it names: in its language, and in English."""
        named = re.findall(r"agent_tutor demo (?:--lang zh )?(\w+)", self.text)
        names = [name for name in [self.program, *named] if name in [*course.FOLDERS, "faults"]]
        return [
            pair
            for name in dict.fromkeys(names)
            for pair in zip(runs_of(name, self.lang), runs_of(name, "en"), strict=True)
        ]

    def _output(self, block: str) -> list[str]:
        if self.file.name.startswith("chat-templates"):
            return requote(block, self._prompts())
        runs = [Source(run.lines, english.lines) for run, english in self._runs()]
        if not block.startswith("$ python"):
            return requote(block, runs)
        lines = []
        for quote in re.split(r"\n(?=\$ python)", block):
            if re.search(rf"(?m)^{re.escape(GAP)}$", quote):
                lines += requote(quote, runs)
            else:
                lines += _whole_run(quote.splitlines(), runs) + [""] * quote.endswith("\n")
        return lines

    def _prompts(self) -> list[Source]:
        return [Source(*(prompts_of(each) for each in pair)) for pair in self._runs()]

    def _json(self, block: str) -> list[str]:
        runs = self._runs()
        exchanges = [run.exchanges for run, _english in runs]
        for file in [*REAL_RUNS, *self.file.parent.glob("*.jsonl")]:
            exchanges.append([json.loads(line) for line in file.read_bytes().splitlines()])
        if _is_part_of(block, exchanges):
            return block.splitlines()

        now = {text: text for text in _strings(exchanges)}
        for run, english in runs:  # a Chinese page's block may still be in English
            pairs = zip(_strings(english.exchanges), _strings(run.exchanges), strict=False)
            now = dict(pairs) | now

        def current(match: re.Match[str]) -> str:
            closest = difflib.get_close_matches(json.loads(match[0]), now, 1, ALIKE)
            return json.dumps(now[closest[0]], ensure_ascii=False) if closest else match[0]

        block = JSON_STRING.sub(current, block)
        if not _is_part_of(block, exchanges):
            raise NotFound("no request or reply of the demo holds it")
        return block.splitlines()


def _marked(matcher: "difflib.SequenceMatcher[str]", old: list[str], new: list[str]) -> list[str]:
    lines = []
    for kind, old_start, old_end, start, end in matcher.get_opcodes():
        if kind == "equal":
            lines += [f" {line}" for line in new[start:end]]
        else:
            lines += [f"-{line}" for line in old[old_start:old_end]]
            lines += [f"+{line}" for line in new[start:end]]
    return lines


def _whole_run(quote: list[str], runs: list[Source]) -> list[str]:
    """The run whose command starts like the quote's. Of several, the one that is most like it."""

    def score(run: Source) -> float:
        versions = [run.lines, run.english]
        return max(difflib.SequenceMatcher(None, quote, lines).ratio() for lines in versions)

    command = quote[0].strip()
    found = [r for r in runs if r.lines[0].startswith(command) or r.english[0].startswith(command)]
    if not found:
        commands = "".join(f"\n    {run.lines[0]}" for run in runs)
        raise NotFound(f"its command is none of these:{commands}")
    return max(found, key=score).lines


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(each)


def _is_part_of(block: str, exchanges: list[Any]) -> bool:
    try:
        part = json.dumps(json.loads(block), sort_keys=True)
    except ValueError as error:
        raise NotFound(f"it is not JSON: {error}") from error
    return part.strip("[]") in json.dumps(exchanges, sort_keys=True)
