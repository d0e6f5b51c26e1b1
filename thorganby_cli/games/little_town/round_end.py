"""End of Round: the Residence, feeding, and the next round."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Goods
from thorganby_cli.engine.goods import POINTS, added, cannot_pay, covers, read_goods, within
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.little_town.codes import ROUND_END
from thorganby_cli.games.little_town.conditions import note_meal
from thorganby_cli.games.little_town.lines import Activate, Feed
from thorganby_cli.games.little_town.ruleset import FOOD, GOODS
from thorganby_cli.games.little_town.squares import contents, read_square
from thorganby_cli.games.little_town.state import Player, Site, State
from thorganby_cli.games.little_town.substitution import as_field, pay
from thorganby_cli.games.little_town.turns import start_round, yet_to_feed
from thorganby_cli.games.little_town.use_order import use_in_order

_EDIBLE = frozenset((*FOOD, "coins"))


def residences(state: State, player: Player) -> list[Site]:
    return [site for site in player.sites if state.building(site).special == "use-neighbours"]


def may_activate(state: State, player: Player) -> list[Site]:
    """The player's Residences that can be used now."""
    if state.next_seat is not None or any(other.fed for other in state.players):
        return []
    return [site for site in residences(state, player) if site.square not in state.activated]


def activate(state: State, line: Activate, ctx: Context) -> None:
    player = state.player(line.player)
    _require_round_end(state, "use a Residence")
    if fed := [other.name for other in state.players if other.fed]:
        message = f"it is too late to use a Residence: {listed(fed)} already fed in round {state.round}"
        raise Refusal("wrong-phase", message, help=["move this line above the round's first feed line"])
    square = read_square(state, line.at, ROUND_END)
    site, label = state.sites.get(square), state.board.labels[square]
    own = residences(state, player)
    if site is None or site not in own:
        message = f"{label} {contents(state, square)}: only a player's own Residence is activated"
        has = listed(f"the {state.describe(other)}" for other in own) or "none"
        raise Refusal("not-usable", message, source=ROUND_END, help=[f"{player.name} has {has}"], at=label)
    if square in state.activated:
        message = f"the {state.describe(site)} was already used in round {state.round}"
        raise Refusal("wrong-phase", message, help=['name all of its buildings in one "use"'])
    state.activated += (square,)
    text = f"{player.name} activates the {state.describe(site)}"
    ctx.emit(Effect("activate", text, player.name, site.building, 0, label))
    use_in_order(state, player, square, line.use, ctx)


def meals_in(state: State, meal: Goods) -> int:
    return meal.get("fish", 0) + meal.get("wheat", 0) + meal.get("coins", 0) // state.rules.substitute_coins


def filled_up(state: State, player: Player, meal: Goods, menu: tuple[str, ...] = FOOD) -> Goods:
    """The meal, with as much more of the menu, in order, as the player holds and the workers can eat."""
    for good in menu:
        each = state.rules.substitute_coins if good == "coins" else 1
        spare = (player.holds.goods[good] - meal.get(good, 0)) // each
        meal = added(meal, {good: each * min(spare, state.setup.workers - meals_in(state, meal))})
    return meal


