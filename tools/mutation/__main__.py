"""Put one small fault at a time into the rule code, and list those that no test notices.

pytest collects once, and the process forks for each mutant, so this does not run on Windows. Results are
saved in mutants/ as they come. A later run goes on from them, unless the rule code has changed.
"""

import argparse
import gc
import json
import os
import re
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import _lru_cache_wrapper
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol

from thorganby_cli.rulesets.values import _rules_for
from tools.mutation.mutants import live_functions, mutants_of

RULE_CODE = [
    path
    for pattern in (
        "games/thorganby/moves/*.py",
        "games/little_town/moves/*.py",
        *(f"games/*/{name}.py" for name in ("conditions", "scoring", "board", "hexes", "state")),
        "referee/*.py",
        "games/*/position/*.py",
        "games/*/position.py",
        "games/*/custom_rules.py",
        "custom/*.py",
        "games/*/secrets.py",
        "views/public.py",
        *(f"serving/{name}.py" for name in ("acts", "app", "pages", "table")),
        "record/syntax.py",
    )
    for path in sorted(Path("thorganby_cli").glob(pattern))
]
TESTS = [
    "tests/games/little_town",
    "tests/games/thorganby",
    "tests/referee",
    "--ignore=tests/referee/test_limits.py",
    "tests/custom",
    "tests/promises",
    "tests/test_api.py",
    "tests/test_records.py",
    "tests/analysis/test_journal.py",
    "tests/cli/test_check.py",
    "tests/cli/test_check_options.py",
    "tests/cli/test_export.py",
    "tests/cli/test_pin.py",
    "tests/defaults/test_secrets.py",
    "tests/games/test_bots_under_custom_rules.py",
    "tests/games/test_legal_moves.py",
    "tests/record/test_damage.py",
    "tests/record/test_reading.py",
    "tests/record/test_reading_refusals.py",
    "tests/scorekeeping/test_renaming.py",
    "tests/scorekeeping/test_sync.py",
    "tests/scorekeeping/test_tallies.py",
    "tests/scorekeeping/test_trail.py",
    "tests/scorekeeping/test_unrevealed_plans.py",
    "tests/serving/test_seat_secrets.py",
    "tests/views/test_custom_rules.py",
    "tests/views/test_diagnostics.py",
    "tests/views/test_ledger.py",
    "tests/views/test_position.py",
    "tests/views/test_public.py",
]
SETTLED = ("killed", "wording")
FOLDER = Path("mutants", sha256(b"".join(path.read_bytes() for path in RULE_CODE)).hexdigest()[:12])
RESULTS = FOLDER / "results.jsonl"


def passes(item, next_item=None):
    return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=next_item))


def traced(items):
    """For each test of one file, its seconds and the lines of rule code that it runs."""
    saved = FOLDER / f"{sha256(items[0].path.read_bytes()).hexdigest()}.json"
    if not saved.exists():
        tracer = coverage.Coverage(data_file=None, include=[*map(str, RULE_CODE)], config_file=False)
        tracer.set_option("run:disable_warnings", ["no-data-collected"])
        tests = {item.nodeid: {"lines": defaultdict(list)} for item in items}
        with tracer.collect():
            for item, next_item in zip_longest(items, items[1:]):
                forget_rule_results()
                tracer.switch_context(item.nodeid)
                start = time.process_time()
                if not passes(item, next_item):
                    pytest.exit(f"{item.nodeid} fails with no mutant")
                tests[item.nodeid]["seconds"] = time.process_time() - start
        for path in RULE_CODE:
            for line, names in tracer.get_data().contexts_by_lineno(str(path.resolve())).items():
                for name in filter(None, names):
                    tests[name]["lines"][str(path)].append(line)
        saved.write_text(json.dumps(tests))
    return json.loads(saved.read_text())


def forget_rule_results(*other_packages):
    """A cached result would hide the code that made it."""
    _rules_for.cache_clear()
    packages = ("thorganby_cli.games.", "thorganby_cli.referee.", "thorganby_cli.custom.", *other_packages)
    for name, module in list(sys.modules.items()):
        if name.startswith(packages):
            for value in vars(module).values():
                if isinstance(value, _lru_cache_wrapper) and value.__module__ == name:
                    value.cache_clear()


