"""Tracing a mismatch back: the last checkpoint that agreed, and the lines since that changed the figure."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.events import Transfer
from thorganby_cli.engine.lines import Expect, Line, PositionLine
from thorganby_cli.engine.words import line_numbers
from thorganby_cli.referee.checkpoints import BOARD, Mismatch, Subject, figures
from thorganby_cli.referee.judge import Played, play, start
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import LeaveMove

_MOST_LINES = 40


class _History:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.agreed: dict[Subject, int] = {}
        self.changes: dict[Subject, deque[tuple[int, int]]] = defaultdict(lambda: deque(maxlen=_MOST_LINES))
        self.scores = self._scores()

    def _scores(self) -> dict[Subject, int]:
        scores = {}
        for standing in self.position.standings():
            scores[Subject("score", standing.name)] = standing.total
            scores.update({Subject("items", standing.name, item): n for item, n in standing.items.items()})
        return scores

    def play(self, number: int, line: Line) -> None:
        played = play(self.position, line, number, keep_going=True)
        if isinstance(move := played.move, LeaveMove) and move.typed.to:
            self._hand_over(move.typed.player, move.typed.to)
        before, self.scores = self.scores, self._scores()
        # A change of rules can bring a new item of the score.
        changed = {each: step for each, n in self.scores.items() if (step := n - before.get(each, 0))}
        for transfer in (event for event in played.events if isinstance(event, Transfer)):
            for stash, good, change in transfer.changes():
                subject = Subject("holds", stash.owner, good, stash.place)
                changed[subject] = changed.get(subject, 0) + change
        for subject, change in changed.items():
            self.changes[subject].append((number, change))
        if isinstance(line, PositionLine):
            self._take_as_counted(number, line)

    def _take_as_counted(self, number: int, line: PositionLine) -> None:
        """Start the history of the holdings that a position gives afresh, since it replaces them."""
        state = self.position.state
        for typed, part in (line.players | line.tally).items():
            if part.holds is not None:
                for good in self.position.game.goods(state.rules):
                    self.agreed[subject := Subject("holds", state.names[typed], good)] = number
                    self.changes.pop(subject, None)

    def _hand_over(self, name: str, successor: str) -> None:
        by_subject: list[dict[Subject, Any]] = [self.agreed, self.changes, self.scores]
        for known in by_subject:
            for subject in [each for each in known if each.player == name]:
                known[replace(subject, player=successor)] = known.pop(subject)

    def compare(self, number: int, line: Expect) -> None:
        """Start afresh the history of each figure of the checkpoint that agrees."""
        for figure in figures(self.position, line):
            if figure.table == figure.referee:
                self.agreed[figure.subject] = number
                self.changes.pop(figure.subject, None)

    def annotate(self, diagnostic: Diagnosis, mismatch: Mismatch) -> None:
        differences = {figure.subject: figure.as_data() for figure in mismatch.wrong}
        for subject, data in differences.items():
            if not subject.player or subject.field == BOARD:
                continue
            agreed, changes = self.agreed.get(subject), self.changes[subject]
            data.update(last_agreed=agreed, changed_at=[number for number, _ in changes])
            since = f"last agreed at line {agreed}" if agreed else "no earlier checkpoint agreed"
            lines = line_numbers([f"{number} ({change:+})" for number, change in changes], _MOST_LINES)
            latest = "most lately " if len(changes) == _MOST_LINES else ""
            moved = f"changed {latest}at {lines}"
            still = "unchanged since" if agreed else "unchanged since setup"
            diagnostic.message += f". {subject}: {since}; {moved if changes else still}"
        diagnostic.data["differences"] = list(differences.values())


def trace_mismatches(position: Position, played: Iterable[Played], diagnostics: Iterable[Diagnosis]) -> None:
    """Add to each mismatch the history of its figures. That takes one more replay of the `played` lines."""
    wanted = {each.line: (each, each.refusal) for each in diagnostics if isinstance(each.refusal, Mismatch)}
    if not wanted:
        return
    history = _History(start(position.game, position.header)[0])
    for each in played:
        if each.breaches and each.number in wanted:
            history.annotate(*wanted.pop(each.number))
        if isinstance(each.line, Expect):
            history.compare(each.number, each.line)
        else:
            history.play(each.number, each.line)
    for refused in wanted.values():  # a refused checkpoint comes after all that was played
        history.annotate(*refused)
