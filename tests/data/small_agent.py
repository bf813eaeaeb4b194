"""A small agent written from the lessons alone."""

import argparse
import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

JSON = dict[str, Any]
MENU = {
    "read_file": ("Read a text file.", ["path"]),
    "write_file": ("Write a whole text file.", ["path", "content"]),
    "edit_file": ("Replace text that occurs exactly once.", ["path", "old_text", "new_text"]),
    "bash": ("Run a shell command in the project.", ["command"]),
}


def declare(name: str) -> JSON:
    description, fields = MENU[name]
    properties = {field: {"type": "string"} for field in fields}
    schema = {"type": "object", "properties": properties, "required": fields}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


def chat(messages: list[JSON]) -> JSON:
    tools = [declare(name) for name in MENU]
    body = {"model": os.environ["OPENAI_MODEL"], "messages": messages, "tools": tools}
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    key = os.environ["OPENAI_API_KEY"]
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=120) as response:
        message = json.load(response)["choices"][0]["message"]
    return {field: value for field, value in message.items() if value is not None}


def approve(preview: str, yes: bool) -> None:
    if not yes:
        print(f"{preview}\nAllow? [y/n] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip() != "y":
            raise PermissionError("The user said no.")


def execute(name: str, arguments: JSON, yes: bool) -> str:
    if name not in MENU:
        raise ValueError(f"There is no tool called {name}.")
    if name == "bash":
        command = arguments["command"]
        approve(f"$ {command}", yes)
        env = {key: value for key, value in os.environ.items() if key != "OPENAI_API_KEY"}
        done = subprocess.run(
            ["bash", "-c", command], input=b"", capture_output=True, env=env, timeout=60
        )
        output = (done.stdout + done.stderr).decode(errors="replace")
        return f"Exit status {done.returncode}\n{output}"
    file = Path(arguments["path"]).resolve()
    if not file.is_relative_to(Path.cwd().resolve()) or file.name.startswith(".env"):
        raise PermissionError("That path is off limits.")
    if name == "read_file":
        return file.read_text("utf-8")
    if name == "edit_file":
        text = file.read_bytes().decode()
        if (count := text.count(arguments["old_text"])) != 1:
            raise ValueError(f"old_text matches {count} places. It must match exactly one.")
        content = text.replace(arguments["old_text"], arguments["new_text"])
    else:
        content = arguments["content"]
    approve(f"{name} {arguments}", yes)
    file.parent.mkdir(parents=True, exist_ok=True)
    return f"Wrote {file.write_bytes(content.encode())} bytes."


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("-q", required=True)
    parser.add_argument("--yes", action="store_true")
    args = parser.parse_args()
    messages: list[JSON] = [{"role": "user", "content": args.q}]
    for _ in range(25):
        reply = chat(messages)
        messages.append(reply)
        if not reply.get("tool_calls"):
            if not reply.get("content"):
                sys.exit("The model gave no answer.")
            print(reply["content"])
            return
        for call in reply["tool_calls"]:
            try:
                arguments = json.loads(call["function"]["arguments"])
                result = execute(call["function"]["name"], arguments, args.yes)
            except Exception as error:
                result = f"Error: {error!r}"
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result[:8000]})
    sys.exit("No answer after 25 steps.")


if __name__ == "__main__":
    main()
