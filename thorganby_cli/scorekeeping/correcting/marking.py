"""Writing a correction's changes into a record, each with its mark."""

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.lines import Line, Note
from thorganby_cli.record.document import Document
from thorganby_cli.record.trail import EarlierResult, Mark, Total, digest, with_mark
from thorganby_cli.referee.format_1 import as_stored
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay


class Edit(Struct):
    """Put a line before that number; or, with no `line`, strike that line out."""

    number: int
    line: Line | None = None
    is_marked: bool = True


def with_history(mark: Mark, old: Replay, new: Referee | None) -> Mark:
    """The mark, with whether the correction mends an error or amends a result."""
    if old.referee and old.referee.position.over:
        position = old.referee.position
        totals = [Total(standing.name, standing.total) for standing in position.standings()]
        return replace(mark, mends=not old.ok, amends=True, before=EarlierResult(totals, position.winners()))
    # A record with an error has no result, but may hold the end of its game.
    return replace(mark, mends=not old.ok, amends=not old.ok and bool(new and new.position.over))


def edited(data: bytes, edits: list[Edit], mark: Mark, reverts: Mark | None) -> bytes:
    if reverts:  # the lines that count again lose their marks, so a struck-out note keeps what those said
        document = Document(data)
        document.append(Note(f"correction {reverts.number}, made at {reverts.time}: {reverts.why}"))
        data, edits = document.to_bytes(), [*edits, Edit(len(document) + 1)]
    return _edited(data, edits, replace(mark, digest=digest(_edited(data, edits, mark))))


def _edited(data: bytes, edits: list[Edit], mark: Mark) -> bytes:
    document, why = Document(data), mark.why
    for edit in edits:
        if edit.line is None:
            document.strike(edit.number, why, mark)
        else:
            line = as_stored(data, edit.line)
            document.insert(edit.number, with_mark(line, mark) if edit.is_marked else line)
        if edit.is_marked:
            mark = Mark(mark.number, mark.time, mark.reverts)
    return document.to_bytes()
