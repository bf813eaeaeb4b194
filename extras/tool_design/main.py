"""Designing tools: one shop, and the same questions through two sets of tools."""

import argparse
import contextlib
import functools
import json
import os
import random
import sys
import unicodedata

from dotenv import dotenv_values, find_dotenv
from openai import APIError, OpenAI

SYSTEM_PROMPT = """\
You help the staff of a shop with its orders.
Use the tools instead of guessing.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.

# The shop's database has two tables. We fill one of them with 1,000 made-up orders.
CUSTOMERS = {101: "Ana", 102: "Bo", 103: "Chen", 104: "Dara", 105: "Eli"}
STATUSES = ["paid", "shipped", "delivered", "refunded"]
ORDERS = {}
dice = random.Random(1)  # the same seed gives the same shop every time
for number in range(1, 1001):
    ORDERS[number] = {
        "id": number,
        "customer_id": dice.choice(list(CUSTOMERS)),
        "status": dice.choice(STATUSES),
        "price": 8 * dice.randint(1, 12),
    }

TOOLS = [  # the first set mirrors the database
    {
        "type": "function",
        "function": {
            "name": "list_orders",
            "description": "List the orders.",
            "parameters": {"type": "object", "properties": {}},
        },
    },
    {
        "type": "function",
        "function": {
            "name": "list_customers",
            "description": "List the customers.",
            "parameters": {"type": "object", "properties": {}},
        },
    },
    {
        "type": "function",
        "function": {
            "name": "get_order",
            "description": "Get an order.",
            "parameters": {
                "type": "object",
                "properties": {"id": {"type": "integer"}},
                "required": ["id"],
            },
        },
    },
]


def list_orders() -> list:
    return list(ORDERS.values())


def list_customers() -> dict:
    return CUSTOMERS


def get_order(id: int) -> dict:
    return ORDERS[id]


FUNCTIONS = {"list_orders": list_orders, "list_customers": list_customers, "get_order": get_order}

SECOND_TOOLS = [  # the second set is shaped like the questions that people ask
    {
        "type": "function",
        "function": {
            "name": "find_orders",
            "description": (
                "Find or count orders. Gives the total that match, and the newest 5 of them. "
                "Leave out a filter that you do not need. If you know the id, use show_order."
            ),
            "parameters": {
                "type": "object",
                "properties": {
                    "customer": {"type": "string", "description": "A name, such as Ana"},
                    "status": {"type": "string", "enum": STATUSES},
                },
            },
        },
    },
    {
        "type": "function",
        "function": {
            "name": "show_order",
            "description": "Give one order's customer, status, and price in yuan.",
            "parameters": {
                "type": "object",
                "properties": {"order_id": {"type": "integer", "description": "Such as 42"}},
                "required": ["order_id"],
            },
        },
    },
]


def show_order(order_id: int) -> dict:
    if order_id not in ORDERS:
        raise LookupError(f"There is no order {order_id!r}. Ids are numbers, 1 to {len(ORDERS)}.")
    order = dict(ORDERS[order_id])  # a copy, so that the database does not change
    order["customer"] = CUSTOMERS[order.pop("customer_id")]  # a name saves the model a step
    return order


def find_orders(customer: str = "", status: str = "") -> dict:
    names = list(CUSTOMERS.values())
    if customer and customer not in names:  # "0 orders" would look like an answer
        raise LookupError(f"There is no customer {customer!r}. Use one of {names}.")
    if status and status not in STATUSES:  # nothing forces a model to obey the enum
        raise ValueError(f"There is no status {status!r}. Use one of {STATUSES}.")
    orders = [show_order(order_id) for order_id in reversed(ORDERS)]
    if customer:
        orders = [order for order in orders if order["customer"] == customer]
    if status:
        orders = [order for order in orders if order["status"] == status]
    return {"total": len(orders), "newest": orders[:5]}


SECOND_FUNCTIONS = {"find_orders": find_orders, "show_order": show_order}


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
        message = message_of(response)
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            result = execute(call)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    sys.exit("No answer after 25 steps.")


def chat(client: OpenAI, query: str | None) -> None:
    messages = [{"role": "system", "content": SYSTEM_PROMPT}]
    while True:
        question = query or ask("You: ")
        if question == "exit":
            break
        messages.append({"role": "user", "content": question})
        show(answer(client, messages))
        if query:  # -q asks only one question
            break


# ------------ Plumbing: settings, printing and the command line. You can skip it. ------------

with contextlib.suppress(ImportError):  # Windows has no readline, and does not need it
    import readline  # importing it lets you edit the line that you are typing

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


def show(text: str) -> None:
    print(visible(text.replace("\r\n", "\n")))


def note(text: str) -> None:
    print(visible(text), file=sys.stderr)  # stdout is only for answers


def one_line(text: str) -> str:
    line = text.replace("\n", "\\n")
    if len(line) > 200:
        line = line[:200] + " [...]"
    return line


def ask(prompt: str) -> str:
    line = ""
    while not line:  # an empty line asks again
        if sys.stdout.isatty():
            line = input(prompt).strip()
        else:  # stdout goes to a file, which should get only the answers
            print(prompt, end="", file=sys.stderr)
            line = input().strip()
    return line


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):  # IDLE's stdout does not have it
        sys.stdout.reconfigure(encoding="utf-8")  # or an emoji can crash print on Windows
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-q", "--query", help="ask this one question, then exit")
    parser.add_argument("--second", action="store_true", help="use the second set of tools")
    args = parser.parse_args()
    if args.second:
        TOOLS, FUNCTIONS = SECOND_TOOLS, SECOND_FUNCTIONS
    try:
        chat(connect(), args.query)
    except APIError as error:
        note(f"The request failed: {reason_for(error)}")
        sys.exit("To check your settings, run: python -m agent_tutor doctor")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
