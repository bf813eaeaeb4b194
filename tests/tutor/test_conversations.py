"""A subagent's conversation is told from its parent's, and a handoff from a shorter history."""

import re

import pytest

from agent_tutor.commands import play
from agent_tutor.commands.view import page
from agent_tutor.model.script import ScriptedModel, call, calls, say, tool_call
from agent_tutor.model.timeline import timeline
from agent_tutor.model.wire import calls_of, reply_of

PATH = "/v1/chat/completions"
SYSTEM = {"role": "system", "content": "Be brief."}
QUESTION = {"type": "object", "properties": {"question": {"type": "string"}}}
TOOLS = [
    {"type": "function", "function": {"name": n, "parameters": QUESTION}} for n in ("task", "f")
]


def agent(handle, question, child_question="Look."):
    """Its tool `task` runs the same agent again, and its tool `handoff` changes the prompt."""
    messages = [SYSTEM, {"role": "user", "content": question}]
    while True:
        response = handle(PATH, {"model": "m", "messages": list(messages), "tools": TOOLS})
        message = reply_of(response.body)
        if not calls_of(message):
            return message.get("content")
        messages.append(message)
        for each in calls_of(message):
            name = each["function"]["name"]
            result = agent(handle, child_question) if name == "task" else "ok"
            if name == "handoff":
                messages[0] = {"role": "system", "content": "You do refunds."}
            messages.append({"role": "tool", "tool_call_id": each["id"], "content": result})


def run(script, question="Go.", child_question="Look."):
    model = ScriptedModel(script)
    assert agent(model.handle, question, child_question) == "Done."
    assert model.problems() == []
    return model.exchanges


def thinking(name, thoughts):
    return calls(tool_call(name, {"question": "Look."}), reasoning_content=thoughts)


NESTED = [thinking("task", "1"), thinking("f", "2"), say("Seen."), thinking("f", "3"), say("Done.")]


@pytest.mark.parametrize("child_question", ["Look.", "Go."], ids=["another question", "the same"])
def test_view_tells_the_child_from_its_parent(child_question):
    exchanges = run(NESTED, child_question=child_question)
    steps = timeline(exchanges)
    assert [step.conversation for step in steps] == [1, 2, 2, 1, 1]
    assert [step.caller for step in steps] == [None, 0, 0, None, None]
    assert not any(step.restarted or step.shrank for step in steps)
    assert steps[0].arrows[-1].text == "Seen." and steps[2].arrows[-1].route == "program-tools"
    html = page("t", exchanges, [])
    assert "called in step 1." in html and "Conversation 1 goes on." in html
    assert html.count('class="subagent"') == 2 and "errors: 0" in html


def test_a_grandchild_two_children_and_then_a_new_run():
    two = calls(tool_call("task", {}), tool_call("task", {}))
    exchanges = run([two, call("task"), say("a"), say("b"), say("c"), say("Done.")])
    steps = timeline(exchanges * 2)
    assert [step.caller for step in steps] == [None, 0, 1, 0, 0, None, None, 6, 7, 6, 6, None]
    assert [index for index, step in enumerate(steps) if step.restarted] == [6]


def test_the_parent_is_held_to_its_own_reply_and_not_to_the_childs():
    def problems(**changes):
        model = ScriptedModel([thinking("task", "1"), thinking("f", "2"), say("Done.")])
        parent, child = ([{"role": "user", "content": text}] for text in ("Go.", "Look."))
        message = reply_of(model.respond({"model": "m", "messages": parent}).body)
        model.respond({"model": "m", "messages": child})
        echo = message | {"tool_calls": [calls_of(message)[0] | {"id": "repaired"}]} | changes
        result = {"role": "tool", "tool_call_id": "repaired", "content": "ok"}
        model.respond({"model": "m", "messages": [*parent, echo, result], "tools": TOOLS})
        return " ".join(model.problems())

    assert problems() == ""
    assert "reasoning_content" in problems(reasoning_content="2")


def test_view_shows_a_handoff_as_a_new_system_prompt():
    exchanges = run([call("handoff"), say("Done.")])
    second = timeline(exchanges)[1]
    assert second.new_prompt and not second.shrank and not second.restarted
    assert second.arrows[0].text == "system: You do refunds."
    assert "The system prompt changed" in page("t", exchanges, [])


