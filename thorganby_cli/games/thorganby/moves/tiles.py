"""§6, phase 1: the active player takes a tile from the piles and places it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar, Generic, Self

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import Occasion
from thorganby_cli.engine.abbreviations import name_word, spells
from thorganby_cli.engine.diagnostics import Amend, Refusal
from thorganby_cli.engine.events import Context, Event, Reason
from thorganby_cli.engine.goods import covers, within
from thorganby_cli.engine.moves import GameMove, L, first_legal, legal_among
from thorganby_cli.engine.names import Names, ambiguous
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amounts, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.custom_rules import tile_occasion
from thorganby_cli.games.thorganby.hexes import Hex, labels, read_hex, site_in_words
from thorganby_cli.games.thorganby.moves.phases import has_plans, repeated, wrong_phase
from thorganby_cli.games.thorganby.moves.piles import (
    PILES,
    on_offer,
    rounds_after_the_final_tile,
    take,
    unavailable,
)
from thorganby_cli.games.thorganby.moves.placement import (
    OF_A_HEX,
    OF_A_PIECE,
    Placement,
    add_free_hexes,
    as_lines_give,
    building_places,
    building_sites,
    empty_places,
    never_fault,
    place_faults,
    same_fault,
    sites_in_words,
    terrain_limit_fault,
)
from thorganby_cli.games.thorganby.moves.storage import payment_fault
from thorganby_cli.games.thorganby.parts import likely_tiles, name_words, site_words, spot
from thorganby_cli.games.thorganby.state import COMMON, Area, Pile, Player, State

_SOURCE = "Thorganby section 7, Building Placement"
_BONUS = Reason("bonus", "for laying {}")
_COST = Reason("cost", "paid for the {}")


class TerrainLaid(Event):
    player: str
    subject: str
    place: str
    hexes: list[Hex]

    kind = "terrain"
    restates_move = True
    amount = 1

    @property
    def text(self) -> str:
        area = "the common area" if self.place == COMMON else f"{self.place}'s home"
        return f"{self.player} lays {self.subject} on {' '.join(labels(self.hexes))} in {area}"


class TileDiscarded(Event):
    player: str
    subject: str

    kind = "discard-tile"
    restates_move = True
    amount = 1

    @property
    def text(self) -> str:
        return f"{self.player} discards the {self.subject} tile"


class FinalTile(Event):
    amount: int

    kind = "final-tile"

    @property
    def text(self) -> str:
        return f"that was the final tile: {plural(self.amount, 'round')} after this one"


def last_fault(state: State, last: bool) -> Refusal | None:
    if not (last and state.rules.eras):
        return None
    message = '"last" is only for rules with no eras: here the referee counts the tiles'
    return Refusal("bad-line", message, help=[Amend("to have it count them", {"last": False})], field="last")


def read_tile(state: State, typed: str) -> tuple[Pile, str]:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    if terrains.matches(typed) and kinds.matches(typed):
        raise ambiguous(typed, [f"the terrain {terrains[typed]}", f"the building {kinds[typed]}"])
    if terrains.matches(typed):
        return "terrain", terrains[typed]
    return "buildings", (kinds if kinds.matches(typed) else Names("tile", [*terrains, *kinds]))[typed]


class TileMove(GameMove[State, Player, L], Generic[L]):
    """Taking the round's tile. `last` says that it is the final one, in rules with no eras."""

    pile: Pile
    tile: str
    last: bool

    is_owed = True

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if state.phase != "tile":
            return _no_tile_now(state)
        if player.seat == state.active_seat:
            return None
        message = f"{state.active.name} is the active player in round {state.round}, not {player.name}"
        return Refusal("out-of-turn", message, player=player.name, active=state.active.name)

    def _draw_faults(self, state: State) -> Iterator[Refusal]:
        if fault := last_fault(state, self.last):
            yield fault
        if self.tile not in on_offer(state, self.pile):
            yield unavailable(state, self.pile, self.tile)

    def _last_word(self) -> list[Word]:
        return [Word("last")] if self.last else []

    def _end_phase(self, state: State, ctx: Context) -> None:
        take(state, self.pile, self.tile)
        end_tile_phase(state, self.last, ctx)


def _if_last(line: lines.Terrain | lines.Build | lines.DiscardTile) -> str:
    return ", as the last tile" if line.last else ""


def end_tile_phase(state: State, last: bool, ctx: Context) -> None:
    state.phase = "plan"
    if last or (state.rules.eras and not any(state.piles["buildings"] + state.piles["terrain"])):
        more = rounds_after_the_final_tile(state.rules, len(state.present))
        state.last_round = state.round + more
        ctx.emit(FinalTile(more))


