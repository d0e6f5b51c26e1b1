"""What the statistics count in Little Town."""

from collections import Counter
from collections.abc import Iterator, Mapping

from thorganby_cli.engine.events import Event, Events
from thorganby_cli.engine.lines import Header, Line
from thorganby_cli.games.little_town.conditions import CONDITIONS
from thorganby_cli.games.little_town.moves.construction import copies_in_play, copies_left, houses_left
from thorganby_cli.games.little_town.moves.substitution import substitution_for
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.stats.contract import (
    Measure,
    Measurement,
    MeasureTopic,
    Meter,
    main_owner_wins,
    wins_of_main_owners,
)

TOWN = MeasureTopic("town", "Turns, rent and hunger")
BUILDINGS = MeasureTopic("buildings", "Buildings")
GOALS = MeasureTopic("goals", "Goals")

# fmt: off
MEASURES = (
    BUILDING_TURNS := Measure(TOWN, "building-turns", "share", "Turns spent building",
        "share of turns that built a building", by_round=True),
    NO_BUILDING := Measure(TOWN, "no-building", "share", "Turns with nothing to build",
        "share of turns in which the player had no house left, or could afford no building on offer",
        by_round=True, question="forced", answer="in {} of turns the player had nothing to build"),
    RENT := Measure(TOWN, "rent", "mean", "Rent per game", "coins paid as rent in a game, by all players"),
    VISITS := Measure(TOWN, "visits", "share", "Uses of others' buildings",
        "share of building uses by a player other than the owner", "games with a building used",
        by_round=True, highlight="{} of the uses of buildings were by someone other than the owner"),
    HUNGRY := Measure(TOWN, "hungry", "share", "Workers left hungry",
        "share of workers that were not fed, over all rounds",
        by_round=True, highlight="{} of workers went hungry"),
    WENT_HUNGRY := Measure(TOWN, "went-hungry", "share", "Players ever short of food",
        "share of players who ever left a worker hungry"),
    HUNGER_POINTS := Measure(TOWN, "hunger-points", "mean", "Points lost to hunger, per player",
        "points that a player lost to hunger in a game"),
    SUBSTITUTED := Measure(TOWN, "substituted", "mean", "Coins substituted, per game",
        "coins spent in place of resources or food, or to buy them, by all players"),
    BUILT := Measure(BUILDINGS, "built", "proportion", "Built", "games in which it was built",
        "games with it on offer", untouched="{} built", at_the_end=True),
    USES := Measure(BUILDINGS, "uses", "mean", "Uses", "uses in a game, all copies together",
        "games in which it was built", untouched="built, but {} used"),
    EARNED := Measure(BUILDINGS, "rent-earned", "mean", "Rent", "coins of rent that it earned in a game",
        "games in which it was built"),
    OWNER_WINS := Measure(BUILDINGS, "owner-wins", "share", "Owner won",
        "win rate of the players who built it", "games in which it was built", at_the_end=True),
    MAIN_OWNER_WINS := main_owner_wins(BUILDINGS),
    DECLARED := Measure(GOALS, "declared", "proportion", "Declared", "games in which it was declared",
        untouched="{} declared", at_the_end=True),
    FULFILLED := Measure(GOALS, "fulfilled", "proportion", "Declared when dealt",
        "games in which the player who was dealt it declared it", "games whose header shows it in a hand",
        secret=True),
    MET := Measure(GOALS, "met", "share", "Condition met",
        "share of players who met its condition, whether or not they held it"),
)
# fmt: on


