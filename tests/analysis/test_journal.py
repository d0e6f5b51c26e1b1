"""`journal`, on the example evenings and on games short enough to work out by hand."""

import csv
from datetime import datetime, timedelta

import pytest

from tests.helpers import ROOT, record, run
from tests.openings import HEADER, adjust
from tests.short_games import VILLAGE, town

EVENINGS = ROOT / "examples" / "evenings"
GOAL = {"type": "goal", "player": "Ann", "goal": "no-coins"}  # with it, Ann draws level


def note(text="", **fields):
    return {"type": "note", "text": text, **fields}


def timed(lines, *times):
    """The lines after the header get these times."""
    return [
        lines[0],
        *(line | {"time": t} for line, t in zip(lines[1:], times, strict=False)),
        *lines[len(times) + 1 :],
    ]


@pytest.fixture
def journal(saved):
    def of(*games):
        for number, lines in enumerate(games, 1):
            saved(*lines, name=f"{number}.jsonl")
        return run("journal", *(f"{n}.jsonl" for n in range(1, len(games) + 1)), "--json").json

    return of


def test_the_first_screen_tells_who_won_what_when_and_what_changed():
    lines = run("journal", EVENINGS).stdout.splitlines()
    screen = " ".join(" ".join(lines[:23]).split())
    for words in (
        "Generated games, not real playtests.",
        "2026-01-08 1 edition 0.1-a 118 min Ann won with 56; Bo 45, Cy 36",
        "40 min stopped in round 13: Dee 19, Cy 16, Bo 13",
        "2026-02-26 3 Cheaper houses",
        "carts.speed 1 -> 2",
        "house.cost 6 logs, 6 grain -> 4 logs, 4 grain",
    ):
        assert words in screen
    assert max(map(len, lines)) <= 80


def test_a_change_to_the_eras_names_the_tiles_that_changed(saved):
    first = [{"terrain": {"forest": 2}, "buildings": {"farm": 1, "mill": 1}}]
    second = [{"terrain": {"forest": 2}, "buildings": {"farm": 3, "mine": 1}}]
    third = [*second, {"terrain": {"field": 1}, "buildings": {"mill": 2, "sawmill": 1}}]
    for name, eras in (("1.jsonl", first), ("2.jsonl", second), ("3.jsonl", third)):
        saved(HEADER | {"rules": {"eras": eras}}, name=name)
    text = " ".join(run("journal", "1.jsonl", "2.jsonl", "3.jsonl").stdout.split())
    assert "eras 1.buildings.farm 1 -> 3, 1.buildings.mill removed and 1.buildings.mine added: 1" in text
    assert "eras 2.terrain added: 1 field and 2.buildings added: 2 mill, 1 sawmill" in text


def test_people_count_finished_games_once_under_any_spelling(journal):
    shouted = record(*town("C2")).decode().replace("Bo", "BO").splitlines()
    found = journal(
        town(),
        [*town("B2"), GOAL],
        shouted,
        [*town(title="A copy"), note("only here")],
        [*town("D2"), {"type": "exclude", "why": "a misread rule"}],
        [*town()[:3], {"type": "stop"}],
        town()[:3],
    )
    assert [(p["name"], p["games"], p["wins"]) for p in found["people"]] == [("Bo", 3, 2.5), ("Ann", 3, 0.5)]
    assert [game["marks"] for game in found["games"]] == [
        ["duplicate"],
        [],
        [],
        [],
        ["excluded"],
        [],
        ["duplicate"],
    ]
    assert found["games"][4]["reasons"] == {"excluded": "a misread rule"}
    assert [each["text"] for each in found["feedback"]] == ["only here"]


def test_equal_scores_do_not_make_a_duplicate(journal):
    first, second = journal(town("B2"), town("C2"))["games"]
    assert first["players"] == second["players"]
    assert second["marks"] == []


