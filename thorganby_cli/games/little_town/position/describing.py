"""The table as a `position` line, and in words."""

from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.positions import Facts, SecretSubject
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.goal_timing import goals_lapse
from thorganby_cli.games.little_town.moves.construction import houses_left, on_offer
from thorganby_cli.games.little_town.position.goals import once_held
from thorganby_cli.games.little_town.state import Player, State


def describe(state: State) -> lines.PositionLine:
    return lines.PositionLine(
        round=state.round,
        finished=state.finished,
        phase=None if state.finished else state.phase,
        start=state.players[state.start_seat].name,
        next=None if state.next_seat is None else state.players[state.next_seat].name,
        buildings=standing_buildings(state),
        market=[id_ for id_ in on_offer(state) if id_ not in state.rules.piles],
        players={player.name: _player(state, player) for player in state.players},
        activated=[state.board.labels[square] for square in state.activated if not state.finished],
        discarded=list(state.discarded),
        draws=state.draws,
    )


def standing_buildings(state: State) -> list[lines.StandingBuilding]:
    return [each for player in state.players for each in _buildings(state, player)]


def _buildings(state: State, player: Player) -> list[lines.StandingBuilding]:
    places = [(site.building, state.board.labels[site.square]) for site in player.sites]
    return [
        lines.StandingBuilding(building=id_, at=at, owner=player.name)
        for id_, at in (*places, *((id_, None) for id_ in player.unplaced))
    ]


def _placed(state: State, player: Player) -> list[str]:
    """A final table keeps the last round's workers, since a change of rules may yet count them."""
    return [state.board.labels[at] for at, seat in state.latest_workers.items() if seat == player.seat]


def _player(state: State, player: Player) -> lines.PlayerPosition:
    return lines.PlayerPosition(
        holds=nonzero(player.holds.goods),
        houses=houses_left(state, player),
        workers=player.workers,
        placed=_placed(state, player),
        fed=None if state.finished else player.fed,
        lost_to_hunger=player.lost_to_hunger,
        goals=list(player.declared),
        hand=list(player.known),
        met=sorted(player.met),
        maybe_met=sorted(player.last_met.keys() - player.met.keys()),
        just_met=sorted(set(player.just_met)) if goals_lapse(state) else None,
        whole_hand=player.whole_hand,
        once_held=sorted(once_held(state, player)),
        secret=[
            sorted(g for g, at in player.last_met.items() if at >= since) for since in player.secret_since
        ],
    )


def facts(state: State) -> Facts:
    at_rest = "nobody" if state.finished else "the meals"
    found: Facts = {
        ("", "round"): str(state.round),
        ("", "start player"): state.players[state.start_seat].name,
        ("", "next"): at_rest if state.next_seat is None else state.players[state.next_seat].name,
        ("", "the market as dealt"): [*map(state.rules.title, state.market)],
        ("", SecretSubject("discarded goals")): list(state.discarded),
    }
    for player in state.players:
        name = player.name
        found[name, "buildings"] = [
            *map(state.describe, player.sites),
            *map(state.rules.title, player.unplaced),
        ]
        found[name, "extra houses"] = str(player.extra_houses)
        found[name, "workers on the board"] = _placed(state, player)
        found[name, "workers left"] = str(player.workers)
        found[name, "meal"] = "eaten" if player.fed and not state.finished else "not eaten"
        found[name, "declared goals"] = list(player.declared)
        found[name, SecretSubject("hand")] = list(player.known)
    return found
