"""Running benchmarks on each game, and printing their figures as a table for docs/measurements.md."""

import platform
import tempfile
from pathlib import Path

from thorganby_cli.cli.runner import cores
from thorganby_cli.games import GAMES, game_named


def print_table(benchmarks):
    """Each benchmark takes a game and an empty folder, and yields rows: name, value, bound and target."""
    titles = [game_named(game).title for game in GAMES]
    print(f"Python {platform.python_version()}, {cores()} cores\n")
    print(f"| Measure | Target | {' | '.join(titles)} |\n|{'---|' * (2 + len(titles))}")
    for benchmark in benchmarks:
        for row in zip(*(_rows(benchmark, game) for game in GAMES), strict=True):
            name, _, bound, _ = row[0]
            targets = " and ".join(dict.fromkeys(str(target) for *_, target in row if target))
            cells = [name, f"{bound} {targets}" if targets else "", *(_cell(*each[1:]) for each in row)]
            print(f"| {' | '.join(cells)} |", flush=True)


def _rows(benchmark, game):
    with tempfile.TemporaryDirectory() as folder:
        return list(benchmark(game, Path(folder)))


def _cell(value, bound, target):
    is_missed = target and (value > target if bound == "at most" else value < target)
    return f"**{value:.2f}, missed**" if is_missed else f"{value:.2f}"
