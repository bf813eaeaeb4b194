"""extras/tool_design: the first set of tools is improved step by step, and then the cost."""

import random
import re
from datetime import datetime, timezone

from agent_tutor import course
from agent_tutor.exercises.attempt import Attempt, Run
from agent_tutor.exercises.edits import Edit, above, below, instead_of, redefine, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.cost import costs, total
from agent_tutor.model.script import Step, call, say
from agent_tutor.model.typed import schemas_of
from agent_tutor.model.wire import JSON, dig, text_of

NAMES = ["Ana", "Bo", "Chen", "Dara", "Eli"]
STATUSES = ["paid", "shipped", "delivered", "refunded"]
LONGEST_RESULT = 1500  # characters: room for ten orders, however they are written


def exercises() -> list[Exercise]:
    names = _names([_without_the_second_set])
    filters = _filter([*names.start, *names.solution])
    errors = _errors([*filters.start, *filters.solution])
    return [names, filters, errors, _growth(), _clock()]


def _without_the_second_set(source: str) -> str:
    for first, after_last in [
        ("SECOND_TOOLS = ", "\ndef execute("),
        ('    parser.add_argument("--second"', "    args = "),
        ("    if args.second:", "    try:\n        chat("),
    ]:
        source = source[: source.index(first)] + source[source.index(after_last) :]
    return source


def _shop() -> dict[int, tuple[str, str, int]]:
    """Each order's customer, status and price, from the same dice as in the program."""
    dice = random.Random(1)
    return {
        number: (dice.choice(NAMES), dice.choice(STATUSES), 8 * dice.randint(1, 12))
        for number in range(1, 1001)
    }


def _has_number(text: str, number: int) -> bool:
    return str(number) in re.findall(r"\d+", text.replace("1,000", "1000"))


def _ask(attempt: Attempt, *script: Step, file: str = "main.py") -> Run:
    """The model makes these calls, and then answers."""
    return attempt.run(*script, say("OK"), question=_("Look that up for me."), file=file)


def _size(run: Run) -> str:
    tokens = total(costs(run.exchanges)).tokens_in
    text = _("{steps} steps and about {tokens} input tokens")
    return text.format(steps=len(run.requests), tokens=tokens)


def _compared(attempt: Attempt, yours: Run, *first_script: Step) -> str:
    """The size of the reader's run, beside that of the first set as the course has it."""
    (attempt.home / "first.py").write_bytes(course.files("tool_design")["main.py"])
    first = _ask(attempt, *first_script, file="first.py")
    text = _("With a scripted model, your tools took {yours}. The first set took {first}.")
    return text.format(yours=_size(yours), first=_size(first))


def _got(run: Run, asked: str, result: str) -> str:
    text = _("`{asked}` gave {result}, in a run of {size}.")
    return text.format(asked=asked, result=quote(result), size=_size(run))


def _names(start: list[Edit]) -> Code:
    return Code(
        name="tool_design.1",
        title=_("Give names, not ids"),
        task=_(
            "Your file has only the first set of tools. To say who placed an order, the model "
            "must call `get_order` and then `list_customers`. Save it that step: make `get_order` "
            "give the customer's name, together with the order's status and price."
        ),
        start=start,
        check=_check_names,
        solution=[
            instead_of(
                "return ORDERS[id]",
                """
                order = dict(ORDERS[id])
                order["customer"] = CUSTOMERS[order.pop("customer_id")]
                return order
                """,
            )
        ],
        nudge=_("`CUSTOMERS` turns an id into a name. Take care not to change `ORDERS` itself."),
        explanation=_(
            "Your code looks up the name at no cost. For the model, the same look-up is a whole "
            "request, and a chance to make a mistake."
        ),
    )


