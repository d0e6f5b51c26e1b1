"""Making one entry at the prompt, and the numbered choices that follow a refusal."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.corrections.edits import LineEdit
from thorganby_cli.engine.abbreviations import meanings, misread, read_player
from thorganby_cli.engine.diagnostics import Diagnosis, Hint, Refusal, SetRule, WrongPhase, in_shorthand
from thorganby_cli.engine.lines import Line, Note
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.diagnosis import may_follow_from_unseen
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, clipped, display_width, text_table, wrapped
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.echo import Echo, at_the_prompt, can_be_balanced, hints_text
from thorganby_cli.scorekeeping.entries import (
    EntryRefused,
    OpenQuestion,
    Request,
    as_bytes,
    enter,
    is_json,
    lines_for,
)
from thorganby_cli.scorekeeping.logbook import ChangedOutside, now
from thorganby_cli.scorekeeping.plans import plan_lines, planners
from thorganby_cli.shorthand.ambiguity import Reading, the_reading
from thorganby_cli.shorthand.completion import completions
from thorganby_cli.shorthand.contract import TableQuestion
from thorganby_cli.shorthand.formatting import initial
from thorganby_cli.shorthand.phrases import read_phrase
from thorganby_cli.shorthand.plain_words import plain_reading

_MOST_ROWS = 3
_GAP = "   "
_MORE = f"{_GAP}[?] more"
_MOST_WORDS = 8
WAYS_ON = "Name the player, pick a choice, or press Enter to dismiss the refusal."
EDIT = "edit"
"""The step that puts the refused entry back at the prompt."""


class Choice(Struct, frozen=True):
    brief: str
    meaning: str
    step: Request | LineEdit | SetRule | str
    """An entry to make, a line to replace, a rule to state before entering it again, or a command's name."""
    briefest: str = ""
    """For when the guesses would not all fit."""


class RefusalMenu:
    """Why an entry was refused, and what the scorekeeper can do about it."""

    def __init__(self, record: OpenRecord, request: Request, refused: EntryRefused) -> None:
        self.request, self.found, self.data = request, refused.diagnostic, record.data
        referee = record.referee()
        refusal = self.found.refusal
        # The screen already says whose turn it is.
        self._fault = refusal.fault if isinstance(refusal, WrongPhase) else refusal.message
        # Offers are for the position in which the entry itself was judged.
        judged = (request.ends_round and _after_the_round(referee)) or referee
        self._guesses = [
            *_guesses(referee, judged, request, refused),
            *_in_the_last_round(record, request, refused),
        ]
        # Allowing is never first, so that a habit of typing 1 does not break the rules.
        mends = [*self._guesses, *_remedies(referee, request, self.found)]
        mends = mends or [Choice("edit it", "edit it, as the up arrow does", EDIT)]
        self.choices = [*mends, *_decisions(referee, request)]
        self.may_be_a_turn = refused.line is None or isinstance(refused.line, referee.game.shorthand().turns)
        self._examples = _examples(judged, request, refused)

    def brief(self, width: int) -> tuple[list[str], list[Choice]]:
        """Two or three lines, and the choices that they have room for."""
        first, *rest = wrapped(f"Not entered: {self._fault}", width, hang=_GAP)
        lines: list[str] = [Bad(first)]
        if rest:
            lines.append(Bad(clipped(_GAP + " ".join(map(str.strip, rest)), width)))
        elif not self._guesses:
            lines += self._advice(width)
        return self._with_choices(lines, width)

    def holding_back(self, text: str, width: int) -> tuple[list[str], list[Choice]]:
        """As `brief`, for a turn that names no player and so has to wait for this refusal."""
        said = f"Not entered: {quoted(text)} names no player, and {quoted(self.request.text)} was refused"
        return self._with_choices([Bad(clipped(said, width)), clipped(_GAP + WAYS_ON, width)], width)

    def _with_choices(self, lines: list[str], width: int) -> tuple[list[str], list[Choice]]:
        briefs = [choice.brief for choice in self.choices]
        for texts in (briefs, [choice.briefest or choice.brief for choice in self.choices]):
            labels = [f"{_GAP}[{number}] {text}" for number, text in enumerate(texts, 1)]
            fewest = min(len(self._guesses), 2) if texts is briefs else 1
            for count in range(len(labels), max(fewest, 1) - 1, -1):
                rows = _flowed([*labels[:count], _MORE], width)
                if len(lines + rows) <= _MOST_ROWS:
                    return lines + rows, self.choices[:count]
        return [*lines, clipped(labels[0], width - len(_MORE)) + _MORE], self.choices[:1]

    def _advice(self, width: int) -> list[str]:
        """The first remedy that fits on a line, or else the examples."""
        remedies = [_GAP + text for text in in_shorthand(self.found.remedies)]
        examples = (
            [f"{_GAP}e.g. {', '.join(hint.typed for hint in self._examples)}"] if self._examples else []
        )
        texts = [text for text in remedies if display_width(text) <= width] + examples + remedies
        return [clipped(text, width) for text in texts[:1]]

    def in_full(self, path: str, width: int) -> list[str]:
        rows = [[f"[{number}]", choice.meaning] for number, choice in enumerate(self.choices, 1)]
        examples = ["Next could be:", *hints_text(self._examples, width)] if self._examples else []
        return [
            *at_the_prompt(path, self.found, self.request.text, width),
            *examples,
            "Not entered. Up arrow to mend it, or type a number:",
            *text_table(rows, width, indent=_GAP),
            "If an earlier entry is the wrong one: .undo or .fix. More: .help",
        ]


