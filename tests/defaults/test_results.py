"""No default gives a wrong result."""

import json
from pathlib import Path

import pytest

from tests.helpers import record, run
from tests.openings import HEADER, ROUND_ONE, SETUP, TOWN, TOWN_OPENING
from tests.scorekeeping.scorebook import Book
from thorganby_cli import Game, bot, play_out, replay
from thorganby_cli.cli.prompt.entering import make_entry
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.entries import Request
from thorganby_cli.scorekeeping.headers import header_fields
from thorganby_cli.scorekeeping.logbook import Logbook
from thorganby_cli.scorekeeping.screen import screen_text

FINAL = "position finished / a buildings statue church / a holds 20vp / b buildings well / b holds 25vp"
OPENING = "Little Town\nPlayers: Ann, Bo\nBoard: A\nMarket: first-game\n"
ONE_WORKER = ("--set", "setup.2.workers=1", "--set", "setup.2.coins=0")


def totals(file):
    return [player["total"] for player in run("score", file, "--json").json["players"]]


class TestTheTrack:
    """The Statue is worth 10, the Church 8 and the Well 4."""

    def test_a_count_is_refused_with_both_readings(self, town, imported):
        for said in (town.refused(FINAL), " ".join(imported(OPENING + FINAL, "--gaps").stderr.split())):
            assert "Ann 20 and Bo 25" in said
            assert "Ann 38 and Bo 29" in said
        assert not Path("made.jsonl").exists()

    @pytest.mark.parametrize(("when", "scores"), [("at-once", [20, 25]), ("end", [38, 29])])
    def test_it_is_scored_once_the_rule_is_stated(self, town, imported, when, scores):
        assert town.run("fix", "--set", f"score_when={when}").status == 0
        town.add(FINAL, FINAL)
        assert imported(OPENING + FINAL, "--set", f"score_when={when}").status == 0
        assert totals(town.path) == totals("made.jsonl") == scores

    @pytest.mark.parametrize(("edition", "scores"), [("iello", [20, 25]), ("standard", [38, 29])])
    def test_naming_the_edition_states_it(self, empty_folder, edition, scores):
        book = Book(empty_folder, "little-town", "--edition", edition)
        book.add(FINAL)
        assert totals(book.path) == scores

    def test_a_count_with_one_reading_needs_no_answer(self, town):
        town.add("position a holds 5vp", "position finished / b buildings well")
        assert totals(town.path) == [5, 4 + 1]

    def test_buildings_given_after_the_count_need_it_again(self, town):
        town.add("position round 3 / a holds 20vp")
        assert "ambiguous-name" in town.refused("position finished / a buildings statue church")
        assert "unstated-rule" in town.refused("position finished / a buildings statue church / a holds 20vp")

    def test_no_count_of_the_track_is_balanced_until_the_rule_is_stated(self, town):
        town.add("position finished / a buildings statue church / b holds -")
        assert "unstated-rule" in town.refused("a = 20vp", "--adjust", "a recount")
        assert town.run("fix", "--set", "score_when=at-once").status == 0
        assert town.run("add", "a = 20vp", "--adjust", "a recount").status == 0
        assert totals(town.path) == [20 + 1, 0]  # Ann's 3 coins are worth 1

    def test_a_mismatch_offers_the_other_way_and_is_not_balanced_on_a_guess(self, town):
        town.add("a b5", "b f5", "a gold g6 coins:st")  # the Gold Mine is worth 4
        said = town.refused("a = 4vp")
        assert said.index("score_when=at-once") < said.index("--adjust")
        town.refused("a = 4vp", "--adjust", "a recount")
        assert "score_when" not in town.refused("a = 3vp")
        outcome = make_entry(OpenRecord(Logbook(str(town.path)), None), Request("a = 4vp"))
        assert outcome.choices[0].step.value == "at-once"


