"""Recognising one game in two records: the same rules, setup and moves, however they were written down."""

from collections import defaultdict
from hashlib import blake2b
from typing import Any

import msgspec

from thorganby_cli.engine.lines import Adjust, ChangeRules, Leave, Line, PositionLine, Unseen
from thorganby_cli.referee.referee import Referee, game_moves
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.identity import identify

_REMARKS = frozenset(("allow", "note", "time", "meta", "why"))
_encode = msgspec.json.Encoder(order="sorted").encode


def bare_fields(move: Line) -> dict[str, Any]:
    """Without what was only said about it."""
    return {name: value for name, value in msgspec.to_builtins(move).items() if name not in _REMARKS}


class Fingerprint:
    """A watcher. Each seat's moves are kept apart, since plans and meals may be recorded in any order."""

    def __init__(self) -> None:
        self._seats: dict[str, str] = {}
        self._moves: dict[str, list[object]] = defaultdict(list)

    def __call__(self, referee: Referee, number: int, line: Line) -> None:
        game, state = referee.game, referee.state
        if line is referee.header:
            self._seats = {player.name: str(player.seat) for player in state.players}
            self._meter = game.meter()
            rules = identify(game, referee.edition, referee.first_rules)
            self._moves[""] += rules.id, len(self._seats), self._meter.setup(state)
        elif isinstance(line, Leave) and line.to is not None:
            self._seats = {player.name: str(player.seat) for player in state.players}
        elif referee.last_move and (
            type(line) in game_moves(game)
            or isinstance(line, Adjust | ChangeRules | Leave | PositionLine | Unseen)
        ):
            move = self._meter.without_labels(game.renamed(referee.last_move.line(), self._seats))
            fields = bare_fields(move)
            self._moves[fields.get("player", "")].append(fields)

    def digest(self) -> bytes:
        return blake2b(_encode(sorted(self._moves.items())), digest_size=16).digest()


def fingerprint_of(data: bytes) -> bytes:
    fingerprint = Fingerprint()
    Replay(data, watch=fingerprint, wants_effects=False)
    return fingerprint.digest()
