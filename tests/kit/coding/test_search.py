"""search finds plain text, inside the project only, and says how much there is."""

import json
import os

import pytest

from agent_kit.coding.search import search
from agent_kit.tools.table import NotAllowed, NotApplicable
from agent_tutor.host.server import KEY
from agent_tutor.model.script import call, say
from tests.grader.harness import ANSWER, link, needs_posix


def hits(result):
    return [line for line in result.split("\n") if not line.startswith("[")]


def test_a_hit_has_its_path_its_number_and_its_line(context, write):
    write("src/bill.py", "import sys\nprice(8) + price(9)\n")
    write("menu.md", "price(煎饼)")
    lines = ["menu.md:1: price(煎饼)", "src/bill.py:2: price(8) + price(9)", "[Matching lines: 2.]"]
    assert search(context, "price(") == "\n".join(lines)


def test_the_text_is_no_pattern_and_case_matters(context, write):
    write("a.txt", "abc\nA.C\na.c\n")
    assert hits(search(context, "a.c")) == ["a.txt:3: a.c"]


@pytest.mark.parametrize("path", ["src", "src/", "./src/a.txt"])
def test_path_narrows_it_to_a_folder_or_a_file(context, write, path):
    write("src/a.txt", "price")
    write("b.txt", "price")
    assert hits(search(context, "price", path)) == ["src/a.txt:1: price"]


@pytest.mark.parametrize("count, shown", [(50, 50), (51, 50), (1234, 50)])
def test_at_most_50_hits_come_with_the_total(context, write, count, shown):
    write("a.txt", "price\n" * 30)
    write("b.txt", "price\n" * (count - 30))
    result = search(context, "price")
    assert len(hits(result)) == shown and f"Matching lines: {count}." in result
    assert ("first 50" in result) == (count > shown)


def test_a_long_line_is_shown_around_the_match(context, write):
    write("min.js", "x" * 500_000 + "price" + "y" * 500_000)
    [hit] = hits(search(context, "price"))
    assert "xpricey" in hit and hit.count("[...]") == 2 and len(hit) < 200


def test_what_is_secret_binary_or_not_the_users_is_skipped(context, write):
    folders = [".git", ".venv", "web/node_modules", "__pycache__", ".envs", "py311"]
    for path in [".env", "sub/.env.local", ".envrc", *(f"{name}/a.txt" for name in folders)]:
        write(path, "price")
    write("py311/pyvenv.cfg", "")
    write("a.png", b"\x89PNG\0price")
    assert search(context, "price").startswith("[No match.")


def test_names_that_are_only_similar_are_searched(context, write):
    paths = [".env.example", ".gitignore", "environment.yml", ".github/ci.yml", "venv/notes.md"]
    for path in paths:
        write(path, "price")
    assert hits(search(context, "price")) == [f"{path}:1: price" for path in paths]


def test_a_skipped_folder_is_searched_when_it_is_named(context, write):
    write(".venv/lib/a.py", "price")
    assert hits(search(context, "price", ".venv")) == [".venv/lib/a.py:1: price"]


@pytest.mark.parametrize("path", ["..", "../secret.txt", ".env", ".envs"])
def test_a_path_outside_or_to_a_secret_is_refused(context, write, path):
    for name in ["../secret.txt", ".env", ".envs/a.txt"]:
        write(name, "price")
    with pytest.raises(NotAllowed):
        search(context, "price", path)


def test_no_link_leads_outside_or_to_a_secret(context, write):
    outside = write("../elsewhere/a.txt", "price")
    link(context.folder / "file", outside)
    link(context.folder / "folder", outside.parent)
    link(context.folder / "loop", "loop")
    link(context.folder / ".env", write("config/dev.cfg", "price"))
    assert hits(search(context, "price")) == []
    for path in ["file", "folder", "config/dev.cfg"]:
        with pytest.raises(NotAllowed):
            search(context, "price", path)


@needs_posix
def test_a_named_pipe_is_not_opened(context, write):
    os.mkfifo(context.folder / "pipe")
    write("z.txt", "price")
    assert hits(search(context, "price")) == ["z.txt:1: price"]


def test_a_key_is_masked_and_cannot_be_guessed(context, write):
    write("notes.txt", f"my key: {KEY}")
    assert hits(search(context, "my key")) == ["notes.txt:1: my key: [REDACTED:OPENAI_API_KEY]"]
    assert search(context, f"key: {KEY[:9]}") == search(context, "key: wrong guess")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_file_from_windows_gives_the_same_hits(context, write, encoding, end):
    write("a.csv", f"煎饼,8{end}豆浆,3{end}煎饼果子,10{end}".encode(encoding))
    assert hits(search(context, "煎饼")) == ["a.csv:1: 煎饼,8", "a.csv:3: 煎饼果子,10"]


def test_a_file_that_could_hide_a_match_is_named(context, write):
    write("gbk.txt", "price: 煎饼".encode("gbk"))
    assert "gbk.txt" in search(context, "煎饼") and "UTF-8" in search(context, "煎饼")
    assert "UTF-8" not in search(context, "price")
    os.truncate(write("big.log", "a line\n" * 2000), 11_000_000)
    assert "big.log" in search(context, "price")


@pytest.mark.parametrize("text, path", [("", "."), ("a\nb", "."), ("a", "nowhere")])
def test_a_search_that_cannot_work_says_so(context, text, path):
    with pytest.raises(NotApplicable):
        search(context, text, path)


def test_it_needs_no_approval_and_is_kept_by_read_only(program):
    kit = program("kit")
    kit.write("a.txt", "price")
    run = kit.run(call("search", text="price"), say(ANSWER), flags=["--read-only"])
    assert hits(run.results[0]) == ["a.txt:1: price"] and "Allow?" not in run.stderr


def test_the_system_prompt_and_the_schemas_stay_under_2400_bytes(program):
    [request] = program("kit").run(say(ANSWER)).requests
    sent = request["messages"][0]["content"] + json.dumps(request["tools"], ensure_ascii=False)
    assert len(request["tools"]) == 5 and len(sent.encode()) < 2400
