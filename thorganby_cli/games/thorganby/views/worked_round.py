"""The rulebook's example: a round that bots played. Every number in it is one of the referee's events."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from thorganby_cli.custom import applying
from thorganby_cli.custom.actions import Custom
from thorganby_cli.custom.vocabulary import ACTION, SETUP
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.events import Event, Events, Transfer
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.ruleset import CustomRule
from thorganby_cli.engine.words import capitalised, listed
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import Hex, coordinates, label
from thorganby_cli.games.thorganby.moves.housing import workforce
from thorganby_cli.games.thorganby.moves.objectives import Claimed
from thorganby_cli.games.thorganby.moves.rounds import RoundBegun
from thorganby_cli.games.thorganby.moves.tiles import TileDiscarded
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import AtBuilding, Building, Player, State
from thorganby_cli.render.game_views import PlayedLine, SampleGame
from thorganby_cli.render.printing import PrintJob

_NAMES = ("Ann", "Bo", "Cy", "Dee")
_GAMES = 3
_MOST_LINES = 150
_ROWS_DRAWN = 6
# The teaching value of showing each kind of event once, measured in events that must be read.
_LESSONS = {
    "share": 40,
    "house": 12,
    "load": 12,
    "deliver": 12,
    "input": 14,
    "store": 14,
    "lost": 8,
    "build": 6,
    applying.KIND: 12,
}
_ENOUGH = {"share", "house", "load", "deliver", "store"}
_ACTIONS = (lines.Cart, lines.Load, lines.Unload, lines.House, lines.Discard, lines.Objective, Custom)
_TRANSFERS = {
    "bonus": "{player} stores {goods} {why}",
    "cost": "{player} pays {goods} for it",
    "input": "{player} pays {goods} from {source}",
    "store": "{player} stores {goods}",
    "produce": "{player} gets {goods}, left on {target}",
    "load": "{player} loads {goods}",
    "unload": "{player} unloads {goods}",
    "deliver": "{player} stores {goods} from the cart",
    "house": "{player} pays {goods} for a house",
    applying.KIND: "that gain is left on {target}",
    "discard": "{player} has too little storage, and discards {goods}",
}


class Round(Struct):
    """The table at three moments: as the round begins, once all settlers are placed, and as it ends."""

    start: State
    placed: State
    end: State
    played: list[PlayedLine[State]]

    @property
    def kinds(self) -> list[str]:
        return [_kind(event) for each in self.played for event in each.events if _is_told(event)]

    def worth(self) -> int:
        return sum(_LESSONS.get(kind, 0) for kind in set(self.kinds)) - len(self.kinds)

    def busiest_part(self) -> dict[Hex, str]:
        """As many rows of common terrain as can be drawn legibly: those where the round's work is."""
        common, before = self.placed.common, self.start.common
        busy = {building.hex for building in self.placed.crews if building.home is None}
        busy |= common.buildings.keys() - before.buildings.keys()
        parts = [
            {at: kind for at, kind in common.terrain.items() if 0 <= coordinates(at)[1] - top < _ROWS_DRAWN}
            for top in sorted({coordinates(at)[1] for at in common.terrain})
        ]
        return max(parts, key=lambda part: (len(busy & part.keys()), len(part)))

    def events_of(self, *types: type) -> Events:
        return [event for each in self.played if type(each.line) in types for event in each.events]


class WorkedRound(NamedTuple):
    round: Round
    tile: list[str]
    plans: list[str]
    commitment: list[str]
    production: list[str]
    actions: list[str]
    in_force: list[CustomRule]
    """The custom rules that have set other values for this round."""
    round_end: list[str]
    next_round: list[str]
    """What custom rules do as the next round begins, which the table at the end already shows."""


def worked_round(job: PrintJob, rules: Rules, play: SampleGame[State]) -> WorkedRound:
    """The round that teaches most for its length. Raises `CannotRun` if the bots can play none."""
    count = min(max(rules.players.min, 2), rules.players.max)
    if count > len(_NAMES):
        raise CannotRun(f"it has room for {len(_NAMES)} players")
    rounds: list[Round] = []
    for seed in range(_GAMES):
        rounds += _rounds(islice(play(dict.fromkeys(_NAMES[:count], "cooperator"), str(seed)), _MOST_LINES))
        if not rounds:
            raise CannotRun("the bots could not finish a round")
        if set((best := max(rounds, key=Round.worth)).kinds) >= _ENOUGH:
            break
    sent = best.events_of(lines.Plan, lines.Redirect)
    ending = best.events_of(lines.EndRound)
    begins = next((index for index, event in enumerate(ending) if isinstance(event, RoundBegun)), len(ending))
    return WorkedRound(
        best,
        _told(job, best.placed, best.events_of(lines.Terrain, lines.Build, lines.DiscardTile)),
        [_plan(best.placed, player) for player in best.placed.clockwise(best.placed.active)],
        _told(job, best.placed, [event for event in sent if event.kind != "commit"]),
        _told(job, best.placed, best.events_of(lines.Produce), by_building=True),
        _told(job, best.placed, best.events_of(*_ACTIONS)),
        _in_force(best.start),
        _told(job, best.end, _custom(ending[:begins])),
        _told(job, best.end, _custom(ending[begins:])),
    )


