"""Correcting players' names. Each line that has one is struck out and written again."""

from contextlib import suppress
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import Expect, Line
from thorganby_cli.engine.names import Names, chosen, fold
from thorganby_cli.engine.parts import renamed
from thorganby_cli.engine.words import quoted
from thorganby_cli.record.header import name_fault
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.trail import Mark, Trail
from thorganby_cli.referee.diagnosis import diagnose_in
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.correcting.corrections import Correction, LineEdit
from thorganby_cli.scorekeeping.correcting.undoing import sound_header, without_redo
from thorganby_cli.scorekeeping.entries import EntryRefused


class _AnySpelling(dict[str, str]):
    """A line that comes after an error has no canonical form, so its names are as they were typed."""

    def get(self, typed: Any, default: Any = None) -> Any:
        return next((new for old, new in self.items() if fold(old) == fold(typed or "")), default)


class Renaming(Correction):
    def __init__(
        self, data: bytes, file: str, names: dict[str, str], why: str, reverts: Mark | None = None
    ) -> None:
        self._first = sound_header(Replay(data, file))
        self.renames = _AnySpelling(names)
        _refuse_clashes(self._first, names)
        super().__init__(data, file, [], why, reverts=reverts)

    def _prepared(self, data: bytes, trail: Trail, changes: list[LineEdit]) -> tuple[bytes, list[LineEdit]]:
        return without_redo(data), changes  # an undone entry would come back with the old names

    def _keep_header(self, number: int) -> None:
        first = self._first
        if number == first.header_number:
            old = first.canonical_header()
            header = renamed(old, self.renames)
            self._referee = Referee(first.game, header, number, keep_going=True)
            if header != old:
                self._replace(number, header)

    def _reworked(self, referee: Referee, number: int, line: Line) -> list[Line]:
        old = replace(self._old.get(number, line), meta=line.meta)
        new = renamed(old, self.renames)
        if isinstance(new, Expect) and new.refused:
            with suppress(Refusal):  # a line that cannot be read is refused under any name
                inner = reader_for(referee.game).from_fields(new.refused)
                if (other := renamed(inner, self.renames)) != inner:
                    new = replace(new, refused=to_builtins(other))
        return [line if new == old else new]


def read_renames(pairs: list[str], known: Names) -> dict[str, str]:
    """The new name for each player, from texts such as `Bo=Bob`."""
    names: dict[str, str] = {}
    for pair in pairs:
        if "=" not in pair:
            raise CannotRun(f"{quoted(pair)} is not OLD=NEW")
        splits = [(pair[:at], pair[at + 1 :]) for at, sign in enumerate(pair) if sign == "="]
        typed, new = next((split for split in splits if known.matches(split[0])), splits[0])
        if (old := chosen(known, typed)) in names:
            raise CannotRun(f"{old} is given two new names")
        if new.strip() == old:
            raise CannotRun(f"{old} has that name already")
        names[old] = new.strip()
    return names


def _refuse_clashes(referee: Referee, names: dict[str, str]) -> None:
    for old, new in names.items():
        others = [names.get(name, name) for name in referee.state.all_names if name != old]
        if fault := name_fault(referee.game, new, others, "bad-header"):
            if any(fold(new) == fold(other) for other in referee.state.all_names if other not in names):
                fault.remedies.append(f"to swap the two, also rename {new}={old}")
            raise EntryRefused(f"{old}={new}", diagnose_in(referee.position, fault, referee.header_number))
