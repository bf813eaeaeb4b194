from agent_tutor.exercises.edits import instead_of, replace
from tests.exercises.answers import right, wrong

PRINT = "print(visible(reasoning)"
ANSWERS = {
    "streaming.2": [
        wrong("a line for each piece", instead_of(PRINT, "note(reasoning)"), says="joined"),
        wrong("prints it raw", replace("visible(reasoning)", "reasoning"), says="`visible`"),
        wrong(
            "prints None",
            replace('delta.get("reasoning_content", "")', 'str(delta.get("reasoning_content"))'),
            says="default value",
        ),
        wrong(
            "takes it out of the delta",
            replace('delta.get("reasoning_content"', 'delta.pop("reasoning_content"'),
            says="dropped or changed reasoning_content",
        ),
        right(
            "writes to the stream",
            instead_of(PRINT, "if reasoning:\n    sys.stderr.write(visible(reasoning))"),
        ),
    ],
}