def _in_force(state: State) -> list[CustomRule]:
    setting = (rule.id for rule in applying.rules_at(state, SETUP) if rule.declared.set)
    used = {rule for rule, _ in state.custom.uses}
    ids = [*(id_ for id_ in setting if id_ in used), *state.custom.sets]
    return [state.rules.custom[id_] for id_ in ids]


def _custom(events: Events) -> Events:
    return [event for event in events if isinstance(event, applying.RuleUsed | applying.RuleHolds)]


def _is_told(event: Event | Transfer) -> bool:
    """Whether the event adds to the story. The use of a custom rule says what was paid and gained."""
    if isinstance(event, applying.RuleUsed):
        is_chosen = event.rule.moment == ACTION
        return bool(event.paid or event.short or event.gained or event.rule.first or is_chosen)
    if isinstance(event, Transfer) and event.kind == applying.KIND:
        return bool(event.target and event.target.place and event.goods.keys() != {POINTS})
    return True


def _rounds(game: Iterator[PlayedLine[State]]) -> Iterator[Round]:
    """Each finished round. A state is copied because the game goes on changing it."""
    start = placed = None
    played: list[PlayedLine[State]] = []
    for each in game:
        played.append(each)
        if each.state.phase == "produce":
            placed = each.state.copy()
        if isinstance(each.line, lines.Settle | lines.EndRound):
            end = each.state.copy()
            if start and placed:
                yield Round(start, placed, end, played)
            start, played = end, []


def _kind(event: Event | Transfer) -> str:
    """The kind of an event. Output that goes straight into storage is "store"."""
    is_stored = isinstance(event, Transfer) and event.target and not event.target.place
    return "store" if event.kind == "produce" and is_stored else event.kind


def _called(state: State, building: Building) -> str:
    owner = "the common" if building.home is None else f"{state.players[building.home].name}'s"
    return f"{owner} {state.rules.title(building.kind)} ({label(building.hex)})"


def _plan(state: State, player: Player) -> str:
    plan, has = player.plan or {}, workforce(state.rules, player)
    sent = listed(f"{count} to {_called(state, building)}" for building, count in plan.items()) or "nobody"
    kept = has - sum(plan.values())
    return f"{player.name} sends {sent}{f', and keeps {kept} back' if kept else ''}."


def _told(job: PrintJob, state: State, events: Events, *, by_building: bool = False) -> list[str]:
    """A paragraph for each run of events of one player, or at one building."""
    paragraphs, told = [], filter(_is_told, events)
    for (_, building), group in groupby(told, lambda each: (each.player, by_building and _building(each))):
        run = list(group)
        text = " ".join(_sentence(_words(job, state, each)) for each in run)
        if building and not any(isinstance(each, AtBuilding) for each in run):
            text = f"At {_called(state, building)}, {text}"
        paragraphs.append(text)
    return paragraphs


def _building(event: Event | Transfer) -> Building | None:
    if isinstance(event, Transfer):
        return next((each for each in event.details if isinstance(each, Building)), None)
    return event.building if isinstance(event, AtBuilding) else None


def _sentence(text: str) -> str:
    return f"{capitalised(text).removesuffix('.')}."


def _by_title(job: PrintJob, rules: Rules, event: Event) -> Event:
    """The event with the names that are on the pieces in place of ids."""
    if isinstance(event, Claimed):
        return replace(event, subject=rules.objectives[event.subject].name or event.subject)
    if isinstance(event, TileDiscarded) and event.subject in rules.buildings:
        return replace(event, subject=rules.title(event.subject))
    goods = {field: job.by_title(value) for field, value in asdict(event).items() if isinstance(value, dict)}
    return replace(event, **goods)


def _words(job: PrintJob, state: State, event: Event | Transfer) -> str:
    if isinstance(event, Event):
        event = _by_title(job, state.rules, event)
        return event.words(_called(state, event.building)) if isinstance(event, AtBuilding) else event.text
    source, target = ((end and end.place) or "storage" for end in (event.source, event.target))
    return _TRANSFERS[_kind(event)].format(
        player=event.player, goods=job.amounts(event.goods), why=event.text, source=source, target=target
    )
