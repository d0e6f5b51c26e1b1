"""The lines above the first entry: a header as JSON or in plain words, titles and comments."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.abbreviations import UNSEEN, meanings, pick
from thorganby_cli.engine.diagnostics import AmbiguousName, BadText, CannotRun, Refusal, UnknownName
from thorganby_cli.engine.lines import GENERATED
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.engine.words import quoted
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.importing.sources import Row
from thorganby_cli.importing.tidying import straight_json, without_markers
from thorganby_cli.record.reader import BadPlayerName
from thorganby_cli.record.syntax import read_object
from thorganby_cli.referee.position import Position
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.scorekeeping.entries import is_json
from thorganby_cli.scorekeeping.headers import (
    defaults_taken,
    edition_note,
    header_fields,
    missing,
    split_names,
)
from thorganby_cli.shorthand.contract import Question
from thorganby_cli.shorthand.parsing import SHARED_VERBS, keyword_of

MOST_ROWS = 100
COMMENT_MARKS = ("#", "//")

_DETAILS = ("title", "date", "place")
_PLACE = re.compile(r"(?<![^\W_])(?:[a-z]{1,2}[0-9]{1,3}|[0-9]+x-?[0-9]+)(?![^\W_])", re.IGNORECASE)
_DATE = re.compile(r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}")
_GENERATED = re.compile(r"generated\s*[:=,]\s*(yes|no)", re.IGNORECASE)
_ENDS_A_SENTENCE = re.compile(r"[^.]*(?:[^\W\d]{3}|\d|(?:,|\band|&)\s*\w\w)\.")
"""The only full stop, after a whole word. One after an initial or `Jr` is part of the name."""
_PUNCTUATION = " \t,;:.=-()*_"


class Opening(Struct):
    """What the first rows and the command's options say of the header."""

    fields: dict[str, Any]
    """The header's fields, not yet checked."""
    line: int
    """Where the source gives the header, or 0."""
    rows: list[Row]
    """The rows that are no part of the header."""
    is_whole: bool = False
    """Whether the source gives the header as JSON."""
    remarks: list[str] = []
    said_at: list[tuple[int, str]] = []
    """Each value that was given in plain words, after its line."""

    def line_of(self, refusal: Refusal) -> int:
        """The line of the name that is refused, in a header of several lines."""
        if not isinstance(refusal, UnknownName | AmbiguousName | BadPlayerName):
            return self.line
        name = fold(refusal.name)
        found = (line for line, value in self.said_at if name in map(fold, [value, *split_names(value)]))
        return next(found, self.line)


def read_opening(rows: list[Row], options: dict[str, str], sets: Sequence[Assignment]) -> Opening:
    """`options` are those of `new`. They may add to what the source says, but not contradict it."""
    for row in rows:
        if fields := _json_header(row):
            others = [each for each in rows if each is not row]
            return Opening(
                _with_options(fields, options | ({"set": ""} if sets else {})),
                row.line,
                others,
                is_whole=True,
            )
    said: dict[str, str] = {}
    opening = Opening({}, 0, [])
    is_generated = False
    for row in rows:
        if mark := _GENERATED.fullmatch(row.text):
            is_generated = fold(mark[1]) == "yes"
            continue
        found = {} if row.player or row.fault else _options_in(row.text)
        # Names with no label may be the words of a title.
        if (names := found.pop("", "")) and _are_the_players(names, options.get("players"), rows):
            found["players"] = names
        if found and (not names or "players" in found):
            opening.line = opening.line or row.line
            opening.said_at += [(row.line, value) for value in found.values() if value]
        else:
            opening.rows.append(row)
        for option, value in (each for each in found.items() if each[1]):
            if not _agree(option, said.setdefault(option, value), value):
                message = f"the {option} is given twice: {quoted(said[option])} and {quoted(value)}"
                raise BadText(row.line, Refusal("bad-header", message, help=["keep the right one"]))
    _refuse_contradictions(said, options)
    given = said | options
    details = {name: given.pop(name) for name in _DETAILS if name in given}
    edition, rules = given.pop("edition", None), given.pop("rules", None)
    try:
        chosen, fields = header_fields(given, edition, rules, _unanswered, sets)
    except Refusal as refusal:
        raise BadText(opening.line_of(refusal), refusal) from None
    if is_generated:
        fields["meta"] = {**(fields["meta"] or {}), GENERATED: True}
    opening.fields = fields | details
    if not (edition or rules):
        opening.remarks.append(edition_note(chosen))
    opening.remarks += defaults_taken(chosen, fields, given)
    return opening


def _unanswered(question: Question) -> str:
    example = f"{question.option.capitalize()}: {(question.choices or ['Ann, Bo'])[0]}"
    raise CannotRun(
        f"{missing(question)}: give it, or put a line such as {quoted(example)} above the entries"
    )


def _json_header(row: Row) -> dict[str, Any] | None:
    text = straight_json(row.text)
    if not is_json(text) or not re.search(r"""type\W+game\b""", text, re.IGNORECASE):
        return None
    try:
        fields = read_object(text)
    except Refusal as refusal:
        raise BadText(row.line, refusal) from None
    return fields if fields and fold(str(fields.get("type"))) == "game" else None


