"""The referee of one game: it takes typed lines, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Diagnosis, Refusal, Severity
from thorganby_cli.engine.lines import (
    ChangeRules,
    Exclude,
    Header,
    Leave,
    Line,
    Note,
    Part,
    PositionLine,
    Stop,
)
from thorganby_cli.engine.moves import AnyGameMove, AnyMove, legal_among
from thorganby_cli.engine.names import refuse_repeats
from thorganby_cli.engine.state import AnyState, BasePlayer
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.header import header_name, player_names
from thorganby_cli.referee.absences import LeaveMove, UnseenMove, blame_gaps, name_successor
from thorganby_cli.referee.checkpoints import ExpectMove
from thorganby_cli.referee.diagnosis import diagnose, read_waivers, waivable
from thorganby_cli.referee.expected_refusals import outcome_fault
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.position_move import PositionMove
from thorganby_cli.referee.shared_moves import (
    AdjustMove,
    ExcludeMove,
    NoteMove,
    RulesMove,
    SharedMove,
    StopMove,
    adjustable,
)
from thorganby_cli.rulesets.editions import edition_names
from thorganby_cli.rulesets.merging import rules_for


@cache
def game_moves(game: AnyGame) -> dict[type[Line], type[AnyGameMove]]:
    return {kind.line_type: kind for kind in game.moves}


_ClassMethods = tuple[
    Callable[[AnyState, Line], BasePlayer],
    Callable[[AnyState, BasePlayer], Refusal | None],
    Callable[[AnyState, BasePlayer, Line], AnyGameMove],
]


@cache
def _class_methods(game: AnyGame) -> dict[type[Line], _ClassMethods]:
    """Those that the referee calls for every move. Looking them up on the class each time is slow."""
    return {kind.line_type: (kind.actor, kind.timing_fault, kind.resolve) for kind in game.moves}


@cache
def _shared_moves(game: AnyGame) -> dict[type[Line], type[SharedMove[Any]]]:
    return {
        Note: NoteMove,
        game.expect_type: ExpectMove,
        game.adjust_type: AdjustMove,
        game.unseen_type: UnseenMove,
        Leave: LeaveMove,
        game.position_type or PositionLine: PositionMove,
        ChangeRules: RulesMove,
        Stop: StopMove,
        Exclude: ExcludeMove,
    }


class Referee:
    """Judges a line, and only then applies it, so a refused line changes nothing."""

    def __init__(self, game: AnyGame, header: Header, number: int = 1, *, keep_going: bool = False) -> None:
        """With `keep_going`, a breach that could be waived is applied as if it were, but is an error."""
        self.game = game
        self.header = header
        self.header_number = number
        self.edition = header_name(edition_names(game), header.edition)
        self.first_rules = rules_for(game, self.edition, header.rules)
        self.played: list[tuple[int, Line]] = []
        self.last_move: AnyMove | None = None
        self.diagnostics: list[Diagnosis] = []
        self.waived: list[Diagnosis] = []
        """The breaches that the table let stand."""
        self.ctx = Context(number, wants_effects=True)
        self.effects = self.ctx.effects
        """What followed from the latest line."""
        self._keep_going = keep_going
        self._class_methods = _class_methods(game)
        allowed = header.allow and read_waivers(game, header.allow)
        names = player_names(game, header, self.first_rules)
        self.position = Position(game, self.edition, game.start(header, names, self.first_rules, self.ctx))
        self._report(number, (), allowed)

    @property
    def state(self) -> AnyState:
        return self.position.state

    def check(self, line: Line) -> Refusal | None:
        """Why the line would be refused. It ignores `keep_going`, and changes nothing."""
        try:
            self._judge(line, strict=True)
        except Refusal as refusal:
            return refusal
        return None

    def play(self, number: int, line: Line) -> None:
        """Apply the line, or raise its `Refusal`."""
        move, subject, breaches, allowed = self._judge(line)
        position, ctx = self.position, self.ctx
        ctx.line = number
        if ctx.effects:
            ctx.effects.clear()
        move.apply(subject, ctx)
        if breaches or allowed:
            self._report(number, breaches, allowed)
        if (position.state.finished or position.stopped) and not position.ended_at:
            position.ended_at = number
        self.last_move = move
        self.played.append((number, line))

    def diagnostics_from(self, number: int) -> list[Diagnosis]:
        """Those of that line and later ones. It costs no more in a long game."""
        start = len(self.diagnostics)
        while start and self.diagnostics[start - 1].line >= number:
            start -= 1
        return self.diagnostics[start:]

    def extensions(self, line: Line) -> Iterator[AnyGameMove]:
        """The legal moves that are this line with one more part. The line itself need not be legal."""
        kind, state = game_moves(self.game).get(type(line)), self.state
        if not kind or kind not in self.position.open_moves():
            return iter(())
        player = kind.actor(state, line)
        if kind.timing_fault(state, player):
            return iter(())
        return legal_among(state, kind.resolve(state, player, line).extensions(state))

    def copy(self, *, keep_going: bool = False) -> "Referee":
        twin = copy(self)
        twin._keep_going |= keep_going
        twin.position, twin.ctx = self.position.copy(), Context(wants_effects=True)
        twin.effects = twin.ctx.effects
        twin.played, twin.diagnostics, twin.waived = self.played[:], self.diagnostics[:], self.waived[:]
        return twin

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Take back whatever is played meanwhile. Unlike a copy, it costs no more in a long game."""
        lists = [(each, len(each)) for each in (self.played, self.diagnostics, self.waived)]
        before = self.position, self.last_move, self.ctx, self.effects
        self.position, self.ctx = self.position.copy(), Context(wants_effects=True)
        self.effects = self.ctx.effects
        try:
            yield
        finally:
            self.position, self.last_move, self.ctx, self.effects = before
            for each, length in lists:
                del each[length:]

    def fresh(self) -> "Referee":
        """Another referee of the same game, just after the header."""
        return Referee(self.game, self.header, self.header_number, keep_going=self._keep_going)

    def diagnose(self, refusal: Refusal, line: int, severity: Severity = "error") -> Diagnosis:
        found = diagnose(refusal, line, severity, self.game, self.edition, self.state.rules)
        if self.state.former_names:
            name_successor(found, self.state)
        if self.position.partial and severity == "error":
            blame_gaps(found, self.played)
        return found

    def _judge(
        self, line: Line, strict: bool = False
    ) -> tuple[AnyMove, Any, tuple[Refusal, ...], tuple[str, ...]]:
        """The move, what to apply it to, the faults that stand and the waivers. Any other fault is raised."""
        position, methods = self.position, self._class_methods.get(type(line))
        allowed = line.allow and read_waivers(self.game, line.allow)
        breaches: tuple[Refusal, ...] = ()
        subject: Any
        move: AnyMove
        try:
            if methods:
                if position.ended_at:
                    _refuse_after_the_end(position, game_moves(self.game)[type(line)])
                subject, (actor, timing_fault, resolve) = position.state, methods
                player = actor(subject, line)
                if fault := timing_fault(subject, player):
                    breaches += (self._tolerated(fault, allowed, strict),)
                move = resolve(subject, player, line)
            else:
                shared = _shared_moves(self.game)[type(line)]
                if position.ended_at and not shared.after_the_end:
                    raise _game_over(position)
                move, subject = shared.resolve(position, line), position
                if isinstance(move, ExpectMove) and move.typed.refused is not None:
                    fault = outcome_fault(self.game, move.typed, self.check)
                    breaches += (self._tolerated(fault, allowed, strict),) if fault else ()
            for fault in move.faults(subject):
                fault.waivers = allowed
                move.advise(subject, fault)
                breaches += (self._tolerated(fault, allowed, strict),)
        except Refusal as refusal:
            refusal.waivers = allowed
            self._check_form(line)
            raise
        return move, subject, breaches, allowed

    def _tolerated(self, fault: Refusal, allowed: tuple[str, ...], strict: bool) -> Refusal:
        """Return the fault if the line may stand in spite of it, and otherwise raise it."""
        keeps_going = self._keep_going and not strict and fault.code in waivable(self.game)
        if not (keeps_going or fault.code in allowed):
            raise fault
        return fault

    def _check_form(self, line: Line) -> None:
        """Raise any fault in how a refused line is written, such as a good named twice. It comes first."""
        if fault := self.game.form_fault(self.state, line):
            raise fault
        for field, amounts in _amounts_in(line):
            items = self.game.score_items_under(self.position.state.rules)
            refuse_repeats(items if field == "items" else adjustable(self.position), amounts)

    def _report(self, number: int, breaches: tuple[Refusal, ...], allowed: tuple[str, ...]) -> None:
        """One diagnostic for each code that was broken, and for each that was allowed needlessly."""
        first = {refusal.code: refusal for refusal in reversed(breaches)}
        for refusal in filter(lambda each: first[each.code] is each, breaches):
            if refusal.code in allowed:
                refusal.waivers, self.position.irregular = allowed, True
                self.waived.append(self.diagnose(refusal, number, "warning"))
                self.diagnostics.append(self.waived[-1])
            else:
                self.diagnostics.append(self.diagnose(refusal, number))
        for code in allowed:
            if code not in first:
                unused = Refusal(
                    "unused-allow", f"the line allows {code}, but does not break it", allowed=code
                )
                self.diagnostics.append(self.diagnose(unused, number, "warning"))


def _game_over(position: Position) -> Refusal:
    how = "was stopped" if position.stopped else "ended"
    return Refusal("game-over", f"the game {how} at line {position.ended_at}", ended_at=position.ended_at)


def _refuse_after_the_end(position: Position, kind: type[AnyGameMove]) -> None:
    if not kind.may_follow_the_end(position.state):
        kind.advise_after_the_end(too_late := _game_over(position))
        raise too_late


def _amounts_in(part: Part) -> Iterator[tuple[str, dict[str, int]]]:
    """Each field that holds amounts, at any depth."""
    for field in part.__struct_fields__:
        value = getattr(part, field)
        if isinstance(value, dict) and field not in ("meta", "set", "rules", "players", "board", "refused"):
            yield field, value
        elif isinstance(value, list | tuple):
            for inner in value:
                yield from _amounts_in(inner) if isinstance(inner, Part) else ()
