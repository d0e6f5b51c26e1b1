"""`make bench`: speed and memory as ratios, measured in one run beside python-chess."""

import json
import platform
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

import chess

from tests.benchmarks import material
from tests.benchmarks.custom_rules import custom_rules
from tests.benchmarks.following import followed_page
from tests.benchmarks.growth import growth
from tests.benchmarks.imports import imports
from tests.benchmarks.processes import PROGRAM, Cost, best, cost
from tests.benchmarks.prompt import prompt_entries
from tests.benchmarks.release import RELEASE, cpu_from, unpack_release
from tests.benchmarks.slips import slips
from tests.helpers import RECORDS, ROOT
from thorganby_cli import Game
from thorganby_cli.cli.runner import cores
from thorganby_cli.games import GAMES
from thorganby_cli.record.source import LARGEST_RECORD
from thorganby_cli.referee.replay import Replay

RECORD_COUNT = 1000
EVENING_COUNT = 200
TABLE_RECORDS = 50
READ_PGN = """
import sys, chess.pgn
with open(sys.argv[1]) as file:
    while game := chess.pgn.read_game(file):
        assert not game.errors
"""


def cpu_of(*command):
    return lambda: cost(*command).cpu


def timed(work):
    """CPU seconds for each unit of work, of which `work` returns the number."""

    def measure():
        start = time.process_time()
        units = work()
        return (time.process_time() - start) / units

    return measure


def start_up(game, folder):
    whole, open_ = RECORDS / game / "legal" / "plain-03.jsonl", folder / "open.jsonl"
    lines = whole.read_bytes().splitlines(keepends=True)
    last_move = max(n for n, line in enumerate(lines) if b'"type":"expect"' not in line)

    export = [PROGRAM, "export", "-", "--shorthand"]
    shorthand = subprocess.check_output(export, input=b"".join(lines[: last_move + 1])).splitlines()[-1]

    def add(entry):
        open_.write_bytes(b"".join(lines[:last_move]))
        return cost(PROGRAM, "add", open_, entry.decode().strip()).cpu

    material.write_pgn(folder / "one.pgn", 1)
    commands = {
        "`check` of one game": cpu_of(PROGRAM, "check", whole),
        "`score` of one game": cpu_of(PROGRAM, "score", whole),
        "`add` to one game, as JSON": partial(add, lines[last_move]),
        "`add` to one game, as shorthand": partial(add, shorthand),
    }
    bare, pgn, *spent = best(
        60,
        cpu_of(sys.executable, "-c", "import typer, msgspec"),
        cpu_of(sys.executable, "-c", READ_PGN, folder / "one.pgn"),
        *commands.values(),
    )
    for name, seconds in zip(commands, spent, strict=True):
        yield f"{name} / importing typer and msgspec", seconds / bare, "at most", 1.5
    yield "`check` of one game / python-chess reading one", spent[0] / pgn, "at most", 1
    yield "peak MB for one game", cost(PROGRAM, "check", whole).megabytes, "at most", 60


def reports(game, folder):
    whole = RECORDS / game / "legal" / "plain-03.jsonl"
    check, report = best(
        20, cpu_of(PROGRAM, "check", whole), cpu_of(PROGRAM, "report", whole, "-o", folder / "game.html")
    )
    yield "`report` of one game / `check` of it", report / check, "at most", 3.5


def speed(game, folder):
    records, pgn = folder / "records", folder / "many.pgn"
    moves, plies = material.write_records(game, records, RECORD_COUNT), material.write_pgn(pgn, RECORD_COUNT)
    ours, theirs = best(
        3, cpu_of(PROGRAM, "check", records, "--jobs", "1"), cpu_of(sys.executable, "-c", READ_PGN, pgn)
    )
    yield (
        "moves checked a second / python-chess reading PGN",
        moves / ours / (plies / theirs),
        "at least",
        1.25,
    )


