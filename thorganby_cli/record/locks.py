"""Locking a record. The lock is a separate file beside it, because each save replaces the record's file."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import ThreadError
from typing import TypeVar

from fasteners import InterProcessLock

from thorganby_cli.engine.diagnostics import CannotRun

T = TypeVar("T")

RETRY_SECONDS = 2
"""How long to retry after a `PermissionError`."""
_POLL_SECONDS = 0.01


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
