"""Putting a move together by taps, from the legal moves and their parts alone.

Each move is a bag of `Tap`s: its type, its places and its other values. A player's taps narrow the moves down
to one. Further taps then narrow down that move's extensions in the same way.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from msgspec import Struct, json, to_builtins

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line, type_of
from thorganby_cli.engine.moves import AnyGameMove, as_move
from thorganby_cli.engine.parts import places_in
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.record.reader import encode, reader_for
from thorganby_cli.referee.position import Position
from thorganby_cli.serving.waiting import is_the_tables

TYPE, PLACE = "type", "place"
_MOST_SENTENCES, _MOST_RARE_SENTENCES = 6, 3
"""The most moves of one type that get a button each: if the move is due, and if it is optional."""
_MOST_OFFERED = 40
_MOST_UNITS = 100


class Tap(NamedTuple):
    """A field and its value. A place is `AREA/LABEL`. Goods take one tap for each."""

    field: str
    value: str
    is_number: bool = False


class Draft(Struct, frozen=True):
    """A move that is being put together. The page keeps it, and sends it with each tap."""

    line: dict[str, Any] | None = None
    """The move so far, if a whole one has been reached."""
    taps: tuple[Tap, ...] = ()
    """The taps since."""


def as_fields(line: Line) -> dict[str, Any]:
    fields: dict[str, Any] = json.decode(encode(line))
    return fields


class Choice(Struct):
    """A button, which leads to another draft. It offers one value, or else a whole move."""

    draft: Draft
    move: AnyGameMove
    tap: Tap | None = None
    is_chosen: bool = False


class Drafted(Struct, kw_only=True):
    """Where a draft stands, and what can be tapped next."""

    draft: Draft
    move: AnyGameMove | None = None
    """The move that the taps have reached. It may lack further parts."""
    choices: list[Choice] = []
    offered: dict[str, Draft] = {}
    """The places that can be tapped next, each with the draft that it leads to."""
    example: AnyGameMove | None = None
    """A move that those places can lead to."""
    chosen: list[str] = []
    """The places that have been tapped."""


class _Option:
    """A move that a draft can become. `taps` are those that it has beyond the draft's line."""

    def __init__(self, state: Any, move: AnyGameMove, taps: Counter[Tap], is_usual: bool) -> None:
        self._state, self.move, self.taps, self.is_usual = state, move, taps, is_usual

    @cached_property
    def is_open(self) -> bool:
        return self.move.may_become_legal(self._state)

    def left(self, taps: Iterable[Tap]) -> list[Tap]:
        """The taps that the move needs after these. Its type needs none."""
        return [tap for tap in self.taps - Counter(taps) if tap.field != TYPE]


