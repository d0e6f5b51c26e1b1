"""Checking the declared custom rules, and compiling them into rules that can be applied."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain
from types import SimpleNamespace
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom.vocabulary import (
    ACTION,
    AMOUNTS,
    END,
    SETUP,
    Moment,
    Scene,
    Term,
    Value,
    Vocabulary,
)
from thorganby_cli.engine.abbreviations import KEYWORDS, PLAYER_VERBS, UNSEEN
from thorganby_cli.engine.coercion import BadValue, FixedKey, OnFault, refuse
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names, fold, suggest
from thorganby_cli.engine.ruleset import CUSTOM, CUSTOM_RULE, MOST_CUSTOM_RULES, CustomRule
from thorganby_cli.engine.words import listed, quoted, with_article
from thorganby_cli.rulesets.assignments import Assignment, assigned_changes
from thorganby_cli.rulesets.values import merged

_MOST_USES = 100
_ALWAYS = ("name", "text", "when", "if", "for_most")
_WELL_FORMED_ID = re.compile(r"[^\W\d_][\w -]*")
_PLACE_OR_LETTER = re.compile(r"h?[a-z][0-9]+|.")
_SHARED_WORDS = Names("word", chain(KEYWORDS, *PLAYER_VERBS.values(), UNSEEN, (CUSTOM, POINTS)))


class Rule(Struct, frozen=True):
    """A custom rule whose formulas are functions of a `Scene`, and whose amounts are by id."""

    id: str
    declared: CustomRule
    when: str | None
    condition: Value | None
    for_most: Value | None
    pay: dict[str, Value]
    gain: dict[str, Value]
    unpaid: dict[str, Value]
    limit: int | None
    named: frozenset[tuple[str, str]] = frozenset()
    """The kind and the id of each thing that its formulas name, and of each building that it sets.

    Empty brackets, as in `uses()`, have the id "".
    """

    @property
    def title(self) -> str:
        return self.declared.title(self.id)

    @property
    def scores(self) -> bool:
        return any(POINTS in amounts for amounts in (self.pay, self.gain, self.unpaid))


class Rulebook(Struct, frozen=True):
    """The custom rules of one rule set, in the order of their ids."""

    rules: dict[str, Rule]
    by_moment: dict[str | None, list[Rule]]
    named: frozenset[tuple[str, str]]


@lru_cache(maxsize=64)
def rulebook(game: AnyGameRules, rules: Any) -> Rulebook:
    """Compile the custom rules of a rule set, which must have passed `faults_of`."""
    ready = {id_: _Reader(game, rules, id_, refuse).rule() for id_ in sorted(rules.custom)}
    by_moment: dict[str | None, list[Rule]] = {}
    for rule in ready.values():
        by_moment.setdefault(rule.when, []).append(rule)
    return Rulebook(ready, by_moment, frozenset().union(*(rule.named for rule in ready.values())))


def faults_of(game: AnyGameRules, rules: Any) -> list[BadValue]:
    if len(rules.custom) > MOST_CUSTOM_RULES:
        return [BadValue((CUSTOM,), f"has {len(rules.custom)} rules, and the most is {MOST_CUSTOM_RULES}")]
    faults: list[BadValue] = []
    readers = [_Reader(game, rules, id_, faults.append) for id_ in rules.custom]
    read = [reader.rule() for reader in readers]
    counted = {id_ for rule in read for kind, id_ in rule.named if kind == CUSTOM_RULE}
    for reader, rule in zip(readers, read, strict=True):
        reader.check(rule, rule.id in counted)
    if not faults and any(rule.set for rule in rules.custom.values()):
        try:
            for count in game.player_counts(rules):
                set_up(game, rules, count)
        except BadValue as fault:
            faults.append(fault)
    return faults


def set_up(game: AnyGameRules, rules: Any, players: int) -> Any:
    """The rules with which that many players start: with the `set` of each `setup` rule that applies."""
    if not rules.custom:
        return rules
    # Such a rule's formulas can ask only for the number of players.
    scene = Scene(SimpleNamespace(players=range(players)), None, "")
    setting = (rule for rule in rulebook(game, rules).by_moment.get(SETUP, ()) if rule.declared.set)
    return _set_up(
        game, rules, tuple(rule.id for rule in setting if not rule.condition or rule.condition(scene))
    )


@lru_cache(maxsize=64)
def _set_up(game: AnyGameRules, rules: Any, ids: tuple[str, ...]) -> Any:
    if not ids:
        return rules
    values = replace(rules, custom={})
    for id_ in ids:
        values = _with_set(game, values, id_, rules.custom[id_], in_play=False)
    values = replace(values, custom=rules.custom)
    rulebook(game, values)  # it refuses a formula that names something which has been deleted
    return values


@lru_cache(maxsize=256)
def with_sets(game: AnyGameRules, rules: Any, ids: tuple[str, ...]) -> Any:
    """The rules with the `set` of each of those ids. A `set` that clashes with an earlier one is ignored."""
    if not ids:
        return rules
    values = with_sets(game, rules, ids[:-1])
    with suppress(BadValue):
        values = replace(
            _with_set(game, replace(values, custom={}), ids[-1], rules.custom[ids[-1]]), custom=rules.custom
        )
    return values


def settings(changes: dict[str, Any], key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Each single value of a `set`, with its key."""
    for name, value in changes.items():
        if isinstance(value, dict) and value:
            yield from settings(value, (*key, *name.split(".")))
        else:
            yield (*key, *name.split(".")), value