def _draws(state: State, *piles: Pile) -> Iterator[tuple[Pile, str, bool]]:
    """Each tile on offer; where the tiles are not counted, also as the final one."""
    for last in (False, True):
        if not last_fault(state, last):
            yield from ((pile, tile, last) for pile in piles for tile in on_offer(state, pile))


class PlacingMove(TileMove[L], Generic[L]):
    """Placing the round's tile in an area."""

    area: Area

    drawn_from: ClassVar[Pile]

    @classmethod
    def in_area(
        cls, state: State, player: Player, tile: str, area: Area, last: bool = False
    ) -> Iterator[Self]:
        """The candidates for one tile in one area."""
        raise NotImplementedError

    @classmethod
    def groups(cls, state: State, player: Player) -> Iterator[Iterator[Self]]:
        for _, tile, last in _draws(state, cls.drawn_from):
            for area in (player.home, state.common):
                yield cls.in_area(state, player, tile, area, last)

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        return chain.from_iterable(cls.groups(state, player))

    @property
    def site(self) -> Sequence[Hex]:
        raise NotImplementedError

    def _tile_word(self, state: State) -> Word:
        is_terrain = self.pile == "terrain"
        names = state.rules.terrain_names if is_terrain else state.rules.kind_names
        rivals = [other for other in likely_tiles(state.rules, len(self.site)) if other is not names]
        return name_word(
            self.tile, names, *rivals, meaning=f"{'terrain' if is_terrain else 'building'} on offer"
        )

    def words(self, state: State) -> list[Word]:
        name = map(Word, name_words(getattr(self.line(), "name", None)))
        return [self._tile_word(state), *site_words(self.area, self.site), *name, *self._last_word()]

    def next_words(self, state: State, typed: list[str]) -> list[Word] | None:
        """The words that may follow the typed ones. The hexes of a tile may come in any order."""
        if not typed:
            return [self._tile_word(state)]
        spots = [found for word in typed[1:] if (found := spot(word))]
        if len(spots) < len(typed) - 1 or (spots and spots[0][0] != self.area.where):
            return None
        if not (laid := {hex_ for _, hex_ in spots}).issubset(self.site):
            return []
        if not spells(typed[0], self._tile_word(state)):
            return None
        return [
            site_words(self.area, [hex_], says_where=not laid)[0] for hex_ in self.site if hex_ not in laid
        ]


class TerrainMove(PlacingMove[lines.Terrain]):
    hexes: list[Hex]

    line_type, drawn_from = lines.Terrain, "terrain"
    may_cause = (*OF_A_PIECE, "overlap", "must-touch", "terrain-limit", "terrain-adjacency", "cart-range")

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Terrain) -> Self:
        terrain, hexes = state.rules.terrain_names[line.terrain], [read_hex(typed) for typed in line.at]
        return cls(player, "terrain", terrain, line.last, state.area(player, line.area), hexes)

    @classmethod
    def in_area(
        cls, state: State, player: Player, tile: str, area: Area, last: bool = False
    ) -> Iterator[Self]:
        if not terrain_limit_fault(state.rules, player, area, tile):
            for hexes in empty_places(state.rules, area, tile):
                yield cls(player, "terrain", tile, last, area, hexes)

    @property
    def site(self) -> Sequence[Hex]:
        return self.hexes

    def faults(self, state: State) -> Iterator[Refusal]:
        yield from self._draw_faults(state)
        yield from self.place_faults(state)

    def place_faults(self, state: State) -> Iterator[Refusal]:
        rules, area = state.rules, self.area
        yield from place_faults(rules, area, self.hexes)
        if fault := terrain_limit_fault(rules, self.player, area, self.tile):
            yield fault
        if rules.adjacency.in_use:
            for check in (never_fault, same_fault):
                if fault := check(rules, area, self.tile, self.hexes):
                    yield fault
        yield from applying.forbidding(state, "terrain", self.player, self._occasion)

    def _occasion(self) -> Occasion:
        return tile_occasion(self.area, self.hexes, self.player.seat, terrain=self.tile)

    def advise(self, state: State, refusal: Refusal) -> None:
        if refusal.code in ("terrain-adjacency", "custom-rule"):
            place = _a_place(state, self.player, "terrain", self.tile)
            refusal.remedies.append(
                f"one place for it is {place}" if place else "it fits nowhere: discard it"
            )

    def apply(self, state: State, ctx: Context) -> None:
        name, area, hexes = self.player.name, self.area, list(dict.fromkeys(self.hexes))
        area.lay(self.tile, hexes)
        area.counted += (self.tile,)
        ctx.emit(TerrainLaid(name, self.tile, area.name, hexes))
        bonuses = state.rules.placement_bonus
        if bonus := (bonuses.home if area.is_home else bonuses.common).get(self.tile):
            ctx.transfer(_BONUS, bonus, None, self.player.holds, self.tile, (self.tile,))
        applying.happen(state, "terrain", ctx, [self.player], self._occasion)
        self._end_phase(state, ctx)

    def line(self) -> lines.Terrain:
        return lines.Terrain(self.player.name, self.tile, self.area.where, labels(self.hexes), self.last)

    @classmethod
    def sentence(cls, state: State, line: lines.Terrain) -> str:
        return f"lays {line.terrain} on {line.area} {' '.join(line.at)}{_if_last(line)}"

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        for terrain in on_offer(state, "terrain"):
            groups = (cls.in_area(state, player, terrain, area) for area in (player.home, state.common))
            such_as = {move.area.where: labels(move.hexes) for move in first_legal(state, groups)}
            text = "; ".join(f"{name}, such as {' '.join(hexes)}" for name, hexes in such_as.items())
            if such_as or not terrain_may_not_fit(state):
                text = f"{terrain}: {text or 'no place touches enough sides'}"
                yield cls.option(player, text, terrain=terrain, examples=such_as)


