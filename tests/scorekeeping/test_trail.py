"""Corrections leave a trail: when each was made, `fix --revert`, and the mark `amended`."""

import json
from datetime import datetime, timedelta
from random import Random

import pytest

from tests.helpers import ROOT, record, run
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


@pytest.mark.parametrize("kind", CHANGES)
def test_undo_takes_back_a_correction_and_redo_restores_it_exactly(book, kind):
    export = book.lines()
    fix(book, *CHANGES[kind])
    corrected, added = book.path.read_bytes(), live(book)
    assert book.run("undo").status == 0
    assert book.lines() == export
    assert all(text[:-1] in book.path.read_text() for text in added)
    assert book.run("undo", "--redo").status == 0
    assert book.path.read_bytes() == corrected


@pytest.mark.parametrize("seed", range(4))
def test_undos_go_back_through_entries_and_corrections_and_redos_return(book, seed):
    dice, exports = Random(seed), []
    steps = [
        lambda: book.add("note: correction"),
        lambda: book.add("a adj +lo : a gift"),
        lambda: fix(book, *CHANGES["rename"]),
        lambda: fix(book, "--line", book.number(type="plan"), "--before", "note: a pause"),
        lambda: fix(book, "--line", book.number(type="note"), "--with", f"note: {len(exports)}"),
        lambda: fix(book, "--set", f"scoring.house={len(exports) + 3}"),
    ]
    for step in [steps[0], *dice.sample(steps * 2, 9)]:
        exports.append(book.lines())
        step()
    files = []
    for export in reversed(exports):
        files.append(book.path.read_bytes())
        assert (book.run("undo").status, book.lines()) == (0, export)
    for data in reversed(files):
        assert (book.run("undo", "--redo").status, book.path.read_bytes()) == (0, data)
    book.refused("--redo", command="undo")


@pytest.mark.parametrize("since", ["entry", "correction", "comment"])
def test_a_correction_is_not_redone_once_the_record_has_changed(book, since):
    fix(book, *CHANGES["with"])
    book.run("undo")
    if since == "entry":
        book.add("note: a pause")
    elif since == "correction":
        fix(book, *CHANGES["before"])
    else:
        book.path.write_bytes(b"# every line has moved\n" + book.path.read_bytes())
    book.refused("--redo", command="undo")


@pytest.mark.parametrize("line", [1, 7])
def test_the_mending_of_a_broken_line_is_undone_and_redone(book, line):
    texts = book.path.read_text().splitlines(keepends=True)
    good, texts[line - 1] = texts[line - 1], texts[line - 1][:-3] + "\n"
    book.path.write_text("".join(texts))
    fix(book, "--line", line, "--with", good.strip())
    mended = book.path.read_bytes()
    assert (book.run("undo").status, book.verdict()["ok"]) == (0, False)
    assert (book.run("undo", "--redo").status, book.path.read_bytes()) == (0, mended)


def test_undo_takes_a_stray_line_before_the_correction_above_it(book):
    fix(book, *CHANGES["with"])
    export = book.lines()
    book.path.write_text(book.path.read_text() + "oops\n")
    assert (book.run("undo").status, book.lines()) == (0, export)


def test_a_record_that_a_release_corrected_is_undone_and_redone(book):
    stored = (ROOT / "tests/promises/stored/thorganby-corrected.jsonl").read_bytes()
    book.path.write_bytes(stored)
    for _ in range(3):
        assert book.run("undo").status == 0
    assert [player["name"] for player in book.run("state", "--json").json["players"]] == ["Ann", "Bo"]
    for _ in range(3):
        assert book.run("undo", "--redo").status == 0
    assert book.path.read_bytes() == stored


def test_an_undone_replacement_is_not_redone_after_its_revert(tmp_path):
    book = Book(tmp_path)
    book.add(*SETTLED, "a adj +lo : found")
    fix(book, "--line", 4, "--with", "a adj +2lo : found")
    # An earlier release's `undo` struck out the replacement, and left the correction standing.
    book.path.write_text(book.path.read_text().rstrip().removesuffix("}") + ',"void":"undo 1"}\n')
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
