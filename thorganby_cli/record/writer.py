"""Writing a record so that nothing is lost: under a lock, and all at once or not at all."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fasteners import InterProcessLock

from thorganby_cli.core.diagnostics import CannotRun
from thorganby_cli.record.source import LARGEST_RECORD, STANDARD_INPUT, read_file

PATIENCE = 5
"""Seconds to wait for another writer."""
_POLL = 0.01
_LONGEST_NAME = 60  # in characters, of up to four bytes each


class HeldRecord:
    """A record that no other thorganby can write until it is let go."""

    def __init__(self, path: str, target: str) -> None:
        self._path, self._target = path, target
        self._status = os.stat(target)
        if not stat.S_ISREG(self._status.st_mode):
            raise CannotRun(f"cannot write {path}: it is not a file")
        if not os.access(target, os.W_OK) or not self._status.st_mode & 0o222:  # root passes the first test
            raise CannotRun(f"cannot write {path}: it is read-only")
        self.data = read_file(path)

    def write(self, data: bytes) -> None:
        if max(len(data), len(self.data)) > LARGEST_RECORD:
            raise CannotRun(f"cannot write {self._path}: a record holds at most {LARGEST_RECORD >> 20} MiB")
        with _staged(self._target, data, self._status):
            if read_file(self._target) != self.data:  # an editor takes no lock
                raise CannotRun(f"{self._path} was saved by another program just now; nothing was written")
        self.data = data


@contextmanager
def held(path: str) -> Iterator[HeldRecord]:
    """Hold the lock from the read, through the check, to the write."""
    with _locked(path) as target:
        yield HeldRecord(path, target)


def create(path: str, data: bytes) -> None:
    with _locked(path) as target, _staged(target, data):
        if os.path.lexists(target):
            raise CannotRun(f"{path} already exists, and is left as it is")


def overwrite(path: str, data: bytes) -> None:
    """For a file that is not a record, and needs no lock. A failed write leaves the old one."""
    target = os.path.realpath(path)
    with _staged(target, data, os.stat(target) if os.path.exists(target) else None):
        pass


def _beside(target: str, ending: str) -> str:
    folder, name = os.path.split(target)
    # The record's own name may be as long as a name can be. Records that then share a lock only take turns.
    return os.path.join(folder, f".{name[:_LONGEST_NAME]}.{ending}")


@contextmanager
def _locked(path: str) -> Iterator[str]:
    """Lock a file beside the record: the record itself is replaced at each write, and its lock with it."""
    if path == STANDARD_INPUT:
        raise CannotRun("standard input cannot be written to: name the record's file")
    target = os.path.realpath(path)
    lock_path = _beside(target, "lock")
    try:
        os.stat(os.path.dirname(target))  # the lock would make a missing folder
        lock = _acquire(path, lock_path)
        try:
            yield target
        finally:
            with suppress(OSError):  # Windows keeps an open file
                os.unlink(lock_path)
            lock.release()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None


def _acquire(path: str, lock_path: str) -> InterProcessLock:
    deadline = time.monotonic() + PATIENCE
    while True:
        lock = InterProcessLock(lock_path)
        if not lock.acquire(delay=_POLL, max_delay=_POLL, timeout=max(deadline - time.monotonic(), 0)):
            lock.lockfile.close()
            raise CannotRun(f"another thorganby has held {path} for {PATIENCE} seconds; nothing was written")
        # The last holder removed the file that we were waiting on, so the path may name another by now.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(lock.lockfile.fileno()), os.stat(lock_path)):
                return lock
        lock.release()


@contextmanager
def _staged(target: str, data: bytes, like: os.stat_result | None = None) -> Iterator[None]:
    """Put the data on the disk, let the caller look once more, then rename it over the target."""
    temporary = _beside(target, "tmp")
    try:
        with suppress(FileNotFoundError):
            os.unlink(temporary)  # left by a writer that was killed
        with open(temporary, "xb") as file:
            if like:
                _copy_permissions(like, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    _sync_folder(os.path.dirname(target))


def _copy_permissions(status: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # anyone may keep the group; only root may keep another's ownership
            os.chown(path, -1, status.st_gid)
            os.chown(path, status.st_uid, -1)
    os.chmod(path, stat.S_IMODE(status.st_mode))


def _sync_folder(folder: str) -> None:
    """Make the rename outlast a flat battery, where folders can be opened."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
