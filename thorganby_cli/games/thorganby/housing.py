"""§10: houses and population."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.goods import covers
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.phases import acting
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Player, State
from thorganby_cli.games.thorganby.storage import payable

_SOURCE = "Thorganby section 10, Building Houses"


def population(rules: Rules, houses: int) -> int:
    return min(rules.settlers.max, rules.settlers.tent + rules.settlers.per_house * houses)


def workforce(rules: Rules, player: Player) -> int:
    """The settlers who can be used this round: those who have just moved in cannot."""
    return population(rules, player.houses - player.new_houses)


def _planned(rules: Rules, player: Player) -> int:
    return sum((player.plan or {}).values()) - (player.lost if rules.lost_may_build else 0)


def free_settlers(rules: Rules, player: Player) -> int:
    return workforce(rules, player) - _planned(rules, player) - player.new_houses


def below_house_limit(rules: Rules, player: Player) -> bool:
    return player.houses < rules.house.max


def can_build_house(rules: Rules, player: Player) -> bool:
    return (
        covers(player.holds.goods, rules.house.cost)
        and below_house_limit(rules, player)
        and free_settlers(rules, player) > 0
    )


def build_house(state: State, line: lines.House, ctx: Context) -> None:
    player, rules = acting(state, line.player, "actions", "a house"), state.rules
    if not below_house_limit(rules, player):
        message = f"{player.name} has {plural(player.houses, 'house')}, and the most is {rules.house.max}"
        ctx.breach(
            Refusal("house-limit", message, player=player.name, houses=player.houses, max=rules.house.max)
        )
    if free_settlers(rules, player) < 1:
        ctx.breach(_no_builder(rules, player))
    paid = payable(
        player, player.holds, rules.house.cost, "pay for a house", ctx, _SOURCE, [("house", "cost")]
    )
    ctx.transfer("house", "paid for a house", paid, player.holds, None)
    player.houses += 1
    player.new_houses += 1
    settlers = plural(population(rules, player.houses), "settler")
    text = f"{player.name} builds house {player.houses}: {settlers} from next round"
    ctx.emit(Effect("house", text, player.name, "", 1))


def _no_builder(rules: Rules, player: Player) -> Refusal:
    able, planned = workforce(rules, player), _planned(rules, player)
    message = f"{player.name} has no settler free to build: {planned} of {able} are in this round's plan"
    if player.lost and not rules.lost_may_build:
        message += f", counting {player.lost} whose allocation was lost"
    if player.new_houses:
        message += f", {player.new_houses} built already, and newcomers cannot work until next round"
    return Refusal("no-free-settler", message, player=player.name, settlers=able, planned=planned)
