"""A source, turned into a record, or into the list of its faults."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, takewhile

from msgspec import Struct

from thorganby_cli.engine.diagnostics import BadText, Diagnosis, Refusal
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.importing.advice import MOST_FAULTS, diagnose_faults
from thorganby_cli.importing.entering import Fault, Step, pass_over
from thorganby_cli.importing.preamble import COMMENT_MARKS, MOST_ROWS, Opening, is_title, read_opening
from thorganby_cli.importing.sources import Row, layout_refusal, read_rows
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import encode, read_header
from thorganby_cli.record.saved_files import as_text_or_csv
from thorganby_cli.record.source import LARGEST_RECORD, Oversize
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.scorekeeping.entries import OpenQuestion


class Imported(Struct):
    """What came of an import. Its line numbers are those of the source."""

    game: AnyGame | None = None
    record: bytes = b""
    """Empty if there is an error."""
    diagnostics: list[Diagnosis] = []
    titles: list[int] = []
    """The lines that were taken for titles."""
    unlisted: list[int] = []
    """The lines that were refused, but have no diagnostic."""
    parked: list[int] = []
    """The lines that are in the record only as text."""
    remarks: list[str] = []
    """What was taken by default."""
    source: bytes = b""
    """As text in UTF-8, for a diagnostic to quote."""
    is_read: bool = False
    """Whether the source was read to its end."""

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
        rows = read_rows(imported.source, name)
        opening = read_opening([*islice(rows, MOST_ROWS)], options, sets)
        referee = _referee_for(opening)
        start = referee.position
        imported.game, imported.remarks = referee.game, opening.remarks
        titles = [*takewhile(lambda row: is_title(start, row), opening.rows)]
        imported.titles = [row.line for row in titles if not row.text.startswith(COMMENT_MARKS)]
        steps: list[Step] = []
        faults: list[Fault] = []
        try:
            for step, fault in _steps(start, chain(opening.rows[len(titles) :], rows), opening.is_whole):
                steps.append(step)
                if fault:
                    faults.append(fault)
        finally:
            imported.diagnostics, imported.unlisted = diagnose_faults(start, steps, faults)
        if not any(step.lines for step in steps):
            raise BadText(
                1, layout_refusal("the source has no entries", "write one entry on each line, in shorthand")
            )
        imported.is_read = True
        if gaps or not faults:
            imported.record = _write_record(referee, titles, steps)
            imported.parked = [step.row.line for step in steps if step.is_parked]
            for each in imported.diagnostics:
                each.severity = "warning"
            imported.diagnostics = sorted(
                imported.diagnostics + referee.diagnostics, key=lambda each: each.line
            )
    except BadText as bad:
        imported.diagnostics.append(diagnose(bad.refusal, bad.line, game=imported.game))
    return imported


def _referee_for(opening: Opening) -> Referee:
    try:
        found = read_header(encode(opening.fields))
        assert found
        return Referee(*found, opening.line)
    except Refusal as refusal:
        raise BadText(opening.line_of(refusal), refusal) from None


def _steps(position: Position, rows: Iterable[Row], is_copy: bool) -> Iterator[tuple[Step, Fault | None]]:
    """Each row's step, with its fault if it was refused. Raises `BadText` if the rest cannot be read."""
    above, size, refused_in_a_row = None, 0, 0
    for row, below in pairwise(chain(rows, [None])):
        assert row
        step, fault = Step(row, position, is_copy), None
        if below and step.is_heading_of_position(below):
            continue
        result = step.with_row()
        if isinstance(result, Step):
            step, refused_in_a_row = result, 0
        elif isinstance(result.refusal, OpenQuestion):  # all that follows depends on the answer
            raise BadText(row.line, result.refusal)
        else:
            step, fault = pass_over(result, above, below), result
            refused_in_a_row += 1
        yield step, fault
        above, position = step, step.position
        size += sum(len(encode(line)) + 1 for line in step.lines) or 1
        if size > LARGEST_RECORD:
            raise BadText(row.line, _too_large())
        if refused_in_a_row == MOST_FAULTS:
            message = f"{MOST_FAULTS} lines in a row have been refused, so the rest is not checked"
            raise BadText(row.line, layout_refusal(message, "check the game and the players in the header"))


def _too_large() -> Refusal:
    return Oversize(
        "too-large", f"the record would be larger than {LARGEST_RECORD >> 20} MiB", limit=LARGEST_RECORD
    )


def _write_record(referee: Referee, titles: list[Row], steps: list[Step]) -> bytes:
    """Write the record, and play it on the referee, who then has its warnings."""
    document = Document(b"")
    for row in titles:
        document.append_comment(row.text.lstrip("#/ "))
    document.append(referee.canonical_header())
    document = Document(upgraded(document.to_bytes()).data)  # the source may have an older header
    for step in steps:
        for line in step.lines:
            referee.play(step.row.line, line)
            document.append(line)
    if len(record := document.to_bytes()) > LARGEST_RECORD:
        raise BadText(1, _too_large())
    return record
