"""Goal Tiles: declaring and swapping them, with only as much knowledge of a hand as the record gives."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.conditions import CONDITIONS, note_standing
from thorganby_cli.games.little_town.lines import Declare, SwapGoal
from thorganby_cli.games.little_town.scoring import score_early
from thorganby_cli.games.little_town.state import Player, State


def undeclared(state: State, player: Player) -> int:
    """How many goals the player still has in hand."""
    return state.setup.goals - len(player.declared)


def secret_goals(state: State, player: Player) -> int:
    return max(0, undeclared(state, player) - len(player.known))


def is_achieved(player: Player, goal: str) -> bool:
    """A goal whose condition the referee does not know is taken on trust."""
    return goal in player.met or goal not in CONDITIONS


def may_declare(state: State, player: Player) -> list[str]:
    """The goals that the player has achieved and could be holding."""
    if not undeclared(state, player):
        return []
    achieved = [goal for goal in state.rules.goals if is_achieved(player, goal)]
    return [goal for goal in achieved if not _why_not_held(state, player, goal)]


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


def _why_not_held(state: State, player: Player, goal: str) -> str:
    why = _elsewhere(state, player, goal)
    if not why and player.whole_hand and goal not in player.known:
        return f"{player.name}'s hand is {listed(player.known)}"
    return why


def _why_not_drawn(state: State, player: Player, goal: str, discard: str | None) -> str:
    if goal == discard:
        return "it is the goal just discarded"
    if goal in player.known:
        return f"it is already in {player.name}'s hand, {_how_known(state, goal)}"
    return _elsewhere(state, player, goal)


def _secret_tiles(player: Player, goal: str, declaring: bool) -> list[int]:
    """The unnamed tiles that the goal can be. One that is declared must have been met since its draw."""
    latest = player.last_met.get(goal) if declaring else None
    return [since for since in player.secret_since if latest is None or since <= latest]


def _untraceable(state: State, player: Player, goal: str, declaring: bool) -> Refusal | None:
    """The fault in naming a goal that no earlier line put in the player's hand, if no secret tile fits it."""
    seat, verb = state.held_by.get(goal), "declare" if declaring else "discard"
    if seat is not None:
        return None if seat == player.seat else _dealt_to(state, player, verb, goal)
    if not player.secret_since:
        return _unavailable("every tile that they have held is known to be another goal", player, verb, goal)
    if _secret_tiles(player, goal, declaring):
        return None
    drawn, met = min(player.secret_since), player.last_met[goal]
    message = f"{player.name} last met {goal} at line {met}, and cannot have drawn it before line {drawn}"
    help = ["if it was met again by a later line, move this one below it"]
    return Refusal(
        "goal-not-met", message, help=help, player=player.name, goal=goal, met_at=met, drawn_at=drawn
    )


def _dealt_to(state: State, player: Player, verb: str, goal: str) -> Refusal:
    holder = state.players[state.held_by[goal]].name
    return _unavailable(f"it was in {holder}'s hand, and no tile goes back to the deck", player, verb, goal)


def _reveal(state: State, player: Player, goal: str, declaring: bool, ctx: Context) -> None:
    """If the goal was secret, take it for the latest tile that fits, which rules out least."""
    if fault := _untraceable(state, player, goal, declaring):
        ctx.warn(fault)
    if goal not in state.held_by and player.secret_since:
        tiles = list(player.secret_since)
        tiles.remove(max(_secret_tiles(player, goal, declaring) or tiles))
        player.secret_since = tuple(tiles)


def _check_deck(state: State, player: Player, ctx: Context) -> None:
    deck = max(len(state.rules.goals) - len(state.players) * state.setup.goals, 0)
    if state.draws >= deck:
        message = (
            f"{player.name} cannot draw: the deck held {plural(deck, 'goal')} after the deal, and is empty"
        )
        ctx.warn(Refusal("goal-unavailable", message, player=player.name, deck=deck))
    state.draws += 1


def _unavailable(why: str, player: Player, verb: str, goal: str) -> Refusal:
    return Refusal(
        "goal-unavailable", f"{player.name} cannot {verb} {goal}: {why}", player=player.name, goal=goal
    )


