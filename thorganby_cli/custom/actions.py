"""The move by which a player chooses to use a custom rule."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

from thorganby_cli.custom.applying import (
    broken,
    condition_faults,
    is_entered_by_the_table,
    rulebook_of,
    rules_at,
    scenes_of,
    use,
    without_points,
    worked_out,
)
from thorganby_cli.custom.vocabulary import ACTION, ANY_GOOD, Scene, vocabulary_of
from thorganby_cli.engine.abbreviations import amount_words
from thorganby_cli.engine.common_parts import GoodsPart, NamePart
from thorganby_cli.engine.diagnostics import Refusal, Worded
from thorganby_cli.engine.events import Context, Goods
from thorganby_cli.engine.goods import POINTS, added, cannot_pay, covers, read_goods
from thorganby_cli.engine.lines import LARGEST_NUMBER, Amounts, PlayerLine
from thorganby_cli.engine.moves import GameMove, first_legal
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.parts import SlipKind, Word
from thorganby_cli.engine.state import AnyState, BasePlayer, Option
from thorganby_cli.engine.words import amounts, listed, plural

if TYPE_CHECKING:
    from thorganby_cli.custom.compiling import Rule

# Limits on the ways to choose goods. A rule that lets a player choose dozens has too many to list.
_MOST_OFFERED = 300
_MOST_TRIED = 20_000


class _Side(NamedTuple):
    """What an action makes a player pay, or what it gives them."""

    fixed: Goods
    to_choose: Goods
    """How many goods the player chooses from each group."""


class _ChosenGoods(GoodsPart):
    def alternatives(self, state: Any, line: Any, value: Any) -> Iterator[tuple[SlipKind, Goods]]:
        return super().alternatives(state, line, value) if value else iter(())


_CHOSEN = _ChosenGoods(lambda state: state.game.goods(state.rules))


class Custom(PlayerLine):
    """A player uses a custom rule whose moment is `action`."""

    rule: Annotated[
        str, NamePart(lambda state: Names("action", (rule.id for rule in rules_at(state, ACTION))))
    ]
    pay: Annotated[Amounts, _CHOSEN] = {}
    """Only the goods that the player chose, for `any` or a tier in the rule."""
    gain: Annotated[Amounts, _CHOSEN] = {}
    """The goods that the player chose to gain."""


class CustomMove(GameMove[Any, Any, Custom]):
    """A game lists this move, or a subclass with a `timing_fault`. `pay` and `gain` are the chosen goods."""

    rule: "Rule"
    pay: Goods = {}
    gain: Goods = {}

    line_type = Custom

    @classmethod
    def resolve(cls, state: AnyState, player: BasePlayer, line: Custom) -> Self:
        id_ = state.rules.custom_names[line.rule]
        rule, goods = rulebook_of(state).rules[id_], state.game.goods(state.rules)
        if rule.when != ACTION:
            by_table = is_entered_by_the_table(rule.declared)
            how = "is entered as an adjust" if by_table else f"applies by itself, at {rule.when}"
            help = [f'write "type":"adjust", with "rule":"{id_}" and any "change"'] if by_table else []
            raise Refusal(
                "bad-line", f"the rule {rule.title} is not an action: it {how}", help=help, field="rule"
            )
        return cls(player, rule, read_goods(goods, line.pay), read_goods(goods, line.gain))

    @classmethod
    def groups(cls, state: AnyState, player: BasePlayer) -> Iterator[Iterator[Self]]:
        return (cls._uses_of(state, player, rule) for rule in rules_at(state, ACTION))

    @classmethod
    def candidates(cls, state: AnyState, player: BasePlayer) -> Iterator[Self]:
        return chain.from_iterable(cls.groups(state, player))

    @classmethod
    def usual(cls, state: AnyState, player: BasePlayer) -> Iterator[Iterator[Self]]:
        return (islice(group, _MOST_OFFERED) for group in cls.groups(state, player))

    @classmethod
    def _uses_of(cls, state: AnyState, player: BasePlayer, rule: "Rule") -> Iterator[Self]:
        """Each choice of goods with which the player can use the rule."""
        cost, reward = cls(player, rule)._sides(state)
        held = player.holds.goods
        if any(condition_faults(state, rule, player)) or not covers(held, without_points(cost.fixed)):
            return
        for pay in _choices(state, cost.to_choose, added(held, cost.fixed, -1)):
            yield from (cls(player, rule, pay, gain) for gain in _choices(state, reward.to_choose, None))

    def _scene(self, state: AnyState) -> Scene:
        """The player's scene, even if the rule does not apply to them: the table may have allowed that."""
        scenes = scenes_of(state, self.rule, [self.player])
        return scenes[0] if scenes else Scene(state, self.player, self.rule.id)

    def _sides(self, state: AnyState) -> tuple[_Side, _Side]:
        """The cost and the reward."""
        scene, goods = self._scene(state), state.game.goods(state.rules)

        def side(counts: Goods) -> _Side:
            fixed = {name: count for name, count in counts.items() if name in goods or name == POINTS}
            return _Side(fixed, {name: count for name, count in counts.items() if name not in fixed})

        return side(worked_out(self.rule.pay, scene)), side(worked_out(self.rule.gain, scene))

    def exchange(self, state: AnyState) -> tuple[Goods, Goods]:
        """All that the player pays, and all that they gain."""
        cost, reward = self._sides(state)
        return added(cost.fixed, self.pay), added(reward.fixed, self.gain)

    def faults(self, state: AnyState) -> Iterator[Refusal]:
        rule = self.rule
        yield from condition_faults(state, rule, self.player)
        chosen = {"pay": self.pay, "gain": self.gain}
        for (deed, goods), side in zip(chosen.items(), self._sides(state), strict=True):
            if not _is_a_choice(state, goods, side.to_choose):
                yield self._wrong_choice(deed, goods, side.to_choose)
        if not covers(self.player.holds.goods, cost := without_points(self.exchange(state)[0])):
            source = f'the custom rule {rule.id}: "{rule.declared.text}"'
            yield cannot_pay(self.player.holds, cost, f"use {rule.title}", source=source, rule=rule.id)

    def _wrong_choice(self, deed: str, chosen: Goods, wanted: Goods) -> Refusal:
        name = self.player.name
        if wanted:
            fault = f"{name} must choose {_in_words(wanted)} to {deed}, and chose {amounts(chosen)}"
            how = "write - before each good that is chosen to pay, and + before each to gain"
        else:
            fault = f"the rule leaves {name} no choice of what to {deed}"
            how = "leave those amounts out"
        refusal = broken(self.rule, fault, name)
        refusal.remedies = [Worded(f'give just the chosen goods in "{deed}"', how)]
        return refusal

    def apply(self, state: AnyState, ctx: Context) -> None:
        use(self._scene(state), self.rule, *self.exchange(state), {}, ctx)

    def line(self) -> Custom:
        return Custom(player=self.player.name, rule=self.rule.id, pay=self.pay, gain=self.gain)

    @classmethod
    def sentence(cls, state: AnyState, line: Custom) -> str:
        chosen = [
            f"{deed} {amounts(goods)}"
            for deed, goods in (("paying", line.pay), ("gaining", line.gain))
            if goods
        ]
        return f"uses {line.rule}" + (f", {listed(chosen)}" if chosen else "")

    def words(self, state: AnyState) -> list[Word]:
        goods = state.game.goods(state.rules)
        paid, gained = (
            amount_words(each, goods, sign, meaning=deed)
            for each, sign, deed in ((self.pay, "-", "pay it"), (self.gain, "+", "gain it"))
        )
        return [Word(fold(self.rule.id), self.rule.declared.text), *paid, *gained]

    @classmethod
    def options(cls, state: AnyState, player: BasePlayer) -> Iterator[Option]:
        for move in first_legal(state, cls.groups(state, player)):
            rule = move.rule
            pay, gain = (added(side.fixed, side.to_choose) for side in move._sides(state))
            yield cls.option(player, f"{rule.id}: {rule.declared.text}", rule=rule.id, pay=pay, gain=gain)


