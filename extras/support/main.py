"""A support agent for a small shop. A refund waits for approval, and is paid only once."""

import argparse
import functools
import json
import os
import sqlite3
import sys
import unicodedata

from dotenv import dotenv_values, find_dotenv
from openai import APIError, OpenAI

SYSTEM_PROMPT = """\
You help a customer of a pancake shop with their orders.
Use the tools instead of guessing. A refund happens only when you call the refund tool.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.

TOOLS = [  # no tool has a `customer` argument: the model must not choose who is asking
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

# A PRIMARY KEY names a row: no two rows of a table can have the same one.
TABLES = """
CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customer, item, price);
CREATE TABLE IF NOT EXISTS refunds (ticket PRIMARY KEY, order_id, amount);
CREATE TABLE IF NOT EXISTS chats (id INTEGER PRIMARY KEY, customer);
CREATE TABLE IF NOT EXISTS messages (chat, position, json, PRIMARY KEY (chat, position));
CREATE TABLE IF NOT EXISTS approvals (ticket PRIMARY KEY, chat, action, decision);
INSERT OR IGNORE INTO orders VALUES
    (1, 'ana', '3 pancakes', 24), (2, 'ana', '1 soy milk', 5), (3, 'bo', '10 pancakes', 80);
"""


class Paused(Exception):
    """A person has to approve this call first."""


def open_shop(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=30)  # wait that long for another process to finish writing
    db.row_factory = sqlite3.Row  # so that we can write row["price"]
    db.executescript(TABLES)
    return db


def get_order(db: sqlite3.Connection, context: dict, order_id: int) -> dict:
    sql = "SELECT id, item, price FROM orders WHERE id = ? AND customer = ?"
    order = db.execute(sql, [order_id, context["customer"]]).fetchone()
    if order is None:  # the same words for someone else's order, so that nothing is given away
        raise LookupError(f"This customer has no order {order_id}.")
    sql = "SELECT COALESCE(SUM(amount), 0) FROM refunds WHERE order_id = ?"  # 0 if there are none
    refunded = db.execute(sql, [order["id"]]).fetchone()[0]
    return {"id": order["id"], "item": order["item"], "price": order["price"], "refunded": refunded}


def approve(db: sqlite3.Connection, ticket: str, action: str) -> None:
    row = db.execute("SELECT decision FROM approvals WHERE ticket = ?", [ticket]).fetchone()
    if row is None or row["decision"] is None:
        raise Paused(action)
    if row["decision"] != "yes":
        raise PermissionError("The shop's staff said no. Tell the customer.")


def refund(db: sqlite3.Connection, context: dict, order_id: int, amount: int) -> str:
    ticket = context["ticket"]
    with db:  # one transaction: all of it is saved, or none of it
        db.execute("BEGIN IMMEDIATE")  # no other process can write between our checks and our write
        paid = db.execute("SELECT * FROM refunds WHERE ticket = ?", [ticket]).fetchone()
        if not paid:
            order = get_order(db, context, order_id)
            left = order["price"] - order["refunded"]
            if type(amount) is not int or not 0 < amount <= left:
                raise ValueError(f"amount must be a whole number above 0. Left to refund: {left}.")
            approve(db, ticket, f"Refund {amount} of order {order['id']} to {context['customer']}")
            db.execute("INSERT INTO refunds VALUES (?, ?, ?)", [ticket, order["id"], amount])
    return f"Refunded {amount} of order {order_id}."


FUNCTIONS = {"get_order": get_order, "refund": refund}


def execute(db: sqlite3.Connection, context: dict, call: dict) -> str:
    name = call["function"]["name"]
    text = call["function"].get("arguments")
    note("[call]   " + one_line(f"{name} {text}"))
    try:
        arguments = json.loads(text)
        result = FUNCTIONS[name](db, context, **arguments)
    except (Paused, sqlite3.OperationalError):  # the second is a locked database, or a full disk
        raise  # this call is not over. It runs again later, and gets its result then.
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > MAX_RESULT:
        result = result[:MAX_RESULT] + "\n[Cut: the rest is missing.]"
    note("[result] " + one_line(result))
    return result


def save_message(db: sqlite3.Connection, chat: int, messages: list, message: dict) -> None:
    """messages.append(message), and the same in the database."""
    try:
        with db:
            row = [chat, len(messages), json.dumps(message)]
            db.execute("INSERT INTO messages VALUES (?, ?, ?)", row)
    except sqlite3.IntegrityError:  # that position is taken
        raise RuntimeError("Another process is already continuing this chat.") from None
    messages.append(message)


def load_messages(db: sqlite3.Connection, chat: int) -> list:
    rows = db.execute("SELECT json FROM messages WHERE chat = ? ORDER BY position", [chat])
    return [json.loads(row["json"]) for row in rows]


def pause(db: sqlite3.Connection, chat: int, ticket: str, action: str) -> dict:
    with db:
        db.execute("INSERT OR IGNORE INTO approvals VALUES (?, ?, ?, NULL)", [ticket, chat, action])
    return {"ticket": ticket, "action": action}


def open_calls(messages: list) -> list:
    """The calls that have no result yet. Results are always added in the order of the calls."""
    calls = []
    for message in messages:
        if message["role"] == "tool":
            calls.pop(0)
        else:
            calls = list(message.get("tool_calls", []))
    return calls


def next_reply(client: OpenAI, messages: list) -> dict:
    replies = [message for message in messages if message["role"] == "assistant"]
    if len(replies) >= 25:  # count them in the history, so that a pause does not reset the count
        raise RuntimeError("No answer after 25 steps.")
    response = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
    return message_of(response).model_dump(exclude_none=True)


def answer(client: OpenAI, db: sqlite3.Connection, chat: int) -> dict:
    """Continue a saved chat, until there is an answer or a call needs approval."""
    customer = db.execute("SELECT customer FROM chats WHERE id = ?", [chat]).fetchone()[0]
    messages = load_messages(db, chat)
    while True:  # next_reply has the step limit
        for call in open_calls(messages):
            ticket = f"{chat}-{len(messages)}"  # names this one call, and is the same on a retry
            try:
                result = execute(db, {"customer": customer, "ticket": ticket}, call)
            except Paused as action:
                return pause(db, chat, ticket, str(action))
            result_message = {"role": "tool", "tool_call_id": call["id"], "content": result}
            save_message(db, chat, messages, result_message)
        if messages[-1]["role"] == "assistant":  # no result follows it, so it has no calls
            return {"answer": messages[-1]["content"]}
        save_message(db, chat, messages, next_reply(client, messages))


def start(client: OpenAI, db: sqlite3.Connection, customer: str, question: str) -> dict:
    """A customer asks something. `customer` comes from your login, and never from the chat."""
    with db:
        chat = db.execute("INSERT INTO chats (customer) VALUES (?)", [customer]).lastrowid
    messages = []
    save_message(db, chat, messages, {"role": "system", "content": SYSTEM_PROMPT})
    save_message(db, chat, messages, {"role": "user", "content": question})
    return answer(client, db, chat)


def resume(client: OpenAI, db: sqlite3.Connection, ticket: str, decision: str) -> dict:
    """The staff say "yes" or "no". It is safe to send the same decision again."""
    with db:
        sql = "UPDATE approvals SET decision = ? WHERE ticket = ? AND decision IS NULL"
        db.execute(sql, [decision, ticket])
    row = db.execute("SELECT chat, decision FROM approvals WHERE ticket = ?", [ticket]).fetchone()
    if row is None:
        raise RuntimeError(f"There is no ticket {ticket!r}.")
    if row["decision"] != decision:
        raise RuntimeError(f"Ticket {ticket} has already been answered with {row['decision']}.")
    return answer(client, db, row["chat"])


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
    # It raises an error where ch03 calls sys.exit, because a web server must keep running.
    choice = response.choices[0]
    message = choice.message
    text = (message.content or "").strip()
    note(f"[reply]  finish_reason: {choice.finish_reason}")
    if choice.finish_reason in ["length", "content_filter", "insufficient_system_resource"]:
        raise RuntimeError(f"The reply was cut short, so it is no answer. It began: {text}")
    if not text and not message.tool_calls:
        raise RuntimeError(message.refusal or "The model's reply is empty.")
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


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):  # IDLE's stdout does not have it
        sys.stdout.reconfigure(encoding="utf-8")  # or an emoji can crash print on Windows
    parser = argparse.ArgumentParser(description=__doc__)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("-q", "--query", help="the customer's question")
    job.add_argument("--approve", metavar="TICKET", help="say yes to a call that is waiting")
    job.add_argument("--deny", metavar="TICKET", help="say no to a call that is waiting")
    parser.add_argument("--customer", default="ana", help="who is logged in: ana (default) or bo")
    parser.add_argument("--db", default="shop.db", help="the database file (default: shop.db)")
    args = parser.parse_args()
    if not (args.query or args.approve or args.deny):
        parser.error("the question or the ticket is empty")
    try:
        client = connect()
        db = open_shop(args.db)
        if args.approve:
            outcome = resume(client, db, args.approve, "yes")
        elif args.deny:
            outcome = resume(client, db, args.deny, "no")
        else:
            outcome = start(client, db, args.customer, args.query)
    except APIError as error:
        note(f"The request failed: {reason_for(error)}")
        sys.exit("To check your settings, run: python -m agent_tutor doctor")
    except (RuntimeError, sqlite3.Error) as error:
        sys.exit(visible(str(error)))
    except KeyboardInterrupt:
        sys.exit("Stopped before there was an answer.")

    if "answer" in outcome:
        show(outcome["answer"])
    else:
        ticket, action = outcome["ticket"], outcome["action"]
        show(f"Waiting for approval: {action}.")
        show(f"Continue with --approve {ticket} or --deny {ticket}")
