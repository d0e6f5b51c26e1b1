"""Fuzz the record reader and the referee. pytest does not collect this file.

    pip install atheris
    python -m tests.fuzz.fuzz_record FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

Each new kind of fault is saved in FINDINGS_FOLDER with its traceback, and the run goes on.
"""

import random
import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["thorganby_cli"]):
    from tests.edits import edited
    from tests.invariants import check_any_bytes
    from thorganby_cli.games import GAMES, game_named

    for name in GAMES:
        game_named(name)

_SEED_LINES = 40
_RECORDS = Path(__file__).parents[2] / "records"


def mutate(data, most, seed):
    """Most changes of a byte only break the JSON, so most edits are made to its values."""
    dice = random.Random(seed)
    if dice.random() < 0.3:
        return atheris.Mutate(data, most)
    return edited(data, dice)[:most]


def main():
    findings, corpus = (Path(folder) for folder in sys.argv[1:3])
    findings.mkdir(parents=True, exist_ok=True)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(sorted(_RECORDS.rglob("*.jsonl"))):
        (corpus / f"seed-{number}").write_bytes(b"".join(path.read_bytes().splitlines(True)[:_SEED_LINES]))

    def judge(data):
        try:
            check_any_bytes(data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            path = findings / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}.jsonl"
            if not path.exists():
                path.write_bytes(data)
                path.with_suffix(".txt").write_text(traceback.format_exc(), errors="backslashreplace")

    atheris.Setup([sys.argv[0], *sys.argv[2:], f"-artifact_prefix={findings}/"], judge, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
