"""A playable prototype of Thorganby: what goes on its pages."""

from collections import Counter
from functools import partial
from itertools import cycle
from typing import Any

from msgspec import Struct

from thorganby_cli.custom.scoring import score_of
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.thorganby.hexes import MIDDLE, coordinates, label, read_hex
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import house_cost, population
from thorganby_cli.games.thorganby.moves.objectives import needs_in_words
from thorganby_cli.games.thorganby.moves.piles import rounds_after_the_final_tile
from thorganby_cli.games.thorganby.moves.production import shares
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD, starting_range
from thorganby_cli.games.thorganby.moves.storage import bulk
from thorganby_cli.games.thorganby.ruleset import TIERS, BoardSetup, Needs, Rules
from thorganby_cli.games.thorganby.rulings import rulings
from thorganby_cli.games.thorganby.scoring import tie_break_name
from thorganby_cli.games.thorganby.state import State
from thorganby_cli.games.thorganby.views import components
from thorganby_cli.games.thorganby.views.print_run import (
    LARGE_TOKEN,
    enough_tokens,
    piles_by_players,
    tiles_in,
    with_every_component,
)
from thorganby_cli.games.thorganby.views.terrain import tints
from thorganby_cli.games.thorganby.views.worked_round import worked_round
from thorganby_cli.render.game_views import SampleGame
from thorganby_cli.render.printing import PrintJob
from thorganby_cli.rulesets.values import flattened

_MOST_SEATS = 8
_MOST_BOARDS = 16
_MOST_OBJECTIVES = 48
# Of these, the last four have tables of their own.
_NOT_SETTINGS = ("name", "terrain_colours", "buildings", "goods", "objectives", CUSTOM)
_USUAL_ROUNDS = 28
_MOST_GOODS = 24
_FEWEST_MARKERS, _MOST_MARKERS = 6, 26


class PrintedBoard(Struct):
    name: str
    player: str
    pages: list[components.Mat]
    setup: BoardSetup
    only_with: list[int]
    """The numbers of players for which it is, or none if it is for all."""


def contents(job: PrintJob, play: SampleGame[State]) -> dict[str, Any]:
    rules = with_every_component(job)
    variants: list[Rules] = list(job.variants)
    seats = _seats(job)
    chosen = _chosen_boards(job, rules, seats)
    boards = [copy for player, board in chosen for copy in _printed(job, board, player)]
    terrain, buildings = components.supply(job, rules)
    workshops = sum(bool(rules.buildings[tile.kind].makes) for tile in buildings)
    houses = job.capped(max(each.house.max for each in variants), 14, "houses of each player")
    longest = max(_rounds(each, len(seats)) for each in variants)
    rounds = job.capped(longest, 2 * _USUAL_ROUNDS, "rounds of a planning sheet")
    buildings += components.starting_buildings(job, rules, [board for _, board in chosen])
    kinds = [tile.kind for tile in buildings]
    goods = job.first(rules.goods, "kinds of token", _MOST_GOODS)
    room = max(_room(each, len(seats), kinds) for each in variants)
    settlers = max(population(each, each.house.max) for each in variants)
    return {
        "printed_rules": rules,
        "hex": components.HEX,
        "tints": tints(rules.terrains, rules.terrain_colours),
        "common": components.common_mats(len(terrain)),
        "middle": label(MIDDLE),
        "players": [player for player, _ in seats],
        "seat_boards": [board for _, board in seats],
        "spare_boards": [board for _, board in chosen[len(seats) :]],
        "boards": boards,
        "terrain_tiles": terrain,
        "building_tiles": buildings,
        "stores": [
            (tile.kind, job.capped(count, 12, f"storage spaces of each {quoted(tile.kind)}"))
            for tile in buildings
            if (count := rules.stores.get(tile.kind))
        ],
        "objectives": job.first(rules.objectives, "objectives", _MOST_OBJECTIVES),
        "spaces": job.capped(rules.storage.spaces, 52, "storage spaces of each player"),
        "house_spaces": job.capped(rules.storage.per_house, 12, "storage spaces of each house"),
        "houses": houses,
        "populations": [population(rules, count) for count in range(houses + 1)],
        "house_costs": [house_cost(rules, count) for count in range(houses)],
        "settlers": job.capped(settlers, 39, "settlers of each player"),
        "carts": job.capped(max(each.carts.count for each in variants), 6, "carts of each player"),
        "cart_spaces": job.capped(rules.carts.capacity, 11, "spaces of each cart"),
        "tokens": enough_tokens(job, rules, goods, kinds, len(seats), rounds, room),
        "large_token": LARGE_TOKEN,
        # A player may leave goods on every common building that makes any.
        "markers": min(max(workshops, _FEWEST_MARKERS), _MOST_MARKERS),
        "rounds": rounds,
        "allocations": max(_most_allocations(job, each, rounds) for each in variants),
        "tiers": TIERS,
        "tie_breaks": [*map(tie_break_name, dict.fromkeys(rules.tie_break))],
        "piles": piles_by_players(job),
        "settings": {
            key: value for key, value in flattened(job.rules).items() if key[0] not in _NOT_SETTINGS
        },
        "rulings": rulings(),
        "axial": lambda hexes: [*map(coordinates, hexes)],
        **_example(job, rules, play),
        # The templates call these, so that they restate no rule.
        "amount": job.amount,
        "needs_in_words": partial(_needs_by_title, job, rules),
        **{each.__name__: each for each in (bulk, label, population, score_of, shares)},
    }


