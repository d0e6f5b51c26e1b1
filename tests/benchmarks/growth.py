"""How each command's time grows with its input. They run in this process, so start-up hides nothing."""

import gc
import time
from contextlib import chdir
from functools import partial

from tests.benchmarks import material
from tests.benchmarks.processes import best
from tests.helpers import run

ROUNDS = 40
ON_A_RECORD = (
    "check game.jsonl",
    "state game.jsonl",
    "moves game.jsonl",
    "score game.jsonl",
    "replay game.jsonl",
    "add game.jsonl note: checked",
    "undo game.jsonl",
    "fix game.jsonl --rename Ann=Anne --why misspelt",
    "pin game.jsonl",
    "export game.jsonl",
    "export game.jsonl --shorthand",
    "export game.jsonl --position",
    "export game.jsonl --table changes",
    "diff game.jsonl game.jsonl",
    "compare game.jsonl --set name=Other",
    "journal game.jsonl",
    "stats game.jsonl --pool",
    "report game.jsonl -o game.html",
    "rules show game.jsonl",
    "sheets game.jsonl",
)


def _cpu(command, data, times):
    spent = 0
    for _ in range(times):
        with open("game.jsonl", "wb") as file:
            file.write(data)
        start = time.process_time()
        done = run(*command.split())
        spent += time.process_time() - start
        assert done.status == 0, (command, done.stderr)
    return spent / times


def _ratio(short, long):
    once, tenfold = best(3, partial(_cpu, *short, times=3), partial(_cpu, *long, times=1))
    return tenfold / once


def growth(game, folder):
    gc.set_threshold(50_000)  # as the program does
    short, long = (material.long_record(game, rounds) for rounds in (ROUNDS, 10 * ROUNDS))
    with chdir(folder):
        for command in ON_A_RECORD:
            name = command.replace(" game.jsonl", "").removesuffix(" -o game.html")
            ratio = _ratio((command, short), (command, long))
            yield f"`{name}`: time for 10 times the rounds", ratio, "at most", 11
        few, many = (f"simulate --game {game} --jobs 1 --games {games}" for games in (3, 30))
        yield "`simulate`: time for 10 times the games", _ratio((few, b""), (many, b"")), "at most", 11
