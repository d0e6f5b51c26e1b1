"""The report, as far as it can be tested without a browser."""

import re
from html import unescape
from pathlib import Path

import pytest

from tests.helpers import RECORDS, record, run
from tests.openings import HEADER, ROUND_ONE, SETUP, TOWN, TOWN_OPENING, WHOLE_GAME, adjust, forest
from thorganby_cli.games import game_named
from thorganby_cli.referee.diagnosis import codes_of, waivable
from thorganby_cli.render import svg
from thorganby_cli.render.text import tags_for
from thorganby_cli.render.timeline import Fact, Timeline
from thorganby_cli.report.score_chart import scale_for, score_chart
from thorganby_cli.report.steps import Steps

TUTORIAL = RECORDS / "little-town" / "tutorial.jsonl"
UNUSUAL = [*RECORDS.glob("*/legal/waived-*.jsonl"), *RECORDS.glob("*/legal/variant-0[19].jsonl")]


def page_of(*lines):
    return run("report", "-", "-o", "-", stdin=record(*lines))


def words(html, within="body"):
    """The text of the body, or of the section with that id."""
    pattern = "<body>(.*)<footer>" if within == "body" else f'<section id="{within}">(.*?)</section>'
    return " ".join(unescape(re.sub("<[^>]*>", " ", re.search(pattern, html, re.S)[1])).split())


def test_a_piece_is_stored_once_with_its_steps():
    a, b, elsewhere = Fact("here", 1, "a", ""), Fact("here", 0, "b", ""), Fact("there", 0, "a", "")
    timeline = Timeline()
    for pieces in ([a, a], [a, b], [elsewhere], [a], [a]):
        timeline.add_step(pieces, [], afresh=False)
    appearances = [(clip.piece, clip.steps, clip.at_end) for clip in timeline.appearances("here")]
    assert appearances == [(b, "1", False), (a, "0-1 3-4", True)]


@pytest.mark.parametrize(
    ("game", "codes"), [("thorganby", {"overlap", "occupied"}), ("little-town", {"occupied"})]
)
def test_no_waiver_lets_a_move_replace_a_piece_that_is_drawn_only_once(game, codes):
    assert codes <= codes_of(game_named(game)).keys() - waivable(game_named(game)).keys()


def test_a_building_is_drawn_again_when_the_rules_rename_it():
    renamed = {"type": "rules", "set": {"buildings": {"farm": {"name": "Croft"}}}, "why": "a new name"}
    drawn = Steps(record(*ROUND_ONE, renamed), "-", secrets=True).timeline.appearances("home 0")
    farms = [(each.piece.title, each.steps) for each in drawn if each.piece.macro == "building"][1:]
    assert farms == [("Farm", "1-7"), ("Croft", "8")]


def test_a_tile_is_drawn_until_a_position_replaces_it():
    field = {"terrain": "field", "at": ["M13", "N13", "M14", "N14"]}
    data = record(*ROUND_ONE, adjust("Ann", logs=1), {"type": "position", "common": {"terrain": [field]}})
    drawn = Steps(data, "-", secrets=True).timeline.appearances("common")
    assert [(each.piece.terrain, each.steps) for each in drawn] == [("forest", "3-8"), ("field", "9")]


@pytest.mark.parametrize(
    ("names", "tags"),
    [
        (["ann", "Bo"], ["A", "B"]),
        (["Mark", "Maria", "Ann", "Bo"], ["Mk", "Mi", "A", "B"]),
        (["Ann", "Anna", "Al"], ["An", "Aa", "Al"]),
        (["Ann Lee", "Ann Ray"], ["AL", "AR"]),
        (["P1", "P2", "P"], ["P1", "P2", "P3"]),
        (["E\u0301va", "?"], ["\u00c9", "?"]),
    ],
)
def test_a_tag_suggests_its_player_and_no_other(names, tags):
    assert tags_for(names) == tags


@pytest.mark.parametrize(
    ("values", "ticks"),
    [([26], [0, 10, 20, 30]), ([-3, 2], [-4, -2, 0, 2]), ([0], [0, 0.5, 1]), ([-1], [-1, -0.5, 0])],
)
def test_a_scale_holds_zero_and_every_value(values, ticks):
    assert scale_for(values, parts=3).ticks == ticks


