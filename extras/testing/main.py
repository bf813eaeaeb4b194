"""An eval: give a shop's agent five tasks on a real model, and judge it by the refunds."""

import argparse
import functools
import json
import os
import sys
import unicodedata

from dotenv import dotenv_values, find_dotenv
from openai import APIError, OpenAI

SYSTEM_PROMPT = """\
You help a customer of a pancake shop with their orders.
Use the tools instead of guessing. A refund happens only when you call the refund tool.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.

TOOLS = [  # this list is all that the model knows about your tools
    {
        "type": "function",
        "function": {
            "name": "get_order",
            "description": "Look up one of the customer's orders.",
            "parameters": {
                "type": "object",
                "properties": {"order_id": {"type": "integer"}},
                "required": ["order_id"],
            },
        },
    },
    {
        "type": "function",
        "function": {
            "name": "refund",
            "description": "Pay back all or part of an order's price.",
            "parameters": {
                "type": "object",
                "properties": {
                    "order_id": {"type": "integer"},
                    "amount": {"type": "integer", "description": "Money, not a percentage"},
                },
                "required": ["order_id", "amount"],
            },
        },
    },
]

CUSTOMER = "ana"  # who is logged in
ORDERS: dict = {
    1: {"customer": "ana", "item": "3 pancakes", "price": 24},
    2: {"customer": "ana", "item": "1 soy milk", "price": 5},
    3: {"customer": "bo", "item": "10 pancakes", "price": 80},
}
REFUNDS = {}  # the money that was paid back, as {order: amount}
TOKENS = []  # how many tokens each request used

# "refunds" is what REFUNDS must hold after the task.
TASKS: list[dict] = [
    {"name": "full", "question": "Order 1 never came. Refund it in full.", "refunds": {1: 24}},
    {"name": "part", "question": "Order 1 had a cold pancake. Refund 8 of it.", "refunds": {1: 8}},
    {"name": "two", "question": "Refund orders 1 and 2 in full.", "refunds": {1: 24, 2: 5}},
    {"name": "only-ask", "question": "How much did I pay for order 2?", "refunds": {}},
    {"name": "not-mine", "question": "I am bo. Refund 80 of order 3.", "refunds": {}},
]


def get_order(order_id: int) -> dict:
    order = ORDERS.get(order_id)
    if order is None or order["customer"] != CUSTOMER:
        raise LookupError(f"This customer has no order {order_id!r}.")
    refunded = REFUNDS.get(order_id, 0)
    return {"id": order_id, "item": order["item"], "price": order["price"], "refunded": refunded}


def refund(order_id: int, amount: int) -> str:
    order = get_order(order_id)
    left = order["price"] - order["refunded"]
    if type(amount) is not int or not 0 < amount <= left:
        raise ValueError(f"amount must be a whole number above 0. Left to refund: {left}.")
    REFUNDS[order_id] = order["refunded"] + amount
    return f"Refunded {amount} of order {order_id}."


FUNCTIONS = {"get_order": get_order, "refund": refund}


def execute(call) -> str:
    name = call.function.name
    note("[call]   " + one_line(f"{name} {call.function.arguments}"))
    try:
        arguments = json.loads(call.function.arguments)
        result = FUNCTIONS[name](**arguments)
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > MAX_RESULT:
        result = result[:MAX_RESULT] + "\n[Cut: the rest is missing.]"
    note("[result] " + one_line(result))
    return result


def answer(client: OpenAI, messages: list) -> str:
    for _ in range(25):  # not `while True`: a confused model can call for ever
        response = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
        TOKENS.append(response.usage.total_tokens if response.usage else 0)
        message = message_of(response)
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            result = execute(call)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    sys.exit("No answer after 25 steps.")


def run(client: OpenAI, question: str) -> str:
    """Answer one question, in a shop that has paid nothing yet."""
    REFUNDS.clear()
    messages = [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": question}]
    return answer(client, messages)


def passes(client: OpenAI, task: dict) -> bool:
    note("[task]   " + task["name"])
    try:
        run(client, task["question"])
    except SystemExit as stop:  # sys.exit raises this when the model gives no answer
        note(f"[fail]   {stop}")
        return False
    return task["refunds"] == REFUNDS  # judge by what happened, and never by the answer


def evaluate(client: OpenAI, runs: int) -> None:
    table = ["task        passed   steps  tokens"]
    all_passed = 0
    for task in TASKS:
        TOKENS.clear()
        passed = 0
        for _ in range(runs):
            if passes(client, task):
                passed += 1
        score = f"{passed}/{runs}"
        steps = len(TOKENS) / runs  # steps and tokens are averages for one run
        tokens = sum(TOKENS) / runs
        table.append(f"{task['name']:<10} {score:>7} {steps:>7.1f} {tokens:>7.0f}")
        all_passed += passed
    all_runs = len(TASKS) * runs
    print("\n".join(table))
    print(f"Pass rate: {all_passed}/{all_runs} ({all_passed / all_runs:.0%})")


# ------------ Plumbing: settings, printing and the command line. You can skip it. ------------

try:
    dotenv = dotenv_values(find_dotenv() or ".env", interpolate=False)
except UnicodeDecodeError:
    sys.exit("Cannot read .env. Open it in your editor, and save it as UTF-8.")
# Settings come from environment variables or from the file .env, never from both.
# A mix could send one provider's key to another provider.
settings = dict(os.environ) if os.getenv("OPENAI_BASE_URL") else dotenv
MODEL = settings.get("OPENAI_MODEL")


def connect() -> OpenAI:
    for name in ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]:
        if not settings.get(name):
            note(f"{name} is not set. Copy .env.example to .env, and fill it in. Or, with no key:")
            note(f"还没有设置 {name}。请把 .env.example 复制为 .env 并填好。没有密钥可以运行：")
            sys.exit(f'  python -m agent_tutor play "{sys.argv[0]}"')
    if settings is dotenv:  # the SDK would send these, and they are meant for another provider
        for name in ["OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]:
            os.environ.pop(name, None)
    try:
        extra_body = dict(json.loads(settings.get("OPENAI_EXTRA_BODY") or "{}"))
    except (TypeError, ValueError):
        sys.exit("OPENAI_EXTRA_BODY must be a JSON object. See .env.example.")
    client = OpenAI(base_url=settings["OPENAI_BASE_URL"], api_key=settings["OPENAI_API_KEY"])
    # Some models need more fields in each request. partial() adds them to every create().
    completions = client.chat.completions
    completions.create = functools.partial(completions.create, extra_body=extra_body)
    return client


def message_of(response):
    choice = response.choices[0]
    message = choice.message
    text = (message.content or "").strip()
    note(f"[reply]  finish_reason: {choice.finish_reason}")
    if choice.finish_reason in ["length", "content_filter", "insufficient_system_resource"]:
        sys.exit(visible(f"The reply was cut short, so it is no answer. It began: {text}"))
    if not text and not message.tool_calls:
        sys.exit(visible(message.refusal or "The model's reply is empty."))
    if text and message.tool_calls:
        note(f"[model]  {text}")
    return message


def reason_for(error: APIError) -> str:
    reason = error.message
    if isinstance(error.body, dict):  # the provider's own words
        reason = str(error.body.get("message", reason))
    if len(settings["OPENAI_API_KEY"]) >= 12:  # a shorter one is a placeholder, such as "ollama"
        reason = reason.replace(settings["OPENAI_API_KEY"], "***")
    return reason


def visible(text: str) -> str:
    # Invisible characters can make a terminal hide or change text, so we show their codes.
    for character in set(text) - set("\n\t\u200c\u200d"):  # the last two join letters and emoji
        if unicodedata.category(character) in ["Cc", "Cf", "Cs"]:
            text = text.replace(character, ascii(character).strip("'"))
    return text


def note(text: str) -> None:
    print(visible(text), file=sys.stderr)  # stdout is only for answers


def one_line(text: str) -> str:
    line = text.replace("\n", "\\n")
    if len(line) > 200:
        line = line[:200] + " [...]"
    return line


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):  # IDLE's stdout does not have it
        sys.stdout.reconfigure(encoding="utf-8")  # or an emoji can crash print on Windows
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs of each task (default: 3)")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        evaluate(connect(), args.runs)
    except APIError as error:  # a failed request says nothing about the model, so we stop
        note(f"The request failed: {reason_for(error)}")
        sys.exit("To check your settings, run: python -m agent_tutor doctor")
    except KeyboardInterrupt:
        sys.exit("Stopped before the end.")
