"""The least that an SDK loop can be: the yardstick for benchmark.py. It has no guards."""

import json
import os
from pathlib import Path
from typing import Any

from openai import OpenAI

client, model = OpenAI(base_url=os.environ["OPENAI_BASE_URL"]), os.environ["OPENAI_MODEL"]
schema = {"type": "object", "properties": {"path": {"type": "string"}}}
tools: Any = [{"type": "function", "function": {"name": "read_file", "parameters": schema}}]
messages: Any = [{"role": "user", "content": "Go."}]
while True:
    reply: Any = client.chat.completions.create(model=model, messages=messages, tools=tools)
    messages.append(reply.choices[0].message)
    for call in messages[-1].tool_calls or exit():
        text = Path(json.loads(call.function.arguments)["path"]).read_text()
        messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
