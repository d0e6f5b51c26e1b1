"""Nothing is lost, shown with real processes."""

import codecs
import signal
import stat
import subprocess
import sys

import pytest

from tests.helpers import PROGRAM, posix, run, run_process
from tests.scorekeeping.scorebook import SETTLED, Book
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record import writer


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path)
    book.add(*SETTLED)
    return book


def files(book):
    return [path.name for path in book.path.parent.iterdir()]


def test_many_writers_lose_nothing_and_none_works_on_stale_state(book):
    def start(entries):
        process = subprocess.Popen(
            [*PROGRAM, "log", book.path], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        )
        process.stdin.write("\n".join(entries).encode())
        return process

    notes = [[f"writer {who}, note {n}" for n in range(10)] for who in range(8)]
    writers = [start([*(f"# {text}" for text in texts), "a adj -lo : Ann has only 2"]) for texts in notes]
    for process in writers:
        process.stdin.close()
    assert sorted(process.wait(120) for process in writers) == [0] * 2 + [1] * 6
    assert sorted(line["text"] for line in book.lines() if "text" in line) == sorted(
        t for ts in notes for t in ts
    )
    assert book.verdict()["ok"]
    assert files(book) == ["game.jsonl"]


KILLED = """
import os, signal, sys
name, call, when = sys.argv[1:4]
real, calls = getattr(os, name), []
def dying(*args):
    calls.append(args)
    if len(calls) != int(call):
        return real(*args)
    if when == "after":
        real(*args)
    os.kill(os.getpid(), signal.SIGKILL)
setattr(os, name, dying)
from thorganby_cli.cli import main
main(sys.argv[4:])
"""


@posix
@pytest.mark.parametrize("command", [["add", "a", "mill", "he5"], ["undo"]])
@pytest.mark.parametrize(
    ("stage", "written"),
    [
        ("fstat 1 after", False),  # the lock is held
        ("chmod 1 after", False),  # the temporary file is empty
        ("fsync 1 before", False),
        ("replace 1 before", False),
        ("replace 1 after", True),
        ("fsync 2 after", True),  # the lock is still held
    ],
)
def test_a_kill_at_any_stage_leaves_the_old_record_or_the_new(book, command, stage, written):
    before, count = book.path.read_bytes(), len(book.lines())
    done = subprocess.run([sys.executable, "-c", KILLED, *stage.split(), command[0], book.path, *command[1:]])
    assert done.returncode == -signal.SIGKILL
    assert abs(len(book.lines()) - count) == written
    assert (book.path.read_bytes() != before) == written
    book.add("# the next writer is not held up, and tidies away what was left")
    assert files(book) == ["game.jsonl"]


@posix
def test_a_failed_write_leaves_the_old_record(book):
    import resource

    before = book.path.read_bytes()
    limit = (len(before) + 10,) * 2
    done = run_process(
        "add", book.path, "a mill he5", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert (done.status, done.stdout) == (2, "")
    assert "cannot write" in done.stderr
    assert (book.path.read_bytes(), files(book)) == (before, ["game.jsonl"])


def test_a_writer_gives_up_on_a_held_lock(book):
    impatient = "import sys; from thorganby_cli.record import writer; writer.LOCK_TIMEOUT = 0.1;"
    with writer.locked_record(str(book.path)):
        done = subprocess.run(
            [
                sys.executable,
                "-c",
                f"{impatient} from thorganby_cli.cli import main; main()",
                "undo",
                book.path,
            ],
            capture_output=True,
            text=True,
        )
    assert done.returncode == 2
    assert "another thorganby has held" in done.stderr


def test_what_an_editor_saves_during_a_write_is_not_overwritten(book):
    with writer.locked_record(str(book.path)) as record:
        book.path.write_bytes(b"# saved by an editor\n")
        with pytest.raises(CannotRun, match="another program"):
            record.write(record.data)
    assert book.path.read_bytes() == b"# saved by an editor\n"


@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_keeps_the_form_in_which_it_was_saved(book, mark, encoding, newline):
    saved = newline.join(["# café \u2028", *book.path.read_text().splitlines()]) + "  // no final newline"
    book.path.write_bytes(mark + saved.encode(encoding))
    for command in (
        ["add", "# thé"],
        ["undo"],
        ["undo", "--redo"],
        ["fix", "--line", 5, "--why", "é", "--with", "# tea"],
    ):
        assert book.run(*command).status == 0
    data = book.path.read_bytes()
    assert data.startswith(mark + (saved + newline).encode(encoding))
    struck, kept, end = data[len(mark) :].decode(encoding)[len(saved + newline) :].split(newline)
    assert ("thé" in struck, '"void":"é"' in struck, '"tea"' in kept, end) == (True, True, True, "")


def test_a_struck_line_keeps_its_spacing_and_comment(book):
    with book.path.open("a") as file:
        file.write('  { "type": "note", "text": "}" }  # aside }\n')
    book.run("undo")
    assert book.path.read_text().endswith('  { "type": "note", "text": "}" ,"void":"undo 1"}  # aside }\n')


@posix
def test_links_are_followed_and_permissions_kept(book, tmp_path):
    link = tmp_path / "link.jsonl"
    link.symlink_to(book.path)
    book.path.chmod(0o640)
    assert run("add", link, "# through the link").status == 0
    assert (link.is_symlink(), stat.S_IMODE(book.path.stat().st_mode), len(book.lines())) == (True, 0o640, 4)


def test_what_cannot_be_written_is_refused(book, tmp_path):
    book.path.chmod(0o444)
    for path, said in (
        (book.path, "read-only"),
        (tmp_path, "not a file"),
        ("-", "standard input"),
        (tmp_path / "no" / "x", ""),
    ):
        done = run("add", path, "# a note")
        assert (done.status, said in done.stderr) == (2, True)
    assert files(book) == ["game.jsonl"]
