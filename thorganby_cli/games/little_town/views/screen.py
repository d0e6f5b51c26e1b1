"""Little Town on the prompt's screen."""

from thorganby_cli.engine.lines import Line
from thorganby_cli.games.little_town.board import COLUMNS
from thorganby_cli.games.little_town.moves.construction import on_offer
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.games.little_town.views.text import (
    HOLDINGS,
    TEXTURES,
    board_text,
    centred,
    holdings_of,
    market_text,
    offer_title,
)
from thorganby_cli.render.text import (
    Faint,
    Heading,
    clipped,
    display_width,
    packed,
    styled,
    tags_for,
    wrapped,
)

_MARGIN = 4
_NARROWEST_SQUARE, _WIDEST_SQUARE = 3, 14
_LONGEST_TAG = 2
_PANEL = 80
"""The width of the full board, or of the market, when they stand side by side."""


def board(state: State, latest: Line | None, width: int, height: int) -> list[str]:
    market, names = market_text(state, width), _market_names(state, width)
    beside, left_out = packed([board_text(state, _PANEL), market_text(state, _PANEL)], width, height)
    full, compact = board_text(state, width), _compact(state, width)
    layouts = [full + market, *([] if left_out else [beside]), compact + market, compact + names]
    return next((lines for lines in layouts if len(lines) <= height), compact[:height])


def _compact(state: State, width: int) -> list[str]:
    """One line for each row of squares."""
    across = range(state.board.width)
    size = min(max((width - _MARGIN) // len(across) - 1, _NARROWEST_SQUARE), _WIDEST_SQUARE)
    tags = _tags(state)
    lines: list[str] = [Heading(" " * _MARGIN + " ".join(centred(COLUMNS[x], size) for x in across))]
    for y in range(state.board.height):
        squares = (_square(state, y * len(across) + x, tags, size) for x in across)
        lines.append(f"{y + 1:>2} |" + "".join(f"{centred(text, size)}|" for text in squares))
    return lines


def _tags(state: State) -> list[str]:
    """Each player's tag, as on the report's pieces, or their number if that is too wide."""
    tags = tags_for(list(state.names))
    fit = max(map(display_width, tags)) <= _LONGEST_TAG
    return tags if fit else [str(player.seat + 1) for player in state.players]


def _square(state: State, square: int, tags: list[str], size: int) -> str:
    if site := state.sites.get(square):
        owner = f":{tags[site.seat]}"
        return clipped(state.rules.title(site.building), size - display_width(owner), "").rstrip() + owner
    if square in state.workers:
        return f"@{tags[state.workers[square]]}"
    return TEXTURES.get(state.board.terrain[square], "")[:size]


def _market_names(state: State, width: int) -> list[str]:
    names = [offer_title(state, id_) for id_ in on_offer(state)]
    return styled(Faint, wrapped(", ".join(names) or "empty", width, "Market: ", "  "))


def holdings(state: State) -> list[list[str]]:
    tags = _tags(state)
    return [[*HOLDINGS, ""], *([*holdings_of(state, p), _marks(state, p, tags)] for p in state.players)]


def _marks(state: State, player: Player, tags: list[str]) -> str:
    tag = tags[player.seat]
    marks = [] if tag == player.name[0].upper() else [f"@{tag}"]
    return ", ".join([*marks, "fed"] if player.fed and not state.finished else marks)


def announcement(state: State) -> list[str]:
    return []
