from agent_tutor.exercises.edits import after, instead_of, replace
from tests.exercises.answers import right, wrong

ADD = "text += f"
ANSWERS = {
    "subagent.1": [
        wrong(
            "only the first call of a reply",
            replace('message.get("tool_calls", [])', 'message.get("tool_calls", [])[:1]'),
            says="every call of every message",
        ),
        wrong("the whole history", instead_of(ADD, "text += str(messages)"), says="leave the"),
        wrong(
            "one list for all subagents",
            after("MAX_DEPTH", "READ = []"),
            instead_of(ADD, "READ.append(call)"),
            replace(
                "        return text\n    except", "        return text + str(READ)\n    except"
            ),
            says="Start with no paths",
        ),
        right(
            "only the paths",
            instead_of(ADD, 'text += " " + json.loads(call["function"]["arguments"])["path"]'),
        ),
    ],
}
