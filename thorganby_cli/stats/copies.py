"""Finding the records that are copies of one game, so that it counts once, by its fullest record."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from thorganby_cli.engine.lines import GENERATED, Expect, Header, Leave, Line, Note, is_move
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import renamed
from thorganby_cli.record.source import data_lines
from thorganby_cli.record.trail import Total, Trail, amendments_in
from thorganby_cli.referee.completeness import exclusion
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.identity import identify

_REMARKS = frozenset(("allow", "note", "time", "meta", "why"))
_DISTINCTIVE_MOVES = 20
"""With fewer moves and no whole game, two records are copies only if they also share players and date."""
_encode = msgspec.json.Encoder(order="sorted", decimal_format="number").encode


def bare_fields(move: Line) -> dict[str, Any]:
    """The move's fields, without its waivers, notes and time."""
    return {name: value for name, value in msgspec.to_builtins(move).items() if name not in _REMARKS}


def _digest(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest())


class Fingerprint(Struct):
    """What a record has in common with its copies."""

    now: tuple[int, int]
    """Two digests: of the moves, or of the result if the record is only a final table; and of the text."""
    past: bytes
    """The digests after each line, as an array. An older copy has one of them as its `now`."""
    fullness: tuple[int, ...]


class Fingerprinter:
    """A watcher that makes a fingerprint.

    Seats are hashed apart, as plans and meals may come in any order.
    """

    def __init__(self) -> None:
        self._seats: dict[str, str] = {}
        self._made = Counter[str]()
        self._total = self._occasion = self._moves = 0
        self._is_distinctive, self._rules = False, ""
        self._past = array("Q")

    def __call__(self, referee: Referee, played: Played) -> None:
        game, state, header, line = referee.game, referee.state, referee.header, played.line
        if line is header or (isinstance(line, Leave) and line.to is not None):
            self._seats = {player.name: str(player.seat) for player in state.players}
        if line is header:
            self._meter = game.meter()
            self._rules = identify(game, referee.edition, referee.first_rules).id
            self._add([self._rules, len(self._seats), self._meter.setup(state)])
            self._occasion = _occasion(header, self._seats)
        elif played.move and is_move(line) and not (isinstance(line, Leave) and line.to):
            fields = bare_fields(self._meter.without_labels(renamed(played.move.line(), self._seats)))
            self._made[seat := fields.get("player", "")] += 1
            self._moves += type(line) in game.move_types
            self._add([self._made[seat], fields])
        else:
            return
        self._is_distinctive = self._moves >= _DISTINCTIVE_MOVES or (
            state.finished and not referee.position.partial
        )
        self._past.append(self._total if self._is_distinctive else self._total ^ self._occasion)

    def _add(self, value: object) -> None:
        self._total = (self._total + _digest(_encode(value))) % (1 << 64)

    def fingerprint(self, referee: Referee, data: bytes) -> Fingerprint:
        trail = Trail(data)
        texts, struck = _as_first_written(data, trail)
        lines = [each.line for each in referee.played]
        notes = [line for line in lines if isinstance(line, Note)]
        fullness = (
            bool(exclusion(referee)),
            sum(note.rating is not None for note in notes),
            len(trail.marks) + struck,
            len(notes) + sum(line.note is not None for line in lines),
            sum(isinstance(line, Expect) for line in lines),
        )
        # Unless a line was struck out or put in, an older text has the older moves too.
        past = self._past + (texts if struck or trail.marks else array("Q"))
        results = self._results(referee, trail) if referee.position.over else []
        is_only_a_table = referee.position.partial and not self._is_distinctive
        now = results[0] if results and is_only_a_table else self._past[-1]
        past.extend(results)
        return Fingerprint((now, texts[-1] if texts else now), past.tobytes(), fullness)

    def _results(self, referee: Referee, trail: Trail) -> list[int]:
        """A digest of who scored what on that day: now, and before each amendment."""
        now = [Total(each.name, each.total) for each in referee.position.standings()]
        marks = [*trail.marks.values(), *amendments_in(referee.header)]
        return [
            _occasion(referee.header, [each.name for each in totals], self._rules, [t.total for t in totals])
            for totals in (now, *(mark.before.players for mark in marks if mark.before))
        ]


def _occasion(header: Header, players: Iterable[str], *more: object) -> int:
    return _digest(_encode([[*map(fold, players)], header.date, (header.meta or {}).get(GENERATED), *more]))


def _as_first_written(data: bytes, trail: Trail) -> tuple["array[int]", int]:
    """A digest of the text up to each line, before any undo or correction; and how many are struck out."""
    digests, text, struck = array("Q"), blake2b(digest_size=8), 0
    for number, raw in data_lines(data):
        if raw.startswith(b"{") and number not in trail.added:
            written, is_struck, _ = raw.strip().removesuffix(b"}").partition(b',"void":')
            struck += bool(is_struck)
            text.update(written)
            digests.append(int.from_bytes(text.digest()))
    return digests, struck


class Copy(NamedTuple):
    of: str
    has_the_same_moves: bool

    def __str__(self) -> str:
        return f"{'same moves as' if self.has_the_same_moves else 'an older copy of'} {self.of}"


def copies_among(records: Mapping[str, Fingerprint]) -> dict[str, Copy]:
    """The files that are copies. Of records that are as full as each other, the first counts."""
    fullest_first = sorted(records, key=lambda file: records[file].fullness, reverse=True)
    ending_with: dict[int, str] = {}
    copies: dict[str, Copy] = {}
    for file in fullest_first:
        if same := [ending_with[digest] for digest in records[file].now if digest in ending_with]:
            copies[file] = Copy(same[0], records[file].now[0] in ending_with)
        else:
            ending_with |= dict.fromkeys(records[file].now, file)
    for file in fullest_first:
        if file in copies:
            continue
        for digest in array("Q", records[file].past):
            if (older := ending_with.get(digest, file)) == file or older in copies:
                continue
            # The shorter game is the newer record if its last moves were undone.
            if records[file].now[1] not in array("Q", records[older].past):
                copies[older] = Copy(file, has_the_same_moves=False)
    return copies
