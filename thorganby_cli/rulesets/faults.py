"""Every fault in a set of changes.

Merging and each game's own check stop at the first fault. So it is noted, mended in a copy with some
stand-in, and they are asked again. What goes wrong only because of a stand-in is not noted.
"""

from copy import deepcopy
from difflib import get_close_matches
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import inspect as types

from thorganby_cli.engine.coercion import fields_of
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.locating import as_typed, key_from, line_of, part_at, tables_in
from thorganby_cli.rulesets.merging import Changes, fitted
from thorganby_cli.rulesets.stand_ins import shape_at, stand_in
from thorganby_cli.rulesets.toml_text import Lines

MOST_FAULTS = 100
_UNDER_A_HEADING = "if you mean the key of that name at the top level, move it above the first [heading]"
_INHERITED = "that comes from the edition: copy all of {} from `thorganby rules export`, and edit it here"


def faults_in(game: AnyGameRules, base: Any, changes: Changes, lines: Lines) -> list[tuple[int, Refusal]]:
    """Each fault with its line, or with 0 if it lies in a value that the changes leave as it was."""
    search = _Search(game, base, changes, lines)
    if values := search.well_formed():
        search.check(values)
    return sorted(search.found, key=lambda fault: fault[0])


class _Search:
    def __init__(self, game: AnyGameRules, base: Any, changes: Changes, lines: Lines) -> None:
        self.found: list[tuple[int, Refusal]] = []
        self._game = game
        self._base = base
        self._edition = msgspec.to_builtins(base)
        self._changes = deepcopy(changes)
        self._lines = dict(lines)
        self._mended: set[Key] = set()
        self._lost: set[str] = set()
        """The names of things that were taken out, to which other keys may rightly refer."""

    def well_formed(self) -> Changes | None:
        """The merged values, once each has the right type. None if the search cannot get that far."""
        for _ in range(MOST_FAULTS):
            try:
                rules = fitted(self._game, self._base, self._changes)[0]
            except Refusal as refusal:
                if not self._mend_form(refusal):
                    break
            else:
                return dict(msgspec.to_builtins(rules))
        return None

    def check(self, values: Changes) -> None:
        for _ in range(MOST_FAULTS):
            try:
                return self._game.check_rules(msgspec.convert(values, self._game.rules_type))
            except Refusal as refusal:
                if not self._mend_sense(values, refusal):
                    break
        return None

    def _mend_form(self, refusal: Refusal) -> bool:
        if refusal.code == "bad-json":
            return self._drop_repeat(refusal, self._changes)
        key = key_from(refusal.data["key"], self._changes)
        typed = as_typed(key, self._changes, self._edition)
        if len(key) > 1 and key[-1] in self._edition and not self._is_field(key):
            refusal.remedies = [*refusal.help, _UNDER_A_HEADING]
            self._lost.add(fold(key[-1]))
        if "." in key[-1] and shape_at(self._game, key) is None:
            refusal.remedies = ["write a dotted key without quotes round it"]
        if key not in self._mended:
            self.found.append((self._lines.get(typed, 0), refusal))
        self._mended.add(key)
        given = len(typed) == len(key)
        typed = typed if given else (*typed, key[-1])
        holder = part_at(self._changes, typed[:-1])
        if len(typed) < len(key) or not isinstance(holder, dict | list):
            return False
        shape = shape_at(self._game, key)
        if isinstance(holder, list):
            holder[int(key[-1]) - 1] = stand_in(shape)
        elif shape is None:
            self._respell(key, typed)
        elif given and (holder[typed[-1]] is False or part_at(self._edition, key) is not None):
            self._lost |= _names_in(holder.pop(typed[-1], None))
            self._lost.add(fold(key[-1]))
        else:
            holder[typed[-1]] = stand_in(shape)
        return True

    def _is_field(self, key: Key) -> bool:
        """Whether the rules know the key by name, and do not just take it for a new entry."""
        in_struct = isinstance(shape_at(self._game, key[:-1]), types.StructType)
        return in_struct and shape_at(self._game, key) is not None

    def _respell(self, key: Key, typed: Key) -> None:
        """Take an unknown key for the one that it is nearest to, so that what it holds is checked too."""
        holder, shape = part_at(self._changes, typed[:-1]), shape_at(self._game, key[:-1])
        value = holder.pop(typed[-1], None)
        fields = fields_of(shape.cls)[1] if isinstance(shape, types.StructType) else {}
        for meant in get_close_matches(fold(key[-1])[:80], fields.keys() - set(map(_field, holder)), n=1):
            holder[meant] = value
            self._mended.add((*key[:-1], meant))
            for old, line in list(self._lines.items()):
                if old[: len(typed)] == typed:
                    self._lines[(*typed[:-1], meant, *old[len(typed) :])] = line

    def _drop_repeat(self, refusal: Refusal, values: Changes) -> bool:
        """Two spellings of one key. The refusal names them, but not their table."""
        first = refusal.data["key"]
        for key, table in tables_in(values, ()):
            for second in table if first in table else ():
                if second != first and refusal.message.endswith(f"{quoted(second)})"):
                    here = (*key, second)
                    again = Refusal("bad-rules", refusal.message, help=refusal.help, key=".".join(here))
                    self.found.append((line_of(here, self._changes, self._edition, self._lines), again))
                    del table[second]
                    return True
        self.found.append((0, refusal))
        return False

    def _mend_sense(self, values: Changes, refusal: Refusal) -> bool:
        if refusal.code == "bad-json":
            return self._drop_repeat(refusal, values)
        key, name = key_from(refusal.data["key"], values), refusal.data.get("name")
        if name is None:
            if not self._holds_a_stand_in(key):
                self._note(key, "", refusal)
            self._mended.add(key)
            return self._revert(values, key)
        if not (fold(name) in self._lost if name else self._holds_a_stand_in(key)):
            self._note(key, name, refusal)
        self._mended.add(key)
        holder, known = part_at(values, key), refusal.data["known"]
        if isinstance(holder, dict) and name in holder:
            del holder[name]
        elif isinstance(holder, list) and name in holder and known:
            holder[holder.index(name)] = known[0]
        elif name == key[-1] and holder is not None:
            del part_at(values, key[:-1])[name]
        else:
            return self._revert(values, key)
        return True

    def _holds_a_stand_in(self, key: Key) -> bool:
        return any(mended[: len(key)] == key or key[: len(mended)] == mended for mended in self._mended)

    def _note(self, key: Key, name: str, refusal: Refusal) -> None:
        typed = as_typed(key, self._changes, self._edition)
        line = self._lines.get((*typed, name)) or self._lines.get(typed, 0)
        if len(typed) < len(key) and part_at(self._edition, key) is not None:
            refusal.remedies = [_INHERITED.format(quoted(".".join(takewhile(_is_name, key))))]
            deleted = (at for at in self._lines if part_at(self._changes, at) is False)
            line = next((self._lines[at] for at in deleted if fold(at[-1]) == fold(name)), line)
        self.found.append((line, refusal))

    def _revert(self, values: Changes, key: Key) -> bool:
        """Give the key, or the least that holds it, the edition's value. Take out an entry that has none."""
        for at in (key[:length] for length in range(len(key), 0, -1)):
            holder, ours, theirs = part_at(values, at[:-1]), part_at(values, at), part_at(self._edition, at)
            if not isinstance(holder, dict) or ours is None or ours == theirs:
                continue
            if theirs is not None:
                self._lost |= _names_in(ours) if len(at) == 1 else set()
                holder[at[-1]] = deepcopy(theirs)
                return True
            if isinstance(shape_at(self._game, at[:-1]), types.DictType):
                del holder[at[-1]]
                self._lost |= {fold(at[-1]), fold(part_at(ours, ("name",)) or "")}
                return True
        return False


def _is_name(step: str) -> bool:
    """Not the number of an item: a list is replaced whole."""
    return not step.isdigit()


def _field(typed: str) -> str:
    return fold(typed).replace("-", "_")


def _names_in(value: Any) -> set[str]:
    names = value if isinstance(value, dict | list) else [value]
    return {fold(name) for name in names if isinstance(name, str)}
