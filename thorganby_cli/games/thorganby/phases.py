"""§6: which line the round is waiting for."""

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.results import Turn
from thorganby_cli.engine.words import listed
from thorganby_cli.games.thorganby.state import Phase, Player, State

_NEXT: dict[Phase, str] = {
    "setup": "a settle line for each player comes first",
    "tile": "a terrain, build or discard-tile line comes first",
    "plan": "a plan for each player comes first; a player who sends nobody has an empty one",
    "produce": 'add {"type":"produce"} first',
    "actions": 'if the round is over, add {"type":"end-round"} first',
}


def awaited(state: State) -> list[Player]:
    """The players from whom a line can come next."""
    if state.phase == "setup":
        return [player for player in state.players if not player.settled]
    if state.phase == "plan":
        return [player for player in state.clockwise(state.active) if player.plan is None]
    return state.clockwise(state.active) if state.phase == "actions" else [state.active]


def turn(state: State) -> Turn:
    names = [player.name for player in awaited(state)]
    doing = {
        "setup": f"{listed(names)} to settle",
        "tile": f"{listed(names)} to place a tile",
        "plan": f"{listed(names)} to plan",
        "produce": f"production, in {state.active.name}'s order",
        "actions": "carts, houses and discards, then the end of the round",
    }
    of = f" of {state.last_round}" if state.last_round else ""
    when = f"Round {state.round}{of}" if state.round else "Setup"
    return Turn(state.phase, names, f"{when}: {doing[state.phase]}")


def wrong_phase(state: State, fault: str, mend: str = "", source: str = "") -> Refusal:
    """Without a `mend`, the help names the line that the round is waiting for."""
    now, help = turn(state), [mend or _NEXT[state.phase]]
    if state.phase == "tile" and state.round > 1 and not state.rules.eras:
        help.append('if the tile before was the final one, add "last":true to its line')
    message = f"{fault}. {now.text}"
    return Refusal("wrong-phase", message, help=help, source=source, phase=now.phase, waiting_for=now.players)


def repeated(state: State, fault: str) -> Refusal:
    """The refusal for a second settle, tile or plan."""
    return wrong_phase(state, fault, 'to correct the earlier line, strike it out with "void":"why"')


def acting(state: State, name: str, phase: Phase, what: str) -> Player:
    """The player of a line that belongs in `phase`."""
    player = state.player(name)
    if state.phase != phase:
        raise wrong_phase(state, f"this is not the time for {what}")
    return player


def check_rules_may_change(state: State) -> None:
    if state.phase != "actions" and state.plans_due < len(state.players):
        fault = "the rules cannot change between the first plan and production"
        mend = "move this line above the round's first plan, or below its produce line"
        raise wrong_phase(state, fault, mend, "the record format")
