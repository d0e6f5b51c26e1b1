"""Working out the piles and the last round from the tiles on the table."""

from collections import Counter
from collections.abc import Iterator

from thorganby_cli.custom.applying import may_end_early
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.gaps import contradicted, given, impossible
from thorganby_cli.engine.goods import nonzero, read_goods
from thorganby_cli.engine.words import plural, with_article
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.piles import (
    PILES,
    full_piles,
    on_offer,
    rounds_after_the_final_tile,
    take,
    take_unseen,
    tiles_left,
)
from thorganby_cli.games.thorganby.moves.setup import is_basic
from thorganby_cli.games.thorganby.moves.tiles import read_tile
from thorganby_cli.games.thorganby.position.areas import laid_tiles
from thorganby_cli.games.thorganby.state import Pile, Player, State

Tiles = Counter[tuple[Pile, str]]


def tile_phases(state: State) -> int:
    """How many rounds have come to the end of their first phase."""
    return state.round - (state.phase == "tile")


def unaccounted(state: State) -> int:
    """How many more tiles must have been drawn by now than are known to be gone."""
    if state.finished or state.last_round or not state.rules.eras:
        return 0
    return max(tile_phases(state) - _in(full_piles(state.rules)).total() + tiles_left(state), 0)


def _in(piles: dict[Pile, list[dict[str, int]]]) -> Tiles:
    eras = (Counter({(pile, tile): n for tile, n in era.items()}) for pile in PILES for era in piles[pile])
    return sum(eras, Counter())


def _drawn(state: State) -> Tiles:
    """The tiles that are known to have left the piles."""
    tiles = Counter(state.discarded)
    for area in (state.common, *(player.home for player in state.players)):
        tiles.update(("terrain", terrain) for terrain, _ in laid_tiles(state, area))
        tiles.update(("buildings", kind) for kind in Counter(area.kinds()).elements())
    return tiles - Counter(("buildings", kind) for player in state.players for kind in player.starting)


def _deal(state: State, drawn: Tiles, unseen: int = 0) -> None:
    state.piles, state.unseen_tiles = full_piles(state.rules), 0
    for pile, tile in (drawn & _in(state.piles)).elements():
        take(state, pile, tile)
    for _ in range(min(unseen, tiles_left(state))):
        take_unseen(state)


def set_piles(
    state: State, before: State, line: lines.PositionLine, villages: dict[Player, lines.Village]
) -> Iterator[Refusal]:
    if line.discarded is not None:
        state.discarded = tuple(read_tile(state, typed) for typed in line.discarded)
    _find_starting_buildings(state, villages)
    box, drawn, known = _in(full_piles(state.rules)), _drawn(state), _drawn(before)
    if line.eras is not None:
        _set_eras(state, line.eras, line.unseen_tiles or 0)
        if line.discarded is None and not state.finished:  # a later position must find the same tiles gone
            state.discarded += tuple((box - drawn - _in(state.piles)).elements())
    elif drawn != known or before.finished or line.unseen_tiles is not None:
        if box:
            for pile, tile in (drawn - box) - (known - box):
                yield _too_many(pile, tile, drawn[pile, tile], box[pile, tile])
        # A tile that the position newly shows is assumed to be one of those that went unseen.
        unseen = 0 if before.finished else (box - known).total() - tiles_left(before)
        _deal(state, drawn, given(line.unseen_tiles, unseen - max(drawn.total() - known.total(), 0)))
    _set_last_round(state, before, line)


