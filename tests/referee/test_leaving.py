"""`leave`: a player goes home, or hands their seat over."""

from random import Random

import msgspec
import pytest

from tests.driver import referee_of, refused
from tests.games.little_town.town import Town
from tests.games.thorganby.village import Village, with_common
from tests.helpers import numbered, record, run
from tests.playouts import random_header, random_line
from tests.random_games import random_game
from tests.scorekeeping.scorebook import THREE_ROUNDS, Book, without_stamps
from tests.short_games import figures, playtests, town
from thorganby_cli import Game, replay
from thorganby_cli.engine.parts import renamed
from thorganby_cli.stats.playtests import examine

THREE = ("Ann", "Bo", "Cy")
GAMES = ["thorganby", "little-town"]


def three(**rules):
    return Village("Ann Bo Cy", **rules)


def actives(village):
    """Who is active in each round from this one to the end."""
    names = []
    while village.phase != "over":
        names.append(village.active)
        village.next_round()
    return names


def test_setup_does_not_wait_for_a_player_who_has_left():
    village = three(settled=False).settle("Bo", "logging-shed D4", "farm D5").play("leave", "Ann")
    assert village.next == ["Cy"]
    assert (village.play("leave", "Cy").phase, village.next, village.state.round) == ("tile", ["Bo"], 1)
    assert village.discard_tile().plan("Bo").phase == "produce"


def test_the_next_player_places_the_tile_of_one_who_leaves_before_it():
    village = three().play("leave", "Ann")
    assert (village.active, village.state.round) == ("Bo", 1)
    assert [village.next_round().active for _ in range(3)] == ["Cy", "Bo", "Cy"]


def test_the_active_player_who_leaves_after_the_tile_costs_nobody_a_turn():
    village = three().discard_tile().plan("Bo").plan("Cy").play("leave", "Ann")
    assert (village.phase, village.next) == ("produce", ["Bo"])
    assert list(village.game.legal_moves()) == [{"type": "produce"}]
    assert village.produce().next == ["Bo", "Cy"]
    assert village.next_round().active == "Bo"


def test_a_plan_already_made_stands_for_its_round():
    village = with_common("logging-shed", "Ann Bo Cy").plan("Cy", "M13 1").play("leave", "Cy")
    assert village.next == ["Ann", "Bo"]
    village.produce(Ann="M13 1")
    assert village.hexes()["M13"]["goods"] == {"Ann": {"logs": 1}, "Cy": {"logs": 1}}
    assert village.next_round().discard_tile().next == ["Ann", "Bo"]


@pytest.mark.parametrize("type", ["leave", "unseen"])
def test_the_plans_are_committed_when_the_last_one_never_comes(type):
    village = three().discard_tile().plan("Ann", "farm 2").plan("Bo").play(type, "Cy")
    assert village.produce().holds() == {"logs": 2, "grain": 4}


def test_full_storage_of_a_player_who_has_left_does_not_hold_the_round_up():
    village = three().produce().give("Cy", logs=20)
    assert village.code("end-round") == "storage-full"
    assert village.play("leave", "Cy").code("end-round") is None


@pytest.mark.parametrize(
    ("rounds", "leaver", "rest"),
    [
        (0, "Ann", "Ann Bo Cy"),
        (0, "Bo", "Ann Cy Ann"),
        (1, "Bo", "Cy Ann"),
        (1, "Ann", "Bo Cy"),
        (2, "Bo", "Cy Ann"),
        (2, "Ann", "Cy"),
        (3, "Ann", ""),
    ],
)
def test_each_player_who_stays_gets_one_final_turn(rounds, leaver, rest):
    village = three().discard_tile(last=True).next_round(rounds)
    assert actives(village.play("leave", leaver)) == rest.split()
    assert village.game.result.round == rounds + len(rest.split())


