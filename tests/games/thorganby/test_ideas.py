"""The examples of ideas run, and the commands follow the keys that they use."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.helpers import RECORDS, ROOT, run
from tests.scorekeeping.scorebook import Book
from thorganby_cli.games.thorganby import stats
from thorganby_cli.games.thorganby.game import GAME
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.rulesets.values import rules_for
from thorganby_cli.shorthand.completion import completions

IDEAS = ROOT / "examples" / "ideas"
RULES = """game = "thorganby"
redirect_lost = true
buildings.farm.size = 2
buildings.sawmill.size = 2
buildings.mill.size = 4
objectives.woodsman = { name = "Old Woodsman", vp = 2, needs.goods.logs = 4 }
objectives.poet = { vp = 1 }
"""
ROUND_2 = ["a lo d4 fa e5 d5", "b lo d4 lo e4", "a fo m13 n13 m14 n14", "a -", "b -", "."]
OUTBID = ["b saw n13 m13", "a hd4/1 m13/1", "b m13"]


@pytest.mark.parametrize("path", sorted(IDEAS.glob("*.toml")), ids=lambda path: path.stem)
def test_an_example_is_explained_has_no_warning_and_can_be_played(path):
    assert path.read_text().startswith("# ")
    checked = run("rules", "check", path)
    assert (checked.status, checked.stderr) == (0, "")
    played = run("simulate", "--rules", path, "--games", 1, "--players", 2, "--bots", "random,sensible")
    assert (played.status, "1 game of" in played.stdout) == (0, True)


@pytest.fixture
def book(tmp_path):
    (rules := tmp_path / "rules.toml").write_text(RULES)
    book = Book(tmp_path, "thorganby", "--rules", rules)
    book.add(*ROUND_2)
    return book


def test_the_shorthand_takes_every_hex_of_a_building_and_does_not_guess_between_tiles(book):
    assert book.lines()[1]["buildings"][1] == {"building": "farm", "at": ["E5", "D5"]}
    assert "could mean mountain, mine or mill" in book.refused("b m a1 b1 a2 b2").replace(
        "mill or mine", "mine or mill"
    )
    assert "error[tile-shape]" in book.refused("b saw n13")
    assert book.written("b saw n13 m13")[0]["at"] == ["N13", "M13"]


def test_a_redirect_sends_what_the_building_still_needs(book):
    assert "Ann may redirect 1 lost settler" in book.add(*OUTBID).stdout
    send = [{"to": "Ann:D4", "settlers": 1}]
    assert book.written("a r hd4") == [{"type": "redirect", "player": "Ann", "send": send}]


def test_a_claim_comes_after_production(book):
    book.add(*OUTBID)
    assert "Ann lacks 2 logs" in book.refused("a objective woodsman")
    book.add("a redirect hd4")
    assert [line["type"] for line in book.written("a obj old woodsman")] == ["produce", "objective"]


def test_the_drawings_show_each_hex_of_a_building_and_the_claims(book, tmp_path):
    book.add(*OUTBID, "b objective poet")
    drawing = book.run("state").stdout
    assert (drawing.count("SAWMILL"), "(N13)" in drawing, "objectives: poet" in drawing) == (2, True, True)
    book.run("report", "-o", page := tmp_path / "page.html")
    assert all(text in Path(page).read_text() for text in ("part of the Sawmill on N13", "Objectives"))


def test_a_corrected_tile_takes_a_larger_building_with_it(book):
    book.add("b saw n13 m13", "a hd4/1 m13/1", "b m13/1")
    done = book.run(
        "fix",
        "--line",
        book.number(type="terrain"),
        "--with",
        "a fo m14 n14 m15 n15",
        "--reaim",
        "--why",
        "a slip",
    )
    assert done.status == 0, done.stderr
    assert [line["at"] for line in book.lines() if line["type"] == "build"] == [["N14", "M14"]]


def test_the_statistics_count_redirects_and_claims(book):
    book.add(*OUTBID, "a redirect hd4", "a objective woodsman", ".")
    assert book.run("stats").status == 0
    meter = GAME.meter()
    replay = Replay(
        book.path.read_bytes(), watch=lambda r, each: meter.watch(r.state, each.line, each.events)
    )
    found = list(meter.measurements(replay.referee.state, {"Ann": 1, "Bo": 0}))
    # Ann lost 1 settler and sent it on. That filled her shed, so neither staffed building was idle.
    for expected in (
        stats.REDIRECTED.out_of(1, 1),
        stats.IDLE.out_of(0, 2),
        stats.CLAIMED.of(True, "woodsman"),
        stats.CLAIMED.of(False, "poet"),
        stats.CLAIMER_WINS.out_of(1, 1, "woodsman"),
    ):
        assert expected in found


def test_a_mismatch_is_traced_across_a_change_of_rules_that_adds_an_item(tmp_path):
    book = Book(tmp_path)
    book.add("a lo d4 fa d5", "b lo d4 fa d5", "rules objectives.poet.vp=1 : a test", "a objective poet")
    assert "the table has 2, the referee 1" in book.refused("a = / 2objectives")


def test_an_item_that_scores_nothing_is_no_change_to_a_game():
    record = RECORDS / "thorganby" / "legal" / "plain-01.jsonl"
    assert run("compare", record, "--rules", IDEAS / "objectives.toml", "--json").json["outcome"] == "same"


def test_colours_are_no_part_of_the_rules_identity():
    coloured = rules_for(GAME, "0.1-a", {"terrain_colours": {"forest": "red"}})
    assert identify(GAME, "0.1-a", coloured) == identify(GAME, "0.1-a", rules_for(GAME, "0.1-a"))


def test_completion_offers_the_next_hex_of_a_building_a_redirect_and_a_claim(book):
    def offered(name, *words):
        return {
            hint.typed
            for hint in completions(Replay(book.path.read_bytes()).referee.position, name, list(words))
        }

    assert offered("Bo", "saw", "m13") == {"n13", "m14"}
    assert offered("Bo", "saw", "m13", "m14") == set()
    assert offered("Ann") == {"objective"}
    assert offered("Bo", "objective") == {"woodsman", "poet"}
    book.add(*OUTBID)
    assert offered("Ann", "redirect") == {"hd4", "he5/1"}
    assert "redirect" in offered("Ann") - offered("Bo")


def test_the_schema_takes_the_new_lines(book):
    book.add(*OUTBID, "a redirect hd4", "b objective poet")
    validator = Draft202012Validator(json.loads(run("schema", "--game", "thorganby").stdout))
    position = book.run("export", "--position").objects[1]
    assert [line for line in [*book.stored(), position] if not validator.is_valid(line)] == []
    assert not validator.is_valid({"type": "redirect", "player": "Ann"})
