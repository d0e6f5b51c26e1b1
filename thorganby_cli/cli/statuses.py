"""The exit statuses, other than 0."""

from collections.abc import Iterable

RECORD_ERROR = 1
CANNOT_RUN = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def status_of(outcomes: Iterable[str]) -> int:
    """The exit status after reading many records, of which some may be unreadable or invalid."""
    found = set(outcomes)
    return CANNOT_RUN if "unreadable" in found else RECORD_ERROR if "invalid" in found else 0
