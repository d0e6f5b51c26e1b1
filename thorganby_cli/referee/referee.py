"""The referee of one game: it takes typed lines, one at a time."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.lines import ChangeRules, Header, Line, Note, Part, Stop
from thorganby_cli.engine.names import refuse_repeats
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.header import header_name, player_names
from thorganby_cli.referee.checkpoints import check_expect
from thorganby_cli.referee.diagnosis import diagnose, read_waivers, waivable
from thorganby_cli.referee.interventions import adjust, adjustable, change_rules, game_over, stop
from thorganby_cli.referee.position import Position
from thorganby_cli.rulesets.editions import edition_names
from thorganby_cli.rulesets.merging import rules_for


class Referee:
    """Applies a line or refuses it, and a refused line changes nothing.

    Rules change the state as they go, with no copy to fall back on. After a refusal the referee plays the
    accepted lines again instead, so `position` is then a new object.
    """

    def __init__(self, game: AnyGame, header: Header, number: int = 1, *, keep_going: bool = False) -> None:
        """With `keep_going`, a breach that could be waived is applied as if it were, but is an error."""
        self.game = game
        self.header = header
        self.header_number = number
        self.edition = header_name(edition_names(game), header.edition)
        self.first_rules = rules_for(game, self.edition, header.rules)
        self._keep_going = keep_going
        self._moves = game.moves
        self._shared: dict[type[Line], Callable[[Position, Any, Context], None]] = {
            Note: lambda position, line, ctx: None,
            game.expect_type: check_expect,
            game.adjust_type: adjust,
            ChangeRules: change_rules,
            Stop: stop,
        }
        self._start()

    def _start(self) -> None:
        self.played: list[tuple[int, Line]] = []
        self.diagnostics: list[Diagnosis] = []
        self.waived: list[Diagnosis] = []
        """The breaches that the table let stand."""
        self._ended_at = 0
        self._ctx = ctx = Context(self.header_number)
        self.effects = ctx.effects
        """What followed from the latest line."""
        allowed = read_waivers(self.game, self.header.allow) if self.header.allow else ()
        names = player_names(self.game, self.header, self.first_rules)
        self.position = Position(self.game, self.game.start(self.header, names, self.first_rules, ctx))
        self._report(allowed)

    @property
    def state(self) -> Any:
        return self.position.state

    def play(self, number: int, line: Line, strict: bool = False) -> None:
        """With `strict`, this line is refused for a breach even by a referee who keeps going."""
        ctx, position = self._ctx, self.position
        state = position.state
        ctx.line = number
        ctx.effects.clear()
        allowed = line.allow and read_waivers(self.game, line.allow)
        ctx.allowed = waivable(self.game) if self._keep_going and not strict else allowed
        try:
            if self._ended_at and self._needs_a_live_game(line):
                raise game_over(position, self._ended_at)
            if move := self._moves.get(type(line)):
                move(state, line, ctx)
            else:
                self._shared[type(line)](position, line, ctx)
        except Refusal as refusal:
            refusal.waivers = allowed
            self.rewind(len(self.played))
            self._check_form(line)
            raise
        if allowed or ctx.breaches or ctx.warnings:
            self._report(allowed)
        if (state.finished or position.stopped) and not self._ended_at:
            self._ended_at = number
        self.played.append((number, line))

    def rewind(self, kept: int) -> None:
        """Go back to just after the first `kept` lines that followed the header."""
        played = self.played[:kept]
        self._start()
        for number, line in played:
            self.play(number, line)

    def fresh(self) -> "Referee":
        """Another referee of the same game, just after the header."""
        return Referee(self.game, self.header, self.header_number, keep_going=self._keep_going)

    def copy(self) -> "Referee":
        """Another referee at the same line, to try lines on."""
        twin = self.fresh()
        for number, line in self.played:
            twin.play(number, line)
        return twin

    def diagnose(
        self, refusal: Refusal, line: int, severity: Literal["error", "warning"] = "error"
    ) -> Diagnosis:
        return diagnose(refusal, line, severity, self.game, self.edition, self.state.rules)

    def _needs_a_live_game(self, line: Line) -> bool:
        is_move = type(line) in self._moves and not isinstance(line, self.game.moves_after_the_end)
        return is_move or isinstance(line, Stop)

    def _check_form(self, line: Line) -> None:
        """Look for the faults of form that only the rules reveal: they outrank the fault found first."""
        self.game.check_form(self.state, line)
        for field, amounts in _amounts_in(line):
            refuse_repeats(self.game.score_items if field == "items" else adjustable(self.position), amounts)

    def _report(self, allowed: tuple[str, ...]) -> None:
        breaches, number = self._ctx.breaches, self._ctx.line
        for code, refusal in breaches.items():
            refusal.waivers = allowed if code in allowed else ()
            self.diagnostics.append(self.diagnose(refusal, number, "warning" if code in allowed else "error"))
            if code in allowed:
                self.position.irregular = True
                self.waived.append(self.diagnostics[-1])
        for refusal in self._ctx.warnings:
            refusal.remedies.append(
                f"edition {self.edition} was released without this check, so the line stands"
            )
            self.diagnostics.append(self.diagnose(refusal, number, "warning"))
        self._ctx.warnings.clear()
        for code in allowed:
            if code not in breaches:
                unused = Refusal(
                    "unused-allow", f"the line allows {code}, but does not break it", allowed=code
                )
                self.diagnostics.append(self.diagnose(unused, number, "warning"))
        breaches.clear()


def _amounts_in(part: Part) -> Iterator[tuple[str, dict[str, int]]]:
    """Each field that holds amounts, at any depth."""
    for field in part.__struct_fields__:
        value = getattr(part, field)
        if isinstance(value, dict) and field not in ("meta", "set"):
            yield field, value
        elif isinstance(value, list | tuple):
            for inner in value:
                yield from _amounts_in(inner) if isinstance(inner, Part) else ()
