"""`import`: what it reads, and what it refuses to guess."""

import csv
import io
import json

import pytest

from tests.helpers import RECORDS, ROOT, run
from tests.scorekeeping.scorebook import ANN_AND_BO, SETTLED, THREE_ROUNDS, TOWN, Book, without_stamps
from thorganby_cli.record.source import LARGEST_RECORD, LONGEST_LINE

HEADER = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-a", "players": ["Ann", "Bo"]}
TO_PLAN = THREE_ROUNDS[:3]
# Bo's cart stands on N13, where he has 2 logs, and Ann has too.
AT_THE_SHED = [*THREE_ROUNDS[:9], "b c n13"]
ROWS = [
    *[("", "Ann", "lo d4 fa d5"), ("", "Bo", "lo d4 lo e4 fa d5")],
    *[("1", "Ann", "fo m13 n13 m14 n14"), ("1", "Ann", "hd4"), ("1", "Bo", "hd5")],
    *[("2", "Bo", "lo n13"), ("2", "Ann", "n13/1"), ("2", "Bo", "n13/1"), ("2", "Bo", "c n13 +")],
    *[("3", "Ann", "mill he5"), ("3", "Ann", "hd5"), ("3", "Bo", "hd4"), ("3", "Bo", "c h"), ("3", "", ".")],
]
COLUMNS = ("round", "player", "entry")


@pytest.fixture(scope="module")
def three_rounds(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("logged"))
    book.add(*THREE_ROUNDS)
    return book.lines()[1:]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def plan(player, *places):
    return {"type": "plan", "player": player, "send": [{"to": to, "settlers": 2} for to in places]}


@pytest.mark.parametrize(
    "path", [*RECORDS.glob("*/tutorial.jsonl"), *RECORDS.glob("*/legal/waived-01.jsonl")]
)
def test_exported_shorthand_comes_back_and_stays_generated(importer, path):
    source = run("export", path, "--shorthand").stdout
    assert importer.whole(source) == without_stamps(run("export", path).stdout)
    assert "generated" in json.loads(importer.record.read_text().partition("\n")[0])["meta"]


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "Bo: hd4",
            "BO:HD4",
            "Bo - hd4",
            "Bo \u2013 Hd4.",
            "Bo\u2014hd4",
            "Bo-hd4",
            "B. hd4",
            "**Bo:** hd4",
        ],
        *["- b hd4", "\u2022 Bo: hd4", "* b hd4", "12. b hd4", "12) Bo: hd4;", "(3) b hd4", "- [x] b hd4"],
        *["-Bo hd4", "\u00a0 b\u00a0hd4\t", "Bo: Plan hd4", "Round 1: b hd4", "seat:2 hd4"],
        "{\u201ctype\u201d:\u201cplan\u201d,\u201cplayer\u201d:\u201cBo\u201d,\u201csend\u201d:"
        "[{\u201cto\u201d:\u201cd4\u201d,\u201csettlers\u201d:2}]}",
    ],
)
def test_what_people_type(importer, typed):
    assert importer.lines([*TO_PLAN, typed])[-1] == plan("Bo", "Bo:D4")


@pytest.mark.parametrize(
    "typed", ["b -", "Bo: -", "Bo \u2014", "- b \u2013", "Bo - -", "3. b -.", "b \u2212"]
)
def test_a_dash_that_is_the_plan_stays(importer, typed):
    assert importer.lines([*TO_PLAN, typed])[-1] == plan("Bo")


@pytest.mark.parametrize("typed", ["b \u20131lo", "Bo: \u22121lo.", "Bo\u20141lo", "Bo - 1lo", "- Bo -1lo"])
def test_a_dash_that_is_a_minus_stays(importer, typed):
    unloaded = importer.lines([*AT_THE_SHED, "b +1lo", typed])[-1]
    assert unloaded == {"type": "unload", "player": "Bo", "goods": {"logs": 1}}


@pytest.mark.parametrize(
    "typed", [".", "- .", "7. .", "End.", "Round 2", "## ROUND 2:", "--- Round 2 of 22 ---"]
)
def test_what_ends_a_round(importer, typed):
    assert importer.lines([*THREE_ROUNDS[:5], typed])[-1] == {"type": "end-round"}


@pytest.mark.parametrize("typed", ["a -1x6", "Ann: \u20131x6", "Ann \u2014 \u22121\u00d76"])
def test_a_dash_that_is_part_of_a_hex_stays(importer, typed):
    source = [*SETTLED, "a fo -1x6 0x6 1x6 2x6", "a -", "b -", ".", "b lo -1x6", typed]
    assert importer.lines(source)[-1] == plan("Ann", "common:-1,6")


