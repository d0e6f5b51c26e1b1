"""Following a source to its end, to find each fault that does not follow from another.

After a fault there are several drafts, one for each way to go on. The likeliest is followed until it is
refused, and then the next catches up. A row is a fault only if every draft that gets so far refuses it.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import BadText
from thorganby_cli.scorekeeping.entries import OpenQuestion
from thorganby_cli.scorekeeping.importing.drafts import END_ROUND, Draft, RowRefused
from thorganby_cli.scorekeeping.importing.recovery import way_past, ways_on
from thorganby_cli.scorekeeping.importing.sources import Row

_MOST_ROWS_BEHIND = 300


class Checker:
    def __init__(self, start: Draft, for_the_record: bool = False) -> None:
        self.draft = replace(start, for_the_record=for_the_record)
        self.faults: list[RowRefused] = []
        self.refused = 0
        """How many rows every draft has refused, whether or not that was a fault of their own."""
        self._others: Iterator[Draft] = iter(())
        self._since: list[Row] = []
        """The rows that the other drafts have yet to read."""

    def read(self, row: Row) -> None:
        if len(self._since) == _MOST_ROWS_BEHIND:
            self._others, self._since = iter(()), []
        refusals: list[RowRefused] = []
        for draft in self._drafts():
            try:
                # A draft that guesses more has more excuses, and would hide a fault that a better one shows.
                is_as_good = draft.guesses <= self.draft.guesses or refusals[0].is_of_timing
                self.draft = _after(draft, row) if is_as_good else draft.after(row)
            except RowRefused as refused:
                refusals.append(refused)
            else:
                self._since.append(row)
                return
        if isinstance(refusals[0].refusal, OpenQuestion):  # all that follows depends on the answer
            raise BadText(row.line, refusals[0].refusal)
        self.refused += 1
        refusals.sort(key=lambda each: each.draft.guesses)
        if not refusals[0].is_explained:
            self.faults.append(refusals[0])
        self._others, self._since = ways_on(refusals), []
        self.draft = next(self._others)

    def _drafts(self) -> Iterator[Draft]:
        """Each that gets as far as the next row."""
        yield self.draft
        for draft in self._others:
            try:
                for row in self._since:
                    draft = _after(draft, row)
            except RowRefused:
                continue
            yield draft


def _after(draft: Draft, row: Row) -> Draft:
    """The draft after the row, which may be refused for what the draft has in doubt."""
    try:
        return draft.after(row)
    except RowRefused as refused:
        if draft.for_the_record and refused.makes_sense and not refused.is_a_repeat:
            return way_past(refused)
        # A line can be early just because the round's last moves were forced, and are now a choice.
        cause = draft.tried(row, END_ROUND) if refused.is_of_timing else refused
        if isinstance(cause, Draft) or cause.is_of_timing or not cause.is_explained:
            raise
        if cause is not refused and "choices" not in cause.refusal.data:
            raise
        return way_past(refused)
