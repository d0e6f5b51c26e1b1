"""Upper bounds on what a game can come to under a rule set, for `rules check`."""

from collections.abc import Iterable

from thorganby_cli.custom.survey import goods_given, has_rule_by_hand
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.ruleset import Advice
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.setup import is_basic, starting_kinds, starting_range
from thorganby_cli.games.thorganby.moves.storage import bulk
from thorganby_cli.games.thorganby.ruleset import BuildingKind, Rules


class Reach:
    """Upper bounds on what even the luckiest game can reach."""

    def __init__(self, game: AnyGameRules, rules: Rules) -> None:
        self._rules = rules
        self._from_custom_rules = goods_given(game, rules)
        if has_rule_by_hand(rules):  # only its text says what it gives, so it may be any good that none makes
            made = {good for kind in rules.buildings.values() for good in kind.makes}
            self._from_custom_rules |= rules.goods.keys() - made
        eras = rules.eras
        self.printed = {name for board in rules.boards.values() for name, hexes in board.items() if hexes}
        self.drawn = {name for era in eras for name in era.terrain} if eras else set(rules.terrains)
        self.tiles = {id_ for era in eras for id_ in era.buildings} if eras else set(rules.buildings)
        boards = [board for board in rules.boards if starting_range(rules, board).max]
        basic = {id_ for board in boards for id_ in starting_kinds(rules, board)}
        self.starters = {id_ for id_ in basic if self.printed.intersection(rules.buildings[id_].terrain)}
        bonuses = (*rules.placement_bonus.common.items(), *rules.placement_bonus.home.items())
        self._bonuses = [goods for terrain, goods in bonuses if terrain in self.drawn]
        self._given = [setup.goods for setup in rules.board_setup.values() if setup.goods is not None]
        if isinstance(rules.starting_goods, dict):
            self._given.append(rules.starting_goods)
        gifts = (*self._given, *self._bonuses, *(seat.goods for seat in rules.seats))
        self.goods = {good for goods in gifts for good in goods} | self._from_custom_rules
        if rules.starting_goods == "produced":
            producers = (id_ for id_ in self.starters if is_basic(rules, id_))
            self.goods.update(good for id_ in producers for good in rules.buildings[id_].makes)
        self.settlers = population(rules, 0)
        while self._grow():
            pass

    def _grow(self) -> bool:
        rules, before = self._rules, (len(self.goods), self.settlers)
        for id_, kind in rules.buildings.items():
            is_paid_for = id_ in self.starters or self.goods >= kind.cost.keys()
            is_staffed = 0 < kind.settlers <= self.crew(id_)
            if self.placed(id_) and is_paid_for and is_staffed and self.goods >= kind.takes.keys():
                self.goods.update(kind.makes)
        if not self.house_obstacle():
            self.settlers = population(rules, rules.house.max)
        return before != (len(self.goods), self.settlers)

    def has_ground(self, kind: BuildingKind) -> bool:
        return any(name in self.printed or name in self.drawn for name in kind.terrain)

    def placed(self, id_: str) -> bool:
        return id_ in self.starters or (id_ in self.tiles and self.has_ground(self._rules.buildings[id_]))

    def shared(self, id_: str) -> bool:
        return id_ in self.tiles and not self.drawn.isdisjoint(self._rules.buildings[id_].terrain)

    def crew(self, id_: str) -> int:
        return self.settlers * (self._rules.players.max if self.shared(id_) else 1)

    def spaces(self, houses: int) -> int:
        """The most storage with that many houses."""
        rules = self._rules
        starting = max((starting_range(rules, board).max for board in rules.boards), default=0)
        count = rules.storage.spaces + rules.storage.per_house * houses
        for id_, more in rules.stores.items():
            tiles = sum(era.buildings.get(id_, 0) for era in rules.eras) if rules.eras else LARGEST_NUMBER
            count += more * (tiles + starting * (id_ in self.starters))
        return count

    def house_obstacle(self) -> Advice | None:
        rules, cost = self._rules, ("house", "cost")
        if not rules.settlers.tent and rules.house.settlers:
            return Advice(("settlers", "tent"), "nobody has a settler, to work or to build a first house")
        if rules.house.settlers > (people := population(rules, 0)):
            message = (
                f"nobody can build a first house: it takes {rules.house.settlers} settlers, "
                f"and a player starts with {people}"
            )
            return Advice(("house", "settlers"), message, "lower house.settlers, or raise settlers.tent")
        if lacking := [good for good in rules.house.cost if good not in self.goods]:
            return Advice(cost, f"a house cannot be afforded: nobody can get {listed(lacking, 'or')}")
        if not self._from_custom_rules.isdisjoint(rules.house.cost):
            return None  # a formula can give any amount
        if (price := rules.space_for(rules.house.cost)) > (most := self._most_held()):
            message = (
                f"a house cannot be afforded: it costs {bulk(rules, price)}, and with "
                f"{plural(self.spaces(0), 'space')} and one round's gains nobody holds more than {most}"
            )
            return Advice(cost, message, "lower the cost, or raise storage.spaces")
        return None

    def _most_held(self) -> int:
        """The most spaces that a player's goods take before a first house, overflow included."""
        rules = self._rules
        at_work = population(rules, 0) - rules.house.settlers
        output = {id_: rules.space_for(goods) for id_, goods in rules.full_output.items()}
        start = _most(rules, self._given)
        if rules.starting_goods == "produced":
            count = max((starting_range(rules, board).max for board in rules.boards), default=0)
            start = max(start, count * max((output[id_] for id_ in self.starters), default=0))
        start += _most(rules, (seat.goods for seat in rules.seats))
        crews = {id_: kind.settlers for id_, kind in rules.buildings.items() if 0 < kind.settlers <= at_work}
        made = max((at_work * output[id_] // crew for id_, crew in crews.items()), default=0)
        carted = rules.carts.count * rules.carts.capacity * (1 + rules.carts.speed // 2)
        # Excess starting goods are discarded in round 1, before the common area makes anything.
        return max(start, self.spaces(0) + carted) + made + _most(rules, self._bonuses)


def _most(rules: Rules, lots: Iterable[Goods]) -> int:
    return max(map(rules.space_for, lots), default=0)
