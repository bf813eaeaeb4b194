"""A failure under --impl, in a few lines that need no look at the test's code."""

from agent_tutor.launch import CHAPTERS
from agent_tutor.wire import calls_of, dig, dump, reply_of
from tests import ladder


def explain(item, agent, error, chapter):
    stage = ladder.stage_of(item)
    expected = item.originalname.removeprefix("test_").replace("_", " ")
    got = (str(error) or repr(error)).splitlines()[0]
    if not isinstance(error, AssertionError):
        got = f"requests or output in a shape that the test could not read ({error!r})"
    lines = [f"Expected: {expected}.", f"Got:      {got}"]
    if stage != "core":
        lines += [f"Mend:     {ladder.advice_of(item)}", f"Given:    {agent.given}"]
        lines += [f"Server:   {reply}" for reply in replies(agent)]
    requests = agent.model.requests if agent.model else []
    if requests and isinstance(messages := dig(requests[-1], "messages"), list):
        shown = ["..."] * (len(messages) > 6) + [outline(message) for message in messages[-6:]]
        lines.append(f"Sent:     {', '.join(shown)} (request {len(requests)})")
    elif not requests:
        refused = agent.server and agent.server.last_response
        why = refused and f"a request that was turned away: {refused.body['error']['message']}"
        lines.append(f"Sent:     {why or 'nothing to OPENAI_BASE_URL'}")
    if agent.stderr.strip():
        lines.append(f"stderr:   {agent.stderr.strip().splitlines()[-1]}")
    page = f"{CHAPTERS[chapter].name}/README.md" if stage == "core" else ladder.pages_of(stage)[0]
    lines.append(f"Read:     {page}")
    return "\n".join(
        line if len(line) <= 400 else f"{line[:300]} ... {line[-95:]}" for line in lines
    )


def replies(agent):
    """The first two that the agent got: the case is nearly always in those."""
    for response in agent.responses[:2]:
        choice = dig(response.body, "choices", 0) if reply_of(response.body) else None
        body = {name: item for name, item in choice.items() if name != "index"} if choice else None
        yield f"{response.status} {dump(body or response.body)}"
    if agent.responses[2:]:
        yield f"... and {len(agent.responses) - 2} more"


def outline(message):
    ids = [dig(call, "id") for call in calls_of(message)] or [dig(message, "tool_call_id")]
    shown = " ".join(id if id and isinstance(id, str) else dump(id) for id in ids)
    return f"{dig(message, 'role')}" + (f"({shown})" if any(ids) else "")
