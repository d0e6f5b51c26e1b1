"""Recognising one game in two records: the same rules, setup and moves, however they were written down."""

from collections import defaultdict
from hashlib import blake2b
from typing import Any

import msgspec

from thorganby_cli.engine.lines import Adjust, ChangeRules, Line
from thorganby_cli.referee.canonical import canonical
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.identity import identify

_REMARKS = frozenset(("allow", "note", "time", "meta", "why", "name", "player"))
_encode = msgspec.json.Encoder(order="sorted").encode


class Fingerprint:
    """A watcher. Each seat's moves are kept apart, since plans and meals may be recorded in any order."""

    def __init__(self) -> None:
        self._seats: dict[str, int] = {}
        self._moves: dict[int, list[object]] = defaultdict(list)

    def __call__(self, referee: Referee, number: int, line: Line) -> None:
        game, state = referee.game, referee.state
        if line is referee.header:
            self._seats = {player.name: player.seat for player in state.players}
            rules = identify(game, referee.edition, referee.first_rules)
            self._moves[-1] += rules.id, len(self._seats), game.meter().setup(state)
        elif type(line) in game.moves or isinstance(line, Adjust | ChangeRules):
            fields = msgspec.to_builtins(canonical(referee, line))
            self._moves[self._seats.get(fields.get("player"), -1)].append(self._nameless(fields))

    def _nameless(self, value: Any) -> Any:
        """Without remarks, and with the seat in place of the name in a place such as `Ann:D4`."""
        if type(value) is dict:
            if "type" not in value and "at" not in value and "to" not in value:
                return value  # amounts or rules, whose keys are the user's
            return {
                key: inner if type(inner) is int else self._nameless(inner)
                for key, inner in value.items()
                if key not in _REMARKS
            }
        if type(value) is str:
            owner, colon, place = value.partition(":")
            return f"{self._seats.get(owner, owner)}:{place}" if colon else value
        return [self._nameless(inner) for inner in value] if isinstance(value, list | tuple) else value

    def digest(self) -> bytes:
        return blake2b(_encode(sorted(self._moves.items())), digest_size=16).digest()
