"""The scripted model's memory in one long conversation. For Linux or macOS.

python -m scripts.benchmark_model [REPLIES]

Each request repeats the whole history, and `model.requests` keeps every request. The figure is the
peak of this process, which holds the model and a client that uses no SDK.
"""

import json
import resource
import sys
import time
import urllib.request

from agent_tutor.testing import call, scripted

AIM = 200  # megabytes, for 2,000 replies
RESULT = "x" * 200


def main(replies: int) -> int:
    started = time.perf_counter()
    messages = [{"role": "user", "content": "Read them all."}]
    client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with scripted(*(call("read_file", path=f"{n}.txt") for n in range(replies))) as model:
        url, headers = f"{model.url}/chat/completions", {"Content-Type": "application/json"}
        for _ in range(replies):
            body = json.dumps({"model": model.name, "messages": messages}).encode()
            with client.open(urllib.request.Request(url, body, headers)) as response:
                message = json.load(response)["choices"][0]["message"]
            id = message["tool_calls"][0]["id"]
            messages += [message, {"role": "tool", "tool_call_id": id, "content": RESULT}]
    if sys.platform == "win32":
        sys.exit("This benchmark needs Linux or macOS.")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    seconds = time.perf_counter() - started
    verdict = "met" if megabytes <= AIM else "MISSED"
    print(f"{replies} scripted replies: {megabytes:.0f} MB, {seconds:.0f} s. Aim {AIM}: {verdict}")
    return int(megabytes > AIM)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
