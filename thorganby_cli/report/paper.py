"""What a printed table holds beside its drawing: the rest of a `position`, and the players' secrets."""

from collections.abc import Iterator

from thorganby_cli.engine.ruleset import BaseRules
from thorganby_cli.engine.state import AnyState
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.timeline import Fact, PaperFact
from thorganby_cli.rulesets.identity import identify


class Paper:
    """The facts that are only printed, in the slots `paper` and `secrets`, with a seat or `table`."""

    def __init__(self, public: bool) -> None:
        self._public = public
        self._rules: BaseRules | None = None
        self._changes: list[str] = []

    def pieces(self, referee: Referee, shown: AnyState) -> Iterator[Fact]:
        """`shown` is the state as the page may show it."""
        own = () if shown.tallies else referee.game.report_view().paper_facts(shown)
        facts = [*self._rule_facts(referee), *_custom_uses(shown), *own]
        for fact in facts:
            if not (fact.is_secret and self._public):
                whose = "table" if fact.seat is None else fact.seat
                yield Fact(f"{'secrets' if fact.is_secret else 'paper'} {whose}", 0, fact.label, fact.text)

    def _rule_facts(self, referee: Referee) -> Iterator[PaperFact]:
        rules = referee.state.standing_rules
        if rules is not self._rules:
            is_changed = referee.header.rules or rules is not referee.first_rules
            self._rules = rules
            self._changes = (
                identify(referee.game, referee.edition, rules).changes_in_words if is_changed else []
            )
        if self._changes:
            yield PaperFact("Changes to the edition", "; ".join(self._changes))
        for id_, rule in rules.custom.items():
            yield PaperFact(f"Rule {id_}", rule.text)


def _custom_uses(state: AnyState) -> Iterator[PaperFact]:
    custom = state.custom
    counted = {"Uses": custom.uses, "Uses this round": custom.round_uses, "Points": custom.points}
    for label, counts in counted.items():
        for (rule, seat), count in counts.items():
            if count:
                yield PaperFact(f"{label}, {rule}", str(count), seat)
    for (rule, place), count in custom.place_uses.items():
        yield PaperFact(f"Uses at {place}, {rule}", str(count))
    for seat in custom.first:
        yield PaperFact("", "Claims the start of the next round", seat)
