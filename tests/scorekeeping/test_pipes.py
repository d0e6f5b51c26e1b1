"""Piped `log` saves each entry as it arrives, at a cost that does not grow with the record."""

import codecs
import io
import os
import signal
import subprocess
import sys
from itertools import chain
from pathlib import Path

import pytest

from tests.helpers import PROGRAM, posix, record, run
from tests.openings import HEADER, TOWN
from tests.scorekeeping.scorebook import THREE_ROUNDS
from thorganby_cli.record import writer
from thorganby_cli.record.source import arriving_lines
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.entries import Request
from thorganby_cli.scorekeeping.logbook import Logbook

PADDING = ["# " + "x" * 998] * 70
"""It makes a record long enough to be added to in place."""
FORMS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.read(1)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), FORMS)
def test_a_line_is_given_before_any_of_the_next_is_read(mark, encoding, newline):
    texts = ["b5 # caf\u00e9 \U0001f3b2", "", "f5"]
    stream = Trickle(mark + newline.join(texts).encode(encoding))
    lines = arriving_lines(stream)
    assert next(lines) == texts[0]
    assert stream.tell() == len(mark + (texts[0] + newline[0]).encode(encoding))
    assert list(lines) == texts[1:]


@pytest.mark.parametrize("first", ["", "."])
def test_a_first_line_shorter_than_a_mark_is_not_held_back(first):
    stream = Trickle(f"{first}\nb5\n".encode())
    assert (next(arriving_lines(stream)), stream.tell()) == (first, len(first) + 1)


@pytest.mark.parametrize(
    ("data", "last"),
    [(b"b5\n# caf\xe9", "# caf\udce9"), ("b5\n# cafe".encode("utf-16")[:-1], "# caf\ufffd")],
)
def test_a_bad_byte_stays_on_its_line(data, last):
    assert list(arriving_lines(io.BytesIO(data))) == ["b5", last]


def test_each_entry_is_saved_and_answered_while_the_pipe_stays_open(saved):
    file = saved(TOWN)
    with subprocess.Popen(
        [*PROGRAM, "log", file], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as log:
        for square in (b"B5", b"F5"):
            log.stdin.write(square + b"\n")
            assert any(square in line for line in log.stdout)
            assert square in Path(file).read_bytes()
        log.kill()
    assert len(run("export", file).objects) == 3


def test_no_entry_replays_the_game(saved, monkeypatch):
    monkeypatch.setattr(Referee, "fresh", lambda *args: pytest.fail("the game was replayed"))
    entries = [
        f"{entry} # slowly" for entry in [*THREE_ROUNDS, "a = 99 !mismatch", "a = 99 !cannot-pay !mismatch"]
    ]
    done = run("log", saved(HEADER), stdin="\n".join(entries))
    assert done.status == 0
    assert Path("game.jsonl").read_text().count("slowly") == done.stdout.count("slowly") == len(entries)


def test_a_script_is_shown_no_board_once_it_has_grown_tall(saved):
    tiles = [f"a fo {q},0 {q + 1},0 {q},1 {q + 1},1" for q in range(0, 60, 2)]
    rounds = [[tile, "a -", "b -", ".", f"b lo {2 * n},0", "a -", "b -", "."] for n, tile in enumerate(tiles)]
    endless = HEADER | {"rules": {"eras": []}}
    done = run("log", saved(endless), stdin="\n".join([*THREE_ROUNDS[:2], *chain(*rounds)]))
    early, late = done.stdout.split("round 40 begins")
    assert (done.status, "_.-'" in early, "_.-'" in late) == (0, True, False)


@pytest.mark.parametrize(("mark", "encoding"), FORMS)
def test_a_long_record_is_read_once_and_gets_the_same_bytes(saved, monkeypatch, mark, encoding):
    start = mark + record(HEADER, *PADDING).decode().replace("\n", "\r\n").rstrip().encode(encoding)
    for name in ("whole", "piped"):
        Path(name).write_bytes(start)
    for entry in THREE_ROUNDS:
        Logbook("whole").add(Request(entry))
    reads, read = [], writer.read_stream
    monkeypatch.setattr(writer, "read_stream", lambda stream: reads.append(1) or read(stream))
    done = run("log", "piped", stdin="\n".join([*THREE_ROUNDS, "a = 99"]))
    assert Path("piped").read_bytes() == Path("whole").read_bytes()
    assert len(reads) == 2  # for the first entry: before it is judged, and before it is saved
    assert f"piped:{len(Path('whole').read_text(encoding).splitlines()) + 1}: error[mismatch]" in done.stderr


def test_a_long_record_is_read_again_after_another_writer(saved):
    book = Logbook(saved(TOWN, *PADDING), in_bulk=True)
    for entry in ("b5", "f5"):
        book.add(Request(entry))
    run("undo", book.path)
    assert book.add(Request("c5"))[1][0].player == "Bo"
    assert run("check", book.path).status == 0


@posix
@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_in_mid_line_leaves_a_sound_record(saved, killed):
    import resource

    file = saved(TOWN, *PADDING)
    limit = os.path.getsize(file) + 100  # entries of 41 and 42 bytes, and part of a third
    fatal = "import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL);" * killed

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    program = [sys.executable, "-B", "-c", f"{fatal}from thorganby_cli.cli import main; main()"]
    done = subprocess.run(
        [*program, "log", file], input=b"b5\nf5\nc5\n", capture_output=True, preexec_fn=small_disk
    )
    assert done.returncode == (-signal.SIGXFSZ if killed else 2)
    assert killed or (b"Stopped at line 3" in done.stderr and os.path.getsize(file) == limit - 17)
    assert run("add", file, "a c5").status == 0
