"""The rule sets that `simulate` is asked to try: one, two to compare, or one for each value of --vary."""

import os
import re
from itertools import chain, product
from math import prod
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.cli import output
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.record.rules_files import RuleSet, RulesFile, rule_set, warnings_on, with_assignments
from thorganby_cli.render.text import Caution, styled, wrapped
from thorganby_cli.rulesets.assignments import Assignment, resolved
from thorganby_cli.rulesets.differences import changed_rules
from thorganby_cli.rulesets.plain_values import split
from thorganby_cli.views.diagnostics import diagnostics_in_files
from thorganby_cli.views.statistics.variation import values_in_words

_MOST_SERIES = 100


class SeriesRules(Struct):
    rule_set: RuleSet
    values: dict[str, Any] = {}
    """Those that --vary gave it, by dotted key."""


def series_rules(
    game: str | None,
    edition_name: str | None,
    files: list[str],
    against: str | None,
    sets: list[Assignment],
    varied: list[Assignment],
) -> list[SeriesRules]:
    """Check every rule set, and warn of what cannot work in it, before any game is played."""
    found = _rule_sets(game, edition_name, files, against)
    if varied and len(found) > 1:
        raise CannotRun("--vary starts from one rule set: give at most one --rules, and no --against")
    if varied:
        all_series = [_varied(found[0], sets, values) for values in _combinations(varied)]
    else:
        all_series = [SeriesRules(with_assignments(each, sets)) for each in found]
    if against and isinstance(found[0], RulesFile) and isinstance(found[1], RulesFile):
        _warn_unless_built_on(found[0], found[1])
    if sets or varied:
        _warn_of_advice(all_series)
    else:
        for file in (each for each in found if isinstance(each, RulesFile)):
            output.warn(
                diagnostics_in_files(file.file, file.data, file.others, warnings_on(file), output.width())
            )
    return all_series


def _rule_sets(game: str | None, edition: str | None, files: list[str], against: str | None) -> list[RuleSet]:
    paths = files if against is None else [*files, against]
    if len(paths) > 2:
        raise CannotRun(f"two rule sets can be compared, and {len(paths)} files are given")
    found = [rule_set(game, edition, path) for path in paths] or [rule_set(game, edition)]
    if against is not None and not files:
        base = found[0]
        try:
            found.insert(0, rule_set(base.game.id, base.edition))
        except CannotRun:
            raise CannotRun(
                f"{against} builds on {base.edition}, which cannot be played: add --rules FILE"
            ) from None
    if found[0].game is not found[-1].game:
        raise CannotRun(f"{paths[0]} is for {found[0].game.title}, and {paths[1]} for {found[1].game.title}")
    return found


def _combinations(varied: list[Assignment]) -> list[tuple[Assignment, ...]]:
    choices = [[replace(each, value=value) for value in split(each.value)] for each in varied]
    if not all(choices):
        raise CannotRun("--vary takes KEY=V1,V2, such as scoring.house=2,3")
    for each in chain(*choices):
        if re.fullmatch(r"\d+ ?(\.\.+|-|to) ?\d+", each.value):
            raise CannotRun(f"{each}: a range is not read; list its values, with commas between")
    if prod(map(len, choices)) > _MOST_SERIES:
        counts = " x ".join(str(len(values)) for values in choices[:10]) + (" x ..." if choices[10:] else "")
        raise CannotRun(
            f"--vary asks for {counts} rule sets, and the limit is {_MOST_SERIES}: give fewer values"
        )
    return list(product(*choices))


def _varied(base: RuleSet, sets: list[Assignment], varied: tuple[Assignment, ...]) -> SeriesRules:
    series, before = SeriesRules(with_assignments(base, [*sets, *varied])), msgspec.to_builtins(base.rules)
    for assignment in varied:
        key, value = resolved(base.game, before, assignment)
        if (dotted := ".".join(key)) in series.values:
            raise CannotRun(f"--vary names {dotted} twice: give all its values in one, with commas between")
        series.values[dotted] = value
    return series


def _warn_unless_built_on(first: RulesFile, second: RulesFile) -> None:
    """The designer may think that only what the second file names is being compared."""
    named = {
        key[:length] for layer in second.layers for key in layer.keys for length in range(1, len(key) + 1)
    }
    lost = [key for key in changed_rules(first.rules, second.rules) if key not in named]
    if lost:
        beside = os.path.relpath(first.file, os.path.dirname(second.file) or ".").replace(os.sep, "/")
        _warn(
            f"{second.file} does not build on {first.file}, so B also differs from A in "
            f"{plural(len(lost), 'key')} that it does not name: {listed(map('.'.join, lost), most=5)}. "
            f'To compare only its changes, put extends = "{beside}" in it.'
        )


def _warn_of_advice(all_series: list[SeriesRules]) -> None:
    """With --set or --vary, no line of a file need be at fault. Say each thing once."""
    affected: dict[str, list[SeriesRules]] = {}
    for series in all_series:
        for advice in series.rule_set.game.advice(series.rule_set.rules):
            affected.setdefault(f"{advice.message} ({'.'.join(advice.key)})", []).append(series)
    for text, some in affected.items():
        where = listed((values_in_words(series.values) for series in some if series.values), "or", most=3)
        _warn(f"with {where}, {text}" if where and len(some) < len(all_series) else text)


def _warn(text: str) -> None:
    output.warn(styled(Caution, wrapped(text, output.width(), "thorganby: warning: ", "  ")))
