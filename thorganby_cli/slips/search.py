"""The search for a slip: try the likeliest first, until the rest are too unlikely to report."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain, islice
from math import inf

from thorganby_cli.engine.lines import Expect, Line, Unseen, is_pin
from thorganby_cli.engine.moves import as_move
from thorganby_cli.engine.parts import ANOTHER_MOVE, parts_of, places_in
from thorganby_cli.referee.judge import is_timely
from thorganby_cli.referee.position import Position
from thorganby_cli.slips import guesses
from thorganby_cli.slips.guesses import FILLED_IN, LEFT_OUT, Slip, Spot, spots
from thorganby_cli.slips.leads import Leads, unordered
from thorganby_cli.slips.trials import Misfit, Trials

_EACH_PART = 0.1
"""What each step from a shortest move adds to the rarity."""
_IF_NOT_MISSED = 2
"""The rarity added when no later line is out of turn, since the next move can explain almost any count."""
_MOST_ONCE_ONE_FITS = 500
"""The most lines of a batch to try once a change fits. The likeliest come first."""
_MOST_STALLS_IF_OWED, _MOST_STALLS_IF_OPTIONAL = 25, 2
"""How many lines in a row to build on without getting nearer."""
_TAKEN_LATER = 4
"""The number of later uses of a piece's places that outweigh one of them being taken by a later line."""
_MOST_ALIKE = 3
"""The most equally near lines to build on. Parts that change nothing can give hundreds."""
Progress = Callable[[int, int], None]
"""A callback that receives the number of places searched so far, and the total."""


class MissingLines:
    """Searches for a whole line that is missing.

    There are far too many to try them all: one plan can have millions. So the search starts from the shortest
    moves, and from the player's previous and next moves. It keeps extending or altering the line that brings
    the record nearest to being valid.
    """

    def __init__(self, leads: Leads) -> None:
        self._leads = leads
        self._trials = trials = leads.trials
        failed = trials.before(trials.failure)
        self._misfit = trials.misfit(failed, trials.failure)
        self._owed: tuple[type[Line], ...] = (
            Unseen,
            *(kind.line_type for kind in failed.game.moves if kind.is_owed),
        )
        owed_at = [index for index, line in enumerate(trials.lines) if isinstance(line, self._owed)]
        self._owed_from = max((index + 1 for index in owed_at if index < trials.failure), default=0)
        """The first index at which an owed move can be missing: a gap before it would have failed earlier."""
        following = next((index for index in owed_at if index >= trials.failure), None)
        self._if_owed = _IF_NOT_MISSED if following is None else 0
        if following is not None and is_timely(failed, trials.lines[following]):
            self._owed_from = len(trials.lines)

    def before(self, position: Position, spot: Spot) -> None:
        self._look(position, spot, inserted=True)

    def in_place_of(self, position: Position, spot: Spot) -> None:
        """Try moves in place of a line that gives none: an `unseen` line, or one that cannot be read."""
        self._look(position, spot, inserted=False)

    def _look(self, position: Position, spot: Spot, inserted: bool) -> None:
        trials, index, starts = self._trials, spot.index, []
        for kind, player in guesses.open_moves(position, spot.seats):
            rarity = spot.rarity + kind.rarity + (LEFT_OUT if inserted else FILLED_IN).rarity
            rarity += self._if_owed if inserted and kind.is_owed else 0
            is_possible = not inserted or self._may_be_before(position, index, player.seat, kind.is_owed)
            if is_possible and rarity < self._leads.too_rare:
                moves = list(trials.effort.on_each(kind.candidates(position.state, player)))
                repeats = guesses.repeats(trials, position, index, kind.line_type, player.seat)
                starts.append((moves, repeats if kind.is_owed else iter(()), rarity, kind.is_owed))
        for moves, repeats, rarity, is_owed in sorted(starts, key=lambda start: len(start[0])):
            later = filter(None, islice(trials.lines, index, None))
            lines = _likeliest_first([move.line() for move in moves], later)
            self._build_up(position, index, inserted, chain(lines, repeats), rarity, is_owed)

    def _may_be_before(self, position: Position, index: int, seat: int, is_owed: bool) -> bool:
        """Whether to try a move of this player's before this line. Only one of equivalent places is tried."""
        trials, line = self._trials, self._trials.lines[index]
        if is_owed and index < self._owed_from:
            return False
        if index == trials.failure:
            return True
        if isinstance(line, Expect):
            return not (index and isinstance(trials.lines[index - 1], Expect))
        return is_owed or guesses.seat_of(position, line) in (None, seat)

    def _build_up(
        self,
        position: Position,
        index: int,
        inserted: bool,
        lines: Iterable[Line],
        rarity: float,
        is_owed: bool,
    ) -> None:
        """Try the lines, then those one step from the nearest so far, and so on until one fits."""
        leads, trials, known = self._leads, self._trials, len(self._leads)
        kind = LEFT_OUT if inserted else FILLED_IN
        most_stalls = _MOST_STALLS_IF_OWED if is_owed else _MOST_STALLS_IF_OPTIONAL
        nearest: list[tuple[Misfit, int, int, Line]] = []
        seen: set[str] = set()
        built_on: Counter[Misfit] = Counter()
        best, left, parts = self._misfit, most_stalls, 0
        while left:
            for tried, line in enumerate(lines):
                is_enough = leads.too_rare < inf and tried > _MOST_ONCE_ONE_FITS
                if is_enough or rarity + parts * _EACH_PART >= leads.too_rare:
                    return
                slip = Slip(kind, line, kind.why)
                if not (failed := leads.try_(position, index, slip, rarity + parts * _EACH_PART, inserted)):
                    continue
                reaches, after = failed
                if is_owed and self._is_out_of_step(position, after, reaches):
                    return
                if reaches >= trials.failure or not inserted:
                    misfit = trials.misfit(after, reaches)
                    if is_owed or misfit < self._misfit:
                        heappush(nearest, (misfit, parts, trials.effort.steps, line))
            while nearest and built_on[nearest[0][0]] >= _MOST_ALIKE:
                heappop(nearest)
            if len(leads) > known or not nearest:
                return
            misfit, parts, _, line = heappop(nearest)
            built_on[misfit] += parts > 0
            left = most_stalls if misfit < best else left - 1
            best, parts, lines = min(best, misfit), parts + 1, self._one_step_from(position, line, seen)

    def _one_step_from(self, position: Position, line: Line, seen: set[str]) -> Iterator[Line]:
        """The legal lines, not yet seen, that are this one with a part added or altered."""
        longer = (move.line() for move in as_move(position.state, line).extensions(position.state))
        altered = (slip.line for slip in guesses.within_the_line(position, line) if slip.line)
        for each in self._trials.effort.on_each(chain(longer, altered)):
            if guesses.is_legal(position, each) and (key := unordered(each)) not in seen:
                seen.add(key)
                yield each

    def _is_out_of_step(self, before: Position, after: Position, index: int) -> bool:
        """Whether the inserted move makes the turn at `index` untimely, as any move of its type would."""
        line = self._trials.lines[index]
        is_a_turn = isinstance(line, self._owed) and not isinstance(line, Unseen)
        return is_a_turn and after.state.round == before.state.round and not is_timely(after, line)


