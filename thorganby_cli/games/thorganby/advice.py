"""What in a sound rule set cannot work in play. Every bound errs towards silence, so a warning is certain."""

from collections.abc import Iterator

from thorganby_cli.engine.ruleset import Advice
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.setup import printed_sites, starting_kinds
from thorganby_cli.games.thorganby.ruleset import BuildingKind, Rules
from thorganby_cli.games.thorganby.scoring import varieties

_MOST_SIDES_BETWEEN_TWO_TILES = 7


def advice(rules: Rules) -> Iterator[Advice]:
    reach = _Reach(rules)
    yield from _setup(rules)
    yield from _terrain(rules, reach)
    for id_ in rules.buildings:
        yield from _building(rules, reach, id_)
    yield from _eras(rules, reach)
    yield from _goods(rules, reach)
    if rules.house.max and (obstacle := reach.house_obstacle()):
        yield obstacle
    yield from _carts(rules, reach)


class _Reach:
    """All that the luckiest game could come to."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        eras = rules.eras
        self.printed = {name for board in rules.boards.values() for name, hexes in board.items() if hexes}
        self.drawn = {name for era in eras for name in era.terrain} if eras else set(rules.terrains)
        self.tiles = {id_ for era in eras for id_ in era.buildings} if eras else set(rules.buildings)
        basic = starting_kinds(rules) if rules.starting_buildings.max else []
        self.starters = {id_ for id_ in basic if self.printed.intersection(rules.buildings[id_].terrain)}
        self.goods = set(rules.starting_goods) if isinstance(rules.starting_goods, dict) else set()
        if rules.starting_goods == "produced":
            self.goods.update(good for id_ in self.starters for good in rules.buildings[id_].makes)
        self.settlers = population(rules, 0)
        while self._grow():
            pass

    def _grow(self) -> bool:
        rules, before = self._rules, (len(self.goods), self.settlers)
        for id_, kind in rules.buildings.items():
            if self.placed(id_) and kind.settlers <= self.crew(id_) and self.goods >= kind.takes.keys():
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

    def house_obstacle(self) -> Advice | None:
        rules, cost = self._rules, ("house", "cost")
        if not rules.settlers.tent:
            return Advice(("settlers", "tent"), "nobody has a settler, to work or to build a first house")
        if lacking := [good for good in rules.house.cost if good not in self.goods]:
            return Advice(cost, f"a house cannot be afforded: nobody can get {listed(lacking, 'or')}")
        if (price := sum(rules.house.cost.values())) > (most := self._most_held()):
            message = (
                f"a house cannot be afforded: it costs {price} goods, and with "
                f"{plural(rules.storage.spaces, 'space')} and one round's gains nobody holds more than {most}"
            )
            return Advice(cost, message, "lower the cost, or raise storage.spaces")
        return None

    def _most_held(self) -> int:
        """Before a first house. Storage may overflow within a round, and starting goods need not fit it."""
        rules, at_work = self._rules, population(self._rules, 0) - 1  # one settler is the builder
        output = {id_: sum(goods.values()) for id_, goods in rules.full_output.items()}
        if isinstance(rules.starting_goods, dict):
            start = sum(rules.starting_goods.values())
        else:
            start = rules.starting_buildings.max * max((output[id_] for id_ in self.starters), default=0)
        crews = {id_: kind.settlers for id_, kind in rules.buildings.items() if kind.settlers <= at_work}
        made = max((at_work * output[id_] // crew for id_, crew in crews.items()), default=0)
        carted = rules.carts.count * rules.carts.capacity * (1 + rules.carts.speed // 2)
        # Starting goods past the spaces are gone after round 1, before which the common area makes nothing.
        return max(start, rules.storage.spaces + carted) + made


def _setup(rules: Rules) -> Iterator[Advice]:
    if not rules.boards:
        yield Advice(("boards",), "there is no player board, so no game can start", "add [boards.standard]")
    if rules.settlers.max < rules.settlers.tent:
        message = f"the tent holds {rules.settlers.tent}, and a player has only {rules.settlers.max}"
        yield Advice(("settlers", "max"), message, "raise settlers.max, or lower settlers.tent")
    for id_ in rules.boards:
        room = printed_sites(rules, id_, starting_kinds(rules))
        if room < rules.starting_buildings.min:
            message = (
                f"the board {id_} has {plural(room, 'hex', 'hexes')} for a building that takes no input, "
                f"and a player starts with at least {rules.starting_buildings.min}"
            )
            yield Advice(("boards", id_), message, "add hexes, or lower starting_buildings.min")


def _terrain(rules: Rules, reach: _Reach) -> Iterator[Advice]:
    tiles = sum(sum(era.terrain.values()) for era in rules.eras)
    if rules.touch_sides > _MOST_SIDES_BETWEEN_TWO_TILES and (tiles > 1 or not rules.eras):
        message = (
            f"no second tile fits the common area: it must share {rules.touch_sides} sides, "
            f"and two tiles share at most {_MOST_SIDES_BETWEEN_TWO_TILES}"
        )
        yield Advice(("touch_sides",), message)
    for name in rules.terrains:
        if name not in reach.printed | reach.drawn:
            yield Advice(("terrains",), f"the terrain {name} is on no board and in no era")
        elif not any(name in kind.terrain for kind in rules.buildings.values()):
            yield Advice(("terrains",), f"no building can stand on {name}")


def _building(rules: Rules, reach: _Reach, id_: str) -> Iterator[Advice]:
    kind, key = rules.buildings[id_], ("buildings", id_)
    if not reach.has_ground(kind):
        message = f"the {id_} can never be placed: {listed(kind.terrain, 'or')} never appears"
        yield Advice((*key, "terrain"), message, "put that terrain on a board or in an era")
    elif not reach.placed(id_):
        message = f"the {id_} never comes into play: it is in no era, and nobody can start with it"
        yield Advice(key, message, f"add it to an era's buildings, or delete it: buildings.{id_} = false")
    elif kind.settlers > reach.crew(id_):
        who = "all players together have" if reach.shared(id_) else "it can only stand at home, where one has"
        message = f"the {id_} can never be activated: it needs {kind.settlers} settlers, and {who} at most"
        yield Advice((*key, "settlers"), f"{message} {reach.crew(id_)}")
    elif lacking := [good for good in kind.takes if good not in reach.goods]:
        yield Advice((*key, "takes"), f"the {id_} can never produce: nobody can get {listed(lacking, 'or')}")


def _eras(rules: Rules, reach: _Reach) -> Iterator[Advice]:
    ground = set(reach.printed)
    for number, era in enumerate(rules.eras if rules.era_advance == "together" else (), 1):
        ground.update(era.terrain)
        for id_ in era.buildings:
            kind = rules.buildings[id_]
            if reach.has_ground(kind) and ground.isdisjoint(kind.terrain):
                message = (
                    f"the {id_} of era {number} must be discarded: "
                    f"{listed(kind.terrain, 'or')} comes only in a later era"
                )
                yield Advice(("eras", str(number), "buildings"), message)


def _goods(rules: Rules, reach: _Reach) -> Iterator[Advice]:
    for good in rules.goods:
        if good not in reach.goods and not any(good in kind.makes for kind in rules.buildings.values()):
            yield Advice(
                ("goods", good), f"nothing makes {good}", "add it to a building's makes, or delete it"
            )
    kinds = len(varieties(rules, dict.fromkeys(reach.goods, 1)))
    if rules.scoring.variety and kinds < rules.scoring.variety_kinds:
        message = (
            f"the variety bonus needs {plural(rules.scoring.variety_kinds, 'kind')} of goods, "
            f"and only {kinds} that count can be had"
        )
        yield Advice(("scoring", "variety_kinds"), message)


def _carts(rules: Rules, reach: _Reach) -> Iterator[Advice]:
    if any(map(reach.shared, rules.buildings)):
        for name in ("count", "capacity", "speed"):
            if not getattr(rules.carts, name):
                yield Advice(
                    ("carts", name), f"with carts.{name} = 0, nothing comes home from the common area"
                )
