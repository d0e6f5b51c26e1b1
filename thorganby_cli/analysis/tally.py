"""Adding up observations, in memory that does not grow with their number."""

from collections import defaultdict
from typing import NamedTuple

from thorganby_cli.analysis.intervals import Sums
from thorganby_cli.analysis.observation import Observation
from thorganby_cli.engine.measures import MeasureKey
from thorganby_cli.rulesets.identity import RulesIdentity


class GroupKey(NamedTuple):
    """Games are added together only if all of this is the same."""

    game: str
    rules: str
    players: int
    generated: bool
    bots: tuple[str, ...]
    irregular: bool


class GroupTally:
    def __init__(self, key: GroupKey, rules: RulesIdentity) -> None:
        self.key = key
        self.rules = rules
        self.games = self.partial = 0
        self.sums: dict[MeasureKey, Sums] = defaultdict(Sums)
        self.breaches: dict[str, Sums] = defaultdict(Sums)

    def add(self, seen: Observation) -> None:
        self.games += 1
        self.partial += seen.partial
        sums = self.sums
        for slot, (x, y) in seen.measurements.items():
            sums[slot].add(x, y)
        for breach, lines in seen.breaches.items():
            self.breaches[breach].add(lines)


class Tally:
    def __init__(self) -> None:
        self.groups: dict[GroupKey, GroupTally] = {}
        self._rules: dict[str, RulesIdentity] = {}

    def add(self, seen: Observation) -> GroupTally:
        """Add a game to its group, and return the group. A rule set keeps the name from its first game."""
        key = GroupKey(seen.game, seen.rules.id, seen.players, seen.generated, seen.bots, seen.irregular)
        if key not in self.groups:
            self.groups[key] = GroupTally(key, self._rules.setdefault(key.rules, seen.rules))
        self.groups[key].add(seen)
        return self.groups[key]
