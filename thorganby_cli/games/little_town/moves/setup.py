"""Setup: the board, the market and the hands that the header gives."""

from typing import Any

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import SETUP
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Reason, Stash
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.names import Names, fold, refuse_repeats
from thorganby_cli.engine.words import plural, quoted
from thorganby_cli.games.little_town.board import board_of
from thorganby_cli.games.little_town.conditions import note_standing
from thorganby_cli.games.little_town.lines import FIRST_GAME, UNKNOWN_MARKET, TownHeader
from thorganby_cli.games.little_town.moves.turns import start_round
from thorganby_cli.games.little_town.ruleset import GOODS, Rules
from thorganby_cli.games.little_town.state import Player, State

_SETUP = "Little Town, Setup"
_COINS = Reason("setup", "starting coins")


def start(game: AnyGameRules, header: TownHeader, names: list[str], rules: Rules, ctx: Context) -> State:
    side = _named(rules.board_names, header.board, "board")
    state = State(
        game=game,
        rules=rules,
        players=[
            Player(name=n, seat=seat, holds=Stash(n, "", dict.fromkeys(GOODS, 0)))
            for seat, n in enumerate(names)
        ],
        setup=rules.setup[str(len(names))],
        side=side,
        board=board_of(tuple(rules.boards[side])),
        market=_read_market(rules, header.market),
    )
    refuse_repeats(state.names, header.goals or ())
    for typed, hand in (header.goals or {}).items():
        _deal(state, typed, hand)
    state.held_by = {goal: player.seat for player in state.players for goal in player.known}
    for player in state.players:
        player.secret_since = (0,) * (state.setup.goals - len(player.known))
        ctx.transfer(_COINS, nonzero({"coins": state.setup.coins}), None, player.holds)
        note_standing(state, player, ctx)
    applying.happen(state, SETUP, ctx)
    start_round(state, ctx)
    return state


def canonical_header(state: State, header: TownHeader) -> dict[str, Any]:
    goals, names = state.rules.goal_names, Names("player", map(str.strip, header.players))
    hands = {names[name]: [goals[goal] for goal in hand] for name, hand in (header.goals or {}).items()}
    market = (
        fold(header.market) if isinstance(header.market, str) else _read_market(state.rules, header.market)
    )
    return {"board": state.side, "market": market, "goals": hands or None}


def _bad_header(field: str, problem: str, *help: str) -> Refusal:
    return Refusal(
        "bad-header", f'in the header\'s "{field}", {problem}', source=_SETUP, help=help, field=field
    )


def _named(names: Names, typed: str, field: str) -> str:
    try:
        return names[typed]
    except Refusal as refusal:
        raise _bad_header(field, refusal.message, *refusal.help) from None


def _read_market(rules: Rules, typed: str | list[str]) -> list[str]:
    help = f'write "{FIRST_GAME}", or a list of {plural(rules.market_size, "different building")}'
    if isinstance(typed, list):
        market = [_named(rules.building_names, name, "market") for name in typed]
    elif fold(typed) == UNKNOWN_MARKET:
        return rules.tiles
    elif fold(typed) == FIRST_GAME:
        market, help = rules.first_game, "list the buildings instead, or set first_game in the rules"
    else:
        raise _bad_header("market", f"{quoted(typed)} is not a market", help)
    seen = set()
    for id_ in market:
        if id_ in rules.piles:
            raise _bad_header("market", f"{id_} has no place: its pile is always on offer", help)
        if id_ in seen:
            raise _bad_header("market", f"{id_} is named twice", help)
        seen.add(id_)
    if len(market) != rules.market_size:
        problem = f"the count of buildings is {len(market)}, and market_size is {rules.market_size}"
        raise _bad_header("market", problem, help)
    return market


def _deal(state: State, typed: str, hand: list[str]) -> None:
    player = state.player(_named(state.names, typed, "goals"))
    if len(hand) != state.setup.goals:
        problem = f"{player.name} has {plural(len(hand), 'goal')}, and a hand is {state.setup.goals}"
        raise _bad_header("goals", problem, "give a hand whole, or leave it out")
    dealt = {goal for other in state.players for goal in other.known}
    for name in hand:
        goal = _named(state.rules.goal_names, name, "goals")
        if goal in dealt:
            raise _bad_header("goals", f"{goal} is dealt twice", "there is one tile of each goal")
        dealt.add(goal)
        player.known += (goal,)
    player.whole_hand = True
