"""The answers of `simulate`, under short rules with flaws that were planted."""

import json
import sys
from collections import Counter

import pytest

from tests.helpers import run
from tests.planted_flaws import ALIKE, BUILDINGS, SEAT, clear_answers


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flawed.toml").write_text(BUILDINGS.rules)
    (tmp_path / "alike.toml").write_text(ALIKE.rules)
    return tmp_path


def simulate(rules, *flags, **options):
    return run("simulate", "--rules", f"{rules}.toml", "--jobs", 1, *flags, **options)


def headers(folder):
    return [json.loads(path.read_text().splitlines()[1]) for path in sorted(folder.iterdir())]


def test_flawed_buildings_are_named_by_simulate_stats_and_the_report(folder):
    answers = simulate("flawed", "--games", 60, "--out", "o", "--json").json["answers"]
    clear = {(each["question"], each["subject"]): each for each in answers if each["clear"]}
    assert clear.keys() >= BUILDINGS.flaws
    assert not {"farm", "logging-shed"} & {subject for _, subject in clear}
    strong = clear["too-strong", "sawmill"]
    assert 0.5 < strong["low"] < strong["value"] <= strong["high"]
    assert "--without sawmill" in strong["text"]
    assert [each["clear"] for each in answers] == sorted((each["clear"] for each in answers), reverse=True)
    assert run("stats", "o", "--json", "-j", 1).json["groups"][0]["answers"] == answers
    text = " ".join(run("stats", "o", "-j", 1).stdout.split())
    assert text.index(strong["text"]) < text.index("Wins and scores by seat")
    run("report", "o", "-o", "page.html", "-j", 1)
    assert strong["text"] in (folder / "page.html").read_text(encoding="utf-8")


def test_a_seat_with_extra_points_is_named_and_like_seats_are_not(folder):
    assert clear_answers(SEAT, folder, "--games", 20) >= SEAT.flaws
    alike = clear_answers(ALIKE, folder, "--games", 40, "--bots", "random")
    assert "seat" not in {question for question, _ in alike}


def test_bots_take_each_seat_in_turn_and_wins_go_by_bot(folder):
    result = simulate("alike", "--bots", "random,sensible", "--games", 30, "--out", "o", "--json").json
    seats = [header["meta"]["generated"]["bots"] for header in headers(folder / "o")]
    assert seats == [["random", "sensible"], ["sensible", "random"]] * 15
    first = result["answers"][0]
    assert (first["question"], first["subject"], first["clear"]) == ("bot", "sensible", True)
    assert [each["clear"] for each in result["answers"] if each["question"] == "seat"] == [False]
    assert run("stats", "o", "--json", "-j", 1).json["groups"] == [result["series"][0]["group"]]


def test_no_two_seats_always_share_a_board(folder):
    two_boards = [
        f"--set={table}.{id_}=false" for table in ("boards", "board_setup") for id_ in ("upland", "valley")
    ]
    simulate("alike", *two_boards, "--players", 3, "--games", 20, "--out", "o")
    deals = [list(header["boards"].values()) for header in headers(folder / "o")]
    assert {(a == b, b == c, a == c) for a, b, c in deals} == {
        (True, False, False),
        (False, True, False),
        (False, False, True),
    }


@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize(
    "flags",
    [
        ("--games", 20, "--out", "o"),
        ("--games", 20, "--against", "flawed.toml"),
        ("--games", 1, "--vary", "touch_sides=2,12,13,14,15,16,17,18", "-o", "page.html"),
    ],
)
def test_the_output_fits_one_screen(flags, columns):
    done = simulate("alike", *flags, columns=columns)
    assert done.status == 0
    assert 5 < len(done.stdout.splitlines()) <= 30


def test_the_screen(snapshot):
    assert simulate("flawed", "--games", 40).stdout == snapshot


def test_the_restriction_falls_on_each_bot_in_each_seat(folder):
    simulate("alike", "--bots", "random,sensible", "--without", "Common", "--games", 8, "--out", "o")
    generated = [header["meta"]["generated"] for header in headers(folder / "o")]
    assert [each["without"] for each in generated] == [[0, "common"], [1, "common"]] * 4
    restricted = Counter((each["without"][0], each["bots"][each["without"][0]]) for each in generated)
    assert list(restricted.values()) == [2] * 4


def test_doing_without_a_strong_action_costs_wins_and_points(folder):
    gift = 'custom.gift = { text = "Sell.", when = "action", pay = { logs = 1 }, gain = { vp = 9 } }\n'
    (folder / "gift.toml").write_text(ALIKE.rules + gift)
    result = simulate("gift", "--without", "gift", "--games", 20, "--out", "o", "--json").json
    wins, points = result["answers"]
    for cost in (wins, points):
        assert (cost["question"], cost["subject"], cost["clear"]) == ("worth", "gift", True)
        assert 0 < cost["low"] < cost["value"] <= cost["high"]
    assert (wins["value"], result["without"]) == (0.5, "gift")
    assert points["value"] > 9
    simulate("gift", "--games", 1, "--seed", 2, "--out", "o")
    restricted, free = run("stats", "o", "--json", "-j", 1).json["groups"]
    assert (restricted, free["without"]) == (result["series"][0]["group"], None)


def test_an_action_can_be_restricted_however_its_moment_is_spelt(folder):
    gift = 'custom.gift = { text = "A gift.", when = "Action", gain = { vp = 1 } }\n'
    (folder / "gift.toml").write_text(ALIKE.rules + gift)
    assert simulate("gift", "--without", "gift", "--games", 1, "--json").json["without"] == "gift"


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (("--without", "sawmil"), "sawmill"),
        (("--without", ""), "sawmill"),
        (("--without", "common", "--bots", "json:dumps,random"), "json:dumps"),
        (("--without", "common", "--set", "players.min=1", "--players", 1), "--players"),
    ],
)
def test_a_restriction_that_cannot_work_is_a_clear_error(flags, named, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    done = simulate("alike", *flags)
    assert (done.status, done.stdout) == (2, "")
    assert named in done.stderr.splitlines()[-1]


def test_too_few_games_say_how_many_would_give_the_worth():
    done = run("simulate", "--game", "thorganby", "--without", "common", "--games", 2)
    assert "To learn what common is worth, play at least 20 games." in done.stdout
