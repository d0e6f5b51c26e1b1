"""Adding up observations, in memory that does not grow with their number."""

from collections import Counter, defaultdict
from typing import NamedTuple

from thorganby_cli.analysis.statistics.intervals import Sums
from thorganby_cli.analysis.statistics.observation import Observation
from thorganby_cli.engine.measures import MeasureKey
from thorganby_cli.engine.names import fold
from thorganby_cli.rulesets.identity import RulesIdentity


class GroupKey(NamedTuple):
    """Games are added together only if all of this is the same."""

    game: str
    rules: str
    name: str
    """The name of the rules, which is the only sign of a rule that the players apply by hand."""
    players: int
    generated: bool
    bots: tuple[str, ...]
    irregular: bool


class GroupTally:
    def __init__(self, key: GroupKey, rules: RulesIdentity) -> None:
        self.key = key
        self.rules = rules
        self.games = self.partial = self.pooled = self.stopped = 0
        self.partners: Counter[tuple[str, str]] = Counter()
        self._names: dict[str, str] = {}
        self.sums: dict[MeasureKey, Sums] = defaultdict(Sums)
        self.breaches: dict[str, Sums] = defaultdict(Sums)

    def add(self, seen: Observation) -> None:
        for slot, (x, y) in seen.measurements.items():
            self.sums[slot].add(x, y)
        for pair, times in seen.partners.items():
            first, second = sorted(self._names.setdefault(fold(name), name) for name in pair)
            self.partners[first, second] += times
        if seen.stopped:
            self.stopped += 1
            return
        self.games += 1
        self.partial += seen.partial
        self.pooled += seen.irregular and not self.key.irregular
        for breach, lines in seen.breaches.items():
            self.breaches[breach].add(lines)


class Tally:
    def __init__(self) -> None:
        self.groups: dict[GroupKey, GroupTally] = {}
        self._rules: dict[tuple[str, str], RulesIdentity] = {}

    def add(self, seen: Observation, *, as_regular: bool = False) -> GroupTally:
        """Add a game to its group, and return the group."""
        key = GroupKey(
            seen.game,
            seen.rules.id,
            seen.rules.name,
            seen.players,
            seen.generated,
            seen.bots,
            seen.irregular and not as_regular,
        )
        if key not in self.groups:
            self.groups[key] = GroupTally(key, self._rules.setdefault((key.rules, key.name), seen.rules))
        self.groups[key].add(seen)
        return self.groups[key]