def _likeliest_first(moves: list[Line], later: Iterable[Line]) -> list[Line]:
    """Sort the moves: a missing piece most likely stood where later lines use one, and put none."""
    if not (moves and any(part.puts for part in parts_of(type(moves[0])).values())):
        return moves
    clues: dict[tuple[str, str], int] = {}
    for place in (place for line in later for place in places_in(line)):
        clues.setdefault((place.area, place.label), 1 if place.part.follows else -_TAKEN_LATER)
    return sorted(moves, key=lambda line: -sum(clues.get(place[:2], 0) for place in places_in(line)))


def search(leads: Leads, progress: Progress) -> None:
    trials = leads.trials
    failed, missing = trials.lines[trials.failure], MissingLines(leads)
    if (
        trials.refusal
        and trials.refusal.code == "mismatch"
        and isinstance(failed, Expect)
        and not is_pin(failed)
        and failed.refused is None
    ):
        position = trials.before(trials.failure)
        for slip in guesses.miscounts(position, failed):
            leads.try_(position, trials.failure, slip, slip.kind.rarity)
    # Each spot is visited twice: for the usual slips, and much later for the far-fetched ones.
    visits = sorted(
        (spot.rarity + ANOTHER_MOVE.rarity * far_fetched, far_fetched, spot)
        for spot in spots(trials)
        for far_fetched in (False, True)
    )
    for done, (rarity, far_fetched, spot) in enumerate(visits):
        if rarity >= leads.too_rare:
            return
        progress(done, len(visits))
        position, line = trials.before(spot.index), trials.lines[spot.index]
        for slip in trials.effort.on_each(_slips(trials, position, spot, far_fetched)):
            if (slip.kind is ANOTHER_MOVE) == far_fetched:
                leads.try_(position, spot.index, slip, spot.rarity + slip.kind.rarity)
        if not far_fetched:
            if line is None or isinstance(line, Unseen):
                missing.in_place_of(position, spot)
            missing.before(position, spot)


def _slips(trials: Trials, position: Position, spot: Spot, far_fetched: bool) -> Iterator[Slip]:
    line = trials.lines[spot.index]
    if guesses.seat_of(position, line) in (None, *spot.seats):
        yield from guesses.struck_out(trials, position, spot.index)
        yield from guesses.by_another_player(position, line, range(len(position.state.players)))
        yield from guesses.within_the_line(position, line)
        if far_fetched:
            yield from guesses.other_moves(position, line)
    elif len(spot.seats) == 1:
        yield from guesses.by_another_player(position, line, spot.seats)
