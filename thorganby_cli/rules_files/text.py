"""Rule sets: their values, how two of them differ, and the verdict on a rules file."""

from collections import Counter
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.words import plural
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.render.text import Bad, Caution, Heading, stacked, styled, text_table, wrapped
from thorganby_cli.rules_files.export import toml_value
from thorganby_cli.rules_files.loading import RuleSet
from thorganby_cli.rulesets.authorship import author_of
from thorganby_cli.rulesets.origins import Origin, meaning_of, origin, origin_in_words, source_of
from thorganby_cli.rulesets.values import KeyDifference, as_data, data_at, differing_keys, edition, flattened


class RulesVerdict(Struct, kw_only=True):
    """What `rules check` says of one file. `changes` is what a record's header would hold."""

    file: str
    game: str | None = None
    edition: str | None = None
    ok: bool
    changes: dict[str, Any] | None = None
    diagnostics: list[Diagnosis]


class Setting(Struct, kw_only=True):
    """One key, or a whole custom rule.

    `value` is None if the key is deleted or not set, and `in_edition` is None if it is new.
    """

    key: str
    value: Any
    in_edition: Any
    origin: Origin
    author: str | None
    source: str
    meaning: str


def settings(rule_set: RuleSet) -> list[Setting]:
    game, rules = rule_set.game, rule_set.rules
    base = edition(game, rule_set.edition)
    keys = [key for key in flattened(rules) if key[0] != CUSTOM] + [(CUSTOM, id_) for id_ in rules.custom]
    listed = {key[:length] for key in keys for length in range(1, len(key) + 1)}
    found = []
    for key in keys + [gone for gone in differing_keys(base, rules) if gone not in listed]:
        written = (*key, "text") if key[0] == CUSTOM else key  # a custom rule is its text's author's
        whose = origin(game, rule_set.edition, rules, written)
        found.append(
            Setting(
                key=".".join(key),
                value=data_at(rules, key),
                in_edition=data_at(base, key),
                origin=whose,
                author=author_of(rules, written),
                source=source_of(game, key) if whose == "rulebook" else "",
                meaning=meaning_of(game, key),
            )
        )
    return found


def settings_text(rule_set: RuleSet, shown: list[Setting], width: int) -> list[str]:
    game, counts = rule_set.game, Counter(_whose(rule_set.game, setting) for setting in shown)
    changed = differing_keys(edition(game, rule_set.edition), rule_set.rules)
    title = f"{game.title}, edition {rule_set.edition}{' with changes' if changed else ''}"
    rows = []
    for setting in shown:
        first, *rest = _rule_text(setting.value) if is_custom_rule(setting.key) else [_value_text(setting)]
        rows += [(setting.origin, setting.key, first), *(("", "", text) for text in rest)]
    legend = "; ".join(f"{count} {whose}" for whose, count in counts.most_common())
    return stacked(
        [
            styled(Heading, wrapped(title, width)),
            text_table(rows, width),
            wrapped(f"{plural(len(shown), 'value')}: {legend}." if shown else "Nothing is changed.", width),
        ]
    )


def is_custom_rule(key: str) -> bool:
    """Whether the dotted key is that of a whole custom rule."""
    return key.split(".")[:-1] == [CUSTOM]


def _rule_text(rule: dict[str, Any]) -> list[str]:
    """A custom rule's text, and below it the other fields that it gives."""
    return [toml_value(rule["text"]), fields_in_words(rule)]


def fields_in_words(rule: Any) -> str:
    """The fields that a custom rule gives beside its text, as a rules file has them."""
    given = as_data(rule)
    fields = [f"{name} = {toml_value(value)}" for name, value in given.items() if name != "text"]
    return ", ".join(fields if "when" in given else ["applied by hand", *fields])


def _whose(game: AnyGame, setting: Setting) -> str:
    return f"{setting.author}'s" if setting.author else origin_in_words(game, setting.origin)


def _value_text(setting: Setting) -> str:
    if setting.value is None:
        return "(deleted)" if setting.in_edition is not None else "(not set)"
    note = setting.source
    if setting.value != setting.in_edition:
        note = "new" if setting.in_edition is None else f"was {toml_value(setting.in_edition)}"
    return toml_value(setting.value) + (f"  ({note})" if note else "")


def differences_text(first: str, second: str, found: list[KeyDifference], width: int) -> list[str]:
    if not found:
        return wrapped(f"{first} and {second} have the same rules.", width)
    title = f"From {first} to {second}: {plural(len(found), 'difference')}"
    rows = []
    for each in found:
        if is_custom_rule(each.key):
            text, fields = _rule_text(each.after or each.before)
            rows += [(each.key, f"{'added' if each.after else 'removed'}: {text}"), ("", fields)]
        else:
            rows.append((each.key, _difference_text(each)))
    return [*styled(Heading, wrapped(title, width)), "", *text_table(rows, width)]


def _difference_text(difference: KeyDifference) -> str:
    if difference.before is None:
        return f"added: {toml_value(difference.after)}"
    if difference.after is None:
        return f"removed: {toml_value(difference.before)}"
    return f"{toml_value(difference.before)} -> {toml_value(difference.after)}"


def rules_verdict_line(verdict: RulesVerdict, changed: int) -> str:
    count = len(verdict.diagnostics)
    if not verdict.ok:
        return Bad(f"{verdict.file}: invalid, {plural(count, 'error')}")
    changes = plural(changed, "change") if changed else "no changes"
    line = f"{verdict.file}: ok, {changes} to {verdict.game} {verdict.edition}"
    return Caution(f"{line}; {plural(count, 'warning')}") if count else line
