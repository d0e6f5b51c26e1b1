import codecs
import csv
from collections import Counter
from pathlib import Path

import pytest

from tests.helpers import record, run, slashed
from tests.openings import SETUP, TOWN_OPENING, adjust
from tests.random_games import random_record
from tests.short_games import VILLAGE, town

TABLES = ["moves", "changes", "scores"]


def rows(table, *lines):
    done = run("export", "-", "--table", table, "--json", stdin=record(*lines))
    assert (done.status, done.stderr) == (0, "")
    return done.objects


def picked(table, fields, *lines):
    return [tuple(row[field] for field in fields.split()) for row in rows(table, *lines)]


def test_moves_are_the_lines_of_play_each_in_the_round_that_it_was_made_in():
    remarks = [{"type": "note", "text": "x"}, {"type": "expect", "status": "finished"}]
    struck = adjust("Bo", wood=1) | {"void": "a slip"}
    found = rows("moves", *town(), *remarks, struck, adjust("bo", Wood=1) | {"note": "late"})
    assert [(row["line"], row["round"], row["player"]) for row in found] == [
        *((line, 1, "Bo" if line % 2 else "Ann") for line in range(2, 8)),
        (11, 1, "Bo"),
    ]
    assert (found[-1]["fields"], found[-1]["note"]) == ({"change": {"wood": 1}, "why": "a recount"}, "late")
    assert picked("moves", "round player type", *VILLAGE)[6:8] == [(1, None, "end-round"), (2, "Bo", "build")]


def test_changes_follow_goods_onto_hexes_and_carts():
    found = picked("changes", "round player place good change balance", *VILLAGE)
    assert [row for row in found if row[:2] == (2, "Ann")] == [
        (2, "Ann", "M13", "logs", 1, 1),
        (2, "Ann", "M13", "logs", -1, 0),
        (2, "Ann", "cart", "logs", 1, 1),
    ]


def test_the_last_scores_count_what_came_after_the_end():
    assert picked("scores", "round player total rank last", *town(), adjust("Ann", vp=5)) == [
        (1, "Ann", 3, 1, True),
        (1, "Bo", 1, 2, True),
    ]


def test_a_round_that_a_position_skips_has_no_scores():
    position = {"type": "position", "round": 3, "players": {"Bo": {"holds": {"vp": 7}}}}
    game = [*town(rules={"rounds": 4}), position, {"type": "unseen", "player": "Ann"}, {"type": "stop"}]
    assert picked("scores", "round player total status partial", *game)[1::2] == [
        (1, "Bo", 1, "stopped", True),
        (3, "Bo", 7, "stopped", True),
    ]
    assert (3, "Bo", "vp", 7, 7) in picked("changes", "round player good change balance", *game)


def test_a_seat_keeps_its_number_when_it_is_handed_over_or_left():
    leaving = [{"type": "leave", "player": "Bo", "to": "Cy"}, {"type": "leave", "player": "Cy"}]
    game = [*town(rules={"rounds": 2}), *leaving]
    assert picked("moves", "player seat", *game)[-2:] == [("Bo", 2), ("Cy", 2)]
    assert picked("scores", "round player seat left", *game)[1::2] == [
        (1, "Bo", 2, False),
        (2, "Cy", 2, True),
    ]


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
@pytest.mark.parametrize("seed", range(4))
def test_the_csv_adds_up_to_the_score_and_the_holdings(game, seed):
    data = random_record(game, seed)
    changes, scores = (
        list(csv.DictReader(run("export", "-", "--table", table, stdin=data).stdout.splitlines()))
        for table in ("changes", "scores")
    )
    held = Counter()
    for row in changes:
        held[key := (row["player"], row["place"], row["good"])] += int(row["change"])
        assert held[key] == int(row["balance"])
    for row in scores:
        assert sum(int(row[name] or 0) for name in row if name.startswith("item_")) == int(row["total"])
    last = {row["player"]: int(row["total"]) for row in scores if row["last"] == "true"}
    assert last == {
        each["name"]: each["total"] for each in run("score", "-", "--json", stdin=data).json["players"]
    }
    for player in run("state", "-", "--json", stdin=data).json["players"]:
        assert player["holds"] == {good: held[player["name"], "", good] for good in player["holds"]}


@pytest.mark.parametrize("table", TABLES)
def test_a_bad_record_is_named_and_left_out_and_the_rest_go_on(saved, table):
    for name, lines in {"a": VILLAGE, "b": [*SETUP, "rubbish"], "c": town()}.items():
        saved(*lines, name=f"games/{name}.jsonl")
    status, out, err = run("export", "games", "--table", table)
    found = list(csv.DictReader(out.splitlines()))
    assert (status, {slashed(row["file"]) for row in found}) == (1, {"games/a.jsonl", "games/c.jsonl"})
    assert "b.jsonl:4: error[bad-json]" in err
    done = run("export", "missing.jsonl", "games", "--table", table, "--json")
    assert (done.status, len(done.objects)) == (2, len(found))


def test_a_file_keeps_names_as_text_and_as_they_are_in_json(saved):
    file = saved(TOWN_OPENING[0] | {"players": ["=Zoë", "Bo"]})
    for _ in "12":
        assert run("export", file, "--table", "scores", "-o", "scores.csv").status == 0
        assert run("export", file, "--table", "scores", "--json", "-o", "scores.jsonl").status == 0
    assert Path("scores.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert ",'=Zoë," in Path("scores.csv").read_text("utf-8")
    assert '"player":"=Zo\\u00eb"' in Path("scores.jsonl").read_text()
    before = Path(file).read_bytes()
    assert run("export", file, "--table", "scores", "--json", "-o", file).status == 2
    assert Path(file).read_bytes() == before


@pytest.mark.parametrize("flags", ["--json", "more.jsonl", "--table goods", "--table moves --shorthand"])
def test_options_that_do_not_fit_are_refused(saved, flags):
    assert run("export", saved(*SETUP), *flags.split())[:2] == (2, "")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("named", [{}, {"name": "v2"}])
def test_the_last_columns_give_the_version_as_the_journal_does(saved, table, named):
    file = saved(*town(rules={"rounds": 1} | named))
    (version,) = run("journal", file, "--json").json["versions"]
    expected = [("rules_id", version["identity"]["id"]), ("rules_name", version["rules"])]
    from_csv = next(csv.DictReader(run("export", file, "--table", table).stdout.splitlines()))
    from_json = run("export", file, "--table", table, "--json").objects[0]
    assert list(from_csv.items())[-2:] == list(from_json.items())[-2:] == expected
