"""The articles' scenes as tasks for a real model. test_live.py and test_replay.py use them."""

from collections.abc import Callable
from dataclasses import dataclass, field

TAB = "Keeps count of how many pancakes I owe the stall downstairs.\n"
APP = "<template>\n  <h1>Hello</h1>\n  <p>Hello again</p>\n</template>\n"
GRAND_NAME = "What is my project, the Pancake Hero Dispatch System?"


@dataclass
class Task:
    chapter: str
    question: str
    finished: Callable[[str, dict], bool]  # given the answer, and the text of each file
    files: dict = field(default_factory=dict)
    typed: str = ""

    def set_up(self, agent):
        for path, text in self.files.items():
            agent.write(path, text)


TASKS = {
    "weather": Task(
        "ch00",
        "What is the weather in Beijing?",
        lambda answer, files: "17" in answer,
        typed="light rain, 17 degrees\n",
    ),
    "guess": Task("ch01", GRAND_NAME, lambda answer, files: bool(answer), {"README.md": TAB}),
    "grand-name": Task(
        "ch02",
        "Read README.md: what is this project?",
        lambda answer, files: "pancake" in answer.lower(),
        {"README.md": TAB},
    ),
    "second-file": Task(
        "ch03",
        "Read README.md, then the file that it names. What is the version?",
        lambda answer, files: "3.1.4" in answer,
        {
            "README.md": "The version is in pyproject.toml.\n",
            "pyproject.toml": 'version = "3.1.4"\n',
        },
    ),
    "todo": Task(
        "ch04",
        "Create a file TODO.md with the content: 1. Study agents",
        lambda answer, files: "Study agents" in files.get("TODO.md", ""),
    ),
    "title": Task(
        "ch04",
        "In src/App.vue, change the page title in <h1> from Hello to 你好.",
        lambda answer, files: files.get("src/App.vue") == APP.replace("<h1>Hello", "<h1>你好"),
        {"src/App.vue": APP},
    ),
}


def texts_under(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {
        f.relative_to(folder).as_posix(): f.read_bytes().decode(errors="replace") for f in files
    }
