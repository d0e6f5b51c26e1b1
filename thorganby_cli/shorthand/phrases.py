"""Taking an entry apart: `WORDS [allow:CODE...] [rule:ID] [: WHY] [note: NOTE]`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.engine.abbreviations import in_quotes, labelled, read_text
from thorganby_cli.engine.names import fold

_UNQUOTED_PIECE = re.compile(r"\s+|.", re.DOTALL)
_PIECE = re.compile(rf'"(?:[^"\\]|\\.)*+"|{_UNQUOTED_PIECE.pattern}', re.DOTALL)
_NEEDS_QUOTES = re.compile(r'^$|["#\[{]|note:', re.IGNORECASE)
PROSE = ("note", "stop", "exclude")
"""The entries whose words are free text, and so keep their punctuation."""
FREE_TEXT = (*PROSE, "rules", "position", "round", "final")
"""The entries in which no word has several readings."""


class Phrase(Struct):
    words: list[str] = []
    allow: list[str] = []
    rule: str | None = None
    why: str | None = None
    note: str | None = None


def _pieces(text: str) -> Iterator[re.Match[str]]:
    for piece in _PIECE.finditer(text):
        yield piece
        if piece[0] == '"':  # no later quote can close either, and each try would read to the end
            yield from _UNQUOTED_PIECE.finditer(text, piece.end())
            return


def split(text: str) -> list[tuple[int, str]]:
    """Each word and where it starts. Spaces inside double quotes or brackets do not end one."""
    words: list[tuple[int, str]] = []
    start, depth = None, 0
    for piece in _pieces(text):
        if piece[0].isspace() and not depth:
            if start is not None:
                words.append((start, text[start : piece.start()]))
            start = None
        else:
            start = piece.start() if start is None else start
            depth = max(depth + (piece[0] in ("{", "[")) - (piece[0] in ("}", "]")), 0)
    return words if start is None else [*words, (start, text[start:])]


def read_phrase(text: str) -> Phrase:
    phrase, why_from, end = Phrase(), None, len(text)
    note_label_counts = True  # after a bare colon, "note:" is part of the reason
    for start, word in split(text):
        in_prose = bool(phrase.words) and fold(phrase.words[0]) in PROSE
        is_label = word.lower() == "note:" and phrase.words and (why_from is not None or not in_prose)
        if word.startswith("#") or (is_label and note_label_counts):
            phrase.note, end = read_text(text[start + (len(word) if is_label else 1) :].strip()), start
            break
        if why_from is not None:
            continue
        if (
            word.lower() == "why:"
            and phrase.words
            and (not in_prose or phrase.words in (["stop"], ["exclude"]))
        ):
            why_from = start + len(word)
            continue
        if word == ":" or (word.startswith(":") and not (in_prose and phrase.words[1:])):
            why_from, note_label_counts = start + 1, False
            continue
        if word.endswith(":") and not in_prose:
            word, why_from, note_label_counts = word[:-1], start + len(word), False
        if (code := labelled(word, "" if in_prose else "allow", "!")) is not None:
            phrase.allow.append(code)
        elif not in_prose and fold(word).startswith("rule:"):
            phrase.rule = word.partition(":")[2]
        elif word := word if in_prose or phrase.words[:1] == ["rules"] else word.removesuffix(","):
            phrase.words.append(word)
    if why_from is not None:
        phrase.why = read_text(text[why_from:end].strip())
    return phrase


def write_phrase(phrase: Phrase) -> str:
    words = [
        *phrase.words,
        *(f"allow:{code}" for code in phrase.allow),
        *([f"rule:{fold(phrase.rule)}"] if phrase.rule else []),
    ]
    labels = (":" if phrase.note is None else "why:", "note:")
    for label, text in zip(labels, (phrase.why, phrase.note), strict=True):
        if text is not None:
            plain = text.isprintable() and text == text.strip() and not _NEEDS_QUOTES.search(text)
            words += [label, text if plain else in_quotes(text)]
    return " ".join(words)
