"""What stands on the board: where a worker or a building may go, and what can be used from there."""

from thorganby_cli.custom.applying import rules_at
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town.board import GRASS, TERRAINS, board_of
from thorganby_cli.games.little_town.state import Site, State


def is_free(state: State, square: int) -> bool:
    return state.board.terrain[square] == GRASS and square not in state.sites and square not in state.workers


def free_squares(state: State) -> list[int]:
    return [square for square in state.board.grass if is_free(state, square)]


def is_usable(state: State, site: Site) -> bool:
    """Whether a worker can use the building: it has an effect, or a custom rule gives it one by name."""
    return site.building in state.rules.usable_buildings or any(
        ("building", site.building) in rule.named and not rule.declared.forbid
        for rule in rules_at(state, "use")
    )


def usable_neighbours(state: State, square: int) -> list[Site]:
    sites = [state.sites[near] for near in state.board.around[square] if near in state.sites]
    return [site for site in sites if is_usable(state, site)]


def read_square(state: State, typed: str, source: str = "") -> int:
    try:
        return state.board.square(typed)
    except Refusal as refusal:
        if refusal.code == "off-board":
            refusal.source = source
        named = state.rules.building_names.matches(typed)
        if sites := [
            f"the {state.describe(site)}" for site in state.sites.values() if site.building in named
        ]:
            refusal.remedies = [f"name a building by its square: {listed(sites, 'or')}"]
        raise


def contents(state: State, square: int) -> str:
    """What is on the square, in words such as `holds Ann's Bakery, built at line 7` or `is a lake`."""
    if site := state.sites.get(square):
        owner = state.players[site.seat].name
        return f"holds {owner}'s {state.rules.title(site.building)}, built at line {site.line}"
    if square in state.workers:
        return f"holds {state.players[state.workers[square]].name}'s worker"
    terrain = TERRAINS.get(state.board.terrain[square])
    return f"is a {terrain}" if terrain else "is empty grass"


def not_free(state: State, square: int, source: str) -> Refusal:
    labels = state.board.labels
    message = f"{labels[square]} {contents(state, square)}"
    free = [labels[near] for near in state.board.around[square] if is_free(state, near)]
    help = [f"free beside it: {listed(free)}"] if free else []
    if state.board.terrain[square] == GRASS:
        return Refusal("occupied", message, help=help, source=source, at=labels[square], free=free)
    if sides := _sides_with_grass(state, labels[square]):
        grass = f"{labels[square]} is grass on board {listed(sides, 'or')}"
        help.append(f"{grass}, but the header says {state.side}: check which side is on the table")
    message += ", and only grass takes a worker or a building"
    keys = [("boards", state.side)]
    return Refusal("not-grass", message, help=help, source=source, keys=keys, at=labels[square], free=free)


def _sides_with_grass(state: State, label: str) -> list[str]:
    boards = {side: board_of(tuple(rows)) for side, rows in state.rules.boards.items()}
    return [side for side, board in boards.items() if label in (board.labels[at] for at in board.grass)]
