"""Thorganby's printed rules and pieces follow the rules in force."""

import re
from collections import Counter
from functools import cache

import pytest

from tests.helpers import record, run
from tests.views.printed_sheets import EVERY_IDEA, HEADER, Parsed, drawings, pages, tiles


def sheets_for(rules):
    done = run("sheets", "-", stdin=record(HEADER | {"rules": rules}))
    assert (done.status, done.stderr) == (0, "")
    return done.stdout


@cache
def sheets(with_ideas):
    return sheets_for(EVERY_IDEA if with_ideas else {})


def text_of(html, title):
    return Parsed(pages(html, title)[0].replace("</td>", "|")).text


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("How to play", "No forest may share a side with mountain"),
        ("How to play", "at least 1 side with that terrain"),
        ("How to play", "in the common area, store at once: 2 Logs for forest"),
        ("How to play", "may once redirect"),
        ("How to play", "divide each good"),
        ("How to play", "no tile on offer can be placed and paid for"),
        ("How to play", "Seat 1 scores 2 VP at the end. Seat 2 also stores 1 Ore."),
        ("How to play", "each later one 2 Logs more"),
        ("How to play", "A larger one needs"),
        ("How to play", "is never worked"),
        ("How to play", "adds those spaces"),
        ("How to play", "Every player may claim each card once"),
        ("Player aid", "house 3|5 Logs and 1 Grain|"),
        ("Player aid", "Tools (5 VP each)"),
        ("Home of", "Starting buildings: Logging Shed, Farm, Mill. Starting goods: 3 Flour."),
        ("Goods", "Tools ●●● 5 VP"),
        ("Plans of", "To redirect"),
    ],
)
def test_an_idea_is_printed_only_under_rules_that_use_it(title, said):
    assert said in text_of(sheets(True), title)
    assert said not in text_of(sheets(False), title)


def test_building_tiles_show_their_size_cost_storage_and_whole_recipe():
    faces = {tile[0]: " ".join(tile) for tile in tiles(sheets(True), "Building tiles")}
    assert re.search("costs 2 Ore.*hex 2 of 3.*hex 3 of 3", faces["Smithy"])
    assert "no settlers +4 storage mountain" in faces["Smelter"]
    assert "2 settlers 2 Grain → 6 Flour" in faces["Mill"]
    hexes = Counter(len(tile.findall("polygon")) for tile in drawings(*pages(sheets(True), "Building tiles")))
    assert hexes == {3: 1, 1: 15 + 2 * 3}


def test_a_boards_own_starting_buildings_are_printed():
    start = Counter(tile[0] for tile in tiles(sheets(True), "Building tiles") if tile[-1] == "start")
    assert start == {"Logging Shed": 2, "Farm": 2, "Mill": 2}


def test_each_tile_that_adds_storage_has_a_strip_of_spaces():
    (page,) = pages(sheets(True), "Players")
    assert page.count('<span class="token"></span>') == 2 * 4  # the eras have two smelters


def test_each_player_gets_a_card_that_each_may_claim():
    cards = text_of(sheets(True), "Objective cards")
    assert cards.count("baker Have at least 2 houses. 4 VP") == cards.count("bard Sing") == 2
    assert not pages(sheets(False), "Objective cards")


@pytest.mark.parametrize("with_ideas", [False, True])
def test_the_worked_round_adds_up(with_ideas):
    """What its sentences say was made and spent is the difference between its two tables."""
    (page,) = pages(sheets(True) if with_ideas else run("sheets").stdout, "A worked round")
    before, after = re.findall(r"<table.*?</table>", page, re.DOTALL)
    story = Parsed(page.partition(before)[2].partition(after)[0]).text

    def goods(text):
        found = re.findall(r"\b(\d+) (Log|Grain|Ore|Plank|Flour|Metal Ingot|Furniture|Bread|Tool)", text)
        return Counter(good for count, good in found for _ in range(int(count)))

    made = goods(" ".join(re.findall(r"(?:stores|gets) [^.]*(?<!from the cart)\.", story)))
    spent = goods(" ".join(re.findall(r"(?:pays|discards) \d[^.]*", story)))
    assert made
    assert spent
    assert goods(before) + made == goods(after) + spent


def test_the_first_evening_has_a_worked_round_with_a_shared_building():
    assert "'s share of the common" in text_of(run("sheets", "--edition", "0.1-b").stdout, "A worked round")


def test_rules_that_bots_cannot_play_have_no_worked_round_and_say_why():
    html = sheets_for({"starting_buildings": {"min": 5, "max": 5}})
    assert not pages(html, "A worked round")
    assert "There is no worked round: the board standard has room for 4" in text_of(html, "For the designer")


def test_large_storage_has_a_page_of_its_own():
    assert not pages(sheets(False), "Storage of")
    (page, _) = pages(sheets_for({"storage": {"spaces": 30, "per_house": 6}}), "Storage of")
    assert page.count('<span class="token"></span>') == 30 + 7 * 6 + 4


def test_the_adjustable_numbers_and_a_buildings_text_are_printed():
    html = sheets_for(
        {
            "home_terrain_limit": 3,
            "house": {"settlers": 2},
            "goods": {"ore": {"space": 2}, "tools": {"space": 0}},
            "tie_break": ["buildings", "raw"],
            "buildings": {"smithy": {"text": "Clang <3"}},
        }
    )
    book, aid = (" ".join(text_of(html, title).split()) for title in ("How to play", "Player aid"))
    for said in (
        "up to 3 tiles of each terrain",
        "Each needs 2 settlers",
        "1 Ore takes 2 spaces and 1 Tool takes no space",
        "more buildings at home wins, and after that more raw goods in storage",
    ):
        assert said in book
    for said in ("Keep 2 back", "Ore (takes 2 spaces)", "buildings, then most raw goods", "Smithy: Clang <3"):
        assert said in aid
    assert "Clang <3" in text_of(html, "Building tiles")


@pytest.mark.parametrize(
    ("overfill", "said"), [("lose", "all of its settlers are lost"), ("trim", "the rest are lost")]
)
def test_the_aid_says_which_settlers_are_lost(overfill, said):
    assert said in text_of(sheets_for({"overfill": overfill}), "Player aid")


def test_the_setup_gives_each_seat_the_board_that_a_record_gives_it():
    book = text_of(run("sheets", "--edition", "0.1-b").stdout, "How to play")
    assert "woodland for seat 1, meadow for seat 2, upland for seat 3, valley for seat 4." in book
    header = HEADER | {"edition": "0.1-b", "boards": {"Ann": "valley"}}
    book = text_of(run("sheets", "-", stdin=record(header)).stdout, "How to play")
    assert "from seat 1: Ann, Bo." in book
    assert "valley for seat 1, woodland for seat 2." in book


def test_the_setup_names_a_board_for_all_and_any_spare_one():
    book = text_of(
        run("sheets", "--edition", "0.1-a", "--set", 'boards.hills.mountain=["D4"]').stdout, "How to"
    )
    assert "Everyone plays on the board standard. If all agree, a player may take hills instead." in book


def test_the_setup_says_where_the_tent_is():
    assert 'marked "Tent"' in text_of(sheets(False), "How to play")
    assert "<b>Tent</b>" in pages(sheets(False), "Home of")[0]
