"""Running a job on each of many records: in order, on all cores, and with a progress bar."""

import os
import signal
import stat
import sys
from collections import deque
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Generic, TypeVar

from msgspec import Struct

from thorganby_cli.cli.output import ProgressBar
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import listed
from thorganby_cli.record.source import STANDARD_INPUT, read_file

SUFFIX = ".jsonl"
_BACKUPS = ("~", ".bak", ".orig", ".old", ".tmp")
_SNIFFED = 16 << 10  # bytes, from the start of a file
T = TypeVar("T")
R = TypeVar("R")

_BATCH = 16
SMALL_BATCH = 4
"""For a job that is slow, or whose result is large. Ctrl-C waits for the batches that have started."""
_BATCHES_WORTH_A_POOL = 4
_BATCHES_AHEAD = 3
_MOST_JOBS = 61  # Windows allows no more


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
    from thorganby_cli.record.reader import starts_as_a_record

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


class Printout(Struct, Generic[T]):
    """A job's outcome for one record, with the lines to print. The worker process formats them."""

    outcome: T
    stdout: list[str] = []
    stderr: list[str] = []


class Runner:
    """Runs jobs on the records found in `paths`, in at most `jobs` processes."""

    def __init__(self, paths: list[str], jobs: int | None, *, reusable: bool = False) -> None:
        """Only a `reusable` runner can run more than one job. It keeps a list of the records to do so."""
        self._records = list(find_records(paths)) if reusable else find_records(paths)
        self._jobs = jobs

    def run(
        self,
        job: Callable[[bytes, str], R],
        if_unreadable: Callable[[str, str], R],
        *,
        only: Container[str] | None = None,
        batch: int = _BATCH,
    ) -> AbstractContextManager[Iterator[R]]:
        """Give `job(data, file)` for each record, or for `only` some files. Use it in a `with` statement.

        If a file cannot be read, or its job raises `CannotRun`, the result is `if_unreadable(file, problem)`.
        """
        records = (record for record in self._records if only is None or record.path in only)
        bar = ProgressBar("records")
        work = partial(_run_job, job, if_unreadable)
        return with_progress(ordered_map(work, bar.counted(records), self._jobs, batch), bar)


def _run_job(
    job: Callable[[bytes, str], R], if_unreadable: Callable[[str, str], R], record: FoundRecord
) -> R:
    try:
        return job(record.read(), record.path)
    except CannotRun as error:
        return if_unreadable(record.path, str(error))


@contextmanager
def with_progress(results: Generator[R, None, None], bar: ProgressBar) -> Iterator[Iterator[R]]:
    """Advance the bar after each result. Leaving the block, even by Ctrl-C, stops the workers and the bar."""

    def advancing() -> Iterator[R]:
        for result in results:
            yield result
            bar.advance()

    with closing(bar), closing(results):
        yield advancing()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[T], R], items: Iterable[T], jobs: int | None = None, batch: int = _BATCH
) -> Generator[R, None, None]:
    """Like `map`, but in other processes when there is enough to do. `work` and the items must pickle.

    Only a few batches are under way at once, so memory does not grow with the number of items.
    """
    jobs = min(jobs or cores(), _MOST_JOBS)
    rest = iter(items)
    first = list(islice(rest, batch * _BATCHES_WORTH_A_POOL)) if jobs > 1 else []
    if len(first) < batch * _BATCHES_WORTH_A_POOL:
        yield from map(work, chain(first, rest))
    else:
        yield from _pooled(work, chain(first, rest), jobs, batch)


def _pooled(work: Callable[[T], R], items: Iterator[T], jobs: int, batch: int) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    except (OSError, NotImplementedError):  # some containers have no semaphores
        yield from map(work, items)
        return
    under_way: deque[Future[list[R]]] = deque()
    try:
        while some := list(islice(items, batch)):
            with interrupts_deferred():
                under_way.append(pool.submit(_do_batch, work, some))
            if len(under_way) >= jobs * _BATCHES_AHEAD:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()
    except BrokenExecutor:
        raise CannotRun("a worker process was killed; try again with --jobs 1") from None
    finally:
        with interrupts_deferred():
            pool.shutdown(cancel_futures=True)


def _do_batch(work: Callable[[T], R], items: list[T]) -> list[R]:
    return [work(item) for item in items]


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Defer Ctrl-C until the block ends. Workers that got it while starting would each print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """Ignore Ctrl-C, which the main process handles, and exit when that process does."""
    from multiprocessing import parent_process
    from threading import Thread

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()
