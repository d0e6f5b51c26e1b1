"""Turn Structure: whose turn it is, and the step from the last worker to the end of the round."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.remedies import Remedy, Worded
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.codes import TURNS
from thorganby_cli.games.little_town.state import Player, State


def start_round(state: State, ctx: Context) -> None:
    state.round += 1
    state.next_seat = state.start_seat
    state.activated = ()
    for player in state.players:
        player.workers, player.fed = state.setup.workers, False
    first = state.players[state.start_seat].name
    ctx.emit(Effect("round", f"round {state.round} begins, with {first}", first, amount=state.round))


def yet_to_feed(state: State) -> list[str]:
    return [player.name for player in state.players if not player.fed]


def turn_fault(state: State, player: Player) -> Refusal | None:
    """Why the player cannot send out a worker now."""
    if player.seat == state.next_seat:
        return None
    return _out_of_turn(state, player) if player.workers else _no_worker(state, player)


def end_turn(state: State, player: Player, ctx: Context) -> None:
    player.workers -= 1
    players = state.players
    for seat in range(player.seat + 1 - len(players), player.seat + 1):  # clockwise from their left
        if players[seat].workers:
            state.next_seat = players[seat].seat
            return
    state.next_seat = None
    _score_cathedrals(state, ctx)


def _score_cathedrals(state: State, ctx: Context) -> None:
    buildings = state.rules.buildings
    for site in state.sites.values():
        building = buildings[site.building]
        if building.special == "vp-per-worker":
            workers = sum([near in state.workers for near in state.board.around[site.square]])
            if points := workers * building.amount:
                text = f"{state.describe(site)}, with {plural(workers, 'worker')} around it"
                owner = state.players[site.seat]
                ctx.transfer("round-end", text, {POINTS: points}, None, owner.holds, site.building)


def _no_worker(state: State, player: Player) -> Refusal:
    if state.next_seat is None:
        waiting = yet_to_feed(state)
        help = f"the round ends when everyone has fed: {listed(waiting)} must feed first"
    else:
        waiting = [state.players[state.next_seat].name]
        help = f"it is {waiting[0]}'s turn"
    message = f"{player.name} has no worker left in round {state.round}"
    return Refusal("wrong-phase", message, help=[help], source=TURNS, player=player.name, waiting=waiting)


def _out_of_turn(state: State, player: Player) -> Refusal:
    assert state.next_seat is not None
    expected = state.players[state.next_seat].name
    message = f"it is {expected}'s turn, not {player.name}'s"
    help: list[Remedy] = [f"check the name, and that no turn of {expected}'s is missing before this line"]
    opening = all(other.workers == state.setup.workers for other in state.players)
    if opening:
        message = f"{expected} starts round {state.round}, not {player.name}"
        help.insert(0, _start_marker_help(state))
    keys = ["start_player"] if opening else []
    return Refusal("out-of-turn", message, help=help, keys=keys, player=player.name, expected=expected)


def _start_marker_help(state: State) -> Remedy:
    if state.round == 1:
        return "the header lists the players clockwise from the start player; start_player rules later rounds"
    other, edition = ("passes", "iello") if state.rules.start_player == "stays" else ("stays", "standard")
    return Worded(
        f'if the start marker {other} at your table, give the header edition "{edition}" or '
        f'"rules":{{"start_player":"{other}"}}; a rules line counts only above the last feed of a round',
        f"if the start marker {other} at your table, fix the header: its edition should be {edition}",
    )
