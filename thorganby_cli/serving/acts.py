"""What a tap can write. Each act is judged against the record as it stands, and is written at most once."""

from typing import Annotated, Any

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from thorganby_cli.corrections.undoing import undo
from thorganby_cli.engine.diagnostics import CannotRun, Refusal, in_shorthand
from thorganby_cli.engine.lines import BEST_RATING, Line, Note, Signed
from thorganby_cli.engine.moves import as_move
from thorganby_cli.engine.words import capitalised, listed
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import as_json, reader_for
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.judge import check
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.echo import can_be_balanced
from thorganby_cli.scorekeeping.entries import EntryRefused, Request
from thorganby_cli.scorekeeping.logbook import ChangedOutside, now, write_over
from thorganby_cli.serving import waiting
from thorganby_cli.serving.table import Served, Table

_LONGEST_TEXT = 2000
_MOST_TRIES = 5
_STALE = "The table has moved on, so nothing was written."
Text = Annotated[str, Meta(max_length=_LONGEST_TEXT)]


class _Act(Struct, tag_field="act", tag=str.lower, kw_only=True, forbid_unknown_fields=True):
    seen: str = ""
    """The version of the record that the page showed, which tells a tap that is sent twice from two taps."""
    round: int = 0


class Move(_Act):
    line: dict[str, Any]


class Done(_Act):
    moment: str
    is_done: bool = True


class TakeBack(_Act):
    number: int
    mark: str
    """Tells the line from any other that comes to have its number."""


class Count(_Act):
    holds: Annotated[dict[str, Signed], Meta(min_length=1)]
    is_disputed: bool = False


class Rate(_Act):
    rating: Annotated[int, Meta(ge=1, le=BEST_RATING)] | None = None
    remark: Text = ""


class Type(_Act):
    """The scorekeeper's entry, with any breaches that the table allows."""

    text: Text
    allow: tuple[str, ...] = ()
    adjusts: bool = False


class Undo(_Act):
    pass


SeatAct = Move | Done | TakeBack | Count | Rate
Act = SeatAct | Type | Undo


class NotWritten(Exception):
    """An act that wrote nothing. `offers` are other acts for the scorekeeper, each with its label."""

    def __init__(self, message: str, offers: list[tuple[str, Act]] | None = None) -> None:
        super().__init__(message)
        self.message, self.offers = message, offers or []


def line_mark(served: Served, line: Line) -> str:
    return served.links.signed("line", as_json(line))


def perform(served: Served, act: Act, seat: int | None, viewer: int | None) -> None:
    """Carry the act out for a seat. If another program writes meanwhile, judge it again."""
    for _ in range(_MOST_TRIES):
        try:
            return _Acting(served, act, viewer).perform(seat)
        except ChangedOutside:
            continue
        except Refusal as refusal:
            raise NotWritten(refusal.message) from None
        except CannotRun as error:  # its message names the file, which is no player's business
            raise NotWritten(
                str(error) if isinstance(act, Type | Undo) else "The record cannot be written."
            ) from None
    raise NotWritten("The record keeps changing, so nothing was written. Try again.")


