"""A note in shorthand: `[PLAYER] [rating:N] [tag:TAG...] note: TEXT`."""

from typing import Any

from thorganby_cli.engine.abbreviations import misread, read_text, split_list, write_text
from thorganby_cli.engine.lines import Note
from thorganby_cli.engine.names import fold
from thorganby_cli.scorekeeping.shorthand.phrases import Phrase

_LABELS = ("rating", "tag", "tags")
_EXAMPLE = "like  a rating:4 tag:carts note: Carts felt slow"


def read_note(phrase: Phrase) -> dict[str, Any] | None:
    """The note's fields, or None if the words are not a note's. Its text is taken out of `phrase`."""
    parts = [word.partition(":") for word in phrase.words]
    if not (fold(parts[0][0]) in _LABELS and parts[0][1] if parts else phrase.note is not None):
        return None
    fields: dict[str, Any] = {"tags": []}
    for label, _, value in parts:
        if fold(label) not in _LABELS or not value:
            raise misread("the text of a note comes last, after note:", _EXAMPLE)
        if fold(label) != "rating":
            fields["tags"] += [read_text(value)] if value.startswith('"') else split_list(value)
        elif fields.setdefault("rating", value) != value:
            raise misread("the entry gives two ratings")
    text = " ".join(filter(None, [phrase.why, phrase.note]))
    phrase.why = phrase.note = None
    return {"text": text, **fields}


def write_note(note: Note) -> Phrase:
    words = [f"rating:{note.rating}"] if note.rating else []
    words += [f"tag:{write_text(tag)}" for tag in note.tags]
    return Phrase(words, note=note.text if note.text or not words else None)
