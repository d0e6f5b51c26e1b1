"""A source, turned into a record, or into the list of its faults."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, pairwise, takewhile

from msgspec import Struct

from thorganby_cli.engine.diagnostics import BadText, Diagnosis, Refusal
from thorganby_cli.engine.lines import Header
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.document import Document
from thorganby_cli.record.header import read_header
from thorganby_cli.record.reader import encode
from thorganby_cli.record.saved_files import as_text_or_csv
from thorganby_cli.record.source import LARGEST_RECORD, Oversize
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.scorekeeping.importing.checking import Checker
from thorganby_cli.scorekeeping.importing.diagnostics import diagnoses
from thorganby_cli.scorekeeping.importing.drafts import Draft
from thorganby_cli.scorekeeping.importing.preamble import (
    COMMENT_MARKS,
    MOST_ROWS,
    Opening,
    is_title,
    read_opening,
)
from thorganby_cli.scorekeeping.importing.sources import Row, misplaced, rows_of

_MOST_REFUSED = 100


class Imported(Struct):
    game: AnyGame | None = None
    record: bytes = b""
    """Empty if there is an error."""
    diagnostics: list[Diagnosis] = []
    """By the source's lines."""
    titles: list[int] = []
    """The lines that were taken for titles."""
    parked: list[int] = []
    """Those that are in the record only as text."""
    remarks: list[str] = []
    """What was taken by default."""
    source: bytes = b""
    """As text in UTF-8, for a diagnostic to quote."""
    is_read: bool = False
    """Whether it was read to its end."""

    @property
    def errors(self) -> list[Diagnosis]:
        return [each for each in self.diagnostics if each.severity == "error"]


def import_game(
    data: bytes, name: str, options: dict[str, str], gaps: bool = False, sets: Sequence[Assignment] = ()
) -> Imported:
    """`options` are those of `new`. With `gaps`, a fault is only a warning, and its entry is kept as text."""
    imported = Imported()
    try:
        imported.source = as_text_or_csv(data, name, ["entry"])
        rows = rows_of(imported.source, name)
        opening = read_opening([*islice(rows, MOST_ROWS)], options, sets)
        start = _start(opening)
        imported.game, imported.remarks = start.position.game, opening.remarks
        above = [*takewhile(lambda row: is_title(start.position, row), opening.rows)]
        imported.titles = [row.line for row in above if not row.text.startswith(COMMENT_MARKS)]
        checker = Checker(start)
        try:
            read = _read(checker, chain(opening.rows[len(above) :], rows))
        finally:
            imported.diagnostics = diagnoses(checker.faults)
        imported.is_read = True
        if checker.faults and not gaps:
            return imported
        if checker.faults:
            _read(checker := Checker(start, for_the_record=True), read)
        _write(imported, checker.draft, above)
    except BadText as bad:
        imported.diagnostics.append(diagnose(bad.refusal, bad.line, game=imported.game))
    return imported


def _start(opening: Opening) -> Draft:
    try:
        found = read_header(encode(opening.fields))
        assert found
        referee = Referee(*found, opening.line)
    except Refusal as refusal:
        raise BadText(opening.line_of(refusal), refusal) from None
    return Draft(referee, referee.position, is_copy=opening.is_whole)


def _read(checker: Checker, rows: Iterable[Row]) -> list[Row]:
    read, size = [], 0
    for row, below in pairwise(chain(rows, [None])):
        assert row
        if below and checker.draft.needs_position(row, below):
            continue
        checker.read(row)
        read.append(row)
        size += sum(len(encode(line)) + 1 for line in checker.draft.new_lines) or 1
        if size > LARGEST_RECORD:
            raise BadText(row.line, _too_large())
        if checker.refused == _MOST_REFUSED and not checker.draft.for_the_record:
            message = f"{_MOST_REFUSED} lines have been refused, so the rest of the source is not checked"
            raise BadText(row.line, misplaced(message, "check the game and the players in the header"))
    if not (checker.draft.last or checker.faults):
        raise BadText(1, misplaced("the source has no entries", "write one entry on each line, in shorthand"))
    return read


def _too_large() -> Refusal:
    return Oversize(
        "too-large", f"the record would be larger than {LARGEST_RECORD >> 20} MiB", limit=LARGEST_RECORD
    )


def _write(imported: Imported, draft: Draft, above: list[Row]) -> None:
    document, referee = Document(b""), draft.referee.fresh()
    header: Header = referee.canonical_header()
    for row in above:
        document.append_comment(row.text.lstrip("#/ "))
    document.append(header)
    document = Document(upgraded(document.to_bytes()).data)  # the source may have an older header
    for number, line in draft.played():
        referee.play(number, line)
        document.append(line)
    if len(record := document.to_bytes()) > LARGEST_RECORD:
        raise BadText(1, _too_large())
    for fault in imported.diagnostics:
        fault.severity = "warning"
    imported.record, imported.parked = record, [step.row.line for step in draft.steps() if step.is_parked]
    imported.diagnostics = sorted(imported.diagnostics + referee.diagnostics, key=lambda each: each.line)
