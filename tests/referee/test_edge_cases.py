"""Cases on the very edge of the record format, where a small slip in the code would change a verdict."""

import msgspec
import pytest

from tests.helpers import record, run
from tests.openings import ROUND_ONE, SETUP, TOWN, adjust
from tests.verdicts import accepted, error_in, judged, refused
from thorganby_cli.record.source import LARGEST_RECORD
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import missing_pins

STOP = {"type": "stop"}
FULL_LINE = b"#" * (LARGEST_RECORD // 128 - 1) + b"\n"


def errors(replay):
    return [(found.code, found.line) for found in replay.diagnostics if found.severity == "error"]


def test_a_checkpoint_cannot_count_one_good_twice():
    line = {"type": "expect", "player": "Ann", "holds": {"ingots": 5, "Metal Ingots": 0}}
    assert refused(*SETUP, line).code == "bad-json"


def test_a_repeat_inside_a_use_outranks_the_end_of_the_game():
    entry = {"at": "A1", "give": {"wood": 1, "Wood": 1}}
    line = {"type": "place", "player": "Ann", "at": "B1", "use": [entry]}
    assert refused(TOWN, STOP, line).code == "bad-json"


def test_a_repeated_score_item_outranks_an_unknown_player():
    line = {"type": "expect", "player": "Cy", "items": {"goals": 0, "Goals": 0}}
    assert refused(TOWN, line).code == "bad-json"


def test_a_line_refused_half_way_leaves_the_table_as_it_was():
    # B5 is beside a forest, whose wood is collected before the use is found to be wrong.
    replay = Replay(record(TOWN, {"type": "place", "player": "Ann", "at": "B5", "use": ["C5"]}))
    assert errors(replay) == [("not-usable", 2)]
    assert replay.referee.position.players() == Replay(record(TOWN)).referee.position.players()


def test_a_game_stopped_between_two_plans_can_be_scored_by_other_rules():
    change = {"type": "rules", "set": {"scoring": {"raw": 1}}, "why": "to compare"}
    between_plans = ROUND_ONE[:5]
    assert refused(*between_plans, change).code == "wrong-phase"
    accepted(*between_plans, STOP, change, {"type": "expect", "player": "Ann", "score": 2 + 4})


def test_a_bad_checkpoint_after_a_waived_mismatch_is_reported():
    let_stand = {"type": "expect", "player": "Ann", "holds": {"logs": 9}, "allow": ["mismatch"]}
    result = judged(*SETUP, let_stand, {"type": "expect", "player": "Cy", "score": 0})
    assert [(d.code, d.line) for d in result.diagnostics] == [("mismatch", 4), ("unknown-name", 5)]


def test_an_unreadable_line_after_a_waived_mismatch_is_reported():
    let_stand = {"type": "expect", "player": "Ann", "holds": {"logs": 9}, "allow": ["mismatch"]}
    assert errors(Replay(record(*SETUP, let_stand, "{"))) == [("bad-json", 5)]


def test_an_adjustment_cannot_take_the_last_good_and_one_more():
    accepted(*SETUP, adjust("Ann", logs=-2))
    assert refused(*SETUP, adjust("Ann", ore=-1)).code == "cannot-pay"


def test_an_unfinished_game_has_no_winners_to_pin():
    assert missing_pins(Replay(record(TOWN)).referee)[-1].winners is None


@pytest.mark.parametrize("data", [b"", b"# one\n# two\n"])
def test_a_record_with_no_header_is_refused_at_line_1(data):
    error = error_in(data)
    assert (error.code, error.line) == ("bad-header", 1)


@pytest.mark.parametrize(("until", "too_large"), [(None, True), (128, False), (129, True), (130, True)])
def test_a_record_is_too_large_only_from_the_line_that_passes_the_limit(until, too_large):
    replay = Replay(record(TOWN) + FULL_LINE * 128, until=until)
    assert errors(replay) == ([("too-large", 129)] if too_large else [])


def test_one_of_a_good_that_was_never_held_is_a_mismatch():
    error = refused(*SETUP, {"type": "expect", "player": "Ann", "holds": {"ore": 1}})
    difference = {"field": "holds", "name": "ore", "at": None, "expected": 1, "actual": 0}
    assert (error.code, error.data["player"]) == ("mismatch", "Ann")
    assert difference.items() <= error.data["differences"][0].items()


def test_the_keys_of_meta_are_never_taken_for_goods():
    line = {"type": "produce", "meta": {"ingots": 1, "Metal Ingots": 2}}
    assert refused(*SETUP, line).code == "wrong-phase"


def test_score_items_are_never_taken_for_goods():
    line = {"type": "expect", "player": "Cy", "items": {"ingots": 0, "Metal Ingots": 0}}
    assert refused(*SETUP, line).code == "unknown-name"


@pytest.mark.parametrize("left_out", ["holds", "items", "score"])
def test_a_pin_with_a_part_taken_out_is_missing(left_out):
    ann, *others = map(msgspec.to_builtins, missing_pins(Replay(record(TOWN)).referee))
    del ann[left_out]
    assert [pin.player for pin in missing_pins(Replay(record(TOWN, ann, *others)).referee)] == ["Ann"]


def test_a_breach_that_was_only_played_past_is_not_waived():
    referee = Replay(record(*SETUP, adjust("Ann", ore=-1)), keep_going=True).referee
    assert (len(referee.diagnostics), [each.kind for each in referee.position.irregularities]) == (
        1,
        ["adjust"],
    )


def test_a_correction_is_refused_for_its_own_breach_though_later_ones_may_stand(saved):
    file = saved(*SETUP, adjust("Ann", logs=-2))
    done = run("fix", file, "--line", 4, "--with", "a adj -3lo : recount", "--why", "slip", "--allow-later")
    assert done.status == 1
    assert "error[cannot-pay]" in done.stderr


def test_an_export_spells_names_and_codes_in_one_way_and_keeps_the_note_and_the_time():
    kept = {"note": "tea", "time": "19:05"}
    header = TOWN | {"players": [" Ann ", "Bo"], "allow": ["Cannot Pay"]}
    first, second = run(
        "export", "-", stdin=record(header, {"type": "unseen", "player": "ann", **kept})
    ).objects
    assert (first["players"], first["allow"]) == (["Ann", "Bo"], ["cannot-pay"])
    assert second == {"type": "unseen", "player": "Ann", **kept}
    place = {"type": "place", "player": "Ann", "at": "B5", **kept}
    assert run("export", "-", stdin=record(TOWN, place)).objects[1] == place
