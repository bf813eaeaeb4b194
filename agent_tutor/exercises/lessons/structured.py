"""extras/structured: an answer that a program reads."""

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import above, below, replace
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import call, say
from agent_tutor.model.typed import schemas_of
from agent_tutor.model.wire import JSON, dig, parse_or_keep


def exercises() -> list[Exercise]:
    return [_new_field(), _true_price(), _ignored_field()]


def _expect_accepted(attempt: Attempt, answer: JSON, advice: str) -> None:
    run = attempt.run(call("final_answer", **answer), strict=False)
    if run.asked_for_more or parse_or_keep(run.stdout) != answer:
        raise Wrong(
            _("A good answer is accepted, and stdout holds its JSON and nothing else."),
            _("The model gave {answer}, and stdout held {printed}.").format(
                answer=quote(answer), printed=quote(run.stdout)
            ),
            advice,
        )
    run.expect_the_whole_script()


def _expect_another_try(attempt: Attempt, bad: JSON, good: JSON, advice: str) -> None:
    run = attempt.run(call("final_answer", **bad), call("final_answer", **good), strict=False)
    if run.unused:
        raise Wrong(
            _("A bad answer gets an error as its result, so that the model can try again."),
            _("The model gave {answer}, and got no second try.").format(answer=quote(bad)),
            advice,
        )
    run.expect_the_whole_script()


def _new_field() -> Code:
    error = _("currency must be CNY or USD. You gave {currency!r}.")
    return Code(
        name="structured.1",
        title=_("Add a field"),
        task=_(
            "A price is no use without its currency. Give the answer a third field, `currency`. "
            'It is required, and it must be `"CNY"` or `"USD"`. Tell the model so with an `enum` '
            "in the schema, and refuse every other value."
        ),
        check=_check_new_field,
        solution=[
            below(
                '"source": {"type": "string"',
                '"currency": {"type": "string", "enum": ["CNY", "USD"]},',
            ),
            replace('["price", "source"]', '["price", "source", "currency"]'),
            replace("final_answer(price, source)", "final_answer(price, source, currency)"),
            above(
                'return "OK"',
                f"""
                if currency not in ["CNY", "USD"]:
                    raise ValueError(f"{error}")
                """,
            ),
        ],
        nudge=_(
            "The shape is written in two places: one that the model reads, and one that the "
            "program runs. An `enum` is a list of the allowed values, and it goes beside `type`."
        ),
        explanation=_(
            "The schema asks, and the function checks. With many fields, the two soon disagree. "
            "That is why the kit checks the answer against the schema itself."
        ),
    )


def _check_new_field(attempt: Attempt) -> None:
    base = {"price": attempt.random.randint(10, 99), "source": "config.yaml"}
    good = base | {"currency": "CNY"}
    run = attempt.run(call("final_answer", **good), strict=False)
    schema = schemas_of(dig(run.requests, 0) or {}).get("final_answer")
    enum = dig(schema, "properties", "currency", "enum")
    is_required = "currency" in (dig(schema, "required") or [])
    if enum not in (["CNY", "USD"], ["USD", "CNY"]) or not is_required:
        raise Wrong(
            _("The schema says that `currency` is required, and lists its two values."),
            _("Its `enum` is {enum}, and `required` is {required}.").format(
                enum=quote(enum), required=quote(dig(schema, "required"))
            ),
            _("The model sees only `TOOLS`, so change `properties` and `required` there."),
        )
    for currency in ["CNY", "USD"]:
        advice = _('Let `final_answer` take `currency`, and return "OK" for both values.')
        _expect_accepted(attempt, base | {"currency": currency}, advice)
    for currency in [attempt.fresh_word().upper()[:3], ""]:
        advice = _("Nothing forces a model to obey an `enum`, so raise an error in `final_answer`.")
        _expect_another_try(attempt, base | {"currency": currency}, good, advice)
    advice = _("Give the parameter no default value, and Python refuses a call without it.")
    _expect_another_try(attempt, base, good, advice)


