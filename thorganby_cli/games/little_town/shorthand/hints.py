"""What to offer a scorekeeper in this position: next words, whole examples, and reminders."""

from collections.abc import Iterator

from thorganby_cli.engine.abbreviations import meanings
from thorganby_cli.engine.lines import Header, Line
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.shorthand import Hint, TableQuestion
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.building_effects import rent_for, square_named
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.construction import affordable, on_offer
from thorganby_cli.games.little_town.descriptions import effect_in_words
from thorganby_cli.games.little_town.goals import may_declare
from thorganby_cli.games.little_town.round_end import may_activate
from thorganby_cli.games.little_town.shorthand.meals import choices, forced_meals
from thorganby_cli.games.little_town.shorthand.reading import ACTIVATE, VERBS, is_square
from thorganby_cli.games.little_town.squares import free_squares, usable_neighbours
from thorganby_cli.games.little_town.state import Player, State


def _word(state: State, square: int) -> str:
    return state.board.labels[square].lower()


def completions(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    squares = [word.upper() for word in words if is_square(word)]
    verbs = [verb for _, verb in meanings(words[0], VERBS)] if words else []
    if not words:
        yield from _first_words(state, player)
    elif (
        squares and (is_square(words[0]) or meanings(words[0], ACTIVATE)) and squares[0] in state.board.labels
    ):
        for site in usable_neighbours(state, state.board.square(squares[0])):
            if state.board.labels[site.square] not in squares:
                yield Hint(
                    _word(state, site.square), f"{site.building}: {effect_in_words(state.building(site))}"
                )
    elif verbs in (["goal"], ["swap"]):
        goals = may_declare(state, player) if verbs == ["goal"] else state.rules.goals
        yield from (Hint(fold(goal), wording(state.rules, goal)) for goal in goals)
    elif verbs == ["feed"] and state.phase == "round-end" and len(words) == 1:
        yield from (Hint(hint.typed.removeprefix("f "), hint.meaning) for hint in choices(state, player))
    elif len(words) == 1 and meanings(words[0], ACTIVATE):
        yield from (Hint(_word(state, site.square), site.building) for site in may_activate(state, player))
    elif len(words) == 1 and meanings(words[0], state.rules.building_names):
        yield from (Hint(_word(state, square), "free") for square in free_squares(state))


def _first_words(state: State, player: Player) -> Iterator[Hint]:
    if state.phase == "round-end":
        yield from [] if player.fed else [Hint("feed", "feed the workers")]
        yield from [Hint("activate", "use the Residence")] if may_activate(state, player) else []
    else:
        yield from (
            Hint(_word(state, square), amounts(state.board.yields[square], ""))
            for square in free_squares(state)
        )
        yield from (
            Hint(fold(id_), f"costs {amounts(state.rules.buildings[id_].cost)}") for id_ in on_offer(state)
        )
    yield from (
        Hint("goal", "declare a goal"),
        Hint("swap", "swap a goal"),
        Hint("buy", "coins for resources"),
    )


def examples(state: State) -> Iterator[Hint]:
    if state.next_seat is None:
        if forced_meals(state):
            yield Hint(".", "feed everyone: nobody has a choice")
        for player in state.players:
            yield from [] if player.fed else choices(state, player)[:2]
        return
    player, free = state.players[state.next_seat], free_squares(state)
    for square in sorted(free, key=lambda square: -sum(state.board.yields[square].values()))[:1]:
        meaning = f"places a worker, for {amounts(state.board.yields[square])}; add any buildings used"
        yield Hint(_word(state, square), meaning, player.name)
        for id_, substitute in list(affordable(state, player).items())[:1]:
            meaning = f"builds the {state.rules.title(id_)}{', with coins as needed' * bool(substitute)}"
            yield Hint(
                f"{fold(id_)} {_word(state, square)}{' coins' if substitute else ''}", meaning, player.name
            )


def _opens_round_two(state: State) -> bool:
    return state.round == 2 and all(player.workers == state.setup.workers for player in state.players)


def table_question(state: State, header: Header, line: Line) -> TableQuestion | None:
    """The rulebook does not say that the start marker passes on, and the published rules do."""
    chosen = any(fold(key) == "start-player" for key in header.rules or ())
    if chosen or state.rules.start_player != "stays" or len(state.players) == 1:
        return None
    if not (isinstance(line, lines.Place | lines.Build) and _opens_round_two(state)):
        return None
    first, second, *_ = state.names
    return TableQuestion("Who starts round 2", {first: {}, second: {"start_player": "passes"}})


def remarks(state: State, line: Line) -> list[str]:
    notes = []
    if isinstance(line, lines.Place):
        player, used = state.player(line.player), [square_named(use) for use in line.use]
        unused = [
            f"{state.describe(site)}{' (for rent)' if rent_for(state, player, site) else ''}"
            for site in usable_neighbours(state, state.board.square(line.at))
            if state.board.labels[site.square] not in used
        ]
        notes += [f"not used: {listed(unused)}"] if unused else []
    if isinstance(line, lines.Place | lines.Build):
        for player in state.players:
            for site in may_activate(state, player):
                notes.append(f"{player.name} may activate the {state.describe(site)} before anyone feeds")
    turns = sum(state.setup.workers - player.workers for player in state.players)
    opened = isinstance(line, lines.Place | lines.Build) and (state.round, turns) == (2, 1)
    if opened and state.rules.start_player == "stays":
        notes.append(
            f"{state.players[0].name} has started again; if the marker passes on, see `explain out-of-turn`"
        )
    return notes