def feed(state: State, line: Feed, ctx: Context) -> None:
    player, rules = state.player(line.player), state.rules
    _require_round_end(state, "feed")
    if player.fed:
        waiting = yet_to_feed(state)
        message = f"{player.name} has already fed in round {state.round}"
        raise Refusal("wrong-phase", message, help=[f"still to feed: {listed(waiting)}"], waiting=waiting)
    meal, held = _read_meal(state, line.pay), player.holds.goods
    fed = meals_in(state, meal)
    hungry = state.setup.workers - fed
    if not covers(held, meal):
        best = filled_up(
            state, player, within(held, {good: meal.get(good, 0) for good in FOOD}), (*FOOD, "coins")
        )
        left = state.setup.workers - meals_in(state, best)
        effect = f"leave {plural(left, 'worker')} hungry" if left else "feed everyone"
        help = [f"what {player.name} holds would {effect}: {as_field('pay', best)}"]
        ctx.breach(cannot_pay(player.holds, meal, "serve that meal", source=ROUND_END, help=help, pay=best))
    keeps_food = held["fish"] > meal.get("fish", 0) or held["wheat"] > meal.get("wheat", 0)
    if hungry and keeps_food and not rules.may_starve:
        ctx.breach(_must_feed(state, player, meal, hungry))

    coins = meal.pop("coins", 0)
    text = f"{player.name} feeds {fed} of {plural(state.setup.workers, 'worker')}"
    ctx.emit(Effect("feed", text, player.name, amount=fed))
    note_meal(state, player, pay(state, player, meal, {}, "feed", "food for the workers", ctx), ctx)
    if coins:
        text = f"coins in place of {coins // rules.substitute_coins} food"
        pay(state, player, {"coins": coins}, {}, "substitute", text, ctx)
    if hungry:
        text = plural(hungry, "hungry worker")
        ctx.emit(Effect("hunger", f"{player.name} has {text}", player.name, amount=hungry))
        if rules.hunger_vp:
            lost = hungry * rules.hunger_vp
            player.lost_to_hunger += lost
            ctx.transfer("hunger", f"{text}, at {rules.hunger_vp} vp", {POINTS: lost}, player.holds, None)
    player.fed = True
    state.meals_due -= 1
    if not state.meals_due:
        _end_round(state, ctx)


def _require_round_end(state: State, deed: str) -> None:
    if state.next_seat is not None:
        left = {player.name: player.workers for player in state.players if player.workers}
        who = listed(f"{name} has {plural(count, 'worker')}" for name, count in left.items())
        help = [f"a turn may be missing: {state.players[state.next_seat].name} is next"]
        if state.round > 1 and sum(left.values()) == state.setup.workers * len(state.players):
            help = [f"round {state.round - 1} ended with its last feed: this line may be late or repeated"]
        message = f"it is too early to {deed} in round {state.round}: {who} left"
        raise Refusal("wrong-phase", message, help=help, workers=left)


def _read_meal(state: State, typed: Goods) -> Goods:
    meal, each, workers = read_goods(GOODS, typed), state.rules.substitute_coins, state.setup.workers
    keys = []
    if not _EDIBLE.issuperset(meal):
        others = listed((good for good in meal if good not in _EDIBLE), "or")
        problem = f"workers are fed with fish, wheat or coins, not {others}"
    elif meal.get("coins", 0) % each:
        problem = (
            f"coins feed workers in lots of {each}, and {amount(meal['coins'], 'coins')} leaves some over"
        )
        keys = ["substitute_coins"]
    elif meals_in(state, meal) > workers:
        problem = f"{amounts(meal)} would feed {meals_in(state, meal)}, and there are only {workers} to feed"
    else:
        return meal
    raise Refusal("bad-payment", problem, source=ROUND_END, keys=keys, pay=meal)


def _must_feed(state: State, player: Player, meal: Goods, hungry: int) -> Refusal:
    held = player.holds.goods
    kept = {food: held[food] - meal.get(food, 0) for food in FOOD if held[food] > meal.get(food, 0)}
    full = filled_up(state, player, meal)
    message = f"{player.name} leaves {plural(hungry, 'worker')} hungry, but keeps {amounts(kept)}"
    still = state.setup.workers - meals_in(state, full)
    effect = f", which leaves {still} hungry" if still else ""
    help = [f"if the food was eaten, write {as_field('pay', full)}{effect}"]
    return Refusal("must-feed", message, help=help, player=player.name, hungry=hungry, kept=kept, pay=full)


def _end_round(state: State, ctx: Context) -> None:
    state.workers.clear()
    if state.round == state.rules.rounds:
        state.finished = True
        ctx.emit(Effect("end", f"the game ends after round {state.round}"))
        return
    if state.rules.start_player == "passes":
        state.start_seat = state.left_of(state.players[state.start_seat]).seat
    start_round(state, ctx)
