"""The parts of a position in shorthand, in the order in which `.sync` asks for them."""

from thorganby_cli.engine.abbreviations import (
    join_names,
    meanings,
    misread,
    pick,
    player_word,
    read_amounts,
    read_player,
    spelled_amounts,
)
from thorganby_cli.engine.gaps import given
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.parts import is_square
from thorganby_cli.games.little_town.position import standing_buildings
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.state import State
from thorganby_cli.shorthand.contract import (
    ENDINGS,
    Clause,
    Fields,
    count_clause,
    field_clause,
    names_clause,
    part_of,
    player_clause,
    round_clause,
    split_count,
)

_BUILT = Names("word", ["built"], {"built": "build"})


def _read_buildings(state: State, fields: Fields, player: str, words: list[str]) -> None:
    """Read one player's buildings. The line has one list, so the others' buildings are added unchanged."""
    names, own = state.rules.building_names, list[Fields]()
    for word in join_names(words, names):
        if not is_square(word) or names.matches(word):
            count, word = (1, word) if names.matches(word) else split_count(word)
            own += [{"building": pick(word, names), "owner": player} for _ in range(given(count, 1))]
        elif own and "at" not in own[-1]:
            own[-1]["at"] = word.upper()
        else:
            raise misread(f"{quoted(word)} must follow the building that stands there")
    standing = [
        {"building": each.building, "at": each.at, "owner": each.owner} for each in standing_buildings(state)
    ]
    others = [each for each in fields.get("buildings", standing) if each["owner"] != player]
    fields["buildings"] = sorted([*others, *own], key=lambda each: state.seats[each["owner"]])


def _write_buildings(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    if line.buildings is None:
        return None
    own = [each for each in line.buildings if each.owner == player]
    return [fold(word) for each in own for word in (each.building, each.at) if word]


def _read_workers(state: State, fields: Fields, player: str, words: list[str]) -> None:
    for word in words:
        if not is_square(word) and not meanings(word, _BUILT):
            raise misread(f"{quoted(word)} is not a square", "write built for each worker who built")
    if len(words) > state.setup.workers:
        raise misread(f"that is {len(words)} workers, and {player} has {state.setup.workers}")
    placed = [word.upper() for word in words if is_square(word)]
    part_of(fields, player).update(placed=placed, workers=state.setup.workers - len(words))


def _write_workers(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    part = line.players.get(player)
    if part is None or part.placed is None or part.workers is None:
        return None
    return [*map(fold, part.placed), *["built"] * (state.setup.workers - part.workers - len(part.placed))]


def _read_fed(state: State, fields: Fields, player: str, words: list[str]) -> None:
    fed = [read_player(word, state.names) for word in words]
    for name in state.names:
        part_of(fields, name)["fed"] = name in fed


def _write_fed(state: State, line: lines.PositionLine, player: str) -> list[str] | None:
    if all(part.fed is None for part in line.players.values()):
        return None
    return [player_word(name, state.names) for name, part in line.players.items() if part.fed]


def _goals(state: State) -> Names:
    return state.rules.goal_names


def _is_placing(state: State) -> bool:
    return state.phase == "workers"


def _workers_may_score(state: State) -> bool:
    """Whether the workers of the last round can cost a Watchtower points."""
    if state.rules.watchtower_counts_workers or state.round < state.rules.rounds:
        return False
    return any(state.building(site).special == "vp-per-empty-grass" for site in state.sites.values())


CLAUSES = (
    round_clause(
        {"playing": "workers", "feed": "round-end"},
        example="3 feed",
        meaning="the round; add feed once every worker is out and any Cathedral has scored",
        question="Round",
    ),
    *ENDINGS,
    player_clause("start", meaning="who has the start marker", question="Start player"),
    names_clause("market", lambda state: state.rules.building_names, example="bar well", meaning="on offer"),
    Clause(
        word="buildings",
        of_a_player=True,
        read=_read_buildings,
        write=_write_buildings,
        example="bak b1 well c2",
        meaning="every building; a final table needs squares only at and around a Castle or Watchtower",
        question="{}'s buildings",
        final_question="{}'s buildings",
    ),
    field_clause(
        "holds",
        lambda state, words: read_amounts(words, GOODS),
        lambda state, goods: spelled_amounts(goods),
        of_a_player=True,
        example="2wo 4c 7vp",
        meaning="all resources and coins, and the points on the track",
        question="{}'s resources, coins and vp",
        final_question="{}'s coins, and vp on the track",
    ),
    Clause(
        word="workers",
        of_a_player=True,
        read=_read_workers,
        write=_write_workers,
        example="b5 f5 built",
        meaning="each worker that is out: its square, or built",
        question="{}'s workers out",
        final_question="{}'s workers on the board",
        applies=lambda state: _is_placing(state) or _workers_may_score(state),
    ),
    names_clause(
        "goals",
        _goals,
        of_a_player=True,
        example="no-c six",
        meaning="the goals that are declared",
        question="{}'s declared goals",
        final_question="{}'s declared goals",
        applies=lambda state: state.setup.goals,
    ),
    names_clause("hand", _goals, of_a_player=True, example="all-f", meaning="goals known to be in hand"),
    names_clause("met", _goals, of_a_player=True, example="all-f", meaning="the only goals met so far"),
    count_clause("houses", of_a_player=True, example="4", meaning="the houses left"),
    player_clause("next", meaning="whose turn it is", question="Next to play", applies=_is_placing),
    Clause(
        word="fed",
        read=_read_fed,
        write=_write_fed,
        example="a b",
        meaning="who has fed",
        question="Who has fed",
        applies=lambda state: not _is_placing(state),
    ),
)
