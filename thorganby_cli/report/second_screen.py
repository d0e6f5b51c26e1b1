"""The page for a second screen, and what it announces when lines are taken back or changed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.lines import Expect, Line
from thorganby_cli.engine.words import amount, listed
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.knowledge import TABLE, Knowledge, known_to, may_tell
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.report.game_page import table_html
from thorganby_cli.report.steps import Steps
from thorganby_cli.views.ledger import net_changes

_MOST_LINES = 3


class Difference(Struct):
    """The lines of two versions of a record, from the first that differs to the last."""

    removed: list[Played]
    added: list[Played]
    is_at_the_end: bool

    @property
    def is_undo(self) -> bool:
        return self.is_at_the_end and bool(self.removed) and not self.added

    @property
    def is_revision(self) -> bool:
        """Whether anything has happened but that play went on."""
        return bool(self.removed or (self.added and not self.is_at_the_end))


class Revision(Struct):
    is_undo: bool
    was: str
    now: str
    transfers: dict[str, str]
    """What each player must give back or take."""


def difference(before: Referee, after: Referee) -> Difference:
    """Checkpoints are left out, since they change nothing on the table."""
    old, new = (
        [each for each in referee.history if not isinstance(each.line, Expect)] for referee in (before, after)
    )
    start = _alike(old, new)
    end = _alike(reversed(old[start:]), reversed(new[start:]))
    return Difference(old[start : len(old) - end], new[start : len(new) - end], is_at_the_end=not end)


def _alike(old: Iterable[Played], new: Iterable[Played]) -> int:
    """The number of lines at the start of both that say the same."""
    count = 0
    for one, other in zip(old, new, strict=False):
        if _substance(one.line) != _substance(other.line):
            break
        count += 1
    return count


def _substance(line: Line) -> Line:
    return replace(line, time=None, meta=None)


def revision(before: Steps, after: Steps, changed: Difference, referee: Referee) -> Revision:
    """Both `Steps` are public. The referee has played the record as it is now."""
    known = known_to(referee, TABLE)
    owed = _balances(after)
    owed.subtract(_balances(before))
    transfers = {
        player.name: text
        for player in known.position.state.players
        if (text := ", and ".join(_transfers(owed, player.seat)))
    }
    was = _sentences(before, changed.removed, known)
    return Revision(changed.is_undo, was, _sentences(after, changed.added), transfers)


def _sentences(steps: Steps, lines: list[Played], known_now: Knowledge | None = None) -> str:
    """With `known_now`, a line that was taken back is only named if it may be a secret again."""
    entries = {entry.line: entry for entry in steps.entries}
    texts = []
    for each in lines[:_MOST_LINES]:
        entry = entries[each.number]
        is_secret = (
            known_now and known_now.is_unrevealed(each.number) and may_tell(known_now.secrets, each.line)
        )
        texts.append(f"{entry.player}'s {entry.type}" if is_secret and entry.player else entry.text)
    if more := len(lines[_MOST_LINES:]):
        texts.append(f"and {more} more")
    return "; ".join(texts)


def _balances(steps: Steps) -> Counter[tuple[int, str, str]]:
    """Every count at the end, by seat, place and good."""
    assert steps.replay.referee
    seats, balances = steps.replay.referee.state.all_seats, Counter[tuple[int, str, str]]()
    for change in (change for entry in steps.entries for event in entry.events for change in event.changes):
        balances[seats[change.player], change.place, change.good] += change.change
    return balances


def _transfers(owed: Counter[tuple[int, str, str]], seat: int) -> Iterator[str]:
    for verb, sign, preposition in (("gives back", -1, "from"), ("takes", 1, "onto")):
        goods = [
            amount(sign * count, good) + (f" {preposition} {place}" if place else "")
            for (whose, place, good), count in owed.items()
            if whose == seat and sign * count > 0
        ]
        if goods:
            yield f"{verb} {listed(goods)}"


class SecondScreen:
    """Follows one record. While the record has an error, the page keeps showing the last good table."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._shown: Steps | None = None
        self._referee: Referee | None = None
        self._moves = 0
        self._revision: Revision | None = None

    def read(self, data: bytes) -> Diagnosis | None:
        """Take the record as it is now, and return its error."""
        replay = Replay(data)
        if not replay.referee:
            return replay.errors[0]
        moves = [each.number for each in replay.referee.played if not isinstance(each.line, Expect)]
        # Keep the last table if an error in an early line would take it back by rounds.
        if replay.ok or len(moves) >= self._moves:
            self._moves = len(moves)
            self._show(data, replay.referee, moves)
        return next(iter(replay.errors), None)

    def _show(self, data: bytes, referee: Referee, moves: list[int]) -> None:
        before = self._shown
        changed = difference(self._referee, referee) if self._referee else Difference([], [], True)
        is_revised = changed.is_revision or (self._revision is not None and not changed.added)
        # The step before the last is drawn too, to tell what is new. After a revision, nothing is.
        first = [0, 0, *moves][-1 if is_revised else -2]
        self._shown, self._referee = Steps(data, self._file, secrets=False, first=first), referee
        if before and changed.is_revision:
            self._revision = revision(before, self._shown, changed, referee)
        elif changed.added:
            self._revision = None

    def html(self, trouble: str = "") -> str | None:
        """The page, or None until the record has had a sound header."""
        steps = self._shown
        if not steps or not (referee := steps.replay.referee):
            return None
        last = next(entry for entry in steps.entries if entry.line == steps.lines[-1])
        news = {
            "revision": self._revision,
            "last": last,
            "gains": net_changes([last]),
            "announcement": referee.game.screen_view().announcement(referee.state),
        }
        return table_html("screen", steps, referee, reloads=True, trouble=trouble, **news)