class TestTheStartMarker:
    TURNS = "b2\nh2\nc2\n"

    @pytest.mark.parametrize("options", [[], ["--gaps"]])
    def test_an_import_with_no_names_must_state_it(self, imported, options):
        done = imported(OPENING + self.TURNS, *ONE_WORKER, *options, "--json")
        assert [(each["line"], each["code"]) for each in done.json["diagnostics"]] == [(7, "unstated-rule")]
        assert not Path("made.jsonl").exists()

    def test_so_must_a_sheet_whose_player_is_only_the_one_above(self, imported):
        sheet = f"{OPENING}player,entry\nAnn,b2\n,h2\n,c2\n"
        assert "unstated-rule" in imported(sheet, *ONE_WORKER, name="game.csv").stderr

    @pytest.mark.parametrize(("marker", "starter"), [("stays", "Ann"), ("passes", "Bo")])
    def test_once_stated_it_gives_the_turn(self, imported, marker, starter):
        imported(OPENING + self.TURNS, *ONE_WORKER, "--set", f"start_player={marker}")
        assert run("export", "made.jsonl").objects[-1]["player"] == starter

    @pytest.mark.parametrize("before", ["position round 4\n", "position round 3\na b2\nb h2\n"])
    def test_so_must_a_game_that_is_joined_after_round_2(self, imported, before):
        assert "unstated-rule" in imported(f"{OPENING}{before}c2", *ONE_WORKER).stderr
        imported(f"{OPENING}{before}c2", *ONE_WORKER, "--set", "start_player=passes")
        assert run("export", "made.jsonl").objects[-1]["player"] == "Bo"

    def test_naming_the_player_will_do(self, imported):
        assert imported(OPENING + "b2\nh2\nAnn: c2\nd2", *ONE_WORKER).status == 0


class TestTheDefaultEdition:
    def test_every_command_has_the_same(self, imported):
        run("new", "new.jsonl", "--game", "thorganby", "--players", "Ann,Bo,Cy")
        imported("Thorganby: Ann, Bo\nAnn: lo d4 lo e4 fa d5")
        run("simulate", "--game", "thorganby", "--games", 1, "--bots", "random", "--out", "bots")
        headers = [
            run("export", file).objects[0] for file in ("new.jsonl", "made.jsonl", *Path("bots").iterdir())
        ]
        answers = {"game": "thorganby", "players": "Ann,Bo"}
        headers += header_fields({}, None, None, lambda q: answers.get(q.option, q.default), asks_all=True)[
            1:
        ]
        assert [(each["edition"], each["format"]) for each in headers] == [("0.1-c", 2)] * 4
        assert headers[0]["boards"] == {"Ann": "woodland", "Bo": "meadow", "Cy": "upland"}
        assert "0.1-c &#183;" in run("sheets").stdout

    @pytest.mark.parametrize(("edition", "points"), [("0.1-c", 3), ("0.1-b", 0)])
    def test_three_different_goods_earn_the_bonus_or_the_item_says_why_not(
        self, empty_folder, edition, points
    ):
        book = Book(empty_folder, "thorganby", "--edition", edition)
        book.add("position finished / a holds lo gr flo bread")
        ann = book.run("score", "--json").json["players"][0]
        assert ann["items"]["variety"] == points
        assert any(
            "variety_counts_raw = false (ours" in note for note in ann["notes"]["variety"]
        ) is not bool(points)

    def test_a_rules_file_with_no_edition_keeps_the_first_and_is_asked_to_name_it(self, saved):
        found = run("rules", "check", saved('game = "thorganby"', name="mine.toml"), "--json")
        assert (found.status, found.json["edition"]) == (0, "0.1-a")
        assert [each["code"] for each in found.json["diagnostics"]] == ["no-edition"]


@pytest.mark.parametrize("when", ["round 3", "stopped / round 5"])
def test_a_game_joined_late_must_place_the_starting_buildings(empty_folder, when):
    book = Book(empty_folder, "thorganby", "--edition", "0.1-c")
    homes = "a home lo d4 lo e4 fa d5 / b home lo d4 fa c5 fa d5 2houses"
    assert "starting-buildings" in book.refused(f"position {when} / b home 2houses")
    book.add(f"position {when} / {homes}")
    assert [each["items"]["buildings"] for each in book.run("score", "--json").json["players"]] == [3, 3]


