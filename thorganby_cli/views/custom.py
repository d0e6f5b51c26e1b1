"""What the custom rules have done in a game, and what to call them."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.custom.scoring import scoring_rules
from thorganby_cli.engine.state import AnyState
from thorganby_cli.engine.words import listed


def item_titles(state: AnyState) -> dict[str, str]:
    """What to call each item of the score that is a custom rule's."""
    return {rule.id: rule.title for rule in scoring_rules(state)}


def custom_fields(state: AnyState) -> dict[str, Any]:
    custom = state.custom
    return {
        "sets": list(custom.sets),
        "next_sets": list(custom.next_sets),
        "first": [player.name for player in state.players if player.seat in custom.first],
        "points": {
            player.name: {
                rule: points
                for (rule, seat), points in sorted(custom.points.items())
                if seat == player.seat and points
            }
            for player in state.players
        },
    }


def sets_in_words(state: AnyState) -> Iterator[tuple[str, str]]:
    """A label and the text of each rule whose `set` holds in this round, or will in the next."""
    for when, ids in (("This round", state.custom.sets), ("Next round", state.custom.next_sets)):
        for id_ in ids:
            rule = state.rules.custom[id_]
            yield f"{when}, {rule.title(id_)}", rule.text


def custom_in_words(state: AnyState) -> Iterator[str]:
    fields, titles = custom_fields(state), item_titles(state)
    yield from (f"{label}: {text}" for label, text in sets_in_words(state))
    if fields["first"] and not state.finished:
        yield f"Claiming the start of the next round: {listed(fields['first'])}"
    for name, points in fields["points"].items():
        if points:
            each = ", ".join(f"{titles[rule]} {count:+}" for rule, count in points.items())
            yield f"{name}'s points from custom rules so far: {each}"
