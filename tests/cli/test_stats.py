import csv

import pytest

from tests.helpers import RECORDS, record, run, run_process, slashed
from tests.openings import adjust
from tests.short_games import VILLAGE, town, towns


@pytest.fixture
def folder(saved):
    for number, lines in enumerate([town(), *towns(20), town(), town(date="2026-05-01")[:3], town("A1")], 1):
        saved(*lines, name=f"games/{number:02}.jsonl")
    return "games"


def test_text(folder, snapshot):
    done = run("stats", folder)
    assert (done.status, done.stderr) == (1, "")
    assert slashed(done.stdout) == snapshot


def test_a_small_generated_irregular_group_is_labelled_and_suggests_nothing():
    done = run(
        "stats",
        "-",
        stdin=record(VILLAGE[0] | {"meta": {"generated": True}}, *VILLAGE[1:], adjust("Ann", vp=1)),
    )
    assert done.status == 0
    for words in ("1 generated irregular game", "not playtests", "Too few games", "an adjustment"):
        assert words in done.stdout
    assert "than chance" not in done.stdout
    assert "No seat is shown" not in done.stdout


def test_csv_has_the_figures_of_the_json_and_names_what_was_set_apart(folder):
    (group,) = run("stats", folder, "--json").json["groups"]
    done = run("stats", folder, "--csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    figures = [figure for section in group["sections"] for figure in section["figures"]]
    for row, figure in zip(rows, figures, strict=True):
        assert {key: row[key] for key in figure} == {
            k: "" if v is None else str(v) for k, v in figure.items()
        }
        assert (row["rules"], row["games"], row["generated"]) == (group["rules"]["id"], "21", "false")
    assert "22.jsonl: same moves as" in done.stderr


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2", "'-2"),
        ("a;+1", "a;'+1"),
        ('a,"b"\r\n=1', 'a,"b"\\r\\n=1'),
    ],
)
def test_a_users_text_is_never_a_formula(name, cell):
    done = run("stats", "-", "--csv", stdin=record(*town(rules={"name": name})))
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert {row["rules_name"] for row in rows} == {cell}
    assert "-2.0" in {row["value"] for row in rows}


def test_a_users_text_cannot_steer_the_terminal():
    done = run("stats", "-", stdin=record(*town(rules={"name": "\x1b[2J"})))
    assert "\\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("columns", [60, 80, 140])
def test_text_fits_the_terminal(folder, saved, columns):
    done = run("stats", folder, saved(*VILLAGE), columns=columns)
    assert max(map(len, done.stdout.splitlines())) <= columns


def test_a_missing_record_is_named_and_the_rest_still_count(saved):
    done = run("stats", "nowhere.jsonl", saved(*town()), "--json")
    assert (done.status, done.json["regular"]) == (2, 1)
    assert [(a["file"], a["reason"]) for a in done.json["set_apart"]] == [("nowhere.jsonl", "unreadable")]


def test_no_finished_game(saved):
    done = run("stats", saved(*town()[:2]))
    assert done.status == 0
    assert "There is no finished game" in done.stdout


def test_one_format_at_a_time(saved):
    done = run("stats", saved(*town()), "--json", "--csv")
    assert (done.status, done.stdout) == (2, "")
    assert "not both" in done.stderr


def test_any_number_of_processes_gives_the_same_and_no_sample_passes_for_a_playtest():
    alone, together = (
        run("stats", RECORDS, "--json", "-j", 1),
        run_process("stats", RECORDS, "--json", "-j", 2),
    )
    assert alone.stdout == together.stdout
    assert alone.json["groups"]
    assert all(group["generated"] for group in alone.json["groups"])


def test_a_pooled_generated_game_is_not_said_to_join_real_ones():
    text = run("stats", RECORDS.parent / "examples/evenings/2026-01-15.jsonl", "--pool").stdout
    assert "1 generated, pooled with the generated games of their rules" in text
