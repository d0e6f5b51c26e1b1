"""`import`: which faults are listed, the advice for them, and `--gaps`."""

import json
from random import Random

import pytest

from tests.any_source import check_any_source, edited_source, sources
from tests.helpers import RECORDS, run
from tests.planted_mistakes import KINDS, faults, typed_up, written
from tests.scorekeeping.scorebook import ANN_AND_BO, THREE_ROUNDS, TOWN, without_stamps

PAPER = """\
Club night
Round 1
Ann: b5
Bo: f5
Ann: bakery d4
Bo: wheat e4
Ann: d5 e4 d4
Bo: e5 e4
Ann: b2
Bo: h5
Ann: d2
Bo: h2
Ann: feed 2fish 6coins
Bo: feed 5fish
Round 2
Ann: b5
Bo: d5 e4
Ann = 7wood
"""


def changed(entries, **changes):
    """`at7="..."` replaces line 7."""
    return [changes.get(f"at{number}", entry) for number, entry in enumerate(entries, 1)]


def diagnostics(importer, source, options=ANN_AND_BO):
    return importer.run(source, *options, "--json").json["diagnostics"]


def test_each_misspelling_and_three_other_faults_are_listed(importer):
    # A misspelt building, a worker on a worker, a meal that is too large, and a misspelt name.
    paper = changed(
        PAPER.splitlines(), at5="Ann: bakry d4", at10="Bo: f5", at14="Bo: feed 6fish", at17="Bob d5 e4"
    )
    first, *later = found = diagnostics(importer, paper, TOWN)
    # Line 7 uses the bakery, and line 13 spends its coins.
    assert [(each["line"], each["code"]) for each in found] == [
        (5, "unknown-name"),
        (7, "not-usable"),
        (10, "occupied"),
        (13, "cannot-pay"),
        (17, "unknown-name"),
    ]
    assert "first_fault" not in first["data"]
    assert {each["data"]["first_fault"] for each in later} == {5}
    done = importer.run(paper, *TOWN)
    assert (done.status, done.stdout, importer.record.exists()) == (1, "", False)
    assert done.stderr.count("may only follow") == len(later)
    assert "lines 14 and 18." in " ".join(done.stderr.split())


def test_the_paper_game_without_its_mistakes_is_complete(importer):
    assert len(importer.lines(PAPER, TOWN)) == 15
    assert run("check", importer.record, "--require", "complete").status == 0


def test_a_misspelling_is_listed_among_all_that_follows_from_a_missing_tile(importer):
    true = run("export", RECORDS / "thorganby/tutorial.jsonl", "--shorthand").stdout.splitlines()
    found = importer.faults(changed(true, at4="fo m13 n13 m14 n15", at28="b smudge"), [])
    assert found == [(4, "tile-shape"), (11, "no-terrain"), (12, "unknown-name"), (28, "unknown-name")]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        # The shed, and then both plans, need this forest.
        (
            {"at3": "a smudge"},
            [(3, "unknown-name"), (7, "no-terrain"), (8, "unknown-name"), (9, "unknown-name")],
        ),
        ({"at7": ""}, [(8, "unknown-name"), (9, "unknown-name"), (10, "wrong-phase")]),
        ({"at4": ""}, [(6, "wrong-phase")]),
        ({"at6": ""}, [(7, "cart-at-home")]),  # in the round before, `lo` is `load`
        ({"at11": ""}, [(12, "wrong-phase")]),
        ({"at4": "a hd4\u2028a hd4"}, [(4, "wrong-phase")]),
        ({"at5": "a hd5"}, [(5, "wrong-phase")]),
        ({"at6": "Round 3", "at11": "Round 4"}, [(6, "bad-line"), (11, "bad-line")]),
        ({"at6": "Round 7", "at11": "Round 3"}, [(6, "bad-line")]),
        ({"at4": "a xx", "at13": "a xx"}, [(4, "unknown-name"), (13, "unknown-name")]),
        ({"at4": "a hd7", "at14": "b hd7"}, [(4, "unknown-name"), (14, "unknown-name")]),
        (
            {"at7": "b lo n12 name:Hut", "at9": "b hut/1"},
            [(7, "no-terrain"), (8, "unknown-name"), (9, "unknown-name"), (10, "bad-line")],
        ),
    ],
)
def test_the_game_goes_on_after_a_fault(importer, changes, expected):
    assert importer.faults(changed(THREE_ROUNDS, **changes)) == expected


def test_a_count_that_stays_wrong_is_listed_once_with_the_sources_lines(importer):
    source = [*THREE_ROUNDS[:6], "", "a = 99lo", *THREE_ROUNDS[6:], "a = 99lo"]
    (fault,) = diagnostics(importer, source)
    # Ann's shed gives logs at setup, and again at the production that `.` writes.
    assert (fault["line"], fault["data"]["differences"][0]["changed_at"]) == (8, [1, 6])