def _with_set(game: AnyGameRules, values: Any, id_: str, rule: CustomRule, in_play: bool = True) -> Any:
    here, each = (CUSTOM, id_, "set"), list(settings(rule.set))
    if any(fold(key[0]) == CUSTOM for key, _ in each):
        raise BadValue(here, "cannot change a custom rule")
    try:
        typed = [Assignment(".".join(map(_as_text, key)), _as_text(value)) for key, value in each]
        return merged(game, values, assigned_changes(game, values, typed), in_play=in_play)[0]
    except Refusal as refusal:
        help = (
            ['only a rule with when = "setup" can set it'] if isinstance(refusal, FixedKey) else refusal.help
        )
        raise BadValue(here, f"is wrong: {refusal.message}", help) from None


def _as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


class _Reader:
    """Reads one declared rule, and reports each of its faults."""

    def __init__(self, game: AnyGameRules, rules: Any, id_: str, report: OnFault) -> None:
        self._game, self._rules, self._id, self._report = game, rules, id_, report
        self._vocabulary: Vocabulary = game.custom_vocabulary
        self._declared: CustomRule = rules.custom[id_]
        self._when = self._declared.moment
        self._moment = self._vocabulary.moments.get(self._when or "")
        self._named: set[tuple[str, str]] = set()

    def rule(self) -> Rule:
        declared = self._declared
        if declared.when is not None and not self._moment:
            self._fault(
                "when",
                f"cannot be {quoted(declared.when)}",
                *suggest(declared.when, self._vocabulary.moments),
            )
            return Rule(self._id, declared, self._when, None, None, {}, {}, {}, None)
        condition, for_most = (
            None if text is None else self._formula(text, name)
            for name, text in (("if", declared.if_), ("for_most", declared.for_most))
        )
        pay, gain, unpaid = map(self._amounts, AMOUNTS)
        limit = declared.limit or (1 if self._when == ACTION else None)
        named = frozenset((*self._named, *(("building", id_) for id_ in self._buildings_set())))
        return Rule(self._id, declared, self._when, condition, for_most, pay, gain, unpaid, limit, named)

    def _buildings_set(self) -> Iterator[str]:
        for key, _ in settings(self._declared.set):
            if fold(key[0]) == "buildings" and key[1:]:
                yield from self._vocabulary.ids(self._rules, "building").matches(key[1])

    def check(self, rule: Rule, is_counted: bool) -> None:
        """Report the faults that do not stop the rule from being read.

        A rule `is_counted` if some formula asks how often it was used.
        """
        self._check_id()
        if not self._declared.text.strip():
            self._fault("text", "is empty", "give the rule in your own words")
        if self._moment:
            self._check_fields_suit(fields_at(self._moment))
            self._check_effects(rule, self._moment, is_counted)
        elif self._when is None:
            self._check_fields_suit(["limit"])

    def _check_id(self) -> None:
        taken = [
            _SHARED_WORDS,
            Names("verb", (kind.verb_word().text for kind in self._game.moves)),
            self._game.score_items,
            Names("item", self._game.optional_score_items),
            *self._vocabulary.taken_words(self._rules),
        ]
        if clash := next((names for names in taken if names.matches(self._id)), None):
            self._fault(
                "",
                f"needs another id: {quoted(self._id)} is already {with_article(clash.kind)}",
                f"call it something like {fold(self._id)}-rule",
            )
        elif not _WELL_FORMED_ID.fullmatch(self._id) or _PLACE_OR_LETTER.fullmatch(fold(self._id)):
            self._fault(
                "", "needs another id: give a word of two or more letters, which does not look like a place"
            )

    def _check_fields_suit(self, suited: list[str]) -> None:
        what = f"when = {quoted(self._when)}" if self._when else "no `when`, which the table applies by hand"
        for name in CustomRule.__struct_encode_fields__:
            if getattr(self._declared, name) and name not in (*_ALWAYS, *suited):
                others = [when for when, each in self._vocabulary.moments.items() if name in fields_at(each)]
                help = [f"it suits when = {listed(others, 'or')}"] if others else []
                self._fault(name, f"does not suit a rule with {what}", *help)

    def _check_effects(self, rule: Rule, moment: Moment, is_counted: bool) -> None:
        declared = self._declared
        has_an_effect = self._gives_any(*AMOUNTS, "forbid", "set", "first", "ends")
        if not (has_an_effect or self._when == ACTION or is_counted):
            help = f"give it {listed(moment.fields, 'or')}; or take out `when`, to apply it by hand"
            self._fault("", "does nothing", help)
        if declared.forbid and self._gives_any(*AMOUNTS, "first", "limit"):
            self._fault("forbid", "cannot go with amounts, `first` or `limit`", "make them two rules")
        for field in ("unpaid", "from"):
            if self._gives_any(field) and not declared.pay:
                self._fault(field, "needs `pay`")
        if self._when == ACTION and (declared.limit or 0) > _MOST_USES:
            self._fault("limit", f"is at most {_MOST_USES} for an action")
        if self._when == END and rule.gain.keys() - {POINTS}:
            self._fault("gain", f"can only be of {POINTS} at the end")
        if declared.set and "set" in moment.fields:
            values = replace(self._rules, custom={})
            try:
                _with_set(self._game, values, self._id, declared, in_play=self._when != SETUP)
            except BadValue as fault:
                self._report(fault)

    def _gives_any(self, *fields: str) -> bool:
        return any(getattr(self._declared, field) for field in fields)

    def _fault(self, field: str, problem: str, *help: str) -> None:
        self._report(BadValue((CUSTOM, self._id, *filter(None, field.split(".", 1))), problem, help))

    def _terms_here(self) -> dict[str, Term]:
        """The names that a formula can use at the rule's moment."""
        names: tuple[str, ...] = ()
        if self._moment:
            names = self._moment.terms + (self._moment.each_terms if self._declared.each else ())
        return {**self._vocabulary.terms, **{name: self._vocabulary.occasion_terms[name] for name in names}}

    def _formula(self, text: str, field: str) -> Value | None:
        from thorganby_cli.custom.formulas import BadFormula, compiled

        terms, lacking = self._terms_here(), {}
        for name in self._vocabulary.occasion_terms.keys() - terms:
            lacking[name] = f"at {listed(self._vocabulary.moments_with(name), 'or')}"
        if field in ("if", "for_most") or not self._declared.for_most:
            lacking["tied"] = "in the amounts of a rule that has for_most"
        if self._when == SETUP and self._declared.set and field in ("if", "for_most"):
            lacking |= dict.fromkeys(
                terms.keys() - {"players"}, "once the game is set up, which is too late for `set`"
            )
        try:
            return compiled(text, terms, partial(self._vocabulary.ids, self._rules), lacking, self._named)
        except BadFormula as bad:
            self._fault(
                field, f"is wrong at character {bad.column} of {quoted(text)}: {bad.problem}", *bad.help
            )
            return None

    def _amounts(self, field: str) -> dict[str, Value]:
        vocabulary, found = self._vocabulary, {}
        names = vocabulary.ids(self._rules, "good").including(POINTS)
        for typed, amount in getattr(self._declared, field).items():
            is_singular = not names.matches(typed) and names.matches(f"{typed}s")
            try:
                good = names[f"{typed}s" if is_singular else typed]
            except Refusal as refusal:
                self._fault(field, f"is wrong: {refusal.message}", *refusal.help)
                continue
            is_chosen = good != POINTS and good not in self._game.goods(self._rules)
            if good in found:
                self._fault(field, f"holds {good} twice")
            elif is_chosen and (self._when != ACTION or field == "unpaid"):
                self._fault(
                    field, f"cannot hold {quoted(good)}: only in an action does the player choose goods"
                )
            elif isinstance(amount, int) and amount < 0 and good != POINTS:
                self._fault(
                    f"{field}.{typed}",
                    "is below 0, which only points can be",
                    "to give goods, use gain" if field == "pay" else "to take goods, use pay",
                )
            elif value := self._formula(str(amount), f"{field}.{typed}"):
                found[good] = value
        return found


def fields_at(moment: Moment) -> list[str]:
    """All the fields that a rule of that moment may have, beside its text and conditions."""
    pays = "pay" in moment.fields
    further = {"each": moment.each_terms, "to": pays and "own" in moment.terms, "limit": pays}
    return [*moment.fields, *(name for name, suits in further.items() if suits)]
