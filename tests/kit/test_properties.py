"""Properties of the kit, over inputs that nobody picked. Seeded, so every run is the same."""

import contextlib
import json
import re

import pytest

from agent_kit import NoAnswer, Session
from agent_kit.redact import Secrets
from agent_kit.tools.results import clip
from agent_kit.tools.schema import validate
from agent_kit.tools.table import Malformed
from agent_tutor.model.script import reply, say
from tests.kit.shop import entry, talking

REASON = 'needs the dev extra: pip install ".[dev]"'
hypothesis = pytest.importorskip("hypothesis", reason=REASON)
jsonschema = pytest.importorskip("jsonschema", reason=REASON)
st = pytest.importorskip("hypothesis.strategies")


def given(*strategies, examples=100):
    quick = hypothesis.settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    return lambda test: quick(hypothesis.given(*strategies)(test))


def joined(*pieces, separator="", **sizes):
    return st.lists(st.sampled_from(pieces), **sizes).map(separator.join)


PROSE = joined("a", "b", "汉", "😀", "\n", "\r\n", "\r", ".", "\\1", "\u2028", max_size=12)
SCALARS = st.sampled_from([None, True, 0, 1, 2.0, 1.5, 600, 601, "", "a.txt", "\ud800", "{}"])
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.just("path"), SCALARS)


@given(PROSE, joined("a", "汉", "😀", "\udc80", min_size=1, max_size=4), st.integers(0, 20_000))
def test_clipped_text_is_valid_and_within_the_limit(head, unit, count):
    text = head + unit * count
    whole, clipped = text.encode(errors="replace").decode(), clip(text)
    assert len(clipped.encode()) <= 32_000
    if len(whole.encode()) <= 32_000:
        assert clipped == whole
    else:
        start, end = re.split(r"\n\[Cut.*\]\n", clipped)
        assert whole.startswith(start) and whole.endswith(end) and len(start + end) > 7_000


FUNCTIONS = st.fixed_dictionaries(
    {},
    optional={
        "name": st.just("read_file") | VALUES,
        "arguments": VALUES | VALUES.map(json.dumps) | st.just('{"path": '),
    },
)
CALLS = st.fixed_dictionaries(
    {"function": FUNCTIONS | VALUES}, optional={"id": VALUES, "type": VALUES}
)
MESSAGES = st.fixed_dictionaries(
    {"tool_calls": st.lists(CALLS, min_size=1, max_size=3) | VALUES},
    optional=dict.fromkeys(["role", "content", "reasoning_content", "annotations"], VALUES),
)


@given(MESSAGES, examples=40)
def test_any_reply_leaves_a_history_that_providers_accept(message):
    def step(request):
        return reply(message) if len(talk.model.requests) == 1 else say("Done.")

    session = Session()
    with talking(step, step, tools={"read_file": entry(lambda: "text")}, max_steps=1) as talk:
        with contextlib.suppress(NoAnswer):
            talk.agent.run("One.", session)
        assert talk.agent.run("Two.", session).text == "Done."


@given(st.lists(joined("sk-1", "2345", "6", "sk-12345sk-1", " ", "s", max_size=3), max_size=8))
def test_masking_piece_by_piece_gives_the_same_as_masking_the_whole(pieces):
    keys = ["sk-12345", "sk-123456", "2345sk-1"]  # each overlaps with another
    secrets = Secrets((f"N{number}_API_KEY", key) for number, key in enumerate(keys))
    shown = held = ""
    for piece in pieces:
        held += piece
        length = secrets.safe_length(held)
        shown, held = shown + secrets.hide(held[:length]), held[length:]
    assert shown + secrets.hide(held) == secrets.hide("".join(pieces))


def json_values(depth):
    scalars = st.sampled_from([None, True, False, 0, 1, 2.0, 2.5, -3, "", "a", "1"])
    if not depth:
        return scalars
    inner = json_values(depth - 1)
    return scalars | st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3)


def schemas(depth):
    kinds = st.sampled_from(["string", "integer", "number", "boolean", "array", "object", "null"])
    keywords = {
        "type": kinds | st.lists(kinds, min_size=1, max_size=3, unique=True),
        "enum": st.lists(json_values(1), min_size=1, max_size=3),
        "minimum": st.sampled_from([0, 1.5]),
        "maximum": st.sampled_from([1, 2]),
        "required": st.lists(NAMES, unique=True, max_size=2),
        "description": st.just("passed over"),
    }
    if depth:
        inner = schemas(depth - 1)
        keywords["items"], keywords["properties"] = inner, st.dictionaries(NAMES, inner)
        keywords["additionalProperties"] = st.booleans() | inner
    chosen = st.lists(st.sampled_from(list(keywords)), unique=True, max_size=3)
    return chosen.flatmap(lambda names: st.fixed_dictionaries({n: keywords[n] for n in names}))


NAMES = st.sampled_from("abc")


@given(schemas(2), st.lists(json_values(2), min_size=4, max_size=4))
def test_the_validator_agrees_with_jsonschema_on_every_keyword_that_it_knows(rule, values):
    schema = {"type": "object", "properties": {"x": rule}, "required": ["x"]}
    for value in values:
        accepted = None
        with contextlib.suppress(Malformed):
            accepted = validate({"x": value}, schema)
        valid = jsonschema.Draft202012Validator(schema).is_valid({"x": value})
        assert accepted == ({"x": value} if valid else None)
