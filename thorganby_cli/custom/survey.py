"""What custom rules concern and can do, for the tools that print or assess a rule set without playing it."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.custom.compiling import Rule, rulebook, set_up, with_sets
from thorganby_cli.custom.vocabulary import SETUP
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.goods import POINTS


def custom_rules(game: AnyGameRules, rules: Any) -> list[Rule]:
    """The rules in the order of the game's moments, with those applied by hand last."""
    by_moment = rulebook(game, rules).by_moment
    return [rule for moment in (*game.custom_vocabulary.moments, None) for rule in by_moment.get(moment, ())]


def rules_naming(game: AnyGameRules, rules: Any, kind: str, id_: str) -> list[Rule]:
    """The rules that name this building or terrain, in a formula or a `set`."""
    return [rule for rule in custom_rules(game, rules) if rule.named & {(kind, id_), ("neighbour", id_)}]


def has_rule_by_hand(rules: Any) -> bool:
    return any(rule.moment is None for rule in rules.custom.values())


def goods_given(game: AnyGameRules, rules: Any) -> set[str]:
    """The goods that the referee can give a player under some custom rule."""
    groups = game.custom_vocabulary.groups(rules)
    gains = {name for rule in custom_rules(game, rules) for name in (*rule.gain, *rule.unpaid)}
    return {good for name in gains - {POINTS} for good in groups.get(name, [name])}


def starting_rules(game: AnyGameRules, rules: Any, counts: list[int]) -> dict[Any, list[int]]:
    """Each rule set with which a game starts, and for which of these numbers of players."""
    found: dict[Any, list[int]] = {}
    for count in counts:
        found.setdefault(set_up(game, rules, count), []).append(count)
    return found


def rules_under_sets(game: AnyGameRules, rules: Any) -> Iterator[Any]:
    """Each other rule set that one `set` can put in force, at setup or for a round."""
    setting = [rule for rule in custom_rules(game, rules) if rule.declared.set]
    if setting:
        yield from starting_rules(game, rules, game.player_counts(rules)).keys() - {rules}
    yield from (with_sets(game, rules, (rule.id,)) for rule in setting if rule.when != SETUP)


def texts_about(game: AnyGameRules, rules: Any, building: str) -> list[str]:
    """The title and the text of each rule that names the building."""
    return [f"{rule.title}: {rule.declared.text}" for rule in rules_naming(game, rules, "building", building)]
