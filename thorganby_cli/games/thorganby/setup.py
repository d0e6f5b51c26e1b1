"""§4: player boards, starting buildings and starting goods."""

from collections.abc import Iterable

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.goods import times
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import amounts, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import read_hex
from thorganby_cli.games.thorganby.phases import acting, repeated
from thorganby_cli.games.thorganby.placement import place_building
from thorganby_cli.games.thorganby.rounds import begin_round
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Player, State

USUAL_BOARD = "standard"


def starting_kinds(rules: Rules) -> list[str]:
    return [id_ for id_, kind in rules.buildings.items() if not kind.takes]


def printed_sites(rules: Rules, board: str, kinds: Iterable[str]) -> int:
    """How many hexes of a player board suit any of those kinds of building."""
    ground = {terrain for kind in kinds for terrain in rules.buildings[kind].terrain}
    return sum(len(hexes) for terrain, hexes in rules.boards[board].items() if terrain in ground)


def start(header: lines.Header, names: list[str], rules: Rules, ctx: Context) -> State:
    seated, boards = Names("player", names), Names("board", rules.boards)
    chosen = {seated[name]: board for name, board in (header.boards or {}).items()}
    players = []
    for seat, name in enumerate(names):
        if name not in chosen and not boards.matches(USUAL_BOARD):
            raise _no_board(name)
        player = Player(name, seat, boards[chosen.get(name, USUAL_BOARD)], rules.carts.count)
        for terrain, hexes in rules.boards[player.board].items():
            player.home.lay(terrain, [read_hex(typed) for typed in hexes])
            if hexes and rules.layout_counts:
                player.home.counted.add(terrain)
        players.append(player)
    return State(rules, players)


def _no_board(name: str) -> Refusal:
    message = f'{name} is given no board, and the rules have none called "{USUAL_BOARD}"'
    help = [f'give {name} one in the header\'s "boards", or define boards.{USUAL_BOARD} in its "rules"']
    return Refusal("unknown-name", message, help=help, name=USUAL_BOARD, kind="board")


def settle(state: State, line: lines.Settle, ctx: Context) -> None:
    player, rules = acting(state, line.player, "setup", "starting buildings"), state.rules
    if player.settled:
        raise repeated(state, f"{player.name} has already settled")
    count, wanted = len(line.buildings), rules.starting_buildings
    if not wanted.min <= count <= wanted.max:
        message = f"{player.name} starts with {plural(count, 'building')}, not {wanted.min} to {wanted.max}"
        ctx.breach(Refusal("starting-buildings", message, count=count, min=wanted.min, max=wanted.max))
    basic = starting_kinds(rules)
    for entry in line.buildings:
        id_ = rules.kind_names[entry.building]
        kind = rules.buildings[id_]
        if id_ not in basic:
            message = f"the {id_} takes {amounts(kind.takes)}, so it is not a basic building"
            ruling, keys = "a basic building is one that takes no input", [("buildings", id_, "takes")]
            ctx.breach(Refusal("starting-buildings", message, ruling=ruling, keys=keys, building=id_))
        building = place_building(state, player, player.home, id_, read_hex(entry.at), entry.name, ctx)
        if rules.starting_goods == "produced" and id_ in basic:
            goods = times(kind.makes, kind.batches)
            ctx.transfer("start", f"starting goods of the {building.title}", goods, None, player.holds, id_)
    if not isinstance(rules.starting_goods, str):
        ctx.transfer("start", "starting goods", rules.starting_goods, None, player.holds)
    player.settled = True
    if all(player.settled for player in state.players):
        begin_round(state, ctx)
