"""A position in shorthand: `position round 4 / a holds 3lo : joined late`."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from thorganby_cli.engine.abbreviations import (
    NOTHING,
    meanings,
    misread,
    pick,
    player_word,
    read_player,
    read_text,
    seat_named,
    seat_word,
)
from thorganby_cli.engine.clauses import Clause, Fields
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import PositionLine
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.position import Position

KEYWORD, DIVIDER = "position", "/"


class Topic(Struct, frozen=True):
    """A clause, and the player whom it is about, if any."""

    clause: Clause
    player: str = ""


def topics(position: Position) -> Iterator[Topic]:
    """A run of clauses that are about a player is gone through for one player after another."""
    for of_a_player, run in groupby(position.game.shorthand().clauses(), lambda each: each.of_a_player):
        clauses = list(run)
        for player in position.state.names if of_a_player else [""]:
            yield from (Topic(clause, player) for clause in clauses)


def position_grammar(game: AnyGame) -> list[Hint]:
    return [
        Hint(f"{KEYWORD} {'a ' if each.of_a_player else ''}{each.word} {each.example}".strip(), each.meaning)
        for each in game.shorthand().clauses()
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
    for topic, words in parts.items():
        topic.clause.read(position.state, fields, topic.player, [] if words == [NOTHING] else words)
    return fields


def _topic(position: Position, words: list[str]) -> tuple[Topic, list[str]]:
    """The word for a part of the whole table is spelt out, so that it is never a player's prefix."""
    clauses = position.game.shorthand().clauses()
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
    reserved = [each.word for each in position.game.shorthand().clauses() if not each.of_a_player]
    words = []
    for topic, rest in parts.items():
        who = [player_word(topic.player, position.state.names)] if topic.player else []
        who = [seat_word(topic.player, position.state.names) if w in reserved else w for w in who]
        words += [DIVIDER, *who, topic.clause.word, *rest]
    return [KEYWORD, *words[1:]]


def write_position(position: Position, line: PositionLine) -> list[str]:
    """The words leave out any field that no clause has."""
    written = {topic: topic.clause.write(position.state, line, topic.player) for topic in topics(position)}
    return write_parts(position, {topic: words for topic, words in written.items() if words is not None})
