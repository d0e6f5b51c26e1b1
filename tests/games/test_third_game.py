"""Orchard is one folder and one line of registration, and shared code does the rest."""

import pytest

from tests.driver import Driver, refused
from tests.every_game import FOLDERS
from tests.helpers import run
from tests.openings import HEADER
from tests.test_records import promised
from thorganby_cli import replay

pytestmark = pytest.mark.usefixtures("orchard")
FOLDER = FOLDERS["orchard"]
PLAIN = FOLDER / "legal/plain-01.jsonl"


def shown(*args):
    done = run(*args)
    assert (done.status, done.stderr) == (0, "")
    return " ".join(done.stdout.split())


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.jsonl")), ids=lambda path: path.stem)
def test_check_gives_the_verdict_that_the_record_promises(path):
    found = run("check", path, "--json").json["diagnostics"]
    assert [(d["code"], d["line"]) for d in found if d["severity"] == "error"] == promised(path.read_bytes())


def test_state_lists_the_board_and_holdings_of_a_game_that_draws_nothing():
    assert shown("state", PLAIN, "--line", 4).endswith(
        'tree {"apples":2} Ann holds 3 apples and 1 pear Bo holds 2 pears Round 2: Bo to pick or bake'
    )


def test_score_and_replay():
    assert "pies 5 0 fruit 1 4" in shown("score", PLAIN)
    assert "Ann wins with 6 points" in shown("score", PLAIN)
    assert "6 Ann bake - baked in a pie Ann's apples -2 = 1 Ann's pears -1 = 0" in shown("replay", PLAIN)


def test_moves_sums_up_what_the_list_gives():
    assert run("moves", PLAIN, "--line", 5, "--list").objects == [
        {"type": "pick", "player": "Ann", "goods": {"apples": 1}},
        {"type": "bake", "player": "Ann"},
    ]
    assert "Ann pick 2 lines in `moves --list`" in shown("moves", PLAIN, "--line", 1)


def test_the_api_plays_it():
    game = Driver(HEADER | {"game": "orchard", "edition": "first"})
    with refused("basket", "not 3 apples", "basket = 2 (ours, not the designer's)"):
        game.play("pick", "Ann", goods={"apples": 3})
    game.change(basket=3).play("pick", "Ann", goods={"apples": 2, "pears": 1})
    assert game.waive("out-of-turn", "bake", "Ann").score() == {"pies": 5, "fruit": 0, "adjustments": 0}


def test_the_designers_commands_need_no_more_of_a_game(tmp_path):
    (tmp_path / "rules.toml").write_text('game = "orchard"\npie_vp = 1')
    assert "after, Bo wins" in shown("compare", PLAIN, "--rules", tmp_path / "rules.toml")
    assert [group["games"] for group in run("stats", PLAIN, "--json").json["groups"]] == [1]
    assert "they pay what they hold" in shown("explain", "cannot-pay", "--game", "orchard")


def test_a_record_can_be_corrected_and_pinned(saved):
    path = saved(*PLAIN.read_text().splitlines()[:4])
    assert [run(command, path).status for command in ("undo", "pin")] == [0, 0]
    assert run("check", path, "--require", "pinned").status == 0
    assert replay(path).players[0].holds == {"apples": 2, "pears": 0}


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("add game.jsonl a bake", "shorthand"),
        ("export game.jsonl --shorthand", "shorthand"),
        ("new other.jsonl --game orchard --players Ann,Bo", "shorthand"),
        ("report game.jsonl -o page.html", "report"),
        ("sheets game.jsonl -o page.html", "sheets"),
        ("simulate --game orchard --jobs 1", "bots"),
        ("sample --game orchard", "sample"),
    ],
)
def test_a_part_that_it_lacks_is_named_and_nothing_is_written(command, part, saved, tmp_path):
    saved(*PLAIN.read_text().splitlines())
    done = run(*command.split())
    assert (done.status, done.stderr) == (2, f"thorganby: error: Orchard has no {part} yet\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"game.jsonl": PLAIN.read_text()}
