"""Scoring a tally. This module is the game's `Tallies`."""

from collections.abc import Iterator, Mapping

from thorganby_cli.custom.scoring import score_of
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.goods import POINTS, nonzero
from thorganby_cli.engine.lines import Tally
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.state import TallyScore
from thorganby_cli.engine.tallies import unsettled
from thorganby_cli.engine.words import amount, listed
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.moves.construction import copies_in_play, not_in_market
from thorganby_cli.games.little_town.scoring import SCORED_BY_PLACE
from thorganby_cli.games.little_town.state import Player, State

COUNTED = Names("piece", ("buildings", "goals"), {"buildings": "building", "goals": "goal"})


def example(state: State) -> str:
    if state.rules.score_when == "at-once":
        return "32 vp, 4 coins"
    return "9 vp, 4 coins, 18 points for buildings"


def kinds(state: State) -> list[Names]:
    return [state.rules.building_names, state.rules.goal_names]


def scored_by_place(state: State) -> list[str]:
    return [id_ for id_, building in state.rules.buildings.items() if building.special in SCORED_BY_PLACE]


def last_round(state: State) -> int:
    return state.rules.rounds


def standing(player: Player) -> dict[str, int]:
    return {"buildings": len(player.owned)}


def sets_out(line: lines.PositionLine, player: str) -> bool:
    return line.players[player].holds is not None and line.buildings is not None


def may_count_twice(tally: Tally) -> bool:
    """Whether the tally gives both a track and pieces, whose points may or may not be on that track."""
    given = {fold(name) for name, count in (tally.holds | tally.points).items() if count}
    has_pieces = any(tally.pieces.values()) or not given.isdisjoint(COUNTED)
    return has_pieces and not given.isdisjoint([POINTS, "track"])


def score(state: State, player: Player, tally: Tally) -> TallyScore:
    rules, name = state.rules, player.name
    if POINTS in tally.holds and "track" in tally.points:
        raise unsettled(name, f"{name}'s track is given twice: vp is the track", "keep the one that is right")
    track, coins = tally.points.get("track", tally.holds.get(POINTS)), tally.holds.get("coins", 0)
    result = TallyScore(
        {"track": track or 0, "buildings": 0, "goals": 0, "coins": coins // rules.coins_per_vp},
        {"coins": [f"{amount(coins, 'coins')}, at {rules.coins_per_vp} to the point"]},
    )
    lacks_the_track = track is None and any(tally.pieces.values())
    if rules.score_when == "at-once" and (lacks_the_track or any(map(tally.points.get, COUNTED))):
        message = "under these rules, the printed points of buildings and goals are on the track"
        help = f"give {name}'s track as it stands, like  32 vp,  and no points for buildings or goals"
        raise unsettled(name, message, help)
    in_play = {id_: each.vp for id_, each in rules.buildings.items() if copies_in_play(state, id_)}
    in_play |= {id_: each.vp for id_, each in rules.buildings.items() if id_ in tally.pieces | tally.points}
    _add_pieces(state, player, tally, "buildings", in_play, result)
    _add_pieces(state, player, tally, "goals", {id_: goal.vp for id_, goal in rules.goals.items()}, result)
    if rules.score_when == "at-once":
        result.notes["track"] = ["with the points of any buildings and goals that are not named"]
    return result


def _add_pieces(
    state: State, player: Player, tally: Tally, item: str, printed: Mapping[str, int], result: TallyScore
) -> None:
    """Score the buildings or the goals. `printed` has the points on each that the player might have."""
    name, on_track = player.name, state.rules.score_when == "at-once"
    if item in tally.points:
        return
    by_place = [id_ for id_ in scored_by_place(state) if id_ in printed]
    given = {id_: 1 for id_ in by_place if id_ in tally.points}
    given |= {id_: count for id_, count in tally.pieces.items() if id_ in printed}
    named, help = nonzero(given), f"name each of them, or write  N points for {item}"
    if not given and item not in tally.pieces and score_of(state, player)[item]:
        help = f"add  N {item}" if on_track else help
        raise unsettled(name, f"the tally does not give {name}'s {item}", help)
    if (unnamed := tally.pieces.get(item, sum(named.values())) - sum(named.values())) < 0:
        raise unsettled(name, f"the tally names more of {name}'s {item} than it counts", "count them all")
    for id_ in by_place:
        if id_ in named and id_ not in tally.points:
            message = f"the points of {name}'s {state.rules.title(id_)} depend on the squares around it"
            raise unsettled(name, message, f"in its place, write  N points for {id_}")
    possible = [id_ for id_ in by_place if unnamed and id_ not in given]
    worths = set(printed.values())
    if unnamed and not on_track and (possible or len(worths) != 1):
        raise unsettled(name, f"{item} differ in points, so a count does not settle {name}'s score", help)
    if possible:
        titles = listed(map(state.rules.title, possible), "or")
        message = f"{name}'s buildings may include the {titles}, whose points are not on the track"
        help = listed((f"N points for {id_}  or  no {id_}" for id_ in possible), "; and")
        raise unsettled(name, message, f"add  {help}")
    points = {
        id_: tally.points[id_] if id_ in by_place else printed[id_] * count for id_, count in named.items()
    }
    result.notes[item] = [f"{id_}: {points[id_]}" for id_ in named]
    result.items[item] = sum(points.values())
    if on_track:
        result.items["track"] -= sum(printed[id_] * count for id_, count in named.items())
    elif unnamed:
        result.items[item] += unnamed * (worth := worths.pop())
        result.notes[item].append(f"{unnamed} not named, at {worth}")


def faults(state: State, player: Player, tally: Tally) -> Iterator[Refusal]:
    others = [each.tally for seat, each in state.tallies.items() if seat != player.seat]
    for id_ in state.rules.buildings:
        own, *theirs = (each.pieces.get(id_, id_ in each.points) for each in (tally, *others))
        if own and own + sum(theirs) > (copies := copies_in_play(state, id_)):
            fault = not_in_market(state, id_)
            if copies:
                fault.message = f"the tallies have more of the {state.rules.title(id_)} than the game has"
                fault.remedies = ["check each player's buildings"]
            yield fault
