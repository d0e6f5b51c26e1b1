"""Many games between bots, added up in constant memory, and what the bots did in none of them."""

from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom.applying import KIND, is_entered_by_the_table, rules_at
from thorganby_cli.custom.vocabulary import ACTION
from thorganby_cli.engine.lines import Stop
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games import game_named
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.identity import RulesIdentity, identify
from thorganby_cli.rulesets.values import rules_for
from thorganby_cli.simulation.bot_games import BOT_FAILED, Matchup, play, record_of
from thorganby_cli.simulation.contract import Feature, FeatureOf
from thorganby_cli.stats.answers import Answer
from thorganby_cli.stats.differences import ComparedSection, Movement, differences_between, movements_among
from thorganby_cli.stats.groups import Group, GroupTally, Tally, group_summary, measures_of
from thorganby_cli.stats.observation import Observation, Observer

_MOST_SUBJECTS = 6
_MOST_REASONS = 5  # a programmer's bot can fail differently in every game
_ACTING = Feature("custom-actions", "used the action {}", KIND, ("score",))


class Unused(Struct):
    feature: str
    subjects: list[str]
    """The buildings or cards that were not used, if the feature is about any."""
    spoils: list[str]
    """The ids of the measures that mislead as a result."""
    text: str


def features_used(referee: Referee) -> dict[FeatureOf, bool]:
    """Each feature that the game offered, and whether it was used."""
    events = {(event.kind, event.subject) for each in referee.played for event in each.events}
    events |= {(kind, "") for kind, _ in events}
    actions = ((_ACTING, rule.id) for rule in rules_at(referee.state, ACTION))
    offered = (*referee.game.features(referee.state), *actions)
    return {(feature, subject): (feature.event, subject) in events for feature, subject in offered}


def unused_among(game: str, uses: dict[FeatureOf, bool]) -> list[Unused]:
    subjects: dict[Feature, list[str]] = {}
    for (feature, subject), used in uses.items():
        if not used:
            subjects.setdefault(feature, []).extend([subject] if subject else [])
    labels = {measure.id: quoted(measure.label) for measure in measures_of(game)}
    return [
        Unused(
            feature.id,
            names,
            list(feature.spoils),
            f"Bots never {feature.deed.format(listed(names, 'or', most=_MOST_SUBJECTS))}, so do not trust "
            f"{listed((labels[id_] for id_ in feature.spoils), 'or')}.",
        )
        for feature, names in subjects.items()
    ]


class PlayedGame(Struct):
    series: int
    number: int
    outcome: Observation | str
    """The observation of a finished game, or else the reason why it was stopped."""
    record: bytes
    uses: dict[FeatureOf, bool]
    has_bot_failed: bool


class Series(Struct, kw_only=True):
    """The games under one rule set. `group` has the figures of those that finished."""

    rules: RulesIdentity
    varied: dict[str, Any]
    """By dotted key, the values that --vary gave this series."""
    seed: int
    played: int
    stopped: dict[str, int]
    """The number of stopped games, by reason."""
    unused: list[Unused]
    """What the bots did in none of the finished games."""
    by_hand: list[str]
    """The ids of the custom rules that have no `when`, which bots cannot play."""
    group: Group | None

    @property
    def answers(self) -> list[Answer]:
        return self.group.answers if self.group else []


class Simulation(Struct, kw_only=True):
    game: str
    bots: list[str]
    """As they sit in the first game. Each then moves one seat on after every game."""
    without: str | None
    """What one player in each game is forbidden to choose."""
    games: int
    """How many were asked for, in each series."""
    interrupted: bool
    answers: list[Answer]
    """Those of the series, if there is only one. Otherwise each series has its own, in its `group`."""
    series: list[Series]
    differences: list[ComparedSection] | None
    """The second series minus the first, if there are two and each has a finished game."""
    movements: list[Movement] | None
    """With --vary, the figures that differ among the series, the clearest first."""

    @property
    def is_varied(self) -> bool:
        """Whether the series are the rows of --vary. Otherwise there is one, or there are A and B."""
        return self.movements is not None

    @property
    def groups(self) -> list[Group]:
        """The figures of each series in which a game was finished."""
        return [series.group for series in self.series if series.group]


