"""Writing a record so that nothing is lost: under a lock, and all at once or not at all."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.locks import locked, retried
from thorganby_cli.record.source import LARGEST_RECORD, STANDARD_INPUT, read_stream

PATIENCE = 5
"""Seconds to wait for another writer."""
_LONGEST_NAME = 60  # in characters, of up to four bytes each

Stamp = tuple[int, ...]
"""It changes whenever the file does."""


class LockedFile:
    """A record that no other thorganby can write until it is let go."""

    def __init__(self, path: str, target: str) -> None:
        self._path, self._target = path, target
        self._status = _writable(path, target)

    def stamp(self) -> Stamp:
        status = os.stat(self._target)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def append(self, stamp: Stamp, draft: bytes, data: bytes) -> None:
        """Add to the file that has this stamp, in place. A failure takes it all back.

        A kill can stop a write part way, so `data` goes over a `draft` of the same lines as comments.
        """
        size = self._status.st_size
        self._require_room(size + len(data))
        with retried(lambda: open(self._target, "r+b", buffering=0)) as file:
            if self.stamp() != stamp:
                raise self._saved_by_another()
            try:
                for rest in (draft, data):
                    file.seek(size)
                    while rest:
                        rest = rest[file.write(rest) :]
                _sync(file.fileno())
            except BaseException:
                file.truncate(size)
                raise

    def _require_room(self, size: int) -> None:
        if size > LARGEST_RECORD:
            raise CannotRun(f"cannot write {self._path}: a record holds at most {LARGEST_RECORD >> 20} MiB")

    def _saved_by_another(self) -> CannotRun:
        """An editor takes no lock."""
        return CannotRun(f"{self._path} was saved by another program just now; nothing was written")


class LockedRecord(LockedFile):
    """One that has been read, and can be replaced."""

    def __init__(self, path: str, target: str) -> None:
        super().__init__(path, target)
        try:
            self.data = retried(self._read)
        except OSError as error:
            raise CannotRun(f"cannot read {self._path}: {error.strerror}") from None

    def write(self, data: bytes) -> None:
        self._require_room(max(len(data), len(self.data)))
        _replace(self._target, _beside(self._target, "tmp"), data, self._status, self._require_unchanged)
        self.data = data

    def _read(self) -> bytes:
        with open(self._target, "rb") as stream:
            return read_stream(stream)

    def _require_unchanged(self) -> None:
        if self._read() != self.data:
            raise self._saved_by_another()


@contextmanager
def locked_record(path: str) -> Iterator[LockedRecord]:
    """Hold the lock from the read, through the check, to the write."""
    with _holding(path) as target:
        yield LockedRecord(path, target)


@contextmanager
def locked_file(path: str) -> Iterator[LockedFile]:
    with _holding(path) as target:
        yield LockedFile(path, target)


def create(path: str, data: bytes) -> None:
    def require_missing() -> None:
        if os.path.lexists(target):
            raise CannotRun(f"{path} already exists, and is left as it is")

    with _writing(path) as target, _locked(path, target):
        _replace(target, _beside(target, "tmp"), data, None, require_missing)


def overwrite(path: str, data: bytes) -> None:
    """For a file that is not a record, and needs no lock. A failed write leaves the old one."""
    with _writing(path) as target:
        if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout
            with open(path, "wb") as device:
                device.write(data)
            return
        like = _writable(path, target) if os.path.exists(target) else None
        _require_open_folder(path, target)
        _replace(target, _beside(target, f"{os.getpid()}.tmp"), data, like, lambda: None)


@contextmanager
def _writing(path: str) -> Iterator[str]:
    """Gives the file that the path leads to, and words any failure."""
    if path == STANDARD_INPUT:
        raise CannotRun("standard input cannot be written to: name the record's file")
    try:
        yield os.path.realpath(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _holding(path: str) -> Iterator[str]:
    with _writing(path) as target:
        _writable(path, target)  # a fault of the file comes before any of its folder
        with _locked(path, target):
            yield target


def _writable(path: str, target: str) -> os.stat_result:
    status = os.stat(target)
    if not stat.S_ISREG(status.st_mode):
        raise CannotRun(f"cannot write {path}: it is not a file")
    if not os.access(target, os.W_OK) or not status.st_mode & 0o222:  # root passes the first test
        raise CannotRun(f"cannot write {path}: it is read-only")
    return status


def _require_open_folder(path: str, target: str) -> None:
    folder = os.path.dirname(target)
    os.stat(folder)  # the lock would make a missing folder
    if not os.access(folder, os.W_OK):
        raise CannotRun(f"cannot write {path}: its folder, {folder}, is read-only")


@contextmanager
def _locked(path: str, target: str) -> Iterator[None]:
    _require_open_folder(path, target)
    with locked(path, _beside(target, "lock"), PATIENCE):
        yield


def _beside(target: str, ending: str) -> str:
    folder, name = os.path.split(target)
    # The record's own name may be as long as a name can be. Records that then share a lock only take turns.
    return os.path.join(folder, f".{name[:_LONGEST_NAME]}.{ending}")


def _replace(
    target: str, temporary: str, data: bytes, like: os.stat_result | None, last_look: Callable[[], None]
) -> None:
    """Put the data on the disk, let the caller look once more, then rename it over the target."""

    def rename() -> None:
        last_look()
        os.replace(temporary, target)

    _remove_leftover(temporary)
    try:
        with open(temporary, "xb") as file:
            if like:
                _copy_permissions(like, temporary)
            file.write(data)
            file.flush()
            _sync(file.fileno())
        try:
            retried(rename)
        except PermissionError as error:
            why = (
                "another program has it open"
                if os.name == "nt"
                else "its folder lets only its owner replace it"
            )
            raise PermissionError(error.errno, f"{why} ({error.strerror})") from None
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    _sync_folder(os.path.dirname(target))


def _remove_leftover(temporary: str) -> None:
    """A writer that was killed may have left it."""
    try:
        retried(lambda: os.unlink(temporary))
    except FileNotFoundError:
        pass
    except OSError as error:
        raise OSError(
            error.errno, f"{temporary} is in the way, and cannot be deleted ({error.strerror})"
        ) from None


def _copy_permissions(status: os.stat_result, path: str) -> None:
    # Windows has none to copy. And on a drive that hides dot files, its chmod would hide the record for good.
    if sys.platform != "win32":
        with suppress(OSError):  # anyone may keep the group; only root may keep another's ownership
            os.chown(path, -1, status.st_gid)
            os.chown(path, status.st_uid, -1)
        os.chmod(path, stat.S_IMODE(status.st_mode))


def _sync(descriptor: int) -> None:
    if sys.platform != "win32":
        import fcntl

        # On macOS, fsync stops at the drive's cache. A network drive may allow nothing more.
        if hasattr(fcntl, "F_FULLFSYNC"):
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
                return
    os.fsync(descriptor)


def _sync_folder(folder: str) -> None:
    """Make the rename outlast a flat battery, where folders can be opened."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)
