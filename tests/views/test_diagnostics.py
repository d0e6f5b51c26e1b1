import json

import pytest

from tests.helpers import RECORDS, run
from tests.openings import SETUP, adjust


def quoted_rows(stderr):
    return [line.split("| ", 1)[1] for line in stderr.splitlines() if line.lstrip(" 0123456789")[:2] == "| "]


@pytest.mark.parametrize("name", ["little-town/illegal/off-board", "thorganby/illegal/wrong-terrain"])
def test_a_long_line_is_quoted_whole(name):
    path = RECORDS / f"{name}.jsonl"
    number = run("check", path, "--json").json["diagnostics"][-1]["line"]
    rows = quoted_rows(run("check", path).stderr)
    assert len(rows) > 1
    assert "".join(rows) == path.read_text("utf-8").splitlines()[number - 1]


def test_a_huge_line_is_cut_after_four_rows(saved):
    stderr = run("check", saved(*SETUP, json.dumps({"type": "x" * 5000}))).stderr
    rows = quoted_rows(stderr)
    assert (len(rows), rows[-1][-3:]) == (4, "...")
    assert max(map(len, stderr.splitlines()[1:])) <= 80


def test_the_section_our_ruling_and_each_key_start_a_row():
    rows = [
        row.strip()
        for row in run("check", RECORDS / "little-town/illegal/must-feed.jsonl").stderr.splitlines()
    ]
    section = rows.index("rule: Little Town, End of Round")
    assert rows[section + 1].startswith("our ruling, not the rulebook's:")
    assert "may_starve = false (ours, not the rulebook's)" in rows


def test_a_view_says_which_lines_made_the_game_irregular(saved):
    change = {"type": "rules", "set": {"touch_sides": 1}, "why": "a test"}
    waived, needless = (adjust("Ann", logs=n) | {"allow": ["cannot-pay"]} for n in (-9, 1))
    text = " ".join(run("score", saved(*SETUP, waived, change, needless)).stdout.split())
    assert "made an adjustment at lines 4 and 6, allowed cannot-pay at line 4 and changed" in text


def test_a_line_above_the_header_is_not_taken_for_an_empty_record(saved):
    assert "the lines read are all blank" in run("state", saved("# tea", *SETUP), "--line", 1).stderr
    assert "the lines read are all blank" in run("state", saved("# tea"), "--line", 5).stderr
