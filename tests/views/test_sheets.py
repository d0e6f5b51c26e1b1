import re
from collections import Counter
from html import unescape
from math import dist
from pathlib import Path

import pytest

from tests.helpers import RECORDS, run, slashed
from tests.views.printed_sheets import HEADER, Parsed, drawings, pages, tiles
from thorganby_cli.render import svg

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.fixture(autouse=True)
def _short_sample_games(monkeypatch):
    """Here any round will do as the worked one, and the search for a good one takes half the time."""
    monkeypatch.setattr("thorganby_cli.games.thorganby.views.worked_round._MOST_LINES", 12)


def printed(*args):
    done = run("sheets", *args)
    assert done.status == 0, done.stderr
    return done.stdout


def with_rules(text, game="thorganby"):
    Path("mine.toml").write_text(f'game = "{game}"\n{text}', encoding="utf-8")
    done = run("sheets", "--rules", "mine.toml")
    assert done.status == 0, done.stderr
    return done


def labels(drawing):
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in drawing.iter("text")}


@pytest.mark.parametrize(("terrain_tiles", "across"), [(1, 2), (3, 2), (4, 3)])
def test_the_joined_mats_put_the_six_neighbours_around_m13(terrain_tiles, across):
    html = with_rules(f"eras = [{{ terrain = {{ forest = {terrain_tiles} }} }}]").stdout
    joined = {}
    for index, page in enumerate(pages(html, "Common area")):
        (mat,) = drawings(page)
        *_, width, height = map(float, mat.get("viewBox").split())
        left, top = index % across * width, index // across * height
        assert not joined.keys() & labels(mat).keys()
        joined |= {label: (left + x, top + y) for label, (x, y) in labels(mat).items()}
    near = {label for label, at in joined.items() if dist(at, joined["M13"]) == pytest.approx(28, abs=0.02)}
    assert near == {"M12", "N12", "L13", "N13", "L14", "M14"}
    assert joined["M14"][0] - joined["M13"][0] == pytest.approx(14)


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_drawings_are_at_true_size_and_fit_both_papers(game):
    found = drawings(printed("--game", game))
    assert found
    for drawing in found:
        *_, width, height = drawing.get("viewBox").split()
        assert (drawing.get("width"), drawing.get("height")) == (f"{width}mm", f"{height}mm")
        assert float(width) <= 210 - 20
        assert float(height) <= 279.4 - 20


def test_each_board_shows_its_layout_and_storage():
    boards = pages(printed("--edition", "0.1-a"), "Home of")
    assert len(boards) == 4
    (drawing,) = drawings(boards[0])
    at = labels(drawing)
    under = {
        label: text.text
        for text in drawing.iter("text")
        for label in at
        if text.text.islower() and dist(at[label], (float(text.get("x")), float(text.get("y")))) < 7
        if not label.islower()
    }
    assert under == {"D4": "forest", "E4": "forest", "D5": "field", "E5": "field"}
    assert boards[0].count('<span class="token"></span>') == 12 + 7 * 2 + 4


def test_every_tile_of_the_eras_and_every_starting_choice_is_printed():
    html = printed("--edition", "0.1-a")
    assert Counter(tile[0] for tile in tiles(html, "Terrain")) == {"forest": 2, "field": 2, "mountain": 4}
    buildings = tiles(html, "Building tiles")
    assert Counter(tile[-1] for tile in buildings) == {"era 1": 4, "era 2": 4, "era 3": 8, "start": 16}
    # The standard board has two hexes each of forest and field, and no mountain for a mine.
    assert Counter(tile[0] for tile in buildings if tile[-1] == "start") == {"Logging Shed": 8, "Farm": 8}


def test_a_spare_board_brings_its_starting_buildings():
    html = with_rules('boards.hills.mountain = ["D4"]').stdout
    assert [tile[-1] for tile in tiles(html, "Building tiles") if tile[0] == "Mine"].count("start") == 1


def test_listed_shapes_are_printed_and_never_flipped():
    html = with_rules('terrain_shapes = [["A1", "A2", "A3", "B3"]]').stdout
    drawing = drawings(*pages(html, "Terrain"))[0]
    centres = [(float(t.get("x")), float(t.get("y")) - 7) for t in drawing.iter("text") if t.text == "forest"]
    rows = [round(y / (28 * svg.ROW_STEP)) for _, y in centres]
    hexes = [(round(x / 28 - row / 2), row) for (x, _), row in zip(centres, rows, strict=True)]
    turns = []
    for _ in range(6):
        hexes = [(-row, column + row) for column, row in hexes]
        turns.append(sorted((column - min(hexes)[0], row - min(hexes)[1]) for column, row in hexes))
    assert [(0, 0), (0, 1), (0, 2), (1, 2)] in turns


