"""Measure Thorganby's edition 0.1-b against its targets: `python -m tools.first_evening [GAMES [SEED]]`."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from thorganby_cli.analysis.simulation.bot_games import Matchup, play
from thorganby_cli.analysis.statistics.observation import Observer
from thorganby_cli.cli.parallel import ordered_map
from thorganby_cli.engine.effects import Transfer
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.measures import MeasureKey
from thorganby_cli.games import game_named
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.merging import Changes, rules_for

EDITION = "0.1-b"
PLAYERS = (2, 3, 4)
PAID_SEVERAL = ("paid-several", "")

Figures = dict[MeasureKey, float]
Row = tuple[str, str, list[float], str, Callable[[float], bool]]
"""The measure, its target in words, its values, their format, and the test of each."""


def measurements(matchup: Matchup, number: int) -> dict[MeasureKey, tuple[float, float]]:
    observer, paid = Observer(), defaultdict(set)

    def watch(referee: Referee, at: int, line: Line) -> None:
        observer(referee, at, line)
        for effect in referee.effects:
            if (
                isinstance(effect, Transfer)
                and effect.kind == "produce"
                and effect.target
                and effect.target.place
            ):
                paid[at, effect.target.place].add(effect.target.owner)

    found = observer.observation(play(matchup, number, watch)).measurements
    return found | {PAID_SEVERAL: (sum(len(owners) > 1 for owners in paid.values()), len(paid))}


def figures(players: int, games: int, seed: int, changes: Changes) -> Figures:
    matchup = Matchup(
        game="thorganby", edition=EDITION, changes=changes, bots=["sensible"] * players, seed=seed
    )
    parts: Figures = defaultdict(float)
    wholes: Figures = defaultdict(float)
    for game in ordered_map(partial(measurements, matchup), range(1, games + 1)):
        for key, (part, whole) in game.items():
            parts[key] += part
            wholes[key] += whole
    return {key: parts[key] / whole for key, whole in wholes.items() if whole}


def rows(players: int, games: int, seed: int) -> Iterator[Row]:
    cost = rules_for(game_named("thorganby"), EDITION).house.cost
    usual = figures(players, games, seed, {})
    dearer = figures(players, games, seed, {"house": {"cost": added(cost, {"logs": 1})}})

    def of(measure: str) -> list[float]:
        return [value for (id_, _), value in sorted(usual.items()) if id_ == measure]

    def is_even(share: float) -> bool:
        return round(abs(share - 1 / players), 6) <= 0.06

    yield "rounds", "at most 20", of("rounds"), ".0f", lambda x: x <= 20
    yield "games with a discarded tile", "under 10%", of("no-fit"), ".1%", lambda x: x < 0.1
    yield "common share of production", "25% to 50%", of("common-share"), ".1%", lambda x: 0.25 <= x <= 0.5
    several = of(PAID_SEVERAL[0])
    yield "common productions that pay several players", "at least 25%", several, ".1%", lambda x: x >= 0.25
    for measure in ("variety", "full-storage"):
        yield (
            f"players who earn the {measure} bonus",
            "20% to 80%",
            of(measure),
            ".1%",
            lambda x: 0.2 <= x <= 0.8,
        )
    yield "wins, from seat 1 on", "within 6 points of even", of("wins"), ".1%", is_even
    boards = ", ".join(board for id_, board in sorted(usual) if id_ == "board-wins")
    yield f"wins: {boards}", "within 6 points of even", of("board-wins"), ".1%", is_even
    change = [dearer["houses", ""] / usual["houses", ""] - 1]
    yield (
        "houses built, when they cost a log more",
        "down by under a third",
        change,
        "+.1%",
        lambda x: x > -1 / 3,
    )


def main(games: int = 500, seed: int = 2025) -> None:
    print(f"| Measure | Target | {' | '.join(f'{players} bots' for players in PLAYERS)} |")
    print(f"|{'---|' * (2 + len(PLAYERS))}")
    for row in zip(*(rows(players, games, seed) for players in PLAYERS), strict=True):
        cells = [
            ", ".join(
                f"{value:{form}}" if holds(value) else f"**{value:{form}} (missed)**" for value in values
            )
            for _, _, values, form, holds in row
        ]
        print(f"| {row[0][0]} | {row[0][1]} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
