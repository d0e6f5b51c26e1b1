"""`make mutants`: put faults into the rules and the referee, and list those that no test notices.

pytest runs once, noting which lines each test reaches. Each mutant is then a fork of that warm process, which
swaps the faulty code in and runs the tests that reach it, quickest first, until one fails. No file changes.
It needs Linux, for `fork` and the cap on memory.
"""

import argparse
import gc
import os
import random
import resource
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

import pytest

from tools.mutations import Mutant, mutants_of

RULE_CODE = ("thorganby_cli/games/*/*.py", "thorganby_cli/referee/*.py")
NOT_RULES = {"advice", "codes", "keys", "measures"}
# The quick tests. A test that starts a new process would not see the fault.
TESTS = """
    tests/games/little_town tests/games/thorganby tests/referee --ignore=tests/referee/test_limits.py
    tests/test_records.py tests/test_api.py tests/rules/test_merging.py tests/views/test_position.py
    tests/cli/test_pin.py tests/cli/test_check_options.py tests/rules/test_advice.py
    tests/views/test_ledger.py tests/views/test_diagnostics.py tests/analysis/test_observation.py
    tests/table/test_shorthand.py tests/cli/test_export.py tests/promises
"""
MOST_SECONDS = 5
"""Of CPU time for one test. A mutant that takes longer is in an endless loop, and counts as killed."""
MOST_BYTES = 2**31


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


class Trial:
    """A pytest plugin."""

    def __init__(self, mutants: list[Mutant], minutes: float) -> None:
        self.mutants, self.minutes = mutants, minutes
        self.files = {str(mutant.path.resolve()) for mutant in mutants}
        self.reached: dict[str, dict[int, set[pytest.Item]]] = {file: defaultdict(set) for file in self.files}
        self.seconds: dict[pytest.Item, float] = {}
        self.functions: dict[str, list[FunctionType]] = defaultdict(list)
        self.caches: list[Any] = []
        self.forked = False

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for item in session.items:
            self.trace(item)
        if session.testsfailed:
            raise session.Failed("the tests must pass before any fault is put in")
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                self.functions[thing.__code__.co_filename].append(thing)
            elif hasattr(type(thing), "cache_clear"):
                self.caches.append(thing)
        gc.freeze()
        if not self.pass_in_a_fork(self.quickest_first(set(session.items)), None):
            raise session.Failed("a test fails when run again with no fault, so no kill could be trusted")
        capture: Any = session.config.pluginmanager.getplugin("capturemanager")
        capture.suspend_global_capture()
        self.try_all()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if self.forked and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(1)

    def trace(self, item: pytest.Item) -> None:
        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            self.reached[frame.f_code.co_filename][frame.f_lineno].add(item)
            return on_line

        start = time.process_time()
        sys.settrace(lambda frame, event, arg: on_line if frame.f_code.co_filename in self.files else None)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        sys.settrace(None)
        self.seconds[item] = time.process_time() - start

    def try_all(self) -> None:
        deadline, tried, killed = time.monotonic() + 60 * self.minutes, 0, 0
        print()
        for mutant in self.mutants:
            if time.monotonic() > deadline:
                break
            tried += 1
            if self.survives(mutant):
                print(mutant, flush=True)
            else:
                killed += 1
        print(f"{len(self.mutants)} mutants, {tried} tried, {killed} killed: {killed / max(tried, 1):.1%}")

    def survives(self, mutant: Mutant) -> bool:
        reached = self.reached[str(mutant.path.resolve())]
        tests = self.quickest_first({item for line in mutant.lines for item in reached[line]})
        # Only the first test to need a cached value runs its lines, though the others rely on them too.
        if b"cache" in mutant.path.read_bytes():
            tests += self.quickest_first(set(self.seconds).difference(tests))
        return not tests or self.pass_in_a_fork(tests, mutant)

    def pass_in_a_fork(self, tests: list[pytest.Item], mutant: Mutant | None) -> bool:
        if child := os.fork():
            return os.waitpid(child, 0)[1] == 0
        self.forked = True
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
            if mutant:
                self.swap_in(mutant.compile())
            for cache in self.caches:
                cache.cache_clear()
            for item in tests:
                signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        except BaseException as error:
            # A fault in this tool must not pass for a kill.
            os.write(2, f"could not try the next mutant: {error!r}\n".encode())
        os._exit(0)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("", "", "") if report.passed else None

    def quickest_first(self, tests: set[pytest.Item]) -> list[pytest.Item]:
        return sorted(tests, key=self.seconds.__getitem__)

    def swap_in(self, module: CodeType) -> None:
        """Change the functions themselves, because other modules have already imported them by name."""
        faulty = {(code.co_qualname, code.co_firstlineno): code for code in codes_in(module)}
        for function in self.functions[module.co_filename]:
            old = function.__code__
            new = faulty.get((old.co_qualname, old.co_firstlineno))
            if new and new.co_freevars == old.co_freevars:
                function.__code__ = new


def main() -> int:
    parser = argparse.ArgumentParser(description="List the faults in the rule code that no test notices.")
    parser.add_argument("files", nargs="*", type=Path, help="only these modules")
    parser.add_argument("--again", type=Path, help="only the survivors in this saved output")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop early: a seeded sample")
    args = parser.parse_args()
    paths = [path for pattern in RULE_CODE for path in Path().glob(pattern) if path.stem not in NOT_RULES]
    mutants = [mutant for path in sorted(args.files or paths) for mutant in mutants_of(path)]
    if args.again:
        survivors = set(args.again.read_text(encoding="utf-8").splitlines())
        mutants = [mutant for mutant in mutants if str(mutant) in survivors]
    random.Random(1).shuffle(mutants)
    options = ["-q", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:logging"]
    return pytest.main([*options, *TESTS.split()], plugins=[Trial(mutants, args.minutes)])


if __name__ == "__main__":
    sys.exit(main())
