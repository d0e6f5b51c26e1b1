"""What a worker's move and a Residence's have in common: a square, and the buildings used from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Generic, Self

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import amount_words
from thorganby_cli.engine.diagnostics import Amend, Refusal
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.moves import GameMove, L
from thorganby_cli.engine.parts import Word, parts_of
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town.descriptions import effect_in_words
from thorganby_cli.games.little_town.lines import Use, Uses
from thorganby_cli.games.little_town.moves.building_effects import (
    BuildingUse,
    UseSequence,
    Visit,
    as_entries,
    rent_for,
)
from thorganby_cli.games.little_town.moves.squares import usable_neighbours
from thorganby_cli.games.little_town.moves.substitution import substitution_for
from thorganby_cli.games.little_town.parts import COINS
from thorganby_cli.games.little_town.ruleset import GOODS, RESOURCES
from thorganby_cli.games.little_town.state import Player, Site, State

_MOST_NEIGHBOURS = 8
MARKS = {f"{COINS}:": "substitute", "-": "give", "+": "take"}
"""In shorthand, what starts an amount of each field of a use."""


class UsingMove(GameMove[State, Player, L], Generic[L]):
    square: int
    label: str
    gathered: Goods
    """What is collected before any building is used."""
    uses: Sequence[BuildingUse] = ()
    sequence: UseSequence | None = None
    """The payments, gains and faults of the uses, if there are any."""

    @property
    def visits(self) -> list[Visit]:
        return self.sequence.visits if self.sequence else []

    def with_uses(self, state: State, uses: list[BuildingUse]) -> Self:
        return replace(
            self, uses=uses, sequence=UseSequence(state, self.player, self.square, self.gathered, uses)
        )

    def held_after(self, state: State) -> Goods:
        return (self.sequence or UseSequence(state, self.player, self.square, self.gathered, [])).held

    def then_using(self, state: State, site: Site, give: Goods, take: Goods) -> Self:
        """The move with one more use, and with coins for just what is missing."""
        held = added(self.held_after(state), {"coins": -rent_for(state, self.player, site)})
        substitute = substitution_for(state.rules, held, added(state.building(site).takes, give)) or {}
        use = BuildingUse(site.square, state.board.labels[site.square], substitute, give, take)
        return self.with_uses(state, [*self.uses, use])

    def unused_neighbours(self, state: State) -> list[Site]:
        used = {use.square for use in self.uses}
        return [site for site in usable_neighbours(state, self.square) if site.square not in used]

    def extensions(self, state: State) -> Iterator[Self]:
        for site in self.unused_neighbours(state):
            yield from self.ways_to_use(state, site)

    def ways_to_use(self, state: State, site: Site) -> Iterator[Self]:
        """The ways to use the building: one, or one for each trade if it trades."""
        size = state.building(site).trade_size
        for give in _lots(size):
            yield from (self.then_using(state, site, give, take) for take in _lots(size))

    def advise(self, state: State, refusal: Refusal) -> None:
        may_help = refusal.code == "cannot-pay" and len(self.uses) <= _MOST_NEIGHBOURS
        if may_help and (order := self._payable_order(state, [], refusal.waivers, set())):
            refusal.data["order"] = labels = [use.label for use in order]
            when = f"if the buildings were used in the order {listed(labels, 'then')}"
            refusal.remedies.insert(0, Amend(when, {"use": as_entries(order)}))

    def _payable_order(
        self, state: State, start: list[BuildingUse], allowed: tuple[str, ...], tried: set[frozenset[int]]
    ) -> list[BuildingUse] | None:
        """An order that begins with `start` and has no fault. No set of uses is tried twice."""
        if len(start) == len(self.uses):
            return start
        if (chosen := frozenset(map(id, start))) in tried:
            return None
        tried.add(chosen)
        for longer in ([*start, use] for use in self.uses if id(use) not in chosen):
            faults = UseSequence(state, self.player, self.square, self.gathered, longer).faults
            if all(fault.code in allowed for fault in faults) and (
                order := self._payable_order(state, longer, allowed, tried)
            ):
                return order
        return None

    def use_words(self, state: State) -> Iterator[Word]:
        for use in self.uses:
            site = state.sites.get(use.square)
            yield Word(
                use.label.lower(), f"{site.building}: {effect_in_words(state.building(site))}" if site else ""
            )
            for mark, field in MARKS.items():
                goods = getattr(use, field)
                yield from amount_words(goods, GOODS, mark, meaning=parts_of(Use)[field].in_words(goods))


def _lots(size: int) -> Iterator[Goods]:
    """Each choice of that many resources."""
    return (dict(Counter(lot)) for lot in combinations_with_replacement(RESOURCES, size))


def uses_in_words(state: State, uses: Uses) -> str:
    """`, using the Bakery on B1 (coins for 1 wheat)`, or nothing."""
    said = []
    for use in (Use(each) if isinstance(each, str) else each for each in uses):
        site = state.sites.get(state.board.by_label.get(use.at, -1))
        choices = [
            parts_of(Use)[field].in_words(goods) for field in MARKS.values() if (goods := getattr(use, field))
        ]
        said.append(
            (f"the {state.describe(site)}" if site else use.at)
            + (f" ({', '.join(choices)})" if choices else "")
        )
    return f", using {listed(said)}" if said else ""
