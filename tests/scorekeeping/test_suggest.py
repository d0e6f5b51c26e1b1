"""`fix --suggest` and `.suggest`."""

import json
import os
import shlex
import subprocess
from pathlib import Path
from random import Random

import pytest

from tests.edits import edited
from tests.helpers import RECORDS, needs, posix, record, run
from tests.openings import HEADER, forest, plan
from tests.planted_slips import KINDS, applied, counted_game, is_the_true_slip, plant
from tests.scorekeeping.scorebook import THREE_ROUNDS, Book
from thorganby_cli.cli.output import ProgressBar
from thorganby_cli.cli.shell_words import command_line
from thorganby_cli.slips import findings

TOWN = {"type": "game", "format": 2, "game": "little-town", "edition": "standard", "players": ["Ann", "Bo"]}
# On board A, B5 is beside 3 forests, F5 beside 2 lakes and a forest, and D5 beside a forest and a lake.
OPENING = [
    TOWN | {"board": "A", "market": "first-game"},
    {"type": "place", "player": "Ann", "at": "B5"},
    {"type": "place", "player": "Bo", "at": "F5"},
    {"type": "build", "player": "Ann", "building": "bakery", "at": "D4"},
    {"type": "build", "player": "Bo", "building": "wheat-field", "at": "E4"},
]
WORKER = {"type": "place", "player": "Ann", "at": "D5"}
ONE_WHEAT = {"type": "expect", "player": "Ann", "holds": {"wood": 2, "fish": 1, "wheat": 1, "coins": 2}}
FORGOTTEN_USE = [*OPENING, WORKER, ONE_WHEAT]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def search(path, lines):
    path.write_bytes(data := lines if isinstance(lines, bytes) else record(*lines))
    done = run("fix", path, "--suggest", "--json")
    assert path.read_bytes() == data
    assert done.status == (0 if done.json["ok"] else 1)
    return done.json


def text(path):
    return " ".join(run("fix", path, "--suggest").stdout.split())


def assert_each_mends(path, suggestions):
    """As a program applies it, and as a person does."""
    data = path.read_bytes()
    for each in suggestions:
        assert not {"allow", "void"} & set(each["entry"] or ())
        assert (each["entry"] or {}).get("type") not in ("adjust", "unseen", "position")
        entry = [json.dumps(each["entry"])] if each["entry"] else []
        by_fields = ["fix", path, "--line", each["line"], f"--{each['change']}", *entry, "--why", "a test"]
        for command in (by_fields, shlex.split(each["command"])[1:]):
            assert (run(*command).status, run("check", path).status) == (0, 0), each
            path.write_bytes(data)


def test_a_forgotten_use_comes_first_and_a_wrong_count_last(path):
    found = search(path, FORGOTTEN_USE)["suggestions"]
    assert found[0] | {"command": ""} == {
        "line": 6,
        "change": "with",
        "entry": WORKER | {"use": ["E4"]},
        "text": "Ann places a worker on D5, using the Wheat Field on E4 (E4 was left out)",
        "command": "",
    }
    assert found[-1]["entry"]["holds"] == {"wood": 2, "fish": 1, "wheat": 0, "coins": 3}
    assert "the count itself was wrong" in found[-1]["text"]
    assert_each_mends(path, found)
    assert text(path).startswith("Line 7 fails: Ann's wheat: the table has 1, the referee 0")
    assert "Several changes" in text(path)
    assert "fix FILE --suggest" in " ".join(run("check", path).stderr.split())
    assert "--suggest" in run("add", path, "b b2").stderr


def test_a_slip_outranks_a_turn_that_nobody_has_missed(path):
    # From B5, Ann has 3 wood. A worker beside more forest would also give her that many.
    lines = [OPENING[0], OPENING[1] | {"at": "C4"}, OPENING[2]]
    found = search(path, [*lines, {"type": "expect", "player": "Ann", "holds": {"wood": 3}}])["suggestions"]
    assert found[0]["entry"] == OPENING[1]


def test_an_illegal_move_is_traced_to_an_earlier_line_with_no_checkpoint(path):
    # C4 gives less than the 2 wood that the Bakery costs.
    lines = [OPENING[0], OPENING[1] | {"at": "C4"}, *OPENING[2:]]
    found = search(path, lines)
    assert found["diagnostics"][0]["line"] == 4
    assert OPENING[1] in [each["entry"] for each in found["suggestions"]]
    assert_each_mends(path, found["suggestions"])


