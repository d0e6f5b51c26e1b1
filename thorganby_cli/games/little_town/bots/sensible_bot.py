"""A bot that tries its most promising moves on a copy of the table, and plays the best."""

from collections.abc import Iterable, Iterator

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.dice import Dice
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.games.little_town.bots.bot import Bot, after_gathering, payable_use, resources
from thorganby_cli.games.little_town.bots.outlook import Outlook
from thorganby_cli.games.little_town.building_effects import rent_for, use_building
from thorganby_cli.games.little_town.conditions import note_site, note_use
from thorganby_cli.games.little_town.construction import affordable, build, on_offer
from thorganby_cli.games.little_town.lines import Build, Place, Use, Uses
from thorganby_cli.games.little_town.placing import place
from thorganby_cli.games.little_town.round_end import filled_up
from thorganby_cli.games.little_town.ruleset import FOOD, RESOURCES
from thorganby_cli.games.little_town.scoring import site_points
from thorganby_cli.games.little_town.squares import free_squares, usable_neighbours
from thorganby_cli.games.little_town.state import Player, Site, State

_SQUARES_SEEN = 60
_SQUARES_TRIED = 5
_BUILDINGS_TRIED = 15
_COMPANY = 0.1
"""What a site gains from each building or terrain square near it, which draws workers."""


class SensibleBot(Bot):
    def __init__(self, state: State, player: Player, dice: Dice) -> None:
        super().__init__(state, player, dice)
        self._hopeless = self._goals_met_by(state.rules.buildings) - self._goals_met_by(on_offer(state))

    def _goals_met_by(self, buildings: Iterable[str]) -> set[str]:
        """The goals that owning or using any one of the buildings would meet."""
        double, ctx = self.player.copy(), Context()
        for id_ in buildings:
            note_site(self.state, double, Site(id_, 0, double.seat, 0), ctx)
            note_use(self.state, double, self.state.rules.buildings[id_], ctx)
        return set(double.met)

    def goal_to_swap(self) -> str | None:
        return next((goal for goal in self.player.known if goal in self._hopeless), None)

    def turn(self) -> Place | Build | None:
        free = self.dice.shuffled(free_squares(self.state))[:_SQUARES_SEEN]
        if not free:
            return None
        outlook = Outlook(self.state, self.player)
        moves: list[Place | Build] = [*self._places(free, outlook), *self._builds(free)]
        return max(moves, key=lambda move: self._outcome(move, outlook))

    def _outcome(self, move: Place | Build, outlook: Outlook) -> float:
        trial = self.state.copy()
        if isinstance(move, Place):
            place(trial, move, Context())
        else:
            build(trial, move, Context())
        return outlook.of_position(trial, trial.players[self.player.seat])

    def _places(self, free: list[int], outlook: Outlook) -> Iterator[Place]:
        state, player = self.state, self.player
        for square in sorted(free, key=lambda square: -self._promise(square, outlook))[:_SQUARES_TRIED]:
            sites = usable_neighbours(state, square)
            uses = _best_uses(*after_gathering(state, player, square), sites, outlook) if sites else ()
            yield Place(player.name, state.board.labels[square], uses)

    def _promise(self, square: int, outlook: Outlook) -> float:
        """A rough guess at what a worker would come away with."""
        state, player = self.state, self.player
        held = _plus(player.holds.goods, state.board.yields[square])
        worth = outlook.of_goods(held)
        for site in usable_neighbours(state, square):
            building = state.building(site)
            paid = _plus(held, added(building.takes, {"coins": rent_for(state, player, site)}), -1)
            after = _plus(paid, building.makes)
            if (
                all(paid[good] >= 0 for good in (*building.takes, "coins"))
                and outlook.of_goods(after) > worth
            ):
                held, worth = after, outlook.of_goods(after)
        return worth

    def _builds(self, free: list[int]) -> Iterator[Build]:
        state, player = self.state, self.player
        choices = self.dice.shuffled(affordable(state, player).items())[:_BUILDINGS_TRIED]
        company = {square: _COMPANY * self._company(square) for square in free} if choices else {}
        for id_, substitute in choices:
            merits = {at: site_points(state, Site(id_, at, player.seat, 0)) + company[at] for at in free}
            yield Build(player.name, id_, state.board.labels[max(free, key=merits.__getitem__)], substitute)

    def _company(self, square: int) -> int:
        board, sites = self.state.board, self.state.sites
        own = sum([near in sites and sites[near].seat == self.player.seat for near in board.around[square]])
        return 2 * own + sum(board.yields[square].values())

    def residence_uses(self, residence: Site) -> Uses:
        trial, sites = self.state.copy(), usable_neighbours(self.state, residence.square)
        return _best_uses(trial, trial.players[self.player.seat], sites, Outlook(self.state, self.player))

    def meal(self) -> Goods:
        rules = self.state.rules
        worth_coins = rules.hunger_vp * rules.coins_per_vp > rules.substitute_coins
        return filled_up(self.state, self.player, {}, (*FOOD, "coins") if worth_coins else FOOD)


def _plus(held: Goods, goods: Goods, sign: int = 1) -> Goods:
    """Unlike `added`, it keeps every good, at 0 too."""
    return {good: count + sign * goods.get(good, 0) for good, count in held.items()}


def _best_uses(trial: State, double: Player, sites: list[Site], outlook: Outlook) -> Uses:
    """The building that gains most, then the next, until none gains."""
    uses: list[str | Use] = []
    while sites:
        best, most = None, outlook.of_goods(double.holds.goods)
        for site in sites:
            if entry := payable_use(
                trial, double, site, *_trade(double, trial.building(site).trade_size, outlook)
            ):
                after = trial.copy()
                use_building(after, after.players[double.seat], site, entry, Context())
                if (worth := outlook.of_goods(after.players[double.seat].holds.goods)) > most:
                    best, most = (site, entry, after), worth
        if best is None:
            break
        used, entry, trial = best
        double, sites = trial.players[double.seat], [site for site in sites if site is not used]
        uses.append(entry)
    return tuple(uses)


def _trade(player: Player, size: int, outlook: Outlook) -> tuple[Goods, Goods]:
    """What it has most of, for what it would most like."""
    if not size:
        return {}, {}
    held = resources(player)
    offer = {max(held, key=held.__getitem__): size}
    wanted = max(RESOURCES, key=lambda good: outlook.of_goods(_plus(player.holds.goods, {good: size})))
    return offer, {wanted: size}
