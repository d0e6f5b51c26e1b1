"""Writing shorthand: the shortest entries that give a game back."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec.structs import replace

from thorganby_cli.core.abbreviations import shortest, write_amounts
from thorganby_cli.core.diagnostics import Key, Refusal
from thorganby_cli.core.goods import nonzero
from thorganby_cli.core.lines import Adjust, ChangeRules, Expect, Line, Move, Note, Stop
from thorganby_cli.core.names import Names
from thorganby_cli.core.shorthand import Hint
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.interventions import adjustable
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rules.merging import merged, value_at
from thorganby_cli.table.phrases import Phrase, read_phrase, write_phrase
from thorganby_cli.table.reading import KEYWORDS, STATUSES, read_lines


def initial(name: str, names: Names) -> str:
    word = shortest(name, names)
    return word if word.isalnum() and word not in KEYWORDS else f"@{list(names).index(name) + 1}"


def hint_entry(position: Position, hint: Hint) -> str:
    return f"{initial(hint.player, position.state.names)} {hint.typed}" if hint.player else hint.typed


def entry_for(position: Position, line: Line, named: bool = True) -> str:
    """The entry for a canonical line in the position before it. What shorthand cannot say stays JSON.

    Without `named`, a turn leaves out its player where that changes nothing.
    """
    line = replace(line, time=None, meta=None)
    phrase = _phrase(position, line)
    phrase.allow = list(line.allow)
    phrase.note = phrase.note if isinstance(line, Note) else line.note
    texts = [write_phrase(phrase)]
    if not named and isinstance(line, position.game.shorthand().turns):
        texts.insert(0, write_phrase(replace(phrase, words=phrase.words[1:])))
    fitting = (text for text in texts if text.isprintable() and _reads_as(position, text, line))
    return next(fitting, None) or _printable_json(line)


def _printable_json(line: Line) -> str:
    """The output would turn any other character into an escape that JSON does not have."""
    text = as_json(line)
    return text if text.isprintable() else json.dumps(json.loads(text), separators=(",", ":"))


def _reads_as(position: Position, text: str, line: Line) -> bool:
    phrase = read_phrase(text)
    try:
        read = list(islice(read_lines(position, phrase), 1))
    except Refusal:
        return False
    return [replace(each, allow=tuple(phrase.allow), note=phrase.note) for each in read] == [line]


def entries(referee: Referee, lines: list[Line]) -> Iterator[str]:
    """The entries for canonical lines, from a referee who has seen only their header."""
    shorthand = referee.game.shorthand()
    lines = [replace(line, time=None, meta=None) for line in lines]
    text, before, said_from = "", None, -1
    for index, line in enumerate(lines):
        due = shorthand.unchosen(referee.state) if index > said_from else []
        if due and due == lines[index : index + len(due)]:
            after = lines[index + len(due) : index + len(due) + 1]
            said_from = index + len(due) if after and isinstance(after[0], shorthand.after_unchosen) else -1
        plain = not line.allow and line.note is None
        if index < said_from:
            before = None  # the entry layer will write this line
        elif before and plain and (more := shorthand.goes_on(referee.state, before, line)):
            text, before = " ".join([text, *more]), line
        else:
            if text:
                yield text
            text = entry_for(referee.position, line, named=index == said_from)
            before = line if plain and not text.startswith("{") else None
        referee.play(index, line)
    if text:
        yield text


def _phrase(position: Position, line: Line) -> Phrase:
    names = position.state.names
    who = [initial(line.player, names)] if isinstance(line, Move | Expect) and line.player else []
    at = [f"@{place}"] if isinstance(line, Expect | Adjust) and (place := getattr(line, "at", None)) else []
    match line:
        case Note():
            return Phrase(note=line.text)
        case Stop():
            return Phrase(["stop"], why=line.why)
        case ChangeRules():
            keys = merged(position.game, position.state.rules, line.set)[1]
            return Phrase(["rules", *(_setting(line.set, key) for key in keys)], why=line.why)
        case Adjust():
            return Phrase(
                [*who, "adj", *write_amounts(line.change, adjustable(position), "+"), *at], why=line.why
            )
        case Expect() if who:
            return Phrase([*who, *_counts(position, line), *at])
        case Expect():
            status = [shortest(line.status, STATUSES)] if line.status else []
            winners = [] if line.winners is None else ["/", *(initial(name, names) for name in line.winners)]
            return Phrase(["=", *status, *winners])
    return Phrase([*who, *position.game.shorthand().write(position.state, line)])


def _setting(changes: dict[str, Any], key: Key) -> str:
    return f"{'.'.join(key)}={json.dumps(value_at(changes, key), separators=(',', ':'))}"


def _counts(position: Position, line: Expect) -> list[str]:
    words = _figures("=", line.holds, position.game.goods(position.state.rules))
    words += [] if line.score is None else [str(line.score)]
    return words + (_figures("/", line.items, position.game.score_items) if line.items else [])


def _figures(mark: str, figures: dict[str, int], names: Names) -> list[str]:
    """A doubled mark says that all the rest are 0."""
    if len(figures) == len(names):
        return [mark * 2, *write_amounts(nonzero(figures), names)]
    return [mark, *write_amounts(figures, names)]
