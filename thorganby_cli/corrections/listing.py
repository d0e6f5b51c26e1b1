"""A record's entries as they were made. One entry may have written several lines."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.corrections.edits import LineEdit
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import data_line_numbers
from thorganby_cli.record.trail import Trail, own_note, without_mark
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.knowledge import for_people
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import GOES_ON
from thorganby_cli.shorthand.formatting import entries, entry_for
from thorganby_cli.views.sentences import sentence_of


class MadeEntry(Struct, kw_only=True):
    numbers: list[int]
    """The lines that the scorekeeper typed."""
    leading: list[int] = []
    """The lines before those, which the entry wrote by itself: production, meals or the end of a round."""
    sentence: str
    round: int | None = None
    """None for the header, and for an entry that cannot be played."""
    player: str = ""
    breaches: list[int] = []
    """The lines that break a rule which could be allowed."""
    is_header: bool = False
    is_secret: bool = False
    before: Position | None = None
    """The position in which the typed `lines` were played, if they could be."""
    lines: list[Line] = []
    stored: str = ""
    """The last line, as the file has it."""

    @property
    def all_numbers(self) -> list[int]:
        return [*self.leading, *self.numbers]

    def as_typed(self) -> str:
        """The text to edit: shorthand where possible, and nothing for a secret."""
        if self.is_secret:
            return ""
        if not self.before:
            return self.stored if self.stored.isprintable() else ""
        if len(self.lines) == 1:
            return entry_for(self.before, self.lines[0])
        shorthand = self.before.game.shorthand()
        if self.lines == shorthand.implied(self.before.state):
            return shorthand.implied_entry.typed
        *_, text = entries(self.before.copy(), self.lines)  # any before it are a count's adjustments
        return text

    def replaced_by(self, text: str) -> list[LineEdit]:
        *others, last = self.numbers
        return [*(LineEdit(number, "void") for number in others), LineEdit(last, "with", text)]

    def struck_out(self, is_latest: bool) -> list[LineEdit]:
        """The leading lines stay if there are later entries, which rely on them."""
        return [LineEdit(number, "void") for number in (self.all_numbers if is_latest else self.numbers)]


def made_entries(replay: Replay, secrets: bool | None = None) -> list[MadeEntry]:
    """Every entry that is not struck out, even after an error. The header is first."""
    document, known = Document(upgraded(replay.data).data), for_people(replay, secrets)
    sound = replay.referee
    referee = sound and Referee(sound.game, sound.header, sound.header_number, keep_going=True)
    accepted = {each.number for each in sound.history} if sound else set()
    made: list[MadeEntry] = []
    for numbers in _grouped(replay.data, document):
        entry = MadeEntry(numbers=numbers, sentence="", stored=document.text(numbers[-1]).strip())
        lines: dict[int, Line | str] = {number: document.text(number).strip() for number in numbers}
        if referee and numbers[0] == referee.header_number:
            entry.is_header, lines[numbers[0]] = True, referee.header
        elif referee:
            lines |= _play(referee, document, entry)
        shown = []
        for number in entry.numbers:
            # A line that the record's own replay did not accept is judged for secrets by its text.
            judged = lines[number] if number in accepted else document.text(number)
            told = known.told(number, judged) if known else judged
            entry.is_secret |= told is not judged
            shown.append(lines[number] if told is judged else told)
        if entry.is_header:
            entry.sentence = "the header: the game, its players and its rules"
        else:
            entry.sentence = sentence_of(referee.state, shown) if referee else "; ".join(map(str, shown))
        made.append(entry)
    return made


def _grouped(data: bytes, document: Document) -> Iterator[list[int]]:
    trail, numbers = Trail(data), list[int]()
    for number in filter(document.is_live, data_line_numbers(data)):
        if numbers and not (goes_on(document, numbers[-1]) and adjoin(trail, numbers[-1], number)):
            yield numbers
            numbers = []
        numbers.append(number)
    if numbers:
        yield numbers


def goes_on(document: Document, number: int) -> bool:
    """Whether the line's entry wrote another line after it."""
    try:
        meta = (document.fields(number) or {}).get("meta")
    except Refusal:
        return False
    return isinstance(meta, dict) and without_mark(meta) == GOES_ON


def adjoin(trail: Trail, first: int, second: int) -> bool:
    """Whether nothing lies between two lines but old versions of the second."""
    between = range(first + 1, second)
    is_rewritten = second in trail.added and trail.struck.get(second - 1) == trail.added[second]
    if is_rewritten:
        return all(number in trail.struck for number in between)
    return not between or trail.renamed.issuperset(between)


def _play(referee: Referee, document: Document, entry: MadeEntry) -> dict[int, Line]:
    """Play the entry as far as it can be, and fill in what that shows. Returns its canonical lines."""
    lines: dict[int, Line] = {}
    numbers, read = entry.numbers, reader_for(referee.game).read
    start = before = referee.position.copy()
    leading: list[int] = []
    for number in numbers:
        try:
            line = read(document.raw(number))
            assert line  # it is live
            played = referee.play(number, line)
        except Refusal:
            return lines
        lines[number] = replace(referee.canonical(), time=None, meta=None, note=own_note(line) or None)
        if any(found.severity == "error" for found in referee.diagnostics_from(number)):
            entry.breaches.append(number)
        is_next = numbers[len(leading)] == number != numbers[-1]
        if is_next and lines[number] in _written_unasked(before):
            leading.append(number)
            before = referee.position.copy()
    if [*lines.values()] == referee.game.shorthand().implied(start.state):  # these were asked for
        leading, before = [], start
    entry.leading, entry.numbers = leading, numbers[len(leading) :]
    entry.before, entry.lines = before, [lines[number] for number in entry.numbers]
    entry.round, entry.player = played.round, getattr(entry.lines[-1], "player", None) or ""
    return lines


def _written_unasked(position: Position) -> list[Line]:
    """The lines that an entry may write before its own."""
    shorthand = position.game.shorthand()
    lines = shorthand.implied(position.state)
    with suppress(Refusal):
        lines = [*lines, *shorthand.end_round(position.state)]
    return lines
