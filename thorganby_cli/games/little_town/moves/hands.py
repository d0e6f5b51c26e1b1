"""Goal Tiles: which goals a player can hold, with only as much knowledge of a hand as the record gives."""

from thorganby_cli.engine.diagnostics import Deduction, Refusal
from thorganby_cli.engine.words import plural
from thorganby_cli.games.little_town.conditions import is_met
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.state import Player, State


def undeclared(state: State, player: Player) -> int:
    """How many goals the player still has in hand."""
    return state.setup.goals - len(player.declared)


def secret_goals(state: State, player: Player) -> int:
    return max(0, undeclared(state, player) - len(player.known))


def empty_hand_fault(state: State, player: Player) -> Refusal | None:
    if undeclared(state, player) > 0:
        return None
    return Refusal(
        "goal-unavailable",
        f"{player.name} has already declared a whole hand, of {plural(state.setup.goals, 'goal')}",
        keys=[("setup", str(len(state.players)), "goals")],
        player=player.name,
        declared=list(player.declared),
    )


def not_held_fault(state: State, player: Player, verb: str, goal: str) -> Refusal | None:
    if why := _declared(state, goal):
        return _unavailable(player, verb, goal, "declared", why)
    if cause := _elsewhere(state, player, goal):
        return _unavailable(player, verb, goal, cause)
    return (
        _unavailable(player, verb, goal, "not-in-hand")
        if player.whole_hand and goal not in player.known
        else None
    )


def not_in_deck_fault(state: State, player: Player, goal: str, discard: str | None) -> Refusal | None:
    if goal == discard:
        return _unavailable(player, "draw", goal, "discarded", "it is the goal just discarded")
    if why := _declared(state, goal):
        return _unavailable(player, "draw", goal, "declared", why)
    cause = "in-hand" if goal in player.known else _elsewhere(state, player, goal)
    if cause or goal in state.held_by:
        return _unavailable(player, "draw", goal, cause or "once-held")
    return None


def deck_size(rules: Rules, players: int) -> int:
    """The number of goals left after the deal. Negative if there are too few to deal."""
    return len(rules.goals) - players * rules.setup[str(players)].goals


def empty_deck_fault(state: State, player: Player) -> Refusal | None:
    deck = max(deck_size(state.rules, len(state.players)), 0)
    if state.draws < deck:
        return None
    message = f"{player.name} cannot draw: the deck held {plural(deck, 'goal')} after the deal, and is empty"
    return Deduction("goal-unavailable", message, player=player.name, deck=deck, cause="empty-deck")


def secret_tile_fault(state: State, player: Player, verb: str, goal: str) -> Refusal | None:
    """For a goal that no earlier line put in the player's hand: why none of their secret tiles can be it."""
    if goal in state.held_by:
        return None if state.held_by[goal] == player.seat else _unavailable(player, verb, goal, "once-held")
    if not player.secret_since:
        return _unavailable(player, verb, goal, "no-secret-tile")
    if verb != "declare" or tiles_held_when_met(player, goal):
        return None
    drawn, met = min(player.secret_since), player.last_met[goal]
    message = f"{player.name} last met {goal} at line {met}, and cannot have drawn it before line {drawn}"
    return Deduction(
        "goal-not-met",
        message if met > 0 else f"{player.name} has not met {goal} since they can have drawn it",
        help=["if it was met again by a later line, move this one below it"],
        cause="met-before-the-draw",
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


def take_from_hands(state: State, player: Player, goal: str) -> None:
    """Remove the goal from every hand. If another player held it, their hand is no longer fully known."""
    for each in state.players:
        if goal in each.known:
            each.known = tuple(other for other in each.known if other != goal)
            each.whole_hand &= each is player


def give_up(state: State, player: Player, goal: str, possible_tiles: list[int]) -> None:
    """Remove the goal from the hand. If secret, assume the newest tile, which rules out the fewest claims."""
    take_from_hands(state, player, goal)
    if goal not in state.held_by and (tiles := list(player.secret_since)):
        tiles.remove(max(possible_tiles or tiles))
        player.secret_since = tuple(tiles)


def _declared(state: State, goal: str) -> str:
    by = [player.name for player in state.players if goal in player.declared]
    return f"{by[0]} already declared it, at line {state.named_at[goal]}" if by else ""


def _elsewhere(state: State, player: Player, goal: str) -> str:
    """Where the tile is, if it is known to be discarded or in another player's hand."""
    if goal in state.discarded:
        return "discarded"
    return "other-hand" if any(goal in each.known for each in state.players if each is not player) else ""


def _unavailable(player: Player, verb: str, goal: str, cause: str, why: str = "") -> Refusal:
    """The refusal of a goal. Where a tile is stays secret, so `cause` goes only into the data."""
    why = why or f"by the record, that tile is not {'in the deck' if verb == 'draw' else 'in their hand'}"
    message = f"{player.name} cannot {verb} {goal}: {why}"
    kind = Deduction if cause in ("no-secret-tile", "once-held") else Refusal
    return kind("goal-unavailable", message, player=player.name, goal=goal, cause=cause)
