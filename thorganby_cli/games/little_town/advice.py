"""Warnings about valid rules that cannot work in play."""

from collections.abc import Iterator

from thorganby_cli.custom.survey import goods_given, has_rule_by_hand
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.ruleset import Advice
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.board import YIELDS, board_of
from thorganby_cli.games.little_town.moves.hands import deck_size
from thorganby_cli.games.little_town.ruleset import RESOURCES, Building, Rules


def advice(game: AnyGameRules, rules: Rules) -> Iterator[Advice]:
    yield from _market(rules)
    yield from _setup(rules)
    yield from _resources(game, rules)
    for id_, building in rules.buildings.items():
        yield from _building(rules, id_, building)


def _market(rules: Rules) -> Iterator[Advice]:
    size, tiles = rules.market_size, len(rules.tiles)
    if tiles < size:
        message = f"no game can start: the market takes {plural(size, 'building')}, and there are {tiles}"
        yield Advice(("market_size",), message)
    elif rules.first_game and len(rules.first_game) != size:
        message = f"the first-game market has {plural(len(rules.first_game), 'building')}, not {size}"
        yield Advice(("first_game",), message, "make it as long as market_size, or write first_game = []")
    if piles := [id_ for id_ in rules.first_game if id_ in rules.piles]:
        yield Advice(("first_game",), f"the first-game market cannot hold a pile: {listed(piles)}")


def _setup(rules: Rules) -> Iterator[Advice]:
    if not rules.boards:
        yield Advice(("boards",), "there is no board, so no game can start")
    for count, setup in rules.setup.items():
        players, key = int(count), ("setup", count)
        who = plural(players, "player")
        if deck_size(rules, players) < 0:
            dealt = players * setup.goals
            yield Advice((*key, "goals"), f"{who} are dealt {dealt} goals, and there are {len(rules.goals)}")
        if rules.supply == "limited" and (coins := players * setup.coins) > rules.stock.get("coins", 0):
            message = f"{who} start with {coins} coins, and the stock has {rules.stock.get('coins', 0)}"
            yield Advice((*key, "coins"), message)
        for name, rows in rules.boards.items():
            if (grass := len(board_of(tuple(rows)).grass)) < players * setup.workers:
                message = (
                    f"the board {name} has {plural(grass, 'square')} of grass, "
                    f"and {who} have {players * setup.workers} workers"
                )
                yield Advice(("boards", name), message)


def _resources(game: AnyGameRules, rules: Rules) -> Iterator[Advice]:
    buildings = rules.buildings.values()
    letters = {letter for rows in rules.boards.values() for row in rows for letter in row}
    sources = {YIELDS.get(letter) for letter in letters} | {good for each in buildings for good in each.makes}
    sources |= set(RESOURCES) if has_rule_by_hand(rules) else goods_given(game, rules)
    for resource in RESOURCES:
        if not any(resource in each.cost or resource in each.takes for each in buildings):
            continue
        if rules.supply == "limited" and not rules.stock.get(resource):
            yield Advice(("stock",), f"buildings ask for {resource}, and the stock has none")
        elif resource not in sources:
            yield Advice(("buildings",), f"buildings ask for {resource}, and no terrain or building makes it")


def _building(rules: Rules, id_: str, building: Building) -> Iterator[Advice]:
    key = ("buildings", id_)
    if building.copies == 0:
        yield Advice((*key, "copies"), f"the {id_} can never be built: its pile is empty")
    if building.takes and not building.usable:
        yield Advice((*key, "takes"), f"the {id_} takes goods but makes nothing, so no worker can use it")
    counts = building.special not in (None, "use-neighbours")
    if counts and not building.amount:
        yield Advice(
            (*key, "special"), f"the effect of the {id_} scores nothing", "give the points as amount"
        )
    if building.amount and not counts:
        yield Advice((*key, "amount"), f"the {id_} has an amount, but no special effect that uses it")
    coins = max([rules.stock.get("coins", 0), *(int(n) * each.coins for n, each in rules.setup.items())])
    if rules.supply == "limited" and building.cost.get("coins", 0) > coins:
        message = f"the {id_} cannot be afforded: it costs {building.cost['coins']} of the {coins} coins"
        yield Advice((*key, "cost"), message)
