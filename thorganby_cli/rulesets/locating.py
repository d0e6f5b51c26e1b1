"""Finding a key among changes as they were typed, in whatever spelling, and so its line."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.names import fold
from thorganby_cli.rulesets.merging import Changes
from thorganby_cli.rulesets.toml_text import Lines


def line_of(key: Key, changes: Changes, edition: Changes, lines: Lines) -> int:
    """The line that sets the key, or else the nearest table round it."""
    return lines.get(as_typed(key, changes, edition), 0)


def part_at(values: Any, key: Key) -> Any:
    for name in key:
        if isinstance(values, list):
            values = {str(number): item for number, item in enumerate(values, 1)}
        values = values.get(name) if isinstance(values, dict) else None
    return values


def key_from(dotted: str, values: Any) -> Key:
    """A refusal's key. A name in it may itself hold a dot."""
    names = {fold(name): name for name in values} if isinstance(values, dict) else {}
    for name in names.values():
        if "." in name and (dotted + ".").startswith(name.strip() + "."):
            first = name.strip()
            break
    else:
        first = dotted.partition(".")[0]
    if first == dotted:
        return (first,)
    rest, inner = dotted[len(first) + 1 :], part_at(values, (names.get(fold(first), first),))
    return (first, *(rest.split(".") if inner is None else key_from(rest, inner)))


def as_typed(key: Key, changes: Changes, edition: Changes) -> Key:
    """As much of the key as the changes have, in their spelling."""
    typed: Key = ()
    for length, name in enumerate(key, 1):
        holder, shown = part_at(changes, typed), part_at(edition, (*key[:length], "name"))
        if part_at(holder, (name,)) is None:
            spellings = (fold(name), fold(shown) if isinstance(shown, str) else None)
            alike = [each for each in holder if fold(each) in spellings] if isinstance(holder, dict) else []
            if not alike:
                break
            name = alike[0]
        typed += (name,)
    return typed


def tables_in(values: Any, key: Key) -> Iterator[tuple[Key, Changes]]:
    if isinstance(values, dict):
        yield key, values
        for name, value in values.items():
            yield from tables_in(value, (*key, name))
    elif isinstance(values, list):
        for number, item in enumerate(values, 1):
            yield from tables_in(item, (*key, str(number)))
