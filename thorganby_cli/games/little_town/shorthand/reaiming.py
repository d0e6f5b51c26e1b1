"""Rewriting later lines after a correction has moved a building."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from thorganby_cli.engine.lines import Line
from thorganby_cli.games.little_town import lines


def aim(old: Line, new: Line) -> Callable[[Line], Line] | None:
    if isinstance(old, lines.Build) and isinstance(new, lines.Build):
        return partial(_aimed, {old.at: new.at})
    return None


def _aimed(moved: dict[str, str], line: Line) -> Line:
    if not isinstance(line, lines.Place | lines.Activate):
        return line
    uses = tuple(
        moved.get(use, use) if isinstance(use, str) else replace(use, at=moved.get(use.at, use.at))
        for use in line.use
    )
    return replace(
        line, use=uses, at=moved.get(line.at, line.at) if isinstance(line, lines.Activate) else line.at
    )
