"""What the commands cost, on one game and on a folder."""

import sys
import time
from functools import partial

from tests.helpers import RECORDS, ROOT
from thorganby_cli.referee.replay import Replay
from tools.benchmarks import material
from tools.benchmarks.processes import PROGRAM, best, cost
from tools.benchmarks.release import RELEASE, cpu_from, unpack_release

RECORD_COUNT = 1000
EVENING_COUNT = 200
READ_PGN = """
import sys, chess.pgn
with open(sys.argv[1]) as file:
    while game := chess.pgn.read_game(file):
        assert not game.errors
"""


def cpu_of(*command):
    return lambda: cost(*command).cpu


def one_game(game, folder):
    whole = RECORDS / game / "legal" / "plain-03.jsonl"
    bare, check, report = best(
        30,
        cpu_of(sys.executable, "-c", "import typer, msgspec"),
        cpu_of(PROGRAM, "check", whole),
        cpu_of(PROGRAM, "report", whole, "-o", folder / "game.html"),
    )
    yield "`check` of one game / importing typer and msgspec", check / bare, "at most", 1.5
    yield "peak MB for that `check`", cost(PROGRAM, "check", whole).megabytes, "at most", 60
    yield "`report` of one game / `check` of it", report / check, "at most", 3.5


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

    commands = {
        "`check` of": ("check", len(lines)),
        "`add` to": ("add", last_move, lines[last_move].decode().strip()),
    }
    for name, arguments in commands.items():
        now, then = best(40, *(on_a_copy(source, *arguments) for source in (ROOT, released)))
        yield f"{name} the longest game / release `{RELEASE}`", now / then, "at most", 1.05


def moves_a_second(game, folder):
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


def large_folder(game, folder):
    few, many = folder / "few", folder / "many"
    material.write_records(game, few, RECORD_COUNT)
    material.write_records(game, many, 10 * RECORD_COUNT)

    def check(records, jobs):
        return cost(PROGRAM, "check", records, "--jobs", str(jobs), output=folder / f"{jobs}.txt")

    tenth = check(few, 1)
    one, two = check(many, 1), check(many, 2)
    assert (folder / "1.txt").read_bytes() == (folder / "2.txt").read_bytes(), "the output differs"
    yield "speed on 2 cores / on 1, by the clock", one.wall / two.wall, "at least", 1.6
    yield "memory for 10 times the records", one.megabytes / tenth.megabytes, "at most", 1.1


def long_game(game, folder):
    def cpu_of_a_replay(data, times):
        start = time.process_time()
        assert all(Replay(data).ok for _ in range(times))
        return (time.process_time() - start) / times

    short, long = (material.long_record(game, rounds) for rounds in (100, 1000))
    once, tenfold = best(9, partial(cpu_of_a_replay, short, 10), partial(cpu_of_a_replay, long, 1))
    yield "time for 10 times the lines", tenfold / once, "at most", 11


def journal(game, folder):
    material.write_evenings(game, folder / "evenings", EVENING_COUNT)
    commands = ([PROGRAM, name, folder / "evenings", "--jobs", "1"] for name in ("journal", "check"))
    ours, check = best(5, *(cpu_of(*command) for command in commands))
    yield "`journal` / `check` of the same folder", ours / check, "at most", 2
