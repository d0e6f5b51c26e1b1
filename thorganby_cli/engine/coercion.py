"""Coercing what people typed to a type: any spelling of a field, `"2"` for 2, `null` for absent.

msgspec reads clean input. This module reads the rest, and says in plain words what is wrong with it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as types

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line, LineObject
from thorganby_cli.engine.names import Names, fold, nearest, plain, repeated_key, repeats, suggest
from thorganby_cli.engine.words import listed, quoted, shortened

INVALID: Any = object()
"""Replaces a value whose fault has been reported, so that later checks skip it."""
_ALIKE, _VERY_ALIKE = 0.6, 0.75
POINTER_TO_CUSTOM = "if it is a new rule, declare it as [custom.{}], with its text: see docs/custom-rules.md"
_WHOLE = re.compile(r"([+-]?[0-9]++)(\.0+)?")

type_info: Callable[[Any], types.Type] = cache(types.type_info)


class BadValue(Refusal):
    """A refusal of the value at `key`. `problem` continues a sentence that starts with the key.

    If the value is a table or a list, `name` may say which of its entries is at fault.
    """

    def __init__(self, key: Key, problem: str, help: Iterable[str] = (), *, name: str | None = None) -> None:
        dotted = ".".join(key)
        super().__init__("bad-rules", f"{quoted(dotted)} {problem}", help=help, key=dotted)
        self.key = key
        self.name = name


class MissingKey(BadValue):
    """A required key that is not given. `wanted` says what kind of value to give, if that helps."""

    def __init__(self, key: Key, wanted: str = "", help: Iterable[str] = ()) -> None:
        super().__init__(key, f"is missing: give {wanted}" if wanted else "is missing", help)


class FixedKey(BadValue):
    def __init__(self, key: Key) -> None:
        super().__init__(key, "is fixed at setup", ['set it in the header\'s "rules"'])


class UnknownKey(BadValue):
    """A key that is not declared. `meant` is the key of which it looks like a misspelling, if any."""

    def __init__(self, key: Key, help: Iterable[str], meant: Key | None = None) -> None:
        super().__init__(key, "is not known here", help)
        self.meant = meant


OnFault = Callable[[BadValue], None]
"""Receives each fault as it is found, and may raise to stop the search."""


def refuse(fault: BadValue) -> None:
    """An `OnFault` that stops at the first fault."""
    raise fault


def at_key(key: Key, refusal: Refusal, name: str | None = None) -> BadValue:
    """A refusal that has a code and a message of its own, as a fault of the value at `key`."""
    fault = BadValue(key, "", refusal.help, name=name)
    fault.code, fault.message, fault.data = refusal.code, refusal.message, refusal.data
    return fault


def too_large(what: str, **data: Any) -> Refusal:
    message = f"{what} is past the limit of {LARGEST_NUMBER:,}"
    return Refusal("too-large", message, help=["check the number for a slip"], limit=LARGEST_NUMBER, **data)


@cache
def fields_of(struct: type) -> dict[str, types.Field]:
    info = type_info(struct)
    assert isinstance(info, types.StructType)
    return {field.encode_name: field for field in info.fields}


@cache
def _field_names(struct: Any) -> Names:
    return Names("field", struct.__struct_encode_fields__)


def whole_number(value: object) -> int | None:
    """The whole number that `2`, `2.0` or `"2"` stands for."""
    if isinstance(value, str) and (match := _WHOLE.fullmatch(plain(value))):
        value = float(match[1])
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if abs(value) > LARGEST_NUMBER:
        raise too_large("a number")
    return int(value) if value % 1 == 0 else None


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return shortened(msgspec.json.encode(value).decode())


class Coercer:
    """Reports each fault that it meets, puts `INVALID` in place of that value, and goes on."""

    def __init__(self, report: OnFault) -> None:
        self.report = report
        self.spellings: dict[Key, str] = {}
        """How the last name of a key was typed, if that is not how it is declared."""

    def coerce(self, value: Any, expected: types.Type, key: Key) -> Any:
        """The value as plain data. If nothing was reported, `msgspec.convert` accepts it."""
        if value is INVALID:
            return value
        match expected:
            case types.AnyType():
                return value
            case types.UnionType():
                return self._union(value, expected, key)
            case types.IntType():
                return self._integer(value, expected, key)
            case types.StrType() if isinstance(value, str):
                return value
            case types.BoolType() if isinstance(value, bool):
                return value
            case types.LiteralType() if isinstance(value, str) and fold(value) in expected.values:
                return fold(value)
            case types.ListType() | types.VarTupleType() if isinstance(value, list):
                items = enumerate(value, 1)
                return [self.coerce(item, expected.item_type, (*key, str(number))) for number, item in items]
            case types.DictType() if isinstance(value, dict):
                if isinstance(expected.value_type, types.AnyType):
                    return value
                entries = self.without_repeats(value, key).items()
                return {name: self.coerce(item, expected.value_type, (*key, name)) for name, item in entries}
            case types.StructType() if isinstance(value, dict):
                return self._struct(value, expected.cls, key)
        return self._wrong_type(value, expected, key)

    def reject(self, fault: BadValue) -> Any:
        self.report(fault)
        return INVALID

    def without_repeats(self, table: dict[str, Any], key: Key, names: Names | None = None) -> dict[str, Any]:
        """The table with only the first spelling of each key."""
        repeated = set()
        for first, second in repeats(table, names):
            self.report(at_key(key, repeated_key(first, second), name=second))
            repeated.add(second)
        return {name: value for name, value in table.items() if name not in repeated} if repeated else table

    def by_field(self, table: dict[str, Any], struct: type, key: Key) -> Iterator[tuple[str, Any]]:
        """Each value that is not null, under the name of its field. An unknown key gives `INVALID`.

        A misspelt key is taken for the nearest field that is not given. Its value is then checked too, and
        that field is not reported as missing.
        """
        names = _field_names(struct)
        unused = None
        for typed, value in self.without_repeats(table, key).items():
            name = next(iter(names.matches(typed)), None)
            if name is None:
                if unused is None:
                    unused = set(names).difference(*map(names.matches, table))
                name = nearest(typed, unused, _VERY_ALIKE if "custom" in names else _ALIKE)
                unused.discard(name or "")
                known = [*names, "void"] if issubclass(struct, Line) else names
                self.report(
                    UnknownKey(
                        (*key, typed),
                        unknown_key_help(
                            typed, known, is_a_rule="custom" in names and not issubclass(struct, LineObject)
                        ),
                        (*key, name) if name else None,
                    )
                )
            if name is None:
                yield typed, INVALID
            elif value is not None:
                if name != typed:
                    self.spellings[*key, name] = typed
                yield name, value

    def _struct(self, table: dict[str, Any], struct: type, key: Key) -> dict[str, Any]:
        fields = fields_of(struct)
        coerced = {
            name: value if value is INVALID else self.coerce(value, fields[name].type, (*key, name))
            for name, value in self.by_field(table, struct, key)
        }
        for name, field in fields.items():
            if field.required and name not in coerced:
                coerced[name] = self.reject(MissingKey((*key, name), _kind(field.type)))
        return coerced

    def _union(self, value: Any, expected: types.UnionType, key: Key) -> Any:
        if value is None and expected.includes_none:
            return None
        options = _options(expected)
        if {*map(type, options)} == {types.IntType, types.StrType}:  # a number, or a formula
            is_text = isinstance(value, str) and not _WHOLE.fullmatch(plain(value))
            options = [option for option in options if isinstance(option, types.StrType) == is_text]
        for option in options:
            if len(options) == 1 or isinstance(value, _python_type(option)):
                return self.coerce(value, option, key)
        return self._wrong_type(value, expected, key)

    def _integer(self, value: Any, expected: types.IntType, key: Key) -> Any:
        try:
            number = whole_number(value)
        except Refusal:
            dotted = ".".join(key)
            return self.reject(at_key(key, too_large(quoted(dotted), key=dotted)))
        if number is None:
            return self._wrong_type(value, expected, key)
        assert expected.ge is not None
        assert expected.le is not None
        if expected.ge <= number <= expected.le:
            return number
        return self.reject(BadValue(key, f"must be from {expected.ge:,} to {expected.le:,}, not {number:,}"))

    def _wrong_type(self, value: Any, expected: types.Type, key: Key) -> Any:
        return self.reject(BadValue(key, f"must be {_kind(expected)}, not {shown(value)}"))


def _options(union: types.UnionType) -> list[types.Type]:
    return [option for option in union.types if not isinstance(option, types.NoneType)]


def _python_type(option: types.Type) -> type:
    if isinstance(option, types.DictType | types.StructType):
        return dict
    return list if isinstance(option, types.ListType) else str


def _kind(expected: types.Type) -> str:
    """A type in words."""
    match expected:
        case types.IntType():
            return "a whole number"
        case types.StrType():
            return "text in double quotes"
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return listed((f'"{value}"' for value in expected.values), "or")
        case types.ListType() | types.VarTupleType():
            return "a list in [ ]"
        case types.UnionType():
            return listed(map(_kind, _options(expected)), "or")
    return "an object in { }"


def unknown_key_help(typed: str, known: Iterable[str], is_a_rule: bool) -> list[str]:
    """A key of the rules that is no slip of the pen is most likely a new rule."""
    if not is_a_rule:
        return suggest(typed, known)
    near = nearest(typed, known, _VERY_ALIKE)
    return [f"did you mean {quoted(near)}?" if near else POINTER_TO_CUSTOM.format(shortened(fold(typed)))]