def test_a_header_of_json_may_stand_above_a_spreadsheet(importer):
    assert importer.whole(as_csv([[json.dumps(HEADER)], COLUMNS, *ROWS]), name="game.csv")[0] == HEADER


def test_a_dash_with_two_legal_readings_is_refused(importer):
    assert importer.faults([*AT_THE_SHED, "b +1lo", "b adj +lo at:n13 : a test", "Bo - lo"]) == [
        (13, "ambiguous-name")
    ]  # `load`, or `-lo`


@pytest.mark.parametrize("typed", ["-", "-2fi", "-wh e4", "+ b5", "12"])
def test_a_scrap_of_an_entry_is_a_fault(importer, typed):
    assert [line for line, _ in importer.faults(["a b5", typed], TOWN)] == [2]


def test_a_number_that_is_a_player_is_not_dropped(importer):
    assert importer.faults(["2. b5"], [*TOWN, "--players", "1,2"]) == [(1, "out-of-turn")]


def test_names_and_notes_keep_their_own_punctuation(importer):
    source = [
        *SETTLED,
        "Mary-Ann\u2019s: mill he5 name:\u201cSt. Mary\u201d # a \u201cfine\u201d \u2014 mill.",
    ]
    source[0] = source[0].replace("a", "m", 1)
    built = importer.lines(
        source, ["--game", "thorganby", "--edition", "0.1-a", "--players", "Mary-Ann's,Bo"]
    )[-1]
    assert (built["name"], built["note"]) == ("St. Mary", "a \u201cfine\u201d \u2014 mill.")


@pytest.mark.parametrize(
    "title", ["Friday night", "Ann v Bo", "A long game", "Thorganby playtest 3", "12/03/2026", "# m13 again"]
)
def test_a_title_is_kept_as_a_comment(importer, title):
    assert len(importer.lines([title, "=====", "", *SETTLED])) == 2
    assert importer.record.read_text().startswith(f"# {title.lstrip('# ')}\n")


@pytest.mark.parametrize(
    "typed", ["Zed b5", "bakry d4", "Ann bb", "bakery", "xx", "Ann gaol three-joined", "Ann"]
)
def test_a_first_line_that_might_be_a_move_is_no_title(importer, typed):
    assert importer.faults([typed], TOWN)[0][0] == 1


def test_a_heading_must_be_the_games_round(importer):
    assert len(importer.lines(["Setup", *SETTLED, "Round 1", *THREE_ROUNDS[2:6], "Round 2"])) == 7
    assert importer.faults([*TO_PLAN, "Round 2"]) == [(4, "bad-line")]
    assert importer.faults([*THREE_ROUNDS[:6], "Round 1"]) == [(7, "bad-line")]


def test_a_heading_may_stand_above_the_position_that_joins_its_round(importer):
    def types(source, **name):
        return [line["type"] for line in importer.lines(source, **name)]

    late = "position round 9 / a holds 3lo"
    assert types(["Round 9", late, "Ann ?"]) == ["position", "unseen"]
    assert types(as_csv([COLUMNS, (9, "", late), ("", "Ann", "?")]), name="a.csv") == ["position", "unseen"]
    assert types([*TO_PLAN, "Round 2", "position round 2"])[-2:] == ["terrain", "position"]
    assert types([*THREE_ROUNDS[:5], "Round 2", "position round 2"])[-2:] == ["end-round", "position"]
    assert importer.faults(["Round 8", late])[0] == (1, "bad-line")
    assert importer.faults(["Round 9", f"{late} / a home mill d4"]) == [(2, "wrong-terrain")]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Round two", "a heading alone on its line"),
        ("End of round one", "a heading alone on its line"),
        ("Round 5", "position round 5"),
        ("Ann hd4, Bo hd5", "each entry on a line of its own"),
        ("Ann ???", "the player and one ?"),
        ("Ann hd4 (I think)", "after #"),
        ("Ann:", "the move after the name"),
        ("Ann lagging", 'did you mean "logging-shed"'),
    ],
)
def test_a_habit_of_paper_is_told_how_to_write_it(importer, typed, advice):
    (fault,) = importer.run([*TO_PLAN, typed], *ANN_AND_BO, "--json").json["diagnostics"]
    assert advice in str(fault["help"])


def test_a_heading_writes_the_forced_meals(importer):
    (importer.folder / "rules.toml").write_text('game = "little-town"\n[setup.2]\nworkers = 1\ncoins = 0\n')
    lines = importer.lines(["b2", "h2", "Round 2"], [*TOWN, "--rules", importer.folder / "rules.toml"])
    assert [line["type"] for line in lines] == ["place", "place", "feed", "feed"]


