"""Diagnostics as text."""

from collections.abc import Container
from itertools import groupby

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.record.source import Oversize, data_lines
from thorganby_cli.render.text import Bad, Caution, wrapped, wrapped_json

_INDENT = "   "
_MOST_BYTES = 2000
_MOST_ROWS = 4


def diagnostics_text(
    file: str, data: bytes, diagnostics: list[Diagnosis], width: int, unquoted: Container[int] = ()
) -> list[str]:
    """Format each diagnostic, quoting its line from the record `data` unless that is `unquoted`."""
    if not diagnostics:
        return []
    # Do not quote the line where a file exceeds its size limit: it is not at fault, and is slow to reach.
    wanted = {d.line for d in diagnostics if not isinstance(d.refusal, Oversize) and d.line not in unquoted}
    sources = source_lines(data, wanted)
    return [line for d in diagnostics for line in diagnostic_text(file, d, sources.get(d.line, ""), width)]


def diagnostics_in_files(
    file: str, data: bytes, others: dict[str, bytes], diagnostics: list[Diagnosis], width: int
) -> list[str]:
    """Format diagnostics that are about `file`, or about one of the `others`."""
    lines = []
    for name, some in groupby(diagnostics, lambda each: each.refusal.file or file):
        lines += diagnostics_text(name, others.get(name, data), list(some), width)
    return lines


def source_lines(data: bytes, wanted: set[int]) -> dict[int, str]:
    """The text of the wanted lines, by number."""
    return {
        number: raw[:_MOST_BYTES].decode("utf-8", "backslashreplace").strip()
        for number, raw in data_lines(data, max(wanted, default=0))
        if number in wanted
    }


def diagnostic_text(file: str, diagnostic: Diagnosis, source: str, width: int) -> list[str]:
    style = Bad if diagnostic.severity == "error" else Caution
    where = f"{file}:{diagnostic.line}" if diagnostic.line else file
    # The first line is never wrapped: editors and grep take it as a whole.
    lines: list[str] = [style(f"{where}: {diagnostic.severity}[{diagnostic.code}]: {diagnostic.message}")]
    if source:
        lines += _quoted(source, diagnostic.line, width)
    if diagnostic.line:
        lead = f"{_INDENT}rule: "
        for part in diagnostic.citation.parts():
            lines += wrapped(part, width, lead)
            lead = " " * len(lead)
    for help in diagnostic.help:
        lines += wrapped(help, width, f"{_INDENT}help: ")
    return lines


def _quoted(source: str, number: int, width: int) -> list[str]:
    """Quote the line over several rows, because the error may be near its end."""
    lead = f"{_INDENT}{number} | "
    rows = wrapped_json(source, width - len(lead), _MOST_ROWS)
    return [lead + rows[0], *("| ".rjust(len(lead)) + row for row in rows[1:])]
