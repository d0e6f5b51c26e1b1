"""Fuzz the shorthand. pytest does not collect this file.

    pip install atheris
    python -m tools.fuzz.fuzz_shorthand FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

The first byte of an input picks a position, and the rest is an entry. It must be refused cleanly, or write
lines that the referee accepts and that shorthand can say again.
"""

from thorganby_cli.cli.prompt.completion import next_words
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.scorekeeping.echo import Echo
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.scorekeeping.offers import alternatives, guidance
from thorganby_cli.shorthand.formatting import entries, entry_for
from thorganby_cli.shorthand.positions import write_position
from tools.fuzz.running import RECORDS, fuzz

_MOST_LINES = 45
_SEEDS = (
    "a = 2lo 3 // b @cart",
    "a adj +lo : why # note",
    "rules rent=2 a.b={c=[1]} : why",
    "stop",
    "a c m13 +2lo c h d 1gr h",
    "= f / a",
)


def positions():
    """A referee at each early line of the tutorials, and the entry that follows it."""
    for path in sorted(RECORDS.glob("*/tutorial.jsonl")):
        transcript = CanonicalRecord(path.read_bytes(), str(path))
        lines = [each.line for each in transcript.lines[1:_MOST_LINES]]
        for count, line in enumerate(lines):
            referee = transcript.replay.referee.fresh()
            for number, earlier in enumerate(lines[:count]):
                referee.play(number, earlier)
            yield referee, entry_for(referee.position, line)


def table_at(referee):
    """The whole table as a `position` in shorthand."""
    return " ".join(write_position(referee.position, position_line(referee.position)))


def try_entry(referee, text):
    kept = len(referee.played)
    *words, begun = text.split(" ")
    next_words(referee, list(filter(None, words)), begun)
    try:
        lines = enter(referee.copy(), Request(text), kept, Echo(80).watch)
    except EntryRefused as refused:
        alternatives(referee.position, refused)
        guidance(referee.position, refused.diagnostic)
        assert len(referee.played) == kept
    else:
        assert list(entries(referee.copy(), lines))


def main():
    referees, seeds = zip(*positions(), strict=True)

    def check(data):
        try_entry(referees[sum(data[:1]) % len(referees)], data[1:].decode(errors="surrogateescape"))

    placed = [bytes([number]) + entry.encode() for number, entry in enumerate([*seeds, *_SEEDS])]
    fuzz(check, placed + [bytes([n]) + table_at(referees[n]).encode() for n in range(0, len(referees), 4)])


if __name__ == "__main__":
    main()
