"""The JSON Schema of one line of a record, from the types that read it."""

from typing import Any

import msgspec

from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import line_types
from thorganby_cli.referee.diagnosis import waivable

Schema = dict[str, Any]

_VOID: Schema = {
    "description": "A struck-out line. `void` is the reason, and the other fields are not read.",
    "required": ["void"],
    "properties": {"void": {"type": "string"}},
}


def schema_of(games: list[AnyGame]) -> Schema:
    choices = [{"$ref": f"#/$defs/{game.id}"} for game in games]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of a {' or '.join(game.title for game in games)} record, format {FORMAT}",
        "description": "A line's form, as `thorganby export` spells it. `thorganby check` judges play.",
        "type": "object",
        "if": {"$ref": "#/$defs/void"},
        "else": {"anyOf": choices} if len(choices) > 1 else choices[0],
        "$defs": {"void": _VOID} | {name: part for game in games for name, part in _parts(game).items()},
    }


def _parts(game: AnyGame) -> dict[str, Schema]:
    """The game's definitions.

    Each name starts with the game's id, since two games may both have a `Build`.
    """
    kinds = {"game": game.header_type, **line_types(game)}
    refs, parts = msgspec.json.schema_components(kinds.values(), ref_template=f"#/$defs/{game.id}.{{name}}")
    lines = {tag: parts[kind.__name__] for tag, kind in kinds.items()}
    for line in lines.values():
        line["properties"]["allow"]["items"] = {"$ref": f"#/$defs/{game.id}.waiver"}
    lines["game"]["properties"].update(
        format={"const": FORMAT}, game={"const": game.id}, edition={"enum": list(game.editions)}
    )
    _add_post_init_checks(lines)
    # Choosing by `type` lets a validator name the field at fault; with `oneOf` it could only say "none fits".
    by_type = [
        {"if": {"required": ["type"], "properties": {"type": {"const": tag}}}, "then": ref}
        for tag, ref in zip(kinds, refs, strict=True)
    ]
    return {
        game.id: {"required": ["type"], "properties": {"type": {"enum": list(kinds)}}, "allOf": by_type},
        f"{game.id}.waiver": {"enum": list(waivable(game))},
        **{f"{game.id}.{name}": part for name, part in parts.items()},
    }


def _add_post_init_checks(lines: dict[str, Schema]) -> None:
    """Add the checks that the types make in `__post_init__`, which msgspec's schema leaves out."""
    of_a_player = [{"required": ["player", field]} for field in ("holds", "score", "items")]
    lines["expect"]["anyOf"] = [
        *of_a_player,
        *({"required": [field]} for field in ("status", "winners", "board", "refused")),
    ]
    lines["expect"]["dependentRequired"] = {"code": ["refused"]}
    for tag in ("adjust", "rules"):
        lines[tag]["properties"]["why"]["pattern"] = r"\S"