def test_a_name_that_is_misspelt_throughout_is_listed_once(importer):
    source = [entry.replace("b ", "Bob ", 1) for entry in THREE_ROUNDS]
    name, plan = diagnostics(importer, source)
    assert (name["line"], name["data"]["also"]) == (2, [5, 7, 9, 10, 14, 15])
    assert (plan["line"], plan["data"]["first_fault"]) == (8, 2)  # Ann sends a settler to Bo's shed


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"at3": "b fo m13 n13 m14 n14"}, "add  allow:out-of-turn"),
        ({"at11": ""}, "above it, you could write  .  ("),
    ],
)
def test_advice_is_in_shorthand(importer, changes, advice):
    said = importer.run(changed(THREE_ROUNDS, **changes), *ANN_AND_BO).stderr
    assert advice in said
    assert "{" not in said


@pytest.mark.parametrize(
    ("changes", "line", "place", "entry"),
    [
        ({"at4": "Ann: f5"}, 4, "at line 4:", "b f5"),
        ({"at7": "Ann: d5 e4"}, 13, "at line 7:", "a d5 e4 d4"),
        ({"at9": ""}, 10, "above line 10:", "a "),
    ],
)
def test_the_first_fault_has_the_slip_searchs_suggestions(importer, changes, line, place, entry):
    first, *later = diagnostics(importer, changed(PAPER.splitlines(), **changes), TOWN)
    assert first["line"] == line
    assert any(place in help and f"  {entry}" in help for help in first["help"])
    assert not any(help.startswith("perhaps") for each in later for help in each["help"])


def test_it_stops_after_a_hundred_faults_in_a_row(importer):
    found = importer.faults([f"= zz{number}" for number in range(200)], [*TOWN, "--gaps"])
    assert found[-1] == (100, "bad-line")


def test_gaps_keep_the_text_and_make_up_no_move(importer):
    source = changed(THREE_ROUNDS, at4="a hd9", at10="b crat n13", at13="")
    found = importer.run(source, *ANN_AND_BO, "--gaps", "--json").json
    assert (found["ok"], found["partial"], found["irregular"]) == (True, True, False)
    assert [(each["severity"], each["line"]) for each in found["diagnostics"]] == [
        ("warning", n) for n in (4, 10, 15)
    ]
    lines = without_stamps(run("export", importer.record).stdout)
    assert [line["text"] for line in lines if line.get("parked")] == [
        "a hd9 (line 4 of the source; unknown-name)",
        "b crat n13 (line 10 of the source; unknown-name)",
        "b c h (line 15 of the source; cart-range)",  # it never left home
    ]
    unseen = {"type": "unseen", "player": "Ann"}
    assert [line for line in lines if line["type"] in ("unseen", "cart")] == [unseen, unseen]
    assert {"type": "plan", "player": "Bo", "send": [{"to": "Bo:D4", "settlers": 2}]} in lines
    assert run("state", importer.record, "--json").json["round"] == 4


@pytest.mark.parametrize(
    ("source", "played"),
    [
        (["b5", "smudge", "b2"], ["place Ann", "unseen Bo", "place Ann"]),
        (["b5", "b5", "f5"], ["place Ann", "place Bo"]),
        (["b5", "= smudge", "f5"], ["place Ann", "place Bo"]),
        (["Ann b5", "Bo smudge", "Bo f5"], ["place Ann", "place Bo"]),
        (["Ann b5", "Ann f5", "Bo h5"], ["place Ann", "unseen Bo", "place Ann", "place Bo"]),
        (["Ann b5", "Ann f5", "Ann h5"], ["place Ann", "unseen Bo", "place Ann"]),
    ],
)
def test_gaps_give_each_turn_to_its_own_player(importer, source, played):
    lines = importer.lines(source, [*TOWN, "--gaps"])
    assert [f"{line['type']} {line['player']}" for line in lines if line["type"] != "note"] == played


def test_gaps_end_a_round_that_cannot_end_without_a_waiver(importer):
    lines = importer.lines(
        [*THREE_ROUNDS[:5], "a adj +30lo : a test", "Round 2", "b lo n13"], [*ANN_AND_BO, "--gaps"]
    )
    assert [line["round"] for line in lines if line["type"] == "position"] == [2]
    assert lines[-1]["type"] == "build"
    assert not any("allow" in line for line in lines)


@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_mistake_is_found_and_gaps_finish_the_game(importer, kind):
    true, dice = typed_up("little-town", 0, counted=True), Random(kind)
    players, found = json.loads(true[0])["players"], []
    while not found:
        index = dice.randrange(1, len(true) // 2)
        if (entries := KINDS[kind](true[index], players, dice)) is not None:
            found = faults(true, {index: entries})
    assert found[0] >= index
    result = importer.run(written(true, {index: entries})[0], "--gaps", "--json").json
    assert (result["status"], result["irregular"]) == ("finished", False)


def test_an_edited_source_gives_its_faults_or_a_record_that_holds():
    dice = Random(1)
    assert {check_any_source(edited_source(source, dice)) for source in sources()[::4]} == {True, False}
