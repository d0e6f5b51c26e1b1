"""`make slips`: how often, and how quickly, `fix --suggest` finds a planted slip."""

import json
import sys
import time
from statistics import fmean, median
from typing import NamedTuple

from tests.helpers import record
from tests.planted_slips import KINDS, applied, is_the_true_slip, planted_slips
from thorganby_cli.referee.replay import Replay
from thorganby_cli.slips.findings import find_slip
from tools.benchmarks.processes import PROGRAM, cost
from tools.benchmarks.table import print_table

FIRST_GAME = 1000  # the search was developed on games with low numbers


class Outcome(NamedTuple):
    kind: str
    mended: bool
    true: bool
    as_a_process: float
    in_process: float


def slips(game, folder):
    for every, games, which in ((1, 60, "a count each round"), (0, 20, "only a final count")):
        numbers = range(FIRST_GAME, FIRST_GAME + games)
        failing = [each for each in planted_slips(game, numbers, every) if not Replay(each.data).ok]
        print(f"{game}, {which}: {len(failing)} records fail", file=sys.stderr)
        outcomes = [_outcome(each, folder) for each in failing]
        for name, value, bound, target in _rows(outcomes):
            yield f"{which}: {name}", value, bound, target if every else None
        for kind in KINDS if every else ():
            share = 100 * fmean(each.true for each in outcomes if each.kind == kind)
            yield f"{which}: % with the true slip, for {kind}", share, "at least", None


def _rows(outcomes):
    yield "% mended by one of the first three", 100 * fmean(o.mended for o in outcomes), "at least", 95
    yield "median search / `check`", median(o.as_a_process for o in outcomes), "at most", 20
    yield "longest search / `check`", max(o.as_a_process for o in outcomes), "at most", 80
    yield "median search / replay, in one process", median(o.in_process for o in outcomes), "at most", None
    yield "longest search / replay, in one process", max(o.in_process for o in outcomes), "at most", None
    yield "% with the true slip in the first three", 100 * fmean(o.true for o in outcomes), "at least", None


def _outcome(planted, folder):
    path, whole, printed = folder / "slip.jsonl", folder / "true.jsonl", folder / "printed.json"
    path.write_bytes(planted.data)
    whole.write_bytes(record(*planted.true))
    search, check = ["fix", path, "--suggest", "--json"], ["check", whole]
    as_a_process = cost(PROGRAM, *search, output=printed, status=1).cpu / cost(PROGRAM, *check).cpu
    in_process = _cpu(_search, planted.data) / min(_cpu(Replay, whole.read_bytes()) for _ in range(3))
    # A changed count would mend any record that fails only at its last checkpoint, so it earns nothing.
    first = json.loads(printed.read_bytes())["suggestions"][:3]
    moves = [each for each in first if (each["entry"] or {}).get("type") != "expect"]
    mended = any(Replay(record(*applied(planted.lines, each))).ok for each in moves)
    true = any(is_the_true_slip(planted, each) for each in moves)
    return Outcome(planted.kind, mended, true, as_a_process, in_process)


def _search(data):
    find_slip(Replay(data).referee, data)


def _cpu(work, data):
    start = time.process_time()
    work(data)
    return time.process_time() - start


if __name__ == "__main__":
    print_table([slips])
