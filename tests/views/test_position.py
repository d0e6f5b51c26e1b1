"""`state`, `score` and `moves`."""

import pytest

from tests.helpers import RECORDS, run
from tests.openings import (
    HEADER,
    ROUND_ONE,
    SETUP,
    SHARED_SHED,
    TOWN_OPENING,
    WHOLE_GAME,
    adjust,
    forest,
    settle,
)
from thorganby_cli.render.text import display_width

STOP = {"type": "stop"}


@pytest.mark.parametrize("command", ["state", "score", "moves"])
@pytest.mark.parametrize("lines", [SHARED_SHED, TOWN_OPENING], ids=["thorganby", "little-town"])
def test_text(lines, command, saved, snapshot):
    assert run(command, saved(*lines)).stdout == snapshot


@pytest.mark.parametrize("command", ["state", "score"])
def test_the_end_of_a_whole_game(command, snapshot):
    assert run(command, WHOLE_GAME).stdout == snapshot


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*/legal/*-03.jsonl")), ids=lambda p: str(p)[-34:])
def test_every_view_is_ascii_within_80_columns(path):
    for command in ("state", "score", "moves", "replay"):
        for limit in ([], ["--line", 60]):
            status, text, _ = run(command, path, *limit)
            assert status == 0
            assert max(map(display_width, text.splitlines())) <= 80
            assert text.isascii() or not path.read_bytes().isascii() or b"\\u" in path.read_bytes()


def test_state_flattens_each_players_details(saved):
    state = run("state", saved(*ROUND_ONE), "--json").json
    ann = state["players"][0]
    assert (state["round"], ann["name"], ann["houses"], ann["settlers"], ann["spaces"]) == (
        2,
        "Ann",
        0,
        2,
        12,
    )
    assert (ann["holds"]["logs"], ann["holds"]["grain"]) == (2, 4)


def test_after_an_error_the_table_is_as_it_stood(saved):
    before = run("state", saved(*SETUP), "--json").json
    file = saved(*SETUP, adjust("Ann", logs=-3))
    after = run("state", file, "--json")
    assert (after.status, after.json["players"]) == (1, before["players"])
    assert "Line 4 has an error" in run("state", file).stdout


def test_the_score_says_which_tie_break_decided(saved):
    file = saved(*SETUP, adjust("Ann", vp=2), adjust("Bo", bread=1, logs=-2), STOP)
    score = run("score", file, "--json").json
    assert [(p["total"], p["rank"]) for p in score["players"]] == [(4, 2), (4, 1)]
    assert (score["winners"], score["provisional"]) == (["Bo"], False)
    text = " ".join(run("score", file).stdout.split())
    assert "Bo has more advanced goods" in text
    assert "Bo wins with 4 points (irregular)" in text


@pytest.mark.parametrize("ending", [[], [STOP, "rubbish"]])
def test_nobody_wins_an_unfinished_or_invalid_game(ending, saved):
    file = saved(*SETUP, *ending)
    assert run("score", file, "--json").json["winners"] == []
    assert "Provisional" in run("score", file).stdout


def test_hexes_far_apart_make_a_small_drawing(saved):
    far = forest("Ann", "M13", "900000,13", "M900000", "-900000,-900000") | {"allow": ["tile-shape"]}
    status, text, _ = run("state", saved(*SETUP, far))
    assert status == 0
    assert len(text.splitlines()) < 90
    assert all(label in text for label in far["at"])


@pytest.mark.parametrize("length", [5, 7, 9, 26])
def test_a_wide_area_shows_every_hex_once_within_the_width(length, saved):
    labels = [f"{letter}20" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:length]]
    text = run("state", saved(*SETUP, forest("Ann", *labels) | {"allow": ["tile-shape"]})).stdout
    assert [text.count(label) for label in labels] == [1] * length
    assert max(map(len, text.splitlines())) <= 80


def test_a_wide_name_does_not_move_the_borders(saved):
    def shape(name):
        cart = [{"type": "produce"}, {"type": "cart", "player": name, "to": "M13"}]
        plans = [{"type": "plan", "player": player, "send": []} for player in (name, "Bo")]
        opening = [HEADER | {"players": [name, "Bo"]}, settle(name), settle("Bo")]
        file = saved(*opening, forest(name, "M13", "N13", "M14", "N14"), *plans, *cart)
        return run("state", file).stdout.replace(name, "Anna")

    assert shape("\u82b1\u5b50") == shape("Anna")