@pytest.mark.parametrize(
    "opening",
    [
        [json.dumps(HEADER)],
        [json.dumps(HEADER).replace('"', "\u201d")],
        ["Thorganby: Ann, Bo"],
        ["THORGANBY 0.1-a \u2013 Ann and Bo."],
        ["Thorganby with Ann and Bo"],
        ["--game thorganby --players Ann,Bo"],
        ["Thorganby, on a wet evening", "Players: Ann; Bo"],
        ["Club night", "Game: Thorganby", "Edition: 0.1-a", "Date:", "Players: Ann, Bo"],
    ],
)
def test_the_header_comes_from_the_first_lines(importer, opening):
    assert importer.whole([*opening, *SETTLED], "--edition", "0.1-a")[0] == HEADER


def test_options_add_to_a_header_and_never_contradict_it(importer):
    source = ["Little Town: Ann, Bo, board B", "Date: 3 May", "b2"]
    header = importer.whole(source, "--market", "first", "--title", "One")[0]
    assert [header[name] for name in ("board", "market", "date", "title")] == [
        "B",
        "first-game",
        "3 May",
        "One",
    ]
    for source, options, said in [
        (["Thorganby: Ann, Bo"], ["--players", "Bo,Ann"], "--players says"),
        ([json.dumps(HEADER)], ["--game", "little-town"], "--game says"),
        ([json.dumps(HEADER)], ["--board", "x"], "leave out --board"),
        (["Little Town: Ann, Bo"], [], "--board is missing"),
        ([], ["--game", "thorganby", "--players", "Ann,Ann"], "same name"),
    ]:
        done = importer.run([*source, *SETTLED], *options)
        assert (done.status, said in done.stderr, importer.record.exists()) == (2, True, False)


def test_a_bad_header_is_a_fault_on_its_line(importer):
    assert importer.faults(["", "Thorganby: Ann, Ann", *SETTLED], []) == [(2, "bad-header")]
    town = ["Little Town", "Players: Ann, Bo", "Board: A", "Market: bar, wel1", "b5"]
    assert importer.faults(town, []) == [(4, "unknown-name")]
    assert importer.faults(['{"type":"game",', *SETTLED], []) == [(1, "bad-json")]


@pytest.mark.parametrize(
    ("mark", "meta"),
    [("Generated: yes", {"generated": True}), ("generated, no", None), ("A made-up game", None)],
)
def test_a_source_is_generated_only_if_a_field_says_so(importer, mark, meta):
    importer.lines([mark, *SETTLED])
    assert run("export", importer.record).objects[0].get("meta") == meta


def filled_once(rows):
    return [
        (round if round != above[0] else "", player if player != above[1] else "", entry)
        for above, (round, player, entry) in zip([("", ""), *rows], rows, strict=False)
    ]


SPREADSHEETS = {
    "plain": as_csv([COLUMNS, *ROWS]),
    "blank below the first": as_csv([COLUMNS, *filled_once(ROWS)]),
    "semicolons and a mark": "\ufeffsep=;\r\n" + as_csv([COLUMNS, *ROWS], delimiter=";"),
    "tabs in UTF-16": as_csv([COLUMNS, *ROWS], delimiter="\t").encode("utf-16"),
    "an old Mac's lines": as_csv([COLUMNS, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titles and empty rows": as_csv(
        [("Club night", "", ""), (), COLUMNS, ("", "", ""), *ROWS, ("4", "Bo", "")]
    ),
    "other columns": as_csv(
        [("", "Entry ", "Time", "ROUND", "Player"), *(("", e, "8", r, p) for r, p, e in ROWS)]
    ),
    "decimals and guards": as_csv([COLUMNS, *((r and f"{r}.0", p, f"'{e}") for r, p, e in ROWS)]),
    "two pages": as_csv([COLUMNS, *ROWS[:5], COLUMNS, *ROWS[5:]]),
    "no player column": as_csv([("entry",), *((entry,) for entry in THREE_ROUNDS)]),
}


@pytest.mark.parametrize("source", SPREADSHEETS.values(), ids=SPREADSHEETS)
def test_what_spreadsheets_save(importer, three_rounds, source):
    assert importer.lines(source, name="game.csv") == three_rounds


def test_a_spreadsheet_is_known_by_its_headings(three_rounds, importer):
    done = run("import", "-", "-o", importer.record, *ANN_AND_BO, stdin=SPREADSHEETS["tabs in UTF-16"])
    assert (done.status, without_stamps(run("export", importer.record).stdout)[1:]) == (0, three_rounds)


@pytest.mark.parametrize("cell", ["#NAME?", "Err:509", "#WERT!", "=+3lo", "01/02/26", "02-Jan", "3"])
def test_a_cell_that_a_spreadsheet_spoiled_is_a_fault(importer, cell):
    done = importer.run(as_csv([COLUMNS, *ROWS[:3], ("", "", cell), *ROWS[4:]]), *ANN_AND_BO, name="game.csv")
    assert done.status == 1
    assert done.stderr.count("error[") == done.stderr.count("game.csv:5: error[bad-line]") == 1
    assert "the spreadsheet" in done.stderr


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("1,Ann,hd4, hd5", "bad-line"),
        ("1,Ann hd4,", "unknown-name"),
        ("a hd4,,", "bad-line"),
        ("1,Zed,hd4", "unknown-name"),
        ('1,Ann,"hd4', "bad-line"),
    ],
)
def test_no_cell_that_may_hold_a_move_is_passed_over(importer, row, code):
    assert importer.faults(as_csv([COLUMNS, *ROWS[:3]]) + row, name="game.csv") == [(5, code)]


