"""The faults of a rule set that the declarations in `ruleset.py` cannot express."""

import re
from collections.abc import Generator, Iterator

from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import did_you_mean, fold
from thorganby_cli.engine.ruleset import ANY, RuleValues
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.thorganby.hexes import Hex, is_tile, label, read_hex
from thorganby_cli.games.thorganby.ruleset import GOOD


def check_rules(values: RuleValues) -> Iterator[BadValue]:
    for table in ("players", "starting_buildings"):
        for key, least, most in values.fields((table,), "min", "max"):
            if least > most:
                yield BadValue((*key, "min"), f"is above {table}.max")
    if goods := values.names(GOOD):
        for good in goods.matches(POINTS):
            yield BadValue(("goods", good), f'cannot be called "{POINTS}": that means points')
    for _, shape in values.each("terrain_shapes", ANY):
        yield from _check_shape(shape)
    yield from _check_boards(values)
    for key, terrains in values.each("buildings", ANY, "terrain"):
        if not terrains:
            yield BadValue(key, "is empty: name the terrain that it stands on")
    for key, pair in values.each("adjacency", "never", ANY):
        if len(pair) != 2:
            problem = f"holds [{', '.join(pair)}], which is not a pair of terrains"
            yield BadValue(key[:-1], problem, ['write pairs, as in [["forest", "mountain"]]'])
    for key, colours in values.each("terrain_colours"):
        yield from _check_colours(colours, key)
    for key, eras in values.each("eras"):
        if eras and not any(era["terrain"] or era["buildings"] for era in eras):
            yield BadValue(key, "holds no tile", ["write eras = [] to play without tracking the piles"])


def _read_hexes(typed: list[str], key: Key) -> Generator[BadValue, None, list[Hex]]:
    """Return the hexes that can be read, and rewrite each in `typed` as its label."""
    hexes = []
    for index, text in enumerate(typed):
        try:
            hexes.append(read_hex(text))
        except Refusal as refusal:
            yield BadValue(key, f"is wrong: {refusal.message}", refusal.help)
        else:
            typed[index] = label(hexes[-1])
    return hexes


def _check_colours(colours: dict[str, str], key: Key) -> Iterator[BadValue]:
    """Check each colour, and rewrite it as #rrggbb."""
    for terrain, typed in colours.items():
        text = typed.strip().lower()
        if re.fullmatch("#([0-9a-f]{3}){1,2}", text):
            colours[terrain] = text if len(text) == 7 else "#" + "".join(2 * digit for digit in text[1:])
            continue
        # Imported late because it is slow, and a record's header has only #rrggbb.
        from prompt_toolkit.styles.named_colors import NAMED_COLORS

        named = {name.lower(): colour.lower() for name, colour in NAMED_COLORS.items()}
        if colour := named.get(fold(text).replace("-", "")):
            colours[terrain] = colour
        else:
            help = [*did_you_mean(text, named), 'write a web colour, such as "lightblue" or "#add8e6"']
            yield BadValue((*key, terrain), f"must be a colour, not {quoted(typed)}", help)


def _check_shape(shape: list[str]) -> Iterator[BadValue]:
    key = ("terrain_shapes",)
    hexes = yield from _read_hexes(shape, key)
    if len(hexes) == len(shape) and not is_tile(hexes):
        yield BadValue(key, f"holds [{' '.join(shape)}], which is not 4 connected hexes")


def _check_boards(values: RuleValues) -> Iterator[BadValue]:
    """Check that no hex has two terrains. Two terrains that share several hexes are one fault."""
    printed: dict[tuple[str, Hex], str] = {}
    for key, typed in values.each("boards", ANY, ANY):
        _, board, terrain = key
        clashes: dict[str, Hex] = {}
        for hex_ in (yield from _read_hexes(typed, key)):
            if (board, hex_) in printed:
                clashes.setdefault(printed[board, hex_], hex_)
            else:
                printed[board, hex_] = terrain
        for other, hex_ in clashes.items():
            help = f"a board keeps the edition's terrain unless you move it, or write {other} = []"
            problem = f"puts a second terrain on {label(hex_)}, which is {other}"
            yield BadValue(key, problem, [] if other == terrain else [help])
