"""An id for a rule set that depends on its values, not on its name or on how it was written."""

import json
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.words import listed, plural, shortened
from thorganby_cli.rulesets.declarations import declaration_of
from thorganby_cli.rulesets.values import data_at, edition, flattened

_MOST_CHANGES = 12


class RulesIdentity(Struct, frozen=True, kw_only=True):
    """Equal values give an equal `id`. The other fields describe the rule set as an edition with changes."""

    id: str
    name: str
    """The name of the rule set, or "" if that is the edition's."""
    edition: str
    changes: dict[str, Any]
    """By dotted key, each value that differs from the edition's; None if deleted or unset."""

    @property
    def custom_rules(self) -> list[str]:
        """The ids of the custom rules, each of which has several keys among the changes."""
        keys = (key.split(".") for key in self.changes)
        return list(dict.fromkeys(key[1] for key in keys if key[0] == CUSTOM))

    @property
    def other_changes(self) -> dict[str, Any]:
        return {key: value for key, value in self.changes.items() if key.split(".")[0] != CUSTOM}

    @property
    def edition_in_words(self) -> str:
        count = len(self.other_changes) + len(self.custom_rules)
        changes = f" with {plural(count, 'change')}" if count else ""
        return f"edition {self.edition}{changes}"

    @property
    def label(self) -> str:
        return self.name or self.edition_in_words

    @property
    def title(self) -> str:
        """As in `edition 0.1-a` or `Cheap houses (edition 0.1-a with 1 change)`."""
        return f"{self.name} ({self.edition_in_words})" if self.name else self.edition_in_words

    @property
    def settings(self) -> list[str]:
        """Each change, as `key = value`."""
        return _settings(self.changes)

    @property
    def changes_in_words(self) -> list[str]:
        """Each changed value, but only the id of each custom rule."""
        return [*_settings(self.other_changes), *(f"custom rule {id_}" for id_ in self.custom_rules)]

    @property
    def changes_in_brief(self) -> str:
        """The changes in a sentence. If there are many, it only names the custom rules."""
        if len(self.changes) <= _MOST_CHANGES or not self.custom_rules:
            return listed(map(shortened, self.settings), most=_MOST_CHANGES)
        values = listed(map(shortened, _settings(self.other_changes)), most=_MOST_CHANGES)
        return "; ".join(filter(None, [values, f"custom rules: {listed(self.custom_rules)}"]))


def _settings(changes: dict[str, Any]) -> list[str]:
    return [
        f"no {key}" if value is None else f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in changes.items()
    ]


@lru_cache(maxsize=32)
def identify(game: AnyGameRules, edition_name: str, rules: Any) -> RulesIdentity:
    values = sorted(values_in_play(rules).items())
    digest = blake2b(msgspec.json.encode([game.id, values], order="sorted"), digest_size=6)
    name = "" if rules.name == edition(game, edition_name).name else rules.name
    changes = _changes(game, edition_name, rules)
    if changes:
        for other in game.editions:
            if not _changes(game, other, rules):
                edition_name, changes = other, {}
    return RulesIdentity(id=digest.hexdigest(), name=name, edition=edition_name, changes=changes)


def values_in_play(rules: Any) -> dict[Key, Any]:
    """The values that affect play. Defaults are left out, so that adding a key changes no id."""
    fields = declaration_of(type(rules)).fields
    values = {k: v for k, v in flattened(rules, defaults=False).items() if not fields[k[0]].about.cosmetic}
    return {key: value for key, value in values.items() if not (key[-1] == "name" and isinstance(value, str))}


def _changes(game: AnyGameRules, edition_name: str, rules: Any) -> dict[str, Any]:
    values, base = values_in_play(rules), values_in_play(edition(game, edition_name))
    return {".".join(key): data_at(rules, key) for key in values | base if values.get(key) != base.get(key)}
