"""The other side: an MCP server with one tool. Its weather is made up."""

import json
import sys

CURRENT = "2026-07-28"  # the two versions of MCP that are in use
PREVIOUS = "2025-11-25"
WEATHER = {"Beijing": "light rain, 17 degrees", "北京": "小雨，17 度"}
TOOL = {
    "name": "get_weather",
    "description": "Get the weather in a city. This is a demo, and its data is made up.",
    "inputSchema": {
        "type": "object",
        "properties": {"city": {"type": "string"}},
        "required": ["city"],
    },
}
ABOUT = {"capabilities": {"tools": {}}}  # this server offers tools, and nothing else
CACHE = {"ttlMs": 0, "cacheScope": "public"}  # how long a client may remember our answers


def get_weather(city: str) -> dict:
    if city not in WEATHER:
        text = f"No data for that city. Try one of: {', '.join(WEATHER)}."
        return {"content": [{"type": "text", "text": text}], "isError": True}
    return {"content": [{"type": "text", "text": WEATHER[city]}], "isError": False}


def handle(method: str, params: dict) -> dict:
    """The result or the error for one request. The error codes come from JSON-RPC and MCP."""
    version = params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion", CURRENT)
    if version != CURRENT:
        data = {"supported": [CURRENT], "requested": version}
        return {"error": {"code": -32022, "message": "Unsupported version", "data": data}}
    if method == "server/discover":
        result = {"supportedVersions": [CURRENT], **ABOUT, **CACHE}
    elif method == "initialize":  # how a client of the previous version starts
        about_us = {"name": "weather", "version": "1"}
        result = {"protocolVersion": PREVIOUS, "serverInfo": about_us, **ABOUT}
    elif method == "ping":
        result = {}
    elif method == "tools/list":
        result = {"tools": [TOOL], **CACHE}
    elif method == "tools/call":
        if params.get("name") != TOOL["name"]:
            return {"error": {"code": -32602, "message": "There is no such tool."}}
        result = get_weather(str(params.get("arguments", {}).get("city")))
    else:
        return {"error": {"code": -32601, "message": f"There is no method {method}."}}
    return {"result": {"resultType": "complete", **result}}


if __name__ == "__main__":
    sys.stdin.reconfigure(encoding="utf-8", errors="replace")  # MCP is always in UTF-8
    for line in sys.stdin:  # it ends when the client closes our input
        try:
            request = json.loads(line)
            if "id" not in request:  # a message without an id is a notification: no reply
                continue
            reply = handle(request["method"], request.get("params") or {})
            reply["id"] = request["id"]
        except (ValueError, TypeError, KeyError, AttributeError):
            reply = {"id": None, "error": {"code": -32600, "message": "That is not a request."}}
        print(json.dumps({"jsonrpc": "2.0", **reply}), flush=True)
