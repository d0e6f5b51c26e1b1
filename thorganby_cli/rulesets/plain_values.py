"""Values as people write them in a cell or after `--set`: `2 logs, 1 grain`, `forest, field`, `yes`.

The key's declaration says how the text is read, so words need no quotes. TOML's brackets and quotes work too.
Text that does not suit its key is returned as it is, for the merge to refuse.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import tomli
from msgspec import inspect as types

from thorganby_cli.engine.bad_values import BadValue
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.engine.ruleset import RefersTo
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.declarations import Declaration

NOTHING = "nothing"
NamesOf = Callable[[RefersTo], Names | None]

_EMPTY = ("", NOTHING, "none", "-")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[^\W_]++|.', re.DOTALL)
_SEPARATORS = (",", ";", "+", "&", "\n", "and", "or")
_COUNT_FIRST = re.compile(r"(-?[0-9][0-9.]*+)(?:\s*+(?:[*\u00d7]|x\s))?\s*+(.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(.+)(?:[:=*\u00d7]|\sx?)\s?(-?[0-9][0-9.]*+)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,15})?E\+[0-9]{2}", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]++,0++")


def read_value(text: str, declared: Declaration | None, key: Key, names_of: NamesOf) -> Any:
    """The value as plain data. Raise `BadValue` if the text is broken or can be read in two ways."""
    text = text.strip()
    if declared is None:
        return text
    options = declared.type.types if isinstance(declared.type, types.UnionType) else (declared.type,)
    kinds, word = {type(option) for option in options}, fold(text)
    if declared.default is None and word == "false":
        return False  # false unsets the key
    if declared.each and types.ListType in kinds and not text.startswith("{"):
        items = split(text[1:-1]) if _is_within(text, "[]") else _parts(text, _SEPARATORS)
        return [read_value(item, declared.each, key, names_of) for item in items]
    if (declared.each or declared.fields) and _is_within(text, "{}"):
        pairs = [_pair(part, key) for part in split(text[1:-1])]
        values = [(n, read_value(value, declared.part(n), (*key, n), names_of)) for n, value in pairs]
        return _table(values, key)
    if any(fold(unquoted(text)) in getattr(option, "values", ()) for option in options):
        return unquoted(text)
    if declared.each and not declared.is_table and isinstance(declared.ids, RefersTo):
        return _amounts(text, key, names_of(declared.ids))
    if types.BoolType in kinds or declared.is_table:  # `false` deletes an entry
        return _TRUTH.get(word, text)
    if types.IntType in kinds:
        return _number(plain(text), key)
    return unquoted(text)


def split(text: str, separators: tuple[str, ...] = (",",)) -> list[str]:
    """The parts between the separators that are outside all brackets and double quotes."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        before, after = text[token.start() - 1 : token.start()], text[token.end() : token.end() + 1]
        if (
            not depth
            and token[0].lower() in separators
            and (not token[0].isalpha() or before == after == " ")
        ):
            parts.append(text[start : token.start()])
            start = token.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def unquoted(text: str) -> str:
    """The text without its quotes, if it is a string of TOML."""
    if _is_within(text, '""') or _is_within(text, "''"):
        with suppress(tomli.TOMLDecodeError):
            return str(tomli.loads(f"text = {text}")["text"])
    return text


def _is_within(text: str, ends: str) -> bool:
    return len(text) > 1 and text[0] + text[-1] == ends


def _parts(text: str, separators: tuple[str, ...]) -> list[str]:
    return [] if fold(text) in _EMPTY else split(text, separators)


def _pair(text: str, key: Key) -> tuple[str, str]:
    parts = split(text, ("=", ":"))
    if len(parts) != 2:
        raise BadValue(key, f"holds {quoted(text)}, which is not key = value")
    return unquoted(parts[0]), parts[1]


def _table(pairs: list[tuple[str, Any]], key: Key) -> dict[str, Any]:
    table = {}
    for name, value in pairs:
        if name in table:
            raise BadValue(key, f"holds {quoted(name)} twice", ["keep the one that is right"])
        table[name] = value
    return table


def _number(text: str, key: Key) -> str | float:
    if _EXPONENT.fullmatch(text):
        return float(text.replace(",", "."))
    if _THOUSANDS.fullmatch(text):
        problem = f"is {quoted(text)}, which may have decimals or thousands"
        raise BadValue(key, problem, ["write the whole number with no point or comma"])
    return text.partition(",")[0] if _DECIMAL_COMMA.fullmatch(text) else text


def _amounts(text: str, key: Key, names: Names | None) -> dict[str, Any]:
    pairs = []
    for part in _parts(text, _SEPARATORS[:-1]):  # "or" would offer a choice
        part, count = " ".join(plain(part).split()), "1"
        if names and names.matches(part):
            name = part
        elif not any(map(str.isalpha, part)):
            raise BadValue(
                key, f"holds {quoted(part)}, with no name", ["write amounts as in: 2 logs, 1 grain"]
            )
        elif found := _COUNT_FIRST.fullmatch(part):
            count, name = found.groups()
        elif found := _COUNT_LAST.fullmatch(part):
            name, count = found[1].rstrip(" :=*\u00d7"), found[2]
        else:
            name = part
        pairs.append((_singular_or_plural(unquoted(name), names), _number(count, key)))
    return _table(pairs, key)


def _singular_or_plural(name: str, names: Names | None) -> str:
    """The form of the name that the rules know: `1 log` names logs, and `2 bakeries` the bakery."""
    forms = (name, f"{name}s", re.sub("(?i)s$", "", name), re.sub("(?i)ies$", "y", name))
    return next((form for form in forms if names and names.matches(form)), name)
