"""The bot that searches: it tries each candidate in play-outs of games whose hidden parts are sampled."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, log2
from random import Random
from typing import Any

from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Line, Stop
from thorganby_cli.engine.moves import as_move
from thorganby_cli.engine.state import AnyState
from thorganby_cli.simulation.contract import SEARCH, Dealer, Decision, MoveOrPass, OwnBot

DEFAULT_EFFORT = 24
_MOST_LINES = 1000
"""After a play-out that is longer than this, the bot does not search for the rest of the round."""
_MOST_PROPOSALS = 200
_FEWEST_CANDIDATES = 2


class _TooLong(Exception):
    """A play-out had too many lines, as when rules make so many goods that discarding them never ends."""


def search_bots(dealer: Dealer[Any], state: AnyState, effort: int) -> dict[int, OwnBot]:
    """By seat, the bots that search. Each spends about `effort` play-outs on a decision."""
    seats = [player.seat for player in state.players if dealer.seats[player.name] == SEARCH]
    return {seat: SearchBot(dealer, state, seat, effort) for seat in seats}


class SearchBot:
    """Chooses by successive halving: after each stage of play-outs, the worse half of the moves drop out."""

    def __init__(self, dealer: Dealer[Any], state: AnyState, seat: int, effort: int) -> None:
        self._dealer, self._state, self._seat, self._effort = dealer, state, seat, effort
        self._random = Random(f"{dealer.seed}/{seat}/search")
        self._unsearched_round: int | None = None

    def __call__(self, decision: Decision) -> MoveOrPass:
        known = self._dealer.game.secrets().known_state(self._state, self._seat)
        candidates = self._candidates(known, decision)
        if len(candidates) > 1 and known.round != self._unsearched_round:
            try:
                return self._best(known, decision, candidates)
            except _TooLong:
                self._unsearched_round = known.round
        return candidates[0] if candidates else None

    def _sample(self, known: AnyState) -> tuple[AnyState, str]:
        """A game that agrees with all that the bot knows, and the seed of its draws and choices."""
        seed = str(self._random.getrandbits(64))
        return self._dealer.for_play_out(seed).sample(known, self._seat), seed

    def _candidates(self, known: AnyState, decision: Decision) -> list[MoveOrPass]:
        """The different legal answers to try, the most promising first."""
        state, seed = self._sample(known)
        dealer = self._dealer.for_play_out(seed)
        most = max(self._effort // 2, _FEWEST_CANDIDATES)
        wanted: dict[str, MoveOrPass] = {}
        avoided: list[MoveOrPass] = []
        for move in islice(dealer.candidates(state, self._seat, decision), max(_MOST_PROPOSALS, most)):
            if move and not (decision.allows(move) and move.is_legal(state)):
                continue
            if move and dealer.avoids(state, decision, move):
                avoided.append(move)
            else:
                wanted.setdefault(repr(move and move.line()), move)
            if len(wanted) == most:
                break
        return list(wanted.values()) or avoided[:most]

    def _best(self, known: AnyState, decision: Decision, candidates: list[MoveOrPass]) -> MoveOrPass:
        totals = dict.fromkeys(range(len(candidates)), 0.0)
        left = self._effort
        for stage, stages_left in enumerate(range(ceil(log2(len(candidates))), 0, -1)):
            samples = min(max(left // (stages_left * len(totals)), 1), left // len(totals))
            last_round = self._dealer.last_round_to_play(known, decision, stage)
            for _ in range(samples):
                # All candidates meet the same luck, so that it drops out of their differences.
                state, seed = self._sample(known)
                for each in totals:
                    totals[each] += self._lead(state.copy(), seed, decision, candidates[each], last_round)
            left -= samples * len(totals)
            ranked = sorted(totals, key=lambda each: (-totals[each], each))
            totals = {each: totals[each] for each in ranked[: ceil(len(ranked) / 2)]}
        return candidates[next(iter(totals))]

    def _lead(
        self, state: AnyState, seed: str, decision: Decision, move: MoveOrPass, last_round: int | None
    ) -> float:
        """Play on from the move, and give the bot's lead in points over its best rival."""
        dealer = self._dealer.for_play_out(seed)
        _play(state, dealer.lines_from(state, self._seat, decision, move), last_round)
        points = {player.seat: dealer.estimate(state, player) for player in state.present}
        return points.pop(self._seat) - max(points.values(), default=0)


def _play(state: AnyState, lines: Iterator[Line], last_round: int | None) -> None:
    """Apply a dealer's lines. They are legal, so the referee need not judge them."""
    for number, line in enumerate(lines, 1):
        if type(line) is Stop:
            return
        if number > _MOST_LINES:
            raise _TooLong
        as_move(state, line).apply(state, Context(number))
        if last_round is not None and state.round > last_round:
            return
