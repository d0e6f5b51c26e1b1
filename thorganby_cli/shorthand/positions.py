"""A position in shorthand, such as `position round 4 / a holds 3lo`, and the questions of `.sync`."""

from collections.abc import Iterator
from itertools import groupby
from string import digits

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import (
    NOTHING,
    by_any_word,
    meanings,
    misread,
    pick,
    player_word,
    read_player,
    read_text,
    seat_named,
    seat_word,
    with_counts,
)
from thorganby_cli.engine.diagnostics import Hint, Refusal
from thorganby_cli.engine.lines import PositionLine
from thorganby_cli.engine.names import Names, ambiguous, fold
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import reader_for
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.judge import after, check
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.tallies import missing_pieces, without_tallies
from thorganby_cli.shorthand.contract import AND, ENDINGS, Clause, Fields
from thorganby_cli.shorthand.custom_clauses import CUSTOM_CLAUSES
from thorganby_cli.shorthand.phrases import Phrase, read_phrase, write_phrase
from thorganby_cli.shorthand.tallies import ROUND, write_tallies

KEYWORD, DIVIDER = "position", "/"


class Topic(Struct, frozen=True):
    """A clause, and the player whom it is about, if any."""

    clause: Clause
    player: str = ""


def clauses_of(game: AnyGame) -> list[Clause]:
    own = game.shorthand().clauses()
    return [*own, *CUSTOM_CLAUSES] if own else []


def topics(position: Position) -> Iterator[Topic]:
    """The topics in the order of asking. Adjacent clauses about a player are asked player by player."""
    for of_a_player, run in groupby(clauses_of(position.game), lambda each: each.of_a_player):
        clauses = list(run)
        for player in position.state.names if of_a_player else [""]:
            yield from (Topic(clause, player) for clause in clauses)


def position_grammar(game: AnyGame) -> list[Hint]:
    return [
        Hint(f"{KEYWORD} {'a ' if each.of_a_player else ''}{each.word} {each.example}".strip(), each.meaning)
        for each in clauses_of(game)
    ]


def read_position(position: Position, words: list[str]) -> Fields:
    parts: dict[Topic, list[str]] = {}
    for is_divider, part in groupby(words, DIVIDER.__eq__):
        if not is_divider:
            topic, rest = _topic(position, list(part))
            if topic in parts:
                raise misread(f"{f'{topic.player} {topic.clause.word}'.strip()} is given twice")
            parts[topic] = rest
    if not parts:
        raise misread("say how the table stands", f"like  {KEYWORD} round 3; at the prompt, .sync asks")
    return read_parts(position, parts)


def read_parts(position: Position, parts: dict[Topic, list[str]]) -> Fields:
    fields: Fields = {}
    order = [clause.word for clause in clauses_of(position.game)]  # one may add to an earlier one
    for topic, words in sorted(parts.items(), key=lambda part: order.index(part[0].clause.word)):
        topic.clause.read(position.state, fields, topic.player, _tidied(position, topic, words))
    return fields


def _tidied(position: Position, topic: Topic, words: list[str]) -> list[str]:
    """The words with each count joined to its name, and any word of a name replaced by its id."""
    if not topic.clause.has_amounts:
        return words
    state = position.state
    vocabulary = [*position.game.shorthand().vocabulary(state), position.game.goods(state.rules), state.names]
    tidied: list[str] = []
    for word in words:
        if len(found := by_any_word(word, *vocabulary)) > 1:
            raise ambiguous(word, found)
        if fold(word) == "and":
            tidied.append(AND)
        elif fold(word) not in (NOTHING, "nothing", "none"):
            tidied.append(
                found[0] if found and word.isalpha() and not _ends_a_name(tidied, word, vocabulary) else word
            )
    counted, *others = with_counts(tidied, vocabulary)
    if others:
        raise misread("a number stands between two names", "put each number before its name")
    return [word for word in counted if word != AND]


def _ends_a_name(before: list[str], word: str, vocabulary: list[Names]) -> bool:
    return bool(before) and any(names.matches(f"{before[-1].lstrip(digits)} {word}") for names in vocabulary)


def _topic(position: Position, words: list[str]) -> tuple[Topic, list[str]]:
    """The topic that the words start with. A clause of the whole table must be spelt in full."""
    clauses = clauses_of(position.game)
    table = {each.word: each for each in clauses if not each.of_a_player}
    own = {each.word: each for each in clauses if each.of_a_player}
    if clause := table.get(fold(words[0])):
        return Topic(clause), words[1:]
    names = position.state.names
    if not (words[1:] and (seat_named(words[0], names) or meanings(read_text(words[0]), names))):
        help = f"start it with {listed(table, 'or')}; or with a player, and then {listed(own, 'or')}"
        raise misread(f"{quoted(' '.join(words))} is not a part of a position", help)
    player = read_player(words[0], names)
    return Topic(own[pick(words[1], Names("part of a position", own))], player), words[2:]


