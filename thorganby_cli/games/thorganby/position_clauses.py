"""The parts of a position in shorthand, in the order in which `.sync` asks for them."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import (
    UNSEEN,
    choose,
    join_names,
    labelled,
    meanings,
    misread,
    player_word,
    read_amounts,
    read_player,
    read_text,
    spelled_amounts,
)
from thorganby_cli.engine.gaps import given
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, as_site, each_hex, label
from thorganby_cli.games.thorganby.parts import likely_tiles, name_words, spot, typed_hex, write_place
from thorganby_cli.games.thorganby.position.describing import standing_buildings
from thorganby_cli.games.thorganby.position.tiles_left import unaccounted
from thorganby_cli.games.thorganby.state import HOME, State
from thorganby_cli.shorthand.contract import (
    ENDINGS,
    Clause,
    Fields,
    count_clause,
    field_clause,
    names_clause,
    part_of,
    player_clause,
    round_clause,
    set_field,
    split_count,
    value_in,
)

_HOUSES = Names("house", ("houses",), {"houses": "house"})


def _groups(words: list[str], starts: list[bool]) -> Iterator[list[str]]:
    """The words, cut before each that starts a group."""
    cuts = [index for index in range(len(words)) if starts[index] or not index]
    return (words[start:end] for start, end in zip(cuts, [*cuts[1:], len(words)], strict=False))


def _pieces(state: State, words: list[str], houses: int | None = None) -> Fields:
    """Read `forest m13 n13 m14 n14 saw n13`.

    At home, `houses` is the referee's count, and `2houses` sets it.
    """
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    area: Fields = {"terrain": [], "buildings": []}
    words = join_names(words, kinds)
    starts = [spot(word) is None and labelled(word, "name", "=") is None for word in words]
    for first, *rest in _groups(words, starts):
        if spot(first):
            raise misread(f"{quoted(first)} must follow a terrain or a building")
        if houses is None and any(typed_hex(word) is None and spot(word) for word in rest):
            raise misread("h before a hex means home, and this is the common area")
        count, word = (None, first) if kinds.matches(first) else split_count(first)
        at = [label(found[1]) for each in rest if (found := spot(each))]
        name = next((read_text(n) for each in rest if (n := labelled(each, "name", "=")) is not None), None)
        likely = likely_tiles(state.rules, len(at)) if at else [kinds] if houses is None else [kinds, _HOUSES]
        is_likely = meanings(word, *likely) and (terrains in likely or not terrains.matches(word))
        names, id_ = choose(word, *(likely if is_likely else (terrains, kinds)))
        if names is _HOUSES:
            if count is not None and "houses" in area:
                raise misread("the houses are given twice", "give one count, of all the houses")
            houses = area["houses"] = given(count, (houses or 0) + 1)
        elif names is terrains:
            if not at or count or name:
                raise misread(f"the {id_} needs its {TILE_HEXES} hexes, and nothing else")
            area["terrain"].append({"terrain": id_, "at": at})
        elif (at[1:] and state.rules.buildings[id_].size == 1) or (count and rest):
            raise misread(f"give each {id_} with its own hex")
        else:
            area["buildings"] += [{"building": id_, "at": as_site(at) or None, "name": name}] * given(
                count, 1
            )
    return area


def _piece_words(area: lines.AreaPosition | None) -> list[str] | None:
    if area is None or (area.terrain is None and area.buildings is None):
        return None
    words = [word for tile in area.terrain or () for word in (fold(tile.terrain), *map(write_place, tile.at))]
    for each in area.buildings or ():
        words += [
            fold(each.building),
            *map(write_place, each_hex(each.at or [])),
            *name_words(each.name),
        ]
    return words


def _read_home(state: State, fields: Fields, player: str, words: list[str]) -> None:
    """An answer that only counts the houses leaves the tiles as they stand."""
    home = _pieces(state, words, state.player(player).houses)
    only_houses = "houses" in home and not (home["terrain"] or home["buildings"])
    for field in ["houses"] if only_houses else home:
        set_field(fields, player, field, home[field])


def _write_home(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    village = line.players.get(player)
    if village is None or (words := _piece_words(village)) is None:
        return None
    return [*words, *spelled_amounts({"house" if village.houses == 1 else "houses": village.houses or 0})]


def _write_houses(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    """The count of houses, only if the `home` clause does not give it."""
    houses = value_in(line, player, "houses")
    return None if houses is None or (houses and _write_home(state, line, player)) else [str(houses)]


def _read_carts(state: State, words: list[str]) -> list[Fields]:
    """`n13 2lo`, for each cart."""
    carts, goods, home = [], state.rules.good_names, Names("place", [HOME])
    starts = [
        typed_hex(word) is not None or bool(meanings(word, home) and not meanings(word, goods))
        for word in words
    ]
    for first, *load in _groups(words, starts):
        if not starts[0]:
            raise misread("say where the cart is, and then what it carries", "like  n13 2lo  or  home")
        at = HOME if (hex_ := typed_hex(first)) is None else label(hex_)
        carts.append({"at": at, "holds": read_amounts(join_names(load, goods), goods)})
    return carts


def _write_carts(state: State, carts: list[lines.CartPosition]) -> list[str]:
    return [word for cart in carts for word in (write_place(cart.at), *spelled_amounts(cart.holds))]


def _read_goods(state: State, fields: Fields, player: str, words: list[str]) -> None:
    """`n13 a 2lo b 1lo`, for each hex. An amount has its number, which tells it from a player."""
    lying: dict[str, dict[str, Any]] = {name: {} for name in state.names}
    for first, *rest in _groups(words, [typed_hex(word) is not None for word in words]):
        for owner, *load in _groups(rest, [not word[0].isdigit() for word in rest]) if rest else [[""]]:
            if (hex_ := typed_hex(first)) is None or not load or owner[0].isdigit():
                raise misread("give a hex, then a player and their goods there", "like  n13 a 2lo b 1lo")
            name = read_player(owner, state.names)
            if label(hex_) in lying[name]:
                raise misread(f"{name}'s goods on {label(hex_)} are given twice")
            lying[name][label(hex_)] = read_amounts(load, state.rules.good_names)
    for name, goods in lying.items():
        part_of(fields, name)["on_hexes"] = goods


def _write_goods(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    by_hex: dict[str, list[str]] = {}
    for name, village in line.players.items():
        for at, goods in (village.on_hexes or {}).items():
            by_hex.setdefault(at, [write_place(at)]).extend(
                [player_word(name, state.names), *spelled_amounts(goods)]
            )
    named = any(village.on_hexes is not None for village in line.players.values())
    return [word for words in by_hex.values() for word in words] if named else None


def _read_discarded(state: State, fields: Fields, player: str, words: list[str]) -> None:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    known = [word for word in join_names(words, kinds) if fold(word) not in UNSEEN]
    fields["discarded"] = [choose(word, terrains, kinds)[1] for word in known]
    if unseen := sum(fold(word) in UNSEEN for word in words):
        fields["unseen_tiles"] = unseen


def _write_discarded(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    return (
        None
        if line.discarded is None
        else [*map(fold, line.discarded), *UNSEEN[:1] * (line.unseen_tiles or 0)]
    )


def _read_placed(state: State, fields: Fields, player: str, words: list[str]) -> None:
    """`n13 a m14 b`: for each common building, its hex and who placed it."""
    standing = [to_builtins(each) for each in standing_buildings(state.common)]
    buildings = fields.setdefault("common", {}).setdefault("buildings", standing)
    for at, name in zip_longest(words[::2], words[1::2], fillvalue=""):
        if (hex_ := typed_hex(at)) is None or not name:
            raise misread("give a common building's hex, and then who placed it", "like  n13 a m14 b")
        if not (building := next((b for b in buildings if label(hex_) in each_hex(b["at"] or [])), None)):
            raise misread(f"no common building stands on {label(hex_)}")
        building["by"] = read_player(name, state.names)


def _write_placed(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    return [
        word
        for each in (line.common and line.common.buildings) or ()
        if each.by and each.at
        for word in (write_place(each_hex(each.at)[0]), player_word(each.by, state.names))
    ] or None


def _lacks_a_placer(state: State) -> bool:
    return bool(state.rules.custom) and any(
        each.placed_by is None for each in state.common.buildings.values()
    )


CLAUSES = (
    round_clause(
        {phase: phase for phase in ("setup", "tile", "plan", "produce", "actions")},
        example="4 plan",
        meaning="a number alone is the start of that round; add plan or actions if its tile is placed",
        question="Round",
    ),
    *ENDINGS,
    player_clause("active", meaning="the active player", question="Active player"),
    field_clause(
        "common",
        _pieces,
        lambda state, area: _piece_words(area) or [],
        example="forest m13 n13 m14 n14 saw n13",
        meaning="all terrain and buildings in the common area",
        question="Common area",
    ),
    Clause(
        word="placed",
        read=_read_placed,
        write=_write_placed,
        example="n13 a m14 b",
        meaning="who placed each common building, which only custom rules ask",
        question="Who placed the common buildings",
        applies=_lacks_a_placer,
    ),
    Clause(
        word="goods",
        read=_read_goods,
        write=_write_goods,
        example="n13 a 2lo b 1lo",
        meaning="all goods on common hexes, each with its owner",
        question="Goods on common hexes",
        applies=lambda state: state.common.buildings or any(player.on_hexes for player in state.players),
    ),
    Clause(
        word="home",
        of_a_player=True,
        read=_read_home,
        write=_write_home,
        example="lo d4 lo e4 fa d5 2houses",
        meaning="all tiles at home, and the houses; a final table needs no hexes, so 2lo fa will do",
        question="{}'s home and houses",
        final_question="{}'s home and houses",
    ),
    replace(
        count_clause("houses", of_a_player=True, example="2", meaning="the houses alone"), write=_write_houses
    ),
    field_clause(
        "holds",
        lambda state, words: read_amounts(join_names(words, state.rules.good_names), state.rules.good_names),
        lambda state, goods: spelled_amounts(goods),
        of_a_player=True,
        example="3lo 2gr",
        meaning="all that is in storage",
        question="{}'s storage",
        final_question="{}'s storage",
    ),
    names_clause(
        "objectives",
        lambda state: state.rules.objective_names,
        of_a_player=True,
        example="baker",
        meaning="the objectives that are claimed, under rules that have any",
        question="{}'s objectives",
        final_question="{}'s objectives",
        applies=lambda state: state.rules.objectives,
    ),
    field_clause(
        "carts",
        _read_carts,
        _write_carts,
        of_a_player=True,
        example="n13 2lo",
        meaning="where each cart is, and its load",
        question="{}'s cart",
        applies=lambda state: state.common.terrain and state.rules.carts.count,
    ),
    Clause(
        word="discarded",
        read=_read_discarded,
        write=_write_discarded,
        example="mine unseen",
        meaning="each tile that was drawn and is not on the table; unseen if nobody knows which",
        question="Fewer tiles stand than rounds were played. Discarded",
        applies=unaccounted,
    ),
    count_clause(
        "last_round",
        example="25",
        meaning="for rules with no eras: the last round, or 0 until the final tile is placed",
        question="Last round",
        applies=lambda state: not state.rules.eras,
    ),
)