def make_entry(record: OpenRecord, request: Request) -> Echo | RefusalMenu:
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
        return RefusalMenu(record, request, refused)
    return echo


def _opens_a_round(referee: Referee, request: Request, refused: EntryRefused) -> bool:
    """Whether the entry can only be the next round's first turn.

    This holds even if the next round refuses it too, because that refusal is the more useful one to show.
    """
    turns, later = referee.game.shorthand().turns, replace(request, ends_round=True)
    if request.ends_round:
        return False
    if isinstance(refused.line, turns):
        if refused.diagnostic.code != "wrong-phase":
            return False
        found = offers.entry_refusal(referee.position, later)
        return not found or found.code not in ("wrong-phase", "game-over")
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
        return is_json(text) or bool(_read(referee, text)[1])
    except Refusal as refusal:
        return refusal.code == "ambiguous-name"


def is_unnamed_turn(referee: Referee, text: str) -> bool:
    """Whether the entry is a turn that would go to whoever is next."""
    try:
        reading, lines = _read(referee, text)
    except Refusal:
        return False
    return reading.player is None and any(isinstance(line, referee.game.shorthand().turns) for line in lines)


def _read(referee: Referee, text: str) -> tuple[Reading, list[Line]]:
    """How the entry reads, as shorthand or else as plain words, whether or not it is legal."""
    position, phrase = referee.position, read_phrase(text)
    try:
        reading = the_reading(position, phrase)
        return reading, list(reading.lines(position, phrase))
    except Refusal:
        phrase = read_phrase(text)  # the first try may have changed the phrase
        if not (plain := plain_reading(position, phrase)):
            raise
        return plain, list(plain.lines(position, phrase))


def _ask_the_table(record: OpenRecord, question: TableQuestion) -> None:
    answers = Names("answer", question.answers)
    output.show(
        hints_text((Hint(word, each.when) for word, each in question.answers.items()), output.width())
    )
    while len(found := meanings(ask(question.text, list(answers)), answers)) != 1:
        output.show([f"Type {listed(answers, 'or')}."])
    record.data = record.correcting().state_rule(question.answers[found[0][1]])


def with_decision(record: OpenRecord, refused: RefusalMenu | None, how: str, words: str) -> Request:
    """The refused entry again, with the table's decision on it: `allow`, `adjust` or `park`."""
    if not refused or (how == "allow" and words):
        raise misread(f".{how} is for an entry that has just been refused; for an earlier one, type .fix")
    request, found = refused.request, refused.found
    if how == "park":
        text = f"{request.text} ({'; '.join(filter(None, [words, found.code]))})"
        return Request(as_json(Note(as_bytes(text).decode(errors="replace"), parked=True)))
    if how == "adjust" and found.code == "mismatch":
        return replace(request, balance=words or "to agree with the table's count")
    if how == "allow" and (codes := offers.waivers_for(record.referee().position, request)):
        return replace(request, waive=codes)
    raise misread(f".{how} cannot settle {found.code}", "mend the entry, correct an earlier one, or .park it")


def _flowed(labels: list[str], width: int) -> list[str]:
    rows = [""]
    for label in labels:
        if rows[-1] and display_width(rows[-1] + label) > width:
            rows.append("")
        rows[-1] += clipped(label, width)
    return rows


