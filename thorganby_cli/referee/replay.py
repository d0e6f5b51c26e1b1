"""Replaying a record from its bytes."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.lines import Header
from thorganby_cli.engine.secrets import NOT_SHOWN
from thorganby_cli.engine.state import Status
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import read_header, reader_for
from thorganby_cli.record.source import data_lines, oversize, oversize_line
from thorganby_cli.record.trail import Mark, Trail, amendments_in
from thorganby_cli.referee.diagnosis import diagnose, diagnose_in
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.referee.referee import Referee, Watcher

HeaderReviser = Callable[[AnyGame, Header], Header]
"""Gives the header to play under in place of the record's own, or raises a `Refusal`."""


class Replay:
    """A record, judged up to its first error. `referee` is None if it has no sound header."""

    def __init__(
        self,
        data: bytes,
        file: str = "-",
        *,
        until: int | None = None,
        keep_going: bool = False,
        watch: Watcher | None = None,
        revise_header: HeaderReviser | None = None,
    ) -> None:
        self.data = data
        self.file = file
        self.until = until
        self.whole: Replay | None = None
        """In a public replay, which has no secrets: the full replay that it was made from."""
        self.game: AnyGame | None = None
        self.referee: Referee | None = None
        self.diagnostics: list[Diagnosis] = []
        past_limit = oversize_line(data)
        if past_limit and (until is None or until >= past_limit):
            self.diagnostics.append(diagnose(oversize(), past_limit))
            return
        current, warnings = upgraded(data)
        lines = data_lines(current, until)
        self.referee = self._start(lines, keep_going, revise_header)
        if self.referee:
            self._play(self.referee, lines, watch)
        if warnings:
            last = self.errors[-1].line if self.errors else until or warnings[-1].line
            found = self.diagnostics + [each for each in warnings if each.line <= last]
            self.diagnostics = sorted(found, key=lambda each: each.line)

    def _start(
        self, lines: Iterator[tuple[int, bytes]], keep_going: bool, revise_header: HeaderReviser | None
    ) -> Referee | None:
        number = 1
        try:
            for number, raw in lines:
                if found := read_header(raw):
                    self.game, header = found
                    if revise_header:
                        header = revise_header(self.game, header)
                    return Referee(self.game, header, number, keep_going=keep_going)
            number = 1
            raise Refusal("bad-header", "there is no header: the lines read are all blank, comments or void")
        except Refusal as refusal:
            self.diagnostics.append(diagnose(refusal, number, game=self.game))
            return None

    def _play(self, referee: Referee, lines: Iterator[tuple[int, bytes]], watch: Watcher | None) -> None:
        read, errors = reader_for(referee.game).read, []
        if watch:
            watch(referee, referee.opening)
        for number, raw in lines:
            try:
                played = (line := read(raw)) and referee.play(number, line)
            except Refusal as refusal:
                errors.append(diagnose_in(referee.position, refusal, number))
                break
            if watch and played:
                watch(referee, played)
        self.diagnostics = referee.diagnostics + errors
        trace_mismatches(referee.position, referee.played, self.diagnostics)

    @property
    def errors(self) -> list[Diagnosis]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]

    @property
    def ok(self) -> bool:
        return not self.errors

    @property
    def status(self) -> Status:
        return self.referee.position.status if self.referee and self.ok else "invalid"

    @property
    def irregular(self) -> bool:
        return bool(self.referee and self.referee.position.irregular)

    @property
    def partial(self) -> bool:
        return bool(self.referee and self.referee.position.partial)

    @property
    def amendments(self) -> list[Mark]:
        """The corrections that were made after the game had ended, and still stand."""
        if self.whole:
            return [replace(mark, why=NOT_SHOWN) for mark in self.whole.amendments]
        if not self.referee:
            return []
        made_here = [mark for mark in Trail(self.data, self.until).standing if mark.amends]
        names = list(self.referee.state.names)
        marks = [*amendments_in(self.referee.header), *made_here]
        return [replace(mark, before=mark.before and mark.before.with_names(names)) for mark in marks]

    @property
    def winners(self) -> list[str]:
        return self.referee.position.winners() if self.referee and self.ok else []
