"""Goal Tiles: which goals a player can hold, with only as much knowledge of a hand as the record gives."""

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.goal_timing import is_met
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.state import Player, State


def undeclared(state: State, player: Player) -> int:
    """How many goals the player still has in hand."""
    return state.setup.goals - len(player.declared)


def secret_goals(state: State, player: Player) -> int:
    return max(0, undeclared(state, player) - len(player.known))


def empty_hand_fault(state: State, player: Player) -> Refusal | None:
    if undeclared(state, player):
        return None
    return Refusal(
        "goal-unavailable",
        f"{player.name} has already declared a whole hand, of {plural(state.setup.goals, 'goal')}",
        keys=[("setup", str(len(state.players)), "goals")],
        player=player.name,
        declared=list(player.declared),
    )


def not_held_fault(state: State, player: Player, verb: str, goal: str) -> Refusal | None:
    why = _elsewhere(state, player, goal)
    if not why and player.whole_hand and goal not in player.known:
        why = f"{player.name}'s hand is {listed(player.known)}"
    return _unavailable(why, player, verb, goal) if why else None


def not_in_deck_fault(state: State, player: Player, goal: str, discard: str | None) -> Refusal | None:
    if goal == discard:
        why = "it is the goal just discarded"
    elif goal in player.known:
        why = f"it is already in {player.name}'s hand, {_how_known(state, goal)}"
    elif not (why := _elsewhere(state, player, goal)):
        return _once_held(state, player, "draw", goal) if goal in state.held_by else None
    return _unavailable(why, player, "draw", goal)


def deck_size(rules: Rules, players: int) -> int:
    """The goals left after the deal. It is negative if there are too few to deal."""
    return len(rules.goals) - players * rules.setup[str(players)].goals


def empty_deck_fault(state: State, player: Player) -> Refusal | None:
    deck = max(deck_size(state.rules, len(state.players)), 0)
    if state.draws < deck:
        return None
    message = f"{player.name} cannot draw: the deck held {plural(deck, 'goal')} after the deal, and is empty"
    return Refusal("goal-unavailable", message, only_warns=True, player=player.name, deck=deck)


def secret_tile_fault(state: State, player: Player, verb: str, goal: str) -> Refusal | None:
    """For a goal that no earlier line put in the player's hand: why none of their secret tiles can be it."""
    if goal in state.held_by:
        return None if state.held_by[goal] == player.seat else _once_held(state, player, verb, goal)
    if not player.secret_since:
        why = "every tile that they have held is known to be another goal"
        return _unavailable(why, player, verb, goal, only_warns=True)
    if verb != "declare" or tiles_held_when_met(player, goal):
        return None
    drawn, met = min(player.secret_since), player.last_met[goal]
    message = f"{player.name} last met {goal} at line {met}, and cannot have drawn it before line {drawn}"
    return Refusal(
        "goal-not-met",
        message if met > 0 else f"{player.name} has not met {goal} since they can have drawn it",
        help=["if it was met again by a later line, move this one below it"],
        only_warns=True,
        player=player.name,
        goal=goal,
        met_at=met,
        drawn_at=drawn,
    )


def tiles_held_when_met(player: Player, goal: str) -> list[int]:
    """The secret tiles that were in hand when the goal was last met; all of them if it never was."""
    latest = player.last_met.get(goal)
    return [since for since in player.secret_since if latest is None or since <= latest]


def was_met_in_hand(state: State, player: Player, goal: str) -> bool:
    """Whether the player can have held the goal when they met it, so that it is not unachievable."""
    return is_met(state, player, goal) and (goal in state.held_by or bool(tiles_held_when_met(player, goal)))


def give_up(state: State, player: Player, goal: str, possible_tiles: list[int]) -> None:
    """The goal leaves the hand. If it was secret, assume the latest tile: that forbids least later."""
    player.known = tuple([other for other in player.known if other != goal])
    if goal not in state.held_by and (tiles := list(player.secret_since)):
        tiles.remove(max(possible_tiles or tiles))
        player.secret_since = tuple(tiles)


def _elsewhere(state: State, player: Player, goal: str) -> str:
    """Where the tile is, if it is known to be in neither the player's hand nor the deck."""
    if goal in state.discarded:
        return f"it was discarded at line {state.named_at[goal]}"
    for other in state.players:
        if goal in other.declared:
            return f"{other.name} already declared it, at line {state.named_at[goal]}"
        if goal in other.known and other is not player:
            return f"it is in {other.name}'s hand, {_how_known(state, goal)}"
    return ""


def _how_known(state: State, goal: str) -> str:
    return f"drawn at line {state.named_at[goal]}" if goal in state.named_at else "by the header"


def _once_held(state: State, player: Player, verb: str, goal: str) -> Refusal:
    why = f"it was in {state.players[state.held_by[goal]].name}'s hand, and no tile goes back to the deck"
    return _unavailable(why, player, verb, goal, only_warns=True)


def _unavailable(why: str, player: Player, verb: str, goal: str, only_warns: bool = False) -> Refusal:
    message = f"{player.name} cannot {verb} {goal}: {why}"
    return Refusal("goal-unavailable", message, only_warns=only_warns, player=player.name, goal=goal)
