"""Measure Thorganby's edition 0.1-b against its targets: `python -m tools.first_evening [GAMES [SEED]]`."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from thorganby_cli.cli.runner import ordered_map
from thorganby_cli.engine.events import Transfer
from thorganby_cli.engine.goods import added
from thorganby_cli.games import game_named
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.values import Changes, rules_for
from thorganby_cli.simulation.bot_games import Matchup, play
from thorganby_cli.stats.contract import MeasureKey
from thorganby_cli.stats.observation import Observer

EDITION = "0.1-b"
PLAYERS = (2, 3, 4)
PAID_SEVERAL = ("paid-several", "")
"""A measure of this tool's own: the share of common productions that pay more than one player."""

Figures = dict[MeasureKey, float]


class Target(NamedTuple):
    measure: str
    in_words: str
    values: list[float]
    is_met: Callable[[float], bool]
    format: str = ".1%"

    def cell(self) -> str:
        shown = [(f"{value:{self.format}}", self.is_met(value)) for value in self.values]
        return ", ".join(text if is_met else f"**{text} (missed)**" for text, is_met in shown)


def measurements(matchup: Matchup, number: int) -> dict[MeasureKey, tuple[float, float]]:
    observer, paid = Observer(), defaultdict(set)

    def watch(referee: Referee, played: Played) -> None:
        observer(referee, played)
        for event in played.events:
            if (
                isinstance(event, Transfer)
                and event.kind == "produce"
                and event.target
                and event.target.place
            ):
                paid[played.number, event.target.place].add(event.target.owner)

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


def targets(players: int, games: int, seed: int) -> Iterator[Target]:
    cost = rules_for(game_named("thorganby"), EDITION).house.cost
    usual = figures(players, games, seed, {})
    dearer = figures(players, games, seed, {"house": {"cost": added(cost, {"logs": 1})}})

    def of(measure: str) -> list[float]:
        return [value for (id_, _), value in sorted(usual.items()) if id_ == measure]

    def is_even(share: float) -> bool:
        return round(abs(share - 1 / players), 6) <= 0.06

    yield Target("rounds", "at most 20", of("rounds"), lambda x: x <= 20, ".0f")
    yield Target("games with a discarded tile", "under 10%", of("no-fit"), lambda x: x < 0.1)
    yield Target("common share of production", "25% to 50%", of("common-share"), lambda x: 0.25 <= x <= 0.5)
    several = of(PAID_SEVERAL[0])
    yield Target("common productions that pay several players", "at least 25%", several, lambda x: x >= 0.25)
    for id_ in ("variety", "full-storage"):
        yield Target(f"players who earn the {id_} bonus", "20% to 80%", of(id_), lambda x: 0.2 <= x <= 0.8)
    yield Target("wins, from seat 1 on", "within 6 points of even", of("wins"), is_even)
    boards = ", ".join(board for id_, board in sorted(usual) if id_ == "board-wins")
    yield Target(f"wins: {boards}", "within 6 points of even", of("board-wins"), is_even)
    houses, change = "houses built, when they cost a log more", dearer["houses", ""] / usual["houses", ""] - 1
    yield Target(houses, "down by under a third", [change], lambda x: x > -1 / 3, "+.1%")


def main(games: int = 500, seed: int = 2025) -> None:
    columns = [targets(players, games, seed) for players in PLAYERS]
    rows = ([row[0].measure, row[0].in_words, *map(Target.cell, row)] for row in zip(*columns, strict=True))
    headings = ["Measure", "Target", *(f"{players} bots" for players in PLAYERS)]
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for cells in rows:
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
