import os

import pytest

from tests.helpers import record, run, slashed
from tests.openings import ROUND_ONE, SETUP, TOWN_OPENING, adjust

HOUSE = {"type": "house", "player": "Ann"}


def test_verdicts_diagnostics_and_summary(saved, snapshot):
    saved(*SETUP, adjust("Bo", vp=1), {"type": "stop"}, name="games/a.jsonl")
    saved(*ROUND_ONE[:-1], HOUSE, name="games/b.jsonl")
    saved(*TOWN_OPENING, {"type": "note", "text": "tea " * 30, "allow": ["mismatch"]}, name="games/c.jsonl")
    with pytest.raises(FileNotFoundError) as missing:
        os.stat("missing.jsonl")
    status, out, err = run("check", "missing.jsonl", "games")
    assert status == 2
    assert slashed(out) == snapshot(name="stdout")
    err = err.replace(missing.value.strerror, "No such file or directory")  # each system has its words
    assert slashed(err) == snapshot(name="stderr")


def test_one_bad_record_is_status_1_and_does_not_stop_the_rest(saved):
    result = run("check", saved(*SETUP, HOUSE, name="bad.jsonl"), saved(*SETUP), "--json")
    bad, good = result.objects
    assert (result.status, result.stderr) == (1, "")
    assert [(d["code"], d["line"]) for d in bad["diagnostics"]] == [("wrong-phase", 4)]
    assert good == {
        "file": "game.jsonl",
        "game": "thorganby",
        "ok": True,
        "status": "unfinished",
        "irregular": False,
        "partial": False,
        "amended": False,
        "diagnostics": [],
    }


def test_a_folder_without_records_is_status_2(tmp_path):
    assert run("check", tmp_path).status == 2


def test_any_number_of_jobs_gives_the_same_output(saved):
    for index in range(80):
        saved(*SETUP, *[HOUSE] * (index % 7 == 0), name=f"games/{index}.jsonl")
    serial, parallel = (run("check", "games", "-", "--jobs", n, stdin=record(*SETUP)) for n in (1, 2))
    assert parallel == serial
    assert serial.stdout.endswith("81 records, 12 failed: 69 unfinished, 12 invalid\n")