def test_the_score_chart_follows_the_scores_and_keeps_level_players_apart():
    chart = score_chart([[0, 0], [6, 3], [6, 3], [6, 3], [6, 6]], rounds=[0, 1, 1, 2, 2], tallied={})
    first, second = chart.series
    assert first.lines[0] == [(0, chart.height), (25, 0), (100, 0)]
    assert second.lines[0][1:] == [(25, chart.height / 2), (75, chart.height / 2), (100, 0)]
    assert second.tag_at - first.tag_at >= 20
    assert chart.by_round == {0: [0, 0], 1: [6, 3], 2: [6, 6]}


@pytest.mark.parametrize("path", sorted(UNUSUAL), ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_unusual_games_have_the_referees_scores_and_every_warning(path):
    made, verdict = run("report", path, "-o", "-"), run("score", path, "--json").json
    assert made.status == 0
    assert f"total {' '.join(str(p['total']) for p in verdict['players'])} rank" in words(
        made.stdout, "score"
    )
    assert all(found["message"] in words(made.stdout, "remarks") for found in verdict["diagnostics"])


def test_a_whole_game_makes_a_small_page_that_names_no_folder():
    html = run("report", WHOLE_GAME, "-o", "-").stdout
    assert html.isascii()
    assert len(html) < 280_000
    assert WHOLE_GAME.name in html
    assert str(WHOLE_GAME.parent) not in html


def test_every_waiver_correction_and_note_is_listed():
    html = page_of(
        HEADER | {"note": "first evening"},
        *SETUP[1:],
        forest("Ann", "A1", "B1", "A2", "B2") | {"void": "misheard"},
        forest("Bo", "M13", "N13", "M14", "N14") | {"allow": ["out-of-turn"], "note": "Ann was out"},
        {"type": "note", "text": "tea"},
        adjust("Ann", logs=1),
        {"type": "stop", "why": "late"},
    ).stdout
    remarks = words(html, "remarks")
    assert re.findall(r"(\w+) line (\d)", remarks) == [
        ("Note", "1"),
        ("Correction", "4"),
        ("Allowed", "5"),
        ("Note", "5"),
        ("Note", "6"),
        ("Adjustment", "7"),
        ("Stopped", "8"),
    ]
    for text in (
        "first evening",
        "misheard",
        "Was: Ann lays forest on common A1 B1 A2 B2",
        "out-of-turn",
        "Ann was out",
        "tea",
        "a recount",
        "late",
    ):
        assert text in remarks


def test_a_remark_says_what_was_corrected_and_which_rule_changed(saved):
    change = {"type": "rules", "set": {"coins_per_vp": 2}, "why": "too few points"}
    path = saved(
        TOWN | {"board": "B", "void": "wrong side"}, *TOWN_OPENING, change | {"void": "early"}, change
    )
    assert run("fix", path, "--line", 6, "--with", "bo place b3", "--why", "misread").status == 0
    remarks = words(run("report", path, "-o", "-").stdout, "remarks")
    assert "misread Was: Bo places a worker on B2 Now: Bo places a worker on B3" in remarks
    assert 'wrong side Was: board = "B" Now: board = "A"' in remarks
    assert "early Was: rules: coins_per_vp = 2" in remarks
    assert "from here on, coins_per_vp = 2" in remarks


@pytest.mark.parametrize("kind", ["game", "rules", "note"])
def test_a_struck_out_line_that_cannot_be_read_is_quoted(kind):
    struck = f'{{"type":"{kind}","void":"garbled","why":"\\ud800","text":"\\ud800"}}'
    assert f"Was: {struck}" in words(page_of(struck, *SETUP).stdout, "remarks")


@pytest.mark.parametrize(
    ("bread", "ending"),
    [(1, "on a tie-break: Ann and Bo are level on 10; Ann has more advanced"), (0, "share")],
)
def test_the_headline_says_that_a_tie_break_decided(bread, ending):
    def totals(*lines):
        return [p["total"] for p in run("score", "-", "--json", stdin=record(*lines)).json["players"]]

    lines = [*SETUP, adjust("Ann", bread=bread)]
    lines += [adjust(name, vp=10 - total) for name, total in zip(("Ann", "Bo"), totals(*lines), strict=True)]
    headline = re.search('class="outcome">(.*)', page_of(*lines, {"type": "stop"}).stdout)[1]
    assert ending in headline
    assert ("tie-break" in headline) == bool(bread)


@pytest.mark.parametrize(
    ("lines", "marks"),
    [
        (SETUP, []),
        (["# A generated game, not a real playtest.", *SETUP], []),
        ([TOWN | {"meta": {"generated": {"seed": 1}}}], ["Not a real playtest"]),
        ([*SETUP, adjust("Ann", logs=1)], ["Irregular"]),
        ([HEADER | {"rules": {"carts": {"capacity": 9}}}], ["carts.capacity = 9"]),
    ],
)
def test_a_game_to_be_wary_of_is_marked(lines, marks):
    text = words(page_of(*lines).stdout)
    assert [
        mark for mark in ("Not a real playtest", "Irregular", "carts.capacity = 9") if mark in text
    ] == marks
    assert "The game is unfinished" in text
    assert "Final score" not in text


def test_a_record_with_an_error_is_shown_up_to_it():
    made = page_of(
        *TOWN_OPENING, {"type": "place", "player": "Ann", "at": "B5"}, {"type": "note", "text": "tea"}
    )
    text = words(made.stdout)
    assert made.status == 1
    assert "error[occupied]" in made.stderr
    assert "Line 6 has an error. This is the game before that line. occupied:" in text
    assert "Bo places a worker on B2" in text
    assert "tea" not in words(made.stdout, "remarks")


def test_a_long_name_on_a_piece_is_cut_but_a_count_is_not():
    assert re.fullmatch(r"<text .*>Watchm\w*\.</text>", svg.text("Watchmaking Workshop", 0, 92, 22))
    assert ">MW 120</text>" in svg.text("MW 120", 0, 42, 22, is_tag=True)


def test_hexes_far_apart_are_drawn_near_enough_to_see():
    far = forest("Bo", "9000,9000", "9001,9000", "9000,9001", "9001,9001") | {"terrain": "field"}
    made = page_of(*ROUND_ONE, far | {"allow": ["must-touch"]})
    assert made.status == 0
    assert float(re.search(r'aria-label="The common area"[^>]* width="([\d.]+)"', made.stdout)[1]) < 1000
    assert "9001,9001</text>" in made.stdout


@pytest.mark.parametrize(("paths", "status"), [(["game.jsonl"], 1), (["no.jsonl"], 2), (["no", "nor"], 2)])
def test_with_nothing_to_show_no_page_is_written(saved, paths, status):
    saved("not a record")
    made = run("report", *paths, "-o", "page.html")
    assert (made.status, made.stdout) == (status, "")
    assert "thorganby: error:" in made.stderr
    assert not Path("page.html").exists()


@pytest.mark.parametrize("name", ["game.jsonl", "game.txt"])
def test_a_record_is_never_overwritten(saved, name):
    made = run("report", saved(*SETUP, name=name), "-o", name)
    assert made.status == 2
    assert Path(name).read_bytes() == record(*SETUP)


def test_an_earlier_page_is_replaced(saved):
    for lines in (SETUP, TOWN_OPENING):
        assert run("report", saved(*lines), "-o", "page.html").stdout.startswith("Wrote page.html.")
    assert "Little Town" in words(Path("page.html").read_text())


def test_a_folder_is_charted_with_an_account_of_every_record(saved):
    saved(*TUTORIAL.read_text().splitlines(), name="evening/whole.jsonl")
    saved(*SETUP, name="evening/begun.jsonl")
    saved(HEADER, {"type": "produce"}, name="evening/wrong.jsonl")
    made = run("report", "evening", "-o", "-")
    text = words(made.stdout)
    assert made.status == 1
    assert "3 records: 0 regular playtests, 3 set apart" in text
    assert "wrong.jsonl: wrong-phase at line 2" in text
    assert "begun.jsonl: in round 1" in text
    assert "not playtests" in text
    assert "Too few games" in text
    assert "seat 2 100%" in text  # Bo won the one game, which gives no interval
    assert 'y2="50%"' not in made.stdout
    assert text.index("Too few games") < text.index("Bo won with 12")  # findings come first
    assert made.stdout.count('href="#replay-') == 3


def test_a_folder_with_no_finished_game_says_so(saved):
    saved(*SETUP)
    assert "There is no finished game" in words(run("report", ".", "-o", "-").stdout)


def test_a_game_has_its_minutes_its_feedback_and_its_exclusion():
    timed = [line | {"time": f"19:{4 * n:02}"} for n, line in enumerate(SETUP)]
    note = {"type": "note", "text": "Too slow", "player": "Bo", "rating": 2, "tags": ["pace"]}
    html = page_of(*timed, note, {"type": "exclude", "why": "a misread rule"}).stdout
    assert "8 min in all, without long pauses. Round Minutes setup 8.0" in words(html, "course")
    assert "Too slow Bo, rated 2, pace" in words(html, "remarks")
    assert "Excluded from the statistics: a misread rule" in words(html)
