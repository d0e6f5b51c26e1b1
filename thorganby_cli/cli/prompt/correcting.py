"""Corrections at the prompt: pick an entry, say what becomes of it, see the effect, and agree to it."""

from contextlib import suppress
from math import inf

import typer
from msgspec.structs import replace

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import agrees, ask, ring_bell
from thorganby_cli.cli.prompt.picker import Row, pick_row
from thorganby_cli.cli.refusals import errors_text
from thorganby_cli.corrections import operations, undoing
from thorganby_cli.corrections.edits import LineEdit, Options
from thorganby_cli.corrections.listing import MadeEntry, made_entries
from thorganby_cli.corrections.operations import AS_PLAYED, CannotUndo, Correction, rules_edit
from thorganby_cli.corrections.rejudging import Effects
from thorganby_cli.corrections.text import RENUMBERED, correction_text, step_text
from thorganby_cli.engine.abbreviations import read_text, split_list
from thorganby_cli.engine.diagnostics import CannotRun, Refusal, SetRule
from thorganby_cli.engine.state import Player
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Heading, styled, text_table, wrapped
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.scorekeeping.echo import at_the_prompt
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.logbook import write_over

_CHANGE, _STRIKE, _INSERT, _ALLOW = "change it", "strike it out", "put one before it", "allow it"


class CorrectionDialogue:
    """One correction, of the record as it was when the correction began.

    Each method that may write returns the record as it then is.
    """

    def __init__(self, path: str, data: bytes, secrets: bool | None = None) -> None:
        self._path, self._secrets = path, secrets
        self._data = data
        self._edits: list[LineEdit] = []
        self._options = Options()

    def rename(self, words: list[str]) -> bytes:
        try:
            correction = self._renaming(words)
        except EntryRefused as refused:
            found = refused.diagnostic
            raise Refusal(found.code, found.message, help=found.remedies) from None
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

    def fix(self, words: list[str]) -> bytes:
        """Correct the entry that is picked from the list. The words narrow that list."""
        self._add_edits(" ".join(words))
        if not self._edits:
            return self._finish(None)
        self._options = Options(ask("Why (Enter for none)") or "corrected at the table")
        return self._finish(self._ask_to_agree(asks_to_reaim=True))

    def offer(self, edits: list[LineEdit], why: str) -> bytes:
        """Offer edits that are known to need no re-aiming."""
        self._edits, self._options = edits, Options(why)
        return self._finish(self._ask_to_agree() if edits else None)

    def make_edit(self, edit: LineEdit) -> bytes:
        """Make one change, and ask first only if that alters what followed it."""
        why = "entered again" if edit.action == "with" else "entered late"
        self._edits, self._options = [edit], Options(why)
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
                case "a":
                    self._options = replace(self._options, allow_later=True)
                case "m":
                    with suppress(KeyboardInterrupt, typer.Abort):  # the edits so far are kept
                        self._add_edits("", correction.effects)
            correction = self._work_out()
            if letter == "a" and correction and not correction.effects.broken:
                return correction  # its effect is the one that was just shown
        return None

    def _work_out(self) -> Correction | None:
        """Work out the correction, asking again for any entry that is refused. An empty answer gives up."""
        while True:
            try:
                return operations.correct(self._data, self._path, self._edits, self._options)
            except EntryRefused as refused:
                ring_bell()
                width = output.width()
                output.show(at_the_prompt(self._path, refused.diagnostic, refused.entry, width))
                if not (entry := ask("Mend the entry (Ctrl-C gives up)", default=refused.entry)):
                    return None
                self._edits = [
                    replace(edit, entry=entry) if edit.entry == refused.entry else edit
                    for edit in self._edits
                ]

    def _add_edits(self, typed: str, so_far: Effects | None = None) -> None:
        """Ask which entry, and what becomes of it. The list opens on the first that has an error."""
        replay = Replay(self._data, self._path)
        made = made_entries(replay, self._secrets)[::-1]
        if not made:
            raise CannotRun("the record has no entry to correct")
        failing = [found.line for found in (so_far.broken if so_far else replay.errors)]
        start = next((at for at, each in enumerate(made) if failing and failing[0] in each.all_numbers), 0)
        rows = [entry_row(each, failing) for each in made]
        heading = "The entries, newest first. Typing narrows them: r2, an initial, or any word."
        entry = made[pick_row(heading, "Which entry: ", rows, start, typed)]
        breaches = entry.breaches
        if so_far:
            breaches = sorted({found.line for found in so_far.waivable} & set(entry.all_numbers))
        edits = self._ask_what_becomes_of(entry, breaches, is_latest=entry is made[0])
        if any(edit.action != "before" for edit in edits):  # a second edit of an entry replaces the first
            self._edits = [
                old for old in self._edits if old.number not in entry.all_numbers or old.action == "before"
            ]
        self._edits += edits

    def _ask_what_becomes_of(self, entry: MadeEntry, breaches: list[int], is_latest: bool) -> list[LineEdit]:
        output.show(styled(Heading, wrapped(entry_row(entry, []).text.strip(), output.width(), hang="   ")))
        actions = [_CHANGE] if entry.is_header else [_CHANGE, _STRIKE, _INSERT]
        actions += [_ALLOW] if breaches else []
        action = actions[pick_row("What becomes of it?", "Action: ", [Row(each) for each in actions])]
        if action == _STRIKE:
            return entry.struck_out(is_latest)
        if action == _ALLOW:
            return [LineEdit(number, "allow") for number in breaches]
        if action == _CHANGE:
            text = ask("It should be", default=entry.as_typed())
            return entry.replaced_by(text) if text else []
        if not (text := ask("The entry before it")):
            return []
        # A forgotten entry may belong before the production or the round's end that this entry wrote.
        places = [entry.numbers[0], *reversed(entry.leading)]
        return [min((LineEdit(number, "before", text) for number in places), key=self._lines_broken_by)]

    def _lines_broken_by(self, edit: LineEdit) -> float:
        try:
            correction = operations.correct(self._data, self._path, [*self._edits, edit], self._options)
        except EntryRefused:
            return inf
        return len(correction.effects.broken)


def entry_row(entry: MadeEntry, failing: list[int]) -> Row:
    round = f"r{entry.round}" if entry.round else ""
    mark = "error: " if set(failing) & set(entry.all_numbers) else ""
    labels = {round, entry.player[:1].casefold(), entry.player.casefold(), *map(str, entry.all_numbers)}
    return Row(f"{entry.numbers[0]:>3} {round:<3} {mark}{entry.sentence}", frozenset(labels))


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
        choices["a"] = "allow the later lines"
    choices |= {"m": "mend another entry as well", "n": "change nothing"}
    output.show(text_table([[*choice] for choice in choices.items()], output.width(), indent="   "))
    while True:
        typed = ask("/".join(choices)).lower()
        # Only the letter itself will do, since the game's next entry may be typed here by mistake.
        if (letter := {"": "y", "yes": "y", "no": "n"}.get(typed, typed)) in choices:
            return letter
        output.show([f"The correction is still open: type {listed(choices, 'or')}."])
