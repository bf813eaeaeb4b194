"""Structured output: an answer for a program to read, in the shape of a schema.

The model gives it by calling one more tool, whose schema is that shape. This works wherever tools
do, and the executor checks the answer as it checks any other arguments.
"""

from agent_kit.provider.reply import NoAnswer, Reply
from agent_kit.tools.table import JSON, BadTable, NotApplicable, is_schema

NAME = "final_answer"
REMINDER = f"A program reads your answer. Give it by calling {NAME}, and not as text."
_MAX_TRIES = 3


class Output:
    """The answer to one question. `data` is None until the model has given a valid one."""

    def __init__(self, schema: JSON) -> None:
        if not is_schema(schema) or schema.get("type", "object") != "object":
            raise BadTable("output= must be the schema of an object, such as takes() makes.")
        self.data: JSON | None = None
        self._schema = schema
        self._tries = 0
        self._objection = ""  # why no answer in the current reply can be taken

    def added_to(self, table: dict[str, JSON]) -> dict[str, JSON]:
        if NAME in table:
            raise BadTable(f"output= needs the name {NAME}. Give your own tool another name.")
        entry = {
            "function": lambda **answer: self._take(answer),
            "description": "Give your final answer. Always end with this call, on its own.",
            "parameters": self._schema,
        }
        return table | {NAME: entry}

    def before_calls(self, reply: Reply) -> None:
        self._objection = ""
        if reply.was_cut:
            self._objection = "Your reply was cut short. Send a shorter answer."
        elif len(reply.calls) > 1:
            self._objection = f"Read the other results first. Then call {NAME} once, on its own."

    def after_step(self, reply: Reply) -> None:
        """Count a try that failed, and give up after a few."""
        names = [call["function"]["name"] for call in reply.calls]
        if self.data is None and (NAME in names or not names):
            self._tries += 1
        if self._tries >= _MAX_TRIES:
            raise NoAnswer(f"After {_MAX_TRIES} tries, no answer had the shape of the schema.")

    def _take(self, answer: JSON) -> str:
        if self._objection:
            raise NotApplicable(self._objection)
        self.data = answer
        return "Accepted."
