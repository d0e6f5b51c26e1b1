"""Orchard is one folder and one line of registration, and shared code does the rest."""

import pytest

from tests.driver import Driver, refused
from tests.every_game import FOLDERS
from tests.helpers import promised, run
from tests.openings import HEADER
from thorganby_cli import replay
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.games.definition import GameDefinition
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.offers import examples
from thorganby_cli.shorthand.completion import completions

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
    assert "6 Ann bakes a pie - baked in a pie Ann's apples -2 = 1 Ann's pears -1 = 0" in shown(
        "replay", PLAIN
    )


def test_moves_sums_up_what_the_list_gives():
    assert run("moves", PLAIN, "--line", 5, "--list").objects == [
        {"type": "pick", "player": "Ann", "goods": {"apples": 1}},
        {"type": "bake", "player": "Ann"},
    ]
    assert "Ann pick for instance: picks 1 apple" in shown("moves", PLAIN, "--line", 1)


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
        ("report game.jsonl -o page.html", "report"),
        ("sheets game.jsonl -o page.html", "sheets"),
        ("sample --game orchard", "sample"),
    ],
)
def test_a_part_that_it_lacks_is_named_and_nothing_is_written(command, part, saved, tmp_path):
    saved(*PLAIN.read_text().splitlines())
    done = run(*command.split())
    assert (done.status, done.stderr) == (2, f"thorganby: error: Orchard has no {part} yet\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"game.jsonl": PLAIN.read_text()}


def test_a_game_is_started_and_kept_in_shorthand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("new", "new.jsonl", "--game", "orchard", "--players", "Ann,Bo").status == 0
    assert run("add", "new.jsonl", "a", "pick", "2ap").status == 0
    assert run("log", "new.jsonl", stdin=b"b p pear\na p 1ap 1pe\nb p 1pe\nann bake\n").status == 0
    assert replay("new.jsonl").players[0].items["pies"] == 5
    assert run("export", "new.jsonl", "--shorthand").stdout.splitlines()[1:3] == ["a pick 2a", "b pick p"]
    refusal = run("add", "new.jsonl", "b", "pick")
    assert (refusal.status, "write it as  pick GOODS" in refusal.stderr) == (1, True)


def test_words_and_examples_come_from_the_legal_moves():
    position = Replay(PLAIN.read_bytes(), until=5).referee.position
    assert [hint.typed for hint in completions(position, "Ann", [])] == ["pick", "bake"]
    assert [hint.typed for hint in completions(position, "Ann", ["p"])] == ["1apples"]
    assert [hint.typed for hint in examples(position)] == ["a pick 1apples", "a bake"]


def test_a_slip_in_a_part_is_found(saved):
    pick = {"type": "pick", "player": "Ann", "goods": {"apples": 1}}
    count = {"type": "expect", "player": "Ann", "holds": {"apples": 2}}
    path = saved(HEADER | {"game": "orchard", "edition": "first"}, pick, count)
    first = run("fix", path, "--suggest", "--json").json["suggestions"][0]
    assert (first["line"], first["entry"]) == (2, pick | {"goods": {"apples": 2}})


def test_random_bots_play_it_to_the_end(tmp_path):
    done = run(
        "simulate",
        "--game",
        "orchard",
        "--bots",
        "random",
        "--games",
        5,
        "--jobs",
        1,
        "--out",
        tmp_path / "bots",
        "--json",
    )
    assert (done.json["bots"], done.json["series"][0]["stopped"]) == (["random"] * 2, {})
    assert [replay(path).status for path in (tmp_path / "bots").iterdir()] == ["finished"] * 5


def test_a_game_whose_move_lacks_a_method_cannot_be_defined():
    class Wordless(GameMove):
        line_type = Line

    with pytest.raises(TypeError, match="Wordless must have resolve, candidates, apply, line and sentence"):

        class Broken(GameDefinition):
            moves = (Wordless,)
