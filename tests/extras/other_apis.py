"""Runs an extra that speaks Responses or Messages. The usual Agent serves Chat Completions only."""

import contextlib

from agent_tutor.host.server import serving
from agent_tutor.model.script import ScriptedModel
from tests.grader.harness import Agent


class OtherAgent(Agent):
    @contextlib.contextmanager
    def serve(self, script, env=None):
        """`env` is a dict, or a function of the extra's own three settings."""
        self.model = ScriptedModel(script)
        with serving(handle=self.model.handle) as self.server:
            usual = self.environment(None)
            prefix = "ANTHROPIC_" if self.chapter == "anthropic" else "OPENAI_"
            names = [prefix + name for name in ("BASE_URL", "API_KEY", "MODEL")]
            settings = {name: usual.pop(name) for name in names}
            yield usual | (env(settings) if callable(env) else settings | (env or {}))

    def results(self):
        """The tool results in the last request."""
        request = self.model.requests[-1]
        if self.chapter == "responses":
            return [item["output"] for item in request["input"] if "output" in item]
        return [block["content"] for block in request["messages"][-1]["content"]]
