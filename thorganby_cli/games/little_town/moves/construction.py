"""Construct a Building."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any, Self

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import Occasion
from thorganby_cli.engine.abbreviations import amount_words, name_word
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event, Goods, Reason
from thorganby_cli.engine.goods import covers, read_goods
from thorganby_cli.engine.moves import GameMove, first_legal
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.little_town.codes import CONSTRUCTION
from thorganby_cli.games.little_town.conditions import note_site, note_town
from thorganby_cli.games.little_town.custom_rules import square_occasion
from thorganby_cli.games.little_town.lines import Build
from thorganby_cli.games.little_town.moves.squares import free_squares, is_free, not_free, read_square
from thorganby_cli.games.little_town.moves.substitution import (
    Payment,
    cannot_afford,
    due,
    price,
    substitute_fault,
    substitution_for,
)
from thorganby_cli.games.little_town.moves.turns import end_turn, turn_fault
from thorganby_cli.games.little_town.parts import ACTIVATE, COINS
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.scoring import score_early
from thorganby_cli.games.little_town.state import Player, Site, State

_COST = Reason("build", "cost of the {}")


class Constructed(Event):
    """A building was constructed. `amount` is the points printed on it."""

    player: str
    subject: str
    amount: int
    place: str
    title: str

    kind = "build"
    restates_move = True

    @property
    def text(self) -> str:
        return f"{self.player} builds the {self.title} on {self.place}"


def copies_in_play(state: State, building: str) -> int:
    """The building's tiles in the game, built or not: its whole pile, or one if it was dealt."""
    copies = state.rules.buildings[building].copies
    return (building in state.market) if copies is None else copies


def copies_left(state: State, building: str) -> int:
    return max(copies_in_play(state, building) - state.built.get(building, 0), 0)


def on_offer(state: State) -> list[str]:
    return [id_ for id_ in dict.fromkeys([*state.rules.piles, *state.market]) if copies_left(state, id_)]


def houses_left(state: State, player: Player) -> int:
    return max(state.setup.houses + player.extra_houses - len(player.sites) - len(player.unplaced), 0)


