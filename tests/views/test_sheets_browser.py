"""The sheets as Chromium lays them out for print."""

import json
import re
from pathlib import Path

import pytest

from tests.helpers import record, run
from tests.views.printed_sheets import EVERY_IDEA

PIXELS_IN_A_MM = 96 / 25.4
HEADER = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-a", "players": ["Ann", "Bo"]}
WORD = "Donaudampfschifffahrtsgesellschaft"
NAME = "The Worshipful Company of Blacksmiths and Farriers of Thorganby"
TERRAINS = [
    "forest",
    "field",
    "mountain",
    "windswept coastal salt marsh",
    "Überschwemmungsgebiet",
    "WWMMWWMM",
]
GOODS = ["stained-glass-windows", "Weihnachtsgebäck", "barrels of pickled herring"]
MANY = [f"good{number}" for number in range(40)]

# Words that take two lines, text that leaves its page, hex, token or cell, and text that covers other text.
FAULTS = r"""() => {
  const faults = [], range = document.createRange();
  const within = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 2 && a.bottom < b.bottom + 2;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; node = texts.nextNode();) {
    if (!node.data.trim()) continue;
    const around = ["svg", ".token", "td, th", ".columns > div", "section"].map(
      selector => [selector, node.parentElement.closest(selector)?.getBoundingClientRect()]);
    for (const word of node.data.matchAll(/[\p{sc=Latin}\p{sc=Cyrillic}\d]+/gu)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const parts = range.getClientRects();
      if (parts.length > 1) faults.push(`broken: ${word[0]}`);
      for (const [selector, box] of around)
        if (box && parts.length && !within(parts[0], box)) faults.push(`outside ${selector}: ${word[0]}`);
    }
  }
  for (const tile of document.querySelectorAll(".tiles svg")) {
    const hexes = [...tile.querySelectorAll("polygon")];
    const boxes = [...tile.querySelectorAll("text, rect")].map(part => {
      const {x, y, width, height} = part.getBBox(), size = part.getAttribute("font-size");
      const baseline = +part.getAttribute("y");
      const [top, bottom] = size ? [baseline - .75 * size, baseline + .2 * size] : [y, y + height];
      return {name: part.textContent, left: x, right: x + width, top, bottom};
    });
    for (const a of boxes) {
      const corners = [a.left, a.right].flatMap(x => [a.top, a.bottom].map(y => new DOMPoint(x, y)));
      if (!hexes.some(hex => corners.every(at => hex.isPointInFill(at))))
        faults.push(`off its hex: ${a.name}`);
      const meets = b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (boxes.some(b => a !== b && meets(b))) faults.push(`covered: ${a.name}`);
    }
  }
  return [...new Set(faults)];
}"""


@pytest.fixture(scope="module")
def laid_out(browser):
    """The page for a header with these fields. Nothing on it may be cut, broken or covered."""
    page = browser.new_page(offline=True, viewport={"width": 800, "height": 1000})
    page.emulate_media(media="print")

    def lay_out(**fields):
        done = run("sheets", "-", stdin=record(HEADER | fields))
        assert done.status == 0, done.stderr
        page.set_content(done.stdout)
        assert page.evaluate(FAULTS) == []
        return page, done.stderr

    yield lay_out
    page.close()


def section(page, title):
    return page.locator("section", has=page.locator("h1", has_text=title)).first


def words(element):
    return " ".join(element.text_content().split())


def last_of_era_3(page):
    """The Smithy's tile."""
    return section(page, "Building tiles").locator("svg", has_text="era 3").last


def smithy(**values):
    return {"buildings": {"smithy": values}}


def test_a_building_on_three_terrains_shows_them_and_its_points(laid_out):
    page, warnings = laid_out(rules=smithy(terrain=["mountain", "forest", "field"]))
    assert "1 Metal Ingot + 1 Log → 1 Tool mountain / forest / field · 1 VP" in words(last_of_era_3(page))
    assert not warnings


def test_every_idea_fits_its_piece(laid_out):
    page, warnings = laid_out(rules=EVERY_IDEA)
    assert "costs 2 Ore" in words(last_of_era_3(page))
    assert not warnings


def test_a_long_name_and_recipe_are_whole_and_legible(laid_out):
    takes = {"ingots": 2, "logs": 3, "planks": 2, "flour": 2}
    page, warnings = laid_out(rules=smithy(name=NAME, takes=takes, makes={"tools": 2, "furniture": 1}))
    tile = last_of_era_3(page)
    for phrase in (NAME, "2 Metal Ingots", "3 Logs", "2 Planks", "2 Flour", "2 Tools", "1 Furniture", "1 VP"):
        assert phrase in words(tile)
    assert min(float(text.get_attribute("font-size")) for text in tile.locator("text").all()) >= 1.8
    assert NAME in words(section(page, "Player aid"))
    assert not warnings


@pytest.mark.parametrize("name", [WORD, "W" * 150, "Большая шёлкопрядильная мануфактура", "大きな鍛冶屋" * 6])
def test_long_words_are_whole_everywhere(laid_out, name):
    terrains, goods = [*TERRAINS, name], [*GOODS, name]
    recipe = dict.fromkeys(goods, 1000000)
    rules = smithy(name=name, terrain=terrains, takes=recipe, makes=recipe, vp=-1000000) | {
        "name": f"{NAME} {name}",
        "terrains": terrains,
        "goods": {good: {"tier": "advanced"} for good in goods},
        "house": {"cost": recipe},
        "starting_goods": recipe,
        "boards": {name: {name: [f"{column}3" for column in "ABCDEFGHIJ"]}},
        "eras": [{"terrain": dict.fromkeys(terrains, 1), "buildings": {"smithy": 1}}],
    }
    page, warnings = laid_out(rules=rules, boards={"Ann": name})
    # The aid has it 4 times in the Smithy's row, once among the goods, and in the cost of 7 houses.
    for title, times in [
        ("Building tiles", 4),
        ("Terrain tiles", 4),
        ("Player aid", 5 + 7),
        ("Goods", 13 + 78),
    ]:
        shown = words(section(page, title)).replace(" ", "")
        assert shown.count(name.replace(" ", "")) == times + 1  # and once in the heading
    assert "smaller than 5 points" in warnings
    assert "smaller than 5 points" in words(page.locator(".notice"))


