"""Corrections leave a trail: when each was made, `fix --revert`, and the mark `amended`."""

import json
from datetime import datetime, timedelta

import pytest

from tests.helpers import record, run
from tests.scorekeeping.scorebook import SETTLED, Book
from tests.short_games import town
from thorganby_cli import Game, replay

# In `town`, Ann has 4 for her Gold Mine and -6 for hunger, and Bo 1 for coins.
WON_BY_BO = {"players": [{"name": "Ann", "total": -2}, {"name": "Bo", "total": 1}], "winners": ["Bo"]}
BONUS = ["--line", 6, "--before", "a adj +9vp : a bonus", "--why", "forgotten"]


def fix(book, *args):
    done = book.run("fix", *args, *([] if "--revert" in args else ["--why", "a slip"]))
    assert done.status == 0, done
    return done.stdout


def live(book):
    return [text for text in book.path.read_text().splitlines() if '"void"' not in text]


CHANGES = {
    "with": ["--line", 5, "--with", "a hd5"],
    "before": ["--line", 7, "--before", "note: a pause"],
    "void": ["--line", 14, "--void"],
    "reaim": ["--line", 9, "--with", "b lo n14", "--reaim"],
    "waivers": [
        "--line",
        9,
        "--with",
        "b lo n13",
        "--also",
        "8 before a h allow:cannot-pay allow:no-free-settler",
    ],
    "header": [
        "--line",
        1,
        "--with",
        '{"type":"game","format":2,"game":"thorganby","edition":"0.1-a","players":["Ann","Bo"],"title":"x"}',
    ],
    "rename": ["--rename", "Ann=Bo", "--rename", "Bo=Ann"],
}


@pytest.mark.parametrize("kind", CHANGES)
def test_a_correction_says_when_it_was_made_and_is_reverted_with_nothing_lost(book, kind):
    before, export = live(book), book.lines()
    fix(book, *CHANGES[kind])
    marks = [line.get("correction") or line.get("meta", {}).get("correction") for line in book.stored()]
    (time,) = {mark["time"] for mark in marks if mark}
    assert datetime.now().astimezone() - datetime.fromisoformat(time) < timedelta(minutes=5)
    assert "correction" not in book.run("export").stdout
    corrected = live(book)
    fix(book, "--revert")
    assert (live(book), book.lines(), book.verdict()["amended"]) == (before, export, False)
    kept = book.path.read_text()
    assert all(text[:-1] in kept for text in corrected)
    assert f"made at {time}: a slip" in kept
    assert "no correction" in book.refused("--revert", command="fix")


def test_reverts_go_back_in_the_order_of_making_and_keep_later_entries(book):
    exports = []
    for change in (["--line", 17, "--with", "a hd4"], ["--rename", "Bo=Bob"], None, ["--rename", "Ann=Anne"]):
        exports.append(book.lines())
        fix(book, *change or ["--line", book.number(type="plan", player="Ann"), "--with", "a -"])
    book.add("b fa he5")
    for export in reversed(exports):
        fix(book, "--revert")
        assert book.lines()[:-1] == export
    assert book.lines()[-1]["player"] == "Bo"


def test_a_line_that_was_corrected_twice_comes_back_in_two_steps(book):
    first = book.lines()
    fix(book, "--line", 5, "--with", "a hd5")
    second = book.lines()
    fix(book, "--rename", "Ann=Anne")
    fix(book, "--revert")
    fix(book, "--line", book.number(type="plan"), "--with", "a -")
    fix(book, "--revert")
    assert book.lines() == second
    fix(book, "--revert")
    assert book.lines() == first


def test_a_revert_that_later_entries_rely_on_is_refused_unless_they_are_let_stand(book):
    fix(book, "--line", 7, "--before", "a adj +ore : found")
    book.add("a = 1ore")
    assert "--allow-later" in book.refused("--revert", command="fix")
    fix(book, "--revert", "--allow-later")
    assert book.lines()[-1]["allow"] == ["mismatch"]


@pytest.mark.parametrize("bad", ['{"type":"house","player":"Cy"}', '{"type":"hou'])
def test_reverting_the_mending_of_an_error_brings_the_error_back(book, bad):
    book.path.write_text(book.path.read_text() + bad + "\n")
    broken = book.path.read_text()
    fix(book, "--line", broken.count("\n"), "--void")
    assert "will have again" in fix(book, "--revert")
    assert book.path.read_text().startswith(broken)


