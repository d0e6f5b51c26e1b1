"""Rules with planted flaws, and how often `simulate` names them: `python -m tests.planted_flaws [RUNS]`."""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.helpers import run

_SHORT = 'game = "thorganby"\nedition = "0.1-b"\n'
_FOUR_BUILDINGS = "eras = [{ buildings = { sawmill = 1, mill = 1, joinery = 1, grange = 1 } }]\n"


class Planted(NamedTuple):
    rules: str
    flaws: set[tuple[str, str]]
    """The question and the subject of each answer that should be clear."""


BUILDINGS = Planted(
    _SHORT + _FOUR_BUILDINGS + "buildings.sawmill.vp = 15\nbuildings.mill.cost = { tools = 9 }\n",
    {("too-strong", "sawmill"), ("unused", "mill")},
)
SEAT = Planted(_SHORT + _FOUR_BUILDINGS + "seats = [{}, { vp = 10 }]\n", {("seat", "seat 2")})
TOWN = Planted(
    'game = "little-town"\nbuildings.well.vp = 15\nbuildings.bakery.cost = { stone = 99 }\n',
    {("too-strong", "well"), ("unused", "bakery")},
)
# The only tile is terrain, on which nothing is built. Random bots then win by luck, in any seat.
ALIKE = Planted(_SHORT + "eras = [{ terrain = { forest = 1 } }]\nscoring.raw = 1\n", set())


def clear_answers(planted: Planted, folder: Path, *flags: object) -> set[tuple[str, str]]:
    path = folder / "planted.toml"
    path.write_text(planted.rules, encoding="utf-8")
    answers = run("simulate", "--rules", path, "--jobs", 1, "--json", *flags).json["answers"]
    return {(each["question"], each["subject"]) for each in answers if each["clear"]}


def main(runs: int = 10) -> None:
    seeds = range(1, runs + 1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for planted in (BUILDINGS, SEAT, TOWN):
            named = Counter(each for seed in seeds for each in clear_answers(planted, folder, "--seed", seed))
            for flaw in sorted(planted.flaws):
                print(f"{': '.join(flaw)} is named in {named[flaw]} of {runs} runs", flush=True)
        for players in (2, 4):
            flags = ("--bots", "random", "--players", players)
            found = (clear_answers(ALIKE, folder, "--seed", seed, *flags) for seed in seeds)
            alarms = sum(any(question == "seat" for question, _ in clear) for clear in found)
            print(f"one of {players} like seats is named in {alarms} of {runs} runs", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
