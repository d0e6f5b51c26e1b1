"""Which existing files a command's output may replace."""

from collections.abc import Callable
from pathlib import Path

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.recognising import starts_as_a_record

_BYTES_READ = 1 << 20


def require_replaceable(path: Path, what: str, is_ours: Callable[[bytes], object], force: bool) -> None:
    """Only our own output of the same kind is replaced without `--force`, and a record never is."""
    if not path.is_file() or not (data := _start_of(path)) or is_ours(data):
        return
    if starts_as_a_record(data):
        raise CannotRun(f"will not overwrite {path}, which is a game record; give another name")
    if not force:
        why = f"which is not {what} that thorganby wrote"
        raise CannotRun(f"will not overwrite {path}, {why}; give another name, or add --force")


def _start_of(path: Path) -> bytes:
    """Enough of the file to recognise it by. The whole of it may be of any size."""
    with path.open("rb") as file:
        return file.read(_BYTES_READ)
