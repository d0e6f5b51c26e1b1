"""What differs on Windows. Most of it can be shown anywhere."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest

from tests.helpers import record, run, run_process, windows
from tests.openings import TOWN
from thorganby_cli.cli import output
from thorganby_cli.cli.options import expanded
from thorganby_cli.cli.shell_words import command_line


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("game[1].jsonl", ["game[1].jsonl"]),
        ("game?.jsonl", ["game1.jsonl", "game2.jsonl"]),
        ("game[12].jsonl", ["game1.jsonl", "game2.jsonl"]),
        ("old [1]/*.jsonl", ["old [1]/a.jsonl"]),
        ("**/a.jsonl", ["old 1/a.jsonl", "old [1]/a.jsonl"]),
        ("$which.jsonl", ["$which.jsonl"]),
        ("game$which.jsonl", ["game2.jsonl"]),
        ("none*.jsonl", ["none*.jsonl"]),
        ("-", ["-"]),
    ],
)
def test_a_path_is_expanded_unless_a_file_has_that_name(saved, monkeypatch, typed, meant):
    for name in ("game[1]", "game2", "game1", "old [1]/a", "old 1/a", "$which"):
        saved(name=f"{name}.jsonl")
    monkeypatch.setenv("which", "2")
    assert [Path(path).as_posix() for path in expanded([typed])] == meant


@pytest.mark.parametrize("path", [r"games\friday.jsonl", r"C:\R&D\a.jsonl", r"C:\my games\a.jsonl"])
def test_a_path_in_a_printed_command_is_in_double_quotes(monkeypatch, path):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(["fix", path]) == f'fix "{path}"'


def test_a_record_and_an_entry_are_taken_as_typed(saved):
    other = saved(TOWN, name="game1.jsonl")
    file = saved(TOWN, name="game[1].jsonl")
    assert run_process("add", file, "b5", "#", "*", "~", "$temp", "%temp%", env={"temp": "."}).status == 0
    assert Path(other).read_bytes() == record(TOWN)
    assert '"note":"* ~ $temp %temp%"' in Path(file).read_text("utf-8")


@windows
@pytest.mark.parametrize("command", ["check *.jsonl", "pin *.jsonl", "rules check *.toml"])
def test_a_command_for_many_files_takes_wildcards(saved, command):
    for name in "ab":
        saved(TOWN, name=f"{name}.jsonl")
        saved('game = "little-town"', name=f"{name}.toml")
    done = run_process(*command.split(), "--json")
    assert (done.status, [each["file"][0] for each in done.objects if "file" in each]) == (0, ["a", "b"])


@pytest.mark.parametrize(("platform", "closed"), [("win32", True), ("linux", False)])
def test_an_invalid_write_is_a_closed_pipe_only_on_windows(monkeypatch, platform, closed):
    monkeypatch.setattr(sys, "platform", platform)
    assert output.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) == closed
    assert not output.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "what?.jsonl"))


@pytest.mark.parametrize(("command", "status"), [("log game.jsonl", 0), ("new other.jsonl", 2)])
def test_the_null_device_is_not_a_terminal(saved, command, status):
    saved(TOWN)
    with open(os.devnull, "r+b") as null:
        done = run_process(*command.split(), stdin=null, stdout=null)
    assert (done.status, done.stderr) == (status, run(*command.split()).stderr)


def test_exported_entries_are_utf_8_in_any_code_page(saved):
    name = "Zo\u00eb\u82b1"
    file = saved(TOWN, {"type": "note", "text": name})
    assert name in run_process("export", file, "--shorthand", env={"PYTHONIOENCODING": "cp1252"}).stdout


IN_A_CONSOLE = """
import sys
from colorama import win32
from ctypes import windll, wintypes
from msvcrt import get_osfhandle
from thorganby_cli.cli import output
sys.stdout = open("CONOUT$", "w")
console = get_osfhandle(sys.stdout.fileno())
windll.kernel32.SetStdHandle(win32.STDOUT, wintypes.HANDLE(console))
win32.SetConsoleMode(console, win32.GetConsoleMode(console) & ~4)  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
output.prepare()
sys.exit(win32.GetConsoleMode(console) & 4)
"""


@windows
def test_the_classic_console_is_told_to_obey_colour_codes():
    done = subprocess.run(
        [sys.executable, "-c", IN_A_CONSOLE], creationflags=subprocess.CREATE_NO_WINDOW, capture_output=True
    )
    assert (done.returncode, done.stderr) == (4, b"")


@windows
def test_a_save_waits_for_a_viewer_to_let_go_and_leaves_no_lock(saved):
    with open(saved(TOWN), "rb") as viewer:
        Timer(0.3, viewer.close).start()
        assert run("add", "game.jsonl", "b5").status == 0
    assert os.listdir() == ["game.jsonl"]
    assert run("check", ".").status == 0  # it would skip a record that the save had left hidden
