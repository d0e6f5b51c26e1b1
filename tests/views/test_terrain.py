"""A terrain looks the same however the rules spell it."""

import re
from pathlib import Path

import pytest

from tests.helpers import record, run
from tests.openings import HEADER, SETUP
from thorganby_cli.games.thorganby.views.terrain import tints

USUAL = ["forest", "field", "mountain"]


pytestmark = pytest.mark.usefixtures("empty_folder")


def shown(command, terrains):
    lines = record(HEADER | {"rules": {"terrains": terrains}}, *SETUP[1:])
    target = [] if command == "state" else ["-o", "page.html"]
    done = run(command, "-", *target, stdin=lines)
    assert done.status == 0, done.stderr
    return Path("page.html").read_text() if target else done.stdout


@pytest.mark.parametrize(
    "terrains", [["Forest", "FIELD", "Mountain"], ["\uff46orest", " field", "moun\u00adtain"]]
)
@pytest.mark.parametrize(
    ("command", "looks"),
    [("sheets", r'fill:#\w+"/>\s*<path d="[^"]+"'), ("report", r'href="#hex" fill="#\w+"')],
)
def test_any_spelling_has_the_usual_colour_and_sign(command, looks, terrains):
    usual = re.findall(looks, shown(command, USUAL))
    assert len(set(usual)) > 1
    assert re.findall(looks, shown(command, terrains)) == usual


def test_a_text_drawing_differs_only_in_the_spelling():
    drawing = shown("state", ["Forest", "FIELD", "Mountain"])
    assert "Forest" in drawing
    assert drawing.lower().splitlines()[1:] == shown("state", USUAL).lower().splitlines()[1:]


def test_many_terrains_have_a_colour_each():
    colours = tints([*USUAL, *(f"land {number}" for number in range(30)), "LAND_7"])
    assert len(set(colours.values())) == 33
    assert colours["LAND_7"] == colours["land 7"]


@pytest.mark.parametrize("command", ["sheets", "report"])
def test_a_terrain_has_the_colour_that_the_rules_give_it(command):
    lines = record(
        HEADER | {"rules": {"terrain_colours": {"Forest": "Sandy Brown", "field": "#AbC"}}}, *SETUP[1:]
    )
    assert run(command, "-", "-o", "page.html", stdin=lines).status == 0
    page = Path("page.html").read_text()
    assert [colour in page for colour in ("#f4a460", "#aabbcc", tints(USUAL)["forest"])] == [
        True,
        True,
        False,
    ]
