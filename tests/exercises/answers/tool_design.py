from agent_tutor.exercises.edits import above, instead_of, replace
from tests.exercises.answers import right, wrong

TOTAL = 'return {"total": len(orders), "first": orders[:5]}'

ANSWERS = {
    "tool_design.1": [
        wrong("changes the database", replace("dict(ORDERS[id])", "ORDERS[id]"), says="a copy"),
        wrong(
            "gives only the name",
            instead_of("return order", 'return order["customer"]'),
            says="status and its price",
        ),
        wrong(
            "gives every name",
            instead_of("return order", "return [order, CUSTOMERS]"),
            says="nobody else",
        ),
        right(
            "writes a sentence",
            instead_of("return order", 'return "{customer}: {price} 元, {status}".format(**order)'),
        ),
    ],
    "tool_design.2": [
        wrong("has no cap", replace("orders[:5]", "orders"), says="at most 10"),
        wrong("counts after the cut", above(TOTAL, "orders = orders[:5]"), says="before you cut"),
        wrong("has no enum", replace(', "enum": STATUSES', ""), says="in an `enum`"),
        wrong(
            "shows orders that do not match",
            replace("orders[:5]", "list(ORDERS.values())[:5]"),
            says="and no others",
        ),
        right(
            "shows the last ten, and says so in words",
            instead_of(TOTAL, 'return f"10 of {len(orders):,}: {orders[-10:]}"'),
        ),
    ],
    "tool_design.3": [
        wrong(
            "does not list the statuses", replace("{STATUSES}", "them"), says="all four statuses"
        ),
        wrong(
            "makes the status required",
            replace("if status and status not in", "if status not in"),
            says="or none at all",
        ),
        wrong(
            "returns nothing for an unknown id",
            above("if id not in ORDERS:", "if id not in ORDERS:\n    return {}"),
            says="where the ids end",
        ),
        right(
            "returns its error",
            above("if id not in ORDERS:", 'if id not in ORDERS:\n    return "编号是1到1000"'),
        ),
    ],
    "tool_design.5": [
        wrong(
            "moves the clock to the end of the system prompt",
            replace("[{datetime.now()}] {SYSTEM_PROMPT}", "{SYSTEM_PROMPT} {datetime.now():%H:%M}"),
            from_start=True,
            says="even at its end",
        ),
        wrong(
            "deletes the clock",
            instead_of('messages[0]["content"] = ', ""),
            from_start=True,
            says="the time at which it was asked",
        ),
        wrong(
            "adds the time to the first question in every step",
            above("response = client.chat", 'messages[1]["content"] += f" {datetime.now()}"'),
            says="never change it",
        ),
        right(
            "appends a message of its own for each question",
            instead_of('messages[0]["content"] = ', ""),
            above(
                "for _ in range(25)",
                'messages.append({"role": "user", "content": f"{datetime.now():%H:%M}"})',
            ),
            from_start=True,
        ),
    ],
}