def write_parts(position: Position, parts: dict[Topic, list[str]]) -> list[str]:
    reserved = [each.word for each in clauses_of(position.game) if not each.of_a_player]
    words = []
    for topic, rest in parts.items():
        who = [player_word(topic.player, position.state.names)] if topic.player else []
        who = [seat_word(topic.player, position.state.names) if w in reserved else w for w in who]
        words += [DIVIDER, *who, topic.clause.word, *rest]
    return [KEYWORD, *words[1:]]


def write_position(position: Position, line: PositionLine) -> list[str]:
    """The position as words, without any field that no clause covers."""
    if line.is_only_tallies:
        return write_tallies(position.state.names, line.tally)
    written = {topic: topic.clause.write(position.state, line, topic.player) for topic in topics(position)}
    return write_parts(position, {topic: words for topic, words in written.items() if words is not None})


class PositionQuestions:
    """The questions of `.sync`. With `final` they ask only for the parts of a final table that score."""

    def __init__(self, position: Position, final: bool) -> None:
        self._tallies = position.state.tallies
        """After any, the recorded table is out of date, so an answer is written even if it is kept."""
        self._next_round = position.state.round + 1
        self._position = position = without_tallies(position)
        self._final = final
        self._answers: dict[Topic, list[str]] = {}
        self._table = position
        """The position that the answers so far give, up to any answer that makes it impossible."""
        self.faults: list[Refusal] = []
        self._told: set[str] = set()
        self.topics = [topic for topic in topics(position) if self.question(topic)]
        for topic in self.topics:
            if self._tallies and topic.clause.word == "holds":  # no piece that is set out may add to these
                self._answers[topic] = self._referees(topic).split()
        if final and not position.state.finished:
            self._answers[Topic(ENDINGS[0])] = []
            self._judge()

    def question(self, topic: Topic) -> str:
        return (topic.clause.final_question if self._final else topic.clause.question).format(topic.player)

    def applies(self, topic: Topic) -> bool:
        return topic in self._answers or bool(topic.clause.applies(self._table.state))

    def value(self, topic: Topic) -> str:
        """The answer that Enter gives."""
        words = self._answers.get(topic)
        if words is None and self._tallies and topic.clause.word == ROUND:
            words = [str(self._next_round)]
        return self._referees(topic) if words is None else " ".join(words)

    def _referees(self, topic: Topic) -> str:
        return " ".join(topic.clause.write(self._table.state, position_line(self._table), topic.player) or ())

    def answer(self, topic: Topic, text: str) -> list[Refusal]:
        """Take an answer and return its faults, which a later one may mend. Unreadable words are refused."""
        text = text or self.value(topic)
        is_kept = text == (self.value(topic) if topic in self._answers else self._referees(topic))
        if not is_kept or (self._tallies and topic.player):
            self._take(topic, read_phrase(text))
        # A fault in a player's part waits for the questions about that player.
        later = {each.player for each in self.topics[self.topics.index(topic) :]} - {topic.player}
        due = [fault for fault in self.faults if fault.player not in later or fault.message in self._told]
        told, self._told = self._told, {fault.message for fault in due}
        return [fault for fault in due if fault.message not in told]

    def _take(self, topic: Topic, phrase: Phrase) -> None:
        if phrase != Phrase(phrase.words) or DIVIDER in phrase.words:
            raise misread("answer just this question, with no reason or note")
        answers = {**self._answers, topic: phrase.words}
        reader_for(self._position.game).from_fields(
            {"type": "position", **read_parts(self._position, answers)}
        )
        self._answers = answers
        self._judge()

    def _judge(self) -> None:
        position, self.faults = self._position, []
        fields = read_parts(position, self._answers)
        line = reader_for(position.game).from_fields({"type": "position", **fields})
        while fault := check(position, line):
            self.faults.append(fault)
            if fault.code not in waivable(position.game):
                return
            line = replace(line, allow=(*line.allow, fault.code))
        self._table = after(position, [line])
        self.faults += missing_pieces(self._table.state, self._tallies)

    @property
    def entry(self) -> str:
        """The entry that the answers add up to, or "" if every value was kept."""
        return write_phrase(Phrase(write_parts(self._position, self._answers))) if self._answers else ""
