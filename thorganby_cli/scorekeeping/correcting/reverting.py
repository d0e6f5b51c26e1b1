"""Taking back the latest correction."""

from contextlib import suppress

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.trail import Trail
from thorganby_cli.scorekeeping.correcting.corrections import Correction, LineEdit
from thorganby_cli.scorekeeping.correcting.renaming import Renaming
from thorganby_cli.scorekeeping.correcting.undoing import NothingToUndo, without_redo


def reversion(data: bytes, file: str, why: str = "", *, allow_later: bool = False) -> Correction:
    if not (latest := Trail(data).latest):
        raise NothingToUndo("there is no correction to take back")
    why = why or f"reverted: {latest.why}"
    if latest.renames:  # entries made since have the new names too
        return Renaming(data, file, {new: old for old, new in latest.renames.items()}, why, latest)
    return _Reversion(data, file, [], why, allow_later=allow_later, reverts=latest)


class _Reversion(Correction):
    """The lines that the correction struck out count again, and those that it added are struck out."""

    def _prepared(self, data: bytes, trail: Trail, changes: list[LineEdit]) -> tuple[bytes, list[LineEdit]]:
        assert self.reverts
        document = Document(data)
        self._restored = [line for line, by in trail.struck.items() if by == self.reverts.number]
        for number in self._restored:
            document.restore(number)
        added = [line for line, by in trail.added.items() if by == self.reverts.number]
        live = [number for number in added if document.is_live(number)]
        data = document.to_bytes()
        return data if live == added else without_redo(data), [LineEdit(number, "void") for number in live]

    def _walk(self, data: bytes, changes: list[LineEdit]) -> None:
        if self.reverts and self.reverts.mends:  # the error comes back, so there is nothing to judge
            for change in changes:
                self._strike(change.number)
        else:
            super()._walk(data, changes)
        self.entered += [(number, self._shown(number)) for number in self._restored]

    def _shown(self, number: int) -> Line | str:
        with suppress(Refusal):
            if self._referee and (line := reader_for(self._referee.game).read(self._document.raw(number))):
                return line
        return self._document.text(number)
