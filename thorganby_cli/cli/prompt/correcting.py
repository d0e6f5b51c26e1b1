"""Corrections at the prompt: pick a line, say what it should be, see the effect, and agree to it."""

import re

import typer
from msgspec.structs import replace

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import agrees, ask
from thorganby_cli.engine.abbreviations import read_player, read_text, split_list
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.remedies import SetRule
from thorganby_cli.engine.results import Player
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.record.document import Document
from thorganby_cli.record.writer import locked_record
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.knowledge import secret_lines, told
from thorganby_cli.render.text import Bad, clipped, text_table
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord, NumberedLine
from thorganby_cli.scorekeeping.correcting.corrections import (
    AS_PLAYED,
    Action,
    Correction,
    LineEdit,
    check_line,
    rules_stated,
)
from thorganby_cli.scorekeeping.correcting.renaming import Renaming, read_renames
from thorganby_cli.scorekeeping.correcting.reverting import reversion
from thorganby_cli.scorekeeping.correcting.undoing import NothingToUndo, sound_header
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.shorthand.formatting import entry_for
from thorganby_cli.views.ledger_text import line_in_words
from thorganby_cli.views.scorekeeping.corrections import RENUMBERED, correction_text
from thorganby_cli.views.scorekeeping.entries import at_the_prompt

ACTIONS: dict[str, Action] = {"fix": "with", "insert": "before", "void": "void", "allow": "allow"}
CORRECTIONS = (*ACTIONS, "rename", "revert")
_LATEST = 12
_NUMBER = re.compile("[0-9]{1,9}")
_ROUND = re.compile("[rR]([0-9]{1,6})")