def seated(matchup: Matchup, number: int) -> Matchup:
    """The matchup of the game with this number, in which the bots and the restriction have moved on."""
    seats, earlier = len(matchup.bots), number - 1
    shift = earlier
    if matchup.without:
        seat, name = matchup.without
        matchup = replace(matchup, without=((seat + earlier) % seats, name))
        shift = earlier // seats  # the bots move more slowly, so that each is restricted in each seat
    if len(set(matchup.bots)) == 1:
        return matchup
    return replace(
        matchup,
        bots=[matchup.bots[(seat - shift) % seats] for seat in range(seats)],
        lineup=matchup.bots,
        bot_makers={(seat + shift) % seats: maker for seat, maker in matchup.bot_makers.items()},
    )


def play_one(matchups: list[Matchup], keep_record: bool, index: int) -> PlayedGame:
    """Play one game. The series alternate, so an interrupted comparison has about as many games of each."""
    number, series = divmod(index, len(matchups))
    referee = play(seated(matchups[series], number + 1), number + 1, observer := Observer())
    last = referee.latest.line
    outcome = str(last.why) if isinstance(last, Stop) else observer.observation(referee, generated=True)
    return PlayedGame(
        series,
        number + 1,
        outcome,
        record_of(referee) if keep_record else b"",
        features_used(referee),
        last.meta == BOT_FAILED,
    )


class SimulationTally:
    def __init__(self, matchups: list[Matchup], games: int) -> None:
        self._matchups, self._games = matchups, games
        self._tallies = [Tally() for _ in matchups]
        self._stopped: list[Counter[str]] = [Counter() for _ in matchups]
        self._uses: list[dict[FeatureOf, bool]] = [{} for _ in matchups]
        self.played = 0
        self.has_bot_failed = False

    def add(self, played: PlayedGame) -> None:
        self.played += 1
        if isinstance(played.outcome, str):
            self.has_bot_failed |= played.has_bot_failed
            stopped = self._stopped[played.series]
            is_listed = played.outcome in stopped or len(stopped) < _MOST_REASONS
            stopped[played.outcome if is_listed else "other reasons"] += 1
        else:
            self._tallies[played.series].add(played.outcome)
            uses = self._uses[played.series]
            uses |= {feature: used or uses.get(feature, False) for feature, used in played.uses.items()}

    def simulation(self, varied: list[dict[str, Any]]) -> Simulation:
        groups = [next(iter(tally.groups.values()), None) for tally in self._tallies]
        finished = [group for group in groups if group]
        series = list(map(_series, self._matchups, groups, self._stopped, self._uses, varied))
        matchup = self._matchups[0]
        return Simulation(
            game=matchup.game,
            bots=matchup.bots,
            without=matchup.without[1] if matchup.without else None,
            games=self._games,
            interrupted=self.played < self._games * len(groups),
            answers=series[0].answers if len(series) == 1 else [],
            series=series,
            differences=differences_between(*finished) if len(finished) == len(groups) == 2 else None,
            movements=movements_among(finished) if any(varied) else None,
        )


def _series(
    matchup: Matchup,
    group: GroupTally | None,
    stopped: Counter[str],
    uses: dict[FeatureOf, bool],
    varied: dict[str, Any],
) -> Series:
    game = game_named(matchup.game)
    rules = rules_for(game, matchup.edition, matchup.changes)
    return Series(
        rules=identify(game, matchup.edition, rules),
        varied=varied,
        seed=matchup.seed,
        played=stopped.total() + (group.games if group else 0),
        stopped=dict(stopped),
        unused=unused_among(matchup.game, uses),
        by_hand=sorted(id_ for id_, rule in rules.custom.items() if is_entered_by_the_table(rule)),
        group=group_summary(group) if group else None,
    )
