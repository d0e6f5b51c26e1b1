"""Every fault in the changes of a rules file, each with its line."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.bad_values import BadReference, BadValue, RepeatedKey, UnknownKey
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.declarations import declaration_at, declaration_of, declarations_along
from thorganby_cli.rulesets.merger import Merger, respelt
from thorganby_cli.rulesets.merging import Changes, as_data, value_at
from thorganby_cli.rulesets.toml_text import Lines

MOST_FAULTS = 200
_UNDER_A_HEADING = "if you mean the key of that name at the top level, move it above the first [heading]"
_INHERITED = "that comes from the edition: copy all of {} from `thorganby rules export`, and edit it here"


class KeyLines(Struct):
    """Where a file sets each key, however it spells it."""

    lines: Lines
    spellings: dict[Key, str]

    def line_of(self, key: Key, name: str | None = None) -> int:
        """The line of the key, or of the entry `name` in it; else that of a table round it, or else 0."""
        typed = respelt(key, self.spellings)
        if name is not None:
            typed += (name if (*typed, name) in self.lines else self.spellings.get((*key, name), name),)
        paths = (typed[:length] for length in range(len(typed), 0, -1))
        return next((self.lines[path] for path in paths if path in self.lines), 0)


class _TooManyFaults(Exception):
    pass


class FileCheck:
    """A file's changes, merged into its edition. `rules` is None if there are `faults`."""

    def __init__(self, game: AnyGameRules, base: Any, changes: Changes, lines: Lines) -> None:
        self.faults: list[tuple[int, Refusal]] = []
        """In order of line. The line is 0 for a value that the file does not touch."""
        self._rules_type = game.rules_type
        self._edition = as_data(base)
        self._merger = Merger(game, base, self._add)
        self.key_lines = KeyLines(lines, self._merger.spellings)
        self._misspelt: set[Key] = set()
        """The keys that unknown ones were taken for."""
        self._misplaced: set[Key] = set()
        """Top-level keys that stand under a [heading]."""
        self._merged = False
        with suppress(_TooManyFaults):
            self._merger.merge(changes)
            self._merged = True
            self._merger.check()
        self.faults.sort(key=lambda fault: fault[0])
        self.rules = None if self.faults else self._merger.rules()

    def _add(self, fault: BadValue) -> None:
        if self._follows_from_another(fault):
            return
        line = self.key_lines.line_of(fault.key, fault.name)
        if isinstance(fault, RepeatedKey):  # a record calls this `bad-json`
            repeated, key = fault.refusal(), ".".join((*fault.key, fault.second))
            refusal = Refusal("bad-rules", repeated.message, help=repeated.help, key=key)
        else:
            refusal = fault.refusal()
            if not self._merged:
                self._explain_toml(fault, refusal)
            elif whole := self._inherited(fault):
                refusal.remedies = [_INHERITED.format(quoted(".".join(whole)))]
                line = self._line_of_deletion(fault) or line
        if isinstance(fault, UnknownKey) and fault.meant:
            self._misspelt.add(fault.meant)
        self.faults.append((line, refusal))
        if len(self.faults) == MOST_FAULTS:
            raise _TooManyFaults

    def _follows_from_another(self, fault: BadValue) -> bool:
        """A misspelt key may not be the one that it was taken for, so its value need not suit that one."""
        return fault.key in self._misplaced or (fault.key in self._misspelt and fault.name is None)

    def _explain_toml(self, fault: BadValue, refusal: Refusal) -> None:
        """Add help for two common misreadings of TOML."""
        outer, name = fault.key[:-1], fault.key[-1]
        table = declaration_at(self._rules_type, outer) if outer else None
        if table and name not in table.fields and name in declaration_of(self._rules_type).fields:
            refusal.remedies.append(_UNDER_A_HEADING)
            self._misplaced.add(fault.key)
        elif isinstance(fault, UnknownKey) and "." in name:
            refusal.remedies = ["write a dotted key without quotes round it"]

    def _inherited(self, fault: BadValue) -> Key | None:
        """If the value at fault is the edition's, the key to set in order to replace it."""
        along = declarations_along(self._rules_type, fault.key)
        whole = next((fault.key[:n] for n, each in enumerate(along, 1) if not each.is_table), fault.key)
        in_file = respelt(whole, self.key_lines.spellings) in self.key_lines.lines
        return None if in_file or value_at(self._edition, whole) is None else whole

    def _line_of_deletion(self, fault: BadValue) -> int:
        """The line that deletes what the faulty value refers to, or 0."""
        name = fold(fault.name or "") if isinstance(fault, BadReference) else None
        return next((self.key_lines.line_of(key) for key in self._merger.deleted if fold(key[-1]) == name), 0)
