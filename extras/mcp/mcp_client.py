"""An MCP client. It starts a server, and talks to it through the server's stdin and stdout.

    server = {}
    start(server, "uvx mcp-server-time", [])
    tools = list_tools(server)
    text = call_tool(server, "get_current_time", {"timezone": "Asia/Shanghai"})
    stop(server["process"])

Each message is one line of JSON, in a format called JSON-RPC. A request has a method and an id,
and its reply has the same id. A notification has a method and no id, and gets no reply.
When the server fails, refuses or does not answer, these functions raise an OSError.

The dict `server` holds:
    process  the running program
    lines    a queue of the lines that it has printed
    id       the id of our latest request
    meta     what we add to each request's params
"""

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

# Two versions of MCP are in use. The previous one starts with a handshake called `initialize`.
# The current one has no handshake, and sends META with every request instead.
CURRENT = "2026-07-28"
PREVIOUS = "2025-11-25"
META = {
    "io.modelcontextprotocol/protocolVersion": CURRENT,
    "io.modelcontextprotocol/clientCapabilities": {},
}
WRONG_VERSION = -32022  # an error code that only servers of the current version use

PROBE = 3  # seconds to wait for the reply to server/discover
TIMEOUT = 30  # seconds to wait for any other reply
GRACE = 2  # seconds to wait for the server to exit
_MAX_LINE_BYTES = 20_000_000
_MAX_PAGES = 100

# The environment variables that any program needs. Others may hold secrets, so they stay with us.
BASIC_VARIABLES = """
HOME LANG LOGNAME PATH SHELL TERM TMPDIR TZ USER
APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES
SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE
"""


# Part 1: tools. This is what an agent wants from a server.


def list_tools(server: dict) -> list:
    """All of the server's tools. A long list comes in pages, and a cursor names the next page."""
    tools = {}  # by name, so that no tool is listed twice
    cursors = []
    page = request(server, "tools/list", {}, TIMEOUT)
    for _ in range(_MAX_PAGES):
        for tool in page["tools"]:
            tools[tool["name"]] = tool
        cursor = page.get("nextCursor")
        if cursor is None or cursor in cursors:
            return list(tools.values())
        cursors.append(cursor)
        page = _next_page(server, cursor)
    raise OSError(f"The server's list of tools has over {_MAX_PAGES} pages.")


def _next_page(server: dict, cursor: str) -> dict:
    try:
        return request(server, "tools/list", {"cursor": cursor}, TIMEOUT)
    except OSError as error:
        was_refused = bool(error.errno)  # only an error that the server sent has a code
        if cursor == "" and was_refused:  # "" is a valid cursor, but this server meant "the end"
            return {"tools": []}
        raise


def call_tool(server: dict, name: str, arguments: dict) -> str:
    """Have the server run one tool, and turn the result into text for the model."""
    warning = "The tool may have run. Check that before you call it again."
    try:
        result = request(server, "tools/call", {"name": name, "arguments": arguments}, TIMEOUT)
    except TimeoutError as error:
        params = {"requestId": server["id"], "reason": "The client stopped waiting."}
        send(server, {"method": "notifications/cancelled", "params": params})
        raise TimeoutError(f"{error} We asked it to cancel the call. {warning}") from None
    except ConnectionError as error:
        raise ConnectionError(f"{error} {warning}") from None
    if result.get("resultType") == "input_required":
        raise OSError("The tool wants more input from the user, which this client cannot give.")
    text = _result_text(result)
    if result.get("isError"):
        return f"Error: {text}"
    return text


def _result_text(result: dict) -> str:
    """A result is a list of parts. Join the text, and only name the rest, such as images."""
    lines = []
    for part in result.get("content", []):
        if "resource" in part:  # a file, with its text or its bytes one level down
            part = part["resource"]
        if "text" in part:
            lines.append(part["text"])
        else:
            kind = part.get("uri") or part.get("mimeType") or part.get("type")
            lines.append(f"[Not text, so left out: {kind}]")
    data = result.get("structuredContent")  # the result again, or more of it, as JSON
    if data is not None and not _repeats(data, "\n".join(lines)):
        lines.append(json.dumps(data, ensure_ascii=False))
    return "\n".join(lines)


def _repeats(data: object, text: str) -> bool:
    """Whether the data is only the text again: as its one value, or written as JSON."""
    if isinstance(data, dict) and list(data.values()) == [text]:
        return True
    try:
        return json.loads(text) == data
    except ValueError:
        return False


# Part 2: JSON-RPC. Send a request, and wait for the reply with the same id.


def request(server: dict, method: str, params: dict, seconds: float) -> dict:
    """Send one request, and return the result in its reply."""
    server["id"] += 1
    send(server, {"id": server["id"], "method": method, "params": params | server["meta"]})
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        message = receive(server)
        if "method" in message:  # check this first: the server's own requests have ids too
            _answer_server(server, message)
        elif message.get("id") == server["id"]:
            return _result_of(message, method)
    raise TimeoutError(f"The server did not answer {method} in {seconds} seconds.")


def _answer_server(server: dict, message: dict) -> None:
    """A server can send requests too. We answer `ping`, and refuse the others."""
    if "id" not in message:
        return  # a notification gets no reply
    if message["method"] == "ping":
        send(server, {"id": message["id"], "result": {}})
    else:
        error = {"code": -32601, "message": "Method not found"}
        send(server, {"id": message["id"], "error": error})