def test_a_revert_keeps_the_encoding_and_line_ends(book):
    data = book.path.read_text().replace("\n", "\r\n").encode("utf-16")
    book.path.write_bytes(data)
    fix(book, *CHANGES["void"])
    fix(book, "--revert")
    assert book.path.read_bytes().startswith(data)


def test_marks_survive_an_editor_that_reformats_the_lines(book):
    export = book.lines()
    fix(book, *CHANGES["reaim"])
    text = "".join(json.dumps(line, sort_keys=True) + "\n" for line in book.stored())
    book.path.write_text(text.replace('"number": 1', '"number": 1.0'))
    fix(book, "--revert")
    assert book.lines() == export


def test_undo_straight_after_a_correction_says_that_it_stands(book):
    fix(book, *CHANGES["with"])
    done = book.run("undo")
    assert (done.status, book.lines()[-1]["type"]) == (0, "cart")
    assert "stands" in done.stdout
    assert "fix --revert" in done.stdout
    book.add(".")
    book.add("b fa he5")
    assert "--revert" not in book.run("undo").stdout


def test_an_undone_replacement_is_not_redone_after_its_revert(tmp_path):
    book = Book(tmp_path)
    book.add(*SETTLED, "a adj +lo : found")
    fix(book, "--line", 4, "--with", "a adj +2lo : found")
    book.run("undo")
    fix(book, "--revert")
    book.refused("--redo", command="undo")
    assert book.holds("Ann")["logs"] == 3


def test_a_correction_after_the_end_marks_every_result_and_says_what_it_was(saved, tmp_path):
    file = saved(*town())
    assert not run("check", file, "--json").json["amended"]
    assert "amended" in run("fix", file, *BONUS).stdout
    (tmp_path / "rules.toml").write_text('game = "little-town"\nrent = 0\n')
    for command in ("check", "state", "score", "moves", "replay", "pin", "compare --rules rules.toml"):
        assert run(*command.split(), file, "--json").json["amended"] is True
    score, result = run("score", file, "--json").json, replay(file)
    assert (score["winners"], [each["before"] for each in score["amendments"]]) == (["Ann"], [WON_BY_BO])
    assert (result.amended, result.amendments) == (True, score["amendments"])
    assert run("report", file, "-o", "page.html").status == 0
    for text in (
        run("score", file).stdout,
        (tmp_path / "page.html").read_text(encoding="utf-8"),
    ):
        assert "Before that, Bo won: Ann -2 and Bo 1" in " ".join(text.split())
    assert "amended" in run("check", file).stdout
    header, *lines = (tmp_path / file).read_text().splitlines()
    game = Game(header)
    for line in lines:
        game.play(line)
    assert game.result.amended
    assert run("fix", file, "--revert").status == 0
    assert (replay(file).amended, replay(file).winners) == (False, ["Bo"])


def test_a_correction_during_play_amends_nothing_until_it_is_reverted_after_the_end(saved):
    *moves, last = town()
    file = saved(*moves)
    run("fix", file, *BONUS)
    run("add", file, json.dumps(last))
    assert (replay(file).status, replay(file).amended, replay(file).winners) == ("finished", False, ["Ann"])
    run("fix", file, "--revert")
    result = replay(file)
    assert (result.winners, result.amendments[0]["before"]["winners"]) == (["Bo"], ["Ann"])


def test_mending_an_error_in_a_finished_game_amends_it(saved):
    header, *lines = town()
    file = saved(header, {"type": "place", "player": "Bo", "at": "Z9"}, *lines)
    run("fix", file, "--line", 2, "--void", "--why", "not a move")
    assert [each["before"] for each in replay(file).amendments] == [None]


def test_another_tools_field_of_the_same_name_is_left_alone(saved):
    header, first, *lines = town()
    own = {"meta": {"correction": {"amends": True}}}
    file = saved(header, first | own, first | {"void": "twice", "correction": 3}, *lines)
    assert not replay(record(header, first | own, *lines)).amended
    assert run("export", file).objects[1]["meta"] == own["meta"]
    assert run("fix", file, "--revert").status == 1
