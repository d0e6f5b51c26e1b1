import json
import subprocess
from pathlib import Path
from threading import Timer

from tests.helpers import PROGRAM, record, run
from tests.openings import SETUP, TOWN, TOWN_OPENING
from tests.short_games import town
from thorganby_cli.record.source import LONGEST_LINE


def outcomes(done):
    return [(reply["ok"], *(found["code"] for found in reply["diagnostics"])) for reply in done.objects]


def test_every_line_gets_one_reply_and_no_refusal_ends_it(saved):
    needless = TOWN_OPENING[2] | {"allow": ["out-of-turn"]}
    typed = ["b5", "{", "", TOWN, "b5", "b5", "x" * 3 * LONGEST_LINE, TOWN, "", needless, "# a note"]
    done = run("log", "game.jsonl", "--json", stdin=record(*typed) + b"\xff\n")
    assert outcomes(done) == [
        *[(False, "bad-header"), (False, "bad-json"), (True,), (True,), (True,), (False, "occupied")],
        *[(False, "too-large"), (False, "bad-header"), (True,), (True, "unused-allow"), (True,)],
        (False, "bad-encoding"),
    ]
    assert [reply["input"] for reply in done.objects] == list(range(1, 13))
    assert (done.status, done.stderr) == (1, "")
    written = [line for reply in done.objects for line in reply["written"]]
    assert [json.loads(line) for line in Path("game.jsonl").read_text().splitlines()] == written


def test_a_reply_says_how_the_game_stands(saved):
    done = run("log", "game.jsonl", "--json", stdin=record(*town()))
    first, last = done.objects[0], done.objects[-1]
    assert (first["status"], first["round"], first["turn"]["players"]) == ("unfinished", 1, ["Ann"])
    assert (done.status, last["status"], last["winners"]) == (0, "finished", ["Bo"])


def test_a_record_that_is_broken_or_cannot_be_written_gets_replies_too(saved):
    done = run("log", saved(*SETUP, "rubbish"), "--json", stdin="# one\n# two\n")
    assert (done.status, outcomes(done)) == (1, [(False, "bad-json")] * 2)
    Path(saved(*SETUP)).chmod(0o444)
    done = run("log", "game.jsonl", "--json", stdin="# one\n# two\n")
    assert (done.status, outcomes(done)) == (2, [(False, "unreadable")] * 2)


def test_each_reply_comes_before_the_next_line_is_sent(saved, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = [*PROGRAM, "log", saved(TOWN), "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as log:
        watchdog = Timer(60, log.kill)
        watchdog.start()
        replies = []
        for entry in (b"b5\n", b"b5\n", b"f5\n"):
            log.stdin.write(entry)
            replies.append(log.stdout.readline())
        watchdog.cancel()
    assert [json.loads(reply)["ok"] for reply in replies] == [True, False, True]