def test_untracked_piles_get_a_sample_of_every_kind():
    html = with_rules("eras = []").stdout
    assert len(tiles(html, "Terrain")) == 3 * 3
    assert sum(tile[-1] == "supply" for tile in tiles(html, "Building tiles")) == 9 * 3
    assert len(pages(html, "Common area")) == 6


def version_on_every_hex(html):
    (version,) = set(re.findall(r"edition (.*?)</span></div></header>", unescape(html)))
    assert {tile.count(version) for tile in tiles(html, "Terrain")} == {4}
    assert {tile.count(version) for tile in tiles(html, "Building tiles")} == {1}
    return version


def test_every_tile_has_a_version_that_changes_only_with_the_values():
    usual = version_on_every_hex(printed("--edition", "0.1-a"))
    assert usual.startswith("0.1-a · ")
    changes = ["buildings.smithy.vp = 1", "buildings.smithy.vp = 2", "carts.speed = 2"]
    same, *others = (version_on_every_hex(with_rules(change).stdout) for change in changes)
    assert same == usual
    assert len({usual, *others}) == 3


def test_the_aid_lists_every_building():
    kinds = "".join(f"buildings.hut{number} = {{ cost = {{}}, vp = 1 }}\n" for number in range(130))
    assert "hut129" in with_rules(kinds, "little-town").stdout


def test_only_the_designers_pages_say_whose_numbers_are_whose():
    Path("theirs.toml").write_text('game = "thorganby"\nauthor = "Pat"\ncarts.capacity = 4')
    html = with_rules('extends = "theirs.toml"\nstorage.spaces = 9').stdout
    designers = pages(html, "For the designer")
    text = Parsed("".join(designers)).text
    assert "† ours, not the designer's. ‡ changed from the edition. * Pat's." in text
    for setting in ("spaces = 9‡", "per_house = 2†", "capacity = 4*", "full_storage = 3 ", '"lose"†'):
        assert setting in text
    others = "".join(page for page in html.split("<section")[1:] if page not in designers)
    assert not re.findall(r"†|‡|<sup|\bours\b|\bPat\b", unescape(others))


def test_a_record_gives_its_players_and_its_latest_rules(saved):
    html = printed(saved(HEADER, {"type": "rules", "why": "test", "set": {"carts": {"capacity": 5}}}))
    assert re.findall("<h1>Home of (.*?)<", html) == ["Ann", "Bo"]
    assert "A cart holds 5," in Parsed(html).text
    assert "".join(pages(html, "Plans of Bo")).count("<tr><td>") == 24 + 2


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*/legal/variant-*")), ids=lambda path: path.stem)
def test_every_variant_prints(path):
    assert pages(printed(path), "Player aid")


def test_little_town_has_labelled_boards_and_a_frame():
    html = printed("--game", "little-town", "--edition", "iello")
    first, _ = ([text.text for text in plan.iter("text")] for plan in drawings(html))
    assert first[first.index("F1") + 1] == "lake"
    assert first[-2:] == ["I6", "forest"]
    assert re.findall("<big>(.)</big>", html) == [*"ABCDEFGHI" * 2, *"123456" * 2]
    assert "The start marker passes†" in Parsed(html).text
    assert "at the end is still empty†" in Parsed(html).text


def test_little_towns_aid_follows_the_keys_for_goals_and_the_watchtower():
    keys = 'goal_timing = "when-declared"\ngoal_swaps = false\nwatchtower_counts_workers = false'
    text = Parsed(with_rules(keys, "little-town").stdout).text
    for said in ("while you meet it", "Goals are never swapped‡", "at the end is not empty‡"):
        assert said in text


@pytest.mark.parametrize(("game", "setup"), [("thorganby", ["Board"]), ("little-town", ["Board", "Market"])])
def test_the_scoresheet_has_the_labels_and_columns_of_an_import(game, setup):
    sheet = run("sheets", "--game", game).stdout.rpartition("<section")[2]
    assert re.findall(r"<b>(\w+):</b>", sheet) == ["Game", "Players", "Edition", "Date", *setup]
    assert re.findall(r"<th>(\w+)</th>", sheet) == ["round", "player", "entry"] * 2
    assert sheet.count("<td>") == 3 * 48


