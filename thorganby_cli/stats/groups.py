"""Groups of games: adding them up, and their figures."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from thorganby_cli.engine.names import fold
from thorganby_cli.games import game_named
from thorganby_cli.rulesets.identity import RulesIdentity
from thorganby_cli.stats import custom_uses, observation
from thorganby_cli.stats.answers import Answer, MeasureSums, answers_from
from thorganby_cli.stats.contract import Measure, MeasureKey, MeasureKind
from thorganby_cli.stats.intervals import ENOUGH_GAMES, Interval, Sums, interval
from thorganby_cli.stats.numbers import rounded
from thorganby_cli.stats.observation import Observation


class GroupKey(NamedTuple):
    """Games are added together only if all of this is the same."""

    game: str
    rules: str
    name: str
    """The name of the rules, which is the only sign of a rule that the players apply by hand."""
    players: int
    generated: bool
    bots: tuple[str, ...]
    rotated: bool
    without: str | None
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
        self._covered: Counter[str] = Counter()
        """For each measure that omits zeros, the games so far that count for it."""

    def add(self, seen: Observation) -> None:
        for slot, (x, y) in seen.measurements.items():
            sums = self.sums[slot]
            if y:
                sums.is_constant = slot in seen.constants and (sums.is_constant or not sums.n)
            sums.add(x, y)
        self._add_omitted_zeros(seen)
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

    def _add_omitted_zeros(self, seen: Observation) -> None:
        """A subject that is missing from this game, or was from earlier ones, had 0 in them."""
        self._covered.update(
            measure.id
            for measure in observation.MEASURES
            if measure.omits_zeros and measure.covers(partial=seen.partial, stopped=seen.stopped)
        )
        for (measure, _), sums in self.sums.items():
            while sums.n < self._covered.get(measure, 0):
                sums.add(0)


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
            seen.rotated,
            seen.without,
            seen.irregular and not as_regular,
        )
        if key not in self.groups:
            self.groups[key] = GroupTally(key, self._rules.setdefault((key.rules, key.name), seen.rules))
        self.groups[key].add(seen)
        return self.groups[key]


class Figure(Struct, kw_only=True):
    """A value with its 95% interval. Proportions and shares run from 0 to 1; None means too few games."""

    measure: str
    subject: str
    """The seat or component that it is about; empty for a figure of the whole game."""
    label: str
    kind: MeasureKind
    value: float | None
    n: int
    """The number of games that it is based on."""
    low: float | None
    high: float | None
    values: list[float] = []
    """Each game's value, lowest first. Empty if there are enough games for the interval to be useful."""

    @property
    def is_few(self) -> bool:
        return self.n < ENOUGH_GAMES


class Legend(Struct):
    """What a measure means, and what its n counts."""

    meaning: str
    unit: str


class Section(Struct, kw_only=True):
    id: str
    title: str
    legend: dict[str, Legend]
    figures: list[Figure]


class Untouched(Struct):
    """Something that never happened in the `n` games in which it could have."""

    subject: str
    measure: str
    text: str
    n: int


class Partners(Struct):
    """Two people, and how often they worked together."""

    players: tuple[str, str]
    times: int


class Group(Struct, kw_only=True):
    """The finished games of one rule set and number of players."""

    game: str
    rules: RulesIdentity
    players: int
    generated: bool
    bots: list[str]
    """The bots, if `simulate` played the games: by seat, or if `rotated` as they sat in the first game."""
    rotated: bool
    """Whether the bots differ and took each seat in turn."""
    without: str | None
    """What one player in each game was forbidden to choose."""
    irregular: bool
    games: int
    partial: int
    """How many of the games have unrecorded play, and count only in figures about the final position."""
    pooled: int
    """How many of the games are irregular, and were pooled with the regular ones."""
    stopped: int
    """How many more games were stopped, and count only in the figures that go by the round."""
    too_few: bool
    answers: list[Answer]
    findings: list[str]
    """The texts of the clear answers."""
    partners: list[Partners]
    untouched: list[Untouched]
    sections: list[Section]


def summarise(tally: Tally) -> list[Group]:
    """Summarise each group. Sort real before generated, regular before irregular, and large before small."""
    groups = []
    for key, group in tally.groups.items():
        regular = tally.groups.get(key._replace(irregular=False)) if key.irregular else None
        groups.append(group_summary(group, regular.games if regular else 0))
    return sorted(groups, key=_order)