def test_a_players_name_in_the_entry_is_not_dropped_if_it_may_be_a_building(importer):
    rows = [COLUMNS, ("1", "Ann", "Ann b5"), ("", "Bo", "b2"), ("", "Ann", "f5")]
    assert [line["player"] for line in importer.lines(as_csv(rows), TOWN)] == ["Ann", "Bo", "Ann"]
    # The Book Store is not in this market, and Bo's worker is not taken in its place.
    assert importer.faults(as_csv([*rows, ("", "Bo", "bo d4")]), TOWN) == [(5, "not-in-market")]


def test_a_blank_player_is_the_one_above_or_whoever_is_next(importer):
    source = as_csv([COLUMNS, ("1", "Ann", "b5"), ("", "", "= 3wo"), ("", "", "f5"), ("", "", "Bo buy 1st")])
    lines = importer.lines(source, TOWN, name="game.csv")
    assert [line["player"] for line in lines] == ["Ann", "Ann", "Bo", "Bo"]


@pytest.mark.parametrize(
    ("source", "name", "fault"),
    [
        ("", "notes.txt", (1, "bad-line")),
        ("Nothing but a title", "notes.txt", (1, "bad-line")),
        ("1,Ann,lo d4 fa d5", "game.csv", (1, "bad-line")),
        ("round,player,entry,round,player,entry", "game.csv", (1, "bad-line")),
        (b"a lo d4 fa d5\n# caf\x81\n# th\x81", "notes.txt", (2, "bad-encoding")),
        (b"PK\x03\x04\x14\x00", "game.xlsx", (1, "bad-encoding")),
        (b"{\\rtf1\\ansi\na lo d4 fa d5}", "notes.rtf", (1, "bad-line")),
        (b"\n# " + b"x" * LONGEST_LINE, "notes.txt", (2, "too-large")),
        (b"x" * (LARGEST_RECORD + 1), "notes.txt", (1, "too-large")),
    ],
    ids=range(9),
)
def test_a_source_that_cannot_be_read_has_one_fault(importer, source, name, fault):
    assert importer.faults(source, name=name) == [fault]


def test_the_last_round_is_not_ended_unasked(importer):
    whole = run("export", RECORDS / "thorganby/tutorial.jsonl", "--shorthand").stdout
    played = whole.rpartition("\n.\n")[0]
    assert "If the game is over" in importer.run(played).stdout
    assert run("add", importer.record, "end", "--json").json["status"] == "finished"


def test_it_never_overwrites(importer):
    importer.record.write_text("")
    done = run("import", "-", "-o", importer.record, *ANN_AND_BO, stdin="\n".join(SETTLED))
    assert (done.status, importer.record.read_text()) == (2, "")


def test_json_gives_the_verdict_and_warnings_on_the_sources_lines(importer):
    found = importer.run(
        ["", *SETTLED, "", "b fo m13 n13 m14 n14 allow:out-of-turn"], *ANN_AND_BO, "--json"
    ).json
    assert (found["ok"], found["irregular"], found["output"]) == (True, True, str(importer.record))
    assert [(each["severity"], each["line"]) for each in found["diagnostics"]] == [("warning", 5)]
    missing = run("import", importer.folder / "missing.txt", "-o", importer.folder / "x.jsonl", "--json")
    assert (missing.status, missing.json["diagnostics"][0]["code"]) == (2, "unreadable")


@pytest.mark.parametrize("name", ["phone-notes.txt", "scoresheet.csv"])
def test_the_examples_import_as_made_up_games(importer, name):
    assert len(importer.whole((ROOT / "examples" / name).read_bytes(), name=name)) > 10
    assert '"generated":true' in importer.record.read_text()
