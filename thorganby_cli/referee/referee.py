"""The history of one game: each line that was accepted, the position they led to, and their diagnostics."""

from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from typing import Any

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal, Severity
from thorganby_cli.engine.lines import Header, Line
from thorganby_cli.engine.state import AnyState
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee import judge
from thorganby_cli.referee.diagnosis import diagnose_in
from thorganby_cli.referee.judge import Played
from thorganby_cli.rulesets.values import changes_between, merged, rules_for


class Referee:
    """Plays lines one at a time and keeps them. A search needs no history, and uses `judge` on a position."""

    def __init__(self, game: AnyGame, header: Header, number: int = 1, *, keep_going: bool = False) -> None:
        """With `keep_going`, a breach that could be waived is applied, but still reported as an error."""
        self.game, self.header, self.header_number, self._keep_going = game, header, number, keep_going
        self.position, self.opening = judge.start(game, header, number)
        self.edition = self.position.edition
        self.first_rules = rules_for(game, self.edition, header.rules)
        """As the header gives them."""
        self.played: list[Played] = []
        """The lines after the header."""
        self.diagnostics: list[Diagnosis] = []
        self._report(self.opening)

    @property
    def state(self) -> AnyState:
        return self.position.state

    @property
    def latest(self) -> Played:
        return self.played[-1] if self.played else self.opening

    @property
    def history(self) -> list[Played]:
        """The header, and the lines after it."""
        return [self.opening, *self.played]

    def declared_rules(self) -> Any:
        """The rules as the header and any `rules` lines give them, without what a custom rule has `set`."""
        standing = self.state.standing_rules
        at_the_start = self.game.set_up(self.first_rules, len(self.state.players))
        if at_the_start is self.first_rules:
            return standing
        try:
            return merged(self.game, self.first_rules, changes_between(at_the_start, standing))[0]
        except Refusal:  # a change makes sense only with what was set
            return standing

    def play(self, number: int, line: Line) -> Played:
        """Apply the line, or raise its `Refusal`."""
        played = judge.play(self.position, line, number, keep_going=self._keep_going)
        self.played.append(played)
        if played.breaches or played.waivers:
            self._report(played)
        return played

    def canonical(self) -> Line:
        """The canonical form of the latest line."""
        return judge.canonical(self.position, self.latest)

    def canonical_header(self) -> Header:
        header = judge.canonical(*judge.start(self.game, self.header))
        assert isinstance(header, Header)
        return header

    def diagnostics_from(self, number: int) -> list[Diagnosis]:
        """The diagnostics of that line and later ones."""
        return self.diagnostics[bisect_left(self.diagnostics, number, key=lambda each: each.line) :]

    def copy(self) -> "Referee":
        twin = copy(self)
        twin.position, twin.played, twin.diagnostics = (
            self.position.copy(),
            self.played[:],
            self.diagnostics[:],
        )
        return twin

    def fresh(self) -> "Referee":
        """Another referee of the same game, just after the header."""
        return Referee(self.game, self.header, self.header_number, keep_going=self._keep_going)

    def _report(self, played: Played) -> None:
        """Add a diagnostic for each code that was broken, and for each that was waived needlessly."""
        for breach in played.breaches:
            if played.cited and breach.code in played.waivers:
                continue  # it is regular play under that rule
            severity: Severity = "warning" if breach.code in played.waivers else "error"
            self.diagnostics.append(diagnose_in(self.position, breach, played.number, severity))
        broken = [breach.code for breach in played.breaches]
        for code in played.waivers:
            if code not in broken:
                unused = Refusal(
                    "unused-allow", f"the line allows {code}, but does not break it", allowed=code
                )
                self.diagnostics.append(diagnose_in(self.position, unused, played.number, "warning"))


Watcher = Callable[[Referee, Played], None]
"""Called after the header and after each accepted line, for a tool that needs the state at that moment."""
