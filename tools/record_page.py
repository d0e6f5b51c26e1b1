"""thorganby-record(5), from the types that read a record and the codes that refuse one."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import inspect as types

from thorganby_cli.engine.coercion import fields_of
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import line_types
from thorganby_cli.views.explain import explanations, scope
from tools import roff

RECORD = "thorganby-record"

_DESCRIPTION = (
    """A record is one game in a UTF-8 text file, named *.jsonl, with one JSON object on each line. Each has a
    `type`, and the first is the header, of type `game`. A record holds the players' choices and what was
    drawn; the referee works out the rest.""",
    """Blank lines and comments after `#` or `//` are skipped, but count in line numbers. Names match in any
    letter case. Goods are counted by name, as in `{"wood":2,"stone":1}`. A field that a line's type does
    not have is an error. Below, an optional field is in brackets.""",
    "`thorganby schema` prints the same types as JSON Schema, and `thorganby sample` prints a whole game.",
)
_ON_ANY_LINE = {
    "allow": "A list of codes: the players let these breaches stand. They become warnings.",
    "note": "A remark.",
    "time": "When it happened, as text.",
    "meta": 'An object for other tools. `thorganby pin` marks its checkpoints with `{"pinned":true}`.',
    "void": "A reason, as text. The line is struck out, and is not judged.",
}


def record_page() -> str:
    games = [game_named(id_) for id_ in GAMES]
    shared = [*Line.__struct_fields__, "void"]
    sections = {
        "DESCRIPTION": roff.paragraphs(_DESCRIPTION),
        "FIELDS OF ANY LINE": [
            x for f in shared for x in roff.item(roff.bold(f), roff.prose(_ON_ANY_LINE[f]))
        ],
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
        for field in fields_of(kind).values():
            if field.name not in Line.__struct_fields__:
                yield from (".br", _field(field))


def _field(field: types.Field) -> str:
    name = roff.italic(field.name)
    return f"{name if field.required else f'[{name}]'}: {_shape(field.type)}"


def _shape(shape: types.Type) -> str:
    match shape:
        case types.StrType():
            return "text"
        case types.IntType():
            return "whole number" + (f" from {shape.ge}" if shape.ge is not None and shape.ge >= 0 else "")
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return listed((roff.bold(str(value)) for value in shape.values), "or")
        case types.ListType() | types.VarTupleType():
            return f"list of {_shape(shape.item_type)}"
        case types.DictType(value_type=types.AnyType()):
            return "object"
        case types.DictType():
            return f"{_shape(shape.value_type)}, by name"
        case types.UnionType():
            return " or ".join(_shape(each) for each in shape.types if not isinstance(each, types.NoneType))
        case types.StructType():
            return f"{{{'; '.join(map(_field, shape.fields))}}}"
    raise TypeError(f"no description is defined for {shape}")


def _codes(games: list[AnyGame]) -> Iterator[str]:
    yield from roff.paragraphs(["`thorganby explain CODE` adds the rule's source and how to fix the error."])
    for game, group in groupby(explanations(games), lambda each: each.game):
        yield f".SS In {scope(game)}"
        for each in group:
            waived = f"If it is waived, {each.waived}." if each.waived else ""
            yield from roff.item(roff.bold(each.code), roff.prose(f"Refuses {each.refuses}. {waived}"))
