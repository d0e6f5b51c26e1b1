"""Turn Structure: whose turn it is, and the step from the last worker to the end of the round."""

from thorganby_cli.custom import applying
from thorganby_cli.engine.diagnostics import Refusal, Remedy, SetRule, Worded
from thorganby_cli.engine.events import Context, Event, Reason
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.state import Turn
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.codes import TURNS
from thorganby_cli.games.little_town.state import Player, State

_CATHEDRAL = Reason("round-end", "{}, with {} around it")


class RoundBegun(Event):
    player: str
    amount: int

    kind = "round"

    @property
    def text(self) -> str:
        return f"round {self.amount} begins, with {self.player}"


def start_round(state: State, ctx: Context) -> None:
    state.round += 1
    state.next_seat = state.start_seat
    state.activated = ()
    for player in state.players:
        player.workers, player.fed = 0 if player.seat in state.absent else state.setup.workers, False
    ctx.emit(RoundBegun(state.players[state.start_seat].name, state.round))
    applying.start_round(state, ctx)


def yet_to_feed(state: State) -> list[str]:
    return [player.name for player in state.players if not (player.fed or player.seat in state.absent)]


def turns_taken(state: State) -> int:
    """The turns that all players have taken in this round."""
    return sum(state.setup.workers - player.workers for player in state.present)


def turn(state: State) -> Turn:
    when = f"Round {state.round} of {state.rules.rounds}"
    if state.next_seat is None:
        waiting = yet_to_feed(state)
        return Turn(state.phase, waiting, f"{when}: {listed(waiting)} to feed")
    player = state.players[state.next_seat]
    text = f"{when}: {player.name} to play, with {plural(player.workers, 'worker')} left"
    return Turn(state.phase, [player.name], text)


def turn_fault(state: State, player: Player) -> Refusal | None:
    """Why the player cannot send out a worker now."""
    if player.seat == state.next_seat:
        return None
    return _out_of_turn(state, player) if player.workers else _no_worker(state, player)


def too_early_fault(state: State, deed: str) -> Refusal | None:
    """Why a step of the end of the round cannot be taken yet."""
    if state.next_seat is None:
        return None
    left = {player.name: player.workers for player in state.players if player.workers}
    who = listed(f"{name} has {plural(count, 'worker')}" for name, count in left.items())
    help = [f"a turn may be missing: {state.players[state.next_seat].name} is next"]
    if state.round > 1 and not turns_taken(state):
        help = [f"round {state.round - 1} ended with its last feed: this line may be late or repeated"]
    message = f"it is too early to {deed} in round {state.round}: {who} left"
    return Refusal("wrong-phase", message, help=help, workers=left)


def end_turn(state: State, player: Player, ctx: Context) -> None:
    player.track_just_counted = False
    player.workers -= 1
    players, seat = state.players, player.seat
    for _ in players:  # clockwise from their left
        seat = (seat + 1) % len(players)
        if players[seat].workers:
            state.next_seat = seat
            return
    state.next_seat = None
    _score_cathedrals(state, ctx)


def _score_cathedrals(state: State, ctx: Context) -> None:
    buildings = state.rules.buildings
    for site in state.sites.values():
        building = buildings[site.building]
        if building.special == "vp-per-worker":
            workers = len(state.workers.keys() & state.board.around[site.square])
            if points := workers * building.amount:
                details = state.describe(site), plural(workers, "worker")
                owner = state.players[site.seat]
                ctx.transfer(_CATHEDRAL, {POINTS: points}, None, owner.holds, site.building, details)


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
    opening = not turns_taken(state)
    if opening:
        message = f"{expected} starts round {state.round}, not {player.name}"
        help.insert(0, _start_marker_help(state))
    keys = ["start_player"] if opening else []
    return Refusal("out-of-turn", message, help=help, keys=keys, player=player.name, expected=expected)


def _start_marker_help(state: State) -> Remedy:
    if state.round == 1:
        return "the header lists the players clockwise from the start player; start_player rules later rounds"
    other, edition = ("passes", "iello") if state.rules.start_player == "stays" else ("stays", "standard")
    if state.round == 2:
        return SetRule(f"if the start marker {other} at your table", "start_player", other)
    return Worded(
        f'if the start marker {other} at your table, give the header edition "{edition}" or '
        f'"rules":{{"start_player":"{other}"}}; a rules line counts only above the last feed of a round',
        f"if the start marker {other} at your table, fix the header: its edition should be {edition}",
    )
