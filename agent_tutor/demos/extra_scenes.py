"""The scenes of the compaction, streaming and MCP demos, in the language chosen at import."""

from agent_tutor.demos import compaction, mcp, streaming
from agent_tutor.demos.compaction import COUNT as COUNT
from agent_tutor.demos.compaction import WINDOW as WINDOW
from agent_tutor.demos.compaction import count_pancakes as count_pancakes
from agent_tutor.demos.mcp import WEATHER as WEATHER
from agent_tutor.demos.mcp import report_weather as report_weather
from agent_tutor.demos.streaming import WHAT as WHAT

DAYS = compaction.diary()
EXTRAS = {"compaction": compaction.scenes(), "streaming": streaming.scenes(), "mcp": mcp.scenes()}