def _result_of(reply: dict, method: str) -> dict:
    """A reply holds a result or an error. The error's code becomes the OSError's `errno`."""
    if isinstance(reply.get("result"), dict):
        return reply["result"]
    error = reply.get("error")
    if isinstance(error, dict):
        raise OSError(error.get("code"), f"The server refused {method}: {error}")
    raise OSError(f"The server refused {method}: {reply}")


def send(server: dict, message: dict) -> None:
    """Write one message to the server's stdin."""
    process = server["process"]
    line = json.dumps({"jsonrpc": "2.0", **message}) + "\n"
    # If the server stops reading, write() can wait for ever. Killing the server ends that wait.
    timer = threading.Timer(TIMEOUT, kill, [process])
    timer.daemon = True
    timer.start()
    with contextlib.suppress(OSError):  # if the server has exited, receive() will report it
        process.stdin.write(line.encode("utf-8"))
        process.stdin.flush()
    timer.cancel()


def receive(server: dict) -> dict:
    """The server's next message, or {} if none comes within a tenth of a second."""
    try:
        line = server["lines"].get(timeout=0.1)
    except queue.Empty:
        return {}
    if not line:
        raise BrokenPipeError("The server has exited.")
    if line.isspace():
        return {}
    try:
        message = json.loads(line)
    except ValueError:
        message = None
    if not isinstance(message, dict):
        raise ConnectionError(f"The server wrote {line[:80]!r}, which is not JSON-RPC.")
    return message


def listen(server: dict) -> None:
    """Copy the server's output to a queue. readline() has no timeout, but a queue has one.

    After the server exits, each line is b"". We keep sending those, so every later receive()
    learns of the exit. The thread ends with our program.
    """
    output = server["process"].stdout
    lines = server["lines"]
    while True:  # this runs in its own thread, and put() waits while the queue is full
        lines.put(output.readline(_MAX_LINE_BYTES))


# Part 3: start the server, and find out which version of MCP it speaks.


def start(server: dict, command: str, variables: list) -> None:
    """Run `command`, and fill in `server`. Even if this fails, stop a process that is in there.

    `variables` names the environment variables that the server gets, besides the basic ones.
    """
    words = _split_command(command)
    environment = _environment(variables)
    signal.signal(signal.SIGTERM, _exit_on_signal)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, _exit_on_signal)  # the terminal was closed
    _launch(server, words, environment)
    try:
        greet(server)
    except BrokenPipeError:  # some older servers exit unless `initialize` comes first
        stop(server["process"])
        _launch(server, words, environment)
        _initialize(server)


def _split_command(command: str) -> list:
    """'npx my-server' becomes ['/usr/bin/npx', 'my-server']."""
    try:
        name, *options = shlex.split(command.replace(os.sep, "/"))  # shlex would drop backslashes
    except ValueError:
        raise OSError(f"{command!r} is not a command.") from None
    program = shutil.which(name)  # on Windows, this finds npx.cmd for npx
    if not program:
        raise OSError(f"There is no program {name!r}.")
    return [program, *options]


def _environment(variables: list) -> dict:
    for name in variables:
        if name not in os.environ:
            raise OSError(f"The environment variable {name!r} is not set.")
    names = BASIC_VARIABLES.split() + variables
    return {name: os.environ[name] for name in names if name in os.environ}


def _exit_on_signal(number: int, frame: object) -> None:
    """A signal normally ends Python at once. sys.exit lets `finally` stop the server first."""
    sys.exit(128 + number)


def _launch(server: dict, words: list, environment: dict) -> None:
    # The server's stderr is its log. It is not a pipe, so it goes straight to the screen.
    server["process"] = subprocess.Popen(
        words,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        start_new_session=True,  # so that kill() can end the programs that it starts, too
    )
    server["lines"] = queue.Queue(maxsize=10)
    server["id"] = 0
    server["meta"] = {"_meta": META}
    threading.Thread(target=listen, args=[server], daemon=True).start()


def greet(server: dict) -> None:
    """Ask whether the server speaks the current version. If not, use the previous one."""
    try:
        about = request(server, "server/discover", {}, PROBE)
        if CURRENT in about.get("supportedVersions", []):
            return
    except ConnectionError:
        raise  # the server has exited or is broken, so `initialize` would fail too
    except OSError as error:  # an older server answers with an error, or not at all
        if error.errno == WRONG_VERSION:
            raise  # this server is newer than we are
    _initialize(server)


def _initialize(server: dict) -> None:
    """The handshake of the previous version."""
    server["meta"] = {}
    client = {"name": "agent-by-hand", "version": "1"}
    params = {"protocolVersion": PREVIOUS, "capabilities": {}, "clientInfo": client}
    try:
        request(server, "initialize", params, TIMEOUT)
        send(server, {"method": "notifications/initialized"})
    except OSError as error:
        if error.errno != WRONG_VERSION:
            raise
        server["meta"] = {"_meta": META}  # it is a current server that was slow to start


# Part 4: stop the server.


def stop(process: subprocess.Popen) -> None:
    """Close the server's stdin, which asks it to exit. Some servers ignore that, so then kill."""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired, KeyboardInterrupt):
        process.stdin.close()
        process.wait(GRACE)
    kill(process)


def kill(process: subprocess.Popen) -> None:
    """End the process and those that it started. npx, for example, starts the real server."""
    with contextlib.suppress(OSError):  # they may be gone already
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.wait()
