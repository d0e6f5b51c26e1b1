"""Taking an entry apart: `WORDS [!CODE...] [: WHY] [# NOTE]`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.core.abbreviations import in_quotes, read_text
from thorganby_cli.core.names import fold

_UNQUOTED_PIECE = re.compile(r"\s+|.", re.DOTALL)
_PIECE = re.compile(rf'"(?:[^"\\]|\\.)*+"|{_UNQUOTED_PIECE.pattern}', re.DOTALL)
_PROSE = ("note", "stop")
"""The entries whose words are free text, and so keep their punctuation."""


class Phrase(Struct):
    words: list[str] = []
    allow: list[str] = []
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
    for start, word in split(text):
        if word.startswith("#"):
            phrase.note, end = read_text(text[start + 1 :].strip()), start
            break
        if why_from is not None:
            continue
        in_prose = bool(phrase.words) and fold(phrase.words[0]) in _PROSE
        if word == ":" or (word.startswith(":") and not (in_prose and phrase.words[1:])):
            why_from = start + 1
            continue
        if word.endswith(":") and not in_prose:
            word, why_from = word[:-1], start + len(word)
        if word.startswith("!"):
            phrase.allow.append(word[1:])
        elif word := word if in_prose else word.removesuffix(","):
            phrase.words.append(word)
    if why_from is not None:
        phrase.why = read_text(text[why_from:end].strip())
    return phrase


def write_phrase(phrase: Phrase) -> str:
    words = [*phrase.words, *(f"!{code}" for code in phrase.allow)]
    for mark, text in ((":", phrase.why), ("#", phrase.note)):
        if text is not None:
            plain = text.isprintable() and text == text.strip() and not re.search(r'^$|["#\[{]', text)
            words += [mark, text if plain else in_quotes(text)]
    return " ".join(words)
