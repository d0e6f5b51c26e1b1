"""`import`: how often three planted mistakes give three diagnostics, and how its time grows."""

from random import Random

from tests.benchmarks import material
from tests.benchmarks.processes import PROGRAM, best, cost
from tests.helpers import run
from tests.planted_mistakes import faults, three_mistakes, typed_up

GAMES = range(100, 150)  # the rules for going on after a fault were worked out on the first 40
STYLES = {
    "a count in each round": {"counted": True},
    "no counts": {"counted": False},
    "no counts, turns unnamed": {"counted": False, "named": False},
}


def imports(game, folder):
    for style, options in STYLES.items():
        exact = spurious = 0
        for number in GAMES:
            true = typed_up(game, number, **options)
            mistakes = three_mistakes(true, Random(f"{game}/{style}/{number}"))
            found = faults(true, {each.index: each.entries for each in mistakes})
            wanted = sorted(each.alone[0] for each in mistakes)
            exact += found == wanted
            spurious += bool({*found} - {*wanted})
        yield f"`import`, {style}: % with just the three faults", 100 * exact / len(GAMES), "", None
        yield f"`import`, {style}: % with a fault that only follows", 100 * spurious / len(GAMES), "", None

    def timed(rounds):
        typed = run("export", "-", "--shorthand", stdin=material.long_record(game, rounds)).stdout.encode()

        def measure():
            (folder / "game.jsonl").unlink(missing_ok=True)
            return cost(PROGRAM, "import", "-", "-o", folder / "game.jsonl", typed=typed).cpu

        return measure

    once, tenfold = best(3, timed(100), timed(1000))
    yield "`import`: time for 10 times the entries", tenfold / once, "at most", 11