def _refuse_if(why: str, player: Player, verb: str, goal: str) -> None:
    if why:
        raise _unavailable(why, player, verb, goal)


def _require_a_hand(state: State, player: Player) -> None:
    if not undeclared(state, player):
        raise Refusal(
            "goal-unavailable",
            f"{player.name} has already declared a whole hand, of {plural(state.setup.goals, 'goal')}",
            keys=[("setup", str(len(state.players)), "goals")],
            player=player.name,
            declared=list(player.declared),
        )


def declare(state: State, line: Declare, ctx: Context) -> None:
    player = state.player(line.player)
    goal = state.rules.goal_names[line.goal]
    _require_a_hand(state, player)
    _refuse_if(_why_not_held(state, player, goal), player, "declare", goal)
    if not is_achieved(player, goal):
        ctx.breach(_not_met(state, player, goal))
    _reveal(state, player, goal, True, ctx)
    player.declared += (goal,)
    state.named_at = {**state.named_at, goal: ctx.line}
    player.known = _without(player.known, goal)
    points = state.rules.goals[goal].vp
    text = f"{player.name} declares {goal}, for {points} vp{'' if goal in CONDITIONS else ' (unchecked)'}"
    ctx.emit(Effect("goal", text, player.name, goal, points))
    score_early(state, player, points, f"points of the goal {goal}", ctx, goal)


def _not_met(state: State, player: Player, goal: str) -> Refusal:
    drawn = goal in player.known and goal in state.named_at
    since = f" since drawing it at line {state.named_at[goal]}" if drawn else ""
    message = f"{player.name} has not met {goal}{since}: {CONDITIONS[goal]}"
    possible = may_declare(state, player)
    help = ["if it was met by a later line, move this one below it"]
    if possible:
        help.append(f"if another goal was meant, {player.name} could declare {listed(possible, 'or')}")
    return Refusal("goal-not-met", message, help=help, player=player.name, goal=goal, met=possible)


def swap_goal(state: State, line: SwapGoal, ctx: Context) -> None:
    player, names = state.player(line.player), state.rules.goal_names
    discard = None if line.discard is None else names[line.discard]
    draw = None if line.draw is None else names[line.draw]
    _require_a_hand(state, player)
    if discard:
        _refuse_if(_why_not_held(state, player, discard), player, "discard", discard)
    if draw:
        _refuse_if(_why_not_drawn(state, player, draw, discard), player, "draw", draw)
    if (
        discard
        and discard in player.met
        and (discard in state.held_by or _secret_tiles(player, discard, True))
    ):
        met_at = player.met[discard]
        message = f"{player.name} cannot discard {discard} as unachievable: it was met at line {met_at}"
        ctx.breach(Refusal("goal-achievable", message, player=player.name, goal=discard, met_at=met_at))

    if discard:
        _reveal(state, player, discard, False, ctx)
    if draw and draw in state.held_by:
        ctx.warn(_dealt_to(state, player, "draw", draw))
    _check_deck(state, player, ctx)
    ctx.emit(
        Effect("discard", f"{player.name} discards {discard or 'a secret goal'}", player.name, discard or "")
    )
    ctx.emit(Effect("draw", f"{player.name} draws {draw or 'a secret goal'}", player.name, draw or ""))
    state.named_at = {**state.named_at, **{goal: ctx.line for goal in (discard, draw) if goal}}
    if discard:
        state.discarded += (discard,)
    player.known = _without(player.known, discard) if discard else ()
    player.whole_hand &= bool(discard and draw)
    if draw:
        player.known += (draw,)
        state.held_by = {**state.held_by, draw: player.seat}
        player.met.pop(draw, None)
        player.last_met.pop(draw, None)
    else:
        player.secret_since += (ctx.line,)
        player.last_secret_draw = ctx.line
    note_standing(state, player, ctx)


def _without(goals: tuple[str, ...], goal: str) -> tuple[str, ...]:
    return tuple([other for other in goals if other != goal])
