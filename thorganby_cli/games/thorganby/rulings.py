"""Our rulings on what the draft leaves open, other than those that a key or a refusal states."""

import re

from thorganby_cli.games.thorganby.codes import CODES

_BY_SECTION = {
    4: (
        "a basic building is one that takes no input; a player may start with two alike",
        "each player chooses how many starting buildings to take, and a third is free",
        "starting buildings do not come out of the eras",
    ),
    5: (
        "a shared amount is rounded down, and the rest goes by largest remainder, then to the earlier "
        "committer",
        "contributors pay for their own shares, and what they cannot pay for is not made",
    ),
    6: (
        "a discarded tile counts as placed, and there is no other way to pass",
        "a new building can be used at once",
        "players take phase 7 in any order, since they cannot affect each other",
    ),
    7: (
        "a terrain tile has one terrain, and the first in the common area need touch nothing",
        "printed terrain counts for touching",
        "areas have no border, and tiles may enclose a hole, which counts as an edge for carts",
    ),
    8: (
        "a building is named by its place, and the table may add a name of its own",
        "only carted goods must wait a round to be processed, or the order of production would not matter",
        "a revealed allocation cannot be withheld or changed",
        "settlers at a building that does not activate make nothing, and are used for the round",
        "a home building runs as many batches as storage can pay for, and its owner cannot decline",
    ),
    9: (
        "goods on a common hex are their contributor's, and nobody else can load or use them",
        "carts start at home, and cross any common terrain, past buildings and other carts",
        "loading and unloading take no step, on any common hex",
        "the supply of goods has no limit",
    ),
    10: ("a house takes no hex", "the house that reaches the most settlers may add fewer than the others"),
    11: ("the final tile's round is played out before the final turns",),
    12: (
        "starting buildings score, and goods on carts or common hexes do not",
        "storage can grow, since the draft speaks of the spaces that are currently available",
        "the variety bonus is given once",
        "the tie-breaks settle every place, not only the first",
    ),
}

OUTSIDE_THE_RULES = {
    "a player who goes home": [
        "if they were to place the round's tile, the next player is active instead",
        "a plan that they have made stands for its round, and their storage may overflow",
        "a final turn that they have not begun is dropped, so the game is a round shorter",
    ],
    "allowed breaches": [
        "a home tile that is laid out of turn goes to the home of the player on the line",
        "if cannot-pay is allowed, a load or a discard is judged by the goods that were really there",
    ],
}
"""Rulings that belong in the manual, but not on the printed sheets."""


def rulings() -> dict[str, list[str]]:
    """The rulings by section of the draft, including those that the refusals state."""
    found = {section: list(own) for section, own in _BY_SECTION.items()}
    for code in CODES.values():
        if code.ruling and (section := re.search(r"\d+", code.source)):
            found.setdefault(int(section[0]), []).append(code.ruling)
    return {f"section {section}": found[section] for section in sorted(found)}
