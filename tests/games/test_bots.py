"""How well the bots play, what they may know, and what they do under rules that cannot be played out."""

import pytest

from tests.helpers import numbered
from tests.random_games import random_matchup
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.little_town.bots import dealer as town_dealer
from thorganby_cli.games.thorganby.bots import dealer as thorganby_dealer
from thorganby_cli.referee.replay import Replay
from thorganby_cli.simulation import bot_games
from thorganby_cli.simulation.bot_games import Matchup, play, record_of

every_game = pytest.mark.parametrize("game", GAMES)
every_bot = pytest.mark.parametrize("bot", ["random", "sensible"])
HUGE = 1_000_000


def matchup(game, *bots, changes=None):
    return Matchup(
        game=game, edition=game_named(game).editions[0], changes=changes or {}, bots=list(bots), seed=1
    )


@every_game
def test_the_random_bot_makes_every_type_of_move(game):
    action = {"custom": {"tip": {"text": "Gain a point.", "when": "action", "gain": {"vp": 1}}}}
    optional = {
        "thorganby": action | {"redirect_lost": True, "objectives": {"any": {"vp": 1}}},
        "little-town": action,
    }.get(game)
    missing = {move.line_type for move in game_named(game).moves}
    for number in range(1000):
        missing -= {
            type(line)
            for _, line in numbered(play(matchup(game, "random", "random", changes=optional), number).played)
        }
        if not missing:
            break
    assert not missing


@every_game
@pytest.mark.parametrize("bots", [("sensible", "random"), ("random", "sensible")])
def test_the_sensible_bot_beats_the_random_one(game, bots):
    winners = [play(matchup(game, *bots), number).position.winners() for number in range(20)]
    assert winners.count([f"Sensible{bots.index('sensible') + 1}"]) >= 18


def test_the_sensible_bot_builds_houses_carts_goods_and_makes_advanced_ones():
    games = [play(matchup("thorganby", "sensible", "sensible"), number) for number in range(3)]
    players = [player for game in games for player in game.position.players()]
    assert all(player.items["houses"] for player in players)
    assert any(player.items["advanced"] for player in players)
    assert all(any(getattr(line, "to", "") == "home" for _, line in numbered(game.played)) for game in games)


def test_the_sensible_bot_carts_in_what_storage_cannot_hold_of_a_house():
    # 13 goods do not fit in 12 spaces, and 2 settlers cannot both produce and build.
    dearer = matchup(
        "thorganby", "sensible", "sensible", changes={"house": {"cost": {"logs": 7, "grain": 6}}}
    )
    houses = [player.houses for number in range(5) for player in play(dearer, number).state.players]
    assert max(houses) >= 3


def test_the_sensible_bot_builds_no_house_that_only_costs_points():
    changes = {"scoring": {"house": -50}}
    game = play(matchup("thorganby", "sensible", "sensible", changes=changes), 1)
    assert [player.houses for player in game.state.players] == [0, 0]


def test_every_plan_is_written_before_any_is_revealed(monkeypatch):
    bot = "sensible"
    plan, revealed = thorganby_dealer.SensibleBot.plan, []

    def watched(self):
        revealed.append([player.plan for player in self.state.players if player.plan is not None])
        return plan(self)

    monkeypatch.setattr(thorganby_dealer.SensibleBot, "plan", watched)
    rounds = play(matchup("thorganby", bot, bot, bot), 1).state.round
    assert revealed == [[]] * 3 * rounds


class Secret:
    """Any use of it fails, beyond passing it on."""

    def __bool__(self):
        raise AssertionError("a bot looked at a secret")

    def __eq__(self, other):
        return bool(self)


def test_the_sensible_bot_plays_the_same_with_other_hands_and_discards_hidden(monkeypatch):
    bot = "sensible"
    matchups = [
        matchup("little-town", bot, bot, bot),
        *(random_matchup("little-town", n, [bot]) for n in range(8)),
    ]
    in_the_open = [record_of(play(each, 1)) for each in matchups]
    asked = set()

    def blindfolded(choose):
        def choice(self, *args):
            if any(isinstance(player.known, Secret) for player in self.state.players):
                return choose(self, *args)
            asked.add(choose.__name__)
            state, player = args[:2] if choose.__name__ == "__init__" else (self.state, self.player)
            with monkeypatch.context() as hidden:
                hidden.setattr(state, "discarded", Secret())
                for other in state.players:
                    if other is not player:
                        hidden.setattr(other, "known", Secret())
                return choose(self, *args)

        return choice

    class Blind(town_dealer.SensibleBot):
        def __init__(self, state, player, *args):
            self.state = state
            blindfolded(super().__init__.__func__)(self, state, player, *args)

    for name in ("goal_to_swap", "turn", "residence", "meal"):
        setattr(Blind, name, blindfolded(getattr(Blind, name)))
    monkeypatch.setattr(town_dealer, "SensibleBot", Blind)
    assert [record_of(play(each, 1)) for each in matchups] == in_the_open
    assert len(asked) == 5


