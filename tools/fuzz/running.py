"""What the fuzzers share. Each new kind of fault is saved with its traceback, and the run goes on."""

import sys
import traceback
from pathlib import Path

import atheris

RECORDS = Path(__file__).parents[2] / "records"


def fuzz(check, seeds, mutate=None):
    """The command's arguments are a folder for findings, one for the corpus, and libFuzzer's options."""
    findings, corpus = (Path(folder) for folder in sys.argv[1:3])
    findings.mkdir(parents=True, exist_ok=True)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def judge(data):
        try:
            check(data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            path = findings / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}.input"
            if not path.exists():
                path.write_bytes(data)
                path.with_suffix(".txt").write_text(traceback.format_exc(), errors="backslashreplace")

    options = [f"-artifact_prefix={findings}/", "-timeout=60", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], *options], judge, **({"custom_mutator": mutate} if mutate else {}))
    atheris.Fuzz()