def _in_words(wanted: Goods) -> str:
    return listed(
        plural(count, "good" if group == ANY_GOOD else f"{group} good") for group, count in wanted.items()
    )


def _is_a_choice(state: AnyState, chosen: Goods, wanted: Goods) -> bool:
    """Whether the goods can be shared out among the groups. Two groups are apart, or one holds the other."""
    groups = vocabulary_of(state).groups(state.rules)
    if sum(chosen.values()) != sum(wanted.values()) or POINTS in chosen:
        return False
    for group in wanted:
        within_it = sum(count for other, count in wanted.items() if set(groups[other]) <= set(groups[group]))
        if sum(chosen.get(good, 0) for good in groups[group]) < within_it:
            return False
    return True


def _choices(state: AnyState, wanted: Goods, held: Goods | None) -> Iterator[Goods]:
    """Each way to choose the goods, from those `held`, or from the supply."""
    groups, total = vocabulary_of(state).groups(state.rules), sum(wanted.values())
    most: Goods = {}
    for group, count in wanted.items():
        most = added(most, dict.fromkeys(groups[group], count))
    limits = [
        (good, min(count, LARGEST_NUMBER, count if held is None else held.get(good, 0)))
        for good, count in most.items()
    ]
    lots = islice(_lots([each for each in limits if each[1] > 0], total), _MOST_TRIED)
    return (lot for lot in lots if _is_a_choice(state, lot, wanted))


def _lots(limits: list[tuple[str, int]], total: int) -> Iterator[Goods]:
    """Each way to take that many goods, with no more of each than its limit."""
    if not total:
        yield {}
        return
    for index, (good, most) in enumerate(limits):
        others = limits[index + 1 :]
        least = max(total - sum(limit for _, limit in others), 1)
        for count in range(min(most, total), least - 1, -1):
            yield from ({good: count, **rest} for rest in _lots(others, total - count))