class CorrectionDialogue:
    """One correction, of the record as it was when the correction began."""

    def __init__(self, path: str, data: bytes, secrets: bool | None = None) -> None:
        self._path, self._secrets = path, secrets
        self._data = data
        self._document = Document(upgraded(data).data)
        self._canonical_record = CanonicalRecord(self._data, path)
        self._changes: list[LineEdit] = []
        self._why = ""
        self._reaim = self._allow_later = self._shift_turns = False

    def show(self, words: list[str], whole_round: bool = False) -> list[NumberedLine]:
        """List the lines of a round (`r3`) and a player; without a round, the latest."""
        rows = self._canonical_record.lines[1:]
        referee = self._canonical_record.replay.referee
        width = output.width()
        for word in words:
            if match := _ROUND.fullmatch(word):
                rows = [row for row in rows if row.round == int(match[1])]
            elif referee:
                players = referee.state.seat_holders(read_player(word, referee.state.names))
                rows = [row for row in rows if whole_round or getattr(row.line, "player", None) in players]
        if not any(map(_ROUND.fullmatch, words)):
            rows = rows[-_LATEST:]
        known = told(self._canonical_record.replay, {row.number: row.line for row in rows}, self._secrets)
        texts = [line_in_words(known[row.number]) for row in rows]
        cells = [
            [str(row.number), f"r{row.round}", clipped(text, width)]
            for row, text in zip(rows, texts, strict=True)
        ]
        output.show(text_table(cells, width, right={0}, indent="   ") if rows else ["No line matches."])
        return rows

    def command(self, name: str, words: list[str]) -> bytes:
        """Returns the record as it then is."""
        if name in ACTIONS:
            return self.correct(ACTIONS[name], words)
        try:
            correction = self._renaming(words) if name == "rename" else self._reversion()
        except EntryRefused as refused:
            found = refused.diagnostic
            raise Refusal(found.code, found.message, help=found.remedies) from None
        except NothingToUndo as nothing:
            raise CannotRun(str(nothing)) from None
        output.show(correction_text(correction, output.width(), self._secrets))
        return self._finish(
            correction if not correction.broken and agrees("Write it", default=True) else None
        )

    def _renaming(self, words: list[str]) -> Correction:
        typed = " ".join(words) or ask("Which name, as OLD=NEW")
        # A comma parts two renames, and so does a space if no name has one.
        pairs = words if words and all("=" in word[1:-1] for word in words) else split_list(typed)
        known = sound_header(self._canonical_record.replay).state.all_names
        if not (names := read_renames([read_text(pair.rstrip(",")) for pair in pairs], known)):
            raise typer.Abort
        return Renaming(self._data, self._path, names, "a name was wrong")

    def _reversion(self) -> Correction:
        correction = reversion(self._data, self._path)
        if correction.broken and all(broken.can_be_waived for broken in correction.broken):
            return reversion(self._data, self._path, allow_later=True)  # the waivers are shown, to agree to
        return correction

    def correct(self, action: Action, words: list[str]) -> bytes:
        """Returns the record as it then is."""
        self._add_change(action, words)
        if self._changes:
            self._why = ask("Why (Enter for none)") or "corrected at the table"
        return self._finish(self._agreed(asks_to_reaim=True) if self._changes else None)

    def offer(self, changes: list[LineEdit], why: str) -> bytes:
        """For changes that are known to need no re-aiming. Returns the record as it then is."""
        self._changes, self._why = changes, why
        return self._finish(self._agreed(asks_to_reaim=False) if changes else None)

    def enter_again(self, change: LineEdit) -> bytes:
        """Replace a line, and ask first only if that alters what followed it. Returns the record."""
        self._changes, self._why = [change], "entered again"
        correction = self._worked_out()
        if correction and (correction.broken or _totals(correction.before) != _totals(correction.after)):
            correction = self._agreed(asks_to_reaim=False)
        return self._finish(correction)

    def _finish(self, correction: Correction | None) -> bytes:
        if not correction:
            output.show(["Nothing was changed."])
            return self._data
        write_over(self._path, self._data, correction.data)
        output.show([f"Written. {RENUMBERED}" if correction.renumbers else "Written."])
        return correction.data

    def state_rule(self, rule: SetRule) -> bytes:
        """Put the rule in the header, asking first only if that breaks a line. Returns the record."""
        self._changes = rules_stated(self._data, self._path, [Assignment(rule.key, rule.value)])
        self._why = AS_PLAYED
        correction = self._worked_out()
        if correction and correction.broken:
            correction = self._agreed(asks_to_reaim=False)
        if not correction:
            raise typer.Abort
        write_over(self._path, self._data, correction.data)
        output.show([f"The header's rules now say that {rule.key} is {rule.value}."])
        return correction.data

    def _agreed(self, asks_to_reaim: bool) -> Correction | None:
        """Show the effect until the scorekeeper takes it, or gives up."""
        correction = self._worked_out()
        if asks_to_reaim and correction and correction.misaimed:
            count = plural(len(correction.misaimed), "later line names", "later lines name")
            self._reaim = agrees(f"{count} the old place. Re-aim", default=True)
            correction = self._worked_out()
        if correction and correction.out_of_step:
            question = "Later turns are now out of step. Pass each to the next player"
            self._shift_turns = agrees(question, default=True)
            correction = self._worked_out()
        while correction:
            output.show(correction_text(correction, output.width(), self._secrets))
            match letter := _decide(correction):
                case "y":
                    return correction
                case "n":
                    return None
                case "r":
                    self._reaim = True
                case "p":
                    self._shift_turns = True
                case "l":
                    self._allow_later = True
                case "m":
                    self._add_another(correction)
            correction = self._worked_out()
            if letter == "l" and correction and not correction.broken:
                return correction  # its effect is the one that was just shown
        return None

    def _worked_out(self) -> Correction | None:
        """An entry that is refused is asked for again. An empty answer gives up."""
        while True:
            try:
                return Correction(
                    self._data,
                    self._path,
                    self._changes,
                    self._why,
                    reaim=self._reaim,
                    shift_turns=self._shift_turns,
                    allow_later=self._allow_later,
                )
            except EntryRefused as refused:
                width = output.width()
                output.show(at_the_prompt(self._path, refused.diagnostic, refused.entry, width))
                if not (entry := ask("Mend the entry (Ctrl-C gives up)", default=refused.entry)):
                    return None
                self._changes = [
                    replace(change, entry=entry) if change.entry == refused.entry else change
                    for change in self._changes
                ]

    def _add_another(self, correction: Correction) -> None:
        """A slip here must not cost the changes that have been typed already."""
        first = f"fix {correction.broken[0].diagnostic.line}" if correction.broken else ""
        words = ask("Which (fix, insert, void or allow, then the line)", default=first).lstrip(".").split()
        try:
            if words and words[0] in ACTIONS:
                self._add_change(ACTIONS[words[0]], words[1:])
        except (CannotRun, Refusal) as error:
            output.show([Bad(str(error))])

    def _add_change(self, action: Action, words: list[str]) -> None:
        """The words are a round and a player to pick from, or a line's number and perhaps its entry."""
        numbered = bool(words and _NUMBER.fullmatch(words[0]))
        number = int(words[0]) if numbered else self._pick(action, words)
        if number is None:
            return
        check_line(self._document, number, action)
        entry = " ".join(words[1:]) if numbered else ""
        if action in ("void", "allow"):
            if entry:
                raise CannotRun(f".{action} takes one line; add others with m, when it asks")
        elif not (entry := entry or self._ask_entry(action, number)):
            return
        if action != "before":  # second thoughts about a line replace the first
            self._changes = [old for old in self._changes if old.number != number or old.action == "before"]
        self._changes.append(LineEdit(number, action, entry))

    def _pick(self, action: Action, words: list[str]) -> int | None:
        # A forgotten line may belong before anyone's, or before the end of the round.
        rows = self.show(words, whole_round=action == "before")
        if len(rows) < 2:
            return rows[0].number if rows else None
        typed = ask("Before which line" if action == "before" else "Which line")
        return int(typed) if _NUMBER.fullmatch(typed) else None

    def _ask_entry(self, action: Action, number: int) -> str:
        if action == "before":
            return ask(f"Before line {number}")
        return ask(f"Line {number} should be", default=self._as_typed(number))

    def _as_typed(self, number: int) -> str:
        """The line in shorthand. The header, and a line from an error on, are given as they stand."""
        if number in secret_lines(self._canonical_record.replay, self._secrets):
            return ""
        if self._canonical_record.replay.referee:
            referee = self._canonical_record.replay.referee.fresh()
            for each in self._canonical_record.lines[1:]:
                if each.number == number:
                    return entry_for(referee.position, each.line)
                referee.play(each.number, each.line)
        text = self._document.text(number).strip()
        return text if text.isprintable() else ""


