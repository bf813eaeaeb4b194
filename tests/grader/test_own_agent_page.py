"""docs/your-own-agent.md and its Chinese twin, followed step by step as a reader would."""

import ast
import os
import re
import shlex
import subprocess
import sys
import textwrap

import pytest

from tests.grader.harness import ROOT


class Reader:
    """Has one of the pages open, and a terminal in an empty folder."""

    def __init__(self, page, folder):
        self.page, self.folder = (ROOT / "docs" / page).read_text("utf-8"), folder

    def block(self, tag, text):
        """The first code block with this tag that contains this text."""
        blocks = re.findall(rf"(?ms)^```{tag}\n(.*?)^```", self.page)
        return next(block for block in blocks if text in block)

    def run(self, text, *more, typed=""):
        words = [sys.executable, *shlex.split(self.block("sh", text))[1:], *more]
        env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8", "COLUMNS": "100"}
        options = {"cwd": self.folder, "env": env, "encoding": "utf-8", "timeout": 300}
        done = subprocess.run(words, input=typed, capture_output=True, **options)
        return done.stdout + done.stderr


@pytest.fixture(params=["your-own-agent.md", "your-own-agent.zh-CN.md"])
def reader(request, tmp_path):
    return Reader(request.param, tmp_path)


def without_spaces(text):
    return "".join(text.split())


def test_the_first_step_is_the_one_shown_and_the_hint_solves_it(reader):
    (reader.folder / "my_ch03.py").write_text("# from ch03's exercises", "utf-8")
    reader.run("copy ch03")
    # One stage, from this folder. test_own_agent.py shows that a copy passes the stage before it.
    only_mistakes = [str(ROOT / "tests"), "-m", "mistakes", "-p", "no:cacheprovider"]
    only_mistakes += [
        "-p",
        "tests.grader.plugin",
    ]  # away from the repository, pytest 8 does not find it
    output = without_spaces(reader.run("--impl", *only_mistakes))
    for line in re.split(r"(?m)^(?=\w+:)", reader.block("console", "Expected:")):
        assert without_spaces(line) in output

    program = reader.folder / "my_agent.py"
    hint = textwrap.indent(reader.block("py", "FUNCTIONS"), " " * 8)
    source = program.read_text("utf-8").replace("    try:\n", f"    try:\n{hint}", 1)
    program.write_text(source, "utf-8")
    assert "1 passed" in reader.run("--impl", *only_mistakes, "-k", "unknown_tool")


def test_a_copy_of_ch04_runs_the_readers_tools_and_asks_before_a_change(reader):
    reader.run("copy ch04 --main")
    (reader.folder / "my_ch04/shop.py").write_text(reader.block("py", "ORDERS"), "utf-8")
    tools = reader.folder / "my_ch04/tools.py"
    source = tools.read_text("utf-8")
    [table] = [node for node in ast.parse(source).body if ast.unparse(node).startswith("TABLE")]
    source = source.replace(ast.get_source_segment(source, table), reader.block("py", "TABLE"))
    tools.write_text(source, "utf-8")

    typed = ["cancel_order 1", "n", "find_order 1", "find_order 2", "cancel_order 1", "y", "Done."]
    output = reader.run("play my_ch04", typed="\n".join(typed) + "\n")
    refused, found, missing, cancelled = re.findall(r"\[result\] .*", output)
    assert "said no" in refused and '"paid"' in found and "There is no order 2" in missing
    assert cancelled == reader.block("console", "[result]").strip()
    assert output.count("Allow?") == 2


def test_a_parameter_after_a_star_keeps_its_default(reader):
    reader.run("copy ch04 --main")
    [head] = re.findall(r"`(def my_orders.*?)`", reader.page)
    entry = '{"function": my_orders, "description": "List orders.", "parameters": takes({})}'
    added = f'\n{head}:\n    return customer\n\nTABLE["my_orders"] = {entry}\nTOOLS ='
    tools = reader.folder / "my_ch04/tools.py"
    tools.write_text(tools.read_text("utf-8").replace("\nTOOLS =", added), "utf-8")
    output = reader.run("play my_ch04", typed="my_orders\nDone.\n")
    assert "[result] ana\n" in output and re.search("are estimates|是估算的", output)