def _check_names(attempt: Attempt) -> str:
    shop = _shop()
    numbers = [
        attempt.random.choice([number for number in shop if shop[number][0] == name])
        for name in attempt.random.sample(NAMES, 2)
    ]
    run = _ask(attempt, *(call("get_order", id=number) for number in [*numbers, numbers[0]]))
    for number, result in zip(numbers, run.results, strict=False):
        name, status, price = shop[number]
        if [each for each in NAMES if each in result] != [name]:
            raise Wrong(
                _("The result names {name}, who placed it, and nobody else.").format(name=name),
                _got(run, f"get_order({number})", result),
                _("Look up the order's `customer_id` in `CUSTOMERS`, and return that name too."),
            )
        if status not in result or not _has_number(result, price):
            raise Wrong(
                _("The result still has the order's status and its price."),
                _got(run, f"get_order({number})", result),
                _("Add the name to the order, or the model cannot answer other questions."),
            )
    if run.results[-1] != run.results[0]:
        raise Wrong(
            _("The same order gives the same result the second time."),
            _got(run, f"get_order({numbers[0]})", run.results[-1]),
            _("Change a copy of the order, and not the one in `ORDERS`."),
        )
    look_up = call("get_order", id=numbers[0])
    return _compared(attempt, _ask(attempt, look_up), look_up, call("list_customers"))


def _filter(start: list[Edit]) -> Code:
    description = _("Find or count orders. Gives the total that match, and the first 5 of them.")
    schema = f"""
        "description": "{description}",
        "parameters": {{
            "type": "object",
            "properties": {{"status": {{"type": "string", "enum": STATUSES}}}},
        }},
        """
    first_schema = (
        '"List the orders.",\n            "parameters": {"type": "object", "properties": {}},'
    )
    return Code(
        name="tool_design.2",
        title=_("Filter, cap and count"),
        task=_(
            "The model cannot find out how many orders are refunded. Give `list_orders` an "
            "optional parameter `status`, with an `enum` in its schema. The result must show at "
            "most 10 orders, and say how many match in all. Your file starts from the solution "
            "of the last exercise."
        ),
        start=start,
        check=_check_filter,
        solution=[
            replace(first_schema, '"List the orders.",'),
            instead_of('"List the orders."', schema),
            redefine(
                "list_orders",
                """
                def list_orders(status: str = "") -> dict:
                    orders = [get_order(number) for number in ORDERS]
                    if status:
                        orders = [order for order in orders if order["status"] == status]
                    return {"total": len(orders), "first": orders[:5]}
                """,
            ),
        ],
        nudge=_("The order of the three matters: filter first, then count, and cut last."),
        explanation=_(
            "The program counts, and the model only reads the number. The total also tells the "
            "model that there are more orders than it can see."
        ),
    )


def _check_filter(attempt: Attempt) -> str:
    shop = _shop()
    statuses = attempt.random.sample(STATUSES, 3)
    script = [call("list_orders", status=status) for status in statuses]
    run = _ask(attempt, *script, call("list_orders"))
    schema = schemas_of(run.requests[0]).get("list_orders")
    enum = dig(schema, "properties", "status", "enum")
    if not all(status in (enum or []) for status in STATUSES) or dig(schema, "required"):
        raise Wrong(
            _("The schema offers `status`, which is optional, and lists its values in an `enum`."),
            _("The parameters of `list_orders` are {schema}.").format(schema=quote(schema)),
            _("The model sees only `TOOLS`, so describe the new parameter there."),
        )
    for status, result in zip([*statuses, ""], run.results, strict=False):
        happened = _got(run, f"list_orders({status and repr(status)})", result)
        shown = re.findall("|".join(STATUSES), result)
        if len(result) > LONGEST_RESULT or len(shown) > 12:  # a heading may name the status too
            raise Wrong(
                _("The result is short, with at most 10 orders."),
                happened,
                _("Return only the start of the list, with a slice such as `orders[:5]`."),
            )
        matches = [number for number in shop if status in ("", shop[number][1])]
        if not _has_number(result, len(matches)):
            raise Wrong(
                _("The result says that {count} orders match.").format(count=len(matches)),
                happened,
                _("Count after you filter and before you cut. With no status, count them all."),
            )
        has_a_match = any(_has_number(result, number) for number in matches)
        if not has_a_match or (status and set(shown) - {status}):
            raise Wrong(
                _("The result shows some of the orders that match, and no others."),
                happened,
                _("Take the orders that you show from the filtered list."),
            )
    return _compared(attempt, _ask(attempt, script[0]), call("list_orders"))


