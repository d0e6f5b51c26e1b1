"""The keys that a game declares in its `ruleset.py`, as a tree that shared code can walk."""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import NODEFAULT, UNSET, Struct, structs
from msgspec import inspect as types

from thorganby_cli.engine.coercion import type_info
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.ruleset import About, Defines, RefersTo, RulesTable


class Declaration(Struct, kw_only=True):
    """The declaration of one key, or that of every entry of a table or every item of a list."""

    annotation: Any
    """The type, without `| None`."""
    about: About = About()
    default: Any = UNSET
    fields: "dict[str, Declaration]" = {}
    """The declarations of the keys, if this is a `RulesTable`."""
    each: "Declaration | None" = None
    """The declaration of every entry or item, if this is a dict or a list."""
    ids: Defines | RefersTo | None = None
    """Whether this text, or each key of this dict, defines an id or refers to one."""
    is_table: bool = False
    """A table merges key by key. Any other value, such as a list or amounts, is replaced whole."""

    @property
    def required(self) -> bool:
        return self.default is UNSET

    @property
    def type(self) -> types.Type:
        return type_info(self.annotation)

    @property
    def is_list_of_names(self) -> bool:
        """Whether this is a list of references, for which one name may be written without [ ]."""
        return isinstance(self.type, types.ListType) and bool(
            self.each and isinstance(self.each.ids, RefersTo)
        )

    def part(self, name: str) -> "Declaration | None":
        return self if self.annotation is Any else self.each or self.fields.get(name)


def _declared_table(table: type[RulesTable]) -> Declaration:
    fields = {}
    for field in structs.fields(table):
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        fields[field.encode_name] = structs.replace(
            _declared(field.type), default=UNSET if field.required else default
        )
    return Declaration(annotation=table, fields=fields, is_table=True)


declaration_of: Callable[[type[RulesTable]], Declaration] = cache(_declared_table)


def _declared(annotation: Any) -> Declaration:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        declared = structs.replace(_declared(arguments[0]))  # a copy, since a table's is cached
        for mark in arguments[1:]:
            if isinstance(mark, About):
                declared.about = mark
            elif isinstance(mark, Defines | RefersTo):
                declared.ids = mark
            else:
                declared.annotation = Annotated[declared.annotation, mark]
        return declared
    if origin in (Union, UnionType):
        options = [_declared(option) for option in arguments if option is not NoneType]
        if len(options) == 1:
            return options[0]
        container = next((option for option in options if option.each), options[0])
        return structs.replace(container, annotation=annotation, is_table=False)
    if origin is list:
        return Declaration(annotation=annotation, each=_declared(arguments[0]))
    if origin is dict:
        ids, each = _declared(arguments[0]).ids, _declared(arguments[1])
        return Declaration(annotation=annotation, ids=ids, each=each, is_table=bool(each.each or each.fields))
    if isinstance(annotation, type) and issubclass(annotation, RulesTable):
        return declaration_of(annotation)
    return Declaration(annotation=annotation)


def declarations_along(table: type[RulesTable], key: Key) -> list[Declaration]:
    """The declaration for each name of the key, as far as the key is declared."""
    found = [declaration_of(table)]
    for name in key:
        if (part := found[-1].part(name)) is None:
            break
        found.append(part)
    return found[1:]


def declaration_at(table: type[RulesTable], key: Key) -> Declaration | None:
    found = declarations_along(table, key)
    return found[-1] if len(found) == len(key) else None


def value_at(values: Any, key: Key) -> Any:
    """The value at a key of rules or of plain data, or None if there is none."""
    for name in key:
        values = values.get(name) if isinstance(values, dict) else getattr(values, name, None)
    return values
