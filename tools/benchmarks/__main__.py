"""`make bench`: speed and memory, mostly as ratios to something that is measured in the same run."""

import argparse

from tools.benchmarks.commands import journal, large_folder, long_game, moves_a_second, one_game, release
from tools.benchmarks.custom_rules import custom_rules
from tools.benchmarks.imports import imports
from tools.benchmarks.prompt import prompt_entries
from tools.benchmarks.serving import served_pages
from tools.benchmarks.table import print_table

# In the order of the table in docs/measurements.md.
BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        one_game,
        release,
        moves_a_second,
        large_folder,
        long_game,
        journal,
        custom_rules,
        imports,
        prompt_entries,
        served_pages,
    )
}


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"run only these: {', '.join(BENCHMARKS)}")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    print_table(BENCHMARKS[name] for name in names)


if __name__ == "__main__":
    main()
