"""What must hold of any bytes given to `import`. The seeded tests and the fuzzer both check it."""

import re
from functools import cache

from tests.helpers import RECORDS, ROOT, run
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.importing.importer import import_game
from thorganby_cli.record.source import as_utf8
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.diagnostics import diagnostics_text

_WORD = re.compile(rb"[\w/+-]+|[^\w\s]")
_ODD = (
    *'-\u2014\u2022?.:=#",;\t\n/0',
    *("", "1.", "9999999"),
    *("\nRound 2\n", "\nRound 3\n", "\nSetup\n", "\na leave\n", "\nb leave to Cy\n", "\nstop\n", "\na ?\n"),
    *("\nposition round 2\n", "\nposition finished\n", "\nround,player,entry\n", "allow:cannot-pay"),
)


@cache
def sources():
    """Texts and spreadsheets of both games. A spreadsheet is known by its headings."""
    examples = [(ROOT / "examples" / name).read_bytes() for name in ("phone-notes.txt", "scoresheet.csv")]
    texts = [run("export", path, "--shorthand").stdout for path in sorted(RECORDS.glob("*/tutorial.jsonl"))]
    texts += ["".join(text.splitlines(True)[:count]) for text in texts for count in (6, 12)]
    texts += [
        "Thorganby 0.1-a: Ann, Bo\nRound 4\nposition round 4 / a home lo d4 fa d5 / a holds 3lo\n"
        "Bo: ?\nAnn: hd4\n",
        "Little Town\nPlayers: Ann, Bo\nBoard: A\nMarket: unknown\nposition finished / a buildings well\n",
    ]
    spreadsheets = [
        text.replace("\n", "\n;;").replace(";;", "round;player;entry\n;;", 1) for text in texts[:-1]
    ]
    return examples + [each.encode() for each in texts + spreadsheets]


def edited_source(data, dice):
    """The source with a word replaced, or a line left out, moved or repeated."""
    if dice.random() < 0.7 and (words := list(_WORD.finditer(data))):
        old, known = dice.choice(words), _WORD.findall(dice.choice([data, *sources()]))
        new = dice.choice(known) if dice.random() < 0.6 else dice.choice(_ODD).encode()
        return data[: dice.choice(old.span())] + new + data[old.end() :]
    lines = data.split(b"\n")
    line = lines.pop(at := dice.randrange(len(lines)))
    for _ in range(dice.randrange(3)):
        lines.insert(max(0, at + dice.randint(-3, 3)), line)
    return b"\n".join(lines)


def check_any_source(data):
    """A source gives faults on its own lines, or a record that holds. `gaps` gives one if it is read."""
    try:
        strict = import_game(data, "source", {})
    except CannotRun:
        return False
    lenient = import_game(data, "source", {}, gaps=True)
    for imported in (strict, lenient):
        assert bool(imported.record) != bool(imported.errors)
        assert not imported.record or Replay(imported.record).ok
        assert all(0 <= each.line <= len(as_utf8(data).splitlines()) + 1 for each in imported.diagnostics)
        diagnostics_text("source", data, imported.diagnostics, 80)
    assert lenient.record or not strict.is_read
    assert strict.record in (b"", lenient.record)
    return bool(strict.record)