def _errors(start: list[Edit]) -> Code:
    no_order = _("There is no order {id!r}. Ids go from 1 to {len(ORDERS)}.")
    no_status = _("There is no status {status!r}. Use one of {STATUSES}.")
    return Code(
        name="tool_design.3",
        title=_("Say what to do next"),
        task=_(
            "Two mistakes still get poor results. `get_order` with an unknown id says only "
            "`KeyError`: make it say which ids there are. `list_orders` with a wrong status, such "
            "as `refund`, finds 0 orders: make that an error that lists the four statuses. Your "
            "file starts from the solution of the last exercise."
        ),
        start=start,
        check=_check_errors,
        solution=[
            above(
                "orders = [get_order(number)",
                f"""
                if status and status not in STATUSES:
                    raise ValueError(f"{no_status}")
                """,
            ),
            above(
                "order = dict(ORDERS[id])",
                f"""
                if id not in ORDERS:
                    raise LookupError(f"{no_order}")
                """,
            ),
        ],
        nudge=_("`execute` turns any exception into a result. Raise one with a helpful message."),
        explanation=_(
            'The wrong status was the worse of the two: "0 orders" looks like an answer, so the '
            "model would pass it on to the user. Now the model can correct itself."
        ),
    )


def _check_errors(attempt: Attempt) -> str:
    number, word = attempt.random.randint(2000, 9999), attempt.fresh_word()
    wrong, right = call("list_orders", status=word), call("list_orders", status="refunded")
    run = _ask(attempt, call("get_order", id=number), wrong, right, call("list_orders"))
    no_order, no_status, *good = run.results
    if not _has_number(no_order, 1000):
        raise Wrong(
            _("An unknown id gets an error that says where the ids end: at 1000."),
            _got(run, f"get_order({number})", no_order),
            _("Test whether the id is in `ORDERS`, and raise an error that gives the range."),
        )
    if not all(status in no_status for status in STATUSES):
        raise Wrong(
            _("A wrong status gets an error that lists all four statuses."),
            _got(run, f"list_orders({word!r})", no_status),
            _("Put `STATUSES` into the message, so that the model can choose one."),
        )
    refunded = sum(status == "refunded" for _name, status, _price in _shop().values())
    counts = {"list_orders('refunded')": refunded, "list_orders()": 1000}
    for (asked, count), result in zip(counts.items(), good, strict=False):
        if not _has_number(result, count):
            raise Wrong(
                _("A right status, or none at all, gives the same result as before."),
                _got(run, asked, result),
                _("Raise the error only if there is a status, and it is not in `STATUSES`."),
            )
    text = _("With a scripted model, a wrong status and a second try took {size}.")
    return text.format(size=_size(_ask(attempt, wrong, right)))


def _growth() -> Prediction:
    return Prediction(
        name="tool_design.4",
        title=_("Twice the steps"),
        task=_(
            "A confused model calls the first set's `list_orders` in every step, until at last it "
            "answers. One run has 5 steps, and another has 10. Add up the input tokens of each "
            "run. How do the two sums compare?"
        ),
        observe=_times_as_many,
        choices=[
            Choice(
                1,
                _("They are about the same, because the cache holds what is repeated."),
                _("A cache makes repeated tokens cheaper, but they are still sent and counted."),
            ),
            Choice(
                2,
                _("The longer run reads about 2 times as many."),
                _("The later requests are larger, because each holds all the earlier results."),
            ),
            Choice(4, _("The longer run reads about 4 times as many.")),
            Choice(
                32,
                _("The longer run reads about 32 times as many."),
                _("A step adds one result to the history, and does not double it."),
            ),
        ],
        nudge=_("Count the results in each request: 0 in the first, 1 in the second, and so on."),
        explanation=_(
            "Five requests carry 0 + 1 + 2 + 3 + 4 = 10 results, and ten requests carry 45. Twice "
            "the steps means twice the requests, and on average each is about twice as long."
        ),
    )


