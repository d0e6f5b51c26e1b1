"""What must hold all through every recorded game."""

import msgspec
import pytest

from tests.games.little_town.town import GAME, Town
from tests.helpers import RECORDS
from thorganby_cli.games.little_town.lines import Build, Buy, Declare, Feed, Place
from thorganby_cli.referee.judge import check
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import display_width

FOLDER = RECORDS / "little-town"
GAMES = pytest.mark.parametrize("path", sorted(FOLDER.glob("legal/*.jsonl")), ids=lambda path: path.stem)


def picture(state):
    return GAME.board(state), [
        (dict(p.holds.goods), dict(p.met), GAME.details(state, p)) for p in state.players
    ]


@GAMES
def test_the_options_are_what_the_rules_accept_and_trying_them_changes_nothing(path):
    def watch(referee, played):
        state = referee.state
        if played.number % 5 or state.finished:
            return
        before, options = picture(state), referee.position.options()
        for option in options:
            name, data = option.player, option.data
            if option.type == "place":
                free = [square["at"] for square in data["squares"]]
                assert free == [
                    at for at in state.board.labels if not check(referee.position, Place(name, at))
                ]
                builds = {o.data["building"]: o.data["substitute"] for o in options if o.type == "build"}
                for id_ in state.rules.buildings:
                    assert (not check(referee.position, Build(name, id_, free[0], builds.get(id_, {})))) == (
                        id_ in builds
                    )
            elif option.type == "feed":
                assert not check(referee.position, Feed(name, data["pay"]))
            elif option.type == "buy":
                assert not check(referee.position, Buy(name, {"fish": data["most"]}))
                assert check(referee.position, Buy(name, {"fish": data["most"] + 1}))
            elif option.type == "goal":
                assert data["goals"] == [
                    goal for goal in state.rules.goals if not check(referee.position, Declare(name, goal))
                ]
        assert picture(state) == before

    assert Replay(path.read_bytes(), watch=watch).ok


def test_the_canonical_line_has_ids_and_plain_squares():
    town = Town().own("Ann", "well", "A1").own("Ann", "brewery", "B1").to("Ann")
    town.play(
        "place",
        "ann",
        at="b02",
        use=[{"at": "a1", "give": {"fish": 0}}, {"at": "b1", "substitute": {"WHEAT": 1}}],
    )
    referee = town.referee
    assert msgspec.json.encode(referee.canonical()) == (
        b'{"type":"place","player":"Ann","at":"B2","use":["A1",{"at":"B1","substitute":{"wheat":1}}]}'
    )


def test_the_tutorial_scores_as_worked_out_by_hand():
    replay = Replay((FOLDER / "tutorial.jsonl").read_bytes())
    assert [player.items for player in replay.referee.position.players()] == [
        {"track": -3, "buildings": 4 + 4, "goals": 2 + 3, "coins": 0},
        {"track": 2, "buildings": 3 + 4, "goals": 2, "coins": 1},
    ]
    assert (replay.status, replay.diagnostics) == ("finished", [])


@GAMES
@pytest.mark.parametrize("width", [40, 80])
def test_the_drawing_is_ascii_and_fits(path, width):
    for until in (2, 40, None):
        lines = GAME.text_view().draw(Replay(path.read_bytes(), until=until).referee.state, width)
        assert [line for line in lines if len(line) > width or not line.isascii()] == []


def test_the_drawing_shows_terrain_owners_workers_and_the_market():
    town = Town(boards={"A": ["F.M", ".L."]}).own("Ann", "bakery", "B1").place("Bo", "A2")
    lines = GAME.text_view().draw(town.state, 80)
    assert lines[1:9] == [
        "         A           B           C",
        "   +-----------+-----------+-----------+",
        " 1 |   Y Y Y   |  Bakery   |   /\\^/\\   |",
        "   |  forest   |   [Ann]   |   mount   |",
        "   +-----------+-----------+-----------+",
        " 2 |    @Bo    |   ~~~~~   |           |",
        "   |           |   lake    |           |",
        "   +-----------+-----------+-----------+",
    ]
    spaced = [" ".join(line.split()) for line in lines]
    assert {
        "Barn 4 wood 6 2 wheat -> 5 vp",
        "Bo 1 0 1 0 3 0 4 7",
        "Bakery on B1, 4 vp: 1 wheat -> 4 coins",
    } <= set(spaced)


def test_names_that_look_alike_on_a_square_are_numbered():
    town = Town(players=["Annabel", "Annabelle"]).place("Annabelle", "A1")
    text = "\n".join(GAME.text_view().draw(town.state, 80))
    assert "|  @2   |" in text
    assert "2 is Annabelle" in text


def test_wide_letters_keep_the_grid_straight():
    name = "\u82b1\u5b50\u82b1\u5b50"
    town = Town(players=[name, "Bo"]).own(name, "well", "A1").place(name, "B1")
    assert {
        display_width(line) for line in GAME.text_view().draw(town.state, 80) if line.endswith(("|", "+"))
    } == {76}
