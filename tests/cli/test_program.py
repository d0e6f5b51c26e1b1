"""What holds for every command: help, exit statuses, and output that goes wrong."""

import os
import signal
import subprocess
import sys

import pytest

from tests.helpers import PROGRAM, full_disk, posix, run, run_process
from tests.openings import HEADER, SETUP, WHOLE_GAME
from thorganby_cli.cli.commands import COMMANDS
from thorganby_cli.version import VERSION

NAMES = [name for name, _ in COMMANDS]
VIEWS = ["state", "score", "replay", "moves"]
WRITERS = [["--help"], ["--version"], ["check", WHOLE_GAME], ["replay", WHOLE_GAME]]


def test_version():
    assert run_process("--version") == (0, f"thorganby {VERSION}\n", "")


def test_help_lists_every_command_by_who_uses_it():
    status, text, _ = run("--help")
    assert status == 0
    assert all(f"\n  {name} " in text for name in NAMES)
    assert text.index("scorekeeper:") < text.index("  state ") < text.index("designer:")
    assert run() == (2, text, "")


@pytest.mark.parametrize("name", NAMES)
def test_each_command_has_an_example(name):
    assert f" thorganby {name}" in run(name, "-h").stdout.partition("Example")[2]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["chek"], "Did you mean 'check'"),
        (["state"], "FILE"),
        (["state", "x", "--line", "0"], "--line"),
        (["check", "--\x1b[2J"], "--\\x1b[2J"),
        (["score", "missing.jsonl"], "cannot read missing.jsonl: No such file"),
        (["moves", "."], "cannot read .: Is a directory"),
    ],
)
def test_a_command_that_cannot_run_is_status_2(args, said):
    status, out, err = run(*args)
    assert (status, out) == (2, "")
    assert said in err


@pytest.mark.parametrize("command", ["check", *VIEWS])
def test_with_json_a_missing_file_is_an_object(command):
    result = run(command, "missing.jsonl", "--json")
    assert (result.status, result.stderr, result.json["ok"]) == (2, "", False)
    assert result.json["diagnostics"][0]["code"] == "unreadable"


@pytest.mark.parametrize("command", ["check", *VIEWS])
def test_a_record_without_a_header_is_status_1(command):
    as_text, as_json = run(command, "-"), run(command, "-", "--json")
    assert (as_text.status, as_json.status, as_json.stderr) == (1, 1, "")
    assert "-:1: error[bad-header]" in as_text.stderr
    assert (as_json.json["game"], as_json.json["status"]) == (None, "invalid")


@pytest.mark.parametrize("command", VIEWS)
def test_nothing_after_line_n_is_judged(command, saved):
    clean = run(command, saved(*SETUP), "--json")
    file = saved(*SETUP, "rubbish")
    assert run(command, file, "--json", "--line", 3) == clean
    assert run(command, file, "--line", 10**30).status == 1


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("args", WRITERS)
def test_a_closed_pipe_is_141_and_silent(args, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    result = run_process(*args, stdout=writing, env={"PYTHONUNBUFFERED": unbuffered})
    os.close(writing)
    assert result == (141, "", "")


@full_disk
@pytest.mark.parametrize("args", WRITERS)
def test_a_full_disk_is_2_with_one_line(args):
    with open("/dev/full", "w") as full:
        result = run_process(*args, stdout=full)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert "No space left" in result.stderr


@posix
def test_ctrl_c_stops_the_workers_quietly(tmp_path):
    for index in range(800):
        (tmp_path / f"{index}.jsonl").write_bytes(WHOLE_GAME.read_bytes())
    with subprocess.Popen(
        [*PROGRAM, "check", "--jobs", "2", tmp_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONUNBUFFERED": "1"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (130, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a file name")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_odd_names_in_an_ascii_locale(saved, flags):
    file = saved(HEADER | {"players": ["Zo\u00eb", "Bo"]}, {"type": "stop"}, name="caf\udce9\n.jsonl")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    status, out, err = run_process("check", file, *flags, env=ascii_only)
    assert (status, err, out.count("\n")) == (0, "", 1)
    assert out.isascii()
    assert "caf\\udce9\\n.jsonl" in out


@pytest.mark.parametrize("command", ["check", *VIEWS])
def test_a_records_text_cannot_steer_the_terminal(command, saved):
    name = "A\x1b[2J\x9b\u202e[b]"
    header = HEADER | {"players": [name, "Bo"], "title": name}
    result = run(command, saved(header, {"type": "stop", "why": name}, {"type": name}))
    shown = result.stdout + result.stderr
    assert not set(shown) & set("\x1b\x9b\u202e")
    assert "\\x9b\\u202e[b]" in shown


@posix
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_at_a_terminal_unless_declined(no_color, coloured):
    ours, theirs = os.openpty()
    run_process("check", "-", stderr=theirs, env={"NO_COLOR": no_color, "TERM": "xterm"})
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"bad-header" in shown
    assert (b"\x1b[31m" in shown) == coloured


def test_a_command_loads_only_what_it_needs():
    script = "import sys, thorganby_cli.cli as cli\ntry: cli.main()\nfinally: print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "check", WHOLE_GAME], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "thorganby_cli.cli.commands.check" in loaded
    unused = ("api", "cli.commands.score", "games.little_town", "games.thorganby.options", "rulesets.merger")
    ours = {f"thorganby_cli.{name}" for name in unused}
    assert not loaded & {"rich", "multiprocessing", "tqdm", "wcwidth", "webencodings", *ours}
