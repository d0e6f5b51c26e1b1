"""Corrections at the prompt: pick a line, say what it should be, see the effect, and agree to it."""

import re
from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask
from thorganby_cli.core.diagnostics import CannotRun
from thorganby_cli.core.words import plural
from thorganby_cli.record.source import read_file
from thorganby_cli.record.writer import held
from thorganby_cli.table.corrections import Action, Change, Correction
from thorganby_cli.table.entries import Refused
from thorganby_cli.table.reading import read_player
from thorganby_cli.table.transcript import Transcript
from thorganby_cli.table.writing import entry_for
from thorganby_cli.views.corrections import correction_text
from thorganby_cli.views.entries import refusal_text
from thorganby_cli.views.text import clipped, table

ACTIONS: dict[str, Action] = {"fix": "with", "insert": "before", "void": "void", "allow": "allow"}
_LATEST = 12


class Row(Struct):
    number: int
    round: int
    player: str | None
    entry: str


class Mending:
    def __init__(self, path: str) -> None:
        self._path = path
        self._data = read_file(path)
        self._transcript = Transcript(self._data, path)
        self._rows = list(self._all_rows())

    def _all_rows(self) -> Iterator[Row]:
        if self._transcript.replay.referee:
            referee = self._transcript.replay.referee.fresh()
            for each in self._transcript.lines[1:]:
                yield Row(
                    each.number,
                    each.round,
                    getattr(each.line, "player", None),
                    entry_for(referee.position, each.line),
                )
                referee.play(each.number, each.line)

    def show(self, words: list[str], whole_round: bool = False) -> list[Row]:
        """List the lines of a round (`r3`) and a player; with neither, the latest."""
        rows, referee = self._rows, self._transcript.replay.referee
        for word in words:
            if match := re.fullmatch(r"[rR]([0-9]{1,6})", word):
                rows = [row for row in rows if row.round == int(match[1])]
            elif referee:
                player = read_player(word, referee.state.names)
                rows = rows if whole_round else [row for row in rows if row.player == player]
        if not any(word[1:].isdigit() for word in words):
            rows = rows[-_LATEST:]
        cells = [[str(row.number), f"r{row.round}", clipped(row.entry, output.width())] for row in rows]
        output.show(table(cells, output.width(), right={0}, indent="   ") if rows else ["No line matches."])
        return rows

    def correct(self, action: Action, words: list[str]) -> bool:
        """Returns whether the record was changed."""
        changes = list(filter(None, [self._change(action, words)]))
        why = changes and (ask("Why (Enter for none)") or "corrected at the table")
        options = {"reaim": False, "allow_later": False}
        offered = False
        while changes and why:
            try:
                correction = Correction(self._data, self._path, changes, why, **options)
            except Refused as refused:
                output.show(refusal_text(self._path, refused.entry, refused.diagnostic, output.width()))
                entry = ask("Mend the entry (Ctrl-C gives up)", default=refused.entry)
                changes = [
                    Change(c.number, c.action, entry) if c.entry == refused.entry else c for c in changes
                ]
                if not entry:
                    break
                continue
            if correction.misaimed and not options["reaim"] and not offered:
                offered, count = (
                    True,
                    plural(len(correction.misaimed), "later line names", "later lines name"),
                )
                options["reaim"] = ask(f"{count} the old place. Re-aim? Y/n")[:1].lower() != "n"
                continue
            output.show(correction_text(correction, output.width()))
            match _decide(correction):
                case "y":
                    self._write(correction)
                    return True
                case "r":
                    options["reaim"] = True
                case "l":
                    options["allow_later"] = True
                case "m":
                    changes += filter(None, [self._another(correction)])
                case "n":
                    break
        return False

    def _another(self, correction: Correction) -> Change | None:
        first = f"fix {correction.broken[0].diagnostic.line}" if correction.broken else ""
        verb, *words = ask("Which (fix, insert, void or allow, then the line)", default=first).lstrip(
            "."
        ).split() or [""]
        return self._change(ACTIONS[verb], words) if verb in ACTIONS else None

    def _change(self, action: Action, words: list[str]) -> Change | None:
        number = self._pick(action, words)
        if number is None or action in ("void", "allow"):
            return None if number is None else Change(number, action)
        old = next((row.entry for row in self._rows if row.number == number), "")
        entry = (
            ask(f"Line {number} should be", default=old) if action == "with" else ask(f"Before line {number}")
        )
        return Change(number, action, entry) if entry else None

    def _pick(self, action: Action, words: list[str]) -> int | None:
        typed = " ".join(words)
        if not typed.isdigit():
            # A forgotten line may belong before anyone's, or before the end of the round.
            rows = self.show(words, whole_round=action == "before")
            if len(rows) < 2:
                return rows[0].number if rows else None
            typed = ask("Before which line" if action == "before" else "Which line")
        return int(typed) if re.fullmatch("[0-9]{1,9}", typed) else None

    def _write(self, correction: Correction) -> None:
        with held(self._path) as record:
            if record.data != self._data:  # no lock is held while somebody thinks
                raise CannotRun(
                    "the record changed meanwhile, so nothing was written: make the correction again"
                )
            record.write(correction.data)


def _decide(correction: Correction) -> str:
    """The letter of what to do next, or nothing if the answer was not one."""
    ways = {} if correction.broken else {"y": "write it (or just Enter)"}
    if correction.misaimed and not correction.reaimed:
        ways["r"] = "re-aim the later lines at the new place"
    if any(broken.can_be_waived for broken in correction.broken):
        ways["l"] = "let the later lines stand, with waivers"
    ways |= {"m": "mend another line as well", "n": "change nothing"}
    output.show(table([[*way] for way in ways.items()], output.width(), indent="   "))
    letter = ask("/".join(ways))[:1].lower() or "y"
    return letter if letter in ways else ""
