from agent_tutor.exercises.edits import below, replace
from tests.exercises.answers import right, wrong

ANSWERS = {
    "mcp.2": [
        wrong("lists only the new tool", replace("[TOOL, ", "["), says="gives both tools"),
        wrong("a number as the text", replace("str(degrees)", "degrees"), says="a string"),
        wrong("prints to stdout", below("degrees = params", "print(degrees)"), says="sys.stderr"),
        wrong(
            "takes every call",
            replace(' and params.get("name") == "to_fahrenheit"', ""),
            says="`get_weather` gives",
        ),
        right("adds words", replace("str(degrees)", 'f"It is {degrees:.1f} F."')),
    ],
}
