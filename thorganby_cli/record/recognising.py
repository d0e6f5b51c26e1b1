"""Telling a record, even one whose header is broken, from any other file."""

import re
from itertools import islice

from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.encoding import as_utf8
from thorganby_cli.record.reader import line_types
from thorganby_cli.record.source import LONGEST_LINE, data_lines
from thorganby_cli.record.syntax import is_data

_HEADER_START = '{"type":"game"'


def starts_as_a_record(data: bytes) -> bool:
    """Whether the file starts with a header as we write it, and goes on in JSON, not in shorthand."""
    texts = (raw.decode(errors="replace").strip() for _, raw in data_lines(data))
    header, *rest = [*islice(filter(is_data, texts), 2)] or [""]
    return bool(re.match(r'\{"type": ?"game", ?"format":', header)) and all(text[0] == "{" for text in rest)


def resembles_a_record(data: bytes) -> bool:
    """Whether a line near the start looks like a header or a move, even with broken quotes or commas."""
    text = as_utf8(data[:LONGEST_LINE]).decode(errors="ignore").lower()
    if _HEADER_START.startswith(re.sub(r"[\s\0]", "", text)):  # a crash may have cut the header short
        return True
    types = "|".join(name for game in GAMES for name in line_types(game_named(game)))
    patterns = (
        _field("type", "game"),
        _field("game", "|".join(game.replace("-", ".") for game in GAMES)),
        _field("type", types) + r"[^\w\n]{1,9}player",
    )
    # Only inside an object, or where a line starts with the field: prose and code may mention one.
    return any(re.search(rf"^[^\w\n{{]*+(?:\{{.*?)?{field}", text, re.MULTILINE) for field in patterns)


def _field(name: str, values: str) -> str:
    return rf"\b{name}[^\w\n]{{0,3}}:[^\w\n]{{0,4}}(?:{values})(?![\w-])"
