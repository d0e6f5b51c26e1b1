"""Checking the ids that a rule set defines, and the references to them."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec

from thorganby_cli.engine.bad_values import INVALID, BadValue, OnFault
from thorganby_cli.engine.coercion import Coercer
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.ruleset import Defines, RefersTo, RuleValues
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.declarations import Declaration


def referred_id(names: Names, typed: str, key: Key, report: OnFault) -> Any:
    """The id for a name at `key`, or `INVALID`."""
    try:
        return names[typed]
    except Refusal as refusal:
        known = list(names)
        help = refusal.help or ([] if known else ["the rules define none yet: add it, or take this out"])
        fault = BadValue(key, f"is wrong: {refusal.message}", help, name=typed)
        fault.data.update(name=typed, known=known)
    report(fault)
    return INVALID


class References:
    """Checks the ids in a rule set that is still plain data, and resolves the references to them."""

    def __init__(self, values: dict[str, Any], coercer: Coercer) -> None:
        self.ids: dict[Key, str] = {}
        """The id of each entry of a table that is keyed by references."""
        self._values = values
        self._coercer = coercer
        self._report = coercer.report
        self._names = cache(RuleValues(values).names)

    def resolved(self, root: Declaration) -> dict[str, Any]:
        """A copy of the values with every default filled in, and every reference as an id or `INVALID`."""
        self._check_ids(self._values, root, ())
        return dict(self._resolved(self._values, root, ()))

    def _check_ids(self, value: Any, declared: Declaration, key: Key) -> None:
        """Check each list of ids, and the ids of each table's entries."""
        if isinstance(value, list) and declared.each and isinstance(declared.each.ids, Defines):
            self._check_new_ids([id_ for id_ in value if id_ is not INVALID], key)
        elif isinstance(value, dict) and declared.is_table:
            if isinstance(declared.ids, Defines):
                self._check_new_ids(value, key)
            elif declared.ids:
                for typed in self._coercer.without_repeats(value, key, self._names(declared.ids)):
                    self.ids[*key, typed] = self._id(declared.ids, typed, (*key, typed))
            for name, inner in value.items():
                if (part := declared.part(name)) and (part.each or part.fields):
                    self._check_ids(inner, part, (*key, name))

    def _check_new_ids(self, ids: Iterable[str], key: Key) -> None:
        seen: set[str] = set()
        for id_ in ids:
            if not fold(id_) or ":" in fold(id_):
                problem = f'cannot hold {quoted(id_)}: an id is not empty and has no ":"'
                self._report(BadValue(key, problem, name=id_))
            elif fold(id_) in seen:
                self._report(BadValue(key, f"holds {quoted(id_)} twice"))
            seen.add(fold(id_))

    def _resolved(self, value: Any, declared: Declaration, key: Key) -> Any:
        if isinstance(value, dict):
            if declared.each is None:
                return self._fields(value, declared, key)
            if declared.is_table:
                return self._entries(value, declared.each, key)
            return self._amounts(value, declared.ids, key) if isinstance(declared.ids, RefersTo) else value
        if isinstance(value, list) and declared.each:
            # A fault names the item's number only if the item has keys of its own.
            return [
                self._resolved(item, declared.each, (*key, str(number)) if isinstance(item, dict) else key)
                for number, item in enumerate(value, 1)
            ]
        if isinstance(value, str) and isinstance(declared.ids, RefersTo) and not declared.each:
            return self._id(declared.ids, value, key)
        return value

    def _fields(self, table: dict[str, Any], declared: Declaration, key: Key) -> dict[str, Any]:
        resolved = dict(table)
        for name, field in declared.fields.items():
            value = table[name] if name in table else msgspec.to_builtins(field.default)
            resolved[name] = self._resolved(value, field, (*key, name))
        return resolved

    def _entries(self, table: dict[str, Any], each: Declaration, key: Key) -> dict[str, Any]:
        resolved = {}
        for typed, entry in table.items():
            entry = self._resolved(entry, each, (*key, typed))
            id_ = self.ids.get((*key, typed), typed)
            if id_ is INVALID:
                del self.ids[*key, typed]
                resolved[typed] = INVALID
            else:
                resolved[self._note_spelling(id_, typed, key)] = entry
        return resolved

    def _amounts(self, amounts: dict[str, Any], reference: RefersTo, key: Key) -> dict[str, Any]:
        """The amounts by id, without those of 0."""
        resolved = {}
        for typed, count in self._coercer.without_repeats(amounts, key, self._names(reference)).items():
            if not count:
                continue
            if (id_ := self._id(reference, typed, key)) is INVALID:
                resolved[typed] = INVALID
            else:
                resolved[self._note_spelling(id_, typed, key)] = count
        return resolved

    def _id(self, reference: RefersTo, typed: str, key: Key) -> Any:
        names = self._names(reference)
        return typed if names is None else referred_id(names, typed, key, self._report)

    def _note_spelling(self, id_: str, typed: str, key: Key) -> str:
        """Note how the id was typed, and return it."""
        if id_ != typed:
            spellings = self._coercer.spellings
            spellings[*key, id_] = spellings.get((*key, typed), typed)
        return id_
