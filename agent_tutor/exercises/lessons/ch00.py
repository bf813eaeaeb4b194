"""ch00: a call as plain text."""

import re

from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.edits import after, below, instead_of
from agent_tutor.exercises.exercise import Choice, Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Wrong, quote
from agent_tutor.language import _
from agent_tutor.model.script import say
from agent_tutor.model.wire import dig, text_of

_DEGREES = {"Beijing": 17, "Cairo": 34, "Lima": 22}


def exercises() -> list[Exercise]:
    return [_missed_call(), _code_as_executor(), _ask_again()]


def _missed_call() -> Prediction:
    return Prediction(
        name="ch00.1",
        title=_("A call that the program misses"),
        task=_(
            "You ask about the weather in Beijing, and the model replies `get_weather: Beijing`. "
            "Any person would understand that. What does the program do?"
        ),
        observe=_what_it_does,
        choices=[
            Choice(
                "call",
                _("It takes the reply as a call, and asks you for the result."),
                _("The program looks for one exact pattern, and that pattern has brackets."),
            ),
            Choice(
                "error",
                _("It stops with an error, because the call has the wrong form."),
                _("To report a broken call, it would first have to know that this was a call."),
            ),
            Choice("answer", _("It shows you `get_weather: Beijing` as the final answer.")),
            Choice(
                "again",
                _("It asks the model to try again."),
                _("The program sends a second request only after it has found a call."),
            ),
        ],
        nudge=_("Find `re.search` in `answer`. What happens when it finds nothing?"),
        explanation=_(
            "Whatever does not match the pattern counts as an answer, so no error tells you that "
            "anything went wrong. That is the weak point of calls in plain text."
        ),
    )


def _what_it_does(attempt: Attempt) -> str:
    run = attempt.run(say("get_weather: Beijing"), strict=False)
    if run.prompts:
        return "call"
    if run.asked_for_more:
        return "again"
    return "answer" if "get_weather: Beijing" in run.stdout else "error"


def _code_as_executor() -> Code:
    entries = ", ".join(f'"{city}": {degrees}' for city, degrees in _DEGREES.items())
    return Code(
        name="ch00.2",
        title=_("Let code be the executor"),
        task=_(
            "Your file has a new dict, `DEGREES`, with the temperature in three cities. Change "
            "`answer` so that it looks the city up there, and no longer asks you for the result. "
            "If the city is not in the dict, tell the model so, in your own words. "
            "`call.group()` gives you the whole call as text, such as `get_weather(Lima)`."
        ),
        start=[after("SYSTEM_PROMPT", f"DEGREES = {{{entries}}}")],
        check=_check_executor,
        solution=[
            instead_of(
                "result = ask(",
                f"""
                city = call.group().removeprefix("get_weather").strip("()（） ")
                result = DEGREES.get(city, "{_("That city is not known.")}")
                """,
            )
        ],
        nudge=_(
            "Cut the city's name out of the call, for example with `removeprefix` and `strip`. "
            "A dict's `get` method takes a second value, which it returns for a missing key."
        ),
        explanation=_(
            "The second request looks just as it did when you typed the result. The model "
            "cannot tell who the executor is."
        ),
    )


def _check_executor(attempt: Attempt) -> None:
    for city in attempt.random.sample(list(_DEGREES), len(_DEGREES)):
        result = _result_for(attempt, city)
        if _temperatures_in(result) != [_DEGREES[city]]:
            raise Wrong(
                _("The model gets the temperature of the city that it asked about, and no other."),
                _(
                    "It asked about {city}, which has {degrees} degrees, and was sent {result}."
                ).format(city=city, degrees=_DEGREES[city], result=quote(result)),
                _("Print the key that you look up: it must be only the city's name."),
            )
    unknown = attempt.fresh_word().title()
    usual = result.replace(city, unknown)
    before, _degrees, after_it = map(re.escape, usual.rpartition(str(_DEGREES[city])))
    result = _result_for(attempt, unknown)
    if re.fullmatch(rf"{before}(None|-?\d*){after_it}", result):  # it reads like a temperature
        raise Wrong(
            _("For a city that is not in `DEGREES`, the model is told that it is not known."),
            _("It asked about {city}, and was sent {result}.").format(
                city=unknown, result=quote(result)
            ),
            _(
                "Test whether the city is in the dict, and if it is not, use a sentence as the "
                "result."
            ),
        )


def _temperatures_in(text: str) -> list[int]:
    return [degrees for degrees in _DEGREES.values() if str(degrees) in text]


def _result_for(attempt: Attempt, city: str) -> str:
    script = [say(f"get_weather({city})"), say(_("Now you know the weather."))]
    question = _("What is the weather in {city}?").format(city=city)
    run = attempt.run(*script, question=question, strict=False)
    if run.prompts:
        raise Wrong(
            _("Your program finds the result by itself."),
            _("It still waited for you to type one."),
            _("In `answer`, replace the call to `ask` with a look-up in `DEGREES`."),
        )
    run.expect_the_whole_script()
    return text_of(dig(run.messages, -1))


