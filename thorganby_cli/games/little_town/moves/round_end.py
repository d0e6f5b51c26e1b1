"""End of Round: feeding, and the next round."""

from collections.abc import Iterator
from itertools import islice
from typing import Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.engine.abbreviations import NOTHING, amount_words, misread, read_amounts
from thorganby_cli.engine.diagnostics import Amend, Refusal
from thorganby_cli.engine.events import Context, Event, Goods, Reason
from thorganby_cli.engine.goods import POINTS, added, cannot_pay, covers, read_goods, within
from thorganby_cli.engine.moves import GameMove, legal_among
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.little_town.codes import ROUND_END
from thorganby_cli.games.little_town.conditions import note_meal
from thorganby_cli.games.little_town.lines import Feed
from thorganby_cli.games.little_town.moves.substitution import IN_PLACE_OF, Payment
from thorganby_cli.games.little_town.moves.turns import start_round, too_early_fault, yet_to_feed
from thorganby_cli.games.little_town.ruleset import FOOD, GOODS
from thorganby_cli.games.little_town.state import Player, State

_EDIBLE = frozenset((*FOOD, "coins"))


_MOST_MEALS = 9
_FOOD = Reason("feed", "food for the workers")
_HUNGER = Reason("hunger", "{}, at {} vp")


class Fed(Event):
    player: str
    amount: int
    workers: int

    kind = "feed"

    @property
    def text(self) -> str:
        return f"{self.player} feeds {self.amount} of {plural(self.workers, 'worker')}"


class Hungry(Event):
    player: str
    amount: int

    kind = "hunger"

    @property
    def text(self) -> str:
        return f"{self.player} has {plural(self.amount, 'hungry worker')}"


class GameOver(Event):
    round: int

    kind = "end"

    @property
    def text(self) -> str:
        return f"the game ends after round {self.round}"


def hungry_after(state: State, meal: Goods) -> int:
    """How many workers the meal leaves unfed. Negative for a meal that is too large."""
    bought = meal.get("coins", 0) // state.rules.substitute_coins
    return state.setup.workers - meal.get("fish", 0) - meal.get("wheat", 0) - bought


def filled_up(state: State, player: Player, meal: Goods, menu: tuple[str, ...] = FOOD) -> Goods:
    """The meal, with as much more of the menu, in order, as the player holds and the workers can eat."""
    for good in menu:
        each = state.rules.substitute_coins if good == "coins" else 1
        spare = (player.holds.goods[good] - meal.get(good, 0)) // each
        meal = added(meal, {good: each * min(spare, hungry_after(state, meal))})
    return meal


def hunger_in_words(state: State, meal: Goods) -> str:
    hungry = hungry_after(state, meal)
    return f", leaving {hungry} hungry" if hungry > 0 else ""


