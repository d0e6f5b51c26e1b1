"""Taking turns at a record. The lock is a file beside it, since each save replaces the record itself."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import ThreadError
from typing import TypeVar

from fasteners import InterProcessLock

from thorganby_cli.engine.diagnostics import CannotRun

T = TypeVar("T")

MOMENT = 2
"""Seconds to wait for a file that is refused to us."""
_POLL = 0.01


def retried(step: Callable[[], T]) -> T:
    """Windows refuses a file while an indexer, a virus scanner or a viewer has it open."""
    deadline = time.monotonic() + MOMENT
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return step()
        time.sleep(_POLL)
    return step()


@contextmanager
def locked(path: str, lock_path: str, patience: float) -> Iterator[None]:
    """Hold the lock of the record at `path`, after waiting up to `patience` seconds for it."""
    try:
        lock = retried(lambda: _acquire(path, lock_path, patience))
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
        # Windows removes only a file that nobody has open, so there it is safe to let go first.
        # Elsewhere, that could remove the lock from under its next holder.
        if os.name == "nt":
            lock.release()
            _remove(lock_path)
        else:
            _remove(lock_path)
            lock.release()


def _acquire(path: str, lock_path: str, patience: float) -> InterProcessLock:
    deadline = time.monotonic() + patience
    while True:
        lock = InterProcessLock(lock_path)
        try:
            if not lock.acquire(delay=_POLL, max_delay=_POLL, timeout=max(deadline - time.monotonic(), 0)):
                raise CannotRun(
                    f"another thorganby has held {path} for {patience} seconds; nothing was written"
                )
        finally:
            if lock.lockfile and not lock.acquired:
                lock.lockfile.close()
        # The last holder removed the file that we were waiting on, so the path may name another by now.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(lock.lockfile.fileno()), os.stat(lock_path)):
                return lock
        lock.release()


def _remove(lock_path: str) -> None:
    with suppress(OSError):
        os.unlink(lock_path)
