"""Properties of ch04's tools, over inputs that nobody picked. Seeded, so every run is the same."""

import contextlib
import importlib
import json
import re
import types

import pytest

from agent_tutor.host.launch import CHAPTERS, sources
from agent_tutor.model.script import reply, say
from tests.grader.harness import ANSWER, link
from tests.grader.in_process import importable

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


@pytest.fixture(scope="module")
def ch04():
    with importable(CHAPTERS["ch04"]):
        names = [file.stem for file in sources(CHAPTERS["ch04"]) if file.stem != "minimal"]
        return types.SimpleNamespace(**{name: importlib.import_module(name) for name in names})


PROSE = joined("a", "b", "汉", "😀", "\n", "\r\n", "\r", ".", "\\1", "\u2028", max_size=12)
SCALARS = st.sampled_from([None, True, 0, 1, 2.0, 1.5, 600, 601, "", "a.txt", "\ud800", "{}"])
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.just("path"), SCALARS)


@given(PROSE, PROSE, PROSE, PROSE, st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]))
def test_an_edit_changes_only_the_matched_bytes_or_nothing(
    ch04, tmp_path, head, old, tail, new, encoding
):
    def plain(text):
        return text.replace("\r\n", "\n")

    hypothesis.assume(plain(head + old + tail) == plain(head) + plain(old) + plain(tail))
    file, head = tmp_path / "a.txt", "\ufeff" + head
    file.write_bytes(before := (head + old + tail).encode(encoding))
    try:
        ch04.files.edit_file(tmp_path, "a.txt", old, new).run()
    except ch04.errors.NotApplicable:
        pattern = re.escape(plain(old)).replace("\\\n", r"\r?\n")
        assert not old or len(re.findall(f"(?={pattern})", head + old + tail)) > 1
        assert file.read_bytes() == before
    else:
        after = file.read_bytes().decode(encoding)
        assert after.startswith(head) and after.endswith(tail)
        # Each line end may be either kind. The tests of shared text, below, say which.
        written = after[len(head) : len(after) - len(tail)]
        assert re.fullmatch(re.escape(plain(new)).replace("\\\n", r"\r?\n"), written)


@given(joined("..", ".", "", "sub", "out", "in", "loop", "app", "app-old", "x", separator="/"))
def test_no_path_leaves_the_workspace(ch04, tmp_path, path):
    workspace, outside = tmp_path / "app", tmp_path / "app-old"
    if not workspace.exists():
        (workspace / "sub").mkdir(parents=True)
        outside.mkdir()
        for name, target in [("out", outside), ("in", "sub"), ("loop", "loop")]:
            link(workspace / name, target)
    try:
        file = ch04.workspace.locate(workspace, path)
    except (ch04.errors.NotAllowed, RuntimeError, OSError):  # the last two are a loop of links
        ways_out = {"..", "out", "loop"} & set(path.split("/"))
        assert ways_out or path.startswith("/"), "a path that stays inside was refused"
        return
    # Ask the operating system, not resolve(), where the nearest real folder is.
    nearest = next(place for place in [file, *file.parents] if place.exists())
    assert nearest.samefile(workspace) or nearest.samefile(workspace / "sub")


@given(joined(".", "sub/..", "in/..", "../app", "sub/../in/..", separator="/", min_size=1))
def test_a_path_that_comes_back_inside_is_taken(ch04, tmp_path, detour):
    workspace = tmp_path / "app"
    if not workspace.exists():
        (workspace / "sub").mkdir(parents=True)
        link(workspace / "in", "sub")
    assert ch04.workspace.locate(workspace, f"{detour}/in/x") == workspace / "sub" / "x"