class TestAfterTheLastPlan:
    def test_state_draws_the_table_as_produced(self, planned):
        assert "6 logs" in planned.run("state").stdout
        assert "6 logs" not in planned.run("state", "--line", 6).stdout

    def test_a_count_is_of_the_table_as_produced(self, planned):
        planned.refused("a = 4lo")
        assert [line["type"] for line in planned.written("a = 6lo")] == ["produce", "expect"]

    @pytest.mark.parametrize(
        ("entry", "logs"),
        [
            ("a adj -6lo : a gift", 0),
            ("position a holds 1lo", 1),
            ("stop", 6),
            ("rules house.max=3 : why not", 6),
        ],
    )
    def test_so_is_whatever_else_reads_or_changes_goods(self, planned, entry, logs):
        assert planned.written(entry)[0]["type"] == "produce"
        assert planned.holds("Ann").get("logs", 0) == logs

    def test_a_gift_after_production_is_not_milled(self, empty_folder):
        book = Book(empty_folder)
        book.add("a lo d4 lo e4", "b lo d4 fa d5", "a mill he5", "a he5", "b -", "a adj +2gr : a gift", ".")
        assert book.holds("Ann") == {"logs": 4, "grain": 2}

    def test_an_order_can_still_be_chosen_after_a_note(self, planned):
        planned.add("note: a pause")
        assert planned.written("produce b:d5") == [{"type": "produce", "order": ["Bo:D5"]}]

    def test_the_screen_shows_what_was_produced(self, planned):
        screen = screen_text(Logbook(str(planned.path)).referee(), News(), 80, 21)
        assert next(row for row in screen if row.startswith("> Ann")).split()[-2:] == ["6", "2"]

    @pytest.mark.parametrize("form", [[], ["--shorthand"]])
    def test_a_copy_keeps_a_count_that_came_before_production(self, saved, form):
        lines = [*ROUND_ONE[:6], {"type": "expect", "player": "Ann", "holds": {"grain": 2}}, *ROUND_ONE[6:]]
        assert run("log", "copy.jsonl", stdin=run("export", saved(*lines), *form).stdout).status == 0
        assert run("export", "copy.jsonl").stdout == run("export", "game.jsonl").stdout


@pytest.mark.parametrize(
    ("typed", "cost"),
    [
        ("house.cost.logs=2", {"logs": 2, "grain": 3}),
        ("house.cost.logs=2 house.cost.ore=1", {"logs": 2, "grain": 3, "ore": 1}),
        ("house.cost=2 logs, 1 grain", {"logs": 2, "grain": 1}),
        ("house.cost={logs=2}", {"logs": 2}),
    ],
)
def test_an_entry_changes_a_rule_as_set_does(planned, typed, cost):
    assert planned.written(f"rules {typed} : a trial")[-1]["set"] == {"house": {"cost": cost}}


class TestCarts:
    @pytest.fixture
    def book(self, planned):
        """Cart 1 is at home, and cart 2 on M13."""
        planned.add("a c:2 m13", ".", "b fi o13 p13 o14 p14", "a -", "b -")
        return planned

    @pytest.mark.parametrize(
        ("entry", "cart"), [("a c h", 2), ("a c m13", 1), ("a c p14", 1), ("b c m13", 1)]
    )
    def test_the_only_cart_that_can_is_meant_and_named(self, book, entry, cart):
        assert f"cart {cart} goes" in book.add(entry).stdout
        assert book.lines()[-1].get("cart", 1) == cart

    def test_if_both_can_it_asks(self, book):
        said = book.refused("a c n13")
        assert "a c:1 n13" in said
        assert "a c:2 n13" in said

    def test_if_neither_can_none_is_assumed_even_with_a_waiver(self, book):
        book.add("a c:1 m14", "a c:2 n13")
        book.refused("a c n14 allow:cart-moved")

    def test_goods_go_onto_the_cart_beside_them(self, book):
        book.add("a adj +2lo at:m13 : found")
        assert [line["cart"] for line in book.written("a + c n13")] == [2, 2]
        assert "more than one cart" in book.refused("a = 2lo at:cart")

    def test_each_c_may_mean_another_cart(self, book):
        assert [line.get("cart", 1) for line in book.written("b c m13 c n13")[1:]] == [1, 2]


