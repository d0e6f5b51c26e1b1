"""Making one entry at the prompt."""

from msgspec.structs import replace

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.cli.prompt.ways_on import NotEntered
from thorganby_cli.engine.abbreviations import meanings, misread
from thorganby_cli.engine.diagnostics import Hint, Refusal
from thorganby_cli.engine.lines import Note
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.shorthand import TableQuestion
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.entries import (
    EntryRefused,
    OpenQuestion,
    Request,
    as_bytes,
    is_json,
    lines_for,
)
from thorganby_cli.scorekeeping.logbook import ChangedOutside, now
from thorganby_cli.scorekeeping.shorthand.ambiguity import the_reading
from thorganby_cli.scorekeeping.shorthand.phrases import read_phrase
from thorganby_cli.views.scorekeeping.entries import Echo, hints_text


def make_entry(record: OpenRecord, request: Request) -> Echo | NotEntered:
    record.confirm(quoted(request.text))
    echo = Echo(output.width(), board=False)
    try:
        record.book.add(replace(request, time=now()), echo.watch)
    except ChangedOutside:
        return make_entry(record, request)
    except EntryRefused as refused:
        if isinstance(refused.diagnostic.refusal, OpenQuestion):
            _ask_the_table(record, refused.diagnostic.refusal.question)
            return make_entry(record, request)
        if _opens_a_round(record.referee(), request, refused):
            return make_entry(record, replace(request, ends_round=True))
        return NotEntered(record, request, refused)
    return echo


def _opens_a_round(referee: Referee, request: Request, refused: EntryRefused) -> bool:
    """Whether the entry can only be the next round's first turn.

    If it is refused there too, what is still owed or what is wrong with it is the more useful refusal.
    """
    turns, later = referee.game.shorthand().turns, replace(request, ends_round=True)
    if request.ends_round:
        return False
    if isinstance(refused.line, turns):
        found = (
            offers.entry_refusal(referee.position, later)
            if refused.diagnostic.code == "wrong-phase"
            else refused.diagnostic
        )
        return not found or found.code not in (refused.diagnostic.code, "game-over")
    if _has_a_meaning_now(referee, request.text):
        return False
    codes = offers.waivers_for(referee.position, later)
    try:
        return "out-of-turn" not in codes and isinstance(
            lines_for(referee.position, replace(later, waive=codes), 0)[-1], turns
        )
    except EntryRefused:
        return False


def _has_a_meaning_now(referee: Referee, text: str) -> bool:
    """Whether all of the entry can be read in this round, legal or not."""
    try:
        phrase = read_phrase(text)
        return is_json(text) or bool([*the_reading(referee.position, phrase).lines(referee.position, phrase)])
    except Refusal as refusal:
        return refusal.code == "ambiguous-name"


def _ask_the_table(record: OpenRecord, question: TableQuestion) -> None:
    answers = Names("answer", question.answers)
    output.show(
        hints_text((Hint(word, each.when) for word, each in question.answers.items()), output.width())
    )
    while len(found := meanings(ask(question.text, list(answers)), answers)) != 1:
        output.show([f"Type {listed(answers, 'or')}."])
    record.data = record.correcting().state_rule(question.answers[found[0][1]])


def with_decision(record: OpenRecord, refused: NotEntered | None, how: str, words: str) -> Request:
    """The refused entry again, with the table's decision on it: `ok`, `adjust` or `park`."""
    if not refused:
        raise misread(f".{how} is for an entry that has just been refused")
    request, found = refused.request, refused.found
    if how == "park":
        text = f"{request.text} ({'; '.join(filter(None, [words, found.code]))})"
        return Request(as_json(Note(as_bytes(text).decode(errors="replace"), parked=True)))
    if how == "adjust" and found.code == "mismatch":
        return replace(request, balance=words or "to agree with the table's count")
    if how == "ok" and (codes := offers.waivers_for(record.referee().position, request)):
        return replace(request, waive=codes)
    raise misread(f".{how} cannot settle {found.code}", "mend the entry, correct an earlier one, or .park it")
