"""Scoring a tally. This module is the game's `Tallies`."""

from collections import Counter
from collections.abc import Iterator

from thorganby_cli.custom.scoring import rule_points, score_of
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import Tally
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.state import TallyScore
from thorganby_cli.engine.tallies import left_out, unsettled
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby import lines, scoring
from thorganby_cli.games.thorganby.moves.housing import too_many_houses
from thorganby_cli.games.thorganby.moves.piles import rounds_after_the_final_tile
from thorganby_cli.games.thorganby.moves.storage import is_full, overflow, storage_full
from thorganby_cli.games.thorganby.position.arranging import may_overflow_at_the_end
from thorganby_cli.games.thorganby.ruleset import TIERS
from thorganby_cli.games.thorganby.state import Area, Player, State

COUNTED = Names("piece", ("houses", "buildings"), {"houses": "house", "buildings": "building"})
_BONUSES = ("variety", "full-storage")


def example(state: State) -> str:
    return f"3 {next(iter(state.rules.goods))}, 2 houses, 5 buildings"


def kinds(state: State) -> list[Names]:
    return [state.rules.kind_names, *([state.rules.objective_names] if state.rules.objectives else [])]


def scored_by_place(state: State) -> list[str]:
    return []


def last_round(state: State) -> int | None:
    rules = state.rules
    if state.last_round or not rules.eras:
        return state.last_round
    tiles = sum(sum(era.terrain.values()) + sum(era.buildings.values()) for era in rules.eras)
    return tiles + rounds_after_the_final_tile(rules, len(state.present))


def standing(player: Player) -> dict[str, int]:
    return {"houses": player.houses, "buildings": sum(player.home.kinds().values())}


def sets_out(line: lines.PositionLine, player: str) -> bool:
    return line.players[player].holds is not None and line.players[player].buildings is not None


def _village(state: State, player: Player, tally: Tally) -> tuple[Player, int]:
    """A copy of the player with what is known of their village, and how many more buildings they have."""
    rules, village = state.rules, player.copy()
    named = Counter({id_: count for id_, count in tally.pieces.items() if id_ in rules.buildings})
    known = named | Counter(player.home.kinds() or rules.setup_of(player.board).buildings)
    village.home = Area(player.name, player.seat, unplaced=tuple(known.elements()))
    village.holds.goods = nonzero(tally.holds)
    village.houses = tally.pieces.get("houses", 0)
    claimed = Counter({id_: count for id_, count in tally.pieces.items() if id_ in rules.objectives})
    village.objectives = tuple((claimed | Counter(player.objectives)).elements())
    return village, tally.pieces.get("buildings", named.total()) - known.total()


def score(state: State, player: Player, tally: Tally) -> TallyScore:
    rules, name, given = state.rules, player.name, tally.points
    village, unnamed = _village(state, player, tally)
    _require_pieces(state, player, tally)
    items, notes = scoring.score(state, village), scoring.score_notes(state, village)
    items["adjustments"] -= rule_points(state, player)
    if "buildings" not in given:
        if unnamed < 0:
            message = f"{name} has more buildings than that: {listed(village.home.unplaced)}"
            raise unsettled(name, message, "count every building at home, the starting ones too")
        worth, *others = {kind.vp for kind in rules.buildings.values()}
        if unnamed and others:
            message = f"buildings differ in points, so a count does not settle {name}'s score"
            raise unsettled(name, message, "name each building, or write  N points for buildings")
        items["buildings"] += unnamed * worth
        notes["buildings"] += [f"{unnamed} not named, at {worth}"] if unnamed else []
    unknown = _uncounted(state, tally, unnamed)
    if not unknown.isdisjoint(TIERS):
        if tally.holds and (bonuses := [item for item in _BONUSES if item not in given]):
            message = f"some of {name}'s goods are given only as points, which leaves {listed(bonuses)} open"
            raise unsettled(name, message, f"add  N points for {bonuses[0]},  or give all the goods")
        notes |= {item: [] for item in _BONUSES}
    elif _may_have_more_spaces(state, tally, unnamed) and "full-storage" not in given:
        if is_full(rules, village):
            message = f"the tally does not show how many spaces {name} has, so storage may or may not be full"
            raise unsettled(name, message, "add  N points for full-storage")
        notes["full-storage"] = []
    tie_breaks: dict[str, int | None] = {**scoring.tie_breaks(state, village)}
    if "buildings" in tie_breaks:
        tie_breaks["buildings"] = len(village.home.unplaced) + unnamed
    tie_breaks |= {scoring.tie_break_name(each): None for each in rules.tie_break if each in unknown}
    return TallyScore(items, notes, tie_breaks)


def _require_pieces(state: State, player: Player, tally: Tally) -> None:
    """Pieces never leave a home, so a tally that leaves them out is more likely unfinished than 0."""
    mentioned = {*tally.pieces, *tally.points}
    if mentioned.isdisjoint(["buildings", *state.rules.buildings]):
        raise left_out(player.name, "buildings")
    before = score_of(state, player)
    if before["houses"] and "houses" not in mentioned:
        raise left_out(player.name, "houses")
    had_objectives = before.get("objectives") and not player.objectives
    if had_objectives and mentioned.isdisjoint(["objectives", *state.rules.objectives]):
        message = f"the tally does not give {player.name}'s objectives"
        raise unsettled(player.name, message, "name each, or add  N points for objectives")


def _uncounted(state: State, tally: Tally, unnamed: int) -> set[str]:
    """The tiers of goods and the sorts of piece whose number the tally does not tell."""
    in_points = {item for item, points in tally.points.items() if points}
    unknown = in_points & {"houses", "buildings"} - tally.pieces.keys()
    if not unnamed and not tally.pieces.keys().isdisjoint(state.rules.buildings):
        unknown.discard("buildings")
    if not in_points.isdisjoint(TIERS):
        goods = state.rules.goods
        worthless = {goods[good].tier for good, points in state.rules.good_points.items() if not points}
        unknown |= (in_points.intersection(TIERS) | worthless) - {goods[good].tier for good in tally.holds}
    return unknown


def _may_have_more_spaces(state: State, tally: Tally, unnamed: int) -> bool:
    unknown = _uncounted(state, tally, unnamed)
    return "houses" in unknown or bool(state.rules.stores and (unnamed or "buildings" in unknown))


def faults(state: State, player: Player, tally: Tally) -> Iterator[Refusal]:
    rules, (village, unnamed) = state.rules, _village(state, player, tally)
    if village.houses > max(rules.house.max, player.houses):
        yield too_many_houses(rules, village)
    has_room = _may_have_more_spaces(state, tally, unnamed) or may_overflow_at_the_end(state)
    if tally.final and not has_room and (excess := overflow(rules, village)) > 0:
        fault = storage_full(rules, [village])
        fault.remedies = [f"storage lacks {plural(excess, 'space')}: check the goods and the houses"]
        yield fault
