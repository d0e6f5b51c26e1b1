"""Running a job on each of many records: in order, on all cores, and with a progress bar."""

import os
import signal
from collections import deque
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Generic, TypeVar

from msgspec import Struct

from thorganby_cli.cli.finder import FoundRecord, find_records
from thorganby_cli.cli.progress_bar import ProgressBar
from thorganby_cli.engine.diagnostics import CannotRun

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 16
SMALL_BATCH = 4
"""For a job that is slow, or whose result is large. Ctrl-C waits for the batches that have started."""
_BATCHES_WORTH_A_POOL = 4
_BATCHES_AHEAD = 3
_MOST_JOBS = 61  # Windows allows no more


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