def can_afford(state: State, player: Player, kind: str) -> bool:
    return covers(player.holds.goods, state.rules.buildings[kind].cost)


class BuildMove(PlacingMove[lines.Build]):
    placement: Placement

    line_type, drawn_from, may_cause = lines.Build, "buildings", OF_A_PIECE

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Build) -> Self:
        placement = Placement.read(state.rules.kind_names[line.building], line.at, line.name)
        return cls(player, "buildings", placement.kind, line.last, state.area(player, line.area), placement)

    @classmethod
    def of_kind(cls, state: State, player: Player, kind: str, last: bool = False) -> Iterator[Self]:
        """The candidates for one tile, at home first."""
        for area in (player.home, state.common):
            yield from cls.in_area(state, player, kind, area, last)

    @classmethod
    def in_area(
        cls, state: State, player: Player, tile: str, area: Area, last: bool = False
    ) -> Iterator[Self]:
        if can_afford(state, player, tile):
            for placement in building_places(state, area, tile):
                yield cls(player, "buildings", tile, last, area, placement)

    @property
    def site(self) -> Sequence[Hex]:
        return self.placement.hexes

    def faults(self, state: State) -> Iterator[Refusal]:
        yield from self._draw_faults(state)
        yield from self.placement.faults(state, self.area)
        if cost := state.rules.buildings[self.tile].cost:
            player, keys = self.player, [("buildings", self.tile, "cost")]
            if fault := payment_fault(player, player.holds, cost, f"pay for the {self.tile}", _SOURCE, keys):
                yield fault
        yield from self.forbidden(state)

    def forbidden(self, state: State) -> Iterator[Refusal]:
        return applying.forbidding(state, "build", self.player, self._occasion)

    def _occasion(self) -> Occasion:
        return tile_occasion(self.area, self.site, self.player.seat, building=self.tile)

    @classmethod
    def sites(cls, state: State, player: Player, kind: str, area: Area) -> list[list[Hex]]:
        """The sites on which that kind fits, and which no custom rule forbids."""
        sites = building_sites(state, area, kind)
        moves = (
            (
                site,
                cls(player, "buildings", kind, False, area, Placement(kind, site[0], None, tuple(site[1:]))),
            )
            for site in sites
        )
        return [site for site, move in moves if not any(move.forbidden(state))]

    def advise(self, state: State, refusal: Refusal) -> None:
        add_free_hexes(state, self.area, self.tile, refusal)
        if refusal.code == "cannot-pay":
            refusal.remedies.append("a tile that cannot be paid for may be discarded")
        other = state.common if self.area.is_home else self.player.home
        if refusal.code in OF_A_HEX and not any(self.placement.faults(state, other)):
            refusal.remedies.append(Amend(f"if it is the same hex in {other.title}", {"area": other.where}))

    def apply(self, state: State, ctx: Context) -> None:
        building, storage = self.placement.apply(state, self.player, self.area, ctx), self.player.holds
        if cost := state.rules.buildings[self.tile].cost:
            paid = within(storage.goods, cost)
            ctx.transfer(_COST, paid, storage, None, self.tile, (building,))
        applying.happen(state, "build", ctx, [self.player], self._occasion)
        self._end_phase(state, ctx)

    def line(self) -> lines.Build:
        at, name = self.placement.at, self.placement.name
        return lines.Build(self.player.name, self.tile, self.area.where, at, name, self.last)

    @classmethod
    def sentence(cls, state: State, line: lines.Build) -> str:
        return f"places the {line.building} on {line.area} {site_in_words(line.at)}{_if_last(line)}"

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        for kind in on_offer(state, "buildings"):
            # No rule tells a kind's sites apart, so one legal move makes them all legal.
            if any(legal_among(state, cls.of_kind(state, player, kind))):
                sites = {
                    area.where: cls.sites(state, player, kind, area) for area in (player.home, state.common)
                }
                text = "; ".join(f"{name} {sites_in_words(some)}" for name, some in sites.items() if some)
                cost, places = (
                    dict(state.rules.buildings[kind].cost),
                    {at: as_lines_give(sites[at]) for at in sites},
                )
                what = f"{kind}, for {amounts(cost)}" if cost else kind
                yield cls.option(player, f"{what}: {text}", building=kind, places=places, cost=cost)