def _true_price() -> Code:
    error = _("{source} does not hold the number {price}. Read it again.")
    return Code(
        name="structured.2",
        title=_("Catch a made-up price"),
        task=_(
            "In the demo, the model made up the price 12, and the program accepted it. Make "
            "`final_answer` refuse a price that is not one of the numbers in the file `source`. "
            "A price of `null` is still a good answer."
        ),
        check=_check_true_price,
        solution=[
            below("import os", "import re"),
            above(
                'return "OK"',
                rf"""
                if price is not None:
                    numbers = re.findall(r"\d+\.?\d*", read_file(source))
                    if price not in [float(number) for number in numbers]:
                        raise ValueError(f"{error}")
                """,
            ),
        ],
        nudge=_(
            'You already have a function that reads a file safely. `re.findall(r"\\d+\\.?\\d*", '
            "text)` finds the numbers in a text. Compare numbers and not strings: 8 is not in "
            "a file that says 18."
        ),
        explanation=_(
            "`source` comes from the model, so it goes through `read_file` and its boundary. The "
            "check is not perfect, because the model can still pick the wrong number from the "
            "file. But it can no longer make one up."
        ),
    )


def _check_true_price(attempt: Attempt) -> None:
    price, name = attempt.random.randint(21, 49), f"{attempt.fresh_word()}.txt"
    attempt.write(name, f"large: 1{price}\nsmall: 7.50\n")
    good = {"price": 100 + price, "source": name}
    advice = _("Read the file `source`, and raise an error if the price is not in it.")
    _expect_another_try(attempt, good | {"price": price + 50}, good, advice)
    advice = _("Turn each number in the file into a `float`, and compare the price with those.")
    _expect_accepted(attempt, good, advice)
    _expect_accepted(attempt, good | {"price": 7.5}, advice)
    _expect_another_try(attempt, good | {"price": price}, good, advice)
    advice = _("Look in the file only if the price is not `None`.")
    _expect_accepted(attempt, good | {"price": None}, advice)
    attempt.write(f"../{name}", f"{price}\n")
    advice = _("That file is outside the project, so read `source` with `read_file`.")
    _expect_another_try(attempt, {"price": price, "source": f"../{name}"}, good, advice)


def _ignored_field() -> Prediction:
    return Prediction(
        name="structured.3",
        title=_("A field that is ignored"),
        task=_(
            'Suppose that you add `tool_choice="required"` to the request, and your server '
            "ignores that field. The model never calls a tool. Each time, it replies with the "
            'plain text `{"price": 8, "source": "config.yaml"}`. What does the program do?'
        ),
        start=[replace("tools=TOOLS)", 'tools=TOOLS, tool_choice="required")')],
        observe=_outcome,
        choices=[
            Choice(
                (0, 1),
                _("It prints that JSON, and exits with status 0."),
                _("The program takes its answer only from the arguments of a call."),
            ),
            Choice(
                (1, 1),
                _("The SDK raises an error at the first reply, because it has no call."),
                _("The SDK does not compare a reply with the request, and the status was 200."),
            ),
            Choice((1, 3), _("It sends 3 requests, and exits with status 1.")),
            Choice(
                (1, 25),
                _("It sends 25 requests, and exits with status 1."),
                _("A reply in plain text uses up a try, and there are fewer tries than steps."),
            ),
        ],
        nudge=_("Follow `answer` for a reply whose `calls` is an empty list."),
        explanation=_(
            "The program reminds the model twice, and gives up at the third reply. Nothing tells "
            "you that `tool_choice` was ignored. So keep the reminder, even if you send it."
        ),
    )


def _outcome(attempt: Attempt) -> object:
    text = say('{"price": 8, "source": "config.yaml"}')
    run = attempt.run(*[text] * 25, strict=False)
    return run.status, len(run.requests)
