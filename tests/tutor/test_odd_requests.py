"""A reader's program can send any JSON at all. That never crashes the scripted model, or view."""

import pytest

from agent_tutor.commands.view import page
from agent_tutor.model import formats
from agent_tutor.model.rules import PROVIDERS
from agent_tutor.model.script import ScriptedModel, say
from tests.tutor.test_format_rules import FIRST, OPENING

hypothesis = pytest.importorskip("hypothesis")
st = hypothesis.strategies

START = OPENING["messages"] | OPENING["responses"]
PROVIDER = st.sampled_from([None, *PROVIDERS])
FIELDS = "role type content text id call_id name arguments output input tool_use_id tool_calls"
WORDS = "user assistant tool message text reasoning thinking function function_call tool_use "
WORDS += "tool_result function_call_output item_reference call_1 rs_1"
LEAVES = st.sampled_from([None, 3, "", *WORDS.split()])
KEYS = st.sampled_from(FIELDS.split())
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6
)
ITEMS = st.lists(
    st.fixed_dictionaries({"role": st.sampled_from(["user", "assistant"])}).flatmap(
        lambda base: st.dictionaries(KEYS, VALUES, max_size=4).map(lambda more: base | more)
    ),
    max_size=3,
)


@hypothesis.settings(deadline=None, max_examples=100)
@hypothesis.given(st.sampled_from(list(formats.CODECS.values())), ITEMS, VALUES, PROVIDER)
def test_a_request_of_any_shape_gets_a_reply_or_a_refusal(codec, items, tools, provider):
    model = ScriptedModel([FIRST, say("Done.")], provider=provider)
    model.handle(codec.PATH, START)
    request = START | {"messages": items, "input": items} | ({"tools": tools} if tools else {})
    assert model.handle(codec.PATH, request).status in (200, 400)
    assert page("t", model.exchanges, []).count("<section") == 2