class TestPositions:
    @pytest.fixture
    def book(self, empty_folder):
        return Book(empty_folder, "thorganby", "--edition", "0.1-b")

    def test_a_final_table_has_the_buildings_that_its_boards_start_with(self, book):
        book.add("position finished / b home 3houses")
        assert totals(book.path) == [3, 3 + 3 * 2]

    def test_a_table_without_them_is_refused(self, book):
        assert "lacks logging-shed, farm and farm" in book.refused("position finished / b home mill")
        book.refused('{"type":"position","finished":true,"players":{"Bo":{"buildings":[]}}}')

    def test_counting_the_houses_leaves_a_home_as_it_stands(self, planned):
        planned.add("position b home 3houses")
        assert totals(planned.path)[1] == 3 + 3 * 2

    @pytest.mark.parametrize(
        "entry",
        [
            '{"type":"position","phase":"produce","players":{"Ann":{"lost":1}}}',
            '{"type":"position","phase":"setup"}',
            '{"type":"position","finished":true,"phase":"plan"}',
            '{"type":"position","finished":true,"round":18,"last_round":19}',
            "position a home 2houses 3houses",
            "position a home 2houses / a houses 3",
        ],
    )
    def test_a_part_that_cannot_apply_is_refused(self, planned, entry):
        assert "bad-line" in planned.refused(entry)


class TestVoid:
    @pytest.mark.parametrize("text", ["", "false", " No", "0"])
    def test_one_that_gives_no_reason_is_refused_and_can_be_mended(self, saved, text):
        file = saved(TOWN, TOWN_OPENING[1] | {"void": text})
        assert [each.code for each in replay(file).diagnostics] == ["empty-void"]
        assert run("fix", file, "--line", 2, "--with", "a b5", "--why", text.strip() or "unclear").status == 0
        assert replay(file).players[0].holds["wood"] == 3


def test_compare_does_not_pass_a_record_that_check_rejects(saved):
    file = saved(*SETUP, {"type": "expect", "player": "Ann", "holds": {"logs": 9}})
    done = run("compare", file, "--set", "scoring.house=3", "--json")
    assert (done.status, done.json["outcome"]) == (1, "invalid")


class TestExport:
    @pytest.mark.parametrize("form", [[], ["--position"], ["--shorthand"]])
    def test_it_keeps_an_amendment(self, town, form):
        town.add("a b5", "b f5", "stop")
        assert town.run("fix", "--line", 4, "--before", "a bak d4", "--why", "forgotten").status == 0
        assert run("log", "copy.jsonl", stdin=town.run("export", *form).stdout).status == 0
        old, new = (run("score", file, "--json").json for file in (town.path, "copy.jsonl"))
        assert (new["amended"], new["amendments"]) == (True, old["amendments"])

    def test_what_a_correction_noted_does_not_become_a_remark(self, town):
        town.add("a b5", "stop")
        town.run("fix", "--line", 3, "--before", "b f5", "--why", "forgotten")
        assert run("journal", "-", "--json", stdin=town.run("export").stdout).json["feedback"] == []

    def test_a_final_table_keeps_the_workers(self, town):
        town.add(
            "position round 4 feed / market watchtower / a buildings watchtower b2"
            " / b workers c2 c3 built built built",
            "a f -",
            "b f -",
        )
        Path("table.jsonl").write_text(town.run("export", "--position").stdout)
        old, new = (
            run("compare", file, "--set", "watchtower_counts_workers=false", "--json").json
            for file in (town.path, "table.jsonl")
        )
        assert old["after"] == new["after"] != new["before"]


class TestThePythonApi:
    def test_a_result_is_true_only_if_it_is_ok_and_shows_its_error_first(self):
        assert replay(record(*TOWN_OPENING))
        bad = replay(record(*TOWN_OPENING[:2], TOWN_OPENING[1]))
        assert not bad
        assert repr(bad).startswith("<out-of-turn at line 3")

    @pytest.mark.parametrize("bots", ["sensible", bot("random")], ids=["built in", "a function"])
    def test_playing_out_places_the_tile_that_was_drawn(self, bots):
        placed = []

        def looks_ahead(game, player):
            if game.drawn and len(placed) < 3:
                line = json.loads(
                    play_out(game, bots, seed=len(placed)).record.splitlines()[len(game.ledger) + 1]
                )
                placed.append((game.drawn, line.get("terrain") or line.get("building") or line["tile"]))
            return bot("random")(game, player)

        eras = [{"terrain": {"forest": 1, "field": 1, "mountain": 1}, "buildings": {"farm": 1, "mill": 1}}]
        play_out(Game(HEADER | {"rules": {"eras": eras}}), [looks_ahead, "random"])
        assert len(placed) == 3
        assert all(drawn == tile for drawn, tile in placed)
