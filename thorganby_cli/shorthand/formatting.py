"""Writing shorthand: the shortest entries that give a game back."""

import json
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from thorganby_cli.custom.actions import Custom
from thorganby_cli.custom.scoring import score_items
from thorganby_cli.engine.abbreviations import (
    player_word,
    read_player,
    seat_word,
    shortest,
    shortest_words,
    write_amounts,
    write_text,
)
from thorganby_cli.engine.diagnostics import Hint, Refusal
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import (
    Adjust,
    ChangeRules,
    Exclude,
    Expect,
    Leave,
    Line,
    Note,
    PositionLine,
    Stop,
)
from thorganby_cli.engine.moves import as_move
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.judge import play
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import adjustable
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.values import merged
from thorganby_cli.shorthand.ambiguity import the_reading
from thorganby_cli.shorthand.parsing import STATUSES, keyword_of, write_note, write_setting
from thorganby_cli.shorthand.phrases import Phrase, read_phrase, write_phrase
from thorganby_cli.shorthand.positions import write_position


def initial(position: Position, name: str) -> str:
    return _player_words(position, name)[0]


def _player_words(position: Position, name: str) -> list[str]:
    """The words that name a player, shortest first."""
    names = position.state.names
    words = dict.fromkeys([shortest(name, names), fold(name)])
    plain = [word for word in words if word.replace("-", "").isalnum() and word[-1] != "-"]
    return [*(word for word in plain if not keyword_of(position.game, word)), seat_word(name, names)]


def hint_entry(position: Position, hint: Hint) -> str:
    """The whole entry, with the shortest word for its player that leaves it one reading."""
    if not hint.player:
        return hint.typed
    *short, by_seat = (f"{word} {hint.typed}" for word in _player_words(position, hint.player))
    return next((text for text in short if _is_by(position, text, hint.player)), by_seat)


def _is_by(position: Position, text: str, player: str) -> bool:
    try:
        word = the_reading(position, read_phrase(text)).player
        return word is not None and read_player(word, position.state.names) == player
    except Refusal:
        return False


def entry_for(position: Position, line: Line, named: bool = True) -> str:
    """The entry for a canonical line in the position before it. What shorthand cannot say stays JSON.

    Without `named`, a turn leaves out its player where that changes nothing.
    """
    line = replace(line, time=None, meta=None)
    shorthand = position.game.shorthand()
    if shorthand.due_before(position.state, line) and not isinstance(line, shorthand.after_implied):
        return _printable_json(line)  # in shorthand it would come after the implied lines
    phrase = _phrase(position, line)
    phrase.allow = list(line.allow)
    phrase.rule = None if isinstance(line, Custom | Adjust) else line.rule
    phrase.note = phrase.note if isinstance(line, Note) else line.note
    player = getattr(line, "player", None)
    starts = [[word] for word in _player_words(position, player)] if player else [[]]
    if (
        not named
        and isinstance(line, shorthand.turns)
        and not shorthand.table_question(position.state, line, False)
    ):
        starts.insert(0, [])
    texts = (write_phrase(replace(phrase, words=[*start, *phrase.words])) for start in starts)
    fitting = (text for text in texts if text.isprintable() and _reads_as(position, text, line))
    return next(fitting, None) or _printable_json(line)


def _printable_json(line: Line) -> str:
    """The line as JSON that prints intact. Printing would otherwise add escapes that JSON does not have."""
    text = as_json(line)
    return text if text.isprintable() else json.dumps(json.loads(text), separators=(",", ":"))


def _reads_as(position: Position, text: str, line: Line) -> bool:
    phrase = read_phrase(text)
    try:
        read = list(islice(the_reading(position, phrase).lines(position, phrase), 1))
    except Refusal:
        return False
    return [
        replace(
            each, allow=tuple(phrase.allow), rule=line.rule if phrase.rule else each.rule, note=phrase.note
        )
        for each in read
    ] == [line]


def entries(position: Position, lines: list[Line]) -> Iterator[str]:
    """The entries for canonical lines, which are played on the position."""
    shorthand = position.game.shorthand()
    lines = [replace(line, time=None, meta=None) for line in lines]
    text, before, said_from = "", None, -1
    for index, line in enumerate(lines):
        due = shorthand.implied(position.state) if index > said_from else []
        if due and due == lines[index : index + len(due)]:
            after = lines[index + len(due) : index + len(due) + 1]
            said_from = index + len(due) if after and isinstance(after[0], shorthand.after_implied) else -1
        plain = not (line.allow or line.rule) and line.note is None
        if index < said_from:
            before = None  # playing the next entry writes this line by itself
        elif before and plain and (more := _continuation(position, before, line)):
            text, before = " ".join([text, *more]), line
        else:
            if text:
                yield text
            text = entry_for(position, line, named=index == said_from)
            before = line if plain and not text.startswith("{") else None
        play(position, line, index)
    if text:
        yield text


def _continuation(position: Position, before: Line, line: Line) -> list[str]:
    shorthand = position.game.shorthand()
    if not isinstance(line, shorthand.chained):
        return []
    return shortest_words(shorthand.continuation(position.state, before, as_move(position.state, line)))


def _phrase(position: Position, line: Line) -> Phrase:
    place = getattr(line, "at", None) if isinstance(line, Expect | Adjust) else None
    at = [f"at:{position.game.shorthand().write_place(position.state, place)}"] if place else []
    match line:
        case Note():
            return write_note(line)
        case Exclude():
            return Phrase(["exclude"], why=line.why)
        case Stop():
            return Phrase(["stop"], why=line.why)
        case Leave():
            return Phrase(["leave", *(["to", write_text(line.to)] if line.to else [])], why=line.why)
        case PositionLine():
            return Phrase(write_position(position, line), why=line.why)
        case ChangeRules():
            keys = merged(position.game, position.state.standing_rules, line.set)[1]
            words = [write_setting(position.game, key, value_at(line.set, key)) for key in keys]
            return Phrase(["rules", *words], why=line.why or None)
        case Adjust():
            partner = [player_word(line.with_, position.state.names)] if line.with_ else []
            start = (
                [fold(line.rule), *partner]
                if line.rule
                else ["adjust", *(f"with:{each}" for each in partner)]
            )
            return Phrase(
                [*start, *write_amounts(line.change, adjustable(position), "+"), *at], why=line.why or None
            )
        case Expect() if line.player:
            return Phrase([*_counts(position, line), *at])
        case Expect():
            status = [shortest(line.status, STATUSES)] if line.status else []
            winners = (
                [] if line.winners is None else ["/", *(initial(position, name) for name in line.winners)]
            )
            return Phrase(["=", *status, *winners])
    return Phrase(position.game.shorthand().write(position.state, line))


def _counts(position: Position, line: Expect) -> list[str]:
    words = _figures("=", "only", line.holds, position.game.goods(position.state.rules))
    words += [] if line.score is None else [str(line.score)]
    items = score_items(position.state)
    return words + (_figures("/", "//", line.items, items) if line.items else [])


def _figures(some: str, all_: str, figures: dict[str, int], names: Names) -> list[str]:
    """The figures as words: after `all_` if they are complete, with zeros left out, or else after `some`."""
    if len(figures) == len(names):
        return [all_, *write_amounts(nonzero(figures), names)]
    return [some, *write_amounts(figures, names)]
