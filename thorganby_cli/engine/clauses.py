"""The parts of a position in shorthand, such as `a holds 3lo`. Each may also be a question of `.sync`."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.abbreviations import (
    join_names,
    misread,
    pick,
    player_word,
    read_count,
    read_player,
)
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.state import AnyState

Fields = dict[str, Any]
"""A position as JSON gives it, or one player's part of it."""


class Clause(Struct, frozen=True, kw_only=True):
    word: str
    example: str
    """What may follow the word."""
    meaning: str
    of_a_player: bool = False
    read: Callable[[Any, Fields, str, list[str]], None]
    """Given the state, the whole line so far, the player if any and the words, it adds to the line."""
    write: Callable[[Any, Any, str], list[str] | None]
    """Given the state, a canonical line and the player: the words, or None if the line leaves this out."""
    question: str = ""
    final_question: str = ""
    """The question of the score pad. In both, `{}` is the player."""
    applies: Callable[[Any], object] = lambda state: True
    """Whether the question is worth asking of the table as it has been answered so far."""
    lists_pieces: bool = False
    """Pieces stay on the table, so an answer adds to the referee's list, where a count replaces its count."""


def part_of(fields: Fields, player: str) -> Fields:
    """Where a clause's field goes: in the player's part, or else in the line itself."""
    part: Fields = fields.setdefault("players", {}).setdefault(player, {}) if player else fields
    return part


def set_field(fields: Fields, player: str, field: str, value: Any) -> None:
    part = part_of(fields, player)
    if field in part:
        raise misread(f"{f'{player} {field}'.strip()} is given twice", "keep the one that is right")
    part[field] = value


def value_in(line: Any, player: str, field: str) -> Any:
    return getattr(line.players.get(player) if player else line, field, None)


def field_clause(
    field: str, read: Callable[[Any, list[str]], Any], write: Callable[[Any, Any], list[str]], **about: Any
) -> Clause:
    """A clause that gives one field, and is named after it."""

    def read_field(state: Any, fields: Fields, player: str, words: list[str]) -> None:
        set_field(fields, player, field, read(state, words))

    def write_field(state: Any, line: Any, player: str) -> list[str] | None:
        value = value_in(line, player, field)
        return None if value is None else write(state, value)

    return Clause(word=fold(field), read=read_field, write=write_field, **about)


def split_count(word: str) -> tuple[int | None, str]:
    """`2farm` is two of them."""
    match = re.fullmatch(r"([0-9]{1,3})(?![0-9])[*:]?(.*)", word, re.DOTALL)
    if match and not match[2]:
        raise misread(f"{word} counts nothing", "write the number and the name as one word")
    return (int(match[1]), match[2]) if match else (None, word)


def count_clause(field: str, **about: Any) -> Clause:
    return field_clause(field, lambda _, words: read_count(words), lambda _, count: [str(count)], **about)


def player_clause(field: str, **about: Any) -> Clause:
    def read(state: AnyState, words: list[str]) -> str:
        if not words:
            raise misread("name a player")
        return read_player(" ".join(words), state.names)

    return field_clause(
        field, read, lambda state, name: [player_word(name, state.names)], example="b", **about
    )


def names_clause(field: str, names: Callable[[Any], Names], **about: Any) -> Clause:
    def read(state: AnyState, words: list[str]) -> list[str]:
        return [pick(word, names(state)) for word in join_names(words, names(state))]

    return field_clause(field, read, lambda _, ids: [*map(fold, ids)], lists_pieces=True, **about)


def round_clause(phases: dict[str, str], **about: Any) -> Clause:
    """`phases` has each word that may follow the number, with the phase that it stands for."""
    names = Names("phase", phases)

    def read(state: AnyState, fields: Fields, player: str, words: list[str]) -> None:
        if not words or len(words) > 2:
            raise misread("give the round's number, and then its phase unless it is just starting")
        if words[1:] or whole_number(words[0]) is None:
            *words, phase = words
            fields["phase"] = phases[pick(phase, names)]
        if words:
            fields["round"] = read_count(words)

    def write(state: AnyState, line: Any, player: str) -> list[str] | None:
        phase = [word for word in phases if phases[word] == line.phase]
        return [*([str(line.round)] if line.round else []), *phase[:1]] or None

    return Clause(word="round", read=read, write=write, **about)


def _mark_clause(field: str, meaning: str) -> Clause:
    def read(state: AnyState, words: list[str]) -> bool:
        if words:
            raise misread(f"nothing follows the word {field}", "put / between the parts of a position")
        return True

    return field_clause(field, read, lambda state, value: [], example="", meaning=meaning)


ENDINGS = (
    _mark_clause("finished", "this is the final table"),
    _mark_clause("stopped", "the game ended early, and is scored as it stands"),
)