@pytest.fixture
def typing(monkeypatch):
    def start(*lines):
        monkeypatch.setattr(play, "read_line", iter(lines).__next__)
        return play._Game(None).handle

    return start


def test_play_names_each_conversation(typing, capsys):
    assert agent(typing("task Look.", "f", "Seen.", "Done."), "Go.") == "Done."
    headings = [line for line in capsys.readouterr().err.splitlines() if line.startswith("==")]
    assert headings == [
        "== Conversation 2 starts, with a new history. "
        "Conversation 1 is still waiting for the result of task.",
        "== Conversation 2 goes on.",
        "== Conversation 1 goes on.",
    ]


def test_play_shows_a_changed_system_prompt_in_full(typing, capsys):
    agent(typing("handoff {}", "Done."), "Go.")
    err = capsys.readouterr().err
    assert "| (changed) system:\n|   You do refunds.\n| (again) user: Go.\n" in err
    assert "Conversation" not in err


FORM = {"type": "json_schema", "schema": {"required": ["city"]}}
USER = [{"role": "user", "content": "Hi"}]


@pytest.mark.parametrize(
    "path, options",
    [
        (PATH, {"messages": USER, "response_format": {"type": "json_schema", "json_schema": FORM}}),
        ("/v1/responses", {"input": USER, "text": {"format": FORM}}),
        ("/v1/messages", {"messages": USER, "max_tokens": 9, "output_config": {"format": FORM}}),
    ],
)
def test_play_shows_the_form_of_the_answer_and_takes_json(typing, capsys, path, options):
    response = typing('{"city": "Paris"}')(path, {"model": "m", **options})
    assert """'{"city": "Paris"}'""" in str(response.body)
    err = capsys.readouterr().err
    assert '|   {"required": ["city"]}' in err and ("The program uses" in err) == (path != PATH)


def test_play_asks_again_for_a_call_that_anthropics_format_cannot_carry(typing, capsys):
    request = {"model": "m", "max_tokens": 9, "messages": USER}
    response = typing('f {"a": ', 'f {"a": 1}')("/v1/messages", request)
    assert response.body["content"][0]["input"] == {"a": 1}
    assert "must be a JSON object" in capsys.readouterr().err


def test_play_keeps_to_one_conversation_when_the_program_loses_a_reply(typing, capsys):
    handle = typing("Tom", "Felix")
    for messages in ([SYSTEM, *USER], [SYSTEM, *USER, {"role": "user", "content": "Who?"}]):
        handle(PATH, {"model": "m", "messages": messages})
    err = capsys.readouterr().err
    assert "Conversation" not in err and "3 messages, 1 of them new" in err
    assert "| (again) user: Hi\n| (your last reply is missing from the history)\n| user:" in err


def test_play_shows_the_readers_call_as_new_and_accounts_for_every_message(typing, capsys):
    agent(typing(*["f Why?"] * 5, "Done."), "Go. " * 30)
    requests = capsys.readouterr().err.split("+-- ")
    assert "4 messages, 2 of them new" in requests[2] and "Go. ...\n" in requests[2]
    call_and_result = '|   call_1: f {"question": "Why?"}\n| tool (call_1):'
    assert f"| (your reply) assistant:\n{call_and_result}" in requests[2]
    assert "12 messages, 2 of them new" in requests[6] and "not shown: 2" in requests[6]
    assert requests[6].count("(again)") == 8


@pytest.mark.parametrize(
    "rule, wrong",
    [
        ({"type": "list"}, ['"list"']),
        ({"type": "array", "items": {"type": "str"}}, ['"str"']),
        ({"anyOf": [{"type": "int"}, {"type": ["string", "null"]}]}, ['"int"']),
        ({"type": "object", "properties": {"type": {"type": "string"}}}, []),
    ],
)
def test_play_remarks_on_a_type_that_json_schema_does_not_have(typing, capsys, rule, wrong):
    schema = {"type": "object", "properties": {"paths": rule}}
    tools = [{"type": "function", "function": {"name": "f", "parameters": schema}}]
    typing("Done.")(PATH, {"model": "m", "messages": USER, "tools": tools})
    assert re.findall(r"has no type (\S+)\.", capsys.readouterr().err) == wrong