def folders(game, folder):
    few, many = folder / "few", folder / "many"
    material.write_records(game, few, RECORD_COUNT)
    material.write_records(game, many, 10 * RECORD_COUNT)

    def check(records, jobs):
        return cost(PROGRAM, "check", records, "--jobs", str(jobs), output=folder / f"{jobs}.txt")

    def check_few_ten_times():
        # A short run is likelier to fall in a quiet spell, so both sides run for as long.
        return Cost(*map(fmean, zip(*(check(few, 1) for _ in range(10)), strict=True)))

    tenth, one, two = best(4, check_few_ten_times, partial(check, many, 1), partial(check, many, 2))
    assert (folder / "1.txt").read_bytes() == (folder / "2.txt").read_bytes(), "the output differs"
    yield "speed on 2 cores / on 1, by the clock", one.wall / two.wall, "at least", 1.6
    yield "time for 10 times the records", one.cpu / tenth.cpu, "at most", 11
    yield "memory for 10 times the records", one.megabytes / tenth.megabytes, "at most", 1.1


def tables(game, folder):
    few, many = folder / "few", folder / "many"
    material.write_records(game, few, TABLE_RECORDS)
    material.write_records(game, many, 10 * TABLE_RECORDS)
    for table in ("moves", "changes", "scores"):
        options = "--table", table, "--jobs", "1", "-o", folder / "table.csv"
        once, tenfold = (cost(PROGRAM, "export", each, *options) for each in (few, many))
        name = f"`export --table {table}`"
        yield f"{name}: time for 10 times the records", tenfold.cpu / once.cpu, "at most", 11
        yield f"{name}: memory for 10 times the records", tenfold.megabytes / once.megabytes, "at most", 1.1


def journal(game, folder):
    material.write_evenings(game, folder / "evenings", EVENING_COUNT)
    commands = ([PROGRAM, name, folder / "evenings", "--jobs", "1"] for name in ("journal", "check"))
    ours, check = best(5, *(cpu_of(*command) for command in commands))
    yield "`journal` / `check` of the same folder", ours / check, "at most", 2


def long_records(game, folder):
    def replay(data, times):
        assert all(Replay(data).ok for _ in range(times))
        return times

    short, long = (material.long_record(game, rounds) for rounds in (100, 1000))
    once, tenfold = best(9, timed(partial(replay, short, 10)), timed(partial(replay, long, 1)))
    yield "time for 10 times the lines", tenfold / once, "at most", 11


def piped_entries(game, folder):
    def log(rounds, ending):
        export = [PROGRAM, "export", "-", "--shorthand"]
        header, *entries = subprocess.check_output(
            export, input=material.long_record(game, rounds)
        ).splitlines()
        typed = b"\n".join([header, *(entry + ending for entry in entries)])

        def measure():
            (folder / "log.jsonl").unlink(missing_ok=True)
            spent = cost(PROGRAM, "log", folder / "log.jsonl", typed=typed, output=folder / "log.txt")
            return spent.cpu, (folder / "log.txt").stat().st_size

        return measure

    for kind, ending in (("entries", b""), ("entries with notes", b" # a note")):
        once, tenfold = best(3, log(50, ending), log(500, ending))
        yield f"piped `log`: time for 10 times the {kind}", tenfold[0] / once[0], "at most", 11
        yield f"piped `log`: output for 10 times the {kind}", tenfold[1] / once[1], "at most", 11


def large_files(game, folder):
    path, played = folder / "large.jsonl", material.long_record(game, 2)
    fix = ["fix", "--line", str(len(played.splitlines())), "--void", "--why", "a test"]

    def on(data, status, command, *options):
        def measure():
            path.write_bytes(data)
            return cost(PROGRAM, command, path, *options, status=status)

        return measure

    for kind, blank_lines, status in (
        ("17 MiB", LARGEST_RECORD + (1 << 20), 1),
        ("a million blank lines", 10**6, 0),
    ):
        data = played + b"\n" * blank_lines
        check, *writers = best(9, on(data, status, "check"), on(data, status, "undo"), on(data, status, *fix))
        for name, spent in zip(("undo", "fix"), writers, strict=True):
            yield f"`{name}` / `check`, time on {kind}", spent.cpu / check.cpu, "at most", 1.5
        if status:
            memory = max(spent.megabytes for spent in writers) / check.megabytes
            yield f"`undo` or `fix` / `check`, memory on {kind}", memory, "at most", 1.5


