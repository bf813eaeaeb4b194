"""A carriage return in a command's output: only a progress bar's old frames may be dropped."""

import pytest

from tests.grader import expect
from tests.grader.harness import needs_bash

pytestmark = [pytest.mark.since("ch04"), needs_bash]


@pytest.mark.shell(idea="carriage returns")
@pytest.mark.parametrize(
    "data, command",
    [
        ("apple,801\r\npear,902\r\n", "awk -F, '{print $2, $1}' data"),
        ("apple,801\rpear,902\r", "cat data"),
    ],
    ids=["crlf-through-awk", "cr-only"],
)
def test_data_before_a_carriage_return_is_kept(agent, data, command):
    r"""Text that comes before a carriage return (the character \r) in the output is kept.

    Do not drop the text before a \r. Show the \r in a visible form, or treat it as a line break.
    Why: Files from Windows have a \r in every line, so the model could lose a whole column of a
    table without knowing.
    Look up: str.replace.
    """
    agent.write("data", data)
    expect.holds(expect.RESULT, agent.tool("bash", command=command), "apple", "801", "pear", "902")


@pytest.mark.shell
@pytest.mark.ours
@pytest.mark.parametrize(
    "data, command",
    [
        ("a,10%\r\nb,20%\r\nc,30%\r\n", "paste data data data"),
        ("a,10%\r\nb,20%\r\nc,30%\r\n", "cut -d, -f2 data | paste -s -"),
        ("a,10%\r\nb,20%\r\nc,30%\r\n", "cut -d, -f2 data | paste -s -d, -"),
        ("a,10%\r\nb,20%\r\nc,30%\r\n", "sed 's/$/ ok/' data"),
        ("a,10%\r\nb,20%\r\nc,30%\r\n", "tr -d '\\n' < data"),
        ("20% 10%\r\n40% 30%\r\n", "awk '{print $2, $1}' data"),
        ("Jan 10%\rFeb 20%\rMar 30%\r", "cat data"),
        ("2024 10%\r2025 20%\r2026 30%\r", "cat data"),
        ("10% Jan\r20% Feb\r30% Mar\r", "cat data"),
        ("10%,4\r20%,5\r30%,6\r", "cat data"),
        ("30%\r20%\r10%\r", "cat data"),
        ("1/12/2026\r2/12/2026\r3/12/2026\r", "cat data"),
        ("row 1\rrow 2\rrow 3\rrow 4\r", "cat data"),
    ],
)
def test_tables_that_resemble_progress_bars_lose_nothing(agent, data, command):
    agent.write("data", data)
    result = agent.tool("bash", command=f"({command}) | tee printed")
    printed = agent.read("printed").decode().replace("\r\n", "\n").replace("\r", "\\r")
    assert result == f"Exit status 0\n{printed}"


@pytest.mark.shell
@pytest.mark.ours
def test_a_long_file_with_only_carriage_returns_keeps_both_ends(agent):
    agent.write("data", "".join(f"row {n},{n % 100}%\r" for n in range(20_000)))
    result = agent.tool("bash", command="cat data")
    assert "row 0,0%\\rrow 1,1%" in result and "row 19998,98%\\rrow 19999,99%" in result
    assert "[Cut" in result and "Dropped" not in result


@pytest.mark.shell
@pytest.mark.ours
@pytest.mark.parametrize(
    "frame",
    [
        "{percent}%\r",
        "\r{percent}%\r",
        "\r{percent:3}%|{bar:<10}| {n}/5000 [00:0{digit}<00:01, 9.{digit}it/s]",
        "Receiving objects: {percent:3}% ({n}/5000), 1.{digit} MiB | 2.00 MiB/s\r",
        "\r\x1b[32m[{bar:<10}]\x1b[0m {percent}.0 %",
        "\r\x1b[KCompiling file{n}.c",
    ],
    ids=["bare", "two-returns", "tqdm", "git", "coloured", "erased"],
)
@pytest.mark.parametrize("step", [1, 2500])
def test_a_progress_bar_leaves_one_notice_and_its_last_frame(agent, frame, step):
    frames = [
        frame.format(n=n, percent=n // 50, bar="█" * (n // 500), digit=n % 10)
        for n in range(0, 5001, step)
    ]
    agent.write("data", "before\n" + "".join(frames) + "\nafter\n")
    _, before, notice, last, after = agent.tool("bash", command="cat data").splitlines()
    assert (before, after) == ("before", "after")
    assert notice.startswith("[Dropped: a progress bar's")
    assert "100" in last or "5000" in last
