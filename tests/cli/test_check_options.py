import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pexpect
import pyte
import pytest

from tests.helpers import posix, run
from tests.openings import HEADER, SETUP, WHOLE_GAME, adjust

NEEDLESS = {"type": "note", "text": "tea", "allow": ["mismatch"]}
MISCOUNT = {"type": "expect", "player": "Ann", "holds": {"logs": 9}}


def errors(*args):
    result = run("check", *args, "--json")
    found = [d for d in result.json["diagnostics"] if d["severity"] == "error"]
    assert (result.status, result.json["ok"]) == (int(bool(found)), not found)
    return [(d["data"].get("requirement", d["code"]), d["line"]) for d in found]


@pytest.mark.parametrize(
    ("more", "require", "unmet"),
    [
        ([], "regular", []),
        ([], "Pinned, finished", [("finished", 3), ("pinned", 3)]),
        ([{"type": "stop"}], "finished", [("finished", 4)]),
        ([NEEDLESS, adjust("Bo", vp=1), NEEDLESS], "regular", [("regular", 5)]),
        ([MISCOUNT | {"allow": ["mismatch"]}, adjust("Bo", vp=1)], "regular", [("regular", 4)]),
        ([{"type": "leave", "player": "Bo", "to": "Cy"}, adjust("Cy", vp=1)], "regular", [("regular", 5)]),
        ([{"type": "position", "irregular": True}], "regular", [("regular", 4)]),
        ([MISCOUNT], "finished", [("mismatch", 4)]),
    ],
)
def test_require(saved, more, require, unmet):
    assert errors(saved(*SETUP, *more), "--require", require) == unmet


def test_a_header_alone_is_not_finished(saved):
    assert errors(saved(SETUP[0]), "--require", "finished") == [("finished", 1)]


def test_requirements_add_up_and_leave_the_status():
    result = run("check", WHOLE_GAME, "--require", "pinned", "--require", "finished")
    assert result.stdout.endswith(": failed, not pinned\n")
    assert run("check", WHOLE_GAME, "--require", "pinned", "--json").json["status"] == "finished"


def test_an_unknown_requirement_is_status_2():
    status, out, err = run("check", WHOLE_GAME, "--require", "finishd")
    assert (status, out) == (2, "")
    assert "finished" in err


def test_strict_fails_a_warning(saved):
    file = saved(*SETUP, NEEDLESS)
    assert (errors(file), errors(file, "--strict")) == ([], [("unused-allow", 4)])
    assert "2 records, 1 failed" in run("check", file, WHOLE_GAME, "--strict").stdout


def test_keep_going_stops_only_at_what_cannot_be_waived(saved):
    file = saved(*SETUP, MISCOUNT, adjust("Bo", logs=-5), "rubbish", MISCOUNT)
    assert errors(file) == [("mismatch", 4)]
    assert errors(file, "--keep-going") == [("mismatch", 4), ("cannot-pay", 5), ("bad-json", 6)]


def test_junit_has_a_case_for_each_record(saved):
    odd = "<A&\x1b\uffff>"
    good, bad = saved(*SETUP, NEEDLESS), saved(HEADER, {"type": "house", "player": odd}, name="bad\x7f.jsonl")
    assert run("check", good, bad, "missing.jsonl", "--junit", "out/report.xml", "--json").status == 2
    (suite,) = ElementTree.parse("out/report.xml").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [case[0].tag for case in suite] == ["system-err", "failure", "error"]
    assert (suite[1].get("name"), suite[1].get("line")) == ("bad\\x7f.jsonl", "2")
    assert suite[1][0].get("type") == "unknown-name"
    assert "<A&\\x1b\\uffff>" in suite[1][0].text
    assert run("check", good, "--junit", "out/report.xml").status == 0


@pytest.mark.parametrize("name", ["other.jsonl", "other.txt"])
def test_junit_never_overwrites_a_record(saved, name):
    before = Path(saved(*SETUP, name=name)).read_bytes()
    assert run("check", "--junit", name, saved(*SETUP))[:2] == (2, "")
    assert Path(name).read_bytes() == before


@posix
@pytest.mark.parametrize(
    ("delay", "words", "error"),
    [
        (0, "check games", "games/b.jsonl:4: error"),
        (0, "check games > out", "games/b.jsonl:4: error"),
        (600, "check games", "games/b.jsonl:4: error"),
        (0, "export games --table moves", "games/b.jsonl:4: error"),
        (0, "stats games", "    games/b.jsonl: mismatch at line 4"),
    ],
)
def test_the_bar_shows_on_a_long_run_and_leaves_no_trace(saved, delay, words, error):
    for name in "abc":
        saved(*SETUP, *[MISCOUNT] * (name == "b"), name=f"games/{name}.jsonl")
    script = f"from thorganby_cli.cli import main, output as bar; bar.DELAY = {delay}; main()"
    command = f'{sys.executable} -c "{script}" {words}'
    env = {**os.environ, "TERM": "xterm", "COLUMNS": "200"}
    sent = pexpect.spawn("bash", ["-c", command], env=env, encoding="utf-8", timeout=120).read()
    assert ("1 of 3 records [########----------------]" in sent) == (delay == 0)
    screen = pyte.Screen(200, 30)
    pyte.Stream(screen).feed(sent)
    assert not any(" of 3 " in row or "--]" in row or "#]" in row for row in screen.display)
    assert any(row.startswith(error) for row in screen.display)


def test_there_is_no_bar_in_a_pipe(saved, monkeypatch):
    monkeypatch.setattr("thorganby_cli.cli.output.DELAY", 0)
    assert run("check", saved(*SETUP)).stderr == ""
