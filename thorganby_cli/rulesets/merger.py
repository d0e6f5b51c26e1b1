"""Applying changes to a rule set, and finding every fault in the result."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as types

from thorganby_cli.engine.coercion import INVALID, BadValue, Coercer, FixedKey, MissingKey, OnFault, shown
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names, did_you_mean, fold, suggest
from thorganby_cli.engine.ruleset import AUTHORSHIP, Defines, RefersTo, RuleValues, entry_names
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.rulesets.authorship import authorship_without
from thorganby_cli.rulesets.declarations import Declaration, declaration_of, declarations_along, value_at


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


class Merger:
    """Applies changes to rules. Call `merge`, then `check`, then `rules` if neither reported a fault."""

    def __init__(self, game: AnyGameRules, base: Any, report: OnFault) -> None:
        self.changed: list[Key] = []
        """The keys that were set or deleted."""
        self.deleted: list[Key] = []
        self._left_out: list[tuple[Key, str]] = []
        """The keys that new entries lack, each with the key that must then be 0."""
        self._game = game
        self._base = base
        self._root = declaration_of(game.rules_type)
        self._values: dict[str, Any] = msgspec.to_builtins(base)
        self._on_fault, self._has_fault = report, False
        self._coercer = Coercer(self._report_with_help)
        self.spellings = self._coercer.spellings

    def merge(self, changes: dict[str, Any], *, in_play: bool = False) -> None:
        """Apply the changes, and check each value against its own type and range."""
        self._merge_table(self._values, changes, self._root, ())
        if in_play:
            self._check_in_play()
        for name in dict.fromkeys(key[0] for key in self.changed):
            self._values[name] = self._coercer.coerce(
                self._values[name], self._root.fields[name].type, (name,)
            )

    def check(self) -> None:
        """Check the values against each other, and rewrite each reference as an id."""
        references = References(self._values, self._coercer)
        self._values = references.resolved(self._root)
        self.changed = [respelt(key, references.ids) for key in self.changed]
        values = RuleValues(self._values)
        for key, other in self._left_out:
            if any(value for _, value in values.each(*key[:-1], other)):
                help = [f"it can be left out only with {other} = 0; for none, write {key[-1]} = {{}}"]
                self._report(BadValue(key, "is missing", help))
        for fault in self._game.check_rules(values):
            self._report(fault)
        # Formulas name the other values, which must be sound.
        if self._values["custom"] and not self._has_fault:
            for fault in self._game.check_custom_rules(msgspec.convert(self._values, self._game.rules_type)):
                self._report(fault)

    def _report(self, fault: BadValue) -> None:
        self._has_fault = True
        self._on_fault(fault)

    def rules(self) -> Any:
        rules = msgspec.convert(self._values, self._game.rules_type)
        if self._base.authorship and not any(key[0] == AUTHORSHIP for key in self.changed):
            # A value that has changed is no longer its author's.
            changed = [key for key in self.changed if value_at(rules, key) != value_at(self._base, key)]
            rules.authorship = authorship_without(rules, changed)
        return rules

    def _merge_table(
        self, values: dict[str, Any], changes: dict[str, Any], table: Declaration, key: Key
    ) -> None:
        if table.each:
            named = self._by_id(values, changes, table.each, key)
        else:
            named = list(self._coercer.by_field(changes, table.annotation, key))
        for name, change in named:
            here = (*key, name)
            if (declared := table.part(name)) is None:
                continue  # an unknown key, which has been reported
            if change is False and table.about.deletable:
                self._delete(values, here)
            elif change is False and declared.default is None:  # TOML has no null to unset a key with
                values[name] = None
                self.changed.append(here)
            elif declared.is_table:
                self._merge_inner_table(values, change, declared, here, is_entry=bool(table.each))
            else:
                if isinstance(change, dict) and name in values and isinstance(declared.type, types.ListType):
                    help = (
                        "a list is replaced whole: copy it from `thorganby rules export`, and edit the copy"
                    )
                    change = self._coercer.reject(
                        BadValue(here, "must be a list in [ ], not an object", [help])
                    )
                elif isinstance(change, str) and declared.is_list_of_names:
                    change = [change]
                values[name] = change
                self.changed.append(here)

    def _merge_inner_table(
        self, values: dict[str, Any], change: Any, table: Declaration, key: Key, is_entry: bool
    ) -> None:
        name = key[-1]
        is_new = values.get(name) is None
        if not isinstance(change, dict):
            keys = table.fields or values.get(name)
            help = [f"its keys are {listed(keys, most=12)}"] if keys else []
            self._report(BadValue(key, f"must be a table of keys, not {shown(change)}", help))
            if is_new or not is_entry:  # an entry stays, since other keys may use its display name
                values[name] = INVALID
            return
        if is_new:
            values[name] = {}
        before = len(self.changed)
        self._merge_table(values[name], change, table, key)
        if not is_new:
            return
        if len(self.changed) == before:
            self.changed.append(key)
        for field, declared in table.fields.items():
            if (other := declared.about.needed_unless_zero) and field not in values[name]:
                self._left_out.append(((*key, field), other))

    def _by_id(
        self, values: dict[str, Any], changes: dict[str, Any], entry: Declaration, key: Key
    ) -> list[tuple[str, Any]]:
        """Each change that is not null, under the id of the entry that it changes or adds."""
        names = entry_names("entry", values) if entry.fields else Names("entry", values)
        found = []
        for typed, change in self._coercer.without_repeats(changes, key, names).items():
            if change is None:
                continue
            id_ = referred_id(names, typed, key, self._report) if names.matches(typed) else typed.strip()
            if id_ is not INVALID:
                self.spellings[*key, id_] = typed
                found.append((id_, change))
        return found

    def _delete(self, values: dict[str, Any], key: Key) -> None:
        if values.pop(key[-1], None) is None:
            self._report(BadValue(key, "cannot be deleted: there is none", suggest(key[-1], values)))
        else:
            self.changed.append(key)
            self.deleted.append(key)

    def _check_in_play(self) -> None:
        for key in self.changed:
            if any(declared.about.fixed for declared in declarations_along(self._game.rules_type, key)):
                self._report(FixedKey(key))
            elif key in self.deleted and not self._root.fields[key[0]].about.deletable_in_play:
                self._report(BadValue(key, "cannot be deleted during a game"))

    def _report_with_help(self, fault: BadValue) -> None:
        """Report the fault. A new entry that lacks a key is most often an old one with a misspelt id."""
        if isinstance(fault, MissingKey) and len(fault.key) == 3:
            table, id_ = getattr(self._base, fault.key[0]), fault.key[1]
            if isinstance(table, dict):
                fault.remedies = [
                    f"{quoted(id_)} is new, so it needs every required key",
                    *did_you_mean(id_, table),
                ]
        self._report(fault)


def respelt(key: Key, names: dict[Key, str]) -> Key:
    """The key with each name replaced by the one that `names` has for the path up to it."""
    return tuple(names.get(key[:length], name) for length, name in enumerate(key, 1))