class BuildMove(GameMove[State, Player, Build]):
    building: str
    square: int
    label: str
    substitute: Goods

    line_type, is_owed = Build, True
    may_cause = ("occupied", "not-usable", "not-adjacent", "not-in-market", "goal-not-met")
    timing_fault = staticmethod(turn_fault)

    @classmethod
    def resolve(cls, state: State, player: Player, line: Build) -> Self:
        id_, square = state.rules.building_names[line.building], read_square(state, line.at, CONSTRUCTION)
        substitute = line.substitute and read_goods(GOODS, line.substitute)
        return cls(player, id_, square, state.board.labels[square], substitute)

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        return cls.on(state, player, free_squares(state))

    @classmethod
    def groups(cls, state: State, player: Player) -> list[list[Self]]:
        return [
            list(moves) for _, moves in groupby(cls.candidates(state, player), lambda move: move.building)
        ]

    @classmethod
    def on(cls, state: State, player: Player, squares: list[int]) -> Iterator[Self]:
        """The candidates for those squares, each with coins for just what is missing."""
        rules, labels = state.rules, state.board.labels
        for id_ in on_offer(state):
            if (
                substitute := substitution_for(rules, player.holds.goods, rules.buildings[id_].cost)
            ) is not None:
                yield from (cls(player, id_, square, labels[square], substitute) for square in squares)

    def faults(self, state: State) -> Iterator[Refusal]:
        player, rules, id_ = self.player, state.rules, self.building
        if not is_free(state, self.square):
            yield not_free(state, self.square, CONSTRUCTION)
        if not copies_left(state, id_):
            yield not_in_market(state, id_)
        if not houses_left(state, player):
            yield no_house_left(state, player)
        cost, substitute = rules.buildings[id_].cost, self.substitute
        if substitute and (fault := substitute_fault(substitute, cost)):
            yield fault
        if not covers(player.holds.goods, due(rules, cost, substitute)):
            deed = f"build the {rules.title(id_)}"
            yield cannot_afford(
                rules,
                player.holds,
                cost,
                substitute,
                deed,
                CONSTRUCTION,
                ("buildings", id_, "cost"),
                _with_coins,
            )
        yield from applying.forbidding(state, "build", player, partial(self._occasion, state))

    def _occasion(self, state: State) -> Occasion:
        return square_occasion(state, self.square, self.player.seat, self.building)

    def apply(self, state: State, ctx: Context) -> None:
        player, rules, id_ = self.player, state.rules, self.building
        building, title = rules.buildings[id_], rules.title(id_)
        ctx.emit(Constructed(player.name, id_, building.vp, self.label, title))
        payment = Payment.of(rules, player.holds.goods, building.cost, self.substitute)
        payment.make(state, player, _COST, ctx, id_, title)
        site = state.sites[self.square] = Site(id_, self.square, player.seat, ctx.line)
        player.sites += (site,)
        player.just_met = ()
        state.built[id_] = state.built.get(id_, 0) + 1
        score_early(state, player, building.vp, title, ctx, id_)
        note_site(state, player, site, ctx)
        note_town(state, player, ctx)
        applying.happen(state, "build", ctx, [player], partial(self._occasion, state))
        end_turn(state, player, ctx)

    def line(self) -> Build:
        return Build(self.player.name, self.building, self.label, self.substitute)

    @classmethod
    def sentence(cls, state: State, line: Build) -> str:
        coins = f", with coins for {amounts(line.substitute)}" if line.substitute else ""
        return f"builds the {state.rules.title(line.building)} on {line.at}{coins}"

    def words(self, state: State) -> list[Word]:
        rules, cost = state.rules, state.rules.buildings[self.building].cost
        name = name_word(self.building, rules.building_names, ACTIVATE, meaning=f"costs {amounts(cost)}")
        coins = amount_words(self.substitute, GOODS, f"{COINS}:")
        if self.substitute and self.substitute == substitution_for(rules, self.player.holds.goods, cost):
            coins = [Word(COINS, f"in place of {amounts(self.substitute)}")]
        return [name, Word(self.label.lower(), "free"), *coins]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        rules = state.rules
        for move in first_legal(state, cls.groups(state, player)):
            id_, substitute, cost = move.building, move.substitute, rules.buildings[move.building].cost
            text = f"build the {rules.title(id_)}, for {amounts(cost)}"
            if substitute:
                text += (
                    f", with {amount(price(rules, substitute), 'coins')} in place of {amounts(substitute)}"
                )
            yield cls.option(player, text, building=id_, cost=dict(cost), substitute=substitute)


def _with_coins(substitute: Goods) -> dict[str, Any]:
    return {"substitute": substitute}


def no_house_left(state: State, player: Player) -> Refusal:
    houses, key = state.setup.houses, ("setup", str(len(state.players)), "houses")
    message = f"{player.name} has no house left, having started with {plural(houses, 'house')}"
    return Refusal("no-house-left", message, keys=[key], player=player.name, houses=houses)


def not_in_market(state: State, id_: str) -> Refusal:
    rules = state.rules
    title, copies = rules.title(id_), rules.buildings[id_].copies
    sites = [site for site in state.sites.values() if site.building == id_]
    if copies is not None:
        message = f"the {title} pile, of {copies}, is used up"
    elif sites:
        message = f"the {state.describe(sites[0])} was already built, at line {sites[0].line}"
    else:
        message = f"the {title} is not in the market that the header gives"
    offer = on_offer(state)
    keys = [] if copies is None else [("buildings", id_, "copies")]
    help = [f"on offer: {listed(offer) or 'nothing'}"]
    return Refusal("not-in-market", message, help=help, keys=keys, building=id_, on_offer=offer)
