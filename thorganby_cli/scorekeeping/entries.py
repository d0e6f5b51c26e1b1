"""Playing one entry: all of its lines, or none."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import misread, pick
from thorganby_cli.engine.diagnostics import Diagnosis, Refusal, SetRule
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Expect, Header, Line, type_of
from thorganby_cli.engine.names import fold, plain
from thorganby_cli.record.reader import encode, reader_for
from thorganby_cli.record.source import decoded
from thorganby_cli.referee.checkpoints import differences
from thorganby_cli.referee.diagnosis import codes_of, diagnose_in, read_waivers, waivable
from thorganby_cli.referee.judge import Played, after, canonical, check, play
from thorganby_cli.referee.knowledge import may_tell, public_position
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee, Watcher
from thorganby_cli.shorthand.contract import TableQuestion

if TYPE_CHECKING:
    from thorganby_cli.shorthand.ambiguity import Reading
    from thorganby_cli.shorthand.phrases import Phrase

GOES_ON = {"entry": "goes on"}
"""The `meta` of every line of an entry except the last, so that `undo` finds them all."""
EDITION_CHOSEN = {"edition": "chosen"}
"""In a header's `meta`: the edition was asked for by name, and is not just the default."""


class Request(Struct, frozen=True):
    """An entry, and what to do if the table and the referee disagree."""

    text: str
    waive: tuple[str, ...] = ()
    """Codes to waive, on whichever of the entry's lines breaks them."""
    balance: str | None = None
    """The reason for an `adjust` that makes a checkpoint agree."""
    time: str | None = None
    note: str | None = None
    """A remark that was written beside the entry."""
    meta: dict[str, Any] | None = None
    """For the entry's last line, beside any that the line has."""
    is_copy: bool = False
    """Whether the entry came with its record's header, which settles the rules on which tables differ."""
    is_placed: bool = False
    """Whether the user chose the entry's place in the record, so even a count may come before production."""
    ends_round: bool = False
    """Whether the entry belongs to the next round, so that this one is ended first."""


class OpenQuestion(Refusal):
    """The entry's meaning depends on a rule that the header does not state."""

    def __init__(self, question: TableQuestion) -> None:
        message = f"{question.text}? Tables differ, and this record does not say"
        readings = [answer.value for answer in question.answers.values()]
        super().__init__(
            "unstated-rule", message, help=question.answers.values(), key=question.key, values=readings
        )
        self.question = question


def is_stated(header: Header, key: str) -> bool:
    """Whether someone chose the rule: by its key, or by naming the edition."""
    return fold(key) in map(fold, header.rules or ()) or EDITION_CHOSEN.items() <= (header.meta or {}).items()


class EntryRefused(Exception):
    """An entry that was not played, and why."""

    def __init__(
        self, entry: str, diagnostic: Diagnosis, line: Line | None = None, accepted: Iterable[Line] = ()
    ) -> None:
        super().__init__(diagnostic.message)
        self.entry = entry
        self.diagnostic = diagnostic
        self.line = line
        """The line that was refused, if the entry could be read."""
        self.accepted = tuple(accepted)
        """The entry's lines before that one."""


def is_json(text: str) -> bool:
    return plain(text).startswith(("{", "["))