@pytest.mark.parametrize("every", [1, 0], ids=["a count each round", "only a final count"])
@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_each_kind_of_slip_is_found(path, game, every):
    true, dice = counted_game(game, 0, every), Random(1)
    for kind in KINDS:
        while (found := search(path, (planted := plant(true, kind, dice)).lines))["ok"]:
            continue
        assert any(is_the_true_slip(planted, each) for each in found["suggestions"][:3]), kind
        assert_each_mends(path, found["suggestions"][: 1 if every else 0])


def test_a_whole_plan_that_was_left_out_is_worked_out_from_the_counts(path):
    generated = Path(__file__).with_name("long-plan.jsonl")  # stored, so that a change to the bots leaves it
    true = [json.loads(line) for line in generated.read_text(encoding="utf-8").splitlines()]
    index = max(range(len(true)), key=lambda index: len(true[index].get("send", ())))
    assert len(true[index]["send"]) >= 5
    lines = true[:index] + true[index + 1 :]
    (first, *_) = search(path, lines)["suggestions"]
    assert (first["change"], first["entry"]["player"]) == ("before", true[index]["player"])
    assert search(path, applied(lines, first))["ok"]


@pytest.mark.parametrize("gap", [{"type": "unseen", "player": "Ann"}, '{"type":"pla'])
def test_a_line_that_says_nothing_of_the_move_is_filled_in(path, gap):
    found = search(path, [*OPENING, gap, ONE_WHEAT])["suggestions"]
    assert (6, "with", WORKER | {"use": ["E4"]}) in [(s["line"], s["change"], s["entry"]) for s in found]
    assert_each_mends(path, found)


def test_a_slip_is_found_across_a_takeover_and_after_a_position(path):
    table = {"type": "position", "players": {"Bo": {"holds": {"coins": 9}}}, "why": "a count"}
    takeover = {"type": "leave", "player": "Ann", "to": "Dee"}
    found = search(path, [*OPENING, table, WORKER, takeover, ONE_WHEAT | {"player": "Dee"}])["suggestions"]
    assert found[0]["entry"] == WORKER | {"use": ["E4"]}
    assert_each_mends(path, found)


def test_a_pin_that_only_repeated_the_slip_does_not_hide_it(path):
    pin = {"type": "expect", "player": "Ann", "holds": {"wheat": 0}, "meta": {"pinned": True}}
    found = search(path, [*OPENING, WORKER, pin, ONE_WHEAT])["suggestions"]
    assert found[0]["entry"] == WORKER | {"use": ["E4"]}
    assert_each_mends(path, found[:1])


def test_two_slips_are_mended_together_and_three_get_the_furthest_change(path, monkeypatch):
    monkeypatch.setattr(findings, "_MOST_STEPS", 8000)
    twice = [*OPENING[:3], *OPENING[2:], WORKER, ONE_WHEAT]
    found = search(path, twice)
    assert (found["suggestions"], found["furthest"]["fails_at"]) == ([], None)
    assert [(each["line"], each["change"]) for each in found["furthest"]["changes"]] == [
        (4, "void"),
        (7, "with"),
    ]
    assert run(*shlex.split(run("fix", path, "--suggest").stdout.splitlines()[-1])[1:]).status == 0
    assert "nothing to mend" in text(path)
    assert (
        search(path, [*twice, {"type": "expect", "player": "Bo", "score": 99}])["furthest"]["fails_at"] == 8
    )
    assert "This one gets furthest, to a failure at line 8" in text(path)


def test_ctrl_c_gives_what_was_found(path, monkeypatch):
    def interrupt(bar, done, total):
        if done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(ProgressBar, "reach", interrupt)
    path.write_bytes(record(*FORGOTTEN_USE))
    done = run("fix", path, "--suggest")
    assert done.status == 130
    assert "using the Wheat Field" in " ".join(done.stdout.split())
    assert "interrupted" in done.stdout


