"""Under `redirect_lost`: settlers whose allocation was lost go elsewhere, before production."""

from collections.abc import Iterator
from typing import Self

from thorganby_cli.engine.abbreviations import misread
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.allocation import SendingMove, allocations
from thorganby_cli.games.thorganby.moves.phases import repeated, wrong_phase
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import AtBuilding, Building, Player, State

_KEYS = [("redirect_lost",)]


class Redirected(AtBuilding):
    player: str
    amount: int
    room: int

    kind = "redirect"

    def words(self, building: str) -> str:
        result = f"still needs {self.room}" if self.room else "is now activated"
        return f"{self.player} redirects {self.amount} to {building}, which {result}"


def room_left(state: State, building: Building) -> int:
    """The settlers that the building still needs, once the plans are committed."""
    return max(state.rules.buildings[building.kind].settlers - sum(state.crews.get(building, {}).values()), 0)


class RedirectMove(SendingMove[lines.Redirect]):
    line_type, phase, what = lines.Redirect, "produce", "a redirect"
    noun = "lost settler"

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if not state.rules.redirect_lost:
            mend = "if the table lets lost settlers go elsewhere, set redirect_lost = true before the plans"
            fault = wrong_phase(state, "under these rules a lost allocation stays lost", mend)
            fault.keys = list(_KEYS)
            return fault
        if state.phase == "actions":
            mend = "a redirect goes after the round's last plan, and before its production"
            return wrong_phase(state, "it is too late for a redirect", mend)
        if any(seat == player.seat for seat, _ in state.redirects):
            return repeated(state, f"{player.name} has already redirected in this round")
        return super().timing_fault(state, player)

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        return cls(player, []).extensions(state)

    @classmethod
    def usual(cls, state: State, player: Player) -> Iterator[list[Self]]:
        return ([move] for move in cls(player, []).usual_extensions(state))

    @staticmethod
    def settlers(rules: Rules, player: Player) -> int:
        return player.lost

    room = staticmethod(room_left)

    def too_many(self, sent: int, has: int) -> Refusal:
        name = self.player.name
        message = f"{name} redirects {plural(sent, 'settler')}, and lost {has or 'none'}"
        help = ["only settlers whose allocation was lost can be redirected: check this round's plans"]
        return Refusal(
            "too-many-settlers", message, help=help, keys=_KEYS, player=name, sent=sent, settlers=has
        )

    def faults(self, state: State) -> Iterator[Refusal]:
        yield from super().faults(state)
        for building, sent in self.send:
            if sent > (room := room_left(state, building)):
                why = f"has room for {room}" if room else "is already full"
                message = f"{self.player.name} redirects {sent} to the {building.title}, which {why}"
                ruling = "a redirect is committed at once, so it must fit"
                help = [f"send {room}, or choose another building" if room else "choose another building"]
                yield Refusal(
                    "bad-allocation",
                    message,
                    help=help,
                    ruling=ruling,
                    building=building.place,
                    sent=sent,
                    needs=room,
                )

    def apply(self, state: State, ctx: Context) -> None:
        player = self.player
        state.redirects += ((player.seat, dict(self.send)),)
        for building, sent in self.send:
            if not (placed := min(sent, room_left(state, building))):
                continue  # only in a position, after the rules or the table have changed
            crew = state.crews.get(building, {})
            state.crews = {**state.crews, building: {**crew, player.seat: crew.get(player.seat, 0) + placed}}
            player.lost = max(player.lost - placed, 0)
            if not (room := room_left(state, building)):
                state.activated += (building,)
            ctx.emit(Redirected(building, player.name, placed, room))

    def line(self) -> lines.Redirect:
        return lines.Redirect(self.player.name, allocations(self.send))

    @classmethod
    def is_in_use(cls, state: State) -> bool:
        return state.rules.redirect_lost

    @classmethod
    def read(cls, state: State, player: Player, words: list[str]) -> Line:
        if not words:
            raise misread("say where the lost settlers go", "like  redirect hd4  or  redirect m13/1")
        return super().read(state, player, words)

    def words(self, state: State) -> list[Word]:
        return [Word("redirect", plural(self.player.lost, self.noun)), *super().words(state)]


def may_redirect(state: State) -> list[Player]:
    """The players who may redirect settlers now, clockwise from the active one."""
    players = (each for each in state.clockwise(state.active) if each.lost and each.seat not in state.absent)
    return [player for player in players if any(RedirectMove.legal(state, player))]
