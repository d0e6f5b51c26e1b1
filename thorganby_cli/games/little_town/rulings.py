"""Our rulings where the rules summary is silent, other than those that a key or a refusal states."""

from thorganby_cli.games.little_town.codes import CODES, EFFECTS, GOALS, ROUND_END, SUBSTITUTION

_BY_SOURCE = {
    CODES["cannot-pay"].source: ("coins gained earlier in the turn can pay rent",),
    EFFECTS: (),
    SUBSTITUTION: ("coins may replace any resource in a payment, even one that the player holds",),
    ROUND_END: ("builders eat too", "a Cathedral scores when the round's last worker has acted"),
    "End of Game": ("a score can be negative, and a tie is shared",),
    GOALS: (
        "a goal's numbers are minimums, and its workers are the player's full number",
        "a goal can be met in mid-turn, or on another player's turn",
        "the Pawnshop counts for no goal about what a building takes or gives, but its trade counts for "
        "collect-five, spend-fresh and use-four",
        "a Residence is no worker: of the goals about using buildings, it can meet only two-input-building",
        "only tokens that were really paid count for spend-fresh and all-fish, not coins in their place",
        "a building that is allowed to be used twice counts once, and two Wheat Fields count as two",
        "only a hand from the header rules out other goals, and only until half of a swap is secret",
        "a secret discard makes the rest of the hand unknown",
        "no tile returns to the deck",
    ),
    "A player who goes home": (
        "their workers stay on the board until the round ends, and are not fed",
        "their buildings still earn rent and points, and the start marker passes over them",
    ),
}


def rulings() -> dict[str, list[str]]:
    """The rulings by section of the summary, including those that the refusals state."""
    found = {source: list(own) for source, own in _BY_SOURCE.items()}
    for code in CODES.values():
        if code.ruling:
            found.setdefault(code.source, []).append(code.ruling)
    return {source.removeprefix("Little Town, "): texts for source, texts in found.items()}
