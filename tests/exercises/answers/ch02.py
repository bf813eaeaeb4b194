from agent_tutor.exercises.edits import after, instead_of, redefine, replace
from tests.exercises.answers import right, wrong

RETURN = 'return {"city": city'

ANSWERS = {
    "ch02.2": [
        wrong(
            "runs two calls",
            replace("tool_calls[:1]", "tool_calls[:2]"),
            says="`tool` messages was 2",
            from_start=True,
        ),
        wrong(
            "runs four calls",
            replace("tool_calls[:1]", "tool_calls[:4]"),
            says="`tool` messages was 4",
            from_start=True,
        ),
        wrong(
            "gives every result the first id",
            replace('"tool_call_id": call.id', '"tool_call_id": message.tool_calls[0].id'),
            says="the id of its own call",
        ),
        wrong(
            "runs the first call each time",
            replace("result = execute(call)", "result = execute(message.tool_calls[0])"),
            says="but the result was",
        ),
        right("leaves a whole slice", replace("tool_calls[:1]", "tool_calls[0:]"), from_start=True),
    ],
    "ch02.3": [
        wrong("is not in TOOLS", after("TOOLS", "del TOOLS[1]"), says="Add an entry to `TOOLS`"),
        wrong(
            "is not in FUNCTIONS",
            replace(', "get_weather": get_weather', ""),
            says="Add your function to `FUNCTIONS`",
        ),
        wrong(
            "keeps the copied argument", replace('{"city": {', '{"path": {'), says="`properties`"
        ),
        wrong("keeps the copied required", replace('["city"]', '["path"]'), says="Its `required`"),
        wrong(
            "keeps the copied description",
            after(
                "TOOLS", 'TOOLS[1]["function"]["description"] = TOOLS[0]["function"]["description"]'
            ),
            says="description of its own",
        ),
        wrong("has another parameter", replace("(city: str)", "(town: str)"), says="TypeError"),
        wrong("prints the weather", instead_of(RETURN, "print(city, 17)"), says="'null'"),
        wrong("knows one city", instead_of(RETURN, 'return "Rain in Beijing"'), says="Rain in"),
        wrong("takes the place of read_file", after("TOOLS", "del TOOLS[0]"), says="still use"),
        right(
            "returns a sentence",
            redefine("get_weather", 'def get_weather(city):\n    return city.upper() + "今天晴"'),
        ),
    ],
}
