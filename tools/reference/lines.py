from thorganby_cli.engine import lines
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import line_types
from tools.line_fields import NOTATION, Row, common_fields, own_fields
from tools.reference.markdown import escaped, page

_OPENING = f"Each line of a [record](../record.md) has a `type`.\n{NOTATION}"
_SHARED: dict[str, type[lines.Line]] = {
    lines.type_of(kind): kind
    for kind in (
        *(lines.Header, lines.Note, lines.Expect, lines.Adjust, lines.ChangeRules),
        *(lines.Unseen, lines.PositionLine, lines.Leave, lines.Stop, lines.Exclude),
    )
}


def lines_page(games: list[AnyGame]) -> str:
    blocks = ["## Fields of any line", _list(common_fields()), "## In every game"]
    for tag, kind in _SHARED.items():
        blocks += [f"**`{tag}`**: {kind.__doc__}", _list(own_fields(kind))]
    for game in games:
        blocks.append(f"## In {game.title}")
        for tag, kind in {"game": game.header_type, **line_types(game)}.items():
            if tag not in _SHARED:
                blocks += [f"**`{tag}`**: {kind.__doc__}", _list(own_fields(kind))]
            elif kind is not _SHARED[tag]:
                known = set(_SHARED[tag].__struct_fields__) - ({"players"} if tag == "position" else set())
                blocks += [f"**`{tag}`** also has:", _list(own_fields(kind, known))]
    return page("Lines", "the types in the lines.py files", _OPENING, *blocks)


def _list(rows: list[Row]) -> str:
    return "\n".join(f"{'  ' * depth}- {escaped(text)}" for depth, text in rows)
