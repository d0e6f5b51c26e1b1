"""Answers to a designer's questions, from the sums of one group of games.

A measure's `question` says which question it answers. The subjects of a question share one 5% chance of a
false alarm, by Bonferroni's correction.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, get_args

from msgspec import Struct

from thorganby_cli.engine.words import capitalised, listed
from thorganby_cli.stats.contract import Measure, MeasureKind, Question
from thorganby_cli.stats.intervals import ALPHA, ENOUGH_GAMES, Interval, Sums, interval
from thorganby_cli.stats.numbers import number, rounded, with_unit
from thorganby_cli.stats.seating import RESTRICTED_GAP, RESTRICTED_WINS

_QUESTIONS: tuple[Question, ...] = get_args(Question)
_SELDOM = 0.05
"""Something is unused if it happened in a smaller share of the games that allowed it."""
_CLEARLY_SELDOM = 0.2
_MOST_NAMED = 12


class Answer(Struct, kw_only=True):
    question: Question
    subject: str
    measure: str
    """The id of the measure on which the answer rests."""
    value: float
    low: float
    high: float
    clear: bool
    """Whether the value is too far out to be chance, allowing for how many subjects were tested."""
    text: str

    @property
    def is_asked_for(self) -> bool:
        """Whether the command line asked the question, so that even an answer that is not clear matters."""
        return self.question in ("worth", "bot")


class MeasureSums(NamedTuple):
    measure: Measure
    subject: str
    sums: Sums


class _Estimate(NamedTuple):
    """A value with its 95% interval, and the wider interval that allows for the question's other subjects."""

    measure: Measure
    subject: str
    kind: MeasureKind
    games: int
    value: float
    ends: Interval
    corrected: Interval

    def is_outside(self, low: float, high: float) -> bool:
        return rounded(self.corrected[1] - low) < 0 or rounded(self.corrected[0] - high) > 0

    def subtracted_from(self, whole: float) -> "_Estimate":
        return self._replace(
            value=whole - self.value,
            ends=(whole - self.ends[1], whole - self.ends[0]),
            corrected=(whole - self.corrected[1], whole - self.corrected[0]),
        )

    @property
    def in_words(self) -> str:
        low, high = (number(end, self.kind) for end in self.ends)
        return with_unit(self.value, self.kind) + ("" if low == high else f" [{low}, {high}]")

    def answer(self, question: Question, clear: bool, text: str) -> Answer:
        return Answer(
            question=question,
            subject=self.subject,
            measure=self.measure.id,
            value=rounded(self.value),
            low=rounded(self.ends[0]),
            high=rounded(self.ends[1]),
            clear=clear,
            text=text,
        )


def answers_from(
    found: list[MeasureSums], players: int, *, mixed: bool, rotated: bool, without: str | None
) -> list[Answer]:
    """The answers, most important first. The bots are `mixed` if they differ, and may then be `rotated`."""
    found = [each for each in found if each.sums.n >= ENOUGH_GAMES]

    def about(question: Question) -> list[MeasureSums]:
        return [each for each in found if each.measure.question == question]

    answers = list(_favoured("bot", about("bot"), players))
    if without:  # one player's handicap would distort every other answer
        return [*_worth(found, without, players), *answers]
    if rotated or not mixed:
        answers += _favoured("seat", about("seat"), players)
    if not mixed:  # the better bot would own more, lead and win, whatever the rules
        answers += _too_strong(about("too-strong"), players)
        answers += _runaway(about("runaway"), players)
    answers += _favoured("board", about("board"), players)
    answers += _unused([each for each in found if each.measure.untouched])
    answers += _forced(about("forced"))
    return sorted(answers, key=_importance)


def _importance(answer: Answer) -> tuple[bool, int]:
    return not (answer.clear or answer.is_asked_for), _QUESTIONS.index(answer.question)


def _estimate(each: MeasureSums, tests: int, kind: MeasureKind | None = None) -> _Estimate:
    measure, subject, sums = each
    kind = kind or measure.kind
    ends, corrected = interval(kind, sums), interval(kind, sums, ALPHA / tests)
    assert ends is not None
    assert corrected is not None
    return _Estimate(measure, subject, kind, sums.n, sums.value, ends, corrected)


def _worth(found: list[MeasureSums], without: str, players: int) -> Iterator[Answer]:
    """What the restriction costs, in wins and then in points."""
    costs = [each for each in found if each.measure in (RESTRICTED_WINS, RESTRICTED_GAP)]
    for each in costs:
        cost = _estimate(each, len(costs))._replace(subject=without)
        if each.measure == RESTRICTED_WINS:
            unit = "wins"
            detail = f"that player wins {cost.in_words} of games, where {1 / players:.0%} is even"
            cost = cost.subtracted_from(1 / players)
        else:
            unit = "points"
            detail = f"that player ends {cost.in_words} points behind the others"
        clear = cost.is_outside(0, 0)
        verb = "has no clear cost in" if not clear else "costs" if cost.value > 0 else "gains"
        yield cost.answer("worth", clear, f"Playing without {without} {verb} {unit}: {detail}.")


