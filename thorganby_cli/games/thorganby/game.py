"""Thorganby, as the referee sees it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thorganby_cli.core.context import Context
from thorganby_cli.core.effects import Stash
from thorganby_cli.core.game import Game, Handler
from thorganby_cli.core.lines import Line
from thorganby_cli.core.names import Names
from thorganby_cli.core.results import Option, Turn
from thorganby_cli.games.thorganby import (
    allocation,
    describe,
    housing,
    lines,
    options,
    phases,
    production,
    rounds,
    scoring,
    setup,
    storage,
    tiles,
    transport,
)
from thorganby_cli.games.thorganby.codes import CODES
from thorganby_cli.games.thorganby.keys import FIXED_AT_SETUP, KEYS
from thorganby_cli.games.thorganby.rules import Rules, check_rules
from thorganby_cli.games.thorganby.state import Player, State

_MOVES: dict[type[Line], Handler] = {
    lines.Settle: setup.settle,
    lines.Terrain: tiles.lay_terrain,
    lines.Build: tiles.build,
    lines.DiscardTile: tiles.discard_tile,
    lines.Plan: allocation.plan,
    lines.Produce: production.produce,
    lines.Load: transport.load,
    lines.Cart: transport.move_cart,
    lines.Unload: transport.unload,
    lines.House: housing.build_house,
    lines.Discard: storage.discard,
    lines.EndRound: rounds.end_round,
}


class Thorganby(Game[Rules, State, Player]):
    id = "thorganby"
    title = "Thorganby"
    author = "the designer's"
    folder = Path(__file__).parent
    editions = ("0.1-a", "0.1-blank")
    rules_type = Rules
    keys = KEYS
    fixed_at_setup = FIXED_AT_SETUP
    player_count_key = "players"
    codes = CODES
    score_items = Names("score item", scoring.ITEMS)
    header_type = lines.Header
    expect_type = lines.Expect
    adjust_type = lines.Adjust
    moves = _MOVES

    def check_rules(self, rules: Rules) -> None:
        check_rules(rules)

    def player_counts(self, rules: Rules) -> list[int]:
        return list(range(rules.players.min, rules.players.max + 1))

    def goods(self, rules: Rules) -> Names:
        return rules.good_names

    def start(self, header: lines.Header, names: list[str], rules: Rules, ctx: Context) -> State:
        return setup.start(header, names, rules)

    def check_form(self, state: State, line: Line) -> None:
        if isinstance(line, lines.TileLine):
            tiles.check_last(state, line)

    def stash(self, state: State, player: Player, line: lines.Expect | lines.Adjust) -> Stash:
        return player.holds if line.at is None else transport.stash_at(state, player, line.at)

    def check_rules_may_change(self, state: State) -> None:
        if state.phase != "actions" and state.plans_due < len(state.players):
            fault = "the rules cannot change between the first plan and production"
            mend = "move this line above the round's first plan, or below its produce line"
            raise phases.wrong_phase(state, fault, mend, "the record format")

    def canonical(self, state: State, line: Line) -> dict[str, Any]:
        return describe.canonical(state, line)

    def score(self, state: State, player: Player) -> dict[str, int]:
        return scoring.score(state.rules, player)

    def score_notes(self, state: State, player: Player) -> dict[str, list[str]]:
        return scoring.score_notes(state.rules, player)

    def tie_breaks(self, state: State, player: Player) -> dict[str, int]:
        return scoring.tie_breaks(state.rules, player)

    def details(self, state: State, player: Player) -> dict[str, Any]:
        return describe.details(state, player)

    def board(self, state: State) -> dict[str, Any]:
        return describe.board(state)

    def turn(self, state: State) -> Turn:
        return phases.turn(state)

    def options(self, state: State) -> Iterator[Option]:
        return options.options(state)


GAME = Thorganby()