def test_versions_are_in_order_of_first_play_with_the_changes_from_the_one_before(journal):
    found = journal(
        town("B2", {"rent": 3}, date="2026-03-01"),
        town("C2", {"rent": 2}, date="2026-02-01"),
        town("D2", {"name": "Plain"}, date="2026-04-01"),
        town("E2", date="2026-01-01"),
        [VILLAGE[0] | {"date": "2026-01-15"}, *VILLAGE[1:]],
    )
    rent = [[(c["key"], c["before"], c["after"]) for c in v["changes"]] for v in found["versions"]]
    assert rent == [[], [], [("rent", 1, 2)], [("rent", 2, 3)], [("rent", 3, 1)]]
    assert [v["games"] for v in found["versions"]] == [
        ["4.jsonl"],
        ["5.jsonl"],
        ["2.jsonl"],
        ["1.jsonl"],
        ["3.jsonl"],
    ]
    labels = [v["rules"] for v in found["versions"]]
    assert (labels[4], labels[3]) == ("Plain", f"{labels[2]} (2)")


def test_feedback_has_its_round_and_only_a_players_latest_rating_counts(journal):
    lines = [*VILLAGE[:9], note("slow", player="bo", tags=["carts"], rating=1), *VILLAGE[9:]]
    excluded = [*VILLAGE[:5], note(rating=1), {"type": "exclude", "why": "a test"}]
    found = journal([*lines, note(player="Bo", rating=5), note(rating=2)], excluded)
    first = found["feedback"][0]
    assert [first[key] for key in ("round", "player", "text", "tags", "rating")] == [
        2,
        "Bo",
        "slow",
        ["carts"],
        1,
    ]
    assert (found["versions"][0]["ratings"], found["versions"][0]["rating"]) == ([5, 2], 3.5)


@pytest.mark.parametrize(
    ("typed", "shown", "doubt"),
    [
        ("2026-03-04", "2026-03-04", None),
        ("4th March, 2026", "2026-03-04", None),
        ("13/04/2026", "2026-04-13", None),
        ("4.4.2026", "2026-04-04", None),
        ("03/04/2026", "03/04/2026", "shown as typed; it could be 4 March 2026 or 3 April 2026"),
        ("Tuesday", "Tuesday", "shown as typed"),
        (None, "2026-05-06", None),
    ],
)
def test_a_date_is_never_guessed(journal, typed, shown, doubt):
    (game,) = journal(timed(town(date=typed), "2026-05-06T23:50:00-07:00"))["games"]
    assert (game["date"], game["reasons"].get("date")) == (shown, doubt)


@pytest.mark.parametrize(
    ("times", "minutes"),
    [
        ([], None),
        (["19:00"], None),
        (["19:00", "21:00"], None),
        (["19:00", "19:30", "20:01", "20:03"], 32),
        (["23:58", "after tea", "0:03"], 5),
        (["19:00", "19:10", "19:01", "19:10"], 10),  # a line that was put in later
        (["2026-03-29T00:59:00Z", "2026-03-29T02:01:30+01:00"], 2.5),
        (["2026-01-01T19:00:00+01:00", "2026-01-01 19:04", "19:06"], 6),
        (["2026-01-01", "2026-01-01"], None),
        (["9999-12-31T23:59:00-12:00", "00:01", "0001-01-01T00:00:00+12:00"], None),
    ],
)
def test_minutes_leave_out_long_pauses(journal, times, minutes):
    assert journal(timed(town(), *times))["games"][0]["minutes"] == minutes


