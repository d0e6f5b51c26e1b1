"""Rules to print, and ways to read the printed sheets."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

EVERY_IDEA = {
    "adjacency": {"never": [["forest", "mountain"]], "same": 1},
    "placement_bonus": {"common": {"forest": {"logs": 2}}},
    "redirect_lost": True,
    "share": "goods",
    "tile_choice": "pick",
    "seats": [{"vp": 2}, {"goods": {"ore": 1}}],
    "house": {"cost": {"logs": 1, "grain": 1}, "cost_step": {"logs": 2}},
    "goods": {"tools": {"vp": 5}},
    "board_setup": {"standard": {"buildings": ["logging-shed", "farm", "mill"], "goods": {"flour": 3}}},
    "buildings": {
        "smithy": {"size": 3, "cost": {"ore": 2}},
        "mill": {"batches": 1, "takes": {"grain": 2}, "makes": {"flour": 6}},
        "smelter": {"settlers": 0, "storage": 4},
    },
    "objective_claims": "each",
    "objectives": {"baker": {"vp": 4, "needs": {"houses": 2}}, "bard": {"vp": 1, "text": "Sing"}},
}

HEADER = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-a", "players": ["Ann", "Bo"]}


def pages(html, title):
    return [page for page in html.split("<section")[1:] if f"<h1>{title}" in page]


def drawings(page):
    return [ElementTree.fromstring(text) for text in re.findall(r"<svg.*?</svg>", page, re.DOTALL)]


def tiles(html, title):
    (page,) = pages(html, title)
    return [[text.text for text in drawing.iter("text")] for drawing in drawings(page)]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.pieces = set(), set(), []
        self.feed(html)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.pieces.append(data)
