"""The exit statuses, other than 0."""

RECORD_ERROR = 1
CANNOT_RUN = 2
INTERRUPTED = 130
CLOSED_PIPE = 141
