"""The goals of a position: where each tile is, and what each player has met."""

from collections.abc import Iterator

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.positions import given
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.conditions import CONDITIONS, OF_A_TURN, note_standing
from thorganby_cli.games.little_town.moves.hands import undeclared
from thorganby_cli.games.little_town.state import Player, State


def set_goals(
    state: State, line: lines.PositionLine, parts: dict[Player, lines.PlayerPosition], ctx: Context
) -> Iterator[Refusal]:
    was = dict(_whereabouts(state))
    state.discarded = given(_ids(state, line.discarded), state.discarded)
    state.draws = given(line.draws, max(state.draws, len(state.discarded)))
    for player, part in parts.items():
        _set_hand(state, player, part)
        count = len(player.declared) + (len(player.known) if part.secret is None else 0)
        if count > state.setup.goals and (part.goals is not None or part.hand is not None):
            message = f"{player.name} has {count} goals, and a hand is {state.setup.goals}"
            yield Refusal("goal-unavailable", message, help=["check the player's goals"], player=player.name)
    places: dict[str, str] = {}
    for goal, place in _whereabouts(state):
        if goal in places:
            message = f"there is one tile of {goal}, and with this position it would be in two places"
            yield Refusal("goal-unavailable", message, help=["check each player's goals"], goal=goal)
        places[goal] = place
    state.named_at = {**state.named_at, **{g: ctx.line for g, place in places.items() if was.get(g) != place}}
    for player, part in parts.items():
        _set_met(state, player, part, ctx.line)
        note_standing(state, player, Context(ctx.line))


def _ids(state: State, typed: list[str] | None) -> tuple[str, ...] | None:
    return None if typed is None else tuple(state.rules.goal_names[name] for name in typed)


def _whereabouts(state: State) -> Iterator[tuple[str, str]]:
    yield from ((goal, "discarded") for goal in state.discarded)
    for player in state.players:
        yield from ((goal, f"declared by {player.name}") for goal in player.declared)
        yield from ((goal, f"in {player.name}'s hand") for goal in player.known)


def once_held(state: State, player: Player) -> list[str]:
    """The goals that were in the player's hand, and may have left it in secret."""
    placed = {goal for goal, _ in _whereabouts(state)}
    return [goal for goal, seat in state.held_by.items() if seat == player.seat and goal not in placed]


def _set_hand(state: State, player: Player, part: lines.PlayerPosition) -> None:
    declared, known = player.declared, player.known
    player.declared = given(_ids(state, part.goals), declared)
    if (hand := _ids(state, part.hand)) is not None:
        player.known = hand
        state.held_by = {goal: seat for goal, seat in state.held_by.items() if goal not in known}
    else:
        player.known = tuple(goal for goal in known if goal not in (*player.declared, *state.discarded))
        if player.known != known or player.declared != declared:
            # If too many are left, one was swapped unseen, and nobody knows which.
            player.known = player.known if len(player.known) <= undeclared(state, player) else ()
    held = (*(_ids(state, part.once_held) or ()), *(hand or ()))
    state.held_by = {**state.held_by, **dict.fromkeys(held, player.seat)}
    secret = undeclared(state, player) - len(player.known)
    if (player.declared, player.known) != (declared, known) or hand is not None:
        player.whole_hand, player.secret_since = not secret, (0,) * secret
    player.whole_hand = given(part.whole_hand, player.whole_hand)


def _set_met(state: State, player: Player, part: lines.PlayerPosition, number: int) -> None:
    """Any goal may have been met unseen, unless the position lists them."""
    names = state.rules.goal_names
    for goal in CONDITIONS.keys() - names.keys():  # a rules line may yet add it
        names = names.including(goal)
    if part.met is not None:
        player.met = {goal: player.met.get(goal, number) for goal in map(names.__getitem__, part.met)}
    maybe = given(part.maybe_met, list(CONDITIONS) if part.met is None else [])
    just_met = [names[goal] for goal in part.just_met or ()]
    player.last_met = dict.fromkeys([*player.met, *map(names.__getitem__, maybe), *just_met], number)
    lately = player.last_met if part.just_met is None else just_met
    player.just_met = tuple(goal for goal in OF_A_TURN if goal in lately)
    if part.secret is None:
        return
    # Only the order of these draws and of meeting each goal is known, so they get numbers below any line's.
    tiles = [{names[goal] for goal in tile} for tile in part.secret]
    player.secret_since = tuple(-age for age in range(len(tiles), 0, -1))
    player.last_secret_draw = number
    for goal in player.last_met:
        if too_new := sum(goal not in tile for tile in tiles):
            player.last_met[goal] = -too_new - 1
