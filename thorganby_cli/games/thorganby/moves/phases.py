"""§6: which line the round is waiting for."""

from typing import ClassVar, Generic

from thorganby_cli.engine.diagnostics import AddFirst, Refusal, Remedy, Worded, WrongPhase
from thorganby_cli.engine.moves import GameMove, L
from thorganby_cli.engine.state import Turn
from thorganby_cli.engine.words import listed
from thorganby_cli.games.thorganby.state import Phase, Player, State

_NEXT: dict[Phase, Remedy] = {
    "setup": "each player settles first",
    "tile": "the round's tile comes first",
    "plan": "each player's plan comes first; a player who sends nobody has an empty one",
    "produce": AddFirst("if the buildings have produced", {"type": "produce"}),
    "actions": AddFirst("if the round is over", {"type": "end-round"}),
}


class PhaseMove(GameMove[State, Player, L], Generic[L]):
    """A move that belongs in one phase."""

    phase: ClassVar[Phase]
    what: ClassVar[str]
    """The move in words that complete "this is not the time for ..."."""

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        return (
            None if state.phase == cls.phase else wrong_phase(state, f"this is not the time for {cls.what}")
        )


def awaited(state: State) -> list[Player]:
    """The players from whom a line can come next."""
    if state.phase == "setup":
        return [player for player in state.present if not player.settled]
    if state.phase in ("tile", "produce"):
        return [state.acting]
    present = [player for player in state.clockwise(state.active) if player.seat not in state.absent]
    return [player for player in present if player.plan is None] if state.phase == "plan" else present


def has_plans(state: State) -> bool:
    """Whether anyone has made a plan for this round."""
    return any(player.plan is not None for player in state.players)


def turn(state: State) -> Turn:
    names = [player.name for player in awaited(state)]
    doing = {
        "setup": f"{listed(names)} to settle",
        "tile": f"{listed(names)} to place a tile",
        "plan": f"{listed(names)} to plan",
        "produce": f"production, in {state.acting.name}'s order",
        "actions": "carts, houses and discards, then the end of the round",
    }
    of = f" of {state.last_round}" if state.last_round else ""
    when = f"Round {state.round}{of}" if state.round else "Setup"
    return Turn(state.phase, names, f"{when}: {doing[state.phase]}")


def wrong_phase(state: State, fault: str, mend: Remedy = "", source: str = "") -> Refusal:
    """The refusal of an untimely move. Without `mend`, the help names the line that is awaited."""
    now, help = turn(state), [mend or _NEXT[state.phase]]
    if state.phase == "tile" and state.round > 1 and not state.rules.eras:
        final = "if the tile before was the final one"
        help.append(Worded(f'{final}, add "last":true to its line', f"{final}, its entry ends with: last"))
    return WrongPhase(fault, now.text, help=help, source=source, phase=now.phase, waiting_for=now.players)


def repeated(state: State, fault: str) -> Refusal:
    """The refusal for a second settle, tile or plan."""
    return wrong_phase(
        state,
        fault,
        Worded(
            'to correct the earlier line, strike it out with "void":"why"',
            "to correct the earlier entry, undo or fix it",
        ),
    )


def rules_timing_fault(state: State) -> Refusal | None:
    if state.phase != "actions" and has_plans(state):
        fault = "the rules cannot change between the first plan and production"
        mend = "move this line above the round's first plan, or below its produce line"
        return wrong_phase(state, fault, mend, "the record format")
    return None