def test_long_lists_are_whole(laid_out):
    goods = {good: {"tier": "raw"} for good in MANY}
    rules = smithy(terrain=MANY, takes=dict.fromkeys(MANY, 2)) | {"goods": goods}
    page, _ = laid_out(rules=rules | {"terrains": TERRAINS + MANY})
    row = section(page, "Player aid").locator("tr", has_text="Smithy")
    for place in (row, last_of_era_3(page)):
        assert sorted(re.findall(r"good\d+", place.inner_html())) == sorted(MANY * 2)


def test_a_players_long_name_is_whole(laid_out):
    name = "Wolfeschlegelsteinhausen-Bergerdorff Sr"
    page, _ = laid_out(players=[name, "Bo"])
    assert {f"Home of {name}", f"Plans of {name}"} < set(page.locator("h1").all_inner_texts())


def test_little_towns_text_is_whole(laid_out):
    goal = f"{NAME} and {WORD * 3}. " * 4 + "The end."
    dear = dict.fromkeys(["wood", "stone", "fish", "wheat"], 1000000)
    rules = {
        "name": NAME * 3,
        "buildings": {WORD * 2: {"cost": dear, "vp": 1, "takes": dear, "makes": dear}},
        "goals": {WORD * 2: {"vp": 1, "text": goal}},
        "boards": {WORD * 3: ["fml" + "." * 23] * 12},
    }
    page, _ = laid_out(
        game="little-town", edition="standard", rules=rules, board=WORD * 3, market="first-game"
    )
    for text in (goal, NAME * 3, f"Board {WORD * 3}"):
        assert text in words(page.locator("body"))
    assert WORD * 2 in words(section(page, "Player aid"))


@pytest.mark.parametrize(
    ("rules", "most"),
    [
        ({}, 15),  # §10: at most 15 settlers, for 3 starting buildings and 16 tiles
        ({"settlers": {"tent": 40, "max": 40}}, 3 + 16),
        ({"settlers": {"tent": 40, "max": 40}, "eras": []}, 3 + 28),  # a building in each round of the sheet
        ({"settlers": {"tent": 40, "max": 40}, "eras": [{"buildings": {"farm": 50}}]}, 40),
    ],
    ids=json.dumps,
)
def test_every_round_has_room_to_write_the_longest_plan(laid_out, rules, most):
    page, _ = laid_out(rules=rules)
    rounds = page.locator("section", has_text="Plans of Ann").locator("tbody")
    boxes = rounds.evaluate_all(
        "all => all.map(one => [...one.querySelectorAll('td:empty')].map(td => td.getBoundingClientRect()))"
    )
    assert len(boxes) >= 24  # a group of lines for each round
    assert min(map(len, boxes)) >= 2 * most
    assert min(min(box["width"], box["height"]) for box in boxes[0]) > 7 * PIXELS_IN_A_MM


@pytest.mark.parametrize(
    ("header", "building"),
    [
        ({}, "farm"),
        ({"game": "little-town", "edition": "standard", "market": "first-game", "board": "A"}, "bar"),
    ],
)
def test_the_most_custom_rules_and_long_ones_are_whole(laid_out, header, building):
    rule = {"text": "Score a point.", "when": "end", "gain": {"vp": f"owns('{building}')"}}
    custom = {f"rule{number}": rule for number in range(199)}
    long = f"{NAME} and {WORD * 3}. " * 60 + "The end."
    page, _ = laid_out(**header, rules={"custom": custom | {"long": rule | {"name": WORD * 3, "text": long}}})
    aid = words(section(page, "Player aid"))
    assert aid.count("Score a point.") == 199
    assert long in aid


@pytest.fixture(scope="module")
def with_long_names(browser):
    page = browser.new_page(offline=True)
    page.emulate_media(media="print")
    page.set_content(run("sheets", "--rules", Path(__file__).with_name("long-names.toml")).stdout)
    yield page
    page.close()


def test_long_names_are_whole_and_no_smaller_than_5_points(with_long_names):
    assert with_long_names.evaluate(FAULTS) == []
    sizes = with_long_names.locator("svg text").evaluate_all(
        "all => all.map(t => +t.getAttribute('font-size'))"
    )
    assert min(sizes) * 72 / 25.4 >= 5


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_printed_page_has_a_heading(with_long_names, paper):
    # A link can be found in a PDF without decoding it, so each heading is made into one.
    # A page that has any link has one list of annotations.
    with_long_names.locator("h1").evaluate_all(
        "all => all.forEach(h => h.innerHTML = '<a href=\"mailto:heading\">Heading</a>')"
    )
    pdf = with_long_names.pdf(format=paper)
    page_count = len(re.findall(rb"/Type /Page\b", pdf))
    assert page_count > with_long_names.locator("section").count()
    assert pdf.count(b"/Annots") == page_count


def test_single_pages_leave_room_on_letter_for_another_browsers_layout(with_long_names):
    singles = with_long_names.locator("section:has(.plan, .halves, > svg)")
    heights = singles.evaluate_all("all => all.map(one => one.getBoundingClientRect().height)")
    assert max(heights) / PIXELS_IN_A_MM < 279.4 - 20 - 5