class LittleTownMeter(Meter[State]):
    measures = MEASURES

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.paid: Counter[str] = Counter()
        """By kind of transfer, the goods that players gave up."""
        self.uses: Counter[str] = Counter()
        self.rent: Counter[str] = Counter()
        self.hungry: Counter[int] = Counter()
        self.fed = self.visits = self.no_building = 0
        self.can_build = False
        """Whether the player whose turn is next has a building to choose."""
        self.dealt: dict[str, int] = {}

    def setup(self, state: State) -> dict[str, object]:
        return {"board": state.side, "market": sorted(state.market)}

    def watch(self, state: State, line: Line, events: Events) -> None:
        if isinstance(line, Header):
            self.dealt = {goal: player.seat for player in state.players for goal in player.known}
        for event in events:
            if isinstance(event, Event):
                self._note(state, event)
            elif event.source:
                self.paid[event.kind] += sum(event.goods.values())
                if event.kind == "rent":
                    self.rent[event.subject] += event.goods["coins"]
        if state.next_seat is not None:
            self.can_build = _can_build(state, state.players[state.next_seat])

    def _note(self, state: State, event: Event) -> None:
        self.kinds[event.kind] += 1
        if event.kind in ("use", "activate"):
            self.uses[event.subject] += 1
            owner = state.players[state.sites[state.board.square(event.place)].seat]
            self.visits += owner.name != event.player
        elif event.kind == "place":
            self.no_building += not self.can_build
        elif event.kind == "feed":
            self.fed += event.amount
        elif event.kind == "hunger":
            self.hungry[state.seats[event.player]] += event.amount

    def measurements(self, state: State, wins: Mapping[str, float]) -> Iterator[Measurement]:
        kinds, players, hungry = self.kinds, len(state.players), self.hungry.total()
        yield BUILDING_TURNS.out_of(kinds["build"], kinds["build"] + kinds["place"])
        yield NO_BUILDING.out_of(self.no_building, kinds["build"] + kinds["place"])
        yield RENT.of(self.paid["rent"])
        yield VISITS.out_of(self.visits, self.uses.total())
        yield HUNGRY.out_of(hungry, hungry + self.fed)
        yield WENT_HUNGRY.out_of(len(self.hungry), players)
        yield HUNGER_POINTS.of(self.paid["hunger"] / players)
        yield SUBSTITUTED.of(self.paid["substitute"] + self.paid["buy"])
        yield from self._buildings(state, wins)
        yield from self._goals(state)

    def _buildings(self, state: State, wins: Mapping[str, float]) -> Iterator[Measurement]:
        owners: dict[str, dict[int, float]] = {}
        for player in state.players:
            for id_ in player.owned:
                owners.setdefault(id_, {})[player.seat] = wins[player.name]
        # Where the market is unknown, every tile counts as on offer, which says nothing of what was.
        is_dealt = len(state.market) < len(state.rules.tiles) or len(state.market) <= state.rules.market_size
        for id_, building in state.rules.buildings.items():
            built = owners.get(id_, {})
            # A waiver can let a tile be built that was not on offer.
            yield BUILT.of(
                bool(built),
                id_,
                when=(is_dealt or id_ in state.rules.piles) and (built or copies_in_play(state, id_)),
            )
            if building.usable or building.special == "use-neighbours":
                yield USES.of(self.uses[id_], id_, when=built)
            if building.usable:
                yield EARNED.of(self.rent[id_], id_, when=built)
            yield OWNER_WINS.out_of(sum(built.values()), len(built), id_)
            owned = {player.name: player.owned.count(id_) for player in state.players}
            yield MAIN_OWNER_WINS.out_of(*wins_of_main_owners(owned, wins), id_)

    def _goals(self, state: State) -> Iterator[Measurement]:
        declared = {goal: player.seat for player in state.players for goal in player.declared}
        for goal in state.rules.goals:
            yield DECLARED.of(goal in declared, goal)
            yield FULFILLED.of(declared.get(goal) == self.dealt.get(goal), goal, when=goal in self.dealt)
            if goal in CONDITIONS:
                met = sum(goal in player.met for player in state.players)
                yield MET.out_of(met, len(state.players), goal)


def _can_build(state: State, player: Player) -> bool:
    """Whether the player has a house, and can pay for a building. Judging whole moves would slow `stats`."""
    rules, goods = state.rules, player.holds.goods
    return houses_left(state, player) > 0 and any(
        copies_left(state, id_) and substitution_for(rules, goods, building.cost) is not None
        for id_, building in rules.buildings.items()
    )
