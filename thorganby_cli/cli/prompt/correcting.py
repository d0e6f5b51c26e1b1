"""Corrections at the prompt: pick a line, say what it should be, see the effect, and agree to it."""

import re

import typer
from msgspec.structs import replace

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import agrees, ask
from thorganby_cli.cli.refusals import errors_text
from thorganby_cli.corrections import operations, undoing
from thorganby_cli.corrections.edits import (
    LINE_NUMBER,
    VERBS,
    Action,
    LineEdit,
    Options,
    check_edits,
    read_edit,
)
from thorganby_cli.corrections.operations import AS_PLAYED, CannotUndo, Correction, rules_edit
from thorganby_cli.corrections.text import RENUMBERED, correction_text, step_text
from thorganby_cli.engine.abbreviations import read_player, read_text, split_list
from thorganby_cli.engine.diagnostics import CannotRun, Refusal, SetRule
from thorganby_cli.engine.state import Player
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.record.document import Document
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.knowledge import secret_lines, told
from thorganby_cli.render.text import Bad, clipped, text_table
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.scorekeeping.echo import at_the_prompt
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.exporting import CanonicalRecord, NumberedLine
from thorganby_cli.scorekeeping.logbook import write_over
from thorganby_cli.shorthand.formatting import entry_for
from thorganby_cli.views.ledger_text import line_in_words

CORRECTIONS = (*VERBS, "rename", "revert")
_LATEST = 12
_ROUND = re.compile("[rR]([0-9]{1,6})")


class CorrectionDialogue:
    """One correction, of the record as it was when the correction began.

    Each method that may write returns the record as it then is.
    """

    def __init__(self, path: str, data: bytes, secrets: bool | None = None) -> None:
        self._path, self._secrets = path, secrets
        self._data = data
        self._document = Document(upgraded(data).data)
        self._canonical_record = CanonicalRecord(self._data, path)
        self._edits: list[LineEdit] = []
        self._options = Options()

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
        if name in VERBS:
            return self.correct(name, words)
        try:
            correction = self._renaming(words) if name == "rename" else self._reversion()
        except EntryRefused as refused:
            found = refused.diagnostic
            raise Refusal(found.code, found.message, help=found.remedies) from None
        except CannotUndo as obstacle:
            raise CannotRun(str(obstacle)) from None
        output.show(correction_text(correction, output.width(), self._secrets))
        is_agreed = not correction.effects.broken and agrees("Write it", default=True)
        return self._finish(correction if is_agreed else None)

    def _renaming(self, words: list[str]) -> Correction:
        typed = " ".join(words) or ask("Which name, as OLD=NEW")
        # A comma parts two renames, and so does a space if no name has one.
        pairs = words if words and all("=" in word[1:-1] for word in words) else split_list(typed)
        if not pairs:
            raise typer.Abort
        pairs = [read_text(pair.rstrip(",")) for pair in pairs]
        return operations.rename(self._data, self._path, pairs, "a name was wrong")

    def _reversion(self) -> Correction:
        correction = operations.revert(self._data, self._path, Options())
        if correction.effects.broken and not correction.effects.unplayable:
            # The waivers are shown before the question is asked.
            return operations.revert(self._data, self._path, Options(allow_later=True))
        return correction

    def correct(self, verb: str, words: list[str]) -> bytes:
        self._add_edit(verb, words)
        if not self._edits:
            return self._finish(None)
        self._options = Options(ask("Why (Enter for none)") or "corrected at the table")
        return self._finish(self._ask_to_agree(asks_to_reaim=True))

    def offer(self, edits: list[LineEdit], why: str) -> bytes:
        """Offer edits that are known to need no re-aiming."""
        self._edits, self._options = edits, Options(why)
        return self._finish(self._ask_to_agree() if edits else None)

    def enter_again(self, edit: LineEdit) -> bytes:
        """Replace a line, and ask first only if that alters what followed it."""
        self._edits, self._options = [edit], Options("entered again")
        correction = self._work_out()
        if correction and (
            correction.effects.broken or _totals(correction.before) != _totals(correction.after)
        ):
            correction = self._ask_to_agree()
        return self._finish(correction)

    def _finish(self, correction: Correction | None) -> bytes:
        if not correction:
            output.show(["Nothing was changed."])
            return self._data
        write_over(self._path, self._data, correction.data)
        output.show([f"Written. {RENUMBERED}" if correction.renumbers else "Written."])
        return correction.data

    def state_rule(self, rule: SetRule) -> bytes:
        """Put the rule in the header, asking first only if that breaks a line."""
        self._edits = [rules_edit(self._data, self._path, [Assignment(rule.key, rule.value)])]
        self._options = Options(AS_PLAYED)
        correction = self._work_out()
        if correction and correction.effects.broken:
            correction = self._ask_to_agree()
        if not correction:
            raise typer.Abort
        write_over(self._path, self._data, correction.data)
        output.show([f"The header's rules now say that {rule.key} is {rule.value}."])
        return correction.data

    def _ask_to_agree(self, asks_to_reaim: bool = False) -> Correction | None:
        """Show the effect until the scorekeeper takes it, or gives up."""
        correction = self._work_out()
        if asks_to_reaim and correction and correction.effects.misaimed:
            count = plural(len(correction.effects.misaimed), "later line names", "later lines name")
            reaim = agrees(f"{count} the old place. Re-aim", default=True)
            self._options = replace(self._options, reaim=reaim)
            correction = self._work_out()
        if correction and correction.effects.out_of_step:
            question = "Later turns are now out of step. Pass each to the next player"
            self._options = replace(self._options, shift_turns=agrees(question, default=True))
            correction = self._work_out()
        while correction:
            output.show(correction_text(correction, output.width(), self._secrets))
            match letter := _decide(correction):
                case "y":
                    return correction
                case "n":
                    return None
                case "r":
                    self._options = replace(self._options, reaim=True)
                case "p":
                    self._options = replace(self._options, shift_turns=True)
                case "l":
                    self._options = replace(self._options, allow_later=True)
                case "m":
                    self._add_another(correction)
            correction = self._work_out()
            if letter == "l" and correction and not correction.effects.broken:
                return correction  # its effect is the one that was just shown
        return None

    def _work_out(self) -> Correction | None:
        """Work out the correction, asking again for any entry that is refused. An empty answer gives up."""
        while True:
            try:
                return operations.correct(self._data, self._path, self._edits, self._options)
            except EntryRefused as refused:
                width = output.width()
                output.show(at_the_prompt(self._path, refused.diagnostic, refused.entry, width))
                if not (entry := ask("Mend the entry (Ctrl-C gives up)", default=refused.entry)):
                    return None
                self._edits = [
                    replace(edit, entry=entry) if edit.entry == refused.entry else edit
                    for edit in self._edits
                ]

    def _add_another(self, correction: Correction) -> None:
        """Ask for one more edit. A slip in it does not cost those that have been typed already."""
        broken = correction.effects.broken
        first = f"fix {broken[0].line}" if broken else ""
        words = ask("Which (fix, insert, void or allow, then the line)", default=first).lstrip(".").split()
        try:
            if words and words[0] in VERBS:
                self._add_edit(words[0], words[1:])
        except (CannotRun, Refusal) as error:
            output.show([Bad(str(error))])

    def _add_edit(self, verb: str, words: list[str]) -> None:
        """Add an edit. The words are a round and a player to pick from, or a line's number and any entry."""
        if not (edit := read_edit(" ".join([verb, *words]))):
            if (number := self._pick(VERBS[verb], words)) is None:
                return
            edit = LineEdit(number, VERBS[verb])
        check_edits(self._document, [edit])
        if edit.entry and not edit.takes_an_entry:
            raise CannotRun(f".{verb} takes one line; add others with m, when it asks")
        if edit.takes_an_entry and not edit.entry:
            edit = replace(edit, entry=self._ask_entry(edit.action, edit.number))
            if not edit.entry:
                return
        if edit.action != "before":  # a second edit of a line replaces the first
            self._edits = [old for old in self._edits if old.number != edit.number or old.action == "before"]
        self._edits.append(edit)

    def _pick(self, action: Action, words: list[str]) -> int | None:
        # A forgotten line may belong before anyone's, or before the end of the round.
        rows = self.show(words, whole_round=action == "before")
        if len(rows) < 2:
            return rows[0].number if rows else None
        typed = ask("Before which line" if action == "before" else "Which line")
        return int(typed) if LINE_NUMBER.fullmatch(typed) else None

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


