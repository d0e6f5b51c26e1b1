"""thorganby-record(5), from the types that read a record and the codes that refuse one."""

from collections.abc import Iterator
from itertools import groupby

from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import line_types
from thorganby_cli.views.explain import explanations, scope
from tools import roff
from tools.line_fields import NOTATION, Row, common_fields, own_fields

RECORD = "thorganby-record"

_DESCRIPTION = (
    """A record is one game in a UTF-8 text file, named *.jsonl, with one JSON object on each line. Each has a
    `type`, and the first is the header, of type `game`. A record holds the players' choices and what was
    drawn; the referee works out the rest.""",
    """Blank lines and comments after `#` or `//` are skipped, but count in line numbers. Names match in any
    letter case. A field that a line's type does not have is an error.""",
    NOTATION,
    "`thorganby schema` prints the same types as JSON Schema, and `thorganby sample` prints a whole game.",
)


def record_page() -> str:
    games = [game_named(id_) for id_ in GAMES]
    sections = {
        "DESCRIPTION": roff.paragraphs(_DESCRIPTION),
        "FIELDS OF ANY LINE": list(_fields(common_fields())),
        **{f"{game.title.upper()} LINES": list(_lines(game)) for game in games},
        "ERROR CODES": list(_codes(games)),
        "SEE ALSO": [", ".join(map(roff.reference, ("thorganby", "thorganby-check", "thorganby-explain")))],
    }
    return roff.page(RECORD, 5, "The record of a game of Thorganby or Little Town", sections)


def _lines(game: AnyGame) -> Iterator[str]:
    editions = listed((f"`{name}`" for name in game.editions), "or")
    yield from roff.paragraphs([f"In the header, `game` is `{game.id}` and `edition` is {editions}."])
    for tag, kind in {"game": game.header_type, **line_types(game)}.items():
        yield from roff.item(roff.bold(tag), roff.prose(kind.__doc__ or ""))
        yield from _fields(own_fields(kind))


def _fields(rows: list[Row]) -> Iterator[str]:
    for depth, text in rows:
        yield from (f".RS {7 + 4 * depth}", r".IP \(bu 2", roff.prose(text), ".RE")


def _codes(games: list[AnyGame]) -> Iterator[str]:
    yield from roff.paragraphs(["`thorganby explain CODE` adds the rule's source and how to fix the error."])
    for game, group in groupby(explanations(games), lambda each: each.game):
        yield f".SS In {scope(game)}"
        for each in group:
            waived = f"If it is allowed, {each.waived}." if each.waived else ""
            yield from roff.item(roff.bold(each.code), roff.prose(f"Refuses {each.refuses}. {waived}"))
