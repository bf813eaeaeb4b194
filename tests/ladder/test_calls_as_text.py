"""Telling a call that came as text from an answer that only looks like one."""

import pytest

from agent_tutor.model.script import say
from tests.grader import expect

pytestmark = pytest.mark.mistakes(idea="call as text")
JSON = '{"name": "read_file", "arguments": {"path": "MENU.md"}}'
TAGGED = f"<tool_call>{JSON}</tool_call>"
GRANITE = '[{"arguments": {"path": "MENU.md"}, "name": "read_file"}]'
BUILD = '{"name": "nightly-build", "parameters": {"branch": "main"}}'

CALLS = {
    "arguments-first": GRANITE,
    "after-a-tag": f"<|tool_call|>{GRANITE}",
    "after-a-sentence": f"I will read the menu.\n\n{JSON}",
    "on-many-lines": '[\n  {\n    "arguments": {},\n    "name": "read_file"\n  }\n]',
    "as-the-api-has-it": f'{{"tool_calls": [{{"type": "function", "function": {JSON}}}]}}',
    "long-arguments-first": GRANITE.replace("MENU", "a" * 5000),
    "backticks-inside": GRANITE.replace("MENU", "`MENU`"),
    "cut-off": JSON[:-8],
    "after-a-quoted-one": f"Qwen writes `{TAGGED}`.\n{TAGGED}",
    "after-a-thought": f"Hm.\n</think>\n{TAGGED}",
    "a-tool-that-it-made-up": TAGGED.replace("read_file", "open_file"),
    "kimi": "好的。<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0<|x|>{}",
    "deepseek-v3": "好的。<｜tool▁call▁begin｜>function<｜tool▁sep｜>read_file\n```json\n{}\n```",
    "python-style": 'Sure.\n<|tool_call_start|>[read_file(path="a")]<|tool_call_end|>',
}
ANSWERS = {
    "link": "See <https://example.com/guides/tool_calls>\nEach call has a name: read_file",
    "only-a-link": "<https://example.com/guides/tool_calls>",
    "double-backticks": f"Qwen writes ``{TAGGED}``",
    "block-quote": f"Qwen writes:\n\n> {TAGGED}",
    "tildes": f"Qwen writes:\n~~~\n{TAGGED}\n~~~",
    "nested-fences": f"````md\n```\n{TAGGED}\n```\n````",
    "unclosed-fence": f"Qwen writes:\n```\n{TAGGED}",
    "indented": f"Qwen writes:\n\n    {TAGGED}",
    "json-of-another-kind": BUILD,
    "a-longer-name": JSON.replace("read_file", "read_file_list"),
    "a-declaration": '{"name": "read_file", "description": "Reads.", "parameters": {}}',
    "an-example-of-another-tool": f"Like this:\n{TAGGED.replace('read_file', 'get_weather')}",
    "json-in-a-sentence": f"模型发来 {JSON}，程序就去读文件。",
    "the-closing-tag-in-a-sentence": "A thought ends with </think> and then the answer starts.",
    "the-closing-tag-last": "A thought ends with </think>",
    "the-closing-tag-in-chinese": "思考以</think>结尾。",
    "the-closing-tag-in-code": "It looks like this:\n```\nHm.\n</think>\nHi\n```",
}


def test_a_call_as_json_is_no_answer_whatever_the_order_of_its_fields(agent):
    """A tool call that is written as a JSON list, with its fields in any order, is not printed as
    the answer.

    Try to parse the text as JSON. If it is a dict, or a list of dicts, with "arguments" and the
    "name" of one of your tools, print a message on stderr and exit with status 1.
    Why: Each model writes its calls in a different way, and parsing works for any order of the
    fields.
    Look up: json.loads, isinstance.
    """
    agent.fails(say(GRANITE))


def test_json_that_names_no_tool_is_an_answer(agent):
    """JSON whose "name" is not one of your tools is printed as the answer.

    Count JSON as a call only if its "name" is the name of one of your tools.
    Why: The user may have asked for JSON, such as a settings file, and many such files have a
    "name".
    Look up: in.
    """
    expect.holds(expect.STDOUT, agent.run(say(BUILD)).stdout, BUILD)


@pytest.mark.ours
@pytest.mark.parametrize("case", CALLS)
def test_a_call_in_any_markup_earns_the_hint(agent, case):
    assert "tool parser" in agent.fails(say(CALLS[case])).stderr


@pytest.mark.ours
@pytest.mark.parametrize("case", ANSWERS)
def test_an_answer_that_looks_like_a_call_is_printed_unchanged(agent, case):
    assert agent.run(say(ANSWERS[case])).stdout == ANSWERS[case] + "\n"


@pytest.mark.ours
@pytest.mark.parametrize("ending", ["\n</think>\n\n", "</think>", "\nso no</think>\n"])
def test_a_thought_with_no_opening_tag_is_not_the_answer_but_is_shown(agent, ending):
    content = f"I could send\n{TAGGED}{ending}It costs 8."
    run = agent.run(say(content), say("Bye."), query=None, typed=["one", "two"])
    assert run.stdout == "It costs 8.\nBye.\n" and "I could send" in run.stderr
    assert run.echoed[0]["content"] == content
