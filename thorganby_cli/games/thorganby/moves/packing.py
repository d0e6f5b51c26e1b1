"""The ways to fit the starting buildings on a board. It is a packing problem, so the search is limited."""

from collections import Counter
from collections.abc import Iterator, Sequence

from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.placement import Placement

Kinds = Sequence[str | None]
"""Kinds of building, sorted. None stands for any kind, and is not mixed with named kinds."""

MOST_STEPS = 1_000_000
"""The search gives up after this many steps without finding a further way."""


def ways_to_place(kinds: Kinds, places: list[Placement]) -> Iterator[tuple[Placement, ...]]:
    """Each way to put those kinds on different hexes."""
    search = _Search()
    for way in search.ways(kinds, places):
        yield way
        search.steps_left = MOST_STEPS


def can_place(kinds: Kinds, places: list[Placement]) -> bool:
    return _Search().has_room(kinds, places)


class _Search:
    def __init__(self) -> None:
        self.steps_left = MOST_STEPS

    def ways(self, kinds: Kinds, places: list[Placement]) -> Iterator[tuple[Placement, ...]]:
        if not kinds:
            yield ()
        elif self.has_room(kinds, places):
            for index, first in enumerate(places):
                if kinds[0] in (None, first.kind) and self.steps_left > 0:
                    earlier = [each for each in places[:index] if kinds[0] not in (None, each.kind)]
                    taken = set(first.hexes)
                    free = [each for each in earlier + places[index:] if taken.isdisjoint(each.hexes)]
                    yield from ((first, *rest) for rest in self.ways(kinds[1:], free))

    def has_room(self, kinds: Kinds, places: list[Placement]) -> bool:
        return _first_places_will_do(kinds, places) or self._can_pack(kinds, places)

    def _can_pack(self, kinds: Kinds, places: list[Placement]) -> bool:
        """Take the lowest free hex, and either leave it empty or start a building on it.

        A set of hexes is a number with a bit for each. No position is tried twice.
        """
        wanted, due = zip(*Counter(kinds).items(), strict=True)
        hexes = sorted({hex_ for each in places for hex_ in each.hexes})
        step = 1 + len(hexes) // 64  # longer numbers take more time and memory
        self.steps_left -= len(places) * step
        if self.steps_left <= 0:
            return False
        bits = {hex_: 1 << index for index, hex_ in enumerate(hexes)}
        sites = [
            {sum(bits[hex_] for hex_ in each.hexes) for each in places if kind in (None, each.kind)}
            for kind in wanted
        ]
        if not all(sites):
            return False
        sizes = [min(site.bit_count() for site in some) for some in sites]
        starting_at: dict[int, list[tuple[int, int]]] = {bit: [] for bit in bits.values()}
        for number, some in enumerate(sites):
            for site in sorted(some):
                starting_at[site & -site].append((number, site))
        tried = set()

        def fits(free: int, due: tuple[int, ...]) -> bool:
            needed = sum(count * size for count, size in zip(due, sizes, strict=True))
            while 0 < needed <= free.bit_count() and (free, due) not in tried and self.steps_left > 0:
                tried.add((free, due))
                lowest = free & -free
                self.steps_left -= (1 + len(starting_at[lowest])) * step
                for number, site in starting_at[lowest]:
                    if due[number] and site & free == site:
                        rest = (*due[:number], due[number] - 1, *due[number + 1 :])
                        if fits(free ^ site, rest):
                            return True
                free ^= lowest
            return not needed

        return fits(sum(bits.values()), due)


def _first_places_will_do(kinds: Kinds, places: list[Placement]) -> bool:
    """Whether giving each kind its first free place works. On a roomy board that saves the search."""
    due, taken = Counter(kinds), set[Hex]()
    for each in places:
        kind = None if None in due else each.kind
        if due[kind] and taken.isdisjoint(each.hexes):
            due[kind] -= 1
            taken.update(each.hexes)
    return not due.total()
