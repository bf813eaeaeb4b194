from agent_tutor.exercises.edits import above, after, below, replace
from tests.exercises.answers import right, wrong

PAIR = 'messages += [dict(role="user", content="Name?"), dict(role="assistant", content="Bob")]'
QUESTION = '"content": question'
READ = 'open("README.md", encoding="utf-8").read()'


def at_start(label, edit, says):
    return wrong(label, edit, says=says, from_start=True)


ANSWERS = {
    "ch01.2": [
        wrong("uses the wrong role", replace('"assistant"', '"user"'), says="system, user, user"),
        at_start("adds them for each question", above(QUESTION, PAIR), "not inside it"),
        at_start("adds them after the question", below(QUESTION, PAIR), "is the last message"),
        at_start(
            "has no question",
            below("messages = [{", 'messages.append({"role": "assistant", "content": "Bob"})'),
            "made-up question",
        ),
        at_start(
            "replaces the list",
            below("messages = [{", PAIR.replace("+=", "=")),
            "still starts with the system prompt",
        ),
        right("makes up two turns", below("messages = [{", f"{PAIR}\n{PAIR}"), from_start=True),
    ],
    "ch01.3": [
        at_start(
            "pastes the text",
            after("SYSTEM_PROMPT", 'SYSTEM_PROMPT += "Counts what I owe the stall."'),
            "while the program runs",
        ),
        at_start(
            "adds to the prompt inside chat",
            above("messages = [{", f"SYSTEM_PROMPT += {READ}"),
            "move this line",
        ),
        at_start("loses the old prompt", after("SYSTEM_PROMPT", f"SYSTEM_PROMPT = {READ}"), "`+=`"),
        at_start(
            "sends it as the user",
            below("messages = [{", f'messages.append({{"role": "user", "content": {READ}}})'),
            "another role",
        ),
        wrong(
            "reads one line", replace("readme.read()", "readme.readline()"), says="only the first"
        ),
        wrong(
            "reads it as an English Windows does",
            replace(
                '"README.md", encoding="utf-8"', '"README.md", encoding="cp1252", errors="replace"'
            ),
            says="did not arrive",
        ),
        wrong(
            "uses a path in the course",
            replace('open("README.md"', 'open("agent_tutor/demos/sample/README.md"'),
            says="inside the sample project",
        ),
        right(
            "adds a second system message",
            below("messages = [{", f'messages.append({{"role": "system", "content": {READ}}})'),
            from_start=True,
        ),
    ],
}
