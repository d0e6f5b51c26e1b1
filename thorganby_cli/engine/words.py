"""Small pieces of English for messages."""

import re
from collections.abc import Iterable, Mapping, Sequence

_LONGEST_QUOTE = 60
_PLURAL_ENDINGS = {"s": "", "es": "", "ies": "y"}


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def listed(things: Iterable[object], joint: str = "and", most: int = 30) -> str:
    """`a, b and c`, cut short after `most` things."""
    words = [str(thing) for thing in things]
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"


def line_numbers(numbers: Sequence[object], most: int = 30) -> str:
    """`line 4`, or `lines 4 and 7`."""
    return f"{'lines' if len(numbers) > 1 else 'line'} {listed(numbers, most=most)}"


def round_name(round: int) -> str:
    return f"round {round}" if round else "the setup"


def amount(count: int, good: str) -> str:
    """`1 coin`, `2 coins`, `1 glass`."""
    return f"{count} {noun_for(count, good)}"


def noun_for(count: int, good: str) -> str:
    """The good's name as it is said after that number."""
    return good[:-1] if abs(count) == 1 and good.endswith("s") and not good.endswith("ss") else good


def singulars(word: str) -> list[str]:
    """The word, and each singular of which it may be the plural: `logs`, `foxes`, `bakeries`."""
    return [word, *(re.sub(f"(?i){ending}$", stem, word) for ending, stem in _PLURAL_ENDINGS.items())]


def amounts(goods: Mapping[str, int], nothing: str = "nothing") -> str:
    return listed(amount(count, good) for good, count in goods.items() if count) or nothing


def change_in_words(count: int, good: str, place: str = "") -> str:
    """`+2 logs on M13`."""
    return f"{'+' if count > 0 else '-'}{amount(abs(count), good)}{place and ' on '}{place}"


def duration(minutes: float) -> str:
    return f"{minutes:.0f} min" if minutes >= 1 else "under 1 min"


def shortened(text: str, most: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def capitalised(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, this leaves the rest alone."""
    return text[:1].upper() + text[1:]


def quoted(text: str) -> str:
    return f'"{shortened(text)}"'


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in tuple('aeiou') else 'a'} {noun}"
