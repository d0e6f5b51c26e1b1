"""The changes that have been tried, and which of them are worth reporting."""

from collections.abc import Callable
from math import inf
from typing import Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from thorganby_cli.referee.position import Position
from thorganby_cli.slips.guesses import MISCOUNTED, Slip, in_words, is_legal
from thorganby_cli.slips.trials import Trials

Change = Literal["with", "before", "void"]

MOST_SHOWN = 5
_MARGIN = 2
"""The search skips a slip whose rarity exceeds that of one that fits by this much."""


class Lead(Struct):
    """A change at the line with this `index`, which makes the record valid up to the line at `reaches`."""

    rarity: float
    index: int
    change: Change
    slip: Slip
    reaches: int


def unordered(value: object) -> str:
    """A key that is the same for two lines whose parts differ only in their order."""
    if isinstance(value, Struct):
        value = to_builtins(value)
    if isinstance(value, dict):
        return str(sorted((name, unordered(part)) for name, part in value.items()))
    return str(sorted(map(unordered, value))) if isinstance(value, list | tuple) else str(value)


class Leads:
    """The leads so far, kept up to date at every moment so that the search can be interrupted."""

    def __init__(self, trials: Trials, may_make: Callable[[int, Change], bool]) -> None:
        """`may_make` says whether a change can be made at an index."""
        self.trials, self._may_make = trials, may_make
        self._fits: dict[object, Lead] = {}
        self.furthest: Lead | None = None
        """The change that gets furthest past the failure without mending the whole record."""
        self.too_rare = inf
        """A slip of this rarity or more would not be reported even if it fitted."""

    def __len__(self) -> int:
        return len(self._fits)

    def fits(self, miscounts: bool) -> list[Lead]:
        """The changes that mend the whole record, to moves or else to the count, likeliest first."""
        leads = [lead for lead in self._fits.values() if (lead.slip.kind is MISCOUNTED) == miscounts]
        return sorted(leads, key=lambda lead: (lead.rarity, -lead.index))

    def try_(
        self, position: Position, index: int, slip: Slip, rarity: float, inserted: bool = False
    ) -> tuple[int, Position] | None:
        """Try the change. Return where the record then fails and the position there, or None."""
        trials = self.trials
        change: Change = "before" if inserted else "with" if slip.line else "void"
        if (
            rarity >= self.too_rare
            or not self._may_make(index, change)
            or (slip.line and not is_legal(position, slip.line))
        ):
            return None
        reaches, after = trials.run(position, index, slip.line, inserted)
        if reaches > trials.failure and slip.line and type(slip.line) in position.game.move_types:
            slip = replace(slip, text=f"{in_words(position, slip.line)} ({slip.text})")
        lead = Lead(rarity, index, change, slip, reaches)
        if reaches == len(trials.lines):
            self._keep(lead)
            return None
        best = self.furthest
        if reaches > trials.failure and (not best or (reaches, -rarity) > (best.reaches, -best.rarity)):
            self.furthest = lead
        return reaches, after

    def _keep(self, lead: Lead) -> None:
        # A line that was left out often fits at several places in its round, and those are one suggestion.
        where = self.trials.rounds[lead.index] if lead.change == "before" else lead.index
        key = lead.change, where, unordered(lead.slip.line)
        if key not in self._fits or lead.rarity < self._fits[key].rarity:
            self._fits[key] = lead
        if found := [each.rarity for each in self.fits(miscounts=False)]:
            self.too_rare = min([found[0] + _MARGIN, *found[MOST_SHOWN:]])