def _order(group: Group) -> tuple[object, ...]:
    rules = (len(group.rules.changes), group.rules.edition, group.rules.id)
    return (group.generated, group.irregular, -group.games, group.game, *rules, group.players, group.bots)


def group_summary(group: GroupTally, regular_games: int = 0) -> Group:
    """Summarise a group. The rate of a breach also counts the `regular_games`, which had none."""
    key, breaches = group.key, list(_breaches(group, group.games + regular_games))
    found = [*breaches, *measure_sums(group)] if key.irregular else [*measure_sums(group), *breaches]
    if not group.games:  # only stopped games, which count in few figures
        found = [each for each in found if each.sums.n]
    too_few = group.games < ENOUGH_GAMES
    answers = []
    if not (too_few or key.irregular):
        mixed = len(set(key.bots)) > 1
        answers = answers_from(found, key.players, mixed=mixed, rotated=key.rotated, without=key.without)
    return Group(
        game=key.game,
        rules=group.rules,
        players=key.players,
        generated=key.generated,
        bots=list(key.bots),
        rotated=key.rotated,
        without=key.without,
        irregular=key.irregular,
        games=group.games,
        partial=group.partial,
        pooled=group.pooled,
        stopped=group.stopped,
        too_few=too_few,
        answers=answers,
        findings=[answer.text for answer in answers if answer.clear],
        partners=[
            Partners(*each) for each in sorted(group.partners.items(), key=lambda each: (-each[1], each[0]))
        ],
        untouched=[
            Untouched(subject, measure.id, measure.untouched.format("never"), sums.n)
            for measure, subject, sums in found
            if measure.untouched and sums.n and not sums.x
        ],
        sections=[_section(list(some)) for _, some in groupby(found, lambda each: each.measure.topic)],
    )


def measures_of(game: str) -> tuple[Measure, ...]:
    return (*observation.MEASURES, *game_named(game).meter().measures)


def measure_sums(group: GroupTally) -> list[MeasureSums]:
    """List the group's sums in the order of the measures, and then of the rules' components."""
    measures = {measure.id: (place, measure) for place, measure in enumerate(measures_of(group.key.game))}

    def order(slot: MeasureKey) -> tuple[int, str]:
        place, measure = measures[slot[0]]
        # The subjects of custom rules come in the order in which the games happened to show them.
        return place, slot[1] if measure in custom_uses.MEASURES else ""

    slots = sorted(group.sums, key=order)
    return [MeasureSums(measures[id_][1], subject, group.sums[id_, subject]) for id_, subject in slots]


def _breaches(group: GroupTally, games: int) -> Iterator[MeasureSums]:
    ranked = sorted(group.breaches.items(), key=lambda item: (-item[1].n, -item[1].x, item[0]))
    for breach, lines in ranked:
        yield MeasureSums(observation.BROKEN, breach, Sums.of_games(lines.n, games))
    for breach, lines in ranked:
        yield MeasureSums(observation.TIMES_BROKEN, breach, lines)


def _section(some: list[MeasureSums]) -> Section:
    topic = some[0].measure.topic
    legend = {measure.id: Legend(measure.meaning, measure.unit) for measure, _, _ in some}
    return Section(id=topic.id, title=topic.title, legend=legend, figures=[figure(*each) for each in some])


def figure(measure: Measure, subject: str, sums: Sums) -> Figure:
    ends = interval(measure.kind, sums)
    if ends and measure.kind == "mean":
        ends = _narrowed(measure, sums, ends)
    return Figure(
        measure=measure.id,
        subject=subject,
        label=measure.label,
        kind=measure.kind,
        value=rounded(sums.value) if sums.n else None,
        n=sums.n,
        low=rounded(ends[0]) if ends else None,
        high=rounded(ends[1]) if ends else None,
        values=sorted(map(rounded, sums.values)) if sums.n < ENOUGH_GAMES else [],
    )


def _narrowed(measure: Measure, sums: Sums, ends: Interval) -> Interval:
    """Narrow a mean's interval to plausible values.

    With enough games, it stays within their range. With fewer, it stops at 0 if no game is beyond 0.
    """
    if sums.n >= ENOUGH_GAMES:
        return max(ends[0], sums.least), min(ends[1], sums.most)
    if measure in (observation.EDGE, observation.ITEM_EDGE):
        return ends
    return max(ends[0], 0) if sums.least >= 0 else ends[0], min(ends[1], 0) if sums.most <= 0 else ends[1]