def _totals(players: list[Player]) -> list[object]:
    return [(player.total, player.holds) for player in players]


def write_over(path: str, shown: bytes, data: bytes) -> None:
    """Replace the record, if it is still as it was shown. No lock is held while somebody thinks."""
    with locked_record(path) as record:
        if record.data != shown:
            raise CannotRun("the record changed meanwhile, so nothing was written: make the correction again")
        record.write(data)


def _decide(correction: Correction) -> str:
    """The letter of what to do next."""
    ways = {} if correction.broken else {"y": "write it (or just Enter)"}
    if correction.misaimed and not correction.reaimed:
        ways["r"] = "re-aim the later lines at the new place"
    if correction.out_of_step and not correction.shifted:
        ways["p"] = "pass each later turn to the next player"
    if any(broken.can_be_waived for broken in correction.broken):
        ways["l"] = "let the later lines stand, with waivers"
    ways |= {"m": "mend another line as well", "n": "change nothing"}
    output.show(text_table([[*way] for way in ways.items()], output.width(), indent="   "))
    while True:
        typed = ask("/".join(ways)).lower()
        # Only the letter itself will do, since the game's next entry may be typed here by mistake.
        if (letter := {"": "y", "yes": "y", "no": "n"}.get(typed, typed)) in ways:
            return letter
        output.show([f"The correction is still open: type {listed(ways, 'or')}."])
