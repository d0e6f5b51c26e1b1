"""Random games that are played from `Game.legal_moves` alone. Everything follows from the seed."""

from functools import cache
from random import Random
from typing import NamedTuple

from tests.random_games import random_matchup
from thorganby_cli import Game
from thorganby_cli.games import game_named
from thorganby_cli.rulesets.values import rules_for

SEEDS = range(12)
_MOST_STEPS = 2000
# A terrain tile of any shape has thousands of places, so only seed 0 has every shape and every era.
_SMALLER = {
    "thorganby": {
        "terrain_shapes": [["A1", "B1", "A2", "B2"]],
        "eras": [
            {"terrain": {"forest": 1, "field": 1}, "buildings": {"logging-shed": 2, "farm": 1, "mine": 1}}
        ],
    }
}


class Step(NamedTuple):
    """A copy of the game, its legal moves, and the line that came next. The last step has no line."""

    game: Game
    moves: list
    line: dict | None


def random_header(game, seed):
    """Seed 0 has the default edition as it stands, and the others have random rules."""
    definition, matchup, dice = game_named(game), random_matchup(game, seed), Random(seed)
    edition, changes, count = matchup.edition, _SMALLER.get(game, {}) | matchup.changes, len(matchup.bots)
    if not seed:
        edition, changes, count = definition.editions[0], {}, 2
    players = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"][:count]
    header = {
        "type": "game",
        "format": 2,
        "game": game,
        "edition": edition,
        "players": players,
        "rules": changes,
    }
    rules = rules_for(definition, edition, changes)
    if game == "thorganby" and "standard" not in rules.boards:
        header["boards"] = {player: dice.choice(list(rules.boards)) for player in players}
    if game == "little-town":
        hand = dice.sample(list(rules.goals), rules.setup[str(count)].goals)
        header |= {
            "board": dice.choice(list(rules.boards)),
            "market": dice.sample(rules.tiles, rules.market_size),
        }
        header |= {"goals": {"Ann": hand}} if seed % 2 else {}
    return header


def random_line(game, moves, dice):
    """Each type of move is as likely as another, however many forms it has."""
    kind = dice.choice(sorted({move["type"] for move in moves}))
    line = dice.choice([move for move in moves if move["type"] == kind])
    while dice.random() < 0.8 and (longer := list(game.legal_moves(line))):
        line = dice.choice(longer)
    return line


@cache
def playout(game, seed):
    """The steps of a game that goes on until no move is legal. Tests share them, so must play on copies."""
    played, dice, steps = Game(random_header(game, seed)), Random(seed), []
    while moves := list(played.legal_moves()):
        steps.append(Step(played.copy(), moves, random_line(played, moves, dice)))
        assert played.play(steps[-1].line) == []
        assert len(steps) < _MOST_STEPS
    return [*steps, Step(played, [], None)]


def some_steps(game, share):
    """That share of all steps, and the first few at which each type of move is legal."""
    dice, seen = Random(game), {}
    for seed in SEEDS:
        for step in playout(game, seed):
            types = {move["type"] for move in step.moves} or {"none"}
            if dice.random() < share or any(seen.get(kind, 0) < 2 for kind in types):
                seen.update({kind: seen.get(kind, 0) + 1 for kind in types})
                yield step