def test_huge_values_are_capped_and_said():
    done = with_rules(
        """
        players = { max = 26 }
        settlers = { tent = 1000000, max = 1000000 }
        carts = { count = 100, capacity = 1000000 }
        house = { max = 1000000 }
        storage = { spaces = 1000000, per_house = 1000000 }
        boards.far = { forest = ["-1000000,-1000000", "1000000,1000000"] }
        eras = [{ terrain = { forest = 1000000, field = 1 }, buildings = { farm = 1000000 } }]
        """
    )
    assert len(done.stdout) < 1_000_000
    for said in (
        "only 52 of the 1000000 storage spaces",
        "only 24 of the 1000001 terrain tiles",
        'only 1 of the 2 terrain hexes of the board "far"',
    ):
        assert said in done.stderr
        assert said in Parsed(done.stdout).text
    assert "field" in [tile[0] for tile in tiles(done.stdout, "Terrain")]


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (4, 3), (3, 6), (9, 2), (6, 10)])
def test_a_large_layout_gets_the_pages_it_needs(columns, rows):
    hexes = [f"{'ABCDEFGHI'[column]}{row + 1}" for column in range(columns) for row in range(rows)]
    done = with_rules(f"players.max = 2\nboards.big.forest = {hexes}")
    big = [page for page in pages(done.stdout, "Home of") if "<b>big</b>" in page]
    assert {label for page in big for label in labels(*drawings(page))} >= set(hexes)
    assert not done.stderr


def test_the_largest_little_town_board_is_whole():
    html = with_rules(f"boards.A = {['.' * 26] * 99}", "little-town").stdout
    assert sum(len(list(plan.iter("rect"))) for plan in drawings(html)) == 26 * 99 + 9 * 6
    assert ">Z99<" in html


def test_rules_with_no_components_print():
    assert pages(with_rules('edition = "0.1-blank"\nhouse.cost = {}').stdout, "Home of")


def test_a_users_text_stays_text_and_nothing_is_fetched():
    name = "<script>é & </svg>"
    html = with_rules(f'name = "{name}\\u001b"\nbuildings.farm.name = "{name}"').stdout
    page = Parsed(html)
    assert f"{name}\\x1b" in page.text
    assert name in [tile[0] for tile in tiles(html, "Building tiles")]
    assert "script" not in page.tags
    assert not page.attributes & {"src", "href"}
    assert html.isascii()


def test_a_file_gets_the_same_page_and_can_be_remade():
    assert "size: a4" in printed("--paper", "A4")
    for paper in ("a4", "letter"):
        assert "Wrote out.html" in printed("--paper", paper, "-o", "out.html")
        assert Path("out.html").read_text() == printed("--paper", paper)


@pytest.mark.parametrize("name", ["game.jsonl", "game.html"])
def test_a_record_is_never_overwritten(saved, name):
    before = Path(saved(HEADER, name=name)).read_bytes()
    done = run("sheets", name, "-o", name)
    assert (done.status, Path(name).read_bytes()) == (2, before)
    assert "will not" in done.stderr


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        (["game.jsonl"], 1, "game.jsonl:2"),
        (["game.jsonl", "--game", "thorganby"], 2, "leave out --game"),
        (["mine.toml"], 2, "--rules mine.toml"),
        (["--rules", "mine.toml"], 2, "mine.toml:2"),
        (["--paper", "a3"], 2, "a4"),
        (["--edition", "0.1-blank"], 2, "--rules"),
        (["-o", "nowhere/out.html"], 2, "cannot write nowhere/out.html"),
    ],
)
def test_refusals(saved, args, status, said):
    saved(HEADER, {"type": "produce"})
    Path("mine.toml").write_text('game = "thorganby"\ntouch_sides = -1\n')
    done = run("sheets", *args)
    assert (done.status, done.stdout) == (status, "")
    assert said in slashed(done.stderr)


def test_an_outline_leaves_out_shared_sides():
    assert svg.outline([(0, 0), (1, 0), (0, 1), (1, 1)], 10).count("M") == 4 * 6 - 5 * 2
    assert "M5,-2.89 5,2.89" in svg.outline([(0, 0)], 10)
    assert "M5,-2.89 5,2.89" not in svg.outline([(0, 0), (1, 0)], 10)