def _favoured(question: Question, found: list[MeasureSums], players: int) -> Iterator[Answer]:
    """Each bot, seat or board that clearly wins more or less than an even share, or else the best one."""
    if len(found) < 2 or players < 2:
        return
    even = 1 / players
    ranked = sorted(found, key=lambda each: -each.sums.value)
    tested = ranked[:1] if len(ranked) == 2 else ranked  # of two, one wins just what the other loses
    rates = [_estimate(each, len(tested)) for each in tested]
    uneven = [rate for rate in rates if rate.is_outside(even, even)]
    for rate in uneven or rates[:1]:
        name = rate.subject if question == "seat" else f"the {rate.subject} {question}"
        wins = f"{rate.in_words} of its games, where {even:.0%} is even"
        if uneven:
            more = "more" if rate.value > even else "less"
            text = f"{capitalised(name)} wins {more} than its share: {wins}."
        else:
            text = f"No {question} is clearly ahead: {name} does best, with {wins}."
        yield rate.answer(question, bool(uneven), text)


def _too_strong(found: list[MeasureSums], players: int) -> Iterator[Answer]:
    """Each building whose owner clearly wins more than an even share, or else the one that comes nearest."""
    even = 1 / players
    rates = sorted((_estimate(each, len(found)) for each in found), key=lambda rate: -rate.corrected[0])
    strong = [rate for rate in rates if rate.is_outside(0, even)]
    for rate in strong or rates[:1]:
        name, wins = rate.subject, f"wins {rate.in_words}, where {even:.0%} is even"
        if strong:
            text = (
                f"The {name} may be too strong: its main owner {wins}. Owning is not proof, as a leader "
                f"can afford more: simulate --without {name} would tell."
            )
        else:
            text = f"No building is clearly too strong. The nearest is the {name}, whose main owner {wins}."
        yield rate.answer("too-strong", bool(strong), text)


def _unused(found: list[MeasureSums]) -> Iterator[Answer]:
    """Each thing that happened in hardly any of the games that allowed it, by measure and rarest first."""
    for measure, some in groupby(found, lambda each: each.measure):
        ever = (each._replace(sums=Sums.of_games(each.sums.nonzero, each.sums.n)) for each in some)
        rates = (_estimate(each, len(found), "proportion") for each in ever)
        for rate in sorted(rates, key=lambda rate: (rate.value, -rate.games)):
            if rate.value < _SELDOM:
                how = measure.untouched.format("seldom" if rate.value else "never")
                count = f"{round(rate.value * rate.games)} of the {rate.games} games that allowed it"
                text = f"{how.capitalize()}: {rate.subject}, in {count}."
                yield rate.answer("unused", rate.is_outside(_CLEARLY_SELDOM, 1), text)


def _forced(found: list[MeasureSums]) -> Iterator[Answer]:
    for each in found:
        share = _estimate(each, len(found))._replace(subject=each.measure.id)
        clear = share.is_outside(*each.measure.open_choice)
        text = each.measure.answer.format(share.in_words)
        yield share.answer("forced", clear, f"Little choice: {text}." if clear else f"{capitalised(text)}.")


def _runaway(found: list[MeasureSums], players: int) -> Iterator[Answer]:
    # With two players, and as much luck in each half of the game, the halfway leader wins this often.
    limit = (1 + 1 / players) / 2
    for each in found:
        rate = _estimate(each, len(found))._replace(subject="leader")
        clear = rate.is_outside(0, limit)
        if clear:
            verdict = "The leader runs away"
        else:
            verdict = "The leader may run away" if rate.value > limit else "There is no sign of a runaway"
        text = f"{verdict}: the halfway leader wins {rate.in_words}, where a runaway is over {limit:.0%}."
        yield rate.answer("runaway", clear, text)


def answers_in_words(answers: list[Answer]) -> Iterator[str]:
    """The answers' texts. Of several components with the same fault, all but the first are only named."""
    for (question, _, _), some in groupby(answers, lambda each: (each.question, each.measure, each.clear)):
        first, *others = some
        if others and question in ("too-strong", "unused"):
            named = (
                f"{each.subject} ({with_unit(each.value, 'share')})" if each.value else each.subject
                for each in others
            )
            yield f"{first.text} Likewise {listed(named, most=_MOST_NAMED)}."
        else:
            yield from (each.text for each in (first, *others))