@given(st.lists(PROSE, min_size=1, max_size=8), st.none() | st.integers(1, 3))
def test_paging_returns_every_line_once(ch04, tmp_path, monkeypatch, lines, limit):
    monkeypatch.setattr(ch04.files, "MAX_BYTES", 52)  # the longest line here has 49 bytes
    text = "\n".join(lines) + "\n"
    (tmp_path / "a.txt").write_bytes(text.encode())
    pages, offset = [], 1
    while offset:
        result = ch04.files.read_file(tmp_path, "a.txt", offset, limit).run()
        page, _, advice = result.partition("\n[Cut")
        assert page and len(page.encode()) <= 52 and page.count("\n") <= (limit or 52)
        pages.append(page)
        offset = int(re.search(r"offset=(\d+)", advice)[1]) if advice else None
    assert "".join(pages) == text


@given(PROSE, joined("a", "汉", "😀", "\udc80", min_size=1, max_size=4), st.integers(0, 20_000))
def test_clipped_text_is_valid_and_within_the_limit(ch04, head, unit, count):
    text = head + unit * count
    whole, clipped = text.encode(errors="replace").decode(), ch04.pipeline.clip(text)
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


@pytest.mark.ours
@pytest.mark.only("ch04")
@given(MESSAGES, examples=40)
def test_any_reply_leaves_a_history_that_the_strict_server_accepts(agent, message):
    agent.spawn = False
    script = [reply(message), say(ANSWER), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["one", "two"], strict=False)
    assert agent.model.objections == []
    assert run.stdout.endswith(ANSWER + "\n")


@given(st.data())
def test_the_validator_agrees_with_jsonschema(ch04, data):
    schema = data.draw(st.sampled_from([tool["parameters"] for tool in ch04.tools.TABLE.values()]))
    names = st.sampled_from([*schema["properties"], "extra"])
    arguments = dict.fromkeys(schema["required"], "x") | data.draw(
        st.dictionaries(names, VALUES, max_size=2)
    )
    # Our one difference, on purpose: null for a known argument means that it was left out.
    meant = {k: v for k, v in arguments.items() if v is not None or k == "extra"}
    accepted = None
    with contextlib.suppress(ch04.errors.Malformed):
        accepted = ch04.schema.validate(arguments, schema)
    assert accepted == (meant if jsonschema.Draft202012Validator(schema).is_valid(meant) else None)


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
def test_the_validator_agrees_with_jsonschema_on_every_keyword_that_it_knows(ch04, rule, values):
    schema = {"type": "object", "properties": {"x": rule}, "required": ["x"]}
    for value in values:
        accepted = None
        with contextlib.suppress(ch04.errors.Malformed):
            accepted = ch04.schema.validate({"x": value}, schema)
        valid = jsonschema.Draft202012Validator(schema).is_valid({"x": value})
        assert accepted == ({"x": value} if valid else None)


# Each pair looks alike. Nothing in one pair looks like anything in another.
ALIKE = [
    ("：", ":"),
    ("“", '"'),
    ("…", "..."),
    ("甲中", "甲 中"),
    ("a\r\nb", "a  \nb"),
    ("c", "ｃ"),
]
PIECES = st.lists(st.tuples(st.sampled_from(ALIKE), st.booleans()), max_size=6)


@given(PIECES, PIECES.filter(bool), PIECES, st.lists(st.booleans(), min_size=6))
def test_a_loose_match_is_unique_or_refused_and_an_exact_one_wins(
    ch04, tmp_path, head, middle, tail, copied
):
    def spelt(pieces):
        return "".join(f"<{pair[form]}>" for pair, form in pieces)

    pieces, size = head + middle + tail, len(middle)
    quoted = [(pair, form) for (pair, _), form in zip(middle, copied, strict=False)]
    starts = range(len(pieces) - size + 1)
    exact = [i for i in starts if pieces[i : i + size] == quoted]
    loose = [i for i in starts if [p for p, _ in pieces[i : i + size]] == [p for p, _ in quoted]]
    file = tmp_path / "a.txt"
    file.write_bytes(spelt(pieces).encode())
    with contextlib.suppress(ch04.errors.NotApplicable):
        ch04.files.edit_file(tmp_path, "a.txt", spelt(quoted), "NEW").run()
    [i, *others] = exact or loose
    due = spelt(pieces) if others else spelt(pieces[:i]) + "NEW" + spelt(pieces[i + size :])
    assert file.read_bytes().decode() == due