class _Acting:
    def __init__(self, served: Served, act: Act, viewer: int | None) -> None:
        self._served, self._act, self._viewer = served, act, viewer
        self._data = read_file(served.path)
        _, table = served.now()
        if isinstance(table, str):
            raise NotWritten(f"{table} Nothing is written until it is mended.")
        self._table: Table = table

    def perform(self, seat: int | None) -> None:
        act = self._act
        self._id = self._served.links.signed("tap", seat, json.encode(act))  # JSON holds any number
        if self._id.encode() in self._data:  # also if the line has been struck out since
            return
        if isinstance(act, Undo):
            self._undo(act)
        elif isinstance(act, Type):
            self._type(act)
        elif seat is None:
            raise NotWritten("Choose a player first.")
        elif isinstance(act, Rate):
            self._write(Note(act.remark.strip(), self._name(seat), rating=act.rating))
        elif isinstance(act, TakeBack):
            self._take_back(act, seat)
        elif act.round != self._table.state.round:
            raise NotWritten(_STALE)
        elif isinstance(act, Move):
            self._move(act, seat)
        elif isinstance(act, Done):
            self._done(act, seat)
        else:
            self._count(act, seat)

    def _name(self, seat: int) -> str:
        return str(self._table.state.players[seat].name)

    def _write(self, line: Line) -> None:
        table = self._table
        if table.game.shorthand().due_before(table.state, line) not in ([], table.announced):
            raise NotWritten(f"Not yet: the table is waiting for {listed(table.not_done())}.")
        try:
            self._enter(Request(as_json(line)))
        except EntryRefused:
            # The whole record may refuse a move for a reason that is another player's secret.
            known = check(self._table.position(self._viewer), line)
            raise NotWritten(
                known.message if known else "By the record, that cannot be. Ask the scorekeeper."
            ) from None

    def _enter(self, request: Request) -> None:
        book = self._served.book
        book.expected = self._data
        self._served.forget()
        book.add(replace(request, time=now(), meta={"tap": self._id}))

    def _move(self, act: Move, seat: int) -> None:
        table, position = self._table, self._table.position(self._viewer)
        if not (move := table.drafting(seat, self._viewer).own_move(act.line)):
            raise NotWritten(_STALE)
        line = move.line()  # this drops all that is not the move, such as `allow`
        if refusal := check(position, line):
            raise NotWritten(f"Not entered: {refusal.message}")
        if move.is_owed and (others := table.not_done(but=seat)):
            public = waiting.awaited_before(table.public, as_move(table.public.state, line))
            if names := [each.name for each in public if each.name in others]:
                raise NotWritten(f"Not yet: {listed(names)} must first say that they are done.")
        self._write(line)
        if waiting.is_the_tables(type(move)):
            self._served.links.keep(done={})

    def _done(self, act: Done, seat: int) -> None:
        table, links = self._table, self._served.links
        if act.moment != table.moment(seat) or seat not in table.awaited:
            raise NotWritten(_STALE)
        if act.is_done and (obstacle := table.obstacle(seat)):
            raise NotWritten(obstacle.message)
        others = {each: moment for each, moment in links.done.items() if each != seat}
        is_last = not table.not_done(but=seat)
        if act.is_done and is_last and table.table_move:
            self._write(table.table_move.line())
            links.keep(done={})
        else:
            links.keep(done=others | ({seat: act.moment} if act.is_done else {}))

    def _count(self, act: Count, seat: int) -> None:
        line = reader_for(self._table.game).from_fields(
            {"type": "expect", "player": self._name(seat), "holds": act.holds}
        )
        refusal = check(self._table.public, line)
        if refusal and not (act.is_disputed and refusal.code == "mismatch"):
            raise NotWritten("Your goods have changed since. Count them again.")
        self._write(replace(line, allow=("mismatch",), note="disputed by the player") if refusal else line)

    def _take_back(self, act: TakeBack, seat: int) -> None:
        last = self._table.last_to_take_back(seat)
        if not last or (last.number, line_mark(self._served, last.line)) != (act.number, act.mark):
            raise NotWritten("That can no longer be taken back. The scorekeeper can correct it.")
        document = Document(self._data)
        document.strike(last.number, f"taken back by {self._name(seat)}")
        if not Replay(data := document.to_bytes()).ok:
            raise NotWritten("A later entry rests on that one. The scorekeeper can correct it.")
        write_over(self._served.path, self._data, data)

    def _undo(self, act: Undo) -> None:
        if act.seen != self._table.version:
            raise NotWritten("Something was entered meanwhile, so nothing was undone.")
        write_over(self._served.path, self._data, undo(self._data, self._served.path).data)

    def _type(self, act: Type) -> None:
        request = Request(act.text, act.allow, "to agree with the table's count" if act.adjusts else None)
        try:
            self._enter(request)
        except EntryRefused as refused:
            position, found = self._table.referee.position, refused.diagnostic
            hints = offers.alternatives(position, refused)
            others: list[tuple[str, Act]] = [
                (f"{hint.typed} ({hint.meaning})", replace(act, text=hint.typed)) for hint in hints
            ]
            if can_be_balanced(found):
                others.append(("Adjust to this count", replace(act, adjusts=True)))
            if codes := offers.waivers_for(position, request):
                others.append((f"Allow it ({listed(codes)})", replace(act, allow=codes)))
            help = "".join(f". {capitalised(text)}" for text in in_shorthand(found.remedies)[:1])
            raise NotWritten(f"Not entered: {found.message}{help}", others) from None
