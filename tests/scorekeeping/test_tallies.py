"""Keeping score by tallies: at the prompt, with `add`, and through `import`."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from tests.helpers import posix, run
from tests.scorekeeping.scorebook import THREE_ROUNDS, Book, Importer

ROUND_6 = ("round 6 a 3 logs, 2 grain, 2 houses, 5 buildings", "round 6 b 4pl 1h 4bu")
FINAL = (
    "final a 8 buildings, 4 houses, 4 bread, 2 flour, 1 log",
    "final b 3 sheds, 2 farms, 2 timber camps, 5 houses, advanced 6 points, total 23",
)


def village(folder, *options):
    return Book(folder, "thorganby", "--edition", "0.1-c", *options)


def town(folder, edition):
    return Book(folder, "little-town", "--edition", edition)


def with_rules(folder, text):
    (rules := folder / "rules.toml").write_text(f'game = "thorganby"\nedition = "0.1-c"\n{text}')
    return Book(folder, "thorganby", "--rules", rules)


def totals(book):
    return [player["total"] for player in book.run("score", "--json").json["players"]]


def winners(book):
    return book.run("score", "--json").json["winners"]


def code(book, entry):
    return re.search(r"error\[([a-z-]+)\]", book.refused(entry))[1]


def test_a_game_is_finished_only_once_every_player_has_a_final_tally(tmp_path):
    book = village(tmp_path)
    book.add(*ROUND_6)
    assert totals(book) == [5 + 4, 4 + 2 + 4]
    book.add(FINAL[0])
    assert (book.verdict()["status"], winners(book)) == ("unfinished", [])
    book.add(FINAL[1])
    verdict = book.verdict()
    assert totals(book) == [8 + 8 + 8 + 2 + 3, 7 + 10 + 6]
    assert (winners(book), verdict["partial"], verdict["irregular"]) == (["Ann"], True, False)
    assert book.holds("Ann") == {"bread": 4, "flour": 2, "logs": 1}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("round 6", "bad-line"),
        ("round a 5 buildings", "bad-line"),
        ("round 0 a 5 buildings", "bad-line"),
        ("round 21 a 5 buildings", "bad-line"),
        ("round 6 a 3 logs", "bad-line"),
        ("round 6 a 2 buildings", "bad-line"),
        ("round 6 a buildings 5, houses 2", "bad-line"),
        ("round 6 a 5 buildings, logs 3 grain 2 farm", "bad-line"),
        ("round 6 a 5 buildings, 12 points", "bad-line"),
        ("round 6 a 5 buildings, 3 variety", "bad-line"),
        ("round 6 a 5 buildings, -1 logs", "bad-line"),
        ("round 6 a 5 buildings, 4 buildings", "bad-line"),
        ("round 6 a 5 buildings, total 6", "bad-line"),
        ("round 6 a 5 buildings, 2 logs, 4 points for advanced", "bad-line"),
        ("round 6 a 5 buildings, 24 logs, 4 points for houses", "bad-line"),
        ("round 6 a 5b", "ambiguous-name"),
        ("round 6 a 5 buildings, 2 housez", "unknown-name"),
        ("round 6 a 5 buildings, 8 houses", "house-limit"),
        ("final a 5 buildings, 25 logs", "storage-full"),
    ],
)
def test_a_tally_that_does_not_settle_the_score_is_refused(tmp_path, entry, expected):
    assert code(village(tmp_path), entry) == expected


def test_buildings_of_different_worth_need_their_names_or_their_points(tmp_path):
    book = with_rules(tmp_path, "[buildings.smithy]\nvp = 3\n")
    assert code(book, "final a 5 buildings") == "bad-line"
    book.add("final a 5 buildings, smithy, mill / b 5 buildings, 9 points for buildings")
    assert totals(book) == [3 + 3 + 1, 9]


def test_a_tie_is_never_broken_on_goods_that_were_not_counted(tmp_path):
    book = village(tmp_path)
    book.add("final a 5 buildings, 4 points for advanced")
    assert code(book, "final b 7 buildings, 1 bread") == "bad-line"
    book.add("final a 5 buildings, 2 bread", "final b 7 buildings, 1 bread")
    assert winners(book) == ["Ann"]


def test_a_final_tally_gives_the_points_of_each_custom_rule(tmp_path):
    rule = '[custom.mills]\ntext = "2 for a mill."\nwhen = "end"\ngain = { vp = "2 * owns(\'mill\')" }\n'
    book = with_rules(tmp_path, rule)
    book.add("round 3 a 4 buildings")
    assert book.run("score", "--json").json["players"][0]["items"]["mills"] == 0
    assert code(book, "final a 5 buildings") == "bad-line"
    book.add("final a 5 buildings, 4 points for mills", "final b 6 buildings, mills 0 points")
    assert totals(book) == [9, 6]


def test_a_game_is_stopped_only_on_tallies_of_one_round_under_the_rules_in_force(tmp_path):
    book = village(tmp_path)
    book.add(*ROUND_6, "round 9 a 6 buildings, 2 houses")
    assert (code(book, "stop"), code(book, "position finished")) == ("bad-line", "wrong-phase")
    book.add("round 9 b 5 buildings, 3 houses", "rules scoring.house=1 : too strong")
    assert code(book, "stop") == "bad-line"
    book.add("round 9 a 7 buildings, 2 houses / b 5 buildings, 3 houses", "stop")
    assert (totals(book), winners(book)) == ([9, 8], ["Ann"])


def test_moves_follow_a_tally_only_once_the_table_is_set_out(tmp_path):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS, "round 6 a 1 house, 4 buildings / b 2 logs, 3 buildings", "b = 2lo")
    for entry in ("a lo n13", ".", "a adj +1lo : why", "position round 7", '{"type":"end-round"}'):
        assert code(book, entry) == "wrong-phase"
    table = "position round 7 / a home lo d4 fa d5 {} / a holds - / b home lo d4 fa d5 mill e5 / b holds 2lo"
    assert code(book, table.format("1house")) == "bad-line"
    book.add(table.format("mill e5 lo e4 1house"))
    assert book.run("moves", "--json").json["turn"]["phase"] == "tile"
    assert totals(book) == [4 + 2, 3]


@pytest.mark.parametrize(
    ("edition", "tally", "total"),
    [
        ("standard", "9 vp, 7 coins, 2 wheat fields, gold mine, six-coins", 9 + 2 + 6 + 4 + 2),
        ("standard", "-3 vp, 5 buildings, 23 points for buildings, goals 5 points", -3 + 23 + 5),
        ("standard", "track 4 points, well, 8 points for castle", 4 + 4 + 8),
        ("iello", "40 vp, 3 coins, statue, six-coins", 40 + 1),
        ("iello", "40 vp, 5 buildings, 2 goals, no castle", 40),
        ("iello", "40 vp, 5 buildings, 8 points for castle", 48),
    ],
)
def test_a_little_town_tally_counts_each_point_once(tmp_path, edition, tally, total):
    book = town(tmp_path, edition)
    book.add(f"round 4 a {tally}", "round 4 b nothing")
    assert (totals(book), book.verdict()["status"]) == ([total, 0], "finished")


@pytest.mark.parametrize(
    ("edition", "tally", "expected"),
    [
        ("standard", "9 vp, 5 buildings", "bad-line"),
        ("standard", "9 vp, 2 goals", "bad-line"),
        ("standard", "9 vp, castle", "bad-line"),
        ("standard", "castle, 12 points", "bad-line"),
        ("standard", "2 statues", "not-in-market"),
        ("iello", "40 vp, 5 buildings", "bad-line"),
        ("iello", "40 vp, 23 points for buildings", "bad-line"),
        ("iello", "statue", "bad-line"),
    ],
)
def test_a_little_town_tally_that_leaves_points_open_is_refused(tmp_path, edition, tally, expected):
    assert code(town(tmp_path, edition), f"final a {tally}") == expected


def test_the_track_is_never_scored_on_a_guess(tmp_path):
    assert code(Book(tmp_path, "little-town"), "final a 20 vp, statue") == "unstated-rule"


PAPER = [
    *["Round 6", "Ann: 3 logs, 2 grain, 2 houses, 5 buildings", "Bo - 4 planks, 1 house and 4 buildings"],
    *["Ann has 3 logs", "End of round 12", "note: slow", "Ann: 2 houses, 6 buildings", "Final score"],
    *["Ann: 8 buildings, 4 houses, 4 bread, 2 flour, 1 log", "Bo: houses 10 points, buildings 7 points"],
]
OPTIONS = ("--game", "thorganby", "--players", "Ann,Bo")


def test_an_import_takes_each_tallys_round_from_its_heading(tmp_path):
    lines = Importer(tmp_path).lines(PAPER, OPTIONS)
    rounds = [(name, each["round"]) for line in lines for name, each in line.get("tally", {}).items()]
    assert rounds == [("Ann", 6), ("Bo", 6), ("Ann", 12), ("Ann", 20), ("Bo", 20)]
    assert (lines[2]["type"], lines[2]["holds"]) == ("expect", {"logs": 3})


def test_a_spreadsheet_has_tallies_too(tmp_path):
    rows = ["round,player,entry", '6,Ann,"3 logs, 5 buildings"', "final,Ann,6 buildings", ",Bo,7 buildings"]
    importer = Importer(tmp_path)
    importer.whole(rows, *OPTIONS, name="sheet.csv")
    assert run("score", importer.record, "--json").json["winners"] == ["Bo"]


def test_a_misspelt_tally_is_the_only_fault_of_its_import(tmp_path):
    source = [line.replace("2 grain", "2 grian") for line in PAPER if "has" not in line]
    assert Importer(tmp_path).faults(source, OPTIONS) == [(2, "unknown-name")]


def test_every_command_makes_sense_of_tallies(tmp_path):
    book, copy, page = village(tmp_path), tmp_path / "copy.jsonl", tmp_path / "game.html"
    book.add(*ROUND_6, "round 12 a 2 houses, 6 buildings", *FINAL)
    shorthand = book.run("export", "--shorthand").stdout
    assert "\n{" not in shorthand
    assert run("log", copy, stdin=shorthand).status == 0
    assert run("export", copy).stdout == book.run("export").stdout
    copy.write_text(book.run("export", "--position").stdout)
    assert [each["total"] for each in run("score", copy, "--json").json["players"]] == totals(book)
    validator = Draft202012Validator(json.loads(run("schema", "--game", "thorganby").stdout))
    for line in book.lines():
        validator.validate(line)
    (game,) = book.run("journal", "--json").json["games"]
    assert [each["total"] for each in game["players"]] == [29, 23]
    (group,) = book.run("stats", "--json").json["groups"]
    figures = {f["measure"]: (f["value"], f["n"]) for each in group["sections"] for f in each["figures"]}
    assert (figures["winning-score"], figures["houses"]) == ((29, 1), (None, 0))
    assert book.run("report", "-o", page).status == 0
    html = page.read_text(encoding="utf-8")
    assert html.count('class="token tally') == 5
    assert [len(each.split()) for each in re.findall('<polyline class="series[^>]*points="(.*?)"', html)] == [
        1,
        1,
    ]
    assert book.run("fix", "--rename", "Ann=Bo", "--rename", "Bo=Ann", "--why", "seats").status == 0
    assert (totals(book), book.run("pin").status) == ([29, 23], 0)


@posix
def test_the_prompt_asks_one_question_for_each_player(tmp_path, open_prompt):
    book = village(tmp_path)
    terminal = open_prompt("log", book.path)
    terminal.sees(".sync 6")
    for prompt, keys in [
        *[(">", ".sync 6"), ("6 [-]:", "3 logs"), ("3 logs", ", 5 buildings"), ("6 [-]:", "4bu 1h")],
        *[
            ("r6 tally>", ".sync final"),
            ("5 buildings]:", "+ 2 houses"),
            ("1 house]:", "6 buildings, 2 houses"),
        ],
    ]:
        terminal.answers(prompt, keys)
    terminal.sees("Bo wins with 10 points")
    assert totals(book) == [9, 10]


@posix
def test_setting_the_table_out_adds_nothing_to_a_track_that_was_tallied(tmp_path, open_prompt):
    book = town(tmp_path, "iello")
    book.add("round 2 a 12 vp, 1 building, no castle / b 5 vp")
    terminal = open_prompt("log", book.path)
    for prompt, keys in [
        *[(">", ".sync"), ("[3]:", ""), ("[ann]:", ""), ("buildings [-]:", "well c2"), ("[12vp]:", "")],
        *[("out [-]:", ""), ("goals [-]:", ""), ("buildings [-]:", ""), ("[5vp]:", "")],
        *[("out [-]:", ""), ("goals [-]:", ""), ("[ann]:", ""), ("r3 workers Ann>", "b5")],
    ]:
        terminal.answers(prompt, keys)
    terminal.sees("r3 workers Bo>")
    assert totals(book) == [12, 5]