def api(game, folder):
    path = RECORDS / game / "legal" / "plain-03.jsonl"
    lines = path.read_text(encoding="utf-8").splitlines()
    start = len(lines) * 3 // 4
    late, board = Game(path, start), material.playout(Random(0), plies=40)
    assert len(board.move_stack) == 40
    played, cases = late.copy(), []
    for line in map(json.loads, lines[start : start + 20]):
        cases += [] if line["type"] == "expect" else [(played.copy(), line)]
        played.play(line)

    def calls(method):
        def measure():
            fresh = [(each.copy(), line) for each, line in cases for _ in range(20)]
            return timed(lambda: sum(not method(each, line) for each, line in fresh))()

        return measure

    def copies(thing):
        return timed(lambda: sum(thing.copy() is not thing for _ in range(1000)))

    check, play, ours, theirs = best(30, calls(Game.check), calls(Game.play), copies(late), copies(board))
    yield "`Game.check` of a legal line / `Game.play`", check / play, "at most", 2
    yield "`Game.copy` / python-chess's `Board.copy`", ours / theirs, "at most", 1


def release(game, folder):
    if not (released := unpack_release(folder)):
        print(f"{game}: not measured against release {RELEASE}, which git cannot find here", file=sys.stderr)
        return
    longest = max(
        (RECORDS / game / "legal").glob("plain-*.jsonl"), key=lambda path: path.read_bytes().count(b"\n")
    )
    lines = longest.read_bytes().splitlines(keepends=True)
    last_move = max(n for n, line in enumerate(lines) if b'"type":"expect"' not in line)

    def on_a_copy(source, command, kept, *entry):
        data, path = b"".join(lines[:kept]), folder / "game.jsonl"

        def measure():
            path.write_bytes(data if source == ROOT else data.replace(b'"format":2', b'"format":1', 1))
            return cpu_from(source, command, path, *entry)()

        return measure

    for command, *rest in (("check", len(lines)), ("add", last_move, lines[last_move].decode().strip())):
        now, then = best(40, *(on_a_copy(source, command, *rest) for source in (ROOT, released)))
        yield f"`{command}` of the longest game / release `{RELEASE}`", now / then, "at most", 1.05


def main(wanted):
    print(f"Python {platform.python_version()}, python-chess {chess.__version__}, {cores()} cores\n")
    print(f"| Measure | Target | {' | '.join(GAMES)} |\n|{'---|' * (2 + len(GAMES))}")
    for benchmark in (
        start_up,
        reports,
        folders,
        journal,
        tables,
        long_records,
        growth,
        piped_entries,
        prompt_entries,
        followed_page,
        large_files,
        speed,
        custom_rules,
        api,
        release,
        slips,
        imports,
    ):
        if wanted and benchmark.__name__ not in wanted:
            continue
        results = []
        for game in GAMES:
            with tempfile.TemporaryDirectory() as folder:
                results.append(list(benchmark(game, Path(folder))))
        for row in zip(*results, strict=True):
            name, _, bound, target = row[0]
            values = [value for _, value, _, _ in row]
            missed = [
                target and (value > target if bound == "at most" else value < target) for value in values
            ]
            cells = [
                f"{value:.2f}{' (missed)' if miss else ''}"
                for value, miss in zip(values, missed, strict=True)
            ]
            print(f"| {name} | {f'{bound} {target}' if target else ''} | {' | '.join(cells)} |", flush=True)


main(sys.argv[1:])