def _needs_by_title(job: PrintJob, rules: Rules, needs: Needs) -> str:
    buildings: Counter[str] = Counter()
    for kind, count in needs.buildings.items():
        buildings[rules.title(kind)] += count
    return needs_in_words(Needs(houses=needs.houses, goods=job.by_title(needs.goods), buildings=buildings))


def _room(rules: Rules, players: int, buildings: list[str]) -> int:
    """The spaces of all storage and carts, once every house and each of these buildings stands."""
    storage = rules.storage.spaces + rules.storage.per_house * rules.house.max
    stores = sum(rules.stores.get(kind, 0) for kind in buildings)
    return players * (storage + rules.carts.count * rules.carts.capacity) + stores


def _example(job: PrintJob, rules: Rules, play: SampleGame[State]) -> dict[str, Any]:
    try:
        return {"example": worked_round(job, rules, play)}
    except CannotRun as reason:
        return {"example": None, "why_no_example": str(reason)}


def _seats(job: PrintJob) -> list[tuple[str, str]]:
    """Each player's name, if it is known, and their board, if the rules have one."""
    rules: Rules = job.rules
    if job.state:
        seats = [(player.name, player.board) for player in job.state.players]
    else:
        boards = cycle([USUAL_BOARD] if USUAL_BOARD in rules.boards else [*rules.boards] or [""])
        seats = [("", next(boards)) for _ in range(rules.players.max)]
    return job.first(seats, "players' sets", _MOST_SEATS)


def _chosen_boards(job: PrintJob, rules: Rules, seats: list[tuple[str, str]]) -> list[tuple[str, str]]:
    used = {board for _, board in seats}
    spare = [] if job.state else [("", board) for board in rules.boards if board not in used]
    return job.first(seats + spare, "player boards", _MOST_BOARDS)


def _printed(job: PrintJob, board: str, player: str) -> list[PrintedBoard]:
    """The board once; or once for each form that `setup` rules give it."""
    copies: list[PrintedBoard] = []
    for rules, counts in job.variants.items():
        if board and board not in rules.boards:
            continue
        pages, setup = _home(job, rules, board), rules.setup_of(board)
        if same := next((each for each in copies if (each.pages, each.setup) == (pages, setup)), None):
            same.only_with = sorted(same.only_with + counts)
        else:
            copies.append(PrintedBoard(board, player, pages, setup, counts))
    if copies and len(copies[0].only_with) == sum(map(len, job.variants.values())):
        copies[0].only_with = []
    return copies


def _home(job: PrintJob, rules: Rules, board: str) -> list[components.Mat]:
    printed = rules.boards.get(board, {})
    layout = {coordinates(read_hex(at)): terrain for terrain, hexes in printed.items() for at in hexes}
    pages = components.home_mats(layout)
    job.capped(len(layout), components.shown(pages), f"terrain hexes of the board {quoted(board)}")
    return pages


def _rounds(rules: Rules, players: int) -> int:
    if not rules.eras:
        return _USUAL_ROUNDS
    return tiles_in(rules.eras) + rounds_after_the_final_tile(rules, players)


def _most_allocations(job: PrintJob, rules: Rules, rounds: int) -> int:
    """The most allocations in a plan: each needs a settler and its own building, and a round adds a tile."""
    players = job.state.players if job.state else []
    # A waiver or a change of rules may have left a player with more than these rules allow.
    houses = max([rules.house.max, *(player.houses for player in players)])
    standing = max([0, *(len(workplaces(job.state, player)) for player in players)])
    to_come = sum(sum(era.buildings.values()) for era in rules.eras) if rules.eras else rounds
    starting = max([0, *(starting_range(rules, board).max for board in rules.boards)])
    return min(population(rules, houses), max(standing, starting) + min(to_come, rounds))
