"""Reading shorthand. The entries that every game has are read here, and the moves by their game."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from thorganby_cli.core.abbreviations import meanings, misread, pick, read_amounts, read_text
from thorganby_cli.core.diagnostics import Refusal
from thorganby_cli.core.lines import Line, Note
from thorganby_cli.core.names import Names, ambiguous, fold
from thorganby_cli.core.shapes import whole_number
from thorganby_cli.core.shorthand import Hint
from thorganby_cli.core.words import quoted
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.syntax import check_depth, check_values
from thorganby_cli.referee.interventions import adjustable
from thorganby_cli.referee.position import Position
from thorganby_cli.table.phrases import Phrase

STATUSES = Names("status", ("finished", "unfinished", "stopped"))
KEYWORDS = {
    "end": ".",
    "end-round": ".",
    "produce": ">",
    "expect": "=",
    "note": "note",
    "stop": "stop",
    "rules": "rules",
}

GRAMMAR = (
    Hint("= AMOUNTS [SCORE]", "a checkpoint: what the table sees; == means no other goods", "a"),
    Hint("= / ITEMS", "the same for items of the score; // means no others", "a"),
    Hint("adj +AMOUNT -AMOUNT : WHY", "tokens or vp handed over outside the rules", "a"),
    Hint("= STATUS / WINNERS", "a checkpoint for the whole game"),
    Hint("rules KEY=VALUE : WHY", "a house rule, from here on"),
    Hint("stop : WHY", "the game ends early"),
    Hint("# TEXT", "a note; after an entry, a note on it"),
    Hint("ENTRY", "without a player: the turn of whoever is next"),
    Hint("ENTRY !CODE", "the table let that breach stand"),
)


def read_player(word: str, names: Names) -> str:
    """By any unique prefix, or by seat: `@2`."""
    if re.fullmatch(r"@[1-9][0-9]?", word) and int(word[1:]) <= len(names):
        return list(names)[int(word[1:]) - 1]
    return pick(read_text(word), names)


def read_lines(position: Position, phrase: Phrase) -> Iterable[Line]:
    """The lines of an entry, without its waivers. A note that is not the entry itself is left in `phrase`."""
    state, shorthand = position.state, position.game.shorthand()
    if not phrase.words:
        if phrase.note is None:
            raise misread("the entry is empty")
        text, phrase.note = phrase.note, None
        return [Note(text)]
    first, *rest = phrase.words
    if fold(first) in KEYWORDS and state.names.matches(first):
        raise ambiguous(first, [f"the player, who is also @{state.player(first).seat + 1}", "the entry"])
    match KEYWORDS.get(fold(first), first):
        case "note":
            return [_shared(position, "note", text=" ".join(filter(None, [*rest, _why(phrase)])))]
        case "stop":
            return [_shared(position, "stop", why=" ".join(filter(None, [*rest, _why(phrase)])) or None)]
        case "rules":
            return [_shared(position, "rules", set=_settings(rest), why=_required_why(phrase))]
        case "=":
            return [_shared(position, "expect", **_outcome(position, rest))]
        case "." if not rest:
            return shorthand.end_round(state)
        case ">" if line := shorthand.read_order(state, rest):
            return [line]
    if _is_unnamed_turn(position, phrase.words):
        return _next_turn(position, phrase.words)
    player = state.player(_entrant(position, phrase.words))
    if not rest:
        raise misread(f"the entry says nothing that {player.name} did")
    match fold(rest[0]):
        case "=" | "==" | "expect":
            return [_shared(position, "expect", player=player.name, **_counts(position, rest))]
        case "adj" | "adjust":
            change = read_amounts((word for word in rest[1:] if word[0] != "@"), adjustable(position))
            if not change:
                raise misread("say what is adjusted", "like  a adj +2vp : a miscount")
            why = _required_why(phrase)
            return [_shared(position, "adjust", player=player.name, change=change, why=why, **_at(rest))]
    return shorthand.read(state, player, rest)


def _entrant(position: Position, words: list[str]) -> str:
    try:
        return read_player(words[0], position.state.names)
    except Refusal as refusal:
        if refusal.code == "unknown-name":
            refusal.message = f"an entry starts with its player, and {refusal.message}"
        raise


def _is_unnamed_turn(position: Position, words: list[str]) -> bool:
    """Whether the entry names nobody, and reads as a turn."""
    state, shorthand, awaited = position.state, position.game.shorthand(), position.turn().players
    if words[0].startswith("@") or meanings(read_text(words[0]), state.names):
        return False
    player = state.player(awaited[0]) if awaited else state.players[0]
    try:
        return isinstance(next(iter(shorthand.read(state, player, words)), None), shorthand.turns)
    except Refusal as refusal:
        # A first word that means nothing is more likely a slip in a player's name.
        if len(awaited) == 1 and refusal.data.get("name") != words[0]:
            raise
        return False


def _next_turn(position: Position, words: list[str]) -> Iterator[Line]:
    state, shorthand = position.state, position.game.shorthand()
    if all(issubclass(turn, shorthand.after_unchosen) for turn in shorthand.turns):
        yield from shorthand.unchosen(state)  # whose turn it is, is known only after these
    # Out of its time, the turn is left for the referee to refuse.
    name, *_ = position.turn().players or [state.players[0].name]
    yield from shorthand.read(state, state.player(name), words)


def _shared(position: Position, type_: str, **fields: Any) -> Line:
    check_values(fields)
    return reader_for(position.game).from_fields({"type": type_, **fields})


def _why(phrase: Phrase) -> str | None:
    why, phrase.why = phrase.why, None
    return why


def _required_why(phrase: Phrase) -> str:
    why = _why(phrase)
    if why is None:
        why, phrase.note = phrase.note, None
    if not why:
        raise misread("this entry needs a reason", "end it with a colon and the reason, like  : a miscount")
    return why


def _at(words: list[str]) -> dict[str, str]:
    places = [word[1:] for word in words if word[0] == "@"]
    if len(places) > 1:
        raise misread("the entry names two places")
    return {"at": places[0]} if places else {}


def _at_slash(words: list[str]) -> tuple[list[str], str, list[str]]:
    at = next((index for index, word in enumerate(words) if word in ("/", "//")), len(words))
    return words[:at], "".join(words[at : at + 1]), words[at + 1 :]


def _counts(position: Position, words: list[str]) -> dict[str, Any]:
    game, goods = position.game, position.game.goods(position.state.rules)
    counts, slash, items = _at_slash([word for word in words[1:] if word[0] != "@"])
    if not counts and not slash and words[0] != "==":
        raise misread("say what the table counts", "give amounts, then the score if it is counted too")
    fields: dict[str, Any] = _at(words)
    if counts and whole_number(counts[-1]) is not None:
        fields["score"] = counts.pop()
    fields["holds"] = dict.fromkeys(goods if words[0] == "==" else (), 0) | read_amounts(counts, goods)
    fields["items"] = dict.fromkeys(game.score_items if slash == "//" else (), 0) | read_amounts(
        items, game.score_items
    )
    return fields


def _outcome(position: Position, words: list[str]) -> dict[str, Any]:
    status, slash, winners = _at_slash(words)
    if not words or len(status) > 1 or (status and not meanings(status[0], STATUSES)):
        raise misread(
            "a checkpoint starts with its player, or is of the whole game", "like  a = 12  or  = finished / a"
        )
    return {
        "status": pick(status[0], STATUSES) if status else None,
        "winners": [read_player(word, position.state.names) for word in winners] if slash else None,
    }


def _settings(words: list[str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    like = "write it like  scoring.house=3  or  rent=2"
    if not words:
        raise misread("say which rule changes", like)
    for word in words:
        key, equals, value = word.partition("=")
        *tables, name = key.split(".")
        check_depth("{" * len(tables) + value)
        table: Any = changes
        for each in tables:
            table = table.setdefault(each, {}) if isinstance(table, dict) else None
        if not equals or not isinstance(table, dict) or name in table:
            raise misread(f"{quoted(word)} is not a new KEY=VALUE", like)
        table[name] = _value(value)
    return changes


def _value(text: str) -> Any:
    """A value as JSON or TOML writes it, or a bare word."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_constant=str)
    with suppress(ValueError, RecursionError):
        return json.loads(
            json.dumps(tomllib.loads(f"value = {text}")["value"], default=str), parse_constant=str
        )
    return text
