"""`import`: how much longer a game takes if it has typos."""

from random import Random

from tests.planted_mistakes import typed_up, with_typos
from tools.benchmarks.processes import PROGRAM, best, cost

GAMES = range(100, 103)  # with 3, 4 and 2 players


def imports(game, folder):
    def timed(text, status):
        def measure():
            (record := folder / "game.jsonl").unlink(missing_ok=True)
            return cost(PROGRAM, "import", "-", "-o", record, typed=text.encode(), status=status).cpu

        return measure

    ratios = []
    for number in GAMES:
        true = typed_up(game, number, counted=True)
        clean, mistyped = best(3, timed("\n".join(true), 0), timed(with_typos(true, 10, Random(number)), 1))
        ratios.append(mistyped / clean)
    yield "`import`: a game with 10 typos / the same without", max(ratios), "at most", 3
