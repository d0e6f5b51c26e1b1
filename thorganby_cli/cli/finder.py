"""Finding the records among the paths that a command is given."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator

from msgspec import Struct

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import listed
from thorganby_cli.record.source import STANDARD_INPUT, read_file

SUFFIX = ".jsonl"
_BACKUPS = ("~", ".bak", ".orig", ".old", ".tmp")
_SNIFFED = 16 << 10  # bytes, from the start of a file


class FoundRecord(Struct):
    """A record for a worker process to read, or a path that cannot be read because of `problem`."""

    path: str
    problem: str = ""
    data: bytes | None = None
    """The contents of a pipe, which only this process can read."""

    def read(self) -> bytes:
        if self.problem:
            raise CannotRun(self.problem)
        return read_file(self.path) if self.data is None else self.data


def find_records(paths: list[str]) -> Iterator[FoundRecord]:
    """Yield each record once, in the order of the paths and by name within a folder, or fail if none."""
    nothing = True
    for found in _search(dict.fromkeys(paths)):
        nothing = False
        yield found
    if nothing:
        raise CannotRun(f"there is no record in {listed(paths, 'or')}")


def _search(paths: Iterable[str]) -> Iterator[FoundRecord]:
    seen: set[int | str] = set()
    stack = [iter(paths)]  # not recursion, which a deep folder would exhaust
    while stack:
        path = next(stack[-1], None)
        if path is None:
            stack.pop()
        elif path == STANDARD_INPUT:
            yield _read_now(path)
        else:
            try:
                info = os.stat(path)
                # One int takes less memory than a pair. Some network drives number every file 0.
                identity = info.st_dev << 128 | info.st_ino if info.st_ino else os.path.realpath(path)
                if identity in seen:
                    continue
                seen.add(identity)
                if stat.S_ISDIR(info.st_mode):
                    stack.append(_inside(path))
                elif stat.S_ISREG(info.st_mode):
                    yield FoundRecord(path)
                elif len(stack) == 1:
                    yield _read_now(path)
                else:  # a pipe inside a folder: reading it might never end
                    yield FoundRecord(path, f"cannot read {path}: it is not an ordinary file")
            except OSError as error:
                yield FoundRecord(path, f"cannot read {path}: {error.strerror}")


def _inside(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        names = sorted(entry.name for entry in entries if _may_hold_records(entry))
    return (os.path.join(folder, name) for name in names)


def _may_hold_records(entry: os.DirEntry[str]) -> bool:
    if _is_hidden(entry):
        return False
    name = entry.name.lower()
    if name.endswith(SUFFIX) or os.path.isdir(entry):
        return True
    return not name.endswith(_BACKUPS) and os.path.isfile(entry) and _holds_a_record(entry.path)


def _holds_a_record(path: str) -> bool:
    """Whether the file starts like a record. A record need not be named *.jsonl."""
    from thorganby_cli.record.recognising import starts_as_a_record

    try:
        with open(path, "rb") as file:
            return starts_as_a_record(file.read(_SNIFFED))
    except OSError:
        return False


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """Backups, lock files and tools' folders are hidden. Office's lock files start with ~$."""
    if (
        sys.platform == "win32"
        and entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
    ):
        return True
    return entry.name.startswith((".", "~$"))


def _read_now(path: str) -> FoundRecord:
    try:
        return FoundRecord(path, data=read_file(path))
    except CannotRun as error:
        return FoundRecord(path, str(error))