def _with_options(fields: dict[str, Any], options: dict[str, str]) -> dict[str, Any]:
    said = {
        name: ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in fields.items()
    }
    if extra := options.keys() - said.keys() - {*_DETAILS}:
        raise CannotRun(f"the source has a whole header of its own: leave out --{min(extra)}")
    _refuse_contradictions(said, options)
    return fields | {name: options[name] for name in _DETAILS if name in options}


def _refuse_contradictions(said: dict[str, str], options: dict[str, str]) -> None:
    for option in sorted(said.keys() & options.keys() - {*_DETAILS}):
        if not _agree(option, said[option], options[option]):
            raise CannotRun(
                f"--{option} says {quoted(options[option])}, and the source {quoted(said[option])}: "
                "leave out the wrong one"
            )


def _agree(option: str, one: str, other: str) -> bool:
    with suppress(Refusal):
        if option == "game":
            return pick(one, GAMES) == pick(other, GAMES)
    return [*map(fold, split_names(one))] == [*map(fold, split_names(other))]


def _are_the_players(text: str, option: str | None, rows: list[Row]) -> bool:
    names = split_names(text)
    if len(names) < 2 or any(name[0].isdigit() for name in names):
        return False
    if option is not None:
        return bool({*map(fold, names)} & {*map(fold, split_names(option))})
    return not any("players" in _options_in(row.text) for row in rows)


def _options_in(text: str) -> dict[str, str]:
    """The options that a line gives in plain words. What follows the game's name is under the key ""."""
    text = plain(without_markers(None, text)).lstrip("#*_ ")
    games = "|".join(id_.replace("-", r"[-\s]?") for id_ in GAMES)
    options = {"game": "game", "players": "players", "with": "players", "edition": "edition"}
    for game in map(game_named, GAMES):
        options |= {option: option for option in game.setup_options} | dict(game.setup_synonyms)
    # Without a colon, the name of a detail is more likely a word of a title or a move.
    labels = rf"(?:{'|'.join(options)})\b|(?:{'|'.join(_DETAILS)})(?=\s*[:,])"
    start = re.match(rf"(?:(?:--)?game\W+)?({games})\b", text, re.IGNORECASE)
    if not start and not re.match(rf"(?!game\b|with\b)(?:{labels})\s*[:=,]|players\s", text, re.IGNORECASE):
        return {}
    rest, *parts = re.split(
        rf"(?<![\w-])(?:--)?({labels})", text[start.end() if start else 0 :], flags=re.IGNORECASE
    )
    found = {}
    for label, value in zip(parts[::2], parts[1::2], strict=True):
        if (option := options.get(fold(label), fold(label))) == "game":
            return {"game": _game_id(start[1]), "": "a title"} if start else {}
        is_free_text = option in ("players", *_DETAILS)
        found[option] = _trimmed(value) if is_free_text else value.strip(_PUNCTUATION + '"')
    if not start:
        first = next(iter(found.values()))
        return {} if _PLACE.fullmatch(first.partition(" ")[0]) and "players" not in found else found
    found["game"], rest = _game_id(start[1]), _trimmed(rest)
    for edition in game_named(found["game"]).editions:
        if named := re.match(rf"{re.escape(edition)}\b", rest, re.IGNORECASE):
            found["edition"], rest = edition, _trimmed(rest[named.end() :])
    return {option: value for option, value in (found | {"": rest}).items() if value}


def _trimmed(text: str) -> str:
    """Names or a title, without the colon, Markdown, brackets or full stop that only set them apart."""
    text = re.sub(r"^(?:[\s,;:.=)*]|[-_]+(?![^\W_]))+|(?:[\s,;:(]|\s[-=]+|\*\*+)+$", "", text)
    if text[:1] + text[-1:] in ("()", '""') and text[-1] not in text[1:-1]:
        text = text[1:-1]
    text = text.removesuffix(")") if "(" not in text else text.removeprefix("(") if ")" not in text else text
    return text.removesuffix(".") if _ENDS_A_SENTENCE.fullmatch(text) else text


def _game_id(typed: str) -> str:
    return next(id_ for id_ in GAMES if id_.replace("-", "") == fold(typed).replace("-", ""))


def is_title(position: Position, row: Row) -> bool:
    """Whether the row is a comment, or is too unlike a move to be a mistyped one."""
    if row.round is not None or row.fault or row.player or row.heading:
        return False
    if row.text.startswith(COMMENT_MARKS):
        return True
    text = plain(without_markers(position, row.text))
    words = [word.strip(_PUNCTUATION) for word in text.split()]
    if not words or is_json(text) or _PLACE.search(text) or keyword_of(position.game, words[0] or text[0]):
        return False
    names = position.state.names
    known = [
        names,
        Names("verb", (*SHARED_VERBS, *UNSEEN)),
        *position.game.shorthand().vocabulary(position.state),
    ]
    strange = [word for word in words if re.search(r"[^\W\d]{3}", word) and not meanings(word, *known)]
    if not meanings(words[0], *known):
        return bool(_DATE.search(text) or (strange and (words[1:] or not text.islower())))
    if len({name for word in words for name in names.matches(word)}) > 1:  # as in `Ann v Bo`
        return "leave" not in map(fold, words)
    return len(strange) > 1 and (words[1] in strange or not meanings(words[0], names)) and "=" not in text
