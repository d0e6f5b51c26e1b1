from collections import Counter

import pytest

from tests.helpers import RECORDS, run
from tests.openings import ROUND_ONE, SETUP, SHARED_SHED, TOWN_OPENING, adjust


def ledger(*args):
    return run("replay", *args, "--json").json["ledger"]


def changes(entries):
    return [change for entry in entries for event in entry["events"] for change in event["changes"]]


@pytest.mark.parametrize("lines", [SHARED_SHED, TOWN_OPENING], ids=["thorganby", "little-town"])
def test_text(lines, saved, snapshot):
    untidy = [{"void": "wrong player"}, adjust("Bo", vp=-2) | {"allow": ["cannot-pay"]}]
    assert run("replay", saved(*lines, *untidy)).stdout == snapshot


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*/legal/[uw]*-01.jsonl")), ids=lambda p: str(p)[-34:])
def test_each_balance_is_the_sum_of_the_changes_so_far(path):
    sums = Counter()
    for change in changes(ledger(path)):
        key = change["player"], change["place"], change["good"]
        sums[key] += change["change"]
        assert change["balance"] == sums[key]
    assert sums


def test_narrowed_to_a_player_and_a_good(saved):
    entries = ledger(saved(*ROUND_ONE), "--player", "ann", "--good", "Grain")
    assert [entry["line"] for entry in entries] == [2, 7]
    assert [(c["player"], c["good"], c["change"], c["balance"]) for c in changes(entries)] == [
        ("Ann", "grain", 2, 2),
        ("Ann", "grain", 2, 4),
    ]


def test_narrowed_to_a_player_keeps_their_own_lines(saved):
    assert [entry["line"] for entry in ledger(saved(*SETUP), "--player", "Ann")][:1] == [2]
    assert {c["player"] for c in changes(ledger(saved(*SHARED_SHED), "--player", "Bo"))} == {"Bo"}


def test_a_line_belongs_to_the_round_that_it_ends(saved):
    file = saved(*SHARED_SHED)
    assert [entry["line"] for entry in ledger(file, "--round", 0)] == [1, 2, 3]
    assert [entry["line"] for entry in ledger(file, "--round", 1)] == [4, 5, 6, 7, 8]
    assert run("replay", file, "--round", 9).stdout.endswith("No line of the record matches.\n")


def test_it_shows_struck_lines_and_ends_before_an_error(saved):
    entries = ledger(saved(*SETUP, "# tea", {"void": "a slip"}, "{", {"void": "unread"}))
    assert [(entry["line"], entry["type"]) for entry in entries[3:]] == [(5, "void")]


def test_an_unknown_player_gets_a_suggestion(saved):
    result = run("replay", saved(*SETUP), "--player", "Anne")
    assert result.status == 2
    assert 'did you mean "Ann"?' in result.stderr


def test_a_struck_line_shows_what_it_said(saved):
    assert (
        '{"type":"house","void":"a slip"}'
        in run("replay", saved(*SETUP, '{"type":"house","void":"a slip"}')).stdout
    )


def test_changed_rules_are_given_by_key(saved):
    header = SETUP[0] | {"rules": {"storage": {"spaces": 9}}}
    change = {"type": "rules", "set": {"touch_sides": 1}, "why": "too tight"}
    text = " ".join(run("replay", saved(header, *SETUP[1:], change)).stdout.split())
    assert "rules (storage.spaces = 9)" in text
    assert "the rules change: too tight - from here on, touch_sides = 1" in text


def test_lines_that_are_not_moves_have_sentences(saved, snapshot):
    lines = [
        adjust("Bo", logs=-1, grain=1),
        adjust("Bo", logs=-1, grain=2) | {"with": "Ann", "note": "a trade"},
        {"type": "expect", "player": "Ann", "holds": {"logs": 3, "grain": 0}},
        {"type": "note", "player": "Bo", "text": "Slow.", "rating": 3, "tags": ["pace"]},
        {"type": "position", "round": 2},
        {"type": "stop", "why": "late"},
    ]
    assert [entry["text"] for entry in ledger(saved(*SETUP, *lines))] == snapshot


def test_the_sentence_of_an_unrevealed_plan_keeps_its_secret(saved):
    file = saved(*ROUND_ONE[:4], ROUND_ONE[4] | {"note": "all on the farm"})
    assert "farm" in ledger(file, "--secrets")[-1]["text"]
    assert "farm" not in ledger(file, "--public")[-1]["text"]