def as_bytes(text: str) -> bytes:
    """The typed text as bytes, with any invalid ones kept for the reader to judge."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "surrogatepass")


def enter(referee: Referee, request: Request, number: int, watch: Watcher | None = None) -> list[Line]:
    """Play the entry, with its first line as line `number`, and return the lines to write."""
    lines = lines_for(referee.position, request, number, referee.played)
    for at, line in enumerate(lines, number):
        played = referee.play(at, replace(line, meta=None) if line.meta == GOES_ON else line)
        if watch:
            watch(referee, played)
    return lines


def lines_for(
    position: Position, request: Request, number: int = 0, past: Iterable[Played] | None = None
) -> list[Line]:
    """The canonical lines of an entry that would be accepted. The position is left as it is.

    Given the `past`, the refusal of a checkpoint also says how its figures came about.
    """
    attempt = _Attempt(position.copy(), request, number)
    try:
        try:
            return attempt.run()
        except Refusal:
            if several := _moves_of_several(position, request, number):
                return several
            if not (reading := attempt.plain_reading(position)):
                raise
        attempt = _Attempt(position.copy(), request, number, reading)
        return attempt.run()
    except Refusal as refusal:
        diagnostic = diagnose_in(attempt.position, refusal, number + len(attempt.lines))
        if past is not None:
            trace_mismatches(position, chain(past, attempt.played), [diagnostic])
        raise EntryRefused(request.text, diagnostic, attempt.line, attempt.lines) from None


def _moves_of_several(position: Position, request: Request, number: int) -> list[Line]:
    """The lines of an entry in which several players make the same move. Any other entry gives none."""
    from thorganby_cli.shorthand.plain_words import for_each_player

    lines: list[Line] = []
    for text in for_each_player(position, request.text):
        each = replace(request, text=text, ends_round=request.ends_round and not lines)
        try:
            more = lines_for(after(position, lines), each, number + len(lines))
        except EntryRefused as refused:
            raise EntryRefused(
                request.text, refused.diagnostic, refused.line, [*lines, *refused.accepted]
            ) from None
        lines = [*(replace(line, meta=GOES_ON) for line in lines), *more]
    return lines if all(type(line) in position.game.move_types for line in lines) else []


def _is_needless(code: str, typed: tuple[str, ...], lines: list[Line]) -> bool:
    return code in typed and not any(code in line.allow for line in lines)


class _Attempt:
    """Plays an entry line by line, and gives each line the waivers that it needs."""

    def __init__(
        self, position: Position, request: Request, number: int, reading: "Reading | None" = None
    ) -> None:
        self.position, self._request, self._number, self._reading = position, request, number, reading
        self._unread: Phrase | None = None
        """The entry's words, until the shorthand has read all of them."""
        self._before_the_words = 0
        """How many of the lines ended the round before the words were read."""
        self._reader = reader_for(position.game)
        self.played: list[Played] = []
        self._names_its_player = True
        self._waive = request.waive
        self.lines: list[Line] = []
        self.line: Line | None = None
        self._note: str | None = None
        self._rule: str | None = None

    def run(self) -> list[Line]:
        raw = as_bytes(self._request.text)
        text = decoded(raw)
        if self._request.ends_round:
            for due in self.position.game.shorthand().end_round(self.position.state):
                self._play_with_implied(due)
        if is_json(text):
            line = self._reader.read(raw)
            if line is None:
                raise misread('the line is struck out by its "void", so there is nothing to enter')
            self._play_with_implied(line)
        else:
            self._play_shorthand(text)
        *leading, last = self.lines
        if self._request.note:
            last = self._as_read(replace(last, note="; ".join(filter(None, [last.note, self._request.note]))))
        if self._request.meta:
            last = replace(last, meta=(last.meta or {}) | self._request.meta)
        return [*(replace(line, meta=GOES_ON) for line in leading), last]

    def plain_reading(self, start: Position) -> "Reading | None":
        """After a refusal: how the entry reads as plain words, if it could not be read as shorthand."""
        from thorganby_cli.shorthand.plain_words import plain_reading

        if not self._unread:
            return None
        earlier = self.lines[: self._before_the_words]
        position = after(start, earlier)
        try:
            return plain_reading(position, self._unread)
        except Refusal:
            self.position, self.lines, self.line = position, earlier, None
            raise

    def _play_shorthand(self, text: str) -> None:
        # Imported here, since a script that adds lines of JSON never needs them.
        from thorganby_cli.shorthand.ambiguity import the_reading
        from thorganby_cli.shorthand.parsing import refuse_a_count_after_its_good

        phrase = self._phrase(text)
        typed = self._typed_waivers(phrase)
        self._waive = (*self._waive, *typed)
        if self._request.balance:
            refuse_a_count_after_its_good(phrase)
        reading = self._reading or the_reading(self.position, phrase)
        self._unread, self._before_the_words = replace(phrase), len(self.lines)
        self._names_its_player = reading.player is not None
        lines = iter(reading.lines(self.position, phrase))
        if phrase.why is not None:
            raise misread(
                "only adjust, exclude, leave, position, rules and stop take a reason after a colon",
                "start a note with note:",
            )
        self._note = phrase.note
        rule = phrase.rule and pick(phrase.rule, self.position.state.rules.custom_names)
        # The rule goes on each line that needs a waiver; or without one, on the entry's first line.
        self._rule, on_the_first = (rule, None) if self._waive else (None, rule)
        for line in lines:
            if on_the_first and line not in self.position.game.shorthand().implied(self.position.state):
                line, on_the_first = replace(line, rule=on_the_first), None
            try:
                self._play_with_implied(line)
            except Refusal:
                # If the remaining words can be read too, the entry is shorthand, and its refusal stands.
                with suppress(Refusal):
                    list(lines)
                    self._unread = None
                raise
        self._unread = None
        if rule and not any(line.rule == rule for line in self.lines):
            raise misread(f"the entry breaks no rule, so it has no need of rule:{rule} or of allow:")
        # The note goes on the last line, and so does a waiver that no line needed.
        *leading, last = self.lines
        allow = [code for code in self._waive if code in last.allow or _is_needless(code, typed, self.lines)]
        self.lines = [
            *leading,
            self._as_read(replace(last, allow=tuple(dict.fromkeys(allow)), note=phrase.note)),
        ]

    def _phrase(self, text: str) -> "Phrase":
        from thorganby_cli.shorthand.phrases import read_phrase

        phrase = read_phrase(text)
        if phrase.why is None:
            return phrase
        from thorganby_cli.shorthand.plain_words import without_a_colon_after_the_player

        return read_phrase(without_a_colon_after_the_player(self.position, text))

    def _typed_waivers(self, phrase: "Phrase") -> tuple[str, ...]:
        """The codes that the entry itself allows, spelt in full."""
        if "" in phrase.allow:
            raise misread(
                "! needs the code of the rule that was broken", "take it out, and enter the move again"
            )
        game = self.position.game
        read_waivers(game, tuple(code for code in phrase.allow if code in codes_of(game)))
        return tuple(dict.fromkeys(pick(code, waivable(game)) for code in phrase.allow))

    def _play_with_implied(self, line: Line) -> None:
        position, request, shorthand = self.position, self._request, self.position.game.shorthand()
        keeps_its_place = request.is_placed or (request.is_copy and is_json(request.text))
        if isinstance(line, shorthand.after_implied) or not keeps_its_place:
            for due in shorthand.due_before(position.state, line):
                self._play(due)
        if not isinstance(line, Expect):
            self._require_stated(line)
        elif request.balance:
            for adjust in self._balancing(line, request.balance):
                self._play(adjust)
        self._play(line)

    def _require_stated(self, line: Line) -> None:
        if self._request.is_copy:
            return
        position = self.position
        question = position.game.shorthand().table_question(position.state, line, self._names_its_player)
        if question and not is_stated(position.header, question.key):
            raise OpenQuestion(question)

    def _balancing(self, line: Expect, why: str) -> Iterator[Line]:
        """Adjust the goods, and then whatever difference in the score they leave."""
        if refusal := check(self.position, line):
            others = [each for each in refusal.remedies if isinstance(each, SetRule)]
            if not all(is_stated(self.position.header, each.key) for each in others):
                self.line = line
                raise refusal  # an adjustment would count the same points twice
            self._require_stated(line)
        for field in ("holds", "score"):
            wrong = [f for f in differences(self.position, line) if f.subject.field == field]
            if wrong:
                change = {f.subject.name or POINTS: f.table - f.referee for f in wrong}
                where = {"at": place} if (place := wrong[0].subject.place) else {}
                fields = {"player": line.player, "change": change, "why": why, **where}
                yield self._reader.from_fields({"type": type_of(self.position.game.adjust_type), **fields})

    def _play(self, line: Line) -> None:
        line = self._as_read(replace(line, time=line.time or self._request.time))
        while refusal := check(self.position, line):
            if refusal.code not in self._waive or refusal.code in refusal.waivers:
                self.line = replace(line, note=line.note or self._note)
                raise self._public_refusal(line, refusal)
            line = replace(line, allow=(*line.allow, refusal.code), rule=line.rule or self._rule)
        self.played.append(play(self.position, line, self._number + len(self.lines)))
        self.lines.append(self._as_read(canonical(self.position, self.played[-1])))

    def _public_refusal(self, line: Line, refusal: Refusal) -> Refusal:
        """The refusal to show.

        A fault that everyone can see comes first, so that trying a move tells no secret.
        """
        game = self.position.game
        if not may_tell(game.secrets(), line) or refusal.code not in waivable(game):
            return refusal
        public = check(public_position(self.position), replace(line, allow=(*line.allow, *self._waive)))
        return public if public and public.code != refusal.code else refusal

    def _as_read(self, line: Line) -> Line:
        """The line as it would come back from the file, so that nothing unreadable is ever written."""
        read = self._reader.read(encode(line))
        assert read is not None
        return read
