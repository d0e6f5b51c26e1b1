from collections.abc import Iterator
from typing import Any

from msgspec import inspect as types

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import RefersTo
from thorganby_cli.engine.words import listed
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.rules_files.export import toml_value
from thorganby_cli.rulesets.declarations import Declaration, declaration_of, declarations_along, value_at
from thorganby_cli.rulesets.values import as_data, edition
from tools.docstrings import field_note
from tools.reference.markdown import page, table

_OPENING = """\
Every key that a [rules file](../rules.md), a header or a `rules` line can set. `ID` is the id of an entry,
and `N` the number of an item in a list. Amounts are written like `{ logs = 2, grain = 1 }`. No number may
pass 1,000,000. † marks a key that is fixed at setup, so that a `rules` line cannot change it.

*Value* is that of the game's default edition or, inside an entry, the default. *Source* is the part of the
rulebook that gives the edition's value; any other value is ours."""
_LONGEST_VALUE = 70


def keys_page(games: list[AnyGame]) -> str:
    blocks = []
    for game in games:
        root = declaration_of(game.rules_type)
        deletable = [f"`{name}`" for name, field in root.fields.items() if field.about.deletable]
        rows = (_row(game, key, declared) for key, declared in _keys(root, ()))
        blocks += [
            f"## {game.title}, edition {game.default_edition}",
            f"`ID = false` deletes an entry of {listed(deletable, 'or')}.",
            table(["Key", "Takes", "Value", "Source", "Meaning"], rows),
        ]
    return page("Keys of the rules", "the ruleset.py files", _OPENING, *blocks)


def _keys(declared: Declaration, key: Key) -> Iterator[tuple[Key, Declaration]]:
    if declared.about.meaning:
        yield key, declared
    for name, field in declared.fields.items():
        yield from _keys(field, (*key, name))
    if declared.each:
        yield from _keys(declared.each, (*key, "ID" if declared.is_table else "N"))


def _row(game: AnyGame, key: Key, declared: Declaration) -> list[str]:
    about, along = declared.about, declarations_along(game.rules_type, key)
    if about.needed_unless_zero:
        value = f"required, unless `{about.needed_unless_zero}` is 0"
    elif any(outer.each for outer in along[:-1]):
        value = "required" if declared.required else _value(declared.default)
    else:
        value = _value(value_at(edition(game, game.default_edition), key))
    ids = listed(f"`{id_}`" for id_ in about.source_for)
    owner = along[-2].annotation if len(along) > 1 else game.rules_type
    note = field_note(owner, key[-1]) if isinstance(owner, type) else ""
    return [
        f"`{'.'.join(key)}`{'†' * any(each.about.fixed for each in along)}",
        _takes(declared, declared.type),
        value,
        f"{about.source}, for {ids}" if ids else about.source or "ours",
        f"{about.meaning}. {note}" if note else about.meaning,
    ]


def _value(value: Any) -> str:
    if value is None:
        return "not set"
    text = toml_value(as_data(value))
    return f"`{text}`" if len(text) <= _LONGEST_VALUE else "see `rules show`"


def _takes(declared: Declaration, kind: types.Type) -> str:
    match kind:
        case types.IntType(ge=int(least), le=most) if most == LARGEST_NUMBER:
            return f"{least} or more" if least >= 0 else "a number"
        case types.IntType():
            return f"{kind.ge:,} to {kind.le:,}"
        case types.BoolType():
            return "`true` or `false`"
        case types.LiteralType():
            return listed((f'`"{value}"`' for value in kind.values), "or")
        case types.UnionType():
            return listed((_takes(declared, option) for option in kind.types), "or")
        case types.ListType():
            return f"a list{_of(declared.each)}"
        case types.DictType() if not declared.is_table:
            return f"amounts{_of(declared)}"
        case types.StrType():
            return f"one{_of(declared)}" if _of(declared) else "text"
    return "a table"


def _of(declared: Declaration | None) -> str:
    """What the names in a value refer to."""
    if not (declared and isinstance(declared.ids, RefersTo)):
        return ""
    ids = declared.ids.ids
    return f" of {listed(ids, 'or')}" if isinstance(ids, Names) else f" of `{ids}`"
