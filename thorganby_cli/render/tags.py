"""The short label on each player's pieces, so that nobody has to tell them apart by colour."""

from itertools import count
from unicodedata import normalize


def tags_for(names: list[str]) -> list[str]:
    """Each name's initial. Names that share one add a letter that differs: Mark is Mk, and Maria Mi."""
    spelled = ["".join(filter(str.isalnum, normalize("NFC", name).title())) or name for name in names]
    tags: list[str] = []
    for seat, name in enumerate(spelled):
        rivals = [other for other in spelled[:seat] + spelled[seat + 1 :] if other[0] == name[0]]
        tags.append(_with_second_letter(name, rivals, tags) if rivals else name[0])
    return tags


def _with_second_letter(name: str, rivals: list[str], taken: list[str]) -> str:
    def shared(place: int) -> tuple[int, bool]:
        """The sort key of a letter: best is one that no rival has in that place, and that starts a word."""
        return sum(rival[place : place + 1] == name[place] for rival in rivals), name[place].islower()

    for place in sorted(range(1, len(name)), key=shared):
        if (tag := name[0] + name[place]) not in taken:
            return tag
    return next(tag for number in count(1) if (tag := f"{name[0]}{number}") not in taken)
