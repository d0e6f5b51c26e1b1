"""The state of a game as plain data and in words, for `state` and the drawings."""

from typing import Any

from thorganby_cli.engine.words import amounts, plural
from thorganby_cli.games.little_town.board import TERRAINS, YIELDS
from thorganby_cli.games.little_town.conditions import CONDITIONS, wording
from thorganby_cli.games.little_town.moves.construction import copies_left, houses_left, on_offer
from thorganby_cli.games.little_town.moves.hands import secret_goals
from thorganby_cli.games.little_town.moves.supply import in_supply
from thorganby_cli.games.little_town.ruleset import Building
from thorganby_cli.games.little_town.scoring import site_points
from thorganby_cli.games.little_town.state import Player, Site, State

_SPECIALS = {
    "trade": "any {resources} -> any {amount}",
    "vp-per-worker": "round end: {amount} vp per adjacent worker",
    "use-neighbours": "round end: use adjacent buildings",
    "vp-per-own-building": "game end: {amount} vp per adjacent own building",
    "vp-per-empty-grass": "game end: {amount} vp per adjacent empty grass",
}


def effect_in_words(building: Building) -> str:
    """What a building does, such as `1 wheat -> 4 coins`, or "" if it does nothing."""
    parts = []
    if building.makes or building.takes:
        takes = f"{amounts(building.takes)} -> " if building.takes else ""
        parts.append(takes + amounts(building.makes))
    if building.special:
        resources = plural(building.amount, "resource")
        parts.append(_SPECIALS[building.special].format(amount=building.amount, resources=resources))
    return "; ".join(parts)


def yields_in_words() -> list[str]:
    return [f"{YIELDS[letter]} from a {terrain}" for letter, terrain in TERRAINS.items()]


def _site(state: State, site: Site) -> dict[str, Any]:
    return {
        "at": state.board.labels[site.square],
        "building": site.building,
        "owner": state.players[site.seat].name,
        "vp": site_points(state, site),
    }


def _tile(state: State, id_: str) -> dict[str, Any]:
    building = state.rules.buildings[id_]
    return {
        "building": id_,
        "left": copies_left(state, id_),
        "cost": dict(building.cost),
        "vp": building.vp,
        "effect": effect_in_words(building),
    }


def _goal(state: State, player: Player, goal: str) -> dict[str, Any]:
    return {
        "goal": goal,
        "text": wording(state.rules, goal),
        "vp": state.rules.goals[goal].vp,
        "declared": goal in player.declared,
        "checked": goal in CONDITIONS,
        "met_at": player.met.get(goal),
    }


def board_details(state: State) -> dict[str, Any]:
    labels, players = state.board.labels, state.players
    return {
        "side": state.side,
        "rows": list(state.board.rows),
        "buildings": [_site(state, state.sites[square]) for square in sorted(state.sites)],
        "workers": [
            {"at": labels[at], "owner": players[seat].name} for at, seat in sorted(state.workers.items())
        ],
        "market": [_tile(state, id_) for id_ in on_offer(state)],
        "start_player": players[state.start_seat].name,
        "discarded_goals": list(state.discarded),
        "supply": in_supply(state),
    }


def player_details(state: State, player: Player) -> dict[str, Any]:
    return {
        "workers": player.workers,
        "houses": houses_left(state, player),
        "fed": player.fed,
        "buildings": [_site(state, site) for site in player.sites],
        "unplaced": list(player.unplaced),
        "goals": [_goal(state, player, goal) for goal in (*player.declared, *player.known)],
        "secret_goals": secret_goals(state, player),
    }


def pieces(state: State, player: Player | None) -> dict[str, str] | None:
    if player is None:
        return None
    found = {square: "worker" for square, seat in state.workers.items() if seat == player.seat}
    found |= {site.square: site.building for site in player.sites}
    by_place = {state.board.labels[square]: found[square] for square in sorted(found)}
    if player.unplaced:
        by_place["unplaced"] = " + ".join(sorted(player.unplaced))
    return by_place