@pytest.mark.parametrize(
    ("times", "shown", "unread"),
    [
        (["19:00", "2026-01-08 19:05"], "2026-01-08", None),
        (["8/1/2026 7pm", "19:05", "late"], None, ("lines 2 and 4", "8/1/2026 7pm")),
        (["2026-01-08T19:05", "25:00"], "2026-01-08", ("line 3", "25:00")),
        (["2026-01-08"], "2026-01-08", ("line 2", "2026-01-08")),
    ],
)
def test_a_time_that_cannot_be_read_is_pointed_out(journal, times, shown, unread):
    (game,) = journal(timed(town(), *times))["games"]
    told = unread and 'not counted on {}; write it like 2026-01-08T19:05 or 19:05, not "{}"'.format(*unread)
    assert (game["date"], game["reasons"].get("time")) == (shown, told)


def test_score_has_the_minutes_of_each_round_without_the_closing_remarks():
    start, lines = datetime(2026, 1, 1, 19), [*VILLAGE, note("good night")]
    data = record(*timed(lines, *(str(start + timedelta(minutes=n)) for n in range(len(lines)))))
    found = run("score", "-", "--json", stdin=data).json
    assert found["minutes"] == len(VILLAGE) - 2
    # Two players settle; round 3 has six lines, and round 4 has four.
    by_round = {each["round"]: each["minutes"] for each in found["round_minutes"]}
    assert (by_round[0], by_round[3], by_round[4]) == (1, 6, 4)
    assert f"Playing time: {len(VILLAGE) - 2} min" in run("score", "-", stdin=data).stdout


@pytest.mark.parametrize("form", [[], ["--csv"], ["--json"]])
def test_a_bad_record_is_named_and_stops_no_other(saved, form):
    files = (
        saved("rubbish", name="a.jsonl"),
        saved(*town("A1"), name="b.jsonl"),
        saved(*town(), adjust("Bo", vp=76)),
    )
    done = run("journal", *files, *form)
    assert done.status == 1
    assert all(
        words in " ".join((done.stdout + done.stderr).split())
        for words in ("a.jsonl", "not-grass at line 5", "77")
    )
    assert run("journal", "nowhere.jsonl", *files, *form).status == 2


def test_csv_has_a_row_for_each_player_and_their_text_stays_text(saved):
    saved(
        *record(*town(title="=1+1"), note("\x1b[2J", player="Bo", rating=4))
        .decode()
        .replace("Ann", "Zoë")
        .splitlines()
    )
    assert run("journal", "game.jsonl", "-o", "out.csv").status == 0
    with open("out.csv", encoding="utf-8-sig") as file:
        rows = [
            [row[key] for key in ("title", "player", "total", "winner", "rating")]
            for row in csv.DictReader(file)
        ]
    assert rows == [["'=1+1", "Zoë", "-2", "false", ""], ["'=1+1", "Bo", "1", "true", "4"]]
    assert "\\x1b[2J" in run("journal", "game.jsonl").stdout


def test_what_a_correction_writes_is_no_feedback_and_an_amendment_gives_its_reason(saved):
    lines = town()
    path = saved(*lines[:2], lines[2] | {"note": "Bo sighed"}, *lines[3:])
    assert run("fix", path, "--line", 3, "--before", "a = 3co", "--why", "he showed his hand").status == 0
    found = run("journal", path, "--json").json
    assert [each["text"] for each in found["feedback"]] == ["Bo sighed"]
    assert found["games"][0]["reasons"] == {"amended": "he showed his hand"}
    assert "showed his hand" in run("report", ".", "-o", "-").stdout
    assert "showed his hand" not in run("report", ".", "--public", "-o", "-").stdout


@pytest.mark.parametrize(
    ("bread", "result"), [(1, "Ann won on a tie-break with 7; Bo 7"), (0, "Ann and Bo shared the win with 7")]
)
def test_a_win_on_a_tie_break_says_so(saved, bread, result):
    # Each has 2 points for buildings. Ann's bread brings 2 and a bonus of 3, and breaks the tie.
    evened = [adjust("Ann", bread=1) if bread else adjust("Ann", vp=5), adjust("Bo", vp=5)]
    assert result in " ".join(run("journal", saved(*VILLAGE[:-1], *evened, VILLAGE[-1])).stdout.split())
