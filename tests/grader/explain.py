"""A failure under --impl, in a few lines that need no look at the test's code."""

from agent_tutor.language import _
from agent_tutor.model.wire import calls_of, dig, dump, reply_of
from tests.grader import ladder

MOST_FILES = 8


def explain(item, agent, error):
    is_core = ladder.stage_of(item) == "core"
    facts = [(_("Got:"), got(error))]
    if not is_core and agent.given:
        facts.append((_("Given:"), agent.given))
    facts += [(_("Files:"), line) for line in files(agent)]
    if not is_core:
        facts += [(_("Provider:"), reply) for reply in replies(agent)]
    facts.append((_("Sent:"), sent(agent)))
    if agent.stderr.strip():
        facts.append((_("stderr:"), agent.stderr.strip().splitlines()[-1]))
    lines = [
        (_("Expected:"), ladder.expected_of(item)),
        *((label, shortened(text)) for label, text in facts),
        (_("Read:"), ladder.reading_for(item)),
    ]
    return "\n".join(labelled(lines))


def labelled(lines):
    """A label is shown once, on the first of its lines."""
    previous = None
    for label, text in lines:
        yield ladder.padded("" if label == previous else label, 10) + text
        previous = label


def shortened(text):
    return text if len(text) <= 400 else f"{text[:300]} ... {text[-95:]}"


def got(error):
    if isinstance(error, AssertionError):
        return (str(error) or repr(error)).splitlines()[0]
    message = _("The test could not read your program's requests or output ({error}).")
    return message.format(error=repr(error))


def files(agent):
    """What the test put in the project folder and beside it, before it ran the program."""
    lines = [f"{name} {description}" for name, description in agent.made.items()]
    yield from lines[:MOST_FILES]
    if lines[MOST_FILES:]:
        yield _("... and {count} more").format(count=len(lines) - MOST_FILES)


def sent(agent):
    requests = agent.model.requests if agent.model else []
    if requests:
        messages = dig(requests[-1], "messages")
        if not isinstance(messages, list):
            return dump(requests[-1])
        shown = ["..."] * (len(messages) > 6) + [outline(message) for message in messages[-6:]]
        line = _("{messages} (request {number})")
        return line.format(messages=", ".join(shown), number=len(requests))
    if agent.server and agent.server.turned_away:
        return _("A request that the server refused: {why}").format(why=agent.server.turned_away[0])
    return _("Nothing reached the scripted model at OPENAI_BASE_URL.")


def replies(agent):
    """The first two that the agent got: the case is nearly always in those."""
    for response in agent.responses[:2]:
        choice = dig(response.body, "choices", 0) if reply_of(response.body) else None
        body = {name: item for name, item in choice.items() if name != "index"} if choice else None
        yield f"{response.status} {dump(body or response.body)}"
    if agent.responses[2:]:
        yield _("... and {count} more").format(count=len(agent.responses) - 2)


def outline(message):
    ids = [dig(call, "id") for call in calls_of(message)] or [dig(message, "tool_call_id")]
    shown = " ".join(id if id and isinstance(id, str) else dump(id) for id in ids)
    return f"{dig(message, 'role')}" + (f"({shown})" if any(ids) else "")