class DiscardTileMove(TileMove[lines.DiscardTile]):
    line_type = lines.DiscardTile

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.DiscardTile) -> Self:
        return cls(player, *read_tile(state, line.tile), line.last)

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        return (cls(player, *draw) for draw in _draws(state, *PILES))

    def faults(self, state: State) -> Iterator[Refusal]:
        yield from self._draw_faults(state)
        picks, tiles = state.rules.tile_choice == "pick", [(self.pile, self.tile)]
        if picks:
            tiles += [(pile, tile) for pile in reversed(PILES) for tile in on_offer(state, pile)]
        for pile, tile in dict.fromkeys(tiles):
            if place := _a_place(state, self.player, pile, tile):
                message = f"the {tile} tile has a place: {place}"
                if (pile, tile) == tiles[0]:
                    yield Refusal("tile-fits", message, tile=tile, place=place)
                else:
                    message = f"{self.player.name} must pick a tile that can be placed, and {message}"
                    ruling = "a tile is discarded only if no tile on offer can be placed"
                    help = ["record the tile that was picked, and where it was placed"]
                    yield Refusal(
                        "tile-fits",
                        message,
                        help=help,
                        ruling=ruling,
                        keys=["tile_choice"],
                        tile=tile,
                        place=place,
                    )
                return

    def apply(self, state: State, ctx: Context) -> None:
        ctx.emit(TileDiscarded(self.player.name, self.tile))
        state.discarded += ((self.pile, self.tile),)
        self._end_phase(state, ctx)

    def line(self) -> lines.DiscardTile:
        return lines.DiscardTile(self.player.name, self.tile, self.last)

    @classmethod
    def sentence(cls, state: State, line: lines.DiscardTile) -> str:
        return f"discards the {line.tile} tile{_if_last(line)}"

    def _why(self, state: State) -> str:
        is_too_dear = self.pile == "buildings" and not can_afford(state, self.player, self.tile)
        return "cannot be paid for" if is_too_dear else "fits nowhere"

    def words(self, state: State) -> list[Word]:
        tile = name_word(
            self.tile, state.rules.terrain_names, state.rules.kind_names, meaning=self._why(state)
        )
        return [Word("discard", "a tile that cannot be placed", "d"), tile, *self._last_word()]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        for move in cls.legal(state, player):
            if not move.last:
                yield cls.option(player, f"{move.tile}: {move._why(state)}", tile=move.tile)


def terrain_may_not_fit(state: State) -> bool:
    """Whether the rules can leave a terrain tile with no place. Otherwise it always fits the common area."""
    return state.rules.adjacency.in_use or applying.forbids_at(state, "terrain")


def _a_place(state: State, player: Player, pile: Pile, tile: str) -> str | None:
    """One legal place for the tile, in words."""
    if pile == "buildings":
        build = next(
            (move for move in BuildMove.of_kind(state, player, tile) if not any(move.forbidden(state))), None
        )
        return f"{build.placement.in_words} in {build.area.title}" if build else None
    is_restricted = terrain_may_not_fit(state)
    for area in (state.common, player.home) if is_restricted else (state.common,):
        for move in TerrainMove.in_area(state, player, tile, area):
            if not any(move.place_faults(state)):
                return f"{' '.join(labels(move.hexes))} in {area.title}"
    return None if is_restricted else "the common area"


def _no_tile_now(state: State) -> Refusal:
    if state.last_round:
        placed = state.last_round - rounds_after_the_final_tile(state.rules, len(state.players))
        mend = "strike out this line, or look for an earlier tile that was recorded twice"
        when = "already" if state.absent else f"in round {placed}"
        fault = f"the final tile was placed {when}, and the rounds after it have none"
        return wrong_phase(state, fault, mend, "Thorganby section 11, End Game")
    if state.phase == "plan" and not has_plans(state):
        return repeated(state, "this round's tile is already placed")
    return wrong_phase(state, "this is not the time for a tile")
