"""Each real game counts once, and nothing else does."""

import shutil
from pathlib import Path

import pytest

from tests.helpers import run
from tests.openings import TOWN, TOWN_OPENING
from tests.short_games import town as short_game

RATING = {"type": "note", "text": "", "player": "Ann", "rating": 4}
EXCLUDE = {"type": "exclude", "why": "a misread rule"}


def set_apart(folder="."):
    found = run("stats", folder, "--json").json["set_apart"]
    return {Path(each["file"]).stem: each["reason"] for each in found}


def journal():
    return run("journal", ".", "--json").json


def test_no_words_mark_a_game(imported, saved):
    assert imported("Friday, with a made-up rule\nThorganby 0.1-a: Ann, Bo\nAnn: lo d4 fa d5").status == 0
    file = saved(
        "# a generated game, someone said", *short_game(), {"type": "note", "text": "parked: outside"}
    )
    assert [game["marks"] for game in journal()["games"]] == [[], []]
    assert run("check", file, "--require", "complete").status == 0


@pytest.mark.parametrize("older", ["a", "z"])
@pytest.mark.parametrize("length", [1, 3, None])
@pytest.mark.parametrize("more", [RATING, EXCLUDE], ids=["rated", "excluded"])
def test_a_game_and_an_older_copy_count_once_by_the_fullest(saved, older, length, more):
    saved(*short_game(), more, name="full.jsonl")
    saved(*short_game()[:length], name=f"{older}.jsonl")
    assert set_apart() == {older: "duplicate"} | ({"full": "excluded"} if more is EXCLUDE else {})
    found = journal()
    assert [person["games"] for person in found["people"]] == [more is RATING] * 2
    assert found["versions"][0]["ratings"] == ([4] if more is RATING else [])


@pytest.mark.parametrize("change", [["undo"], ["fix", "--line", 5, "--with", "b c2", "--why", "misheard"]])
def test_so_does_a_copy_from_before_an_undo_or_a_correction(saved, change):
    saved(*TOWN_OPENING, name="new.jsonl")
    shutil.copy("new.jsonl", "a-copy.jsonl")
    assert run(change[0], "new.jsonl", *change[1:]).status == 0
    assert set_apart() == {"a-copy": "duplicate", "new": "unfinished"}


@pytest.mark.parametrize(
    ("other", "games"),
    [({"players": ["Cy", "Di"]}, 2), ({"date": "2026-02-02"}, 2), ({"title": "A copy"}, 1)],
)
def test_final_tables_that_are_alike_are_one_game_only_on_one_occasion(saved, other, games):
    for name, header in (("one", {}), ("two", other)):
        saved(
            TOWN | {"date": "2026-01-01"} | header,
            {"type": "position", "finished": True},
            name=f"{name}.jsonl",
        )
    assert run("stats", ".", "--json").json["regular"] == games


def test_a_final_table_counts_once_however_it_is_renamed_amended_or_exported(saved):
    table = {"type": "position", "finished": True, "players": {"Bo": {"holds": {"coins": 9}}}}
    saved(TOWN, table, name="copy.jsonl")
    saved(TOWN, table, name="game.jsonl")
    assert run("fix", "game.jsonl", "--rename", "Bo=Bob", "--why", "misspelt").status == 0
    assert set_apart() == {"copy": "duplicate"}
    assert (
        run("fix", "copy.jsonl", "--line", 2, "--with", "position finished", "--why", "recount").status == 0
    )
    Path("copy.jsonl").write_text(run("export", "copy.jsonl").stdout)
    saved(TOWN, table, name="game.jsonl")
    assert set_apart() == {"game": "duplicate"}


def test_a_game_and_its_final_table_count_once(saved):
    Path("a-table.jsonl").write_text(run("export", saved(*short_game()), "--position").stdout)
    assert set_apart() == {"a-table": "duplicate"}


def test_a_new_name_is_a_new_version(saved):
    for square, name, rating in (("B2", "Plain", 2), ("C2", "With trading", 5)):
        saved(*short_game(square, {"name": name}), RATING | {"rating": rating}, name=f"{square}.jsonl")
    assert [(each["rules"], each["ratings"]) for each in journal()["versions"]] == [
        ("Plain", [2]),
        ("With trading", [5]),
    ]
    assert len(run("stats", ".", "--json").json["groups"]) == 2


@pytest.mark.parametrize(
    ("table", "apart"),
    [
        ("", {"made": "incomplete"}),
        ("position a holds 3wo", {"made": "incomplete"}),
        ("position a holds 3wo / b holds -", {}),
    ],
)
def test_a_parked_move_sets_a_game_apart_until_the_table_is_counted(imported, table, apart):
    source = f"Little Town with Ann and Bo, board A, market first-game\na b5\nb zz9\n.\n{table}"
    assert (
        imported(
            source, "--gaps", "--set", "rounds=1", "--set", "setup.2.workers=1", "--set", "setup.2.coins=0"
        ).status
        == 0
    )
    assert set_apart() == apart
    assert journal()["people"][0]["games"] == (0 if apart else 1)
    assert ("Incomplete" in run("score", "made.jsonl").stdout) is bool(apart)


def test_a_record_is_found_under_any_name_but_a_backups(saved):
    for name in ("friday.json", "monday"):
        run("new", name, "--game", "thorganby", "--players", "Ann,Bo")
    shutil.copy("monday", "monday.bak")
    saved('{"type":"package"}', name="other.json")
    saved(Path("monday").read_text().strip(), "a lo d4", name="shorthand.txt")
    assert [Path(each["file"]).name for each in run("check", ".", "--json").objects] == [
        "friday.json",
        "monday",
    ]


@pytest.mark.parametrize(
    ("times", "minutes"),
    [
        (["12:50", "1:00", "1:10"], 20),
        (["11:55", "12:05", "12:10"], 15),
        (["12:50 pm", "1:00 PM", "1:10pm"], 20),
        (["23:55", "00:05", "00:15"], 20),
        (["2026-01-08T12:50", "1:00", "1:10"], 20),
        (["21:00", "09:10", "09:20"], 10),  # the next morning
    ],
)
def test_times_follow_the_clock(saved, times, minutes):
    lines = [line | {"time": time} for line, time in zip(TOWN_OPENING[1:], times, strict=False)]
    assert run("score", saved(TOWN, *lines), "--json").json["minutes"] == minutes
