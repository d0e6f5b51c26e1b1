"""The parts of a position that say what custom rules have done. Every game that has clauses has these."""

from typing import Any

from thorganby_cli.custom.applying import rulebook_of, rules_at
from thorganby_cli.custom.scoring import scoring_rules
from thorganby_cli.custom.vocabulary import ACTION, END, ROUND_START
from thorganby_cli.engine.abbreviations import pick, read_amounts
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.ruleset import CUSTOM_RULE
from thorganby_cli.engine.state import AnyState
from thorganby_cli.shorthand.contract import Clause, Fields, part_of, value_in


def _counts_clause(field: str, **about: Any) -> Clause:
    def read(state: AnyState, fields: Fields, player: str, words: list[str]) -> None:
        part_of(fields.setdefault("custom", {}), player)[field] = read_amounts(
            words, state.rules.custom_names
        )

    def write(state: AnyState, line: Any, player: str) -> list[str] | None:
        counts = value_in(line.custom, player, field) if line.custom else None
        return None if counts is None else [f"{count}{fold(rule)}" for rule, count in counts.items()]

    return Clause(word=field, of_a_player=True, read=read, write=write, **about)


def _read_sets(state: AnyState, fields: Fields, player: str, words: list[str]) -> None:
    fields.setdefault("custom", {})["set"] = [pick(word, state.rules.custom_names) for word in words]


def _write_sets(state: AnyState, line: Any, player: str) -> list[str] | None:
    return None if not line.custom or line.custom.set is None else [*map(fold, line.custom.set)]


def _sets_values_in_play(state: AnyState) -> bool:
    rules = (*rules_at(state, ROUND_START), *rules_at(state, ACTION))
    return not state.finished and any(rule.declared.set for rule in rules)


def _asks_for_uses(state: AnyState) -> bool:
    return bool(state.rules.custom) and any(kind == CUSTOM_RULE for kind, _ in rulebook_of(state).named)


CUSTOM_CLAUSES = (
    _counts_clause(
        "points",
        example="2worship -1upkeep",
        meaning="the points that custom rules have given so far, apart from those of the final score",
        question="{}'s points from custom rules",
        final_question="{}'s points from custom rules during play",
        applies=lambda state: any(rule.when != END for rule in scoring_rules(state)),
    ),
    _counts_clause(
        "uses",
        example="3market",
        meaning="how often the player has used each custom rule",
        question="{}'s uses of custom rules",
        final_question="{}'s uses of custom rules",
        applies=_asks_for_uses,
    ),
    Clause(
        word="set",
        read=_read_sets,
        write=_write_sets,
        example="drought",
        meaning="the custom rules that change values for this round",
        question="Rules that hold in this round",
        applies=_sets_values_in_play,
    ),
)