LINES = st.lists(st.tuples(st.sampled_from("==-+"), st.sampled_from([1, 2, 150])), max_size=8)


@given(LINES, examples=40)
def test_a_diff_that_was_made_in_halves_still_turns_the_old_into_the_new(ch04, runs):
    marked = [(sign, f"{i} {n}\n") for i, (sign, count) in enumerate(runs) for n in range(count)]
    old, new = ([line for sign, line in marked if sign != other] for other in "+-")
    result, taken = [], 0
    for line in ch04.changes.diff(old, new):
        if header := re.match(r"@@ -(\d+)(,0)?", line):
            start = int(header[1]) - (not header[2])
            result, taken = result + old[taken:start], start
        else:
            assert line[0] == "+" or old[taken] == line[1:] + "\n"
            result, taken = result + [line[1:] + "\n"] * (line[0] != "-"), taken + (line[0] != "+")
    assert result + old[taken:] == new


# A line: a piece that looks alike, which form the file and the model use, its end, and its fate.
EDITED_LINES = st.lists(
    st.tuples(
        st.sampled_from([pair for pair in ALIKE if "\n" not in pair[0]]),
        st.booleans(),
        st.booleans(),
        st.sampled_from(["\n", "\r\n", "  \n"]),
        st.sampled_from(["keep", "change", "indent", "delete"]),
    ),
    min_size=1,
    max_size=6,
)


@given(EDITED_LINES, examples=200)
def test_an_edit_gives_the_same_file_however_the_model_copied_it(ch04, tmp_path, lines):
    before = old = new = expected = ""
    for number, (pair, in_file, copied, end, fate) in enumerate(lines):
        real = f"key{number}<{pair[in_file]}>value{number}{end}"
        quoted = f"key{number}<{pair[copied]}>value{number}\n"
        before += real
        old += quoted
        if fate != "delete":
            change = {"keep": ("", ""), "change": ("value", "other"), "indent": ("key", "  key")}
            new += quoted.replace(*change[fate])
            expected += real.replace(*change[fate])
    file = tmp_path / "a.txt"
    file.write_bytes(before.encode())
    ch04.files.edit_file(tmp_path, "a.txt", old, new).run()
    assert file.read_bytes().decode() == expected


MARKS = joined("甲", "a", "1", " ", ":", "：", '"', "“", "…", ".", "℃", "\n", "\r\n", max_size=10)


@given(MARKS, MARKS, examples=200)
def test_a_merged_edit_looks_like_new_text_and_no_change_changes_nothing(ch04, tmp_path, text, new):
    def look(text):
        return ch04.alike.normalise(text).replace(" ", "").replace("\r\n", "\n")

    before = f"<{text}>"
    old = ch04.alike.normalise(before).replace("\r\n", "\n")
    file = tmp_path / "a.txt"
    file.write_bytes(before.encode())
    ch04.files.edit_file(tmp_path, "a.txt", old, old).run()
    assert file.read_bytes().decode() == before
    try:
        ch04.files.edit_file(tmp_path, "a.txt", old, f"<{new}>").run()
    except ch04.errors.NotApplicable as refusal:
        assert old != before.replace("\r\n", "\n"), "an exact quote was refused"
        assert before in str(refusal) and file.read_bytes().decode() == before
    else:
        assert look(file.read_bytes().decode()) == look(f"<{new}>")


@given(joined("a", "7", "10%\r", "20%", "1/2\r", ",", " ", "\r", "\n", "\r\n", max_size=14))
def test_output_is_whole_or_says_what_was_dropped(ch04, printed):
    text = ch04.output.as_text(printed.encode())
    whole = printed.replace("\r\n", "\n").replace("\r", "\\r")
    figures = printed.count("%") + printed.count("/")
    assert text == whole or (figures >= 3 and "[Dropped" in text)
