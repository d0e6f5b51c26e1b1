"""Made-up openings of each game."""

from tests.helpers import RECORDS

HEADER = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-a", "players": ["Ann", "Bo"]}
TOWN = HEADER | {"game": "little-town", "edition": "standard", "board": "A", "market": "first-game"}
WHOLE_GAME = RECORDS / "thorganby" / "legal" / "plain-01.jsonl"


def settle(player):
    """It gives 2 logs and 2 grain."""
    buildings = [{"building": "logging-shed", "at": "D4"}, {"building": "farm", "at": "D5"}]
    return {"type": "settle", "player": player, "buildings": buildings}


def adjust(player, **change):
    return {"type": "adjust", "player": player, "change": change, "why": "a recount"}


def plan(player, **send):
    return {"type": "plan", "player": player, "send": [{"to": to, "settlers": n} for to, n in send.items()]}


def forest(player, *hexes):
    return {"type": "terrain", "player": player, "terrain": "forest", "area": "common", "at": list(hexes)}


SETUP = [HEADER, settle("Ann"), settle("Bo")]
ROUND_ONE = [
    *SETUP,
    forest("Ann", "M13", "N13", "M14", "N14"),
    plan("Ann", farm=2),
    plan("Bo", farm=1),
    {"type": "produce"},
    {"type": "end-round"},
]
SHARED_SHED = [
    *ROUND_ONE,
    {"type": "build", "player": "Bo", "building": "logging-shed", "area": "common", "at": "M13"},
    plan("Ann", M13=1),
    plan("Bo", M13=1),
    {"type": "produce"},
    {"type": "cart", "player": "Ann", "to": "M13"},
    {"type": "load", "player": "Ann", "goods": {"logs": 1}},
]
TOWN_OPENING = [
    TOWN,
    {"type": "place", "player": "Ann", "at": "B5"},
    {"type": "place", "player": "Bo", "at": "F5"},
    {"type": "build", "player": "Ann", "building": "gold-mine", "at": "G6", "substitute": {"stone": 1}},
    {"type": "place", "player": "Bo", "at": "B2"},
]
