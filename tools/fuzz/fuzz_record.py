"""Fuzz the record reader and the referee. pytest does not collect this file.

pip install atheris
python -m tools.fuzz.fuzz_record FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600
"""

import random

import atheris

from tests.edits import edited
from tests.invariants import check_any_bytes
from tools.fuzz.running import RECORDS, fuzz

_SEED_LINES = 40


def mutate(data, most, seed):
    """Most changes of a byte only break the JSON, so most edits are made to its values."""
    dice = random.Random(seed)
    if dice.random() < 0.3:
        return atheris.Mutate(data, most)
    return edited(data, dice)[:most]


if __name__ == "__main__":
    paths = sorted(RECORDS.rglob("*.jsonl"))
    fuzz(check_any_bytes, (b"".join(p.read_bytes().splitlines(True)[:_SEED_LINES]) for p in paths), mutate)
