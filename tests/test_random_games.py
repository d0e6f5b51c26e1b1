"""Under random rules, the bots, `moves` and the referee agree on what is legal."""

from functools import cache
from random import Random

import pytest

from tests.helpers import numbered
from tests.random_games import random_game, random_matchup
from thorganby_cli.engine.goods import covers
from thorganby_cli.engine.lines import type_of
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.reader import encode, reader_for
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.values import flattened, rules_for
from thorganby_cli.simulation.bot_games import record_of

SEEDS = range(30)
every_game = pytest.mark.parametrize("game", GAMES)
played = cache(random_game)


@every_game
def test_every_ruling_and_number_is_varied(game):
    first = game_named(game)
    usual, changed = flattened(rules_for(first, first.editions[0])), set()
    for seed in SEEDS:
        matchup = random_matchup(game, seed)
        values = flattened(rules_for(first, matchup.edition, matchup.changes))
        changed |= {key[0] for key in values if values[key] != usual.get(key)}
    assert {key[0] for key in usual} - changed <= {"name", "terrains", "terrain_colours", "first_game"}


@every_game
def test_every_game_checks_with_the_same_result(game):
    for seed in SEEDS:
        referee = played(game, seed)
        replay = Replay(record_of(referee))
        assert (seed, replay.diagnostics, replay.status) == (seed, [], referee.position.status)
        assert replay.referee.position.players() == referee.position.players()
    assert sum(played(game, seed).state.finished for seed in SEEDS) > 0.8 * len(SEEDS)
    assert {type(line) for seed in SEEDS for _, line in numbered(played(game, seed).played)} >= {
        move.line_type for move in referee.game.moves
    }


def squares(uses):
    return {getattr(use, "at", use) for use in uses}


def sizes(data, line):
    """The spaces that each piece of the line's goods takes."""
    return [data["rules"].goods[good].space for good, count in line.goods.items() for _ in range(count)]


# For each game and type of line: whether an option's data covers the line.
COVERS = {
    "thorganby": {
        "settle": lambda data, line: all(b.at in data["places"][b.building] for b in line.buildings),
        "terrain": lambda data, line: data["terrain"] == line.terrain and line.area in data["examples"],
        "build": lambda data, line: (
            data["building"] == line.building and line.at in data["places"][line.area]
        ),
        "discard-tile": lambda data, line: data["tile"] == line.tile,
        "plan": lambda data, line: (
            covers(data["needs"], {each.to: each.settlers for each in line.send})
            and sum(each.settlers for each in line.send) <= data["settlers"]
        ),
        "redirect": lambda data, line: (
            covers(data["needs"], {each.to: each.settlers for each in line.send})
            and sum(each.settlers for each in line.send) <= data["settlers"]
        ),
        "objective": lambda data, line: line.objective in data["objectives"],
        "produce": lambda data, line: set(line.order) <= set(data["order"]),
        "cart": lambda data, line: data["cart"] == line.cart and line.to in data["to"],
        "load": lambda data, line: (
            data["cart"] == line.cart
            and covers(data["goods"], line.goods)
            and sum(sizes(data, line)) <= data["room"]
        ),
        "unload": lambda data, line: data["cart"] == line.cart and covers(data["goods"], line.goods),
        "discard": lambda data, line: sum(sizes(data, line)) - max(sizes(data, line)) < data["excess"],
    },
    "little-town": {
        "place": lambda data, line: any(
            square["at"] == line.at and squares(line.use) <= set(square["usable"])
            for square in data["squares"]
        ),
        "build": lambda data, line: (
            (data["building"], data["substitute"]) == (line.building, line.substitute)
        ),
        "buy": lambda data, line: sum(line.goods.values()) <= data["most"],
        "activate": lambda data, line: data["at"] == line.at and squares(line.use) <= set(data["usable"]),
        "goal": lambda data, line: line.goal in data["goals"],
    },
}


