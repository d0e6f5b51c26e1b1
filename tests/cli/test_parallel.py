import os
from contextlib import closing
from itertools import count, islice
from operator import call

import pytest

from thorganby_cli.cli.parallel import ordered_map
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
