"""A small library for an agent that calls tools. To read it, start with agent.py."""

from typing import TYPE_CHECKING

from agent_kit.agent import Agent, Result
from agent_kit.cli import run_cli
from agent_kit.env_file import BadSettings
from agent_kit.events import Event
from agent_kit.provider.client import Model
from agent_kit.provider.reply import NoAnswer
from agent_kit.session import Session
from agent_kit.session_file import SessionError
from agent_kit.tools.table import BadTable, Context, NotAllowed, NotApplicable, Plan, takes

__all__ = [
    "CODING_TOOLS",
    "Agent",
    "BadSettings",
    "BadTable",
    "Context",
    "Event",
    "Model",
    "NoAnswer",
    "NotAllowed",
    "NotApplicable",
    "Plan",
    "Result",
    "Session",
    "SessionError",
    "run_cli",
    "takes",
]

if TYPE_CHECKING:  # true only for type checkers and editors
    from agent_kit.coding import CODING_TOOLS
else:

    def __getattr__(name):
        """Python calls this for a name that is not above. So coding/ loads only if you ask."""
        if name != "CODING_TOOLS":
            raise AttributeError(f"module 'agent_kit' has no attribute {name!r}")
        from agent_kit.coding import CODING_TOOLS

        return CODING_TOOLS
