"""An MCP client for a server on stdin and stdout. Every failure is an OSError."""

import contextlib
import json
import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time

CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
META = {  # the current revision has no handshake: every request says this
    "io.modelcontextprotocol/protocolVersion": CURRENT,
    "io.modelcontextprotocol/clientCapabilities": {},
}
WRONG_VERSION = -32022  # an error that no server of the previous revision knows
PROBE, TIMEOUT, GRACE = 3, 30, 2  # seconds: for server/discover, for any other reply, to exit


def start(server: dict, command: str, key: str) -> None:
    """Fills `server` in, so that stop() has the process even if the greeting fails."""
    try:
        first, *options = shlex.split(command.replace(os.sep, "/"))
    except ValueError:
        raise OSError(f"{command!r} is not a command.") from None
    if not shutil.which(first):
        raise OSError(f"There is no program {first!r}.")
    words = [shutil.which(first), *options]  # on Windows, npx is npx.cmd
    env = {}
    for name, value in os.environ.items():  # a key as short as lm-studio may well be in PATH
        if not name.startswith("OPENAI_") and value != key and (len(key) < 12 or key not in value):
            env[name] = value
    for number in [signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)]:
        signal.signal(number, lambda number, frame: sys.exit(128 + number))  # so stop() still runs
    pipe = subprocess.PIPE  # not for stderr: that is its log, and a pipe that nobody reads fills up
    process = subprocess.Popen(words, stdin=pipe, stdout=pipe, env=env, start_new_session=True)
    server.update(process=process, lines=queue.Queue(10), id=0, meta={"_meta": META})
    threading.Thread(target=listen, args=[server], daemon=True).start()
    greet(server)


def listen(server: dict) -> None:
    while True:  # in a thread, because readline() has no timeout and a queue has one
        server["lines"].put(server["process"].stdout.readline(20_000_000))


def greet(server: dict) -> None:
    try:
        if CURRENT in request(server, "server/discover", {}, PROBE).get("supportedVersions", []):
            return
    except OSError as error:  # an older server answers with an error, or not at all
        if error.errno == WRONG_VERSION or isinstance(error, ConnectionError):
            raise
    server["meta"], us = {}, {"name": "agent-by-hand", "version": "1"}
    hello = {"protocolVersion": PREVIOUS, "capabilities": {}, "clientInfo": us}
    try:
        request(server, "initialize", hello, TIMEOUT)
        send(server, {"method": "notifications/initialized"})
    except OSError as error:
        if error.errno != WRONG_VERSION:
            raise
        server["meta"] = {"_meta": META}  # it was a current server, and slow to start


def send(server: dict, message: dict) -> None:
    watchdog = threading.Timer(TIMEOUT, kill, [server["process"]])  # in case it never reads
    watchdog.daemon = True
    watchdog.start()
    with contextlib.suppress(OSError):  # if it has exited, receive() says so
        server["process"].stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server["process"].stdin.flush()
    watchdog.cancel()


def receive(server: dict) -> dict:
    try:
        line = server["lines"].get(timeout=0.1)
        return {**json.loads("{}" if line.isspace() else line)}
    except queue.Empty:
        return {}
    except (ValueError, TypeError):
        what = f"wrote {line[:80]!r}, which is not JSON-RPC" if line else "has exited"
        raise ConnectionError(f"The server {what}.") from None


def request(server: dict, method: str, params: dict, seconds: float) -> dict:
    server["id"] += 1
    send(server, {"id": server["id"], "method": method, "params": params | server["meta"]})
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        message = receive(server)
        if "method" in message:  # test this first: the server numbers its own requests
            refusal = {"error": {"code": -32601, "message": "Method not found"}}
            reply = {"result": {}} if message["method"] == "ping" else refusal
            if "id" in message:  # without one it is a notification, and gets no reply
                send(server, {"id": message["id"], **reply})
        elif message.get("id") == server["id"]:
            if isinstance(message.get("result"), dict):
                return message["result"]
            error = message["error"] if isinstance(message.get("error"), dict) else {}
            raise OSError(error.get("code"), f"The server refused {method}: {error or message}")
    raise TimeoutError(f"The server did not answer {method} in {seconds} seconds.")


def list_tools(server: dict) -> list:
    tools, params = [], {}
    for _ in range(100):
        page = request(server, "tools/list", params, TIMEOUT)
        tools += page["tools"]
        if not page.get("nextCursor"):
            return tools
        params = {"cursor": page["nextCursor"]}
    raise OSError("The server's list of tools has over 100 pages.")


def call_tool(server: dict, name: str, arguments: dict) -> str:
    result = request(server, "tools/call", {"name": name, "arguments": arguments}, TIMEOUT)
    if result.get("resultType") == "input_required":
        raise OSError("The tool wants more input from the user, which this client cannot give.")
    parts = []
    for part in result.get("content", []):
        part = part.get("resource", part)
        kind = part.get("uri") or part.get("mimeType") or part.get("type")
        parts.append(part.get("text", f"[Not text, so left out: {kind}]"))
    text = "\n".join(parts) or json.dumps(result.get("structuredContent"), ensure_ascii=False)
    return f"Error: {text}" if result.get("isError") else text


def stop(process: subprocess.Popen) -> None:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired, KeyboardInterrupt):
        process.stdin.close()  # the polite way, which some servers ignore
        process.wait(GRACE)
    kill(process)


def kill(process: subprocess.Popen) -> None:
    with contextlib.suppress(OSError):  # with its children: npx, for one, starts the real server
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.wait()