def test_the_final_rounds_are_counted_without_those_who_left_before():
    assert actives(three().play("leave", "Bo").discard_tile(last=True)) == ["Ann", "Cy", "Ann"]
    one = three(final_rounds="one").discard_tile(last=True).next_round()
    assert actives(one.play("leave", "Bo")) == ["Cy"]


def test_turns_and_meals_pass_over_a_player_who_has_left():
    game = Town(players=THREE).idle().play("leave", "Bo")
    assert [game.next[0], game.idle().next[0], game.idle().next[0]] == ["Cy", "Ann", "Cy"]
    assert game.to_feeding().next == ["Ann", "Cy"]
    assert game.end_round().idle().next == ["Cy"]
    assert "Bo" not in {each["player"] for each in game.game.legal_moves()} | {
        o.player for o in game.game.options
    }


def test_the_round_goes_on_when_the_last_awaited_player_leaves():
    game = Town(players=THREE, setup={"3": {"workers": 1}}).idle().idle().play("leave", "Cy")
    assert (game.phase, game.next) == ("round-end", ["Ann", "Bo"])
    game.play("feed", "Bo").play("leave", "Ann")
    assert (game.state.round, game.next, game.score("Ann")["track"]) == (2, ["Bo"], 0)


@pytest.mark.parametrize("type", ["leave", "unseen"])
def test_the_cathedral_scores_when_the_last_worker_never_comes(type):
    game = Town(players=THREE, setup={"3": {"workers": 1}}).own("Ann", "cathedral", "B2").place("Bo", "A1")
    assert game.play(type, "Cy").score("Ann")["track"] == 1


@pytest.mark.parametrize(
    ("edition", "turns", "starters"),
    [
        ("standard", 1, "Bo Bo Bo"),
        ("iello", 1, "Bo Cy Bo"),
        ("iello", 3, "Bo Cy Bo"),
        ("iello", 0, "Cy Bo Cy"),  # Bo starts round 1 instead
    ],
)
def test_the_start_marker_passes_over_them(edition, turns, starters):
    game = Town(players=THREE, edition=edition)
    for _ in range(turns):
        game.idle()
    game.play("leave", "Ann")
    assert [game.end_round().next[0] for _ in range(3)] == starters.split()


def test_what_they_built_stays_and_still_costs_rent():
    game = Town(players=THREE).own("Ann", "gold-mine", "A1").play("leave", "Ann").place("Bo", "B1", "A1")
    assert (game.holds("Ann"), game.holds("Bo")) == ({"coins": 3 + 1}, {"coins": 3 - 1 + 2})


def test_they_are_scored_but_rank_last_and_cannot_win():
    village = three().give("Cy", vp=10).give("Bo", vp=1).play("leave", "Cy").play("stop")
    result = village.play("expect", winners=["Bo"]).game.result
    assert [(p.total, p.rank, p.left) for p in result.players] == [
        (2, 2, False),
        (3, 1, False),
        (12, 3, True),
    ]
    assert Town(players=THREE).play("leave", "Cy").game.result.irregular


def test_what_cannot_be_is_refused():
    village = Village().play("leave", "Bo")
    assert [village.code(kind, "Bo") for kind in ("house", "unseen", "leave")] == ["has-left"] * 3
    with refused("has-left", "only player", "stop"):
        village.play("leave", "Ann")
    assert {village.code("leave", "Ann", to=name) for name in ("bo", "ANN", " ", "a:b", "Home")} == {
        "bad-line"
    }
    assert village.play("stop").code("leave", "Ann", to="Dee") == "game-over"


def test_whoever_takes_over_has_the_seat_with_its_plan_and_its_history():
    village = Village().play("expect", "Bo", holds={"logs": 2}).discard_tile().plan("Bo", "D4 2")
    village.play("leave", "bo", to=" Dee ").plan("Ann").produce("Dee:D4")
    assert (village.holds("Dee"), village.game.result.irregular) == ({"logs": 4, "grain": 2}, False)
    with refused("unknown-name", "Dee has taken over Bo's seat"):
        village.house("Bo")
    with refused("mismatch", "last agreed at line 4; changed at line 9 (+2)"):
        village.play("expect", "Dee", holds={"logs": 5})


