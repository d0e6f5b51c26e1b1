"""The commands that write, under an ASCII locale, a full disk, and input at its limits."""

import json
import os
from pathlib import Path

import pytest

from tests.helpers import full_disk, posix, record, run, run_process
from tests.openings import HEADER, SETUP, TOWN
from thorganby_cli.record.source import LONGEST_LINE

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
NAMED = {**TOWN, "players": ["\u00c5sa", "\u00c5ke"]}


def lines(file):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]


def test_shorthand_keeps_its_accents_in_an_ascii_locale(saved):
    file = saved(NAMED, {"type": "place", "player": "\u00c5sa", "at": "B5", "note": "caf\u00e9"})
    typed = run_process("export", file, "--shorthand", env=ASCII).stdout
    assert run("log", "copy.jsonl", stdin=typed).status == 0
    assert lines("copy.jsonl") == lines(file)


def test_shorthand_keeps_a_character_that_cannot_be_printed(saved):
    farms = [{"building": "farm", "at": "D5", "name": "a\x9bb"}, {"building": "farm", "at": "E5"}]
    file = saved(HEADER, {"type": "settle", "player": "Ann", "buildings": farms})
    run("log", "copy.jsonl", stdin=run("export", file, "--shorthand").stdout)
    assert lines("copy.jsonl") == lines(file)


@posix
def test_arguments_keep_their_accents_in_an_ascii_locale(saved):
    for args in [
        "new game.jsonl --game little-town --board A --market first-game --players \u00c5sa,\u00c5ke",
        "add game.jsonl \u00c5sa b5 # caf\u00e9",
        "replay game.jsonl --player \u00c5sa",
        "fix game.jsonl --line 2 --void --why d\u00e9j\u00e0",
    ]:
        assert run_process(*args.split(), env=ASCII).status == 0
    move = lines("game.jsonl")[1]
    assert (move["player"], move["note"], move["void"]) == ("\u00c5sa", "caf\u00e9", "d\u00e9j\u00e0")


@pytest.mark.parametrize(
    ("why", "words"), [("caf\udce9", "is not UTF-8"), ("a\x1bb", "'\\x1b'"), ("two\nlines", "'\\n'")]
)
def test_a_reason_that_is_not_a_line_of_text_is_refused(saved, why, words):
    done = run("add", saved(TOWN), "a = 2wo", "--adjust", why)
    assert (done.status, lines("game.jsonl")) == (2, [TOWN])
    assert words in done.stderr


def test_a_no_break_space_is_text(saved):
    run("new", "game.jsonl", "--game", "thorganby", "--players", "Ann,Bo", "--title", "Game\u00a01")
    assert lines("game.jsonl")[0]["title"] == "Game\u00a01"


@pytest.mark.parametrize("setting", ["a." * 1000 + "a=1", "a=" + "[" * 900 + "]" * 900], ids=["key", "value"])
def test_a_deeply_nested_setting_is_too_large(saved, setting):
    assert "error[too-large]" in run("add", saved(TOWN), f"rules {setting} : why").stderr


def test_a_line_full_of_open_quotes_is_read_in_one_pass(saved):
    assert run_process("log", saved(TOWN), stdin='a "' + '\\"' * 120_000, timeout=60).status == 1


@pytest.mark.parametrize("start", ["//", " "])
def test_the_end_of_an_overlong_line_is_never_played(saved, start):
    done = run("log", saved(TOWN), stdin=start.ljust(LONGEST_LINE + 1) + "a b5\n")
    assert (done.status, lines("game.jsonl")) == (1, [TOWN])
    assert "error[too-large]" in done.stderr


def test_a_fault_in_a_piped_header_is_named(saved):
    done = run("log", "game.jsonl", stdin=json.dumps(TOWN)[:-1] + ",}")
    assert done.status == 1
    assert "take the comma away" in done.stderr


def test_an_empty_pipe_does_not_pass_a_record_with_an_error(saved):
    assert run("log", saved(HEADER, {"type": "produce"})).status == 1


@posix
@pytest.mark.parametrize("command", [["log"], ["rules", "show"]])
def test_a_link_loop_is_not_called_missing(saved, command):
    os.symlink("loop.jsonl", "loop.jsonl")
    assert "symbolic links" in run(*command, "loop.jsonl").stderr


@full_disk
def test_a_failed_echo_says_that_the_entry_is_saved(saved):
    with open("/dev/full", "wb") as full:
        done = run_process("add", saved(TOWN), "a b5", stdout=full)
    assert (done.status, len(lines("game.jsonl"))) == (2, 2)
    assert "the entry itself is saved" in done.stderr


@posix
def test_a_page_that_cannot_be_written_leaves_the_old_one(saved):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    Path("page.html").write_text("<!doctype html>old")
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    assert run_process("report", saved(*SETUP), "-o", "page.html", env=env, preexec_fn=small_disk).status == 2
    assert Path("page.html").read_text() == "<!doctype html>old"
    assert sorted(os.listdir()) == ["game.jsonl", "page.html"]


def test_a_page_is_not_passed_off_as_a_pdf(saved):
    done = run("report", "-", "-o", "game.pdf", stdin=record(*SETUP))
    assert (done.status, os.listdir()) == (2, [])
