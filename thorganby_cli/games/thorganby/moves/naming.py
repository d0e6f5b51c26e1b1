"""§8: finding the building that a line names, and checking that each name is unique."""

from thorganby_cli.engine.abbreviations import choose, read_text
from thorganby_cli.engine.diagnostics import Refusal, UnknownName
from thorganby_cli.engine.names import Names, ambiguous, fold, plain
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.thorganby.hexes import as_hex, label, read_hex
from thorganby_cli.games.thorganby.parts import spot, typed_hex, with_comma
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, Building, Player, State

AREAS = Names("area", (COMMON,))


def name_fault(state: State, name: str) -> Refusal | None:
    folded, source = fold(name), "the record format"
    if folded in state.named:
        fault, source = f"the {state.named[folded].title} already has it", ""
    elif not folded or ":" in folded:
        fault = 'a name is not empty and holds no ":"'
    elif state.rules.kind_names.matches(name):
        fault = "it is a kind of building"
    elif as_hex(name) is not None:
        fault = "it is a hex"
    else:
        return None
    return Refusal(
        "name-taken", f"a building cannot be named {quoted(name)}: {fault}", source=source, name=name
    )


def _matches(state: State, typed: str, areas: list[Area], own: Player | None) -> list[Building]:
    """The buildings that the text may mean. A bare hex or kind is looked for only in `areas`."""
    owner, colon, spot = plain(typed).partition(":")
    if colon:
        if fold(owner) == HOME:
            if own is None:
                message = f"{quoted(typed)} does not say whose home"
                help = [f"write the owner's name, as in {state.active.name}:{spot}"]
                raise UnknownName(message, help=help, name=typed, kind="building")
            area = own.home
        else:
            area = state.common if fold(owner) == COMMON else state.player(owner).home
        building = area.building_on(read_hex(spot))
        return [building] if building else []
    found = [state.named[fold(typed)]] if fold(typed) in state.named else []
    hex_, kinds = as_hex(typed), state.rules.kind_names.matches(typed)
    for area in areas:
        if hex_ is not None and (building := area.building_on(hex_)):
            found.append(building)
        if kinds:
            found += [building for building in area.buildings.values() if building.kind in kinds]
    return found


def _only(typed: str, found: list[Building], where: str, known: list[Area]) -> Building:
    if len(set(found)) > 1:
        raise ambiguous(typed, [building.place for building in found])
    if not found:
        titles = [building.title for area in known for building in area.buildings.values()]
        help = [f"the buildings there are: {listed(titles)}" if titles else "nothing is built there yet"]
        message = f"there is no building {quoted(typed)} {where}"
        raise UnknownName(message, help=help, name=typed, kind="building")
    return found[0]


def planned_building(state: State, player: Player, typed: str) -> Building:
    if building := state.buildings.get(typed):
        return building
    areas = [player.home, state.common]
    found = _matches(state, typed, areas, player)
    return (
        found[0] if len(found) == 1 else _only(typed, found, f"in {areas[0].title} or the common area", areas)
    )


def ordered_building(state: State, typed: str) -> Building:
    """The building that an entry of `order` means: an activated one if any matches, or else an idle one."""
    if building := state.buildings.get(typed):
        return building
    areas = [*(player.home for player in state.players), state.common]
    found = _matches(state, typed, areas, None)
    return _only(typed, [b for b in found if b in state.activated] or found[:1], "in play", areas)


def building_names(state: State) -> Names:
    """The names that the table has given to buildings."""
    return Names("building's name", (building.name or "" for building in state.named.values()))


def spelled_out(state: State, word: str) -> str:
    """A building as a record would name it, from the shorthand's `a:e5` or the start of a kind or a name."""
    owner, colon, hex_ = word.partition(":")
    if colon:
        return f"{HOME if fold(owner) == HOME else choose(owner, state.names, AREAS)[1]}:{with_comma(hex_)}"
    if typed_hex(word) is not None:
        return with_comma(word)
    return choose(read_text(word), state.rules.kind_names, building_names(state))[1]


def read_workplace(state: State, player: Player, word: str) -> Building:
    """The building that a word of a plan names."""
    match spot(word):
        case ("home", int(hex_)):
            return planned_building(state, player, f"{HOME}:{label(hex_)}")
        case (_, int(hex_)) if building := state.common.building_on(hex_):
            return building
    return planned_building(state, player, spelled_out(state, word))
