"""From a player's words to their lines."""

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
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.shorthand import UNSEEN
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, label
from thorganby_cli.games.thorganby.moves.naming import ordered_building, planned_building
from thorganby_cli.games.thorganby.moves.redirection import room_left
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.shorthand.actions import (
    ACTIONS,
    action_rewordings,
    read_actions,
    starts_an_action,
)
from thorganby_cli.games.thorganby.shorthand.words import as_hex, read_spot, spot, take_while, with_comma
from thorganby_cli.games.thorganby.state import COMMON, HOME, Building, Phase, Player, State

DISCARD = Names("discard", ("discard",))
_SETTLE = Names("settle", ("settle",))
_REDIRECT = Names("redirect", ("redirect",))
_OBJECTIVE = Names("objective", ("objective",))
_HEXES = {1: "one hex", 2: "its two hexes", 3: "its three hexes", 4: "its four hexes"}
AREAS = Names("area", (COMMON,))


def vocabulary(state: State) -> list[Names]:
    rules = state.rules
    usual = [rules.kind_names, rules.terrain_names, rules.good_names, _names(state), ACTIONS]
    return [*usual, rules.objective_names, *_verbs_in_use(rules)]


def _verbs_in_use(rules: Rules) -> list[Names]:
    return [verb for verb, used in ((_REDIRECT, rules.redirect_lost), (_OBJECTIVE, rules.objectives)) if used]


def verb_of(state: State, word: str) -> str | None:
    """`redirect` or `objective`. Under rules that use one, its start will do, if no piece starts so too."""
    rules = state.rules
    is_a_piece = meanings(word, rules.kind_names, rules.terrain_names, _names(state))
    for verb in (_REDIRECT, _OBJECTIVE):
        is_whole, in_use = verb.matches(word), verb in _verbs_in_use(rules)
        if (is_whole and in_use) or (not is_a_piece and (is_whole or (in_use and meanings(word, verb)))):
            return verb.kind
    return None


def likely_tiles(rules: Rules, hexes: int) -> list[Names]:
    """What a tile on that many hexes can be: terrain, a building, or either."""
    is_a_size = hexes == 1 or any(kind.size == hexes for kind in rules.buildings.values())
    if is_a_size and hexes == TILE_HEXES:
        return [rules.terrain_names, rules.kind_names]
    return [rules.kind_names if is_a_size else rules.terrain_names]


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    word, target = words[index], words[index].partition("/")[0]
    if (at := spot(target)) and (named := state.named.get(fold(target))):
        return [word.replace(target, place, 1) for place in (f"{at[0]}:{label(at[1])}", named.place)]
    if not index and word.lower() == "plan" and (named := state.named.get("plan")):
        return ["plan", f"plan {named.place}"] if words[1:] else ["-", named.place]
    return action_rewordings(state, words, index)


def read(state: State, player: Player, words: list[str]) -> Iterable[Line]:
    """Words that belong to another phase are read as that phase's, so that the referee can say so."""
    if fold(words[0]) in UNSEEN and [*map(fold, words[1:])] in ([], ["last"]):
        return [lines.Unseen(player.name, last=bool(words[1:]))]
    if verb := verb_of(state, words[0]):
        return (_redirect if verb == "redirect" else _objective)(state, player, words[1:])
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
    if first.lower() in ("-", "plan") or spot(target) or meanings(read_text(target), kinds, _names(state)):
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
        buildings.append(
            lines.StartingBuilding(kind, lines.as_site([label(read_spot(each)[1]) for each in at]))
        )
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
        return [lines.Build(player.name, tile, area, lines.as_site(at), name, last)]
    if name is not None:
        raise misread("only a building has a name")
    return [lines.Terrain(player.name, tile, area, at, last)]


def _name_given(word: str) -> str | None:
    name = labelled(word, "name", "=")
    return None if name is None else read_text(name)


def _names(state: State) -> Names:
    return Names("building's name", (building.name or "" for building in state.named.values()))


def _spelled_out(state: State, word: str) -> str:
    """A building as a record would name it, from `a:e5` or the start of a kind or a name."""
    owner, colon, hex_ = word.partition(":")
    if colon:
        return f"{HOME if fold(owner) == HOME else choose(owner, state.names, AREAS)[1]}:{with_comma(hex_)}"
    return (
        with_comma(word)
        if as_hex(word) is not None
        else choose(read_text(word), state.rules.kind_names, _names(state))[1]
    )


def _target(state: State, player: Player, word: str) -> Building:
    match spot(word):
        case ("home", int(hex_)):
            return planned_building(state, player, f"{HOME}:{label(hex_)}")
        case (_, int(hex_)) if building := state.common.building_on(hex_):
            return building
    return planned_building(state, player, _spelled_out(state, word))


def _plan(state: State, player: Player, words: list[str]) -> list[Line]:
    words = words[1:] if words[0].lower() == "plan" else words
    return [lines.Plan(player.name, _allocations(state, player, words, redirects=False))]


def _redirect(state: State, player: Player, words: list[str]) -> list[Line]:
    if not words:
        raise misread("say where the lost settlers go", "like  redirect hd4  or  redirect m13/1")
    return [lines.Redirect(player.name, _allocations(state, player, words, redirects=True))]


def _objective(state: State, player: Player, words: list[str]) -> list[Line]:
    if not words:
        raise misread("say which objective is claimed")
    typed = " ".join(words)
    line = lines.Objective(
        player.name, pick(typed, state.rules.objective_names) if state.rules.objectives else typed
    )
    return [line]


def usual_crew(state: State, building: Building, redirects: bool) -> int:
    """The settlers meant where no number is given: all that the building needs, or still needs."""
    return (redirects and room_left(state, building)) or state.rules.buildings[building.kind].settlers


def _allocations(state: State, player: Player, words: list[str], redirects: bool) -> list[lines.Allocation]:
    send = []
    for word in [] if words == ["-"] else words:
        name, slash, count = word.rpartition("/")
        settlers = whole_number(count) if slash else None
        if settlers is None and (word.isdecimal() or spot(name)):
            raise misread(f"{quoted(word)} is not a building and its settlers", "write hd4/1 to send just 1")
        building = _target(state, player, word if settlers is None else name)
        needs = usual_crew(state, building, redirects)
        send.append(lines.Allocation(building.place, needs if settlers is None else settlers))
    return send


def read_order(state: State, words: list[str]) -> Line:
    return lines.Produce([ordered_building(state, _spelled_out(state, word)).place for word in words])
