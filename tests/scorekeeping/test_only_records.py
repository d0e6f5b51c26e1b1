"""A command that writes harms no other file and no remark, and says what it did."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.helpers import RECORDS, ROOT, full_disk, record, run, run_process
from tests.openings import TOWN
from thorganby_cli.cli.commands import log
from thorganby_cli.games import GAMES
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import LARGEST_RECORD, LONGEST_LINE

PLACE = {"type": "place", "player": "Ann", "at": "B5"}
HEADER = json.dumps(TOWN)
WRITERS = [
    ["undo"],
    ["undo", "--redo"],
    ["add", "b5"],
    ["log"],
    ["pin", "--update"],
    ["fix", "--line", 1, "--with", HEADER, "--why", "x"],
    ["fix", "--line", 1, "--before", HEADER, "--why", "x", "--also", "1 void"],
]
OTHER_FILES = {
    "rules": (ROOT / "examples" / "dearer-houses.toml").read_bytes(),
    "one line of rules": b'game = "thorganby"\n',
    "a list": b"milk\n",
    "comments": b"# milk\n# eggs\n",
    "other JSON lines": b'{"type":"user","game":"chess"}\n{"type":"user","void":"undo 1"}\n',
    "a script": f"header = {HEADER}\n".encode(),
    "a picture": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
}


def refusal(data, command):
    Path("file").write_bytes(data)
    done = run(command[0], "file", *command[1:], stdin="b5\n")
    assert (done.status, Path("file").read_bytes() == data, os.listdir()) == (1, True, ["file"])
    return done.stderr


def live(file):
    return run("export", file).objects


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
@pytest.mark.parametrize("kind", OTHER_FILES)
def test_a_file_that_is_not_a_record_is_refused(saved, kind, command):
    said = refusal(OTHER_FILES[kind], command)
    assert command[0] == "pin" or "file is not a game record" in said
    assert "error[bad-" in said


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_record_past_the_limit_is_too_large(saved, command):
    said = refusal(record(TOWN, PLACE) + b" " * LARGEST_RECORD, command)
    assert ("error[too-large]" in said, "thorganby fix" in said) == (True, False)


def test_the_prompt_does_not_open_another_file(saved, monkeypatch):
    monkeypatch.setattr(log, "at_a_terminal", lambda: True)
    assert "not a game record" in refusal(OTHER_FILES["rules"], ["log"])


def test_undo_leaves_a_page_that_only_quotes_a_record(saved):
    assert "error[bad-json]" in refusal(record("Our last game:", TOWN, PLACE, "It was close."), ["undo"])


@pytest.mark.parametrize(
    "broken",
    [
        HEADER[:-1] + ",}",
        HEADER[1:],
        HEADER[:11],
        HEADER.replace('"', "\u201d"),
        HEADER.replace('"', "'"),
        HEADER.replace("type", "tpye"),
        HEADER.replace("little-town", "little-twon"),
        HEADER.replace('"Bo"', '"Ann"'),
        '"' + HEADER.replace('"', '""') + '"',
        json.dumps(PLACE),
    ],
)
def test_a_broken_header_can_be_mended(saved, broken):
    file = saved(broken)
    assert run("fix", file, "--line", 1, "--with", HEADER, "--why", "x").status == 0
    assert live(file) == [TOWN]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_are_found_among_thousands(newline):
    texts = ["x" * (number % 7 if number % 500 else 5000) for number in range(9000)]
    document = Document(newline.join(texts).encode())
    assert [document.text(number) for number in range(1, len(document) + 1)] == texts


def test_corrections_keep_their_place_after_many_blank_lines(saved):
    file = saved(TOWN, "\n" * 20_000, PLACE, "\n" * 20_000)
    assert "20003" in run("undo", file).stdout
    assert run("undo", file, "--redo").status == 0
    assert run("fix", file, "--line", 20_003, "--with", "c5", "--why", "x").status == 0
    assert live(file) == [TOWN, PLACE | {"at": "C5"}]


@pytest.mark.parametrize("struck", [PLACE | {"void": "undo 1"}, {"void": "undo 1"} | PLACE])
def test_redo_restores_a_line_that_an_editor_has_reformatted(saved, struck):
    assert run("undo", saved(TOWN, struck), "--redo").status == 0
    assert live("game.jsonl") == [TOWN, PLACE]


REMARKS = {"note": "took a long time", "time": "19:05", "meta": {"camera": 7}}


@pytest.mark.parametrize(
    ("old", "entry", "kept"),
    [
        (REMARKS, "b2", REMARKS),
        (REMARKS | {"at": "Z99"}, "b2", REMARKS),
        (REMARKS | {"colour": "red"}, "b2", REMARKS),
        (REMARKS, json.dumps(PLACE | {"at": "B2"}), REMARKS),
        (REMARKS, "b2 # quick", REMARKS | {"note": "quick"}),
        (REMARKS | {"meta": 7}, "b2", {"note": "took a long time", "time": "19:05"}),
        ({"Note": "n", "meta": {"entry": "goes on"}}, "b2", {"note": "n"}),
    ],
)
def test_a_replaced_line_keeps_its_remarks(saved, old, entry, kept):
    file = saved(TOWN, PLACE | old)
    assert run("fix", file, "--line", 2, "--with", entry, "--why", "x").status == 0
    assert run("export", file).objects[-1] == PLACE | {"at": "B2"} | kept


def test_a_replaced_header_keeps_its_remarks(saved):
    file = saved(TOWN | REMARKS)
    run("fix", file, "--line", 1, "--with", json.dumps(TOWN | {"board": "B"}), "--why", "x")
    assert live(file) == [TOWN | REMARKS | {"board": "B"}]


def test_a_replaced_pin_becomes_a_persons_checkpoint(saved):
    file = saved(TOWN, {"type": "expect", "status": "stopped", "meta": {"pinned": True, "by": "ci"}})
    run("fix", file, "--line", 2, "--with", "= unfinished", "--why", "x")
    assert live(file)[-1]["meta"] == {"by": "ci"}


def test_a_kept_note_never_makes_a_line_too_long(saved):
    file = saved(TOWN, PLACE | {"note": "x" * (LONGEST_LINE - 100)})
    entry = json.dumps(PLACE | {"time": "y" * 100})
    assert run("fix", file, "--line", 2, "--with", entry, "--why", "x").status == 2
    assert run("check", file).status == 0


@pytest.mark.parametrize(
    "hidden", ["._g.jsonl", ".#g.jsonl", "~$g.jsonl", ".venv/x.jsonl", "a/.stversions/g~1.jsonl"]
)
def test_hidden_files_are_skipped_unless_named(saved, hidden):
    saved(TOWN)
    saved(TOWN, name=hidden)
    assert len(run("check", ".", "--json").objects) == 1
    assert (run("pin", ".").status, Path(hidden).read_bytes()) == (0, record(TOWN))
    assert run("check", os.path.dirname(hidden) or hidden).status == 0


@pytest.mark.parametrize(
    "other",
    [
        '<?xml version="1.0"?>\n<project><testsuite/></project>',
        "<!doctype html>",
        "<<<<<<< HEAD",
        "<testsuiter/>",
    ],
)
def test_junit_replaces_no_other_file(saved, other):
    Path("pom.xml").write_text(other)
    done = run("check", saved(TOWN), "--junit", "pom.xml")
    assert (done.status, Path("pom.xml").read_text()) == (2, other)
    assert "not a JUnit report" in done.stderr


@pytest.mark.parametrize(
    "old", ["", "<?xml version='1.0'?><testsuites><testsuite name='thorganby check'><testca"]
)
def test_junit_replaces_a_report(saved, old):
    Path("report.xml").write_text(old)
    assert run("check", saved(TOWN), "--junit", "report.xml").status == 0
    assert ElementTree.parse("report.xml").getroot().get("tests") == "1"


def test_a_report_that_cannot_be_written_leaves_the_old_one(saved):
    resource = pytest.importorskip("resource")
    Path("report.xml").write_text("<testsuites/>")
    done = run_process(
        *("check", saved(TOWN), "--junit", "report.xml"),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert (done.status, Path("report.xml").read_text(), len(os.listdir())) == (2, "<testsuites/>", 2)


@full_disk
@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("undo game.jsonl", "the undo itself is done"),
        ("undo game.jsonl --redo", "the redo itself is done"),
        ("fix game.jsonl --line 2 --with c5 --why x", "the correction itself is saved"),
        ("add game.jsonl f5 --json", "the entry itself is saved"),
        ("log game.jsonl", "the entry itself is saved"),
        ("pin game.jsonl", "the pins written so far are saved"),
        ("new n.jsonl --game thorganby --players Ann,Bo", "n.jsonl itself is started"),
        ("check game.jsonl --junit r.xml", "r.xml itself is saved"),
        ("report game.jsonl -o r.html", "r.html itself is saved"),
        ("simulate --game little-town --games 1 --bots random --out bots", "1 record saved in bots"),
    ],
)
def test_a_command_whose_output_fails_says_what_it_did(saved, command, said):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    saved(TOWN, PLACE, {"type": "note", "text": "x", "void": "undo 1"})
    before = files()
    with open("/dev/full", "wb") as full:
        done = run_process(*command.split(), stdin="f5\n", stdout=full, env={"PYTHONUNBUFFERED": ""})
    assert (done.status, files() != before) == (2, True)
    assert said in done.stderr


def reasons(file):
    return [each["reason"] for each in run("stats", file, "--json").json["set_apart"]]


@pytest.mark.parametrize("game", GAMES)
def test_a_made_up_game_stays_marked_when_it_is_copied(saved, game):
    sample = run("sample", "--game", game).stdout
    Path("exported").write_text(run("export", "-", stdin=sample).stdout)
    shorthand = run("export", "-", "--shorthand", stdin=sample).stdout
    unmarked = {name: value for name, value in live("exported")[0].items() if name != "meta"}
    for copy, typed in (("logged", shorthand), ("piped", sample), (saved(unmarked), shorthand)):
        assert run("log", copy, stdin=typed).status == 0
    for copy in ("exported", "logged", "piped", "game.jsonl"):
        assert reasons(copy) == ["generated"]


def test_every_record_that_ships_stays_marked():
    for path in RECORDS.rglob("*.jsonl"):
        opening = b"".join(path.read_bytes().splitlines(keepends=True)[:20])
        assert "generated" in run("export", "-", stdin=opening).objects[0]["meta"], path