class Runner:
    """A pytest plugin that takes the place of its loop over the tests."""

    def __init__(self, options, results):
        self.options, self.results = options, results
        self.seconds, self.lines, self.reaching = {}, {}, defaultdict(set)
        self.kills = defaultdict(Counter)
        self.sound = set()

    def pytest_runtestloop(self, session):
        self.prepare(session.items)
        for path in self.options.paths:
            for number, mutant in enumerate(mutants_of(path)):
                key = f"{path} {number}"
                if not re.fullmatch(self.options.functions, mutant.function):
                    continue
                if key not in self.results or self.is_wanted_again(key):
                    result = {"key": key, "line": mutant.span.start.line, "change": change(mutant)}
                    result |= self.judge(mutant)
                    self.results[key] = result
                    with RESULTS.open("a") as file:
                        print(json.dumps(result), file=file)
        return True

    def is_wanted_again(self, key):
        again = self.options.again
        return again and re.search(again, key) and self.results[key]["result"] not in SETTLED

    def prepare(self, items):
        files = defaultdict(list)
        for item in items:
            files[item.path].append(item)
        for in_file in files.values():
            tests = traced(in_file)
            for item in in_file:
                self.seconds[item] = tests[item.nodeid]["seconds"]
                for path, lines in tests[item.nodeid]["lines"].items():
                    self.lines[item, path] = frozenset(lines)
                    for line in lines:
                        self.reaching[path, line].add(item)
            passes(min(in_file, key=self.seconds.get))  # so that each fork finds the editions loaded
        for path in RULE_CODE:
            __import__(".".join(path.with_suffix("").parts))
        forget_rule_results("tests.")
        gc.collect()
        self.functions = live_functions()

    def judge(self, mutant):
        if mutant.is_wording:
            return {"result": "wording"}
        reaching = set().union(*(self.reaching[str(mutant.path), line] for line in mutant.lines))
        if not reaching:
            return {"result": "unreached"}
        kills = self.kills[mutant.path, mutant.function]
        chosen, left = [], self.options.seconds
        for item in self.in_order(reaching, mutant.path, kills):
            if self.seconds[item] <= left or not chosen:
                chosen.append(item)
                left -= self.seconds[item]
        result, last = self.run_forked(chosen, mutant)
        if result == "killed":
            if last not in self.sound and self.run_forked([last])[0] != "survived":
                pytest.exit(f"{last.nodeid} fails by itself, with no mutant")
            self.sound.add(last)
            kills[last] += 1
            return {"result": result, "by": last.nodeid}
        return {"result": result, "tests": f"{len(chosen)} of {len(reaching)}"}

    def in_order(self, items, path, kills):
        """First those that are quick, have killed mutants of the function, or take a new way through it."""
        costs, alike = {}, Counter()
        for item in sorted(items, key=lambda item: (self.seconds[item], item.nodeid)):
            way = item.path, self.lines[item, str(path)]
            alike[way] += 1
            costs[item] = self.seconds[item] * (
                0.05 / kills[item] if kills[item] else min(alike[way] ** 2, 16)
            )
        return sorted(costs, key=costs.get)

    def run_forked(self, items, mutant=None):
        """The result, and the test that was started last."""
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
                if mutant:
                    mutant.swap_in(self.functions)
                for item, next_item in zip_longest(items, items[1:]):
                    os.write(writing, b".")
                    signal.setitimer(signal.ITIMER_PROF, 3 + 3 * self.seconds[item])
                    if not passes(item, next_item):
                        os._exit(1)
                os._exit(0)
            finally:
                os._exit(2)
        os.close(writing)
        with open(reading, "rb") as pipe:
            started = len(pipe.read())
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        result = {0: "survived", 1: "killed", -signal.SIGPROF: "timed out"}.get(status, "not run")
        return result, items[started - 1]


def change(mutant):
    """The mutated code on one line, with what was taken out as [-this-] and what was put in as {+this+}."""
    old, new = (re.findall(r"\w+|.", " ".join(code.split())) for code in (mutant.before, mutant.after))
    return "".join(
        "".join(old[a:b]) if step == "equal" else f"[-{''.join(old[a:b])}-]{{+{''.join(new[c:d])}+}}"
        for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    )


def main():
    parser = argparse.ArgumentParser(prog="make mutants", description=__doc__)
    parser.add_argument("parts", nargs="*", default=[""], help="only files with one of these in their path")
    parser.add_argument("--seconds", type=float, default=0.6, help="of tests for each mutant (default 0.6)")
    parser.add_argument("--again", metavar="REGEX", help="try these survivors again: 'housing.py 10$'")
    parser.add_argument("--functions", metavar="REGEX", default=".*", help="only the functions of this name")
    parser.add_argument("--tests", nargs="+", default=TESTS, metavar="PATH", help="use just these tests")
    options = parser.parse_args()
    options.paths = [path for path in RULE_CODE if any(part in str(path) for part in options.parts)]
    FOLDER.mkdir(parents=True, exist_ok=True)
    RESULTS.touch()
    results = {result["key"]: result for result in map(json.loads, RESULTS.read_text().splitlines())}
    arguments = ["-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *options.tests]
    status = pytest.main(arguments, plugins=[Runner(options, results)])
    shown = [result for key, result in results.items() if Path(key.split()[0]) in options.paths]
    for result in shown:
        if result["result"] not in SETTLED:
            print(f"{result['key']}, line {result['line']}: {result['result']}: {result['change']}")
    print(", ".join(f"{n} {word}" for word, n in Counter(result["result"] for result in shown).most_common()))
    sys.exit(status)


if __name__ == "__main__":
    main()
