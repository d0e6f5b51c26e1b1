"""Fuzz `import` with texts and spreadsheets. pytest does not collect this file.

pip install atheris
python -m tools.fuzz.fuzz_import FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600
"""

import random

import atheris

from tests.any_source import check_any_source, edited_source, sources
from tools.fuzz.running import fuzz

_SEEDS = sources()


def mutate(data, most, seed):
    dice = random.Random(seed)
    return atheris.Mutate(data, most) if dice.random() < 0.25 else edited_source(data, dice)[:most]


if __name__ == "__main__":
    fuzz(check_any_source, _SEEDS, mutate)