def _after_the_round(referee: Referee) -> Referee | None:
    with suppress(EntryRefused):
        enter(later := referee.copy(), Request("."), 0)
        return later
    return None


def _guesses(referee: Referee, judged: Referee, request: Request, refused: EntryRefused) -> Iterator[Choice]:
    """What may have been meant."""
    found, line = refused.diagnostic, refused.line
    for rule in (each for each in found.remedies if isinstance(each, SetRule)):
        brief = rule.when
        yield Choice(brief, f"{brief}: put {rule.key} = {rule.value} in the header, and enter it", rule)
    if found.code == "wrong-phase" and line and type(line) is referee.game.shorthand().secret_plan:
        player = getattr(line, "player", "")
        if number := plan_lines(referee).get(player):
            meaning = f"replace {player}'s plan for this round, on line {number}, with this one"
            # After the reveal it may be next round's plan, typed by someone who missed the tile.
            which = "" if planners(referee) else f" of round {referee.state.round}"
            yield Choice(f"replace {player}'s plan{which}", meaning, LineEdit(number, "with", request.text))
    later = replace(request, ends_round=True)
    next_round = (
        found.code != "mismatch"
        and not request.ends_round
        and not offers.entry_refusal(referee.position, later)
    )
    if next_round:
        yield Choice("end the round, then enter it", "end this round, and enter it in the next", later)
    needless = ["."] if next_round else []
    if found.code == "wrong-phase" and referee.game.shorthand().implied(referee.state):
        needless.append(referee.game.shorthand().implied_entry.typed)  # an entry that needs it writes it
    for hint in offers.alternatives(judged.position, refused) + offers.guidance(
        judged.position, found, when_lost=False
    ):
        if hint.typed not in needless:
            text = f"{hint.typed} ({hint.meaning})"
            yield Choice(text, text, Request(hint.typed, ends_round=judged is not referee), hint.typed)


def _in_the_last_round(record: OpenRecord, request: Request, refused: EntryRefused) -> Iterator[Choice]:
    """A move may have been forgotten until its round was ended."""
    referee = record.referee()
    ended = next((each for each in reversed(referee.played) if each.round < referee.state.round), None)
    if refused.diagnostic.code != "wrong-phase" or not ended or not ended.round:
        return
    then = Replay(record.data, record.path, until=ended.number - 1).referee
    if then and not offers.entry_refusal(then.position, request):
        brief = f"add it to round {ended.round}"
        yield Choice(brief, f"{brief}, just before its end", LineEdit(ended.number, "before", request.text))


def _remedies(referee: Referee, request: Request, found: Diagnosis) -> Iterator[Choice]:
    """The commands that may bring the record into line with the table."""
    if may_follow_from_unseen(referee.position, found.refusal):
        yield Choice(
            ".sync the table", ".sync: say how the table stands, after the moves that nobody saw", "sync"
        )
    if found.code == "mismatch":
        yield Choice("search for the slip", ".suggest: search the record for the slip behind it", "suggest")
    if can_be_balanced(found) and not offers.entry_refusal(
        referee.position, replace(request, balance="a trial")
    ):
        meaning = ".adjust: the table's count is right, so adjust the referee's to it"
        yield Choice("adjust to this count", meaning, "adjust")


def _decisions(referee: Referee, request: Request) -> Iterator[Choice]:
    """What the table may decide about the entry as it is."""
    if codes := offers.waivers_for(referee.position, request):
        unsaid = f", and {listed(codes[1:])} too" if codes[1:] else ""
        yield Choice(f"allow it{unsaid}", f".allow: enter it as it is, and allow {listed(codes)}", "allow")
    yield Choice("park it", ".park: keep it as a note for later", "park")


def _examples(referee: Referee, request: Request, refused: EntryRefused) -> list[Hint]:
    """For someone who seems not to know what can be entered: how the player concerned could start."""
    found = refused.diagnostic
    if not offers.seems_lost(found) or referee.position.over:
        return []
    with suppress(Refusal):
        player = getattr(refused.line, "player", "") or read_player(
            request.text.split()[0], referee.state.names
        )
        start, words = initial(referee.position, player), completions(referee.position, player, [])
        if words := list(dict.fromkeys(words))[:_MOST_WORDS]:
            return [Hint(f"{start} {word.typed}", word.meaning) for word in words]
    return offers.examples(referee.position)
