"""`import`: each mistake once, and nothing that follows from one."""

import json
from random import Random

import pytest

from tests.any_source import check_any_source, edited_source, sources
from tests.helpers import RECORDS, run
from tests.planted_mistakes import KINDS, faults, typed_up, written
from tests.scorekeeping.scorebook import ANN_AND_BO, THREE_ROUNDS, TOWN, without_stamps
from tests.scorekeeping.test_import import plan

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


def test_three_mistakes_in_a_paper_game_are_mended_after_one_run(importer):
    true = PAPER.splitlines()
    # A misspelt building that is used later, a worker on a worker, and a meal that is too large.
    paper = changed(true, at5="Ann: bakry d4", at10="Bo: f5", at14="Bo: feed 6fish")
    done = importer.run(paper, *TOWN)
    assert (done.status, done.stdout, importer.record.exists()) == (1, "", False)
    listed = [
        row.rpartition("notes.txt:")[2].partition("]")[0]
        for row in done.stderr.splitlines()
        if "error[" in row
    ]
    assert listed == ["5: error[unknown-name", "10: error[occupied", "14: error[bad-payment"]
    assert 'did you mean "bakery"?' in done.stderr
    assert len(importer.lines(true, TOWN)) == 15
    assert run("check", importer.record, "--require", "complete").status == 0


def test_three_mistakes_in_a_whole_game_of_thorganby(importer):
    true = run("export", RECORDS / "thorganby/tutorial.jsonl", "--shorthand").stdout.splitlines()
    paper = changed(true, at4="fo m13 n13 m14 n15", at19="mil he9", at28="b m13 hd9")
    assert importer.faults(paper, []) == [(4, "tile-shape"), (19, "no-terrain"), (28, "unknown-name")]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"at3": "a smudge"}, [(3, "unknown-name")]),  # the shed, the plans and the cart all need this forest
        ({"at7": ""}, [(8, "unknown-name")]),
        ({"at4": ""}, [(6, "wrong-phase")]),
        ({"at6": ""}, [(7, "cart-at-home")]),  # in the round before, `lo` is `load`
        ({"at11": ""}, [(12, "wrong-phase")]),
        ({"at4": "a hd4\u2028a hd4"}, [(4, "wrong-phase")]),
        ({"at5": "a hd5"}, [(5, "wrong-phase")]),
        ({"at6": "Round 3", "at11": "Round 4"}, [(6, "bad-line")]),
        ({"at6": "Round 7", "at11": "Round 3"}, [(6, "bad-line")]),
        ({"at4": "a xx", "at13": "a xx"}, [(4, "unknown-name"), (13, "unknown-name")]),
        ({"at4": "a hd7", "at14": "b hd7"}, [(4, "unknown-name"), (14, "unknown-name")]),
        ({"at7": "b lo n12 name:Shed", "at9": "b shed/1"}, [(7, "no-terrain")]),
        ({"at7": "b xx name:Shed", "at9": "b shed/1"}, [(7, "unknown-name")]),
    ],
)
def test_what_follows_from_a_fault_is_not_listed(importer, changes, expected):
    assert importer.faults(changed(THREE_ROUNDS, **changes)) == expected


def test_a_count_that_stays_wrong_is_listed_once_with_the_sources_lines(importer):
    source = [*THREE_ROUNDS[:6], "", "a = 99lo", *THREE_ROUNDS[6:], "a = 99lo"]
    (fault,) = importer.run(source, *ANN_AND_BO, "--json").json["diagnostics"]
    # Ann's shed gives logs at setup, and again at the production that `.` writes.
    assert (fault["line"], fault["data"]["differences"][0]["changed_at"]) == (8, [1, 6])


def test_a_name_that_is_misspelt_throughout_is_listed_once(importer):
    source = [entry.replace("b ", "Bob ", 1) for entry in THREE_ROUNDS]
    (fault,) = importer.run(source, *ANN_AND_BO, "--json").json["diagnostics"]
    assert (fault["line"], fault["data"]["also"]) == (2, [5, 7, 9, 10, 14, 15])


def test_advice_is_in_shorthand(importer):
    said = importer.run(changed(THREE_ROUNDS, at3="b fo m13 n13 m14 n14", at11=""), *ANN_AND_BO).stderr
    assert "add  allow:out-of-turn" in said
    assert "above it, you could write  .  (" in said
    assert "{" not in said


def test_it_stops_after_a_hundred_faults(importer):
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
        "b c h (line 15 of the source; wrong-phase)",
    ]
    unseen = {"type": "unseen", "player": "Ann"}
    assert [line for line in lines if line["type"] in ("unseen", "cart")] == [unseen, unseen]
    assert plan("Bo", "Bo:D4") in lines
    assert run("state", importer.record, "--json").json["round"] == 4


def test_gaps_end_a_round_that_cannot_end_without_a_waiver(importer):
    lines = importer.lines(
        [*THREE_ROUNDS[:5], "a adj +30lo : a test", "Round 2", "b lo n13"], [*ANN_AND_BO, "--gaps"]
    )
    assert [line["round"] for line in lines if line["type"] == "position"] == [2]
    assert lines[-1]["type"] == "build"
    assert not any("allow" in line for line in lines)


@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_mistake_gives_one_fault_and_gaps_finish_the_game(importer, kind):
    true, dice = typed_up("little-town", 0, counted=True), Random(kind)
    players, found = json.loads(true[0])["players"], []
    while not found:
        index = dice.randrange(1, len(true) // 2)
        if (entries := KINDS[kind](true[index], players, dice)) is not None:
            found = faults(true, {index: entries})
    assert len(found) == 1
    result = importer.run(written(true, {index: entries})[0], "--gaps", "--json").json
    assert (result["status"], result["irregular"]) == ("finished", False)


def test_an_edited_source_gives_its_faults_or_a_record_that_holds():
    dice = Random(1)
    assert {check_any_source(edited_source(source, dice)) for source in sources()[::4]} == {True, False}
