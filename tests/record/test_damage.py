"""What another program or a crash did to a file is named."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.helpers import record, run
from tests.openings import TOWN
from tests.verdicts import error_in
from thorganby_cli.record.source import LONGEST_LINE

PLACE = {"type": "place", "player": "Ann", "at": "B5"}
RECORD, RULES = record(TOWN, PLACE), b'game = "little-town"\nrounds = 3\n'


def through_a_spreadsheet(data):
    out = io.StringIO()
    csv.writer(out).writerows([line] for line in data.decode().splitlines())
    return out.getvalue().encode()


DAMAGE = [
    (lambda data: b"<<<<<<< HEAD\n" + data, 1, "merge conflict"),
    (lambda data: data + b"<<<<<<< HEAD\n=======\n>>>>>>> other\n", 3, "merge conflict"),
    (lambda data: data + b"||||||| base\n", 3, "merge conflict"),
    (lambda data: data + b"=======\r\n", 3, "merge conflict"),
    (lambda data: data + b">>>>>>> caf\xe9", 3, "merge conflict"),
    (through_a_spreadsheet, 1, "spreadsheet"),
    (lambda data: through_a_spreadsheet(b"# A game, of sorts\n" + data), 1, "spreadsheet"),
    (lambda data: b";;;\n" + data, 1, "spreadsheet"),
    (lambda data: b"{\\rtf1\\ansi\\ansicpg1252\n\\f0 " + data + b"}", 1, "rich text"),
    (lambda data: b"PK\x03\x04\x14\0\x06\0\x08\0[Content_Types].xml", 1, ".docx"),
    (lambda data: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0", 1, ".xls"),
    (lambda data: b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", 1, "PDF"),
    (lambda data: b"<!DOCTYPE html>\n<pre>" + data, 1, "web page"),
    (lambda data: data + b"\0", 3, "crash"),
    (lambda data: data + b"\0" * (LONGEST_LINE + 1), 3, "crash"),
    (lambda data: data[:-3] + b"\0" * 40, 2, "crash"),
    (lambda data: data + b"\0" * 40 + b"# later\n", 3, "crash"),
    (lambda data: data.decode().encode("utf-16") + b"\0" * 41, 3, "crash"),
    (lambda data: b"\0" * len(data), 1, "crash"),
    (lambda data: (b"\n" + data).decode().encode("utf-32-be"), 1, "UTF-32"),
]


@pytest.mark.parametrize(("damage", "line", "cause"), DAMAGE)
def test_the_cause_is_named_in_a_record_and_in_a_rules_file(saved, damage, line, cause):
    error = error_in(damage(RECORD))
    assert (error.line, cause in error.message) == (line, True)
    Path("rules.toml").write_bytes(damage(RULES))
    assert cause in run("rules", "check", "rules.toml", "--json").json["diagnostics"][0]["message"]


def test_the_advice_after_a_crash_works(saved):
    Path("game.jsonl").write_bytes(RECORD + b"\0" * 500)
    assert run("fix", "game.jsonl", "--line", 3, "--void", "--why", "a crash").status == 0
    assert run("export", "game.jsonl").objects == [TOWN, PLACE]


def found(*lines):
    verdict = run("check", "-", "--json", stdin=record(*lines)).json
    return [(each["severity"], each["code"], each["line"]) for each in verdict["diagnostics"]]


@pytest.mark.parametrize("void", [{"void": ""}, {"void": " \t"}, {"Void": "\u00a0\u200b"}, {"void": "False"}])
def test_a_void_with_no_reason_is_refused(void):
    assert found(TOWN, PLACE | void, PLACE) == [("error", "empty-void", 2)]
    assert found(TOWN | void, PLACE) == [("error", "empty-void", 1)]


def test_a_reason_or_a_comment_is_not_warned_of():
    assert found(TOWN, PLACE | {"void": "twice"}, '# \u00e9 {"void":""}', PLACE | {"void": None}) == []


def test_piped_log_refuses_it_too(saved):
    done = run("log", saved(TOWN), stdin=json.dumps(PLACE | {"void": ""}))
    assert (done.status, Path("game.jsonl").read_bytes()) == (1, record(TOWN))
    assert "error[empty-void]" in done.stderr
