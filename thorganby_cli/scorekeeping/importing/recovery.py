"""Ways to go on after a refused row. A draft for the record takes only those that make up no move."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from operator import or_

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import seat_word
from thorganby_cli.engine.lines import Expect, Line, PlayerLine, Unseen
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.remedies import Amend
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.scorekeeping.entries import Request
from thorganby_cli.scorekeeping.importing.doubts import Doubts, is_of_holdings, subjects_of
from thorganby_cli.scorekeeping.importing.drafts import END_ROUND, Draft, RowRefused
from thorganby_cli.scorekeeping.importing.rewording import (
    by_other_players,
    with_a_similar_word,
    with_a_word_less,
)

_MOST_DRAFTS = 40
_MOST_TIES = 8
_MOST_MISSING_LINES = 30
_NAME_GIVEN = re.compile(r'(?:name:| =)"?([^" ]+)', re.IGNORECASE)


def ways_on(refusals: list[RowRefused]) -> Iterator[Draft]:
    """The drafts after a row that each of these refused, the likeliest first. There is at least one."""
    first, *others = refusals
    yield from (_with_doubts(first, each, near=True) for each in islice(_near(first), _MOST_DRAFTS))
    yield from (_with_doubts(first, each, near=False) for each in _rough(first))
    for refused in others[:_MOST_TIES]:
        mended = next(_near(refused), None)
        yield _with_doubts(refused, mended, near=True) if mended else way_past(refused)


def way_past(refused: RowRefused) -> Draft:
    """One way on, for a row that may well be right."""
    return _with_doubts(refused, next(_rough(refused)), near=False)


def _near(refused: RowRefused) -> Iterator[Draft]:
    """The ways that are so near to what was typed that one of them is probably what happened."""
    draft, row, line = refused.draft, refused.row, refused.line
    if refused.is_a_repeat or refused.is_a_count:
        yield draft.passed_over(row)
    ended = [*_accepted(refused, [END_ROUND])]
    for each in () if refused.is_a_count else ended:
        with suppress(RowRefused):
            yield each.after(row)
    if refused.is_of_timing and row.round is not None:
        # Either this heading has the wrong number, or all from here on have.
        for each in [*ended, draft.passed_over(row)]:
            yield from (each, replace(each, misnumbered=row.round - each.position.state.round))
    if not refused.is_a_count and not draft.for_the_record:
        remedies = [each for each in refused.refusal.remedies if isinstance(each, Amend)]
        yield from _accepted(refused, (as_json(replace(line, **each.fields)) for each in remedies if line))
        yield from _accepted(refused, by_other_players(refused))
        yield from () if refused.is_of_timing else _accepted(refused, with_a_similar_word(refused))


def _rough(refused: RowRefused) -> Iterator[Draft]:
    """The ways that only keep the game going: a waiver, a part of the entry, or stand-ins."""
    draft, row, line = refused.draft, refused.row, refused.line
    is_early = refused.is_of_timing or (row.round is not None and not line)
    if is_early:
        yield from _after_missing_lines(refused)
    if not draft.for_the_record:
        balance = "to go on" if isinstance(line, Expect) else None
        with suppress(RowRefused):
            yield draft.entered(row, Request(refused.entry, tuple(waivable(draft.position.game)), balance))
        if not (is_early or refused.is_a_count):
            yield from islice(_accepted(refused, with_a_word_less(refused)), 1)
    ways = [draft.passed_over(row), *_with_a_stand_in(draft, refused)]
    yield from sorted(ways, key=lambda way: not _stands_for(refused, way.new_lines))
    if not (is_early or line):  # out of its time, an entry may not even be readable
        yield from _after_missing_lines(refused)


def _stands_for(refused: RowRefused, lines: list[Line]) -> bool:
    """Whether the row was probably meant to be what these lines stand in for."""
    draft, line = refused.draft, refused.line
    if not lines or refused.is_of_timing or refused.is_a_count:
        return False
    if not isinstance(lines[-1], Unseen):
        return refused.entry == END_ROUND
    return lines[-1].player in refused.players and type(line) not in draft.position.game.slips().optional


def _accepted(refused: RowRefused, entries: Iterable[str]) -> Iterator[Draft]:
    tried = (refused.draft.tried(refused.row, entry) for entry in entries)
    return (each for each in tried if isinstance(each, Draft))


def _with_a_stand_in(draft: Draft, refused: RowRefused) -> list[Draft]:
    """With an unseen line of each player who owes one, or else with the round ended."""
    game, starts, found = draft.position.game, [draft], []
    if game.shorthand().implied(draft.position.state):
        with suppress(RowRefused):
            starts.insert(0, draft.entered(refused.row, Request(game.shorthand().implied_entry.typed)))
    for start in starts:
        for name in start.position.turn().players:
            with suppress(RowRefused):
                found.append(
                    start.entered(
                        refused.row, Request(f"{seat_word(name, start.position.state.names)} unseen")
                    )
                )
    return found or [*islice(_with_the_round_ended(starts[0], refused), 1)]


def _with_the_round_ended(draft: Draft, refused: RowRefused) -> Iterator[Draft]:
    """If the round cannot end as things stand, a position says that it did. A waiver would say too much."""
    why = "the round could not be ended as it was written down"
    ends: list[dict[str, object]] = [{"round": draft.position.state.round + 1}, {"finished": True}]
    parts = [] if draft.position.over else ends
    for entry in (END_ROUND, *(as_json({"type": "position", **part, "why": why}) for part in parts)):
        with suppress(RowRefused):
            yield draft.entered(refused.row, Request(entry))


def _after_missing_lines(refused: RowRefused) -> Iterator[Draft]:
    """With as many stand-ins before the row as make it timely."""
    draft = refused.draft
    for _ in range(_MOST_MISSING_LINES):
        filled = _with_a_stand_in(draft, refused)
        for each in filled:
            try:
                yield each.after(refused.row)
                return
            except RowRefused as again:
                if not again.is_of_timing and refused.row.round is None:
                    yield next(_rough(again))
                    return
        if not filled:
            return
        draft = filled[0]


def _in_a_tile_phase(draft: Draft) -> bool:
    return draft.position.turn().phase in draft.position.game.shorthand().consequences.tile_phases


def _is_a_turn(draft: Draft, line: Line | None) -> bool:
    return isinstance(line, draft.position.game.shorthand().turns)


def _with_doubts(refused: RowRefused, draft: Draft, near: bool) -> Draft:
    lines = draft.lines_since(refused.draft)
    gaps = sum(isinstance(line, Unseen) for line in lines)
    # For a line that comes too early, one missing line is as likely as any near way.
    guesses = 0 if near or refused.is_a_count else gaps - 1 if refused.is_of_timing and gaps else max(gaps, 1)
    doubts = reduce(or_, _left_unknown(refused, lines, near), draft.doubts)
    if draft.for_the_record and draft.accepted is not refused.row:
        draft = draft.parked(refused.row, refused.refusal.code)
    return replace(draft, doubts=doubts, guesses=draft.guesses + guesses)


def _left_unknown(refused: RowRefused, lines: list[Line], near: bool) -> Iterator[Doubts]:
    """The doubts that come of playing these lines in place of the row."""
    draft, refusal, position = refused.draft, refused.refusal, refused.draft.position
    if refused.is_a_repeat and not lines:
        return
    everyone, gaps = frozenset(position.state.names), sum(isinstance(line, Unseen) for line in lines)
    this_round = frozenset([position.state.round])
    names = {f"name:{fold(name)}" for name in _NAME_GIVEN.findall(refused.entry)}
    yield Doubts(counts=everyone, subjects=frozenset(subjects_of(refusal, position) | names))
    if gaps:
        yield Doubts(goods=everyone, board=gaps > 1 or _in_a_tile_phase(draft))
    players = refused.players.union(line.player for line in lines if isinstance(line, PlayerLine))
    if refused.is_a_count:
        if lines and not refused.is_explained:  # if the table's count is right, some move is not
            yield Doubts(goods=players, pieces=players)
    elif refused.is_of_timing:
        yield Doubts(goods=players, rounds=this_round, board=_is_a_turn(draft, refused.line) and not near)
    elif is_of_holdings(refusal, position):
        # The slip may be in any earlier move. After a turn left out, unnamed turns go to the wrong players.
        yield Doubts(goods=refused.players, pieces=refused.players)
        may_be_shifted = _is_a_turn(draft, refused.line) and not refused.named_player
        if may_be_shifted or refusal.code in position.game.shorthand().consequences.of_a_missing_tile:
            yield Doubts(goods=everyone, board=_in_a_tile_phase(draft), rounds=this_round)
    elif not (near or gaps):
        yield Doubts(goods=players, pieces=frozenset() if _in_a_tile_phase(draft) else players)
        yield Doubts(board=any(_is_a_turn(draft, line) for line in lines))
