"""How much to print, so that every number of players can finish a game, whatever a `setup` rule sets."""

from collections import Counter
from collections.abc import Iterable
from math import ceil
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom import survey
from thorganby_cli.engine.goods import times
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.thorganby.ruleset import Era, Rules
from thorganby_cli.render.printing import PrintJob

_TABLES = ("goods", "buildings", "objectives", "boards", "board_setup", "terrain_colours")
LARGE_TOKEN = 5
"""How many goods the larger token stands for."""
_SINGLES_FOR_A_PLAYER = {"raw": 13, "intermediate": 8, "advanced": 6}
_FEWEST_SINGLES = 13
_MOST_LARGE_TOKENS = 78
_ROUNDS_UNCOLLECTED = 4
"""For how many rounds the output of every building may lie outside storage and carts."""
_CUSTOM_GAIN = 2
"""How many of a good each player is assumed to gain in a round, if a custom rule gives it."""


class Piles(Struct):
    """The tiles with which these numbers of players start."""

    players: list[int]
    eras: list[Era]

    @property
    def tiles(self) -> int:
        return tiles_in(self.eras)


class Tokens(Struct):
    """The tokens of one good."""

    singles: int
    large: int


def tiles_in(eras: list[Era]) -> int:
    return sum(sum(era.terrain.values()) + sum(era.buildings.values()) for era in eras)


def piles_by_players(job: PrintJob) -> list[Piles]:
    found: list[Piles] = []
    for rules, counts in job.variants.items():
        if same := next((piles for piles in found if piles.eras == rules.eras), None):
            same.players = sorted(same.players + counts)
        else:
            found.append(Piles(counts, rules.eras))
    return found


def with_every_component(job: PrintJob) -> Rules:
    """The job's rules, with each component that exists only for some number of players."""
    rules: Rules = job.rules
    tables: dict[str, Any] = {name: dict(getattr(rules, name)) for name in _TABLES}
    terrains = dict.fromkeys(rules.terrains)
    for variant in job.variants:
        terrains |= dict.fromkeys(variant.terrains)
        for name, table in tables.items():
            table |= {id_: entry for id_, entry in getattr(variant, name).items() if id_ not in table}
    return replace(rules, terrains=list(terrains), **tables)


def enough_tiles(job: PrintJob, untracked: int) -> dict[int, tuple[Counter[str], Counter[str]]]:
    """By era, the most of each terrain and building that any number of players needs.

    Era 0 is a supply that is not tracked, with that many of each kind.
    """
    most: dict[int, tuple[Counter[str], Counter[str]]] = {}
    for rules in job.variants:
        piles = {number: (era.terrain, era.buildings) for number, era in enumerate(rules.eras, 1)} or {
            0: (dict.fromkeys(rules.terrains, untracked), dict.fromkeys(rules.buildings, untracked))
        }
        for number, (terrain, buildings) in piles.items():
            most_terrain, most_buildings = most.setdefault(number, (Counter(), Counter()))
            most_terrain |= Counter(terrain)
            most_buildings |= Counter(buildings)
    return most


def enough_tokens(
    job: PrintJob, rules: Rules, goods: list[str], buildings: list[str], players: int, rounds: int, room: int
) -> dict[str, Tokens]:
    """Enough of each good to fill the `room` in storage and carts, or all that a game can make if less.

    `buildings` has the kind of each printed tile.
    """
    in_a_round = _largest_output(job, rules, buildings)
    for id_ in survey.goods_given(job.game, job.rules):
        in_a_round[id_] += _CUSTOM_GAIN * players
    given = _largest_gifts(job, players)
    tokens = {}
    for id_ in goods:
        good = rules.goods[id_]
        most = given[id_] + rounds * in_a_round[id_]
        if good.space:
            most = min(most, max(room // good.space, given[id_] + _ROUNDS_UNCOLLECTED * in_a_round[id_]))
        singles = max(min(most, players * _SINGLES_FOR_A_PLAYER[good.tier]), _FEWEST_SINGLES)
        large = ceil(max(most - singles, 0) / LARGE_TOKEN)
        what = f"tokens for {LARGE_TOKEN} {quoted(job.good_title(id_))}"
        tokens[id_] = Tokens(singles, job.capped(large, _MOST_LARGE_TOKENS, what))
    return tokens


def _largest_output(job: PrintJob, rules: Rules, buildings: list[str]) -> Counter[str]:
    """What these buildings make if all of them work once, under any custom rule's `set`."""
    most: Counter[str] = Counter()
    for each in (rules, *survey.rules_under_sets(job.game, job.rules)):
        most |= _total(each.full_output.get(kind, {}) for kind in buildings)
    return most


def _largest_gifts(job: PrintJob, players: int) -> Counter[str]:
    """An upper bound on the goods that are handed out at setup and for laying terrain."""
    most: Counter[str] = Counter()
    for rules in job.variants:
        starting = [rules.starting_goods, *(setup.goods for setup in rules.board_setup.values())]
        bonuses = [*rules.placement_bonus.common.items(), *rules.placement_bonus.home.items()]
        tiles = _total(era.terrain for era in rules.eras)
        most |= _total(
            [
                *(times(goods, players) for goods in starting if isinstance(goods, dict)),
                *(seat.goods for seat in rules.seats),
                *(times(goods, tiles[terrain] or players) for terrain, goods in bonuses),
            ]
        )
    return most


def _total(counts: Iterable[dict[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter())
