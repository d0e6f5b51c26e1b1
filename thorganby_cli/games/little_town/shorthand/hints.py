"""What to offer a scorekeeper in this position: next words, whole examples, and reminders."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.engine.abbreviations import meanings, spelled_amounts
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import amount, amounts, listed
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.descriptions import effect_in_words
from thorganby_cli.games.little_town.goal_timing import goals_lapse
from thorganby_cli.games.little_town.moves.building_effects import rent_for, square_named
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.goals import DeclareMove, SwapMove
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import FeedMove
from thorganby_cli.games.little_town.moves.squares import usable_neighbours
from thorganby_cli.games.little_town.moves.substitution import BuyMove
from thorganby_cli.games.little_town.moves.using import UsingMove
from thorganby_cli.games.little_town.shorthand.meals import choices, forced_meals
from thorganby_cli.games.little_town.shorthand.reading import (
    ACTIVATE,
    COINS,
    MARKS,
    SECRET,
    VERBS,
    is_square,
    read,
)
from thorganby_cli.games.little_town.state import Player, State


def completions(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    verbs = [verb for _, verb in meanings(words[0], VERBS)] if words else []
    if not words:
        yield from _first_words(state, player)
    elif is_square(words[0]) or (words[1:] and meanings(words[0], ACTIVATE)):
        yield from _next_uses(state, player, words)
    elif verbs == ["goal"] and not words[1:]:
        yield from (_goal(state, move.goal) for move in DeclareMove.legal(state, player))
    elif verbs == ["swap"] and not words[2:]:
        yield from _swap_words(state, player, words)
    elif words[1:]:
        yield from [] if verbs or words[2:] else _coins_for_building(state, player, words)
    elif verbs == ["buy"]:
        price = amount(state.rules.substitute_coins, "coins")
        yield from (
            Hint(spelled_amounts(move.goods)[0], f"for {price}") for move in BuyMove.legal(state, player)
        )
    elif verbs == ["feed"] and any(FeedMove.legal(state, player)):
        yield from (Hint(hint.typed.partition(" ")[2], hint.meaning) for hint in choices(state, player))
    elif meanings(words[0], ACTIVATE):
        yield from (Hint(move.label.lower(), "the Residence") for move in ActivateMove.legal(state, player))
    else:
        meant = [id_ for _, id_ in meanings(words[0], state.rules.building_names)]
        yield from (
            Hint(m.label.lower(), "free") for m in BuildMove.legal(state, player) if m.building in meant
        )


def turn_completions(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    """Only those for placing a worker or building."""
    if not words:
        yield from _first_words_of_a_turn(state, player)
    elif meanings(words[0], state.rules.building_names) or is_square(words[0]):
        yield from completions(state, player, words)


def _goal(state: State, goal: str) -> Hint:
    return Hint(fold(goal), wording(state.rules, goal))


def _swap_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    (line,) = read(state, player, [*words, SECRET] if words[1:] else words)
    if isinstance(line, lines.SwapGoal) and not SwapMove.timing_fault(state, player):
        for move in legal_among(state, SwapMove.resolve(state, player, line).extensions(state)):
            if goal := move.draw if words[1:] else move.discard:
                yield _goal(state, goal)


def _coins_for_building(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    (line,) = read(state, player, [*words, COINS])
    if isinstance(line, lines.Build) and line.substitute:
        yield Hint(COINS, f"in place of {amounts(line.substitute)}")


def _choices_of_last_use(state: State, move: UsingMove[Any]) -> Iterator[Hint]:
    """If the last use is only a square, the words that would make it legal: coins, or a trade."""
    *earlier, last = move.uses
    if last.entry() == last.label and (site := state.sites.get(last.square)):
        for way in legal_among(state, move.with_uses(state, earlier).ways_to_use(state, site)):
            use = way.uses[-1]
            words = [
                mark + word for mark, field in MARKS.items() for word in spelled_amounts(getattr(use, field))
            ]
            trade = f"trades {amounts(use.give)} for {amounts(use.take)}"
            yield Hint(" ".join(words), trade if use.give else f"coins in place of {amounts(use.substitute)}")


def _next_uses(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    (line,) = read(state, player, words)
    move: UsingMove[Any]
    if isinstance(line, lines.Place) and not PlaceMove.timing_fault(state, player):
        move = PlaceMove.resolve(state, player, line)
    elif isinstance(line, lines.Activate) and not ActivateMove.timing_fault(state, player):
        move = ActivateMove.resolve(state, player, line)
    else:
        return
    if move.uses and not move.is_legal(state):
        yield from _choices_of_last_use(state, move)
        return
    for site in move.unused_neighbours(state):
        if any(legal_among(state, move.ways_to_use(state, site))):
            meaning = f"{site.building}: {effect_in_words(state.building(site))}"
            yield Hint(state.board.labels[site.square].lower(), meaning)


def _first_words_of_a_turn(state: State, player: Player) -> Iterator[Hint]:
    yield from (
        Hint(move.label.lower(), amounts(move.gathered, "")) for move in PlaceMove.legal(state, player)
    )
    for id_ in dict.fromkeys(move.building for move in BuildMove.legal(state, player)):
        yield Hint(fold(id_), f"costs {amounts(state.rules.buildings[id_].cost)}")


def _first_words(state: State, player: Player) -> Iterator[Hint]:
    yield from _first_words_of_a_turn(state, player)
    for kind, hint in (
        (FeedMove, Hint("feed", "feed the workers")),
        (ActivateMove, Hint("activate", "use the Residence")),
        (DeclareMove, Hint("goal", "declare a goal")),
        (SwapMove, Hint("swap", "swap a goal")),
        (BuyMove, Hint("buy", "coins for resources")),
    ):
        if any(kind.legal(state, player)):
            yield hint


def examples(state: State) -> Iterator[Hint]:
    if forced_meals(state):
        yield Hint(".", "feed everyone: nobody has a choice")
    for player in state.present:
        if any(FeedMove.legal(state, player)):
            yield from choices(state, player)[:2]
        if best := max(
            PlaceMove.legal(state, player), key=lambda move: sum(move.gathered.values()), default=None
        ):
            at = best.label.lower()
            yield Hint(
                at, f"places a worker, for {amounts(best.gathered)}; add any buildings used", player.name
            )
            if build := next(legal_among(state, BuildMove.on(state, player, [best.square])), None):
                words = [fold(build.building), at, *([COINS] if build.substitute else [])]
                coins = ", with coins as needed" if build.substitute else ""
                yield Hint(
                    " ".join(words), f"builds the {state.rules.title(build.building)}{coins}", player.name
                )


def remarks(state: State, line: Line) -> list[str]:
    if not isinstance(line, lines.Place | lines.Build):
        return []
    notes = []
    if isinstance(line, lines.Place):
        player, used = state.player(line.player), [square_named(use) for use in line.use]
        unused = [
            f"{state.describe(site)}{' (for rent)' if rent_for(state, player, site) else ''}"
            for site in usable_neighbours(state, state.board.square(line.at))
            if state.board.labels[site.square] not in used
        ]
        notes += [f"not used: {listed(unused)}"] if unused else []
    for player in state.present:
        for move in ActivateMove.legal(state, player):
            site = state.sites[move.square]
            notes.append(f"{player.name} may activate the {state.describe(site)} before anyone feeds")
    if goals_lapse(state) and (state.round, state.phase) == (state.rules.rounds, "round-end"):
        notes.append("declare any goals before the last meal: none counts after it")
    return notes
