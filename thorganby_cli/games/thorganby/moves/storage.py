"""§9: village storage."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import Self

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import amount_words
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.events import Context, Goods, Reason, Stash
from thorganby_cli.engine.goods import added, cannot_pay, covers, missing, nonzero, read_goods, within
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Player, State

_MOST_HINTS = 4
_DISCARDED = Reason("discard", "discarded from storage")


def spaces(rules: Rules, player: Player) -> int:
    count = rules.storage.spaces + rules.storage.per_house * player.houses
    if stores := rules.stores:
        for kind, built in player.home.kinds().items():
            count += stores.get(kind, 0) * built
    return count


def stored(rules: Rules, player: Player) -> int:
    """The spaces that the goods in storage take."""
    return rules.space_for(player.holds.goods)


def bulk(rules: Rules, count: int) -> str:
    """Words for the goods that take `count` spaces. They are just "3 goods" if every good takes one."""
    if not rules.odd_sizes:
        return plural(count, "good")
    return plural(count, "space's worth of goods", "spaces' worth of goods")


def space_keys(rules: Rules, goods: Iterable[str]) -> list[Key]:
    """The keys for a refusal to cite, for those of the goods that do not take one space each."""
    return [("goods", good, "space") for good in goods if good in rules.odd_sizes]


def storage_in_words(rules: Rules, player: Player) -> str:
    return f"{bulk(rules, stored(rules, player))} in {plural(spaces(rules, player), 'space')}"


def overflow(rules: Rules, player: Player) -> int:
    """The spaces that storage lacks; 0 when storage is just full, and less when there is room."""
    return stored(rules, player) - spaces(rules, player)


def is_full(rules: Rules, player: Player) -> bool:
    return overflow(rules, player) >= 0


def storage_full(rules: Rules, players: list[Player]) -> Refusal:
    message = "; ".join(f"{player.name} has {storage_in_words(rules, player)}" for player in players)
    excess = {player.name: overflow(rules, player) for player in players}
    help = [f"{name} must first discard {bulk(rules, count)}" for name, count in excess.items()]
    return Refusal("storage-full", message, help=help, size=sum(excess.values()), excess=excess)


def payment_fault(
    player: Player, stash: Stash, cost: Goods, deed: str, source: str = "", keys: Iterable[Key] = ()
) -> Refusal | None:
    if covers(stash.goods, cost):
        return None
    help = whereabouts(player, stash, missing(stash.goods, cost))
    return cannot_pay(stash, cost, deed, source=source, keys=keys, help=help)


def whereabouts(player: Player, asked: Stash, short: Iterable[str]) -> list[str]:
    """Where the player has those goods outside storage, in words."""
    since = {hex_: f", put there at line {line}" for hex_, line in player.put_at.items()}
    places = [(stash, f"on {stash.place}{since.get(hex_, '')}") for hex_, stash in player.on_hexes.items()]
    places += [(cart.load, f"on cart {cart.number}, at {cart.where}") for cart in player.carts]
    return [
        f"{player.name} has {amount(stash.goods[good], good)} {where}"
        for stash, where in [*places, (player.holds, "in storage")]
        for good in short
        if stash is not asked and stash.goods.get(good)
    ][:_MOST_HINTS]


def with_one_more(goods: Goods, stash: Stash) -> list[Goods]:
    """The goods with one more of each kind that the stash has."""
    return [added(goods, {good: 1}) for good in nonzero(stash.goods) if goods.get(good, 0) < LARGEST_NUMBER]


class DiscardMove(PhaseMove[lines.Discard]):
    goods: Goods

    line_type, phase, what = lines.Discard, "actions", "a discard"
    mends = "storage-full"

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Discard) -> Self:
        return cls(player, read_goods(state.rules.good_names, line.goods))

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return cls(player, {}).extensions(state)

    def extensions(self, state: State) -> list[Self]:
        return [replace(self, goods=goods) for goods in with_one_more(self.goods, self.player.holds)]

    def faults(self, state: State) -> Iterator[Refusal]:
        player, rules = self.player, state.rules
        if fault := payment_fault(player, player.holds, self.goods, "discard that"):
            yield fault
        goods, excess = within(player.holds.goods, self.goods), max(overflow(rules, player), 0)
        count, sizes = rules.space_for(goods), {good: rules.goods[good].space for good in goods}
        if spaceless := [good for good in goods if not sizes[good]]:
            message = f"{player.name} discards {listed(spaceless)}, but a good that takes no space is kept"
            keys = space_keys(rules, spaceless)
            yield Refusal(
                "needless-discard", message, keys=keys, player=player.name, discards=count, excess=excess
            )
        # Goods go one at a time while storage overflows, so the last may free more space than was needed.
        elif goods and count - max(sizes.values()) >= excess:
            discards = bulk(rules, count) if rules.odd_sizes else count
            message = (
                f"{player.name} discards {discards}, but with {storage_in_words(rules, player)} "
                f"has {excess or 'none'} too many"
            )
            yield Refusal(
                "needless-discard",
                message,
                size=count - excess,
                player=player.name,
                discards=count,
                excess=excess,
            )

    def apply(self, state: State, ctx: Context) -> None:
        storage = self.player.holds
        ctx.transfer(_DISCARDED, within(storage.goods, self.goods), storage, None)

    def line(self) -> lines.Discard:
        return lines.Discard(self.player.name, self.goods)

    @classmethod
    def usual(cls, state: State, player: Player) -> list[list[Self]]:
        """A discard of just the excess, from the largest amounts first; and then of one of each good."""
        goods: Goods = {}
        for good, count in sorted(player.holds.goods.items(), key=lambda held: -held[1]):
            excess = overflow(state.rules, player) - state.rules.space_for(goods)
            if excess > 0 and (space := state.rules.goods[good].space):
                goods[good] = min(count, ceil(excess / space), LARGEST_NUMBER)
        return [[cls(player, nonzero(goods)), *cls.candidates(state, player)]] if any(goods.values()) else []

    @classmethod
    def sentence(cls, state: State, line: lines.Discard) -> str:
        return f"discards {amounts(line.goods)}"

    def words(self, state: State) -> list[Word]:
        goods = amount_words(self.goods, state.rules.good_names, ones=True, meaning="from storage")
        return [Word("discard", f"{overflow(state.rules, self.player)} too many", "d"), *goods]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if (excess := overflow(state.rules, player)) > 0:
            text = f"{bulk(state.rules, excess)} must leave storage before the round ends"
            yield cls.option(player, text, excess=excess)
