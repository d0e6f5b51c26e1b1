"""What must be printed so that every number of players can start, whatever a `setup` rule sets for it."""

from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.games.thorganby.ruleset import Era, Rules
from thorganby_cli.render.printing import PrintJob

_TABLES = ("goods", "buildings", "objectives", "boards", "board_setup", "terrain_colours")


class Piles(Struct):
    """The tiles with which these numbers of players start."""

    players: list[int]
    eras: list[Era]

    @property
    def tiles(self) -> int:
        return tiles_in(self.eras)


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
