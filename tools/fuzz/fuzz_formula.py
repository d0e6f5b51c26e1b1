"""Fuzz the formulas of custom rules. It needs `pip install atheris`, and pytest does not collect it.

    python -m tools.fuzz.fuzz_formula FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

The first byte of an input picks a game and a moment, the second a field, and the rest is a formula. It must
quickly give `bad-rules`, `too-large` for a bare number, or a rule that can be applied late in a game.
"""

import random
import re
import time
from copy import copy
from functools import partial

import atheris

from thorganby_cli.custom import applying, scoring
from thorganby_cli.custom.vocabulary import END
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.thorganby.custom_rules import CartStep, cart_occasion, crew_occasion
from thorganby_cli.rulesets.values import rules_for
from thorganby_cli.simulation.bot_games import Matchup, play
from tools.fuzz.running import fuzz

_MOST_SECONDS = 1
_FIELDS = ("if", "for_most", "vp", "good")
_FORMS = (
    "{} + {}",
    "{} - {}",
    "{} * {}",
    "{} // {}",
    "{} % {}",
    "-{} < +{}",
    "0 <= {} != {}",
    "not {} and {}",
    "{} or {}",
    "{} if round else {}",
    "min({}, {})",
    "max({}, {}, 1)",
    "{} in (1, {})",
)
_ODD = ("0", "true", "True", "None", "9" * 200, "0xff", "1e9", "1j", "''", "b'a'", "f'{round}'", "()", "...")
_ATOM = re.compile(r"\w+\([^()]*\)|'[^']*'|\w+")


def late_state(game):
    """The table in the last round of a game between bots."""
    states = {}
    matchup = Matchup(game=game.id, edition=game.default_edition, bots=["sensible"] * 3, seed=1)
    play(matchup, 1, lambda referee, _: states.setdefault(referee.state.round, referee.state.copy()))
    return states[max(states)]


def uses_of_terms(state):
    """Each name of the game's formulas, with each id that it takes or gives."""
    vocabulary = state.game.custom_vocabulary
    for name, term in {**vocabulary.terms, **vocabulary.occasion_terms}.items():
        yield f"{name}()" if term.takes else name
        for id_ in list(vocabulary.ids(state.rules, term.takes or term.gives))[:4]:
            yield f"{name}('{id_}')" if term.takes else f"({name} == '{id_}')"


_STATES = [late_state(game_named(id_)) for id_ in GAMES]
_MOMENTS = [(state, when) for state in _STATES for when in state.game.custom_vocabulary.moments]
_TERMS = [use for state in _STATES for use in uses_of_terms(state)]


def mutate(data, most, seed):
    """Swap whole names and numbers, since most changes to single bytes only break the syntax."""
    dice, text = random.Random(seed), data[2:].decode(errors="replace")
    if dice.random() < 0.3 or not (atoms := list(_ATOM.finditer(text))):
        return atheris.Mutate(data, most)
    old, other = dice.choice(atoms), dice.choice(_TERMS if dice.random() < 0.8 else _ODD)
    new = dice.choice([other, f"({dice.choice(_FORMS).format(old[0], other)})"])
    return (data[:2] + (text[: old.start()] + new + text[old.end() :]).encode())[:most]


def declared(state, when, field, formula):
    vocabulary = state.game.custom_vocabulary
    moment, good = vocabulary.moments[when], vocabulary.groups(state.rules)["any"][0]
    rule = {"text": "A rule.", "when": when, **({"each": "building"} if moment.each_terms else {})}
    if "gain" not in moment.fields:
        return rule | {"forbid": True, "for_most" if field == "for_most" else "if": formula}
    if field == "good" and when != END:
        return rule | {"pay": {good: formula}, "gain": {good: formula}}
    if field in ("if", "for_most"):
        return rule | {field: formula, "gain": {"vp": 1}}
    return rule | {"for_most": "1", "gain": {"vp": formula}}


def occasions(state, when, player):
    """A few of what the moment could be about."""
    if when == "cart":
        hexes = [None, next(iter(state.common.terrain))]
        return [cart_occasion(state, player, at, CartStep({"logs": 2}, 1)) for at in hexes]
    if when in ("plan", "produce"):
        buildings = list(player.home.buildings.values())[:2]
        return [crew_occasion(state, each, {each: {player.seat: 2}}) for each in buildings]
    return state.game.custom_vocabulary.owned(state, player)[:2]


def apply_at(state, when):
    for player in state.players:
        for each in occasions(state, when, player):
            occasion, ctx = partial(copy, each), Context()
            list(applying.forbidding(state, when, player, occasion))
            applying.happen(state, when, ctx, [player], occasion)
            assert all(event.text for event in ctx.events if isinstance(event, applying.RuleUsed))
        assert all(isinstance(points, int) for points in scoring.score_of(state, player).values())


def check(data):
    (state, when), field = _MOMENTS[sum(data[:1]) % len(_MOMENTS)], _FIELDS[sum(data[1:2]) % len(_FIELDS)]
    rule = declared(state, when, field, data[2:].decode(errors="replace"))
    state, start = state.copy(), time.process_time()
    try:
        state.rules = rules_for(state.game, state.game.default_edition, {"custom": {"fuzzed": rule}})
    except Refusal as refusal:
        if refusal.code not in ("bad-rules", "too-large"):
            raise
    else:
        apply_at(state, when)
    assert time.process_time() - start < _MOST_SECONDS


if __name__ == "__main__":
    formulas = [
        *_TERMS,
        *(form.format("round", "held()") for form in _FORMS),
        "-" * 99 + "1",
        "score*" * 80 + "9",
    ]
    fuzz(
        check, [bytes([n % 256, n // 5 % 256]) + each.encode() for n, each in enumerate(formulas * 5)], mutate
    )
