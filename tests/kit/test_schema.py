"""Arguments are checked against any schema that a reader brings, such as one from Pydantic."""

import itertools
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field  # the SDK depends on it

from agent_kit.tools.schema import problems, unchecked_keywords, validate
from agent_kit.tools.table import Malformed
from agent_tutor.testing import say
from tests.kit.shop import entry, result_of, talking


class Card(BaseModel):
    kind: Literal["card"]
    last_digits: str = Field(pattern=r"^\d{4}$")


class Cash(BaseModel):
    kind: Literal["cash"]


class Refund(BaseModel):
    amount: float = Field(gt=0, lt=1000, multiple_of=0.01)
    to: Card | Cash = Field(discriminator="kind")
    reason: Annotated[str, Field(min_length=2, max_length=5)] | None = None
    tags: set[str] = Field(set(), min_length=1, max_length=2)
    shelf: tuple[str, int] = ("a", 1)
    counts: dict[str, int] = Field({}, max_length=1)


class Tree(BaseModel):
    size: int = Field(gt=0)
    children: list["Tree"] = []


REFUND = {"amount": 19.99, "to": {"kind": "card", "last_digits": "1234"}}


@pytest.mark.parametrize(
    "change, problem",
    [
        ({"amount": -500}, "amount must be greater than 0"),
        ({"amount": 0}, "amount must be greater than 0"),
        ({"amount": 1000}, "amount must be less than 1000"),
        ({"amount": 0.001}, "amount must be a multiple of 0.01"),
        ({"to": {"kind": "card", "last_digits": "12"}}, "to.last_digits must be text that matches"),
        ({"to": {"kind": "gold"}}, 'to.kind must be "cash"'),
        ({"reason": "坏"}, "reason must be at least 2 characters long, or reason must be of type"),
        ({"reason": "too long"}, "reason must be at most 5 characters"),
        ({"tags": []}, "tags must be at least 1 items"),
        ({"tags": ["a", "b", "c"]}, "tags must be at most 2 items"),
        ({"tags": ["a", "a"]}, "tags must be a list with no item repeated"),
        ({"shelf": ["a", "b"]}, "shelf[1] must be of type integer"),
        ({"counts": {"a": 1, "b": 2}}, "counts must be at most 1 fields"),
    ],
)
def test_what_a_pydantic_schema_forbids_is_refused(change, problem):
    with pytest.raises(Malformed) as refusal:
        validate(REFUND | change, Refund.model_json_schema())
    assert problem in str(refusal.value)


def test_what_a_pydantic_schema_allows_is_taken_and_all_of_it_is_checked():
    schema = Refund.model_json_schema()
    given = REFUND | {"reason": None, "shelf": ["b", 2.0]}
    assert validate(given, schema) == REFUND | {"shelf": ["b", 2]}
    assert unchecked_keywords(schema) == []


def test_a_recursive_model_whose_arguments_are_behind_a_ref():
    tool = entry(lambda size, children=(): size, Tree.model_json_schema())
    bad = result_of(tool, size=1, children=[{"size": 1, "children": [{"size": 0}]}])
    assert "children[0].children[0].size must be greater than 0" in bad
    assert "force is not an argument" in result_of(tool, size=1, force=True)
    assert result_of(tool, size=3) == "3"


@pytest.mark.parametrize(
    "rule, value",
    [
        ({"type": "string", "format": "date", "required": True}, "y"),
        ({"$ref": "#/$defs/missing"}, 1),
        ({"pattern": r"^\p{Han}+$"}, "汉"),
        ({"minimum": 1, "exclusiveMinimum": True}, 1),
        ({"oneOf": [{"format": "date"}, {"format": "email"}]}, "2026-01-02"),
        ({"patternProperties": {r"\p{L}": {}}, "additionalProperties": False}, {"ab": 1}),
        ({"type": "float"}, 1.5),
        ({"type": "array", "items": [{"type": "string"}]}, [1]),
        ({"type": "array", "prefixItems": [{}], "items": {"type": "string"}}, [1]),
        ({"patternProperties": {"^a": {}}, "additionalProperties": False}, {"ab": 1}),
        ({"type": ["string", "null"]}, None),
        (True, [1]),
    ],
)
def test_a_keyword_that_the_validator_does_not_know_refuses_nothing(rule, value):
    assert validate({"x": value}, {"properties": {"x": rule}, "required": ["x"]}) == {"x": value}


def test_keywords_that_are_not_checked_are_named_before_the_first_request():
    schema = {
        "properties": {
            "not": {"title": "An argument, not a keyword", "default": {"if": 1}},
            "day": {"anyOf": [{"$ref": "#/$defs/Day"}, {"$ref": "other.json"}]},
            "n": {"minimun": 1},
        },
        "$defs": {"Day": {"type": "string", "format": "date"}},
    }
    with talking(say("Hi."), tools={"mine": entry(print, schema)}, provider=None) as talk:
        [notice] = talk.agent.run("Go.").notices
    assert "of mine, these keywords are not checked: $ref, format, minimun." in notice
    assert talk.events[0].text == notice


def test_the_validator_agrees_with_jsonschema_on_each_keyword_and_on_pairs_of_them():
    jsonschema = pytest.importorskip("jsonschema", reason="needs the dev extra")
    simple = [True, False, {"const": 1}, {"const": None}, {"type": "integer"}, {"multipleOf": 2}]
    simple += [{"exclusiveMinimum": 1}, {"exclusiveMaximum": 2}, {"pattern": "^a"}]
    simple += [{"minLength": 2}, {"maxLength": 1}, {"minItems": 2}, {"maxItems": 1}]
    simple += [{"uniqueItems": True}, {"minProperties": 2}, {"maxProperties": 1}]
    rules = list(simple)
    for a, b in itertools.product(simple, repeat=2):
        rules += [{keyword: [a, b]} for keyword in ("anyOf", "oneOf", "allOf")]
        rules.append({"prefixItems": [a], "items": b})
        rules.append({"patternProperties": {"^a": a}, "additionalProperties": b})
        rules.append({"$ref": "#/$defs/A", "$defs": {"A": a}, "properties": {"a": b}})
    values = [None, True, 1, 2, 1.5, "a", "ba", [1], [1, 1], [1, True], {"a": 1}, {"a": 2, "b": 1}]
    for rule, value in itertools.product(rules, values):
        valid = jsonschema.Draft202012Validator(rule).is_valid(value)
        assert valid == (not list(problems(value, rule, "x"))), (rule, value)