def _find_starting_buildings(state: State, villages: dict[Player, lines.Village]) -> None:
    """Decide which buildings were starting ones, and so from no pile.

    If in doubt, count the rounds played.
    """
    doubtful: dict[Player, tuple[list[str], int, int]] = {}
    wanted = state.rules.starting_buildings
    for player, village in villages.items():
        kinds, known = Counter(player.home.kinds()), len(player.starting)
        if village.starting is not None:
            player.starting = tuple(state.rules.kind_names[typed] for typed in village.starting)
            for kind in Counter(player.starting) - kinds:
                message = f"{player.name} is said to have started with {with_article(kind)} that is not there"
                raise impossible("starting", message)
        elif not state.round and village.buildings is not None:
            player.starting = tuple(kinds.elements())
        elif (
            village.buildings is not None
            and (mix := state.rules.setup_of(player.board).buildings) is not None
        ):
            player.starting = tuple((Counter(player.starting or mix) & kinds).elements())
        elif village.buildings is not None:
            kept = Counter(player.starting) & kinds
            most = known or wanted.max
            basic = {kind: min(n, most) for kind, n in (kinds - kept).items() if is_basic(state.rules, kind)}
            others = list(Counter(basic).elements())
            player.starting = (*kept.elements(), *others)
            doubtful[player] = others, known or wanted.min, most
    trial = state.copy()
    while doubtful:
        _deal(trial, drawn := _drawn(state))
        era = {kind: n for n, left in reversed([*enumerate(trial.piles["buildings"])]) for kind in left}
        offered = on_offer(trial, "buildings") if drawn.total() < tile_phases(state) else []
        choices = [
            (len(player.starting) <= most, era.get(kind, len(state.rules.eras)), -index, player.seat, kind)
            for player, (kinds, fewest, most) in doubtful.items()
            for index, kind in enumerate(kinds)
            if len(player.starting) > (fewest if kind in offered else most)
        ]
        if not choices:
            return
        *_, seat, kind = min(choices)
        player = state.players[seat]
        doubtful[player][0].remove(kind)
        player.starting = tuple((Counter(player.starting) - Counter([kind])).elements())


def _set_eras(state: State, eras: list[lines.EraLeft], unseen: int) -> None:
    rules = state.rules
    if len(eras) != len(rules.eras):
        message = f"the rules have {plural(len(rules.eras), 'era')}, and the position gives {len(eras)}"
        raise impossible("eras", message, "give each era, and {} for one that is used up")
    state.piles = {
        "terrain": [read_goods(rules.terrain_names, era.terrain) for era in eras],
        "buildings": [read_goods(rules.kind_names, era.buildings) for era in eras],
    }
    for pile in PILES:
        for number, (left, whole) in enumerate(
            zip(state.piles[pile], full_piles(rules)[pile], strict=True), 1
        ):
            for tile in nonzero(Counter(left) - Counter(whole)):
                raise impossible(
                    "eras", f"era {number} has only {plural(whole.get(tile, 0), f'{tile} tile')}"
                )
    state.unseen_tiles = 0
    for _ in range(min(unseen, tiles_left(state))):
        take_unseen(state)
    if state.unseen_tiles != unseen:
        message = f"{plural(unseen, 'unseen tile')} would use up all that are on offer"
        raise impossible("unseen_tiles", message, "give {} for an era that is used up, and count the rest")


def _too_many(pile: Pile, tile: str, count: int, most: int) -> Refusal:
    beside = ", beside the starting buildings" if pile == "buildings" else ""
    message = f"the table has {plural(count, f'{tile} tile')}{beside}, and the piles held {most}"
    help = ["check that no tile is given twice, or in two areas"]
    return Refusal("tile-unavailable", message, help=help, source="Thorganby section 4, Setup", tile=tile)


def _set_last_round(state: State, before: State, line: lines.PositionLine) -> None:
    more = rounds_after_the_final_tile(state.rules, len(state.present))
    final = tile_phases(before) + tiles_left(before)  # the round of the final tile, at one tile a round
    if state.finished:
        if line.round is None:
            expected = before.last_round or (final + more if state.rules.eras else 1)
            state.round = line.last_round or max(state.round, expected)
        elif line.last_round and line.last_round != line.round:
            raise contradicted("last_round", None, None, f"the game finished in round {line.round}")
        state.last_round = state.round
    elif line.last_round is not None:
        state.last_round = line.last_round or None
        if state.last_round and line.eras is not None and tiles_left(state):
            raise impossible("last_round", "there is no last round while tiles are left")
    elif tiles_left(state):
        state.last_round = None
    if state.finished and may_end_early(state):
        return  # tiles may be left
    if state.last_round:
        state.piles, state.unseen_tiles = {pile: [{} for _ in state.rules.eras] for pile in PILES}, 0
    elif state.rules.eras and not tiles_left(state):
        state.last_round = max(min(final, tile_phases(state)) + more, state.round)
    last = state.last_round
    if not last and state.rules.eras and line.eras is None and line.round and not before.finished:
        last = max(final, _in(full_piles(state.rules)).total()) + more
    if last and state.round > last:
        message = f"round {last} is the last, so there is no round {state.round}"
        raise impossible("round", message, "if the game was longer, give its last round too")
