"""A made-up optional move for Thorganby, which is not in the game: in phase 7, a player gives goods away."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar, Self

from msgspec.structs import replace

from thorganby_cli.engine.common_parts import GoodsPart, PlayerPart
from thorganby_cli.engine.diagnostics import Code, Refusal
from thorganby_cli.engine.events import Context, Goods, Reason
from thorganby_cli.engine.goods import read_goods, within
from thorganby_cli.engine.lines import Amounts, PlayerLine
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.moves.storage import payment_fault, with_one_more
from thorganby_cli.games.thorganby.state import Player, State

_GIVEN = Reason("give", "given by {} to {}")


class Give(PlayerLine):
    """Goods go from the player's storage to another player's."""

    to: Annotated[str, PlayerPart()]
    """Who gets them."""
    goods: Annotated[Amounts, GoodsPart(lambda state: state.rules.good_names)]
    """What is given."""


class GiveMove(PhaseMove[Give]):
    to: Player
    goods: Goods

    line_type, phase, what = Give, "actions", "a gift"
    codes: ClassVar[Mapping[str, Code]] = {
        "bad-gift": Code(
            refuses="a gift of nothing, or to oneself or a player who has left",
            source="a house rule",
            mend="name another player, and some goods",
        )
    }

    @classmethod
    def resolve(cls, state: State, player: Player, line: Give) -> Self:
        return cls(player, state.player(line.to), read_goods(state.rules.good_names, line.goods))

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        for other in state.present:
            yield from cls(player, other, {}).extensions(state)

    def extensions(self, state: State) -> list[Self]:
        return [replace(self, goods=goods) for goods in with_one_more(self.goods, self.player.holds)]

    def faults(self, state: State) -> Iterator[Refusal]:
        if self.to is self.player or self.to.seat in state.absent or not self.goods:
            yield Refusal("bad-gift", f"{self.player.name} cannot give that to {self.to.name}")
        if fault := payment_fault(self.player, self.player.holds, self.goods, "give that"):
            yield fault

    def apply(self, state: State, ctx: Context) -> None:
        given = within(self.player.holds.goods, self.goods)
        ctx.transfer(
            _GIVEN, given, self.player.holds, self.to.holds, details=(self.player.name, self.to.name)
        )

    def line(self) -> Give:
        return Give(self.player.name, self.to.name, self.goods)

    @classmethod
    def sentence(cls, state: State, line: Give) -> str:
        return f"gives {amounts(line.goods)} to {line.to}"