class Drafting:
    """The moves of some types that one player can make, in a position that holds only what they know."""

    def __init__(self, position: Position, player: BasePlayer, kinds: list[type[AnyGameMove]]) -> None:
        self._game, self._state, self._player, self._kinds = position.game, position.state, player, kinds
        self._view = position.game.report_view() if position.game.has_drawings else None

    def taps_of(self, line: Line) -> Counter[Tap]:
        drawn = [each for each in places_in(line) if self._view and self._view.is_a_place(each.label)]
        labels = {each.label for each in drawn}
        fields = to_builtins(line)
        taps = [Tap(TYPE, fields.pop("type")), *(Tap(PLACE, f"{each.area}/{each.label}") for each in drawn)]
        fields.pop("player", None)
        taps += (tap for tap in _values("", fields) if tap.value.rpartition(":")[2] not in labels)
        return Counter(taps)

    @cached_property
    def _first_options(self) -> list[_Option]:
        state, player, options = self._state, self._player, []
        for kind in self._kinds:
            candidates = list(kind.candidates(state, player))
            empty = (each for each in candidates[:1] if len(self.taps_of(each.line())) == 1)
            others = chain(candidates, *(each.extensions(state) for each in empty))
            options += self._options(chain.from_iterable(kind.usual(state, player)), others, Counter())
        return options

    def _options(
        self, usual: Iterable[AnyGameMove], others: Iterable[AnyGameMove], known: Counter[Tap]
    ) -> list[_Option]:
        options: dict[bytes, _Option] = {}
        for moves, is_usual in ((usual, True), (others, False)):
            for move in moves:
                if (key := encode(line := move.line())) not in options:
                    taps = self.taps_of(line)
                    options[key] = _Option(self._state, move, taps - known if known else taps, is_usual)
        return list(options.values())

    def _extensions(self, move: AnyGameMove) -> list[_Option]:
        state = self._state
        return self._options(move.usual_extensions(state), move.extensions(state), self.taps_of(move.line()))

    def own_move(self, fields: dict[str, Any]) -> AnyGameMove | None:
        """The move of these fields, if it is this player's and of one of the types."""
        try:
            line = reader_for(self._game).from_fields(fields)
            if self._game.move_types.get(type(line)) not in self._kinds:
                return None
            move = as_move(self._state, line)
        except Refusal:
            return None
        return move if move.player is self._player or is_the_tables(type(move)) else None

    @cached_property
    def start(self) -> Drafted:
        """What is offered before any tap."""
        self._offer(found := Drafted(draft=Draft()), Draft(), self._first_options)
        return found

    def drafted(self, draft: Draft) -> Drafted | None:
        """Where the draft stands, or None if it can become no legal move."""
        if draft == Draft():
            return self.start
        base = self.own_move(draft.line) if draft.line else None
        if draft.line and not (base and base.may_become_legal(self._state)):
            return None
        options = self._extensions(base) if base else self._first_options
        fitting = _with(options, draft.taps)
        if draft.taps and not any(each.is_open for each in fitting):
            return None
        found = Drafted(draft=draft, move=base)
        if reached := _reached(fitting, draft.taps):
            found.move, longer = reached.move, Draft(as_fields(reached.move.line()))
            self._offer(found, longer, self._extensions(reached.move))
            found.choices[:0] = self._alternatives(draft, options, reached)
        else:
            self._offer(found, draft, fitting)
        known = self.taps_of(found.move.line()) if found.move else Counter()
        found.chosen = [tap.value for tap in (*known, *draft.taps) if tap.field == PLACE]
        found.move = None if draft.taps and not reached else found.move
        return found

    def after_tap(self, now: Drafted, place: str, name: str) -> Drafted:
        """The draft after a tap on a place or a named piece. A tap that fits no move changes nothing."""
        tap, line, taps = Tap(PLACE, place), now.draft.line, now.draft.taps
        if place in now.offered:
            drafts = [now.offered[place]]
        elif tap in taps:  # a second tap takes the first back
            drafts = [Draft(line, tuple(each for each in taps if each != tap and not each.is_number))]
        elif place in self.start.offered and not line:  # start again there, with the same names if they fit
            names = (each for each in taps if each.field != PLACE and not each.is_number)
            drafts = [Draft(None, (*names, tap)), self.start.offered[place]]
        else:
            choices = (*now.choices, *self.start.choices)
            drafts = [each.draft for each in choices if each.tap and each.tap.value == name][:1]
        return next(filter(None, map(self.drafted, drafts)), now)

    def _offer(self, found: Drafted, draft: Draft, options: list[_Option]) -> None:
        """Add the places and the choices that narrow these options down."""
        by_type: dict[type, tuple[list[_Option], list[_Option]]] = {}
        for option in options:
            places = [tap for tap in option.left(draft.taps) if tap.field == PLACE]
            by_type.setdefault(type(option.move), ([], []))[not places].append(option)
            if any(tap.value not in found.offered for tap in places) and option.is_open:
                found.example = found.example or option.move
                found.offered |= {tap.value: Draft(draft.line, (*draft.taps, tap)) for tap in places}
        for placed, placeless in by_type.values():
            found.choices += _by_value(draft, placed, names_only=True)
            placeless = [each for each in placeless if each.is_open]
            if draft.line or draft.taps:
                found.choices += _by_value(draft, placeless) or _whole(placeless)
            elif placeless:
                found.choices += _first_choices(placeless)

    def _alternatives(self, draft: Draft, options: list[_Option], reached: _Option) -> list[Choice]:
        """The other moves at the places that were tapped, such as another number of settlers."""
        broad = Draft(draft.line, tuple(tap for tap in draft.taps if not tap.is_number))
        here = [
            each
            for each in _with(options, broad.taps)
            if all(tap.field != PLACE for tap in each.left(broad.taps)) and each.is_open
        ]
        if len(here) < 2 or not any(tap.field == PLACE for tap in broad.taps):
            return []
        choices = _by_value(broad, [each for each in here if each.left(broad.taps)], even_if_alike=True)
        for choice in choices:
            choice.is_chosen = choice.tap in reached.taps
        return choices


