"""The command line. Each command parses its arguments, calls a view and prints it."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

from thorganby_cli.cli.statuses import INTERRUPTED

_OBJECTS_BEFORE_COLLECTING = 50_000  # more than start-up creates, since almost none of those are garbage


def main(argv: Sequence[str] | None = None) -> NoReturn:
    if argv is None:
        gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    try:
        # Imported here so that Ctrl-C is quiet during start-up too.
        from thorganby_cli.cli.app import run

        status = run(argv)
    except KeyboardInterrupt:
        status = INTERRUPTED
    if argv is None:
        gc.freeze()  # the process is ending: a final garbage collection would only delay the exit
    sys.exit(status)
