"""What the commands that show one record have in common."""

from collections.abc import Callable, Iterable
from typing import Any

import typer
from msgspec.structs import asdict

from thorganby_cli.cli import output
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Watcher
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.public import as_shown
from thorganby_cli.views.verdict import unreadable, verdict_of
from thorganby_cli.views.verdict_text import title


def load(file: str, line: int | None, as_json: bool, watch: Watcher | None = None) -> Replay:
    try:
        return Replay(read_file(file), file, until=line, watch=watch)
    except CannotRun as error:
        if not as_json:
            raise
        output.show_json(unreadable(file, str(error)))
        raise typer.Exit(CANNOT_RUN) from None


def shown(replay: Replay, secrets: bool | None, as_json: bool) -> Replay:
    """Programs get the whole record unless they ask for less."""
    return replay if as_json and secrets is None else as_shown(replay, secrets)


def present(
    replay: Replay,
    as_json: bool,
    fields: Callable[[Replay], dict[str, Any]],
    text: Callable[[Position, int], Iterable[str]],
) -> int:
    """Print a view of the record, with its diagnostics last, and return the exit status."""
    if as_json:
        output.show_json(asdict(verdict_of(replay)) | fields(replay))
    else:
        width = output.width()
        if replay.referee:
            output.show([*title(replay, replay.referee, width), ""])
            output.show(text(replay.referee.position, width))
        return print_diagnostics(replay)
    return 0 if replay.ok else RECORD_ERROR


def print_diagnostics(replay: Replay) -> int:
    """Print the record's errors and warnings, and return the exit status."""
    output.warn(diagnostics_text(replay.file, replay.data, replay.diagnostics, output.width()))
    return 0 if replay.ok else RECORD_ERROR
