"""What an entry at the prompt costs, early and late in a game."""

import io
import time
from contextlib import redirect_stdout
from functools import partial

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from tests.helpers import run
from thorganby_cli.cli.prompt.session import Session
from thorganby_cli.scorekeeping.entries import Request
from thorganby_cli.scorekeeping.logbook import Logbook
from tools.benchmarks.processes import best


def prompt_entries(game, folder):
    run("simulate", "--game", game, "--players", "4", "--games", "1", "--jobs", "1", "--out", folder / "bots")
    header, *entries = run("export", *(folder / "bots").iterdir(), "--shorthand").stdout.splitlines()
    path, rounds = folder / "game.jsonl", {}
    run("log", path, stdin=header)
    book = Logbook(str(path))
    for entry in entries:
        rounds.setdefault(book.referee().state.round, (path.read_bytes(), []))[1].append(entry)
        book.add(Request(entry))

    # The first round would flatter the ratio, since the prompt also finds examples in it.
    # A round's last entry is left out: it may end the game, or open a round about which Little Town asks.
    chosen = [(before, typed[:-1]) for before, typed in (rounds[3], rounds[max(rounds)])]
    sessions = [partial(_cpu, path, before, each) for before, typed in chosen for each in (typed, [])]
    spent = iter(best(7, *sessions))
    third, last = ((next(spent) - next(spent)) / len(typed) for _, typed in chosen)
    yield "an entry at the prompt in the last round / in the third", last / third, "at most", 2


def _cpu(path, before, entries):
    """The CPU time of a session on an 80 by 24 screen."""
    path.write_bytes(before)
    session, out = Session(Logbook(str(path)), secrets=None), io.StringIO()
    screen = Vt100_Output(out, lambda: Size(24, 80), enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, screen), redirect_stdout(out):
        keys.send_text("".join(f"{entry}\r" for entry in [*entries, ".quit"]))
        start = time.process_time()
        assert session.run() == 0
        spent = time.process_time() - start
    assert "Not entered" not in out.getvalue()
    return spent