@every_game
def test_moves_offers_every_line_that_a_bot_plays(game):
    for seed in SEEDS[:15]:
        referee = played(game, seed).fresh()
        for number, line in numbered(played(game, seed).played):
            kind, options = type_of(line), referee.position.options()
            if kind != "stop":
                covered = COVERS[game].get(kind, lambda data, line: True)
                own = [o for o in options if o.type == kind and o.player == getattr(line, "player", o.player)]
                rules = {"rules": referee.state.rules}
                assert any(covered(option.data | rules, line) for option in own), (seed, line)
            referee.play(number, line)


def lines_for(option, options, state):
    """The fields of lines that an option promises to be legal."""
    data, rules = option.data, state.rules
    match option.type:
        case "settle" if data["buildings"] is not None:
            free = {kind: iter(hexes) for kind, hexes in data["places"].items()}
            return [{"buildings": [{"building": kind, "at": next(free[kind])} for kind in data["buildings"]]}]
        case "settle":
            free = {at: kind for kind, hexes in data["places"].items() for at in hexes if isinstance(at, str)}
            return [{"buildings": [{"building": kind, "at": at} for at, kind in free.items()][: data["max"]]}]
        case "terrain":
            return [{"terrain": data["terrain"], "area": a, "at": at} for a, at in data["examples"].items()]
        case "build" if "places" in data:
            places = data["places"].items()
            return [
                {"building": data["building"], "area": a, "at": at} for a, hexes in places for at in hexes
            ]
        case "build":
            free = [square for each in options if each.type == "place" for square in each.data["squares"]]
            tile = {"building": data["building"], "substitute": data["substitute"]}
            return [tile | {"at": square["at"]} for square in free[-1:]]
        case "objective":
            return [{"objective": id_} for id_ in data["objectives"]]
        case "plan" | "redirect":
            needs = data["needs"].items()
            return [{"send": [{"to": to, "settlers": min(n, data["settlers"])}]} for to, n in needs]
        case "cart":
            return [{"cart": data["cart"], "to": to} for to in data["to"]]
        case "load":
            spaces = {good: rules.goods[good].space for good in data["goods"]}
            most = {
                good: min(n, data["room"] // spaces[good]) if spaces[good] else n
                for good, n in data["goods"].items()
            }
            return [{"cart": data["cart"], "goods": {good: n}} for good, n in most.items() if n]
        case "place":
            return [{"at": square["at"]} for square in data["squares"]]
        case "buy":
            return [{"goods": {"wood": data["most"]}}]
        case "goal":
            return [{"goal": goal} for goal in data["goals"]]
        case "custom" if data["rule"] == "gift":
            return [{"rule": "gift", "gain": {good: 1}} for good in state.game.goods(rules)][:1]
        case "custom":
            return [] if "any" in data["pay"] | data["gain"] else [{"rule": data["rule"]}]
        case "discard":
            return []  # it does not say what is held; the bots' own discards cover it
    return [{key: data[key] for key in ("tile", "order", "cart", "goods", "at", "pay") if key in data}]


@every_game
def test_the_referee_accepts_what_moves_offers(game):
    dice, accepted = Random(game), set()
    for seed in SEEDS:
        whole = played(game, seed)
        referee, read = whole.fresh(), reader_for(whole.game).read
        for kept, (number, line) in enumerate(numbered(whole.played)):
            options = referee.position.options() if kept < 100 else []
            for option in options:
                if (option.type not in accepted or dice.random() < 0.01) and (
                    some := lines_for(option, options, referee.state)
                ):
                    player = {} if option.type in ("produce", "end-round") else {"player": option.player}
                    referee.copy().play(
                        number, read(encode({"type": option.type, **player, **dice.choice(some)}))
                    )
                    accepted.add(option.type)
            referee.play(number, line)
    assert accepted == {type_of(move.line_type) for move in whole.game.moves} - {"discard"}
