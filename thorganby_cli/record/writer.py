"""Writing a record safely: under a lock, and atomically."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from threading import ThreadError
from typing import TypeVar

from fasteners import InterProcessLock

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import LARGEST_RECORD, STANDARD_INPUT, read_stream

T = TypeVar("T")

RETRY_SECONDS = 2
"""How long to retry after a `PermissionError`."""
_POLL_SECONDS = 0.01
LOCK_TIMEOUT = 5
"""Seconds to wait for another writer."""
_LONGEST_NAME = 60  # in characters, of up to four bytes each

Stamp = tuple[int, ...]
"""A file's inode, size and times. It changes whenever the file does."""


def retried(step: Callable[[], T]) -> T:
    """Retry a file operation. Windows denies access while an indexer or a virus scanner has the file open."""
    deadline = time.monotonic() + RETRY_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return step()
        time.sleep(_POLL_SECONDS)
    return step()


@contextmanager
def locked(path: str, lock_path: str, timeout: float) -> Iterator[None]:
    """Hold the lock of the record at `path`, after waiting up to `timeout` seconds for it."""
    try:
        lock = retried(lambda: _acquire(path, lock_path, timeout))
    except ThreadError as error:  # fasteners raises this while it handles the OSError
        _remove(lock_path)
        why = getattr(error.__context__, "strerror", error)
        raise CannotRun(
            f"cannot lock {path}: its disk does not allow locks ({why}); copy the record to a local disk"
        ) from None
    except OSError as error:
        if not os.path.lexists(lock_path):
            raise CannotRun(
                f"cannot write {path}: no file can be made in its folder ({error.strerror})"
            ) from None
        why = "belongs to another user" if isinstance(error, PermissionError) else "cannot be opened"
        raise CannotRun(
            f"cannot lock {path}: the lock file {lock_path} {why} ({error.strerror}); "
            "delete it if nobody else is writing to the record"
        ) from None
    try:
        yield
    finally:
        # Windows removes only a file that nobody has open, so there it is safe to release first.
        # Elsewhere, that order could delete a lock that the next writer already holds.
        if os.name == "nt":
            lock.release()
            _remove(lock_path)
        else:
            _remove(lock_path)
            lock.release()


def _acquire(path: str, lock_path: str, timeout: float) -> InterProcessLock:
    deadline = time.monotonic() + timeout
    while True:
        lock = InterProcessLock(lock_path)
        try:
            if not lock.acquire(
                delay=_POLL_SECONDS, max_delay=_POLL_SECONDS, timeout=max(deadline - time.monotonic(), 0)
            ):
                raise CannotRun(
                    f"another thorganby has held {path} for {timeout} seconds; nothing was written"
                )
        finally:
            if lock.lockfile and not lock.acquired:
                lock.lockfile.close()
        # The previous holder deletes the lock file, so check that the path still names the file we locked.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(lock.lockfile.fileno()), os.stat(lock_path)):
                return lock
        lock.release()


def _remove(lock_path: str) -> None:
    with suppress(OSError):
        os.unlink(lock_path)


