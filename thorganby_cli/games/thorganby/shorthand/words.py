"""Hexes as words of shorthand."""

import re
from collections.abc import Callable

from thorganby_cli.games.thorganby import hexes
from thorganby_cli.games.thorganby.hexes import Hex, read_hex
from thorganby_cli.games.thorganby.state import Where

_CROSS = re.compile("(?<=[0-9])[xX](?=[-+]?[0-9]+$)")


def with_comma(word: str) -> str:
    """`-2x7` is the hex `-2,7`, since PowerShell takes a comma for its own."""
    return _CROSS.sub(",", word)


def as_hex(word: str) -> Hex | None:
    return hexes.as_hex(with_comma(word))


def spot(word: str) -> tuple[Where, Hex] | None:
    """`m13` is in the common area, and `hd4` at home."""
    if (hex_ := as_hex(word)) is not None:
        return "common", hex_
    if word[:1] in ("h", "H") and (hex_ := as_hex(word[1:].removeprefix(":"))) is not None:
        return "home", hex_
    return None


def read_spot(word: str) -> tuple[Where, Hex]:
    return spot(word) or ("common", read_hex(word))


def take_while(words: list[str], fits: Callable[[str], bool]) -> list[str]:
    taken = []
    while words and fits(words[0]):
        taken.append(words.pop(0))
    return taken
