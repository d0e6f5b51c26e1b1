"""A position with every field in use comes back from `export --position`, also under other names."""

import json

import pytest

from tests.helpers import run
from tests.openings import HEADER, TOWN

VILLAGE = {
    "terrain": [{"terrain": "mountain", "at": ["A1", "B1", "A2", "B2"]}],
    "buildings": [{"building": "farm", "at": "D5"}, {"building": "farm", "at": "E5"}],
    "starting": ["farm"],
    "holds": {"ore": 1},
    "houses": 1,
    "carts": [{"at": "M13", "holds": {"logs": 1}, "steps": 1}],
    "on_hexes": {"N13": {"logs": 2}},
    "points": 3,
    "plan": [{"to": "Ann:D5", "settlers": 1}, {"to": "common:M13", "settlers": 1}],
    "lost": 1,
    "new_houses": 1,
    "objectives": ["poet"],
}
THORGANBY = {
    "round": 6,
    "phase": "actions",
    "active": "Ann",
    "common": {
        "terrain": [{"terrain": "forest", "at": ["M13", "N13", "M14", "N14"]}],
        "buildings": [{"building": "logging-shed", "at": "M13"}],
    },
    "players": {"Ann": VILLAGE},
    "eras": [{"terrain": {"field": 2}}],
    "discarded": ["mine"],
    "unseen_tiles": 1,
    "redirects": [{"player": "Ann", "send": [{"to": "Ann:E5", "settlers": 1}]}],
}
RULES = {
    "redirect_lost": True,
    "objectives": {"poet": {"vp": 1}},
    "eras": [
        {
            "terrain": {"field": 2, "forest": 1, "mountain": 1},
            "buildings": {"mine": 1, "farm": 1, "logging-shed": 1},
        }
    ],
}
ARCHITECT = {
    "houses": 2,
    "fed": True,
    "goals": ["no-coins"],
    "hand": ["six-coins"],
    "met": ["all-fish", "no-coins"],
    "maybe_met": ["collect-five"],
    "just_met": ["all-fish"],
    "whole_hand": False,
    "once_held": ["use-four"],
    "secret": [["all-fish", "collect-five", "no-coins"], ["all-fish"]],
}
ROUND_END = {
    "round": 2,
    "phase": "round-end",
    "start": "Bo",
    "buildings": [{"building": "residence", "at": "B2", "owner": "Ann"}],
    "market": ["bar"],
    "players": {"Ann": ARCHITECT},
    "activated": ["B2"],
    "discarded": ["wood-three"],
    "draws": 3,
}


def part(whole, named):
    """Those fields of the whole that are named, at any depth."""
    return {key: part(whole.get(key), named[key]) for key in named} if isinstance(named, dict) else whole


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        (HEADER | {"rules": RULES}, THORGANBY),
        (HEADER, {"round": 25, "phase": "plan", "active": "Bo", "last_round": 27}),
        (HEADER, {"finished": True, "players": {"Ann": {"buildings": [{"building": "farm"}]}}}),
        (TOWN | {"rules": {"goal_timing": "when-declared"}}, ROUND_END),
        (TOWN, {"start": "Ann", "next": "Bo"}),
        (TOWN, {"finished": True}),
    ],
)
@pytest.mark.parametrize(("old", "new"), [("Ann", "Anna"), ("Bo", "Bob")])
def test_each_field_comes_back_as_it_was_given(saved, header, fields, old, new):
    file = saved(header, {"type": "position", **fields})
    assert run("fix", file, "--rename", f"{old}={new}", "--why", "misspelt").status == 0
    renamed = json.loads(json.dumps(fields).replace(old, new))
    assert part(run("export", file, "--position").objects[1], renamed) == renamed
