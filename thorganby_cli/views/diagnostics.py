"""Diagnostics as text."""

from itertools import islice

from thorganby_cli.core.diagnostics import Diagnostic
from thorganby_cli.record.source import LARGEST_RECORD, numbered_lines
from thorganby_cli.views.text import Bad, Caution, clipped, wrapped

_INDENT = "   "
_MOST_BYTES = 2000


def diagnostics_text(file: str, data: bytes, diagnostics: list[Diagnostic], width: int) -> list[str]:
    """Each diagnostic, with its line of the record `data`."""
    if not diagnostics:
        return []
    # The line on which a file passes its limit is not at fault, and millions may come before it.
    sources = source_lines(data, {d.line for d in diagnostics if d.data.get("limit") != LARGEST_RECORD})
    return [line for d in diagnostics for line in diagnostic_text(file, d, sources.get(d.line, ""), width)]


def source_lines(data: bytes, wanted: set[int]) -> dict[int, str]:
    """Those lines of a record, to quote."""
    return {
        number: raw[:_MOST_BYTES].decode("utf-8", "backslashreplace").strip()
        for number, raw in islice(numbered_lines(data), max(wanted, default=0))
        if number in wanted
    }


def diagnostic_text(file: str, diagnostic: Diagnostic, source: str, width: int) -> list[str]:
    style = Bad if diagnostic.severity == "error" else Caution
    where = f"{file}:{diagnostic.line}" if diagnostic.line else file
    # The first line is never wrapped: editors and grep take it as a whole.
    lines: list[str] = [style(f"{where}: {diagnostic.severity}[{diagnostic.code}]: {diagnostic.message}")]
    if source:
        lines.append(clipped(f"{_INDENT}{diagnostic.line} | {source}", width))
    if diagnostic.line and diagnostic.rule:
        lines += wrapped(diagnostic.rule, width, f"{_INDENT}rule: ")
    for help in diagnostic.help:
        lines += wrapped(help, width, f"{_INDENT}help: ")
    return lines
