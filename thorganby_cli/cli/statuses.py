"""The exit statuses, other than 0."""

from collections.abc import Iterable

RECORD_ERROR = 1
CANNOT_RUN = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def status_of(outcomes: Iterable[str]) -> int:
    """The exit status after many records, from the outcome of each."""
    found = set(outcomes)
    if "unreadable" in found:
        return CANNOT_RUN
    return RECORD_ERROR if found & {"invalid", "illegal"} else 0
