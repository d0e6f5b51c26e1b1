"""A served record as it stands, and what each link may know of it and do."""

from functools import cached_property

from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import Expect, Line, Note
from thorganby_cli.engine.moves import AnyGameMove, GameMove
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.judge import Played, after, check, is_timely
from thorganby_cli.referee.knowledge import TABLE, Knowledge, known_to
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.logbook import InvalidRecord, Logbook
from thorganby_cli.serving import waiting
from thorganby_cli.serving.drafts import Drafting
from thorganby_cli.serving.links import Links
from thorganby_cli.views.public import in_public

_REPLACED = "The record now has another game or number of players: run `thorganby serve` again."


class Table:
    """One version of a record that has no error."""

    def __init__(self, referee: Referee, links: Links, version: str) -> None:
        self.referee, self.version, self._links = referee, version, links
        self.game, self.state = referee.game, referee.state
        self._draftings: dict[tuple[int, int | None], Drafting] = {}

    @cached_property
    def announced(self) -> list[Line]:
        """The due lines that wait for nobody. They count as played, and the next entry writes them."""
        position = self.known_to(None).position
        due = offers.announced(position)
        return due if due and not waiting.awaited(position) else []

    def known_to(self, viewer: int | None) -> Knowledge:
        """What the player in that seat knows; or, with None, what everyone does."""
        return known_to(self.referee, TABLE if viewer is None else viewer)

    def position(self, viewer: int | None) -> Position:
        """The position as the viewer knows it, after the `announced` lines."""
        known = self.known_to(viewer).position
        return after(known, self.announced) if self.announced else known

    @cached_property
    def public(self) -> Position:
        return self.position(None)

    @cached_property
    def table_move(self) -> AnyGameMove | None:
        return waiting.table_move(self.public)

    @cached_property
    def awaited(self) -> list[int]:
        """The seats that must say that they are done before the game can go on."""
        return [player.seat for player in waiting.awaited(self.public)]

    def moment(self, seat: int) -> str:
        """This point of the game for one player. It changes with the phase, and with each move of theirs."""
        own = [each.number for each in self.moves_of(seat)][-1:]
        return f"{self.state.round} {self.public.turn().phase} {own}"

    def is_done(self, seat: int) -> bool:
        return self._links.done.get(seat) == self.moment(seat)

    def not_done(self, but: int | None = None) -> list[str]:
        """The names of the awaited players who have yet to say that they are done, leaving out one seat."""
        seats = (seat for seat in self.awaited if seat != but and not self.is_done(seat))
        return [self.state.players[seat].name for seat in seats]

    def choice_of(self, seat: int) -> AnyGameMove | None:
        """The table's move, if this player has a choice in it, as in an order of production."""
        move = self.table_move
        if move and move.player.seat == seat and any(move.usual_extensions(self.public.state)):
            return move
        return None

    def obstacle(self, seat: int) -> Refusal | None:
        """Why the table's move would be refused, if a move of this player's must first mend that."""
        position = self.public
        if not (self.table_move and (fault := check(position, self.table_move.line()))):
            return None
        player = position.state.players[seat]
        mending = (kind for kind in position.timely_moves(player) if kind.mends == fault.code)
        return fault if any(any(kind.legal(position.state, player)) for kind in mending) else None

    def drafting(self, seat: int, viewer: int | None) -> Drafting:
        """The moves of one seat, as `viewer` knows them. The scorekeeper knows only what everyone does."""
        if (seat, viewer) not in self._draftings:
            position = self.position(viewer)
            player = position.state.players[seat]
            timely = [] if seat in position.state.absent else position.timely_moves(player)
            kinds = [kind for kind in timely if not waiting.is_the_tables(kind) or self.choice_of(seat)]
            self._draftings[seat, viewer] = Drafting(position, player, kinds)
        return self._draftings[seat, viewer]

    def moves_of(self, seat: int) -> list[Played]:
        """The moves that the player has made, without those of the whole table."""
        made = filter(waiting.made_by_a_player, self.referee.played)
        return [each for each in made if isinstance(each.move, GameMove) and each.move.player.seat == seat]

    def last_plan(self, seat: int) -> Played | None:
        """The player's latest secret plan, once it has been revealed."""
        plan = next(filter(self._is_a_plan, reversed(self.moves_of(seat))), None)
        return plan if plan and not self.is_secret(plan) else None

    def last_to_take_back(self, seat: int) -> Played | None:
        """The player's last move, unless it has been revealed, or a later line may rest on it."""
        if not (own := self.moves_of(seat)):
            return None
        played, last = self.referee.played, own[-1]
        if self._is_a_plan(last) and not self.is_secret(last):
            return None
        index = next(index for index in reversed(range(len(played))) if played[index] is last)
        later = [each for each in played[index + 1 :] if not self._is_aside(each, seat)]
        if not all(map(waiting.made_by_a_player, later)):
            return None
        if later:
            before = after(self.referee.fresh().position, (each.line for each in played[:index]))
            if not all(is_timely(before, each.line) for each in later):
                return None
        return last

    def _is_a_plan(self, played: Played) -> bool:
        return type(played.line) is self.game.shorthand().secret_plan

    def is_secret(self, played: Played) -> bool:
        """Whether any part of the line is still hidden from the table."""
        return self.known_to(None).hides_part_of(played.number, played.line)

    def _is_aside(self, played: Played, seat: int) -> bool:
        """Whether the line is a note, or another player's count of their goods."""
        line = played.line
        is_a_count = isinstance(line, Expect) and line.player and self.state.all_names.matches(line.player)
        return isinstance(line, Note) or bool(is_a_count and not self.is_by(line, seat))

    def is_by(self, line: Line, seat: int) -> bool:
        """Whether the line names anyone who has held that seat."""
        name = getattr(line, "player", None)
        holders = self.state.seat_holders(self.state.players[seat].name)
        return name is not None and any(each in holders for each in self.state.all_names.matches(name))


class Served:
    """Reads the record afresh for each request, since anything may have written to it."""

    def __init__(self, path: str, links: Links, game: AnyGame, seats: int) -> None:
        """The links and the pages were made for this game and this many seats."""
        self.path, self.links, self.book = path, links, Logbook(path)
        self._made_for = game, seats
        self._latest: tuple[str, Table | str] | None = None

    def now(self) -> tuple[str, Table | str]:
        """The record's version, and its table; or what is wrong with it, in words that tell no secret."""
        try:
            data = read_file(self.path)
        except CannotRun:
            return "unreadable", "The record cannot be read."
        version = self.links.signed("version", data, self.links.done)
        if not self._latest or self._latest[0] != version:
            try:
                table = Table(self.book.referee(data), self.links, version)
                is_the_same = (table.game, len(table.state.players)) == self._made_for
                self._latest = version, table if is_the_same else _REPLACED
            except InvalidRecord as invalid:
                error = in_public(invalid.replay).errors[0]
                self._latest = version, f"Line {error.line} of the record has an error: {error.message}."
        return self._latest

    def forget(self) -> None:
        """Call before writing, which may change the referee that the latest table holds."""
        self._latest = None
