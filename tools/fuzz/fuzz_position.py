"""Fuzz the `position` line. pytest does not collect this file.

    pip install atheris
    python -m tools.fuzz.fuzz_position FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

The first byte of an input picks a game in progress, and the rest is a position to play in it.
"""

import json
import random

from tests.any_position import check_any_position, edited_position, tables
from tools.fuzz.running import fuzz

_TABLES = tables(random_games=10)


def check(data):
    check_any_position(_TABLES[sum(data[:1]) % len(_TABLES)].record, data[1:])


def mutate(data, most, seed):
    dice = random.Random(seed)
    number = sum(data[:1]) % len(_TABLES)
    if dice.random() < 0.2:
        number = dice.choice([n for n, each in enumerate(_TABLES) if each.others is _TABLES[number].others])
    return (bytes([number]) + edited_position(data[1:], _TABLES[number], dice))[:most]


if __name__ == "__main__":
    fuzz(check, (bytes([n]) + json.dumps(each.line).encode() for n, each in enumerate(_TABLES)), mutate)