class FeedMove(GameMove[State, Player, Feed]):
    meal: Goods

    line_type, is_owed, short_verb = Feed, True, "f"
    synonyms = ("eats",)

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if (fault := too_early_fault(state, "feed")) or not player.fed:
            return fault
        waiting = yet_to_feed(state)
        message = f"{player.name} has already fed in round {state.round}"
        return Refusal("wrong-phase", message, help=[f"still to feed: {listed(waiting)}"], waiting=waiting)

    @classmethod
    def resolve(cls, state: State, player: Player, line: Feed) -> Self:
        return cls(player, read_goods(GOODS, line.pay))

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        return iter([cls(player, {})]) if state.rules.may_starve else cls.full_meals(state, player)

    @classmethod
    def full_meals(cls, state: State, player: Player) -> Iterator[Self]:
        """Each way to eat as much food as is held and needed, with the most fish first."""
        meal = filled_up(state, player, {})
        fewest_fish = filled_up(state, player, {}, ("wheat", "fish")).get("fish", 0)
        for swapped in range(meal.get("fish", 0) - fewest_fish + 1):
            yield cls(player, added(meal, {"fish": -swapped, "wheat": swapped}))

    def extensions(self, state: State) -> list[Self]:
        """The meals that feed one more worker, with coins only once the food is gone."""
        menu = [{food: 1} for food in self._kept()] or [{"coins": state.rules.substitute_coins}]
        return [replace(self, meal=added(self.meal, more)) for more in menu]

    def _kept(self) -> Goods:
        held, meal = self.player.holds.goods, self.meal
        return {food: held[food] - meal.get(food, 0) for food in FOOD if held[food] > meal.get(food, 0)}

    def faults(self, state: State) -> Iterator[Refusal]:
        player, meal, held = self.player, self.meal, self.player.holds.goods
        hungry = hungry_after(state, meal)
        if fault := _meal_fault(state, meal, hungry):
            yield fault
        if not covers(held, meal):
            yield _cannot_serve(state, player, meal)
        if hungry and not state.rules.may_starve and (kept := self._kept()):
            full = filled_up(state, player, meal)
            message = f"{player.name} leaves {plural(hungry, 'worker')} hungry, but keeps {amounts(kept)}"
            help = [_served(state, player, full)]
            yield Refusal(
                "must-feed", message, help=help, player=player.name, hungry=hungry, kept=kept, pay=full
            )

    def apply(self, state: State, ctx: Context) -> None:
        player, rules, food = self.player, state.rules, self.meal.copy()
        hungry, coins = hungry_after(state, food), food.pop("coins", 0)
        ctx.emit(Fed(player.name, state.setup.workers - hungry, state.setup.workers))
        payment = Payment.of(rules, player.holds.goods, food, {})
        payment.make(state, player, _FOOD, ctx)
        note_meal(state, player, payment.in_kind, ctx)
        if coins:
            payment = Payment.of(rules, player.holds.goods, {"coins": coins}, {})
            payment.make(state, player, IN_PLACE_OF, ctx, detail=f"{coins // rules.substitute_coins} food")
        if hungry:
            ctx.emit(Hungry(player.name, hungry))
            if lost := hungry * rules.hunger_vp:
                player.lost_to_hunger += lost
                details = plural(hungry, "hungry worker"), rules.hunger_vp
                ctx.transfer(_HUNGER, {POINTS: lost}, player.holds, None, details=details)
        player.fed = True
        end_round_if_fed(state, ctx)

    def line(self) -> Feed:
        return Feed(self.player.name, self.meal)

    @classmethod
    def sentence(cls, state: State, line: Feed) -> str:
        return f"feeds {amounts(line.pay)}{hunger_in_words(state, line.pay)}"

    @classmethod
    def sensible(cls, state: State, player: Player) -> list[Self]:
        """Each way to eat all the food that is needed, and to pay coins only for food that is lacking."""
        meals = []
        for move in islice(cls.full_meals(state, player), _MOST_MEALS):
            longer: Self | None = move
            for _ in range(_MOST_MEALS):
                if longer:
                    meals.append(longer)
                    longer = next(legal_among(state, longer.extensions(state)), None)
        return meals

    @classmethod
    def usual(cls, state: State, player: Player) -> list[list[Self]]:
        return [[move] for move in cls.sensible(state, player)]

    @classmethod
    def read(cls, state: State, player: Player, words: list[str]) -> Feed:
        if words:
            return Feed(player.name, {} if words == [NOTHING] else read_amounts(words, GOODS))
        first, *others = cls.sensible(state, player)
        if others and not cls.timing_fault(state, player):
            raise must_choose(state, [player])
        return first.line()

    def words(self, state: State) -> list[Word]:
        meaning = self.sentence(state, self.line())
        words = amount_words(self.meal, GOODS, meaning=meaning) or [Word(NOTHING, meaning)]
        if [move.meal for move in self.sensible(state, self.player)] == [self.meal]:
            words = [replace(word, short="") for word in words]
        return [Word("feed", "feed the workers", self.short_verb), *words]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        rules, workers = state.rules, state.setup.workers
        meal = filled_up(state, player, {})
        hungry = hungry_after(state, meal)
        text = f"feed {plural(workers, 'worker')}, for instance with {amounts(meal)}"
        if hungry:
            text = f"feed {plural(workers, 'worker')}: {amounts(meal, 'no food')} leaves {hungry} hungry"
            text += f", at {rules.hunger_vp} vp each"
            if coins := filled_up(state, player, meal, ("coins",)).get("coins"):
                text += f"; {amount(coins, 'coins')} would feed {coins // rules.substitute_coins} of them"
        yield cls.option(player, text, workers=workers, pay=meal, hungry=hungry)


def must_choose(state: State, players: list[Player]) -> Refusal:
    """The refusal for an entry that does not say which meal, with an entry for each of the first player's."""
    choices = [move.as_hint(state) for move in FeedMove.sensible(state, players[0])]
    return misread(
        f"{listed(player.name for player in players)} can feed in more than one way", choices=choices
    )


def _served(state: State, player: Player, meal: Goods) -> Amend:
    return Amend(f"if {player.name} served {amounts(meal)}{hunger_in_words(state, meal)}", {"pay": meal})


def _cannot_serve(state: State, player: Player, meal: Goods) -> Refusal:
    eaten = within(player.holds.goods, {good: meal.get(good, 0) for good in FOOD})
    best = filled_up(state, player, eaten, (*FOOD, "coins"))
    help = [_served(state, player, best)]
    return cannot_pay(player.holds, meal, "serve that meal", source=ROUND_END, help=help, pay=best)


def _meal_fault(state: State, meal: Goods, hungry: int) -> Refusal | None:
    each, workers = state.rules.substitute_coins, state.setup.workers
    keys = []
    if not _EDIBLE.issuperset(meal):
        others = listed((good for good in meal if good not in _EDIBLE), "or")
        problem = f"workers are fed with fish, wheat or coins, not {others}"
    elif meal.get("coins", 0) % each:
        problem = (
            f"coins feed workers in lots of {each}, and {amount(meal['coins'], 'coins')} leaves some over"
        )
        keys = ["substitute_coins"]
    elif hungry < 0:
        problem = f"{amounts(meal)} would feed {workers - hungry}, and there are only {workers} to feed"
    else:
        return None
    return Refusal("bad-payment", problem, source=ROUND_END, keys=keys, pay=meal)


def end_round_if_fed(state: State, ctx: Context) -> None:
    if yet_to_feed(state):
        return
    if applying.end_round(state, ctx) or state.round == state.rules.rounds:
        state.finished, state.final_workers = True, state.workers
        state.set_final_workers()
        ctx.emit(GameOver(state.round))
        return
    state.workers.clear()
    if state.rules.start_player == "passes" or state.start_seat in state.absent:
        state.start_seat = state.left_of(state.start_seat)
    state.start_seat = applying.next_starter(state, state.start_seat)
    start_round(state, ctx)
