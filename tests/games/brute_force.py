"""Lines to try in a position, legal or not, made from its names and places without asking what is legal.

Each function yields a type with a list of fields. Where there are too many to try, they are a random sample.
"""

from collections import Counter
from itertools import chain, combinations_with_replacement, permutations

from tests.driver import referee_of
from thorganby_cli.games.thorganby.hexes import MIDDLE, STEPS, label

SAMPLE = 30


def lots(goods, most):
    """Each choice of 1 to `most` goods."""
    sizes = range(1, most + 1)
    return [dict(Counter(lot)) for size in sizes for lot in combinations_with_replacement(goods, size)]


def some(things, most, dice):
    return dice.sample(things, min(dice.randint(0, most), len(things)))


def _connected(first, count, dice):
    hexes = [first]
    while len(hexes) < count:
        hexes = list(dict.fromkeys([*hexes, dice.choice(hexes) + dice.choice(STEPS)]))
    return hexes


def _terrain_tiles(rules, area, dice):
    near = [hex_ + step for hex_ in area.terrain or [MIDDLE] for step in STEPS]
    for _ in range(SAMPLE):
        anchor = dice.choice(near) + dice.choice(STEPS)
        yield [anchor + step for step in dice.choice(rules.shapes)]
        yield _connected(dice.choice(near) + dice.choice(STEPS), 4, dice)


def _sites(rules, kinds, area, dice):
    """A larger building also gets some clumps of its size round each hex."""
    for kind in kinds:
        size = rules.buildings[kind].size
        for hex_ in area.terrain:
            yield {"building": kind, "at": label(hex_)}
            for _ in range(4 * (size > 1)):
                yield {"building": kind, "at": [*map(label, _connected(hex_, size, dice))]}


def _thorganby(state, player, dice):
    rules, areas = state.rules, {"home": player.home, "common": state.common}
    kinds, carts = (
        list(rules.buildings),
        [{"cart": n} if n > 1 else {} for n in range(1, rules.carts.count + 2)],
    )
    ends = [{}, {"last": True}]
    if state.phase == "setup":
        sites = list(_sites(rules, kinds[:4], player.home, dice))
        yield "settle", [{"buildings": some(sites, 4, dice)} for _ in range(5 * SAMPLE)]
    for where, area in areas.items() if state.phase == "tile" else ():
        for end in ends:
            yield "build", [site | {"area": where} | end for site in _sites(rules, kinds, area, dice)]
        for hexes in _terrain_tiles(rules, area, dice):
            place = {"area": where, "at": [*map(label, hexes)]} | dice.choice(ends)
            yield "terrain", [place | {"terrain": terrain} for terrain in rules.terrains]
    yield "discard-tile", [{"tile": tile} | end for tile in [*rules.terrains, *kinds] for end in ends]
    sent = [{"to": place, "settlers": n} for place in state.buildings for n in range(5)]
    for kind in ("plan", "redirect") if state.phase == "produce" else ("plan",):
        yield kind, [{"send": send} for send in [[], *([each] for each in sent)]]
        yield kind, [{"send": some(sent, 3, dice)} for _ in range(SAMPLE)]
    yield "objective", [{"objective": id_} for id_ in [*rules.objectives, "none-such"]]
    yield "cart", [{"to": to} | cart for to in ["home", *map(label, state.common.terrain)] for cart in carts]
    cargoes = [*lots(rules.goods, 1), *lots(["logs", "grain"], 3)]
    for kind in ("load", "unload"):
        yield kind, [{"goods": goods} | cart for goods in cargoes for cart in carts]
    yield "discard", [{"goods": goods} for goods in cargoes]
    for kind in ("house", "produce", "end-round"):
        yield kind, [{}]


def _uses(state, square, dice):
    """Of the buildings around the square, and of one more."""
    resources = ["wood", "stone", "fish", "wheat"]
    sites = [site for at, site in state.sites.items() if at in state.board.around[square]]
    sites += some(list(state.sites.values()), 1, dice)
    for order in (order for size in (1, 2, 3) for order in permutations(sites[:4], size)):
        uses = []
        for site in order:
            building, use = state.building(site), {"at": state.board.labels[site.square]}
            if building.trade_size:
                use |= {
                    side: dict(Counter(dice.choices(resources, k=building.amount)))
                    for side in ("give", "take")
                }
            if coins_for := some(list(building.takes), 2, dice):
                use["substitute"] = dict.fromkeys(coins_for, 1)
            uses.append(use if len(use) > 1 else use["at"])
        yield uses


def _little_town(state, player, dice):
    rules, labels = state.rules, state.board.labels
    yield "place", [{"at": at} for at in labels]
    for square in dice.sample(range(len(labels)), 6):
        yield "place", [{"at": labels[square], "use": uses} for uses in _uses(state, square, dice)]
    for square in state.sites:
        yield "activate", [{"at": labels[square]}]
        if state.phase == "round-end" and state.sites[square].seat == player.seat:
            yield "activate", [{"at": labels[square], "use": uses} for uses in _uses(state, square, dice)]
    for name, building in rules.buildings.items():
        for coins in ({}, *({"substitute": lot} for lot in lots(building.cost, 2))):
            yield "build", [{"building": name, "at": at} | coins for at in dice.sample(labels, 2)]
    yield "buy", [{"goods": goods} for goods in lots(["wood", "stone", "fish", "wheat", "coins"], 2)]
    for meal in [{}, *lots(["fish", "wheat", "coins"], state.setup.workers)]:
        pay = {good: n * rules.substitute_coins if good == "coins" else n for good, n in meal.items()}
        yield "feed", [{"pay": pay} if pay else {}]
    yield "goal", [{"goal": goal} for goal in rules.goals]
    halves = [{half: goal} for half in ("discard", "draw") for goal in rules.goals]
    yield "swap-goal", [{}, *halves, *(dice.choice(halves) | dice.choice(halves) for _ in range(10))]


def _orchard(state, player, dice):
    yield "pick", [{"goods": goods} for goods in lots(["apples", "pears"], 5)]
    yield "bake", [{}]


def _custom(state, dice):
    choices = [{}, *lots(state.game.goods(state.rules), 2)]
    for rule in state.rules.custom:
        some_lots = (
            {side: dice.choice([{}, dice.choice(choices)]) for side in ("pay", "gain")} for _ in range(SAMPLE)
        )
        yield (
            "custom",
            [{"rule": rule} | {side: lot for side, lot in each.items() if lot} for each in some_lots],
        )


_LINES = {"thorganby": _thorganby, "little-town": _little_town, "orchard": _orchard}


def lines_to_try(game, dice, name=None):
    """Those of one player. Unless named, that is usually one of those awaited."""
    referee = referee_of(game)
    awaited = referee.position.turn().players
    name = name or dice.choice(awaited if awaited and dice.random() < 0.9 else list(referee.state.names))
    state = referee.state
    own = _LINES[referee.game.id](state, state.player(name), dice)
    for kind, forms in chain(own, _custom(state, dice)):
        player = {} if kind in ("produce", "end-round") else {"player": name}
        yield from ({"type": kind, **player, **fields} for fields in forms)