def _ask_again() -> Code:
    reminder = _("I cannot read that call. Write it as get_weather(<city>).")
    return Code(
        name="ch00.3",
        title=_("Give the program some common sense"),
        task=_(
            "If you could not understand a call, you would ask again. Make `answer` do that. When "
            "a reply has the word `get_weather` but no call that the program can read, add a "
            "`user` message that shows the right form, and send another request. Then go on with "
            "the new reply as usual. Ask again at most once."
        ),
        check=_check_ask_again,
        solution=[
            below(
                "call = re.search(",
                f"""
                if not call and "get_weather" in message.content:
                    reminder = "{reminder}"
                    messages.append({{"role": "user", "content": reminder}})
                    response = client.chat.completions.create(model=MODEL, messages=messages)
                    message = message_of(response)
                    messages.append(message.model_dump(exclude_none=True))
                    call = re.search(r"get_weather[(（].+?[)）]", message.content)
                """,
            )
        ],
        nudge=_(
            "Add an `if` just below the line with `re.search`. Inside it, append your message, "
            "and then repeat the first four lines of `answer`."
        ),
        explanation=_(
            "A person does five such things without being told: asks again, explains a mistake, "
            "stops waiting, shortens a long result, and checks with someone before a dangerous "
            "step. Code does none of them until you write it. By the end of ch04, ours does all "
            "five."
        ),
    )


def _check_ask_again(attempt: Attempt) -> None:
    city, weather = attempt.fresh_word().title(), attempt.fresh_word()
    for unclear in [f"get_weather: {city}", f"{city} -> get_weather"]:
        _check_unclear_call(attempt, unclear, f"get_weather({city})", weather)
    _check_other_replies(attempt, f"get_weather({city})", weather)
    _check_answer_to_reminder(attempt, f"get_weather: {city}")
    if attempt.run(*[say(f"get_weather: {city}")] * 2, strict=False).asked_for_more:
        raise Wrong(
            _("Your program asks again at most once."),
            _("The model wrote its call wrongly twice, and your program sent a third request."),
            _("A model may never get it right, so stop after the second reply."),
        )


def _check_unclear_call(attempt: Attempt, unclear: str, clear: str, weather: str) -> None:
    answer = say(_("Now you know the weather."))
    run = attempt.run(say(unclear), say(clear), answer, typed=[weather], strict=False)
    if len(run.requests) == 1 and not run.refused:
        raise Wrong(
            _("When it cannot read a call, your program asks the model again."),
            _("The model replied {reply}, and your program sent no second request.").format(
                reply=quote(unclear)
            ),
            _(
                "Test for the word `get_weather` before the `return` that treats the reply as an "
                "answer."
            ),
        )
    last = dig(run.requests, 1, "messages", -1)
    if last and (
        dig(last, "role") != "user"
        or "get_weather" not in text_of(last)
        or weather in text_of(last)
    ):
        raise Wrong(
            _("The second request ends with a `user` message that shows how to write the call."),
            _("It ends with {message}.").format(message=quote(last)),
            _("Before you send it, append a message with an example, such as get_weather(Paris)."),
        )
    if len(run.requests) > 1 and weather not in text_of(dig(run.requests, 2, "messages", -1)):
        raise Wrong(
            _("Once the model has corrected its call, your program carries that call out."),
            _("The model's second reply was {reply}, but it was never sent a result.").format(
                reply=quote(clear)
            ),
            _("Search the new reply for a call, just as you searched the first one."),
        )
    run.expect_the_whole_script()
    if clear not in map(text_of, run.messages):
        raise Wrong(
            _("The new reply goes into the history, as the first one did."),
            _("The model answered {answer}, but the next request did not have that.").format(
                answer=quote(clear)
            ),
            _("Append the new reply to `messages`, so that the model sees its own call."),
        )


def _check_other_replies(attempt: Attempt, clear: str, weather: str) -> None:
    greeting = _("Hello! Which city would you like to know about?")
    run = attempt.run(say(greeting), strict=False)
    if run.asked_for_more:
        raise Wrong(
            _("A reply without the word `get_weather` is still an ordinary answer."),
            _("The model replied {reply}, and your program asked it again.").format(
                reply=quote(greeting)
            ),
            _("Ask again only if the reply has the word `get_weather`."),
        )
    run.expect_the_whole_script()

    run = attempt.run(
        say(clear), say(_("Now you know the weather.")), typed=[weather], strict=False
    )
    if weather not in text_of(dig(run.messages, -1)):
        raise Wrong(
            _("A call that has the right form is carried out at once."),
            _("The model replied {reply}, and the next request did not bring the result.").format(
                reply=quote(clear)
            ),
            _("Ask again only if `re.search` has found nothing."),
        )
    run.expect_the_whole_script()


def _check_answer_to_reminder(attempt: Attempt, unclear: str) -> None:
    answer = _("Sorry, I do not know where {city} is.").format(city=attempt.fresh_word().title())
    run = attempt.run(say(unclear), say(answer))
    if answer not in run.stdout:
        raise Wrong(
            _("If the new reply has no call, it is the answer."),
            _("The model answered {answer}, but your program printed {printed}.").format(
                answer=quote(answer), printed=quote(run.stdout)
            ),
            _("Keep the new reply in `message`, so that the lines below use it."),
        )
