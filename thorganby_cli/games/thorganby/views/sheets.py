"""A playable prototype of Thorganby: what goes on its pages."""

from itertools import cycle
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.words import quoted
from thorganby_cli.games.thorganby.hexes import MIDDLE, coordinates, label, read_hex
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.piles import rounds_after_the_final_tile
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD
from thorganby_cli.games.thorganby.ruleset import TIERS, Rules
from thorganby_cli.games.thorganby.views import cut_outs, mats
from thorganby_cli.games.thorganby.views.terrain import tints
from thorganby_cli.render.print_job import PrintJob

_MOST_SEATS = 8
_MOST_BOARDS = 16
_TILES_ON_TWO_PAGES = 10
_USUAL_ROUNDS = 28
_TOKENS = {"raw": 39, "intermediate": 26, "advanced": 13}  # whole rows


class PrintedBoard(Struct):
    name: str
    player: str
    pages: list[mats.Mat]


def contents(job: PrintJob) -> dict[str, Any]:
    rules: Rules = job.rules
    seats = _seats(job)
    boards = _boards(job, seats)
    terrain, buildings = cut_outs.supply(job)
    tall = not rules.eras or len(terrain) > _TILES_ON_TWO_PAGES
    houses = job.capped(rules.house.max, 14, "houses of each player")
    rounds = job.capped(_rounds(rules, len(seats)), 2 * _USUAL_ROUNDS, "rounds of a planning sheet")
    return {
        "hex": mats.HEX,
        "tints": tints(rules.terrains, rules.terrain_colours),
        "common": mats.mats(coordinates(MIDDLE), 2, 2 if tall else 1, mats.PAGE_ROWS, {}),
        "middle": label(MIDDLE),
        "players": [player for player, _ in seats],
        "boards": boards,
        "terrain_tiles": terrain,
        "building_tiles": buildings + cut_outs.starting_buildings(job, [b.name for b in boards if b.name]),
        "spaces": job.capped(rules.storage.spaces, 52, "storage spaces of each player"),
        "house_spaces": job.capped(rules.storage.per_house, 6, "storage spaces of each house"),
        "houses": houses,
        "populations": [population(rules, count) for count in range(houses + 1)],
        "settlers": job.capped(population(rules, rules.house.max), 39, "settlers of each player"),
        "carts": job.capped(rules.carts.count, 6, "carts of each player"),
        "cart_spaces": job.capped(rules.carts.capacity, 11, "spaces of each cart"),
        "tokens": {
            id_: _TOKENS[rules.goods[id_].tier] for id_ in job.first(rules.goods, "kinds of token", 24)
        },
        "rounds": rounds,
        "allocations": _most_allocations(job, rounds),
        "tiers": TIERS,
    }


def _seats(job: PrintJob) -> list[tuple[str, str]]:
    """Each player's name, if it is known, and their board, if the rules have one."""
    rules: Rules = job.rules
    if job.state:
        seats = [(player.name, player.board) for player in job.state.players]
    else:
        boards = cycle([USUAL_BOARD] if USUAL_BOARD in rules.boards else [*rules.boards] or [""])
        seats = [("", next(boards)) for _ in range(rules.players.max)]
    return job.first(seats, "players' sets", _MOST_SEATS)


def _boards(job: PrintJob, seats: list[tuple[str, str]]) -> list[PrintedBoard]:
    used = {board for _, board in seats}
    spare = [] if job.state else [("", board) for board in job.rules.boards if board not in used]
    chosen = job.first(seats + spare, "player boards", _MOST_BOARDS)
    return [PrintedBoard(board, player, _home(job, board)) for player, board in chosen]


def _home(job: PrintJob, board: str) -> list[mats.Mat]:
    printed = job.rules.boards.get(board, {})
    layout = {coordinates(read_hex(at)): terrain for terrain, hexes in printed.items() for at in hexes}
    pages = mats.home_mats(layout)
    job.capped(len(layout), mats.shown(pages), f"terrain hexes of the board {quoted(board)}")
    return pages


def _rounds(rules: Rules, players: int) -> int:
    if not rules.eras:
        return _USUAL_ROUNDS
    placed = sum(sum(era.terrain.values()) + sum(era.buildings.values()) for era in rules.eras)
    return placed + rounds_after_the_final_tile(rules, players)


def _most_allocations(job: PrintJob, rounds: int) -> int:
    """Each allocation of a plan needs a settler and a building of its own, and a round adds one tile."""
    rules: Rules = job.rules
    players = job.state.players if job.state else []
    # A waiver or a change of rules may have left a player with more than these rules allow.
    houses = max([rules.house.max, *(player.houses for player in players)])
    standing = max([0, *(len(workplaces(job.state, player)) for player in players)])
    to_come = sum(sum(era.buildings.values()) for era in rules.eras) if rules.eras else rounds
    return min(population(rules, houses), max(standing, rules.starting_buildings.max) + min(to_come, rounds))
