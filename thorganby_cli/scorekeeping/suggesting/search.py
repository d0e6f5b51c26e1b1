"""The search: try the likeliest slips first, until the rest are too unlikely to be told."""

from collections.abc import Callable, Iterator

from thorganby_cli.engine.lines import Expect, Unseen, is_pin
from thorganby_cli.engine.parts import ANOTHER_MOVE
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.suggesting import guesses
from thorganby_cli.scorekeeping.suggesting.guesses import Slip
from thorganby_cli.scorekeeping.suggesting.leads import Leads
from thorganby_cli.scorekeeping.suggesting.missing_lines import MissingLines
from thorganby_cli.scorekeeping.suggesting.suspicion import Spot, spots
from thorganby_cli.scorekeeping.suggesting.trials import Trials

Progress = Callable[[int, int], None]
"""Told how many places have been searched, and how many there are."""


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
        yield from guesses.other_moves(position, line) if far_fetched else ()
    elif len(spot.seats) == 1:
        yield from guesses.by_another_player(position, line, spot.seats)
