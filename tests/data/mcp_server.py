"""An MCP server for the tests. Its first argument says how it behaves."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

MODE = sys.argv[1]
NAMES = ["read_file", "a.b", "a_b", "x" * 128, "x" * 127]
RESULTS = {
    "binary": {"content": [{"type": "image", "data": "QUJD", "mimeType": "image/png"}]},
    "resource": {"content": [{"type": "resource", "resource": {"uri": "a:b", "text": "内容"}}]},
    "structured": {"content": [], "structuredContent": {"值": 1}},
    "done": {"content": [{"type": "text", "text": "Done."}], "structuredContent": {"id": 7}},
    "wrapped": {"content": [{"type": "text", "text": "Hi"}], "structuredContent": {"a": "Hi"}},
    "twice": {"content": [{"type": "text", "text": '{"id": 7}'}], "structuredContent": {"id": 7}},
    "failed": {"content": [{"type": "text", "text": "No luck."}], "isError": True},
    "input": {"resultType": "input_required"},
}


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def list_tools(id: object, cursor: str | None) -> None:
    if cursor == "" and MODE == "empty-end-refused":
        send(id=id, error={"code": -32602, "message": "Invalid cursor."})
        return
    second = "" if MODE == "empty-cursor" else "2"
    names, following = (NAMES[2:], None) if cursor == second else (NAMES[:2], second)
    if following is None and MODE.startswith("empty-end"):
        following = ""
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
    send(id=id, result={"tools": [{}] if MODE == "nameless" else tools, "nextCursor": following})


def call_tool(id: object, name: str, want: str) -> None:
    if want == "die":
        sys.exit(3)
    if want == "hang":
        return
    heard = []
    for question in ["ping", "roots/list"] * (want == "chatter"):
        send(method="notifications/message", params={})
        send(id=id, method=question)  # under the same id as the client's own request
        heard.append(json.loads(sys.stdin.readline()))
    seen = {"name": name, "heard": heard, "env": dict(os.environ) if want == "env" else {}}
    send(id=id, result=RESULTS.get(want, {"content": [{"type": "text", "text": json.dumps(seen)}]}))


def reply(id: object, method: str, params: dict) -> None:
    modern = "io.modelcontextprotocol/protocolVersion" in params.get("_meta", {})
    want = params.get("arguments", {}).get("want")
    if MODE == "future" or (MODE == "slow" and not modern):
        send(id=id, error={"code": -32022, "message": "Unsupported protocol version"})
    elif MODE == "mute" and modern:
        pass
    elif MODE in ("exits", "slow-exits") and modern:
        sys.exit(1)
    elif (MODE == "old" and modern) or want == "error":
        send(id=id, error={"code": -32602, "message": "Not like that."})
    elif method == "tools/list":
        list_tools(id, params.get("cursor"))
    elif method == "tools/call":
        call_tool(id, params["name"], want)
    else:
        send(id=id, result={"supportedVersions": ["2026-07-28"], "protocolVersion": "2025-11-25"})


if MODE == "stubborn":  # its child appends to a file for as long as it lives
    beat = "import time\nfor _ in range(400): open('beat', 'a').write('x'); time.sleep(0.05)"
    Path("beat").touch()
    subprocess.Popen([sys.executable, "-c", beat], stdin=subprocess.DEVNULL)
if MODE == "junk":
    print("Welcome to \x1b[1mmy server", flush=True)
time.sleep({"slow": 0.5, "slow-exits": 0.5, "hung": 20}.get(MODE, 0))
for line in sys.stdin if MODE != "dead" else []:
    with Path("log").open("a") as log:
        log.write(line)
    if "id" in (request := json.loads(line)):
        reply(request["id"], request["method"], request.get("params", {}))
time.sleep(20 * (MODE == "stubborn"))