@every_bot
def test_the_order_of_the_deck_changes_nothing_until_a_goal_is_drawn(bot, monkeypatch):
    def until_a_draw(number):
        lines = [line for _, line in numbered(play(matchup("little-town", bot, bot), number).played)]
        return lines[: next((at for at, line in enumerate(lines) if hasattr(line, "draw")), None)]

    before, lines = [until_a_draw(number) for number in range(5)], town_dealer.LittleTownDealer.lines

    def with_the_deck_reversed(self, *args):
        self._deck.reverse()
        return lines(self, *args)

    monkeypatch.setattr(town_dealer.LittleTownDealer, "lines", with_the_deck_reversed)
    assert [until_a_draw(number) for number in range(5)] == before
    assert any(before)


def shed(**values):
    return {"buildings": {"logging-shed": values, "farm": values}}


ENDINGS = {
    "no eras": ("thorganby", {"eras": []}, None),
    "no settlers": ("thorganby", {"settlers": {"tent": 0}, "starting_buildings": {"min": 0, "max": 0}}, None),
    "no storage": ("thorganby", {"storage": {"spaces": 0}, "carts": {"count": 0}}, None),
    "only buildings": ("thorganby", {"eras": [{"buildings": {"smithy": 3}}]}, None),
    "huge carts": ("thorganby", {"carts": {"capacity": HUGE, "speed": HUGE}, **shed(batches=HUGE)}, None),
    "huge crews": ("thorganby", {"settlers": {"tent": HUGE, "max": HUGE}, **shed(settlers=HUGE)}, None),
    "no place for terrain": ("thorganby", {"touch_sides": 18}, "no place that touches"),
    "endless piles": ("thorganby", {"eras": [{"buildings": {"mine": HUGE}}]}, "200 rounds"),
    "endless discards": ("thorganby", shed(batches=HUGE, makes={"logs": HUGE}), "2000 lines"),
    "no grass": ("little-town", {"boards": {"A": ["FM"], "B": ["L"]}}, "no free square"),
    "little grass": ("little-town", {"boards": {"A": ["F..M"], "B": False}}, "no free square"),
    "no market": ("little-town", {"market_size": 0, "buildings": {"wheat-field": False}}, None),
    "no deck": ("little-town", {"setup": {"2": {"goals": 8, "houses": 0, "coins": 1000}}}, None),
    "empty supply": ("little-town", {"supply": "limited", "stock": {}}, None),
}


@every_bot
@pytest.mark.parametrize(("game", "changes", "why"), ENDINGS.values(), ids=ENDINGS)
def test_strange_rules_give_a_legal_record_that_ends_honestly(bot, game, changes, why, monkeypatch):
    monkeypatch.setattr(bot_games, "MOST_LINES", 2000)
    referee = play(matchup(game, bot, bot, changes=changes), 1)
    replay = Replay(record_of(referee))
    assert (replay.diagnostics, replay.status) == ([], "stopped" if why else "finished")
    assert why is None or why in referee.latest.line.why


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        ("thorganby", {"starting_buildings": {"min": 5, "max": 5}}, "room for 4 basic buildings"),
        ("thorganby", {"boards": {"standard": False}}, "no player board"),
        ("little-town", {"boards": {"A": False, "B": False}}, "no board"),
        ("little-town", {"market_size": 25}, "have 24 buildings to deal"),
        ("little-town", {"setup": {"2": {"goals": 9}}}, "deals 18 in all, and these rules have 17 goals"),
    ],
)
def test_a_setup_that_cannot_be_made_is_a_clear_error(game, changes, message):
    with pytest.raises(CannotRun, match=message):
        play(matchup(game, "random", "sensible", changes=changes), 1)
