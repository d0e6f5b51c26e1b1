"""Little Town's table as text: the board, the market and the players."""

from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.little_town.board import COLUMNS, TERRAINS
from thorganby_cli.games.little_town.conditions import CONDITIONS, is_met, wording
from thorganby_cli.games.little_town.descriptions import effect_in_words
from thorganby_cli.games.little_town.lines import Build, Place
from thorganby_cli.games.little_town.moves.construction import copies_left, houses_left, on_offer
from thorganby_cli.games.little_town.moves.hands import secret_goals
from thorganby_cli.games.little_town.moves.supply import in_supply
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.scoring import site_points
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.render.text import (
    Faint,
    Heading,
    clipped,
    display_width,
    padded,
    paragraphs,
    stacked,
    styled,
    text_table,
    wrapped,
)

_MARGIN = 3
_NARROWEST_SQUARE, _WIDEST_SQUARE = 6, 11
TEXTURES = {"F": "Y Y Y", "M": "/\\^/\\", "L": "~~~~~"}
HOLDINGS = (*GOODS, "workers", "houses")
_HOLDINGS_KEY = "vp is the track, not the whole score; workers and houses are those left"
_INDENT = "  "
_WIDE_ENOUGH_FOR_TABLES = 76


def draw(state: State, width: int) -> list[str]:
    players = [_player(state, player, width) for player in state.players]
    holdings = _holdings(state, width) + styled(Faint, wrapped(_HOLDINGS_KEY, width))
    return stacked([board_text(state, width), market_text(state, width), holdings, *players])


def sketch(state: State, line: Line, width: int) -> list[str]:
    return board_text(state, width) if isinstance(line, Place | Build) else []