@pytest.mark.parametrize("game", GAMES)
def test_a_seat_handed_over_at_any_line_gives_the_same_game_and_statistics(game):
    for seed in range(6):
        played = random_game(game, seed)
        referee, name = played.fresh(), played.state.players[-1].name
        lines, at = [played.header], Random(seed).randrange(len(played.played))
        for index, (number, line) in enumerate(numbered(played.played)):
            referee.play(number, line)
            lines += [{"type": "leave", "player": name, "to": "Dee"}] if index == at else []
            lines.append(renamed(referee.canonical(), {name: "Dee"} if index >= at else {}))
        handed = record(*msgspec.to_builtins(lines))
        kept = record(*msgspec.to_builtins([played.header, *(line for _, line in numbered(played.played))]))
        assert replay(handed).players[-1].name == "Dee"
        assert examine(handed, "-").observation == examine(kept, "-").observation


@pytest.mark.parametrize("id_", GAMES)
def test_a_game_ends_whoever_leaves_and_whatever_goes_unseen(id_):
    for seed in range(1, 9):
        game, dice, gone = Game(random_header(id_, seed)), Random(seed), set()
        while game.result.status == "unfinished":
            name = dice.choice(referee_of(game).position.turn().players)
            assert name not in gone
            if dice.random() < 0.05 and not game.check(line := {"type": "leave", "player": name}):
                gone.add(name)
            elif game.check(line := {"type": "unseen", "player": name}):
                line = random_line(game, list(game.legal_moves()), dice)
            elif not game.check(line | {"last": True}) and game.result.round > 3:
                line["last"] = True
            game.play(line)
        assert game.result.winners
        assert not gone & set(game.result.winners)
        lines = game.record.splitlines(keepends=True)
        cut = dice.randrange(1, len(lines))
        start = run("export", "-", "--position", "--line", cut, stdin=game.record).stdout
        rest = replay(start + "".join(lines[cut:]))
        assert (rest.status, rest.players, rest.irregular) == ("finished", game.result.players, bool(gone))


def test_statistics_give_a_player_who_left_no_win():
    *moves, ann_feeds, _ = town()
    (group,) = playtests([*moves, {"type": "leave", "player": "Bo"}, ann_feeds]).statistics().groups
    found = figures(group)
    assert [found["wins", f"seat {n}"].value for n in (1, 2)] == [1, 0]
    assert (found["winning-score", ""].value, found["broken", "a player left"].value) == (
        found["score", "seat 1"].value,
        1,
    )


def test_the_commands_follow_a_seat_under_its_new_name(tmp_path):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS, "b leave to Mary Jo : her train", "m fa he5", "a leave", "m hd4/1", ".")
    assert {"type": "leave", "player": "Bo", "to": "Mary Jo", "why": "her train"} in book.lines()
    assert "say who takes over" in book.refused("m leave early")
    ledger = book.run("replay", "--player", "Mary Jo", "--json").json["ledger"]
    assert {entry["player"] for entry in ledger} == {"Bo", "Mary Jo", None}
    assert "Ann left the game, and ranks last" in book.run("score").stdout
    assert "went on without Ann at line" in book.run("state").stdout
    copy, page = tmp_path / "copy.jsonl", tmp_path / "page.html"
    assert run("log", copy, stdin=book.run("export", "--shorthand").stdout).status == 0
    assert without_stamps(run("export", copy).stdout) == book.lines()
    assert book.run("report", "-o", page).status == book.run("pin").status == 0
    assert "Mary Jo takes over Bo" in page.read_text(encoding="utf-8")
    assert book.run("check", "--require", "pinned").status == 0
