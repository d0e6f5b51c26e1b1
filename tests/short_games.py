"""Made-up games, short enough for their statistics to be worked out by hand."""

from tests.helpers import record
from tests.openings import HEADER, SHARED_SHED, TOWN_OPENING, plan
from thorganby_cli.stats.copies import copies_among
from thorganby_cli.stats.playtests import Playtests, examine

END = [{"type": "produce"}, {"type": "end-round"}]
ERA = {"terrain": {"forest": 1}, "buildings": {"logging-shed": 1, "smithy": 1}}

VILLAGE = [
    HEADER | {"rules": {"eras": [ERA], "final_rounds": "one"}},
    # Round 1: Ann's farm makes 2 grain, and Bo's is idle. Round 2: a log each on M13; Ann loads hers.
    *SHARED_SHED[1:],
    {"type": "end-round"},
    # Round 3: Ann fills the shed, for 2 more logs on M13, and Bo's settlers are lost.
    {"type": "discard-tile", "player": "Ann", "tile": "smithy"},
    plan("Ann", M13=2),
    plan("Bo", M13=2),
    {"type": "produce"},
    {"type": "cart", "player": "Ann", "to": "home"},
    {"type": "end-round"},
    # Round 4: Bo's own shed makes 2 logs. Both have 2 points, for buildings, and share the win.
    plan("Ann"),
    plan("Bo", **{"home:D4": 2}),
    *END,
]

# Grass from which Bo's last worker reaches no building.
FAR_SQUARES = [f"{column}{row}" for row in (2, 3, 4) for column in "BCDEFGH"] + ["A2", "I2", "I3", "A5"]


def town(last=None, rules=None, **header):
    """One round. Ann builds a Gold Mine (4) and cannot feed her 2 workers (-6); Bo wins with 1, for coins.

    Bo's last worker uses the Gold Mine, unless it goes to the square `last`.
    """
    rules = {"rounds": 1, "setup": {"2": {"workers": 2}}, **(rules or {})}
    return [
        TOWN_OPENING[0] | {"rules": rules, **header},
        *TOWN_OPENING[1:4],
        {"type": "place", "player": "Bo", **({"at": last} if last else {"at": "H6", "use": ["G6"]})},
        {"type": "feed", "player": "Ann"},
        {"type": "feed", "player": "Bo", "pay": {"fish": 2}},
    ]


def towns(count, **options):
    return [town(square, **options) for square in FAR_SQUARES[:count]]


def playtests(*games, pool=False):
    """The games' files are called 1, 2 and so on."""
    examined = [
        examine(game if isinstance(game, bytes) else record(*game), str(number))
        for number, game in enumerate(games, 1)
    ]
    found = Playtests(
        pool, copies_among({each.file: each.fingerprint for each in examined if each.fingerprint})
    )
    for each in examined:
        found.add(each)
    return found


def figures(group):
    return {(f.measure, f.subject): f for section in group.sections for f in section.figures}