def test_rules_with_a_million_choices_end_at_the_limit(path, monkeypatch):
    monkeypatch.setattr(findings, "_MOST_STEPS", 2000)
    rules = {"settlers": {"tent": 1000, "max": 1000}, "buildings": {"farm": {"settlers": 1000}}}
    header = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-a", "players": ["Ann", "Bo"]}
    farms = [{"building": "farm", "at": at} for at in ("D5", "E5")]
    lines = [
        header | {"rules": rules},
        *({"type": "settle", "player": p, "buildings": farms} for p in ("Ann", "Bo")),
    ]
    lines += [{"type": "build", "player": "Ann", "building": "logging-shed", "area": "home", "at": "D4"}]
    lines += [{"type": "plan", "player": "Bo", "send": []}]
    assert (
        search(path, [*lines, {"type": "produce"}, {"type": "expect", "player": "Ann", "holds": {"ore": 1}}])[
            "search"
        ]
        == "gave-up"
    )
    assert "reached its limit" in text(path)


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_no_edit_to_a_record_breaks_the_search(path, game, monkeypatch):
    monkeypatch.setattr(findings, "_MOST_STEPS", 500)
    data, dice = (RECORDS / game / "tutorial.jsonl").read_bytes(), Random(game)
    mended = 0
    for _ in range(25):
        found = search(path, edited(data, dice))["suggestions"]
        assert_each_mends(path, found[:1])
        mended += bool(found)
    assert mended >= 3


def test_a_missing_plan_is_found_though_it_makes_logs_and_uses_them_up(path):
    rules = {
        "settlers": {"tent": 4},
        "starting_goods": {"logs": 4},
        "board_setup": {"standard": {"buildings": ["logging-shed", "sawmill"]}},
        "buildings": {"logging-shed": {"makes": {"logs": 2}}, "sawmill": {"takes": {"logs": 2}}},
    }
    start = [{"building": "logging-shed", "at": "D4"}, {"building": "sawmill", "at": "E4"}]
    lines = [
        HEADER | {"rules": rules},
        *({"type": "settle", "player": name, "buildings": start} for name in HEADER["players"]),
        forest("Ann", "M13", "N13", "M14", "N14"),
        plan("Bo"),
        {"type": "produce"},
        # The shed makes 4 logs, and the sawmill turns 4 into 2 planks. Either alone gives a worse count.
        {"type": "expect", "player": "Ann", "holds": {"logs": 4, "planks": 2}},
    ]
    first = search(path, lines)["suggestions"][0]
    assert {each["to"]: each["settlers"] for each in first["entry"]["send"]} == {"Ann:D4": 2, "Ann:E4": 2}
    assert_each_mends(path, [first])


def test_what_cannot_be_searched_says_why(path):
    path.write_text("not a record\n")
    assert "nothing to search" in run("fix", path, "--suggest").stderr
    assert run("fix", path, "--suggest", "--line", 3, "--void").status == 2
    assert run("fix", path.with_name("missing"), "--suggest", "--json").status == 2


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in ("bash", "zsh", "fish")])
def test_a_printed_command_keeps_its_words_in_any_shell(shell):
    words = [
        "a c n13 +3lo",
        "my game.jsonl",
        'a mill e5 name:"Bo\'s $1 \\\\ mill!"',
        "~",
        "50%",
        "Zo\u00eb",
        "a -",
    ]
    command = command_line(["printf", "%s\\n", *words])
    done = subprocess.run([shell, "-c", command], capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    assert done.stdout.decode().splitlines() == words


@posix
def test_a_slip_made_two_rounds_before_the_count_is_found_at_the_prompt(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*("a -" if entry == "a hd4" else entry for entry in THREE_ROUNDS[:-1]))
    terminal = open_prompt("log", book.path)
    # Each of Ann's starting buildings gave her 2 goods, and she has since worked each of them once.
    terminal.enters("a = 4lo 4gr")
    terminal.sees("the table has 4, the referee 2", "search for the slip")
    terminal.enters(".suggest")
    terminal.sees("1 line 5, round 1: Ann sends 2 to the")
    terminal.enters("1")
    terminal.answers("y/m/n:", "")
    terminal.enters("b = 30lo", ".suggest")
    terminal.sees("1 your entry, round 3: the count itself was wrong: it should give 7 for Bo's logs")
    terminal.enters("1")
    assert terminal.status("\x04") == 0
    assert [line["holds"] for line in book.lines()[-2:]] == [{"logs": 4, "grain": 4}, {"logs": 7}]
    assert (book.verdict()["ok"], book.verdict()["irregular"]) == (True, False)


@posix
def test_the_prompt_searches_a_record_that_has_an_error(path, open_prompt):
    path.write_bytes(record(*OPENING, OPENING[-1], WORKER))
    terminal = open_prompt("log", path)
    terminal.sees("type .suggest")
    terminal.enters(".suggest")
    terminal.sees("1 line 6, round 1: line 5 was entered again")
    terminal.enters("1")
    terminal.answers("y/m/n:", "y")
    assert terminal.status("\x04") == 0