def _values(field: str, value: Any) -> Iterator[Tap]:
    if isinstance(value, dict) and field and all(type(count) is int for count in value.values()):
        for good, count in value.items():
            yield from [Tap(field, good)] * min(count, _MOST_UNITS)
    elif isinstance(value, dict):
        yield from chain.from_iterable(map(_values, value, value.values()))
    elif isinstance(value, list | tuple):
        yield from chain.from_iterable(_values(field, item) for item in value)
    else:
        yield Tap(field, field if value is True else str(value), type(value) is int)


def _with(options: list[_Option], taps: tuple[Tap, ...]) -> list[_Option]:
    wanted = Counter(taps).items()
    return [each for each in options if all(each.taps[tap] >= count for tap, count in wanted)]


def _reached(fitting: list[_Option], taps: tuple[Tap, ...]) -> _Option | None:
    """The option that the taps stand for: the only one left, or the usual one that lacks only numbers."""
    if not taps:
        return None
    first, *others = islice((each for each in fitting if each.is_open), 2)
    if not others:
        return first
    placed = [each for each in fitting if all(tap.field != PLACE for tap in each.left(taps)) and each.is_open]
    if len(placed) == 1 and any(tap.field == PLACE for tap in taps):
        return placed[0]
    whole = [each for each in placed if all(tap.is_number for tap in each.left(taps))]
    if not whole or any(each.taps == whole[0].taps for each in whole[1:]):
        return None
    return min(whole, key=lambda each: (not each.is_usual, len(each.left(taps))))


def _by_value(
    draft: Draft, options: list[_Option], names_only: bool = False, even_if_alike: bool = False
) -> list[Choice]:
    """A choice for each value of the first field that is still open in all of the options."""
    firsts: dict[str, dict[Tap, _Option]] = {}
    shared: set[str] | None = None
    for option in options:
        left = [
            tap
            for tap in option.left(draft.taps)
            if tap.field != PLACE and not (names_only and tap.is_number)
        ]
        shared = {tap.field for tap in left if shared is None or tap.field in shared}
        for tap in left:
            if tap not in firsts.setdefault(tap.field, {}) and option.is_open:
                firsts[tap.field][tap] = option
    for field, values in firsts.items():
        if field in (shared or ()) and (len(values) > 1 or even_if_alike or not draft.taps):
            return [
                Choice(Draft(draft.line, (*draft.taps, tap)), option.move, tap)
                for tap, option in sorted(
                    values.items(), key=lambda item: item[0].is_number and int(item[0].value)
                )
            ][:_MOST_OFFERED]
    if draft.taps or draft.line:
        lefts = [(option, option.left(draft.taps)) for option in options if option.is_open and not names_only]
        if lefts[1:] and all(len(left) == 1 for _, left in lefts):  # each adds one value, to any field
            return [
                Choice(Draft(draft.line, (*draft.taps, *left)), option.move, left[0])
                for option, left in lefts
            ]
    return []


def _whole(options: list[_Option]) -> list[Choice]:
    return [Choice(Draft(as_fields(each.move.line())), each.move) for each in options[:_MOST_OFFERED]]


def _first_choices(options: list[_Option]) -> list[Choice]:
    """For the moves of one type that have no place: the usual ones whole, and the rest under their type."""
    move = options[0].move
    is_urgent = move.is_owed or move.mends
    usual = [each for each in options if each.is_usual]
    shown = usual if len(usual) <= (_MOST_SENTENCES if is_urgent else _MOST_RARE_SENTENCES) else []
    tap = Tap(TYPE, type_of(move.line_type))
    return [*_whole(shown), *([Choice(Draft(None, (tap,)), move, tap)] if len(shown) < len(options) else [])]