def board_text(state: State, width: int) -> list[str]:
    """A board too wide for the terminal is drawn in strips."""
    board, room = state.board, width - _MARGIN - 1
    size = min(max(room // board.width - 1, _NARROWEST_SQUARE), _WIDEST_SQUARE)
    across = max(1, room // (size + 1))
    tags = _tags(state, size - 2)
    strips = [
        _strip(state, range(first, min(first + across, board.width)), size, tags)
        for first in range(0, board.width, across)
    ]
    key = [f"[{tags[0]}] owns the building", f"@{tags[0]} is a worker"]
    key += [f"{tag} is {name}" for tag, name in zip(tags, state.names, strict=True) if tag != name]
    return [Heading(f"Board {state.side}"), *stacked(strips), *styled(Faint, wrapped("; ".join(key), width))]


def _tags(state: State, size: int) -> list[str]:
    """Each player's name as it fits on a square, or their number if two would look alike."""
    tags = [clipped(name, size, "") for name in state.names]
    return tags if len(set(tags)) == len(tags) else [str(player.seat + 1) for player in state.players]


def _strip(state: State, across: range, size: int, tags: list[str]) -> list[str]:
    margin = " " * _MARGIN
    rule = margin + "+" + ("-" * size + "+") * len(across)
    lines = [(margin + "".join(f" {centred(COLUMNS[x], size)}" for x in across)).rstrip(), rule]
    for y in range(state.board.height):
        squares = [_square(state, y * state.board.width + x, tags) for x in across]
        for lead, texts in zip((f"{y + 1:>2} ", margin), zip(*squares, strict=True), strict=True):
            lines.append(lead + "|" + "".join(f"{centred(text, size)}|" for text in texts))
        lines.append(rule)
    return lines


def centred(text: str, size: int) -> str:
    text = clipped(text, size, ".").replace(" .", ".")
    return padded(" " * ((size - display_width(text)) // 2) + text, size)


def _square(state: State, square: int, tags: list[str]) -> tuple[str, str]:
    if site := state.sites.get(square):
        return state.rules.title(site.building), f"[{tags[site.seat]}]"
    if square in state.workers:
        return f"@{tags[state.workers[square]]}", ""
    terrain = state.board.terrain[square]
    if terrain not in TERRAINS:
        return "", ""
    return TEXTURES[terrain], "mount" if terrain == "M" else TERRAINS[terrain]


def offer_title(state: State, building: str) -> str:
    """The building's name, with how many are left if it has a pile."""
    pile = "" if state.rules.buildings[building].copies is None else f" x{copies_left(state, building)}"
    return state.rules.title(building) + pile


def market_text(state: State, width: int) -> list[str]:
    rows = []
    for id_ in on_offer(state):
        building = state.rules.buildings[id_]
        cost = amounts(building.cost, "free").replace(" and ", ", ")
        rows.append([offer_title(state, id_), cost, str(building.vp), effect_in_words(building)])
    if not rows:
        lines: list[str] = [Heading("The market is empty")]
    elif width < _WIDE_ENOUGH_FOR_TABLES:
        lines = [Heading("Market")]
        for title, cost, points, effect in rows:
            text = f"{title}: {cost}; {points} vp{effect and '; '}{effect}"
            lines += wrapped(text, width, _INDENT, _INDENT * 2)
    else:
        lines = _headed([["Market", "cost", "vp", "effect"], *rows], width, right={2})
    if supply := in_supply(state):
        lines += wrapped(amounts(supply), width, "Left in the supply: ", _INDENT)
    if state.discarded:
        lines += wrapped(listed(state.discarded), width, "Discarded goals: ", _INDENT)
    return lines


def _headed(rows: list[list[str]], width: int, right: set[int]) -> list[str]:
    head, *body = text_table([rows[0], *([_INDENT + row[0], *row[1:]] for row in rows[1:])], width, right)
    return [Heading(head), *body]


def holdings_of(state: State, player: Player) -> list[str]:
    """The player's count of each of `HOLDINGS`."""
    return [*map(str, [*player.holds.goods.values(), player.workers, houses_left(state, player)])]


def _holdings(state: State, width: int) -> list[str]:
    counts = {player.name: holdings_of(state, player) for player in state.players}
    rows = [["Holdings", *HOLDINGS], *([name, *row] for name, row in counts.items())]
    lines = _headed(rows, width, right=set(range(1, len(HOLDINGS) + 1)))
    if max(map(display_width, lines)) <= width:
        return lines
    lines = [Heading("Holdings")]
    for name, row in counts.items():
        text = ", ".join(f"{head} {count}" for head, count in zip(HOLDINGS, row, strict=True))
        lines += wrapped(f"{name}: {text}", width, _INDENT, _INDENT * 2)
    return lines


def _player(state: State, player: Player, width: int) -> list[str]:
    marks = ["start player"] if player.seat == state.start_seat else []
    marks += ["has left"] if player.seat in state.absent else []
    marks += ["has fed"] if player.fed and not state.finished else []
    lines = styled(Heading, wrapped(player.name + (f" ({', '.join(marks)})" if marks else ""), width))
    items = []
    for site in player.sites:
        effect = effect_in_words(state.building(site))
        items.append(f"{state.describe(site)}, {site_points(state, site)} vp{effect and ': '}{effect}")
    items += [f"{state.rules.title(id_)}, {state.rules.buildings[id_].vp} vp" for id_ in player.unplaced]
    items += [_goal(state, player, goal) for goal in (*player.declared, *player.known)]
    if secret := secret_goals(state, player):
        items.append(plural(secret, "secret goal"))
    return lines + paragraphs(items, width, _INDENT, _INDENT * 2)


def _goal(state: State, player: Player, goal: str) -> str:
    if goal in player.declared:
        status = "declared"
    else:
        status = "met, in hand" if is_met(state, player, goal) else "in hand"
    if goal not in CONDITIONS:
        status += ", unchecked"
    return f"goal {goal}, {state.rules.goals[goal].vp} vp ({status}): {wording(state.rules, goal)}"
