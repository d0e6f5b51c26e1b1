"""Every fault in the changes of a rules file, each with its line."""

from contextlib import suppress
from typing import Any

from thorganby_cli.engine.bad_values import BadValue, MissingKey, UnknownKey
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import did_you_mean, fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.declarations import declaration_at, declaration_of, declarations_along, value_at
from thorganby_cli.rulesets.merger import Merger, respelt
from thorganby_cli.rulesets.merging import Changes, as_data
from thorganby_cli.rulesets.places import KeyLines, RowPlace
from thorganby_cli.rulesets.toml_text import LineNumbers

MOST_FAULTS = 200
_UNDER_A_HEADING = "if you mean the key of that name at the top level, move it above the first [heading]"
_ABOUT_THE_FILE = ("game", "edition", "extends", "author", "whole_sheets")
_INHERITED = "the file does not set that: copy all of {} from `thorganby rules export`, and edit it here"


class _TooManyFaults(Exception):
    pass


class FileCheck:
    """A file's changes, merged into the rules that it builds on."""

    def __init__(
        self,
        game: AnyGameRules,
        base: Any,
        changes: Changes,
        lines: LineNumbers,
        rows: dict[Key, RowPlace] | None = None,
    ) -> None:
        self.faults: list[tuple[int, Refusal]] = []
        """The faults with their lines, in order. The line is 0 for a value that the file does not touch."""
        self._rules_type = game.rules_type
        self._base = as_data(base)
        self._merger = Merger(game, base, self._add)
        self.key_lines = KeyLines(lines, self._merger.spellings, rows or {})
        self._misspelt: set[Key] = set()
        """The declared keys that unknown keys seem to be misspellings of."""
        self._misplaced: set[Key] = set()
        """Top-level keys that stand under a [heading]."""
        self._merged = False
        with suppress(_TooManyFaults):
            self._merger.merge(changes)
            self._merged = True
            self._merger.check()
        self.faults.sort(key=lambda fault: fault[0])
        self.keys = self._merger.changed
        """The keys that the file sets or deletes, by id."""

    def rules(self) -> Any:
        """The merged rules. Call this only if there are no `faults`, and no change was `INVALID`."""
        return self._merger.rules()

    def _add(self, fault: BadValue) -> None:
        if self._follows_from_another(fault):
            return
        key, name = fault.key, fault.name
        if fault.code == "bad-json":  # a repeated key, under the code that it has in a record
            fault.code, fault.data = "bad-rules", {"key": ".".join((*key, name or ""))}
        elif isinstance(fault, MissingKey) and self.key_lines.path_to(key)[:2] in self.key_lines.rows:
            fault = MissingKey(key, help=fault.help)  # its advice on TOML's types does not suit a spreadsheet
        elif not self._merged:
            self._explain_toml(fault)
        elif whole := self._inherited(fault):
            fault.remedies = [_INHERITED.format(quoted(".".join(whole)))]
            if deletion := self._deletion(fault):
                key, name = deletion, None
        if isinstance(fault, UnknownKey) and fault.meant:
            self._misspelt.add(fault.meant)
        self.faults.append((self.key_lines.place(fault, key, name), fault))
        if len(self.faults) == MOST_FAULTS:
            raise _TooManyFaults

    def _follows_from_another(self, fault: BadValue) -> bool:
        """Whether the fault is in the value of a key that was already reported as misplaced or misspelt."""
        return fault.key in self._misplaced or (fault.key in self._misspelt and fault.name is None)

    def _explain_toml(self, fault: BadValue) -> None:
        """Add help for two common misreadings of TOML."""
        outer, name = fault.key[:-1], fault.key[-1]
        table = declaration_at(self._rules_type, outer) if outer else None
        top_level = (*_ABOUT_THE_FILE, *declaration_of(self._rules_type).fields)
        if table and name not in table.fields and name in top_level:
            fault.remedies.append(_UNDER_A_HEADING)
            self._misplaced.add(fault.key)
        elif isinstance(fault, UnknownKey) and "." in name:
            fault.remedies = ["write a dotted key without quotes round it"]
        elif isinstance(fault, UnknownKey) and not outer:
            fault.remedies = [*did_you_mean(name, top_level)] or fault.remedies

    def _inherited(self, fault: BadValue) -> Key | None:
        """If the value at fault is inherited, the key that the file must set to replace it."""
        along = declarations_along(self._rules_type, fault.key)
        whole = next((fault.key[:n] for n, each in enumerate(along, 1) if not each.is_table), fault.key)
        in_file = respelt(whole, self.key_lines.spellings) in self.key_lines.lines
        return None if in_file or value_at(self._base, whole) is None else whole

    def _deletion(self, fault: BadValue) -> Key | None:
        """The key that deletes what the faulty value refers to."""
        name = fault.name and fold(fault.name)
        return next((key for key in self._merger.deleted if fold(key[-1]) == name), None)
