"""Reading the entries that have no verb: settlements, tiles and plans."""

from collections.abc import Iterable, Iterator

from thorganby_cli.engine.abbreviations import (
    choose,
    is_abbreviation,
    labelled,
    meanings,
    misread,
    pick,
    read_text,
)
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, as_site, label
from thorganby_cli.games.thorganby.moves.allocation import PlanMove
from thorganby_cli.games.thorganby.moves.naming import (
    building_names,
    ordered_building,
    spelled_out,
)
from thorganby_cli.games.thorganby.parts import likely_tiles, read_spot, spot
from thorganby_cli.games.thorganby.shorthand.actions import (
    action_rewordings,
    read_actions,
    starts_an_action,
    take_while,
)
from thorganby_cli.games.thorganby.state import HOME, Phase, Player, State

DISCARD = Names("discard", ("discard",))
_SETTLE = Names("settle", ("settle",))
_HEXES = {1: "one hex", 2: "its two hexes", 3: "its three hexes", 4: "its four hexes"}


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    word, target = words[index], words[index].partition("/")[0]
    if (at := spot(target)) and (named := state.named.get(fold(target))):
        return [word.replace(target, place, 1) for place in (f"{at[0]}:{label(at[1])}", named.place)]
    if not index and word.lower() == "plan" and (named := state.named.get("plan")):
        return ["plan", f"plan {named.place}"] if words[1:] else ["-", named.place]
    return action_rewordings(state, words, index)


def read_own_form(state: State, player: Player, words: list[str]) -> Iterable[Line]:
    """Words that belong to another phase are read as that phase's, so that the referee can say so."""
    due: Phase = "actions" if state.phase == "produce" else state.phase
    fitting = list(_phases_for(state, words))
    readers = {"setup": _settle, "tile": _tile, "plan": _plan, "actions": read_actions}
    return readers[fitting[0] if fitting and due not in fitting else due](state, player, words)


def _phases_for(state: State, words: list[str]) -> Iterator[Phase]:
    """The phases in which an entry could start with this word."""
    first, terrains, kinds = words[0], state.rules.terrain_names, state.rules.kind_names
    target = first.partition("/")[0]
    if (words[1:] or state.phase == "tile") and meanings(first, terrains, kinds, DISCARD):
        yield "tile"
    if (
        first.lower() in ("-", "plan")
        or spot(target)
        or meanings(read_text(target), kinds, building_names(state))
    ):
        yield "plan"
    if starts_an_action(first):
        yield "actions"
    if meanings(first, _SETTLE) or (state.phase == "setup" and meanings(first, kinds)):
        yield "setup"


def _settle(state: State, player: Player, words: list[str]) -> list[Line]:
    if meanings(words[0], _SETTLE) and not (words[1:] and spot(words[1])):
        words = words[1:]
    buildings: list[lines.StartingBuilding] = []
    words = list(words)
    while words:
        word = words.pop(0)
        if buildings and (name := _name_given(word)) is not None:
            buildings[-1].name = name
            continue
        kind = pick(word, state.rules.kind_names)
        if not words:
            raise misread(f"the {kind} needs a hex")
        at = [words.pop(0)]
        if state.rules.buildings[kind].size > 1:
            at += take_while(words, lambda each: bool(spot(each)))
        elif words and spot(words[0]) and not meanings(words[0], state.rules.kind_names):
            raise misread(f"the {kind} needs {_HEXES[1]}", "for a second building, name its kind again")
        buildings.append(lines.StartingBuilding(kind, as_site([label(read_spot(each)[1]) for each in at])))
    return [lines.Settle(player.name, buildings)]


def _tile(state: State, player: Player, words: list[str]) -> list[Line]:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    last = len(words) > 1 and fold(words[-1]) == "last"
    first, *rest = words[:-1] if last else words
    if len(rest) == 1 and meanings(first, DISCARD) and not spot(rest[0]):
        return [lines.DiscardTile(player.name, choose(rest[0], terrains, kinds)[1], last)]
    name = _name_given(rest[-1]) if rest else None
    rest = rest if name is None else rest[:-1]
    # The number of hexes tells a building from terrain, unless the word can only be the other.
    likely = likely_tiles(state.rules, len(rest))
    either = [*likely, *(names for names in (terrains, kinds) if names not in likely)]
    is_likely = meanings(first, *likely) and (
        not is_abbreviation(first, *likely) or is_abbreviation(first, *either)
    )
    names, tile = choose(first, *(likely if is_likely else either))
    spots = [read_spot(word) for word in rest]
    size = state.rules.buildings[tile].size if names is kinds else TILE_HEXES
    if not spots or (size == 1 and len(spots) > 1):
        raise misread(f"the {tile} needs {_HEXES[size]}")
    area, at = spots[0][0], [label(hex_) for _, hex_ in spots]
    if any(each == HOME != area for each, _ in spots):
        raise misread("a tile lies in one area", "for a tile at home, put h before its first hex")
    if names is kinds:
        return [lines.Build(player.name, tile, area, as_site(at), name, last)]
    if name is not None:
        raise misread("only a building has a name")
    return [lines.Terrain(player.name, tile, area, at, last)]


def _name_given(word: str) -> str | None:
    name = labelled(word, "name", "=")
    return None if name is None else read_text(name)


def _plan(state: State, player: Player, words: list[str]) -> list[Line]:
    words = words[1:] if words[0].lower() == "plan" else words
    return [PlanMove.read(state, player, words)]


def read_order(state: State, words: list[str]) -> Line:
    return lines.Produce([ordered_building(state, spelled_out(state, word)).place for word in words])
