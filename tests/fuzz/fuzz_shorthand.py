"""Fuzz the shorthand. pytest does not collect this file.

    pip install atheris
    python -m tests.fuzz.fuzz_shorthand FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

The first byte of an input picks a position, and the rest is an entry. It must be refused cleanly, or write
lines that the referee accepts and that shorthand can say again.
"""

import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["thorganby_cli"]):
    from thorganby_cli.cli.prompt.completion import next_words
    from thorganby_cli.games import GAMES, game_named
    from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
    from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter
    from thorganby_cli.scorekeeping.formatting import entries, entry_for
    from thorganby_cli.scorekeeping.offers import alternatives, guidance
    from thorganby_cli.views.entries import Echo

    for name in GAMES:
        game_named(name).shorthand()

_RECORDS = Path(__file__).parents[2] / "records"
_MOST_LINES = 45
_SEEDS = (
    "a = 2lo 3 // b @cart",
    "a adj +lo : why # note",
    "rules rent=2 a.b={c=[1]} : why",
    "stop",
    "= f / a",
)


def positions():
    """A referee at each early line of the tutorials, and the entry that follows it."""
    for path in sorted(_RECORDS.glob("*/tutorial.jsonl")):
        transcript = CanonicalRecord(path.read_bytes(), str(path))
        lines = [each.line for each in transcript.lines[1:_MOST_LINES]]
        for count, line in enumerate(lines):
            referee = transcript.replay.referee.fresh()
            for number, earlier in enumerate(lines[:count]):
                referee.play(number, earlier)
            yield referee, entry_for(referee, line)


def try_entry(referee, text):
    kept = len(referee.played)
    *words, begun = text.split(" ")
    next_words(referee, list(filter(None, words)), begun)
    try:
        lines = enter(referee.copy(), Request(text), kept, Echo(80).watch)
    except EntryRefused as refused:
        alternatives(referee, refused)
        guidance(referee, refused.diagnostic)
        assert len(referee.played) == kept
    else:
        assert list(entries(referee.copy(), lines))


def main():
    findings, corpus = (Path(folder) for folder in sys.argv[1:3])
    findings.mkdir(parents=True, exist_ok=True)
    corpus.mkdir(parents=True, exist_ok=True)
    referees, seeds = zip(*positions(), strict=True)
    for number, entry in enumerate([*seeds, *_SEEDS]):
        (corpus / f"seed-{number}").write_bytes(bytes([number]) + entry.encode())

    def judge(data):
        try:
            try_entry(referees[sum(data[:1]) % len(referees)], data[1:].decode(errors="surrogateescape"))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            path = findings / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}.txt"
            if not path.exists():
                path.write_text(f"{data!r}\n{traceback.format_exc()}", errors="backslashreplace")

    atheris.Setup([sys.argv[0], *sys.argv[2:]], judge)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
