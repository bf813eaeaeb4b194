from agent_tutor.exercises.edits import above, instead_of, replace
from tests.exercises.answers import right, wrong

LOOK_UP = "result = DEGREES.get("
UNCLEAR = 'if not call and "get_weather" in message.content:'

ANSWERS = {
    "ch00.2": [
        wrong("always gives one city", instead_of(LOOK_UP, "result = 17"), says="and no other"),
        wrong("sends the whole dict", instead_of(LOOK_UP, "result = DEGREES"), says="'Lima': 22"),
        wrong(
            "looks up the whole call",
            replace("DEGREES.get(city,", "DEGREES.get(call.group(),"),
            says="only the city's name",
        ),
        wrong(
            "crashes on a new city", instead_of(LOOK_UP, "result = DEGREES[city]"), says="KeyError"
        ),
        wrong("sends None", instead_of(LOOK_UP, "result = DEGREES.get(city)"), says="is not known"),
        wrong(
            "makes up a temperature",
            instead_of(LOOK_UP, 'result = f"{DEGREES.get(city, 0)} degrees in {city}"'),
            says="0 degrees in",
        ),
        right("sends a code", instead_of(LOOK_UP, 'result = DEGREES.get(city, "Error: 404")')),
        right(
            "goes through the dict",
            instead_of(
                "result = ask(",
                """
                result = "没查到"
                for name in DEGREES:
                    if name in message.content:
                        result = f"{name}: {DEGREES[name]}°C"
                """,
            ),
            from_start=True,
        ),
    ],
    "ch00.3": [
        wrong(
            "asks again after any answer", replace(UNCLEAR, "if not call:"), says="ordinary answer"
        ),
        wrong(
            "asks again after a good call",
            replace(UNCLEAR, 'if "get_weather" in message.content:'),
            says="carried out at once",
        ),
        wrong(
            "does not show the form",
            instead_of("reminder = ", 'reminder = "What?"'),
            says="with an example",
        ),
        wrong(
            "does not search the new reply",
            replace("        call = re.search(", "        re.search("),
            says="never sent a result",
        ),
        wrong(
            "does not keep the new reply",
            instead_of("        messages.append(message.model_dump", ""),
            says="sees its own call",
        ),
        wrong(
            "shows the old reply",
            replace("        message = message_of(", "        new = message_of("),
            replace("        messages.append(message.model", "        messages.append(new.model"),
            replace(", message.content)\n", ", new.content)\n"),
            says="Keep the new reply",
        ),
        wrong(
            "asks again for ever",
            above(
                "if not call:",
                """
                if not call and "get_weather" in message.content:
                    messages.append({"role": "user", "content": "Write get_weather(Paris)."})
                    return answer(client, messages)
                """,
            ),
            says="a third request",
            from_start=True,
        ),
        right(
            "lets answer call itself",
            above(
                "if not call:",
                """
                if call is None and message.content.count("get_weather") and len(messages) < 4:
                    messages += [dict(role="user", content="请写成 get_weather(城市)")]
                    return answer(client, messages)
                """,
            ),
            from_start=True,
        ),
    ],
}
