"""Little Town's table as pieces: the board, the market, and each player's holdings."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.custom.survey import texts_about
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.little_town.board import COLUMNS, TERRAINS
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.descriptions import effect_in_words
from thorganby_cli.games.little_town.moves.construction import copies_left, houses_left, on_offer
from thorganby_cli.games.little_town.moves.hands import secret_goals
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.games.little_town.views.paper import paper_facts as paper_facts
from thorganby_cli.render.timeline import Count, Drawn, Fact, Piece, SecretFact, Timeline


class Building(Piece, frozen=True):
    square: int
    seat: int
    title: str
    effect: str


class Worker(Piece, frozen=True):
    square: int
    seat: int


class Spot(Piece, frozen=True):
    square: int


class Offer(Piece, frozen=True):
    building: str
    title: str
    left: int | None
    cost: str
    points: int
    effect: str


def contents(state: State, timeline: Timeline) -> dict[str, Any]:
    return {
        "side": state.side,
        "board": state.board,
        "letters": COLUMNS,
        "terrains": TERRAINS,
        "unspoken": ("use", "goal-met"),
    }


def is_a_place(label: str) -> bool:
    return True


def spots(state: State, more: list[tuple[str, str]]) -> Iterator[Piece]:
    return (Spot("board", 2, square) for square in range(len(state.board.labels)))


def _effect(state: State, building: str) -> str:
    """What the building does, and the custom rules that name it."""
    custom = texts_about(state.game, state.standing_rules, building)
    return " · ".join(filter(None, [effect_in_words(state.rules.buildings[building]), *custom]))


def lasting_pieces(state: State, drawn: Drawn) -> Iterator[Piece]:
    for square, site in drawn.added("sites", state.sites):
        effect = _effect(state, site.building)
        yield Building("board", 0, square, site.seat, state.rules.title(site.building), effect)


def pieces(state: State) -> Iterator[Piece]:
    rules = state.rules
    for square, seat in state.workers.items():
        yield Worker("board", 1, square, seat)
    offered = set(on_offer(state))
    for order, (id_, building) in enumerate(rules.buildings.items()):
        if id_ in offered:
            left = None if building.copies is None else copies_left(state, id_)
            cost = amounts(building.cost, "free")
            yield Offer("market", order, id_, rules.title(id_), left, cost, building.vp, _effect(state, id_))
    yield Fact("supply", 0, "Start player", state.players[state.start_seat].name)
    if state.discarded:
        yield SecretFact("supply", 1, "Discarded goals", listed(state.discarded))
    for player in state.players:
        yield from _player(state, player)


def _player(state: State, player: Player) -> Iterator[Piece]:
    for order, (good, count) in enumerate(player.holds.goods.items()):
        yield Count(f"goods {player.seat}", order, "track" if good == POINTS else good, count)
    slot = f"facts {player.seat}"
    spare = f"{plural(player.workers, 'worker')}, {plural(houses_left(state, player), 'house')}"
    yield Fact(slot, 0, "Left", spare)
    if player.fed and not state.finished:
        yield Fact(slot, 0, "", "Has fed")
    if player.unplaced:
        yield Fact(slot, 4, "Built, square not recorded", listed(map(state.rules.title, player.unplaced)))
    for kind, order, label, goals in (
        (Fact, 1, "Declared", player.declared),
        (SecretFact, 2, "In hand", player.known),
    ):
        for goal in goals:
            yield kind(slot, order, label, f"{wording(state.rules, goal)} ({state.rules.goals[goal].vp} vp)")
    if secret := secret_goals(state, player):
        yield Fact(slot, 3, "In hand", plural(secret, "secret goal"))
