from agent_tutor.exercises.edits import above, below, instead_of, redefine, replace
from tests.exercises.answers import right, wrong

ANSWERS = {
    "ch03.2": [
        wrong(
            "skips the repeat",
            above("result = execute(call)", "if call.function in seen:\n    continue"),
            says="Do not skip",
        ),
        wrong(
            "compares only the name",
            replace("if call.function in", "if call.function.name in"),
            replace("seen.append(call.function)", "seen.append(call.function.name)"),
            says="for the first time",
        ),
        wrong(
            "compares only the arguments",
            replace("if call.function in", "if call.function.arguments in"),
            replace("seen.append(call.function)", "seen.append(call.function.arguments)"),
            says="another tool",
        ),
        wrong(
            "parses the arguments outside the try",
            above("result = execute(call)", "json.loads(call.function.arguments)"),
            says="broken JSON",
        ),
        wrong(
            "compares the id too",
            replace("if call.function in", "if call in"),
            replace("seen.append(call.function)", "seen.append(call)"),
            says="the second result was only",
        ),
        wrong(
            "remembers only the last call",
            replace("seen.append(call.function)", "seen = [call.function]"),
            says="not only the last one",
        ),
        wrong(
            "remembers for ever",
            instead_of("seen = []", ""),
            below("FUNCTIONS = ", "seen = []"),
            says="second question",
        ),
        right(
            "counts in a dict, and does not run the repeat",
            above("for _ in range(25)", "counts = {}"),
            instead_of(
                "result = execute(call)",
                """
                key = (call.function.name, call.function.arguments)
                counts[key] = counts.get(key, 0) + 1
                result = execute(call) if counts[key] == 1 else f"第 {counts[key]} 次了"
                """,
            ),
            from_start=True,
        ),
    ],
    "ch03.3": [
        wrong(
            "runs only the first call",
            replace("in message.tool_calls:", "in message.tool_calls[:1]:"),
            says="`tool` messages was 1",
        ),
        wrong(
            "has no step limit", replace("for _ in range(25):", "while True:"), says="request 101"
        ),
        wrong(
            "does not keep the reply",
            instead_of("messages.append(message.model_dump", ""),
            says="does not have its reply",
        ),
        wrong(
            "keeps a reply only if it has calls",
            instead_of("messages.append(message.model_dump", ""),
            above("for call in message", "messages.append(message.model_dump(exclude_none=True))"),
            says="for the next question",
        ),
        wrong(
            "never sends the next request",
            replace("for call in message.tool_calls:", "while call := message.tool_calls[0]:"),
            says="still going round the loop",
        ),
        wrong(
            "stops at any text",
            replace("if not message.tool_calls:", "if message.content:"),
            says="both text and a call",
        ),
        wrong(
            "returns the reply, and not its text",
            replace("return message.content", "return message"),
            says="`.content` is its text",
        ),
        wrong(
            "trusts finish_reason",
            replace(
                "if not message.tool_calls:", 'if response.choices[0].finish_reason == "stop":'
            ),
            says="as some providers do",
        ),
        wrong("offers no tools", replace(", tools=TOOLS", ""), says="does not offer"),
        wrong(
            "returns the limit as if it were an answer",
            instead_of("No answer after 25", 'return "I give up."'),
            says="with status 0",
        ),
        wrong(
            "sends the result as the user",
            replace('"role": "tool", "tool_call_id": call.id', '"role": "user"'),
            says="no `tool` message",
        ),
        wrong(
            "prints the answer, and returns nothing",
            replace("return message.content", "return print(message.content)"),
            says="None",
        ),
        right(
            "calls itself, and keeps the SDK's own object",
            redefine(
                "answer",
                """
                def answer(client, history, left=10):
                    if left == 0:
                        raise SystemExit("太多步了")
                    reply = client.chat.completions.create(
                        model=MODEL, messages=history, tools=TOOLS
                    ).choices[0].message
                    history.append(reply)
                    history += [
                        dict(role="tool", tool_call_id=each.id, content=execute(each))
                        for each in reply.tool_calls or []
                    ]
                    return answer(client, history, left - 1) if reply.tool_calls else reply.content
                """,
            ),
        ),
    ],
}
