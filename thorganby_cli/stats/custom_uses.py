"""How often each custom rule was used in a game, by whom, and for how much."""

from collections import Counter
from collections.abc import Iterator, Mapping

from thorganby_cli.custom.applying import KIND, RuleUsed, rulebook_of
from thorganby_cli.custom.vocabulary import END, SETUP
from thorganby_cli.engine.events import Events, Transfer
from thorganby_cli.engine.state import AnyState
from thorganby_cli.stats.contract import Measure, Measurement, MeasureTopic, seat_name

USES = MeasureTopic("custom-uses", "Custom rules: how often they were used")
SEATS = MeasureTopic("custom-seats", "Custom rules: uses by seat")
AMOUNTS = MeasureTopic("custom-amounts", "Custom rules: goods and points")

# fmt: off
MEASURES = (
    ALL := Measure(USES, "rule-uses", "mean", "In a game",
        "times that the rule applied or was cited, paid or not; a rule that forbids, or scores at the end, "
        "has no uses", untouched="{} used", omits_zeros=True),
    EACH := Measure(USES, "rule-player-uses", "mean", "Each player", "one player's uses", omits_zeros=True),
    WINNER := Measure(USES, "rule-winner-uses", "mean", "The winner",
        "the winner's uses; joint winners are averaged", omits_zeros=True),
    BY_SEAT := Measure(SEATS, "rule-seat-uses", "mean", "Uses",
        "that seat's uses in a game; an exchange counts for the player whose line it is", omits_zeros=True),
    PAID := Measure(AMOUNTS, "rule-paid", "mean", "Paid",
        "how many all players paid or lost under the rule in a game", omits_zeros=True),
    GAINED := Measure(AMOUNTS, "rule-gained", "mean", "Gained",
        "how many they gained, from the supply or from each other", omits_zeros=True),
    UNPAID := Measure(AMOUNTS, "rule-unpaid", "mean", "Not paid",
        "how many they owed and could not pay", omits_zeros=True),
)
# fmt: on


class UseCounter:
    """Counts through one game."""

    def __init__(self) -> None:
        self._uses: Counter[tuple[str, int | None]] = Counter()
        self._amounts: Counter[tuple[Measure, str]] = Counter()

    def watch(self, state: AnyState, events: Events) -> None:
        for event in events:
            if isinstance(event, RuleUsed):
                self._uses[event.subject, state.all_seats.get(event.player)] += 1
                for good, count in event.short.items():
                    self._amounts[UNPAID, f"{event.subject}: {good}"] += count
            elif isinstance(event, Transfer) and event.kind == KIND:
                for _, good, change in event.changes():
                    self._amounts[GAINED if change > 0 else PAID, f"{event.subject}: {good}"] += abs(change)

    def measurements(self, state: AnyState, wins: Mapping[str, float]) -> Iterator[Measurement]:
        """`wins` has each player's part of the win."""
        rules = rulebook_of(state).rules.values() if state.rules.custom else ()
        usable = {rule.id for rule in rules if rule.when not in (SETUP, END) and not rule.declared.forbid}
        for rule in sorted(usable | {rule for rule, _ in self._uses}):
            uses = {player: self._uses[rule, player.seat] for player in state.players}
            yield ALL.of(sum(uses.values()) + self._uses[rule, None], rule)
            yield EACH.of(sum(uses.values()) / len(uses), rule)
            yield WINNER.of(sum(wins[player.name] * count for player, count in uses.items()), rule)
            for player, count in uses.items():
                yield BY_SEAT.of(count, f"{rule}: {seat_name(player.seat)}")
        for subject in sorted({subject for _, subject in self._amounts}):
            for measure in (PAID, GAINED, UNPAID):
                yield measure.of(self._amounts[measure, subject], subject)
