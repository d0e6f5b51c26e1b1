import io
import os
from contextlib import closing
from itertools import count, islice
from operator import call
from pathlib import Path

import pytest

from tests.helpers import posix, slashed
from thorganby_cli.cli.runner import Runner, ordered_map
from thorganby_cli.engine.diagnostics import CannotRun


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_keep_their_order(jobs):
    assert list(ordered_map(str, range(501), jobs)) == [str(n) for n in range(501)]


def test_few_items_stay_in_this_process_and_many_leave_it():
    assert set(ordered_map(call, [os.getpid] * 5, 2)) == {os.getpid()}
    assert os.getpid() not in set(ordered_map(call, [os.getpid] * 100, 2))


def test_only_a_few_items_are_taken_ahead():
    endless = count()
    with closing(ordered_map(abs, endless, 2, batch=4)) as results:
        assert list(islice(results, 3)) == [0, 1, 2]
    assert next(endless) < 50


def test_a_worker_that_dies_is_reported():
    with pytest.raises(CannotRun, match="--jobs 1"):
        list(ordered_map(os._exit, [1] * 100, 2))


def size(data, file):
    if not data:
        raise CannotRun("it is empty")
    return slashed(file), len(data)


def failure(file, problem):
    return slashed(file), problem


def results_of(runner, **options):
    with runner.run(size, failure, **options) as results:
        return list(results)


@pytest.mark.parametrize("jobs", [1, 2])
@posix
def test_a_record_that_fails_keeps_its_place_and_stops_no_other(saved, jobs):
    for number in range(70):
        Path(saved(name=f"f/{number:02}.jsonl")).write_bytes(b"x" * number)
    assert results_of(Runner(["f", "missing.jsonl", "f/01.jsonl"], jobs)) == [
        ("f/00.jsonl", "it is empty"),
        *((f"f/{number:02}.jsonl", number) for number in range(1, 70)),
        ("missing.jsonl", "cannot read missing.jsonl: No such file or directory"),
    ]


def test_a_reusable_runner_gives_standard_input_to_each_job(saved, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"abc")))
    Path(saved()).write_bytes(b"x")
    runner = Runner(["-", "game.jsonl"], 1, reusable=True)
    assert results_of(runner) == [("-", 3), ("game.jsonl", 1)]
    assert results_of(runner, only=["-"]) == [("-", 3)]