def undo_steps(path: str, data: bytes, steps: int, redo: bool) -> tuple[bytes, list[str]]:
    """Undo or redo as many of the steps as possible, in one write. Returns the record, and what to say."""
    operation = undoing.redo if redo else undoing.undo
    new, said = data, []
    try:
        for _ in range(steps):
            step = operation(new, path)
            new = step.data
            said += step_text(step, path, output.width())
    except CannotUndo as obstacle:
        if obstacle.replay:
            said += errors_text(obstacle.replay)
        said.append(Bad(str(obstacle)))
    except CannotRun as error:
        said.append(Bad(str(error)))
    if new != data:
        write_over(path, data, new)
    return new, said


def _decide(correction: Correction) -> str:
    """Ask what to do next, and return its letter."""
    choices = {} if correction.effects.broken else {"y": "write it (or just Enter)"}
    if correction.needs_reaiming:
        choices["r"] = "re-aim the later lines at the new place"
    if correction.needs_shifting:
        choices["p"] = "pass each later turn to the next player"
    if correction.effects.waivable:
        choices["l"] = "let the later lines stand, with waivers"
    choices |= {"m": "mend another line as well", "n": "change nothing"}
    output.show(text_table([[*choice] for choice in choices.items()], output.width(), indent="   "))
    while True:
        typed = ask("/".join(choices)).lower()
        # Only the letter itself will do, since the game's next entry may be typed here by mistake.
        if (letter := {"": "y", "yes": "y", "no": "n"}.get(typed, typed)) in choices:
            return letter
        output.show([f"The correction is still open: type {listed(choices, 'or')}."])
