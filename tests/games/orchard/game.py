"""Orchard: a made-up game, with no more than a game must have.

In turn, each player picks a basket of fruit from the tree or bakes a pie. The game ends when the tree is
bare. A pie scores `pie_vp`, and each fruit that is left over scores 1.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Generic, Self

from thorganby_cli.engine.common_parts import GoodsPart
from thorganby_cli.engine.diagnostics import Code, Refusal
from thorganby_cli.engine.events import Context, Goods, Reason, Stash
from thorganby_cli.engine.goods import POINTS, added, cannot_pay, covers, read_goods, within
from thorganby_cli.engine.lines import Amounts, Count, Header, PlayerLine, Positive
from thorganby_cli.engine.moves import GameMove, L
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import About, BaseRules, RefersTo
from thorganby_cli.engine.state import BasePlayer, BaseState, Turn
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.definition import GameDefinition

FRUIT = Names("fruit", ("apples", "pears"))
PICKED, BAKED = Reason("pick", "picked"), Reason("bake", "baked in a pie")
Fruit = dict[Annotated[str, RefersTo(FRUIT)], Positive]


class Rules(BaseRules, kw_only=True):
    most_players: Annotated[Positive, About("the most who can play", fixed=True)]
    basket: Annotated[Positive, About("the most fruit that one turn picks")]
    pie_vp: Annotated[Count, About("the points for a pie")]
    tree: Annotated[Fruit, About("the fruit on the tree at the start", fixed=True)]
    pie: Annotated[Fruit, About("the fruit in a pie")]


class Pick(PlayerLine):
    """A player takes fruit from the tree."""

    goods: Annotated[Amounts, GoodsPart(lambda state: FRUIT)]


class Bake(PlayerLine):
    """A player bakes a pie."""


class Player(BasePlayer, kw_only=True):
    pies: int = 0


class State(BaseState[Rules, Player], kw_only=True):
    tree: Goods
    """It is replaced and never changed, so a copy of the state can share it."""
    next_seat: int = 0


class TurnMove(GameMove[State, Player, L], Generic[L]):
    is_owed = True

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if player.seat == state.next_seat:
            return None
        return Refusal("out-of-turn", f"it is {state.players[state.next_seat].name}'s turn")

    def end_turn(self, state: State) -> None:
        state.next_seat, state.finished = state.left_of(self.player.seat), not state.tree
        if state.next_seat == 0 and not state.finished:
            state.round += 1


class PickMove(TurnMove[Pick]):
    goods: Goods

    line_type = Pick

    @classmethod
    def resolve(cls, state: State, player: Player, line: Pick) -> Self:
        return cls(player, read_goods(FRUIT, line.goods))

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return cls(player, {}).extensions(state)

    def extensions(self, state: State) -> list[Self]:
        return [type(self)(self.player, added(self.goods, {fruit: 1})) for fruit in FRUIT]

    def faults(self, state: State) -> Iterator[Refusal]:
        if not 1 <= sum(self.goods.values()) <= state.rules.basket:
            yield Refusal("basket", f"a basket holds 1 to {state.rules.basket}, not {amounts(self.goods)}")
        if not covers(state.tree, self.goods):
            yield Refusal("not-on-the-tree", f"the tree has only {amounts(state.tree)}")

    def apply(self, state: State, ctx: Context) -> None:
        ctx.transfer(PICKED, self.goods, None, self.player.holds)
        state.tree = added(state.tree, self.goods, -1)
        self.end_turn(state)

    def line(self) -> Pick:
        return Pick(self.player.name, self.goods)

    @classmethod
    def sentence(cls, state: State, line: Pick) -> str:
        return f"picks {amounts(line.goods)}"


class BakeMove(TurnMove[Bake]):
    line_type = Bake

    @classmethod
    def resolve(cls, state: State, player: Player, line: Bake) -> Self:
        return cls(player)

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player)]

    def faults(self, state: State) -> Iterator[Refusal]:
        if not covers(self.player.holds.goods, state.rules.pie):
            yield cannot_pay(self.player.holds, state.rules.pie, "bake a pie", source="Orchard", keys=["pie"])

    def apply(self, state: State, ctx: Context) -> None:
        holds = self.player.holds
        ctx.transfer(BAKED, within(holds.goods, state.rules.pie), holds, None)
        self.player.pies += 1
        self.end_turn(state)

    def line(self) -> Bake:
        return Bake(self.player.name)

    @classmethod
    def sentence(cls, state: State, line: Bake) -> str:
        return "bakes a pie"


class Orchard(GameDefinition[Rules, State, Player]):
    id = "orchard"
    title = "Orchard"
    folder = Path(__file__).parent
    editions = ("first",)
    default_edition = "first"
    rules_type = Rules
    player_count_key = "most_players"
    score_items = Names("score item", ("pies", "fruit", "adjustments"))
    moves = (PickMove, BakeMove)
    codes = {
        "out-of-turn": Code(
            refuses="a move by a player who is not next",
            source="Orchard",
            mend="check the player's name",
            waived="play goes on from them",
        ),
        "basket": Code(
            refuses="an empty or overfull basket", source="Orchard", mend="check the fruit", keys=("basket",)
        ),
        "not-on-the-tree": Code(refuses="fruit that is gone", source="Orchard", mend="check the fruit"),
    }

    def player_counts(self, rules: Rules) -> list[int]:
        return list(range(1, rules.most_players + 1))

    def goods(self, rules: Rules) -> Names:
        return FRUIT

    def start(self, header: Header, names: list[str], rules: Rules, ctx: Context) -> State:
        players = [Player(name=name, seat=seat, holds=Stash(name)) for seat, name in enumerate(names)]
        return State(game=self, rules=rules, players=players, round=1, tree=rules.tree)

    def turn(self, state: State) -> Turn:
        name = state.players[state.next_seat].name
        return Turn("turns", [name], f"Round {state.round}: {name} to pick or bake")

    def score(self, state: State, player: Player) -> dict[str, int]:
        return {
            "pies": player.pies * state.rules.pie_vp,
            "fruit": sum(self.holdings(state, player.holds).values()),
            "adjustments": player.track.goods.get(POINTS, 0),
        }

    def board(self, state: State) -> dict[str, Any]:
        return {"tree": state.tree}


GAME = Orchard()