class LockedFile:
    """A record's file, while this process holds its lock."""

    def __init__(self, path: str, target: str) -> None:
        self._path, self._target = path, target
        self._status = _writable(path, target)

    def stamp(self) -> Stamp:
        status = os.stat(self._target)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def append(self, stamp: Stamp, draft: bytes, data: bytes) -> None:
        """Append in place, if the file still has this stamp. On failure, restore its old length.

        A kill can stop a write part way. So `draft`, the same lines as comments, is written first, and
        then overwritten with `data`.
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
        """The error for a file that changed while it was locked, since editors ignore the lock."""
        return CannotRun(f"{self._path} was saved by another program just now; nothing was written")


class LockedRecord(LockedFile):
    """A locked record whose contents have been read, and can be replaced."""

    def __init__(self, path: str, target: str) -> None:
        super().__init__(path, target)
        try:
            self.data = retried(self._read)
        except OSError as error:
            raise CannotRun(f"cannot read {self._path}: {error.strerror}") from None

    def write(self, data: bytes) -> None:
        self._require_room(max(len(data), len(self.data)))
        _replace(self._target, _beside(self._target, "tmp"), [data], self._status, self._require_unchanged)
        self.data = data

    def _read(self) -> bytes:
        with open(self._target, "rb") as stream:
            return read_stream(stream)

    def _require_unchanged(self) -> None:
        if self._read() != self.data:
            raise self._saved_by_another()


@contextmanager
def locked_record(path: str) -> Iterator[LockedRecord]:
    """Lock and read a record. The lock is held until the block ends."""
    with _locked_if_writable(path) as target:
        yield LockedRecord(path, target)


@contextmanager
def locked_file(path: str) -> Iterator[LockedFile]:
    with _locked_if_writable(path) as target:
        yield LockedFile(path, target)


def create(path: str, data: bytes) -> None:
    def require_missing() -> None:
        if os.path.lexists(target):
            raise CannotRun(f"{path} already exists, and is left as it is")

    with _writing(path) as target, _locked(path, target):
        _replace(target, _beside(target, "tmp"), [data], None, require_missing)


def make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        why = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise CannotRun(f"cannot write to {folder}: {why}") from None


def overwrite(path: str, data: bytes | Iterable[bytes]) -> None:
    """Replace a file that is not a record, without a lock. A failed write leaves the old file."""
    chunks = [data] if isinstance(data, bytes) else data
    with _writing(path) as target:
        if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout
            with open(path, "wb") as device:
                device.writelines(chunks)
            return
        like = _writable(path, target) if os.path.exists(target) else None
        _require_writable_folder(path, target)
        _replace(target, _beside(target, f"{os.getpid()}.tmp"), chunks, like, lambda: None)


@contextmanager
def _writing(path: str) -> Iterator[str]:
    """Yield the path with links resolved, and turn an `OSError` into `CannotRun`."""
    if path == STANDARD_INPUT:
        raise CannotRun("standard input cannot be written to: name the record's file")
    try:
        yield os.path.realpath(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _locked_if_writable(path: str) -> Iterator[str]:
    with _writing(path) as target:
        if not os.path.lexists(target):
            raise CannotRun(f"there is no record {path}: check the name, or start one with `new` or `log`")
        _writable(path, target)  # report a problem with the file before one with its folder
        with _locked(path, target):
            yield target


def _writable(path: str, target: str) -> os.stat_result:
    status = os.stat(target)
    if not stat.S_ISREG(status.st_mode):
        raise CannotRun(f"cannot write {path}: it is not a file")
    if not os.access(target, os.W_OK) or not status.st_mode & 0o222:  # os.access always allows root
        raise CannotRun(f"cannot write {path}: it is read-only")
    return status


def _require_writable_folder(path: str, target: str) -> None:
    folder = os.path.dirname(target)
    os.stat(folder)  # fail now, or fasteners would create a missing folder
    if not os.access(folder, os.W_OK):
        raise CannotRun(f"cannot write {path}: its folder, {folder}, is read-only")


@contextmanager
def _locked(path: str, target: str) -> Iterator[None]:
    _require_writable_folder(path, target)
    with locked(path, _beside(target, "lock"), LOCK_TIMEOUT):
        yield


def _beside(target: str, ending: str) -> str:
    folder, name = os.path.split(target)
    # Shortened to stay within the limit on file names. Records that then share a lock wait for each other.
    return os.path.join(folder, f".{name[:_LONGEST_NAME]}.{ending}")


def _replace(
    target: str,
    temporary: str,
    chunks: Iterable[bytes],
    like: os.stat_result | None,
    check: Callable[[], None],
) -> None:
    """Write and sync a temporary file, call `check`, and rename the file over the target."""

    def rename() -> None:
        check()
        os.replace(temporary, target)

    _remove_leftover(temporary)
    try:
        with open(temporary, "xb") as file:
            if like:
                _copy_permissions(like, temporary)
            file.writelines(chunks)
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
    """Delete a temporary file that a killed writer may have left."""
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
    """Sync the folder, so that the rename survives a power cut. Some systems cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)
