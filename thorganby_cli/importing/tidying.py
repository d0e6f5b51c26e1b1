"""From what people and their phones type to plain shorthand. Nothing is dropped that an entry could hold."""

import re

from thorganby_cli.engine.abbreviations import in_quotes, meanings, read_player, seat_named, seat_word
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.importing.sources import Row
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.entries import is_json
from thorganby_cli.shorthand.parsing import keyword_of
from thorganby_cli.shorthand.phrases import PROSE, split

_STRAIGHT = str.maketrans(dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"'))
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019", "'"))
_DASH = r"[-\u2010-\u2015\u2212\ufe58\ufe63\uff0d]"
_DOTS_AND_BOXES = r"[\u2022\u00b7\u2023\u2043\u25a0-\u25ff\u2610-\u2612\u2713\u2714\uf0b7]"
_BULLET = re.compile(rf"(?:{_DASH}++\s|\*|{_DOTS_AND_BOXES}|\[[ xX]?\])\s*+")
_NUMBER = re.compile(r"\(?([0-9]{1,6})(?:[.):](?![0-9])|\s)\s*+")
_TIGHT_DASH = re.compile(rf"{_DASH}++(?=[^\W\d])")
_SEPARATOR = re.compile(rf"\s*+(?::\*{{0,2}}|({_DASH})++)\s*+")
_LONGEST_NAME = 100


def spellings(position: Position, row: Row) -> list[str]:
    """The entries that the row could mean, the usual one first. An empty item of a list means none."""
    text = row.text
    if row.player:
        return _spreadsheet_spellings(position, row)
    if not (text := without_markers(position, text)) or text.startswith("// "):
        return []
    if is_json(text):
        return [straight_json(text)]
    names = position.state.names
    for found in _SEPARATOR.finditer(text, 0, _LONGEST_NAME):
        name, rest = text[: found.start()], text[found.end() :]
        player = _player_word(name, names)
        # A hyphen may be part of a name, and a dash at the end is an empty plan.
        is_hyphen = found[0] == "-" and _player_word(text.split()[0].rstrip(":."), names)
        if player and rest.strip(".;") and not is_hyphen and not _is_keyword(position, name):
            apart, signed = (_plain_entry(f"{player} {sign}{rest}", names) for sign in ("", "-"))
            if not found[1] or not (rest[0].isdigit() or _is_amount(position, rest.split()[0])):
                return [apart]
            # With a space only before it, the dash is a minus.
            return [signed] if found[0][0].isspace() and not found[0][-1].isspace() else [apart, signed]
    return [_plain_entry(text, names)]


def straight_json(text: str) -> str:
    """Undo a phone's curling of quotes. If some are straight, the curly ones are part of a text."""
    return text if '"' in text else text.translate(_STRAIGHT)


def without_markers(position: Position | None, text: str) -> str:
    """The text without the bullets and numbers of a list."""
    for _ in range(3):  # as in `1. - [x] ENTRY`
        if found := _BULLET.match(text) or _NUMBER.match(text):
            if position and _is_name(position, found[0].strip(" \t.):(")):
                break
        elif not (found := _TIGHT_DASH.match(text)) or (
            position and _starts_signed(position, text[found.end() :])
        ):
            break
        text = text[found.end() :]
    return text


def _starts_signed(position: Position, text: str) -> bool:
    """Whether a dash before this may be a minus, on a line that goes on from the one above."""
    word = text.split()[0].rstrip(":")
    return _is_amount(position, word) and not position.state.names.matches(word)


def _is_name(position: Position, word: str) -> bool:
    state = position.state
    return bool(meanings(word, state.names, *position.game.shorthand().vocabulary(state)))


def _is_amount(position: Position, word: str) -> bool:
    return bool(meanings(word.lstrip("0123456789").rstrip(".,"), position.game.goods(position.state.rules)))


def _is_keyword(position: Position, word: str) -> bool:
    return bool(keyword_of(position.game, word)) or fold(word) == "seat"


def _player_word(typed: str, names: Names) -> str:
    """The word as the shorthand knows it, or "" if it names no player. A phone curls apostrophes."""
    typed = typed.strip("*_")
    if seat_named(typed, names) or meanings(typed, names):
        return typed
    wanted = fold(typed.translate(_APOSTROPHES))
    return next((name for name in names if fold(name.translate(_APOSTROPHES)) == wanted), "")


def _spreadsheet_spellings(position: Position, row: Row) -> list[str]:
    names = position.state.names
    if is_json(row.text):
        return [straight_json(row.text)]
    alone = _plain_entry(row.text, names)
    first = alone.split()[0].rstrip(":") if alone else ""
    if first.startswith("#") or keyword_of(position.game, first) not in ("", "="):
        return [alone]
    name = _player_word(row.player.rstrip(":"), names) or _player_word(row.player.rstrip("."), names)
    if len(meanings(name, names)) != 1 and not seat_named(name, names):
        # Let the shorthand refuse the name, which must not be taken for the first word of a move.
        return [f"{in_quotes(row.player)} {alone}", *([alone] if first == "=" else [])]
    name = read_player(name, names)
    if not alone:
        return []
    own = _plain_entry(f"{seat_word(name, names)} {alone}", names)
    if row.inherited:
        return [own, *spellings(position, Row(line=row.line, text=row.text))]
    # The entry may repeat its player, or be a checkpoint of the whole game.
    return [own, alone] if first == "=" or names.matches(first) == [name] else [own]


def _plain_entry(text: str, names: Names) -> str:
    """The entry with plain dashes and quotes, and no full stops. A reason or a note stays as it is."""
    words: list[str] = []
    for start, word in split(text.translate(_STRAIGHT)):
        if word.startswith(("#", ":")) or word.endswith(":") or (words and fold(words[0]) in PROSE):
            return " ".join([*words, text[start:]])
        if '"' not in word and not names.matches(word):
            word = plain(word).replace("\u00d7", "x")
            word = (not words and _player_word(word, names)) or word
        if len(word) > 1 and word[-1] in ".;" and word[-2] != "." and not names.matches(word):
            word = word[:-1]
        if len(words) == 1 and re.match("=[^=]", word):  # as a spreadsheet writes `= 3lo`
            words.append("=")
            word = word[1:]
        words.append(word)
    return " ".join(words)
