"""The day of a game, from a date as someone typed it."""

import re
from contextlib import suppress
from datetime import date, datetime

_FORMATS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d"),
    *("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"),
)
_NOISE = re.compile(r"[\s,./-]+|(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)


def readings(typed: str) -> list[date]:
    """Each day that the text could mean, earliest first: two for `03/04/2026`, and none for `Tuesday`."""
    with suppress(ValueError):
        return [datetime.fromisoformat(typed.strip()).date()]
    words, days = " ".join(_NOISE.sub(" ", typed).split()), set()
    for format in _FORMATS:
        with suppress(ValueError):
            days.add(datetime.strptime(words, format).date())
    return sorted(days)
