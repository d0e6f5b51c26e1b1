"""The JSON Schema of one line of a record, or of a rules file, from the types that read it."""

from typing import Any

import msgspec

from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.engine.ruleset import CUSTOM, CustomRule
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import line_types
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.rules_files.spreadsheets import WHOLE_SHEETS, component_tables
from thorganby_cli.rulesets.declarations import Declaration, declaration_of

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_DELETED: Schema = {"const": False}
_FILE_NAME: Schema = {"type": "string", "description": "the name of a file"}
_VOID: Schema = {
    "description": "A struck-out line. `void` is the reason, and the other fields are not read.",
    "required": ["void"],
    "properties": {"void": {"type": "string"}},
}


def schema_of(games: list[AnyGame]) -> Schema:
    choices = [{"$ref": f"#/$defs/{game.id}"} for game in games]
    return {
        "$schema": _DIALECT,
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
    (*refs, rule), parts = msgspec.json.schema_components(
        [*kinds.values(), CustomRule], ref_template=f"#/$defs/{game.id}.{{name}}"
    )
    lines = {tag: parts[kind.__name__] for tag, kind in kinds.items()}
    for line in lines.values():
        line["properties"]["allow"]["items"] = {"$ref": f"#/$defs/{game.id}.waiver"}
    lines["game"]["properties"].update(
        format={"const": FORMAT}, game={"const": game.id}, edition={"enum": list(game.editions)}
    )
    _describe_custom_rule(game, parts[CustomRule.__name__])
    changes = {
        "properties": {CUSTOM: {"type": "object", "additionalProperties": {"anyOf": [rule, _DELETED]}}}
    }
    lines["game"]["properties"]["rules"] |= changes
    lines["rules"]["properties"]["set"] |= changes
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
        lines[tag]["anyOf"] = [
            {"required": ["why"], "properties": {"why": {"pattern": r"\S"}}},
            {"required": ["rule"]},
        ]


def _describe_custom_rule(game: AnyGame, rule: Schema) -> None:
    """Add each field's meaning, and the game's moments. A change to a rule may leave out any field."""
    rule["required"] = []
    for name, field in declaration_of(CustomRule).fields.items():
        rule["properties"][name]["description"] = field.about.meaning
        if field.default is None:
            rule["properties"][name]["anyOf"].append(_DELETED)
    rule["properties"]["when"]["anyOf"] = [{"enum": [*game.custom_vocabulary.moments, None, False]}]


def rules_schema_of(game: AnyGame) -> Schema:
    """The schema of a rules file. It holds changes to an edition, so it may leave out any key."""
    _, parts = msgspec.json.schema_components([game.rules_type])
    _describe_custom_rule(game, parts[CustomRule.__name__])
    rules = _as_changes(declaration_of(game.rules_type), parts)
    for table in component_tables(game):
        rules["properties"][table] = {"anyOf": [rules["properties"][table], _FILE_NAME]}
    rules["properties"] |= {
        "game": {"const": game.id},
        "edition": {"enum": list(game.editions)},
        "extends": _FILE_NAME,
        "author": {"type": "string"},
        WHOLE_SHEETS: {"type": "boolean"},
    }
    return {
        "$schema": _DIALECT,
        "title": f"A {game.title} rules file",
        "description": "A file's form, as `thorganby rules export` spells it. `rules check` judges values.",
        **rules,
        "$defs": parts,
    }


def _as_changes(declared: Declaration, parts: dict[str, Schema]) -> Schema:
    """The schema of a table that is merged key by key. `parts` has that of each struct, whole."""
    if declared.each:
        entry = _as_changes(declared.each, parts) if declared.each.is_table else _whole(declared.each)
        return {"type": "object", "additionalProperties": {"anyOf": [entry, _DELETED]}}
    whole, properties = parts[declared.annotation.__name__]["properties"], {}
    for name, field in declared.fields.items():
        value = _as_changes(field, parts) if field.is_table else whole[name]
        value = {"anyOf": [value, _DELETED]} if field.default is None else value
        properties[name] = value | {"description": field.about.meaning}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _whole(declared: Declaration) -> Schema:
    (schema,), _ = msgspec.json.schema_components([declared.annotation])
    return schema
