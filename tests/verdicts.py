"""Judging made-up lines in this process."""

from tests.helpers import record
from thorganby_cli import replay


def judged(*lines):
    return replay(record(*lines))


def accepted(*lines):
    result = judged(*lines)
    assert result.ok, result.diagnostics
    return result


def error_in(data):
    """The one error of a record's bytes."""
    (error,) = [diagnostic for diagnostic in replay(data).diagnostics if diagnostic.severity == "error"]
    return error


def refused(*lines):
    """The error, which must be on the last of the lines."""
    error = error_in(record(*lines))
    assert error.line == len(lines), error
    return error


def said(diagnostic):
    return " ".join([diagnostic.message, *diagnostic.help])