def _times_as_many(attempt: Attempt) -> object:
    short, long = (_ask(attempt, *[call("list_orders")] * (steps - 1)) for steps in (5, 10))
    return round(total(costs(long.exchanges)).tokens_in / total(costs(short.exchanges)).tokens_in)


def _clock() -> Code:
    return Code(
        name="tool_design.5",
        title=_("Take the clock out of the system prompt"),
        task=_(
            "In your file, `answer` writes the time into the system prompt before every request, "
            "so almost nothing can be cached. Change the program so that each request starts with "
            "the whole of the request before it. The model must still get the time, with hours and "
            "minutes, together with each question."
        ),
        start=[
            _without_the_second_set,
            below("import unicodedata", "from datetime import datetime"),
            above(
                "response = client.chat",
                'messages[0]["content"] = f"[{datetime.now()}] {SYSTEM_PROMPT}"',
            ),
        ],
        check=_check_clock,
        solution=[
            instead_of('messages[0]["content"] = ', ""),
            replace('"content": question}', '"content": f"[{datetime.now()}] {question}"}'),
        ],
        nudge=_(
            "A message that has been sent must never change. Which message is new when the user "
            "asks a question?"
        ),
        explanation=_(
            "The time is now part of the question, and stays as it was in every later request. "
            "The tools and the system prompt are the same in every chat, so all chats can share "
            "that part of the cache."
        ),
    )


def _minutes_now() -> set[str]:
    return {f"{datetime.now(zone):%M}" for zone in (None, timezone.utc)}


def _minutes_in(messages: list[JSON]) -> set[str]:
    """The minutes of each time of day, such as 9:41, that these messages hold."""
    return set(re.findall(r"\d:(\d\d)", " ".join(map(text_of, messages))))


def _check_clock(attempt: Attempt) -> str:
    questions = [attempt.fresh_word(), attempt.fresh_word()]
    minutes = _minutes_now()
    script = [call("list_orders"), say("OK"), call("list_customers"), say("OK")]
    run = attempt.run(*script, question=None, typed=questions)
    minutes |= _minutes_now()
    histories = [request["messages"] for request in run.requests]
    report = _("The run took {size}, of which {repeated} repeated the request before.").format(
        size=_size(run), repeated=total(costs(run.exchanges)).repeated
    )
    if any(_minutes_in(history[:1]) for history in histories):
        raise Wrong(
            _("The system prompt is the same in every request, and in every chat."),
            _("It is {prompt}.").format(prompt=quote(text_of(run.messages[0]))) + " " + report,
            _("Take the time out of it: even at its end, the whole history comes after the time."),
        )
    for number, (before, after) in enumerate(zip(histories, histories[1:], strict=False), 2):
        if after[: len(before)] != before:
            raise Wrong(
                _("Each request starts with all the messages of the request before it."),
                _("Request {number} changed or dropped one of them.").format(number=number),
                _("Write the time once, when you append a message, and never change it."),
            )
    for question, new in zip(
        questions, [histories[0], histories[2][len(histories[1]) :]], strict=True
    ):
        if not minutes & _minutes_in(new) or question not in " ".join(map(text_of, new)):
            raise Wrong(
                _("The model gets each question, and the time at which it was asked."),
                _("For the question {question}, it got {text}.").format(
                    question=quote(question), text=quote(text_of(dig(new, -1)))
                ),
                _("In `chat`, put `datetime.now()` into the message that holds the question."),
            )
    return report
