"""Little Town's shorthand, and the questions that it asks about rules on which tables differ."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from thorganby_cli.custom.scoring import score_of
from thorganby_cli.engine.abbreviations import (
    UNSEEN,
    choose,
    join_names,
    meanings,
    misread,
    pick,
    read_amounts,
    split_list,
)
from thorganby_cli.engine.diagnostics import SHORTHAND, Hint, Refusal, SetRule
from thorganby_cli.engine.events import Context, Goods
from thorganby_cli.engine.goods import POINTS, added
from thorganby_cli.engine.lines import Expect, Line, Unseen
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.conditions import goals_lapse
from thorganby_cli.games.little_town.last_questions import last_questions
from thorganby_cli.games.little_town.moves.building_effects import square_named, with_rent
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import FeedMove, must_choose
from thorganby_cli.games.little_town.moves.squares import usable_neighbours
from thorganby_cli.games.little_town.moves.substitution import substitution_for
from thorganby_cli.games.little_town.moves.turns import turns_taken
from thorganby_cli.games.little_town.moves.using import MARKS
from thorganby_cli.games.little_town.parts import ACTIVATE, COINS, is_square
from thorganby_cli.games.little_town.plain_words import SYNONYMS, plain_forms
from thorganby_cli.games.little_town.ruleset import GOODS, Rules
from thorganby_cli.games.little_town.scoring import printed_points
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.games.little_town.tallies import may_count_twice
from thorganby_cli.shorthand.contract import Clause, Question, Shorthand, TableQuestion

START_PLAYER, SCORE_WHEN = ASKED_KEYS = ("start_player", "score_when")

_MARKETS = Names("market", [lines.FIRST_GAME, lines.UNKNOWN_MARKET])


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    """The senses of a word, since a custom building may be named like a square, or like the word `place`."""
    word = words[index]
    if index or not words[1:] or not state.rules.building_names.matches(word):
        return []
    if is_square(word):
        return [f"place {word}", f"build {word}"]
    return [word, f"build {word}"] if fold(word) in ("place", "build") else []


def read_own_form(state: State, player: Player, words: list[str]) -> list[Line]:
    """Read a turn, a Residence or an unseen move. Any other entry gives no line."""
    if fold(words[0]) in UNSEEN and not words[1:]:
        return [Unseen(player.name)]
    verb = fold(words[0]) if fold(words[0]) in ("place", "build") and words[1:] else ""
    first, *rest = map(_with_coins_spelt_out, words[1:] if verb else words)
    kinds = state.rules.building_names
    if is_square(first) and verb != "build":
        return [lines.Place(player.name, first.upper(), _uses(rest))]
    if rest and is_square(rest[0]) and (not is_square(first) or kinds.matches(first)):
        names, id_ = choose(first, kinds) if verb else choose(first, kinds, ACTIVATE)
        if names is ACTIVATE:
            return [lines.Activate(player.name, rest[0].upper(), _uses(rest[1:]))]
        return [lines.Build(player.name, id_, rest[0].upper(), _substitute(state, player, id_, rest[1:]))]
    if verb:
        raise misread(f"after {verb}, give {'the building and then ' if verb == 'build' else ''}a square")
    return []


def _with_coins_spelt_out(word: str) -> str:
    """`$wo` and `c:wo` are `coins:wo`."""
    if word.startswith("$"):
        return f"{COINS}:{word[1:]}" if word[1:] else COINS
    label, colon, amount = word.partition(":")
    return f"{COINS}:{amount}" if colon and label and COINS.startswith(fold(label)) else word


def _substitute(state: State, player: Player, building: str, words: list[str]) -> Goods:
    if [*map(fold, words)] == [COINS]:
        return substitution_for(state.rules, player.holds.goods, state.rules.buildings[building].cost) or {}
    if stray := [word for word in words if not word.startswith(f"{COINS}:")]:
        raise misread(
            f"{quoted(stray[0])} cannot follow a building's square",
            "write coins:wo for coins in place of 1 wood",
        )
    return read_amounts((word.partition(":")[2] for word in words), GOODS)


def _uses(words: list[str]) -> lines.Uses:
    uses: list[lines.Use] = []
    for word in words:
        word = f"{COINS}:" if fold(word) == COINS else word
        mark = next((mark for mark in MARKS if word.startswith(mark)), None)
        if mark is None:
            if not is_square(word):
                raise misread(f"{quoted(word)} is not a square")
            uses.append(lines.Use(word.upper()))
        elif word == mark:
            raise misread(f"{quoted(word)} needs an amount here", f"write it as one word, like {word}wh")
        elif uses:
            field, amount = MARKS[mark], read_amounts([word.removeprefix(mark)], GOODS)
            setattr(uses[-1], field, added(getattr(uses[-1], field), amount))
        else:
            raise misread(f"{quoted(word)} must follow the square of the building that is used")
    return tuple(use.at if use == lines.Use(use.at) else use for use in uses)


def table_question(state: State, line: Line, names_its_player: bool) -> TableQuestion | None:
    if isinstance(line, lines.Place | lines.Build):
        return None if names_its_player else _who_starts(state)
    if isinstance(line, Expect) and line.player and _counts_the_track(line.holds):
        return _what_the_track_holds(state, [state.player(line.player)], with_totals=False)
    if isinstance(line, lines.PositionLine) and line.is_only_tallies:
        is_doubtful = state.rules.score_when == "end" and any(map(may_count_twice, line.tally.values()))
        return _track_question() if is_doubtful else None
    if isinstance(line, lines.PositionLine) and (table := _set_out(state, line)):
        counted = [table.player(name) for name, part in line.players.items() if _counts_the_track(part.holds)]
        for was, player in zip(state.players, table.players, strict=True):
            gained = printed_points(table, player) - printed_points(state, was)
            if gained and player.track_just_counted and player not in counted:
                raise _count_the_track_again(player)
        return _what_the_track_holds(table, counted, with_totals=True)
    return None


def _who_starts(state: State) -> TableQuestion | None:
    if state.rules.start_player != "stays" or state.round < 2 or turns_taken(state) or not state.present[1:]:
        return None
    stays, passes = "if the start marker stays", "if it passes on, as in the boxed game"
    if state.absent or state.skipped_rounds or any(rule.first for rule in state.rules.custom.values()):
        answers = {
            "no": SetRule(stays, START_PLAYER, "stays"),
            "yes": SetRule(passes, START_PLAYER, "passes"),
        }
        return TableQuestion("Does the start marker pass on after each round", START_PLAYER, answers)
    if state.round > 2:  # whoever started round 2 has shown which rule is played
        return None
    first, second, *_ = state.names
    answers = {
        first: SetRule(f"{stays}, so that this is {first}'s turn", START_PLAYER, "stays"),
        second: SetRule(f"{passes}, so that this is {second}'s", START_PLAYER, "passes"),
    }
    return TableQuestion("Who starts round 2", START_PLAYER, answers)


def _set_out(state: State, line: lines.PositionLine) -> State | None:
    """The state that a position line gives, or None if it is impossible. The referee will say why."""
    from thorganby_cli.games.little_town.position import arrange

    table = state.copy()
    table.tallies = {}
    try:
        list(arrange(table, line, Context()))
    except Refusal:
        return None
    return table


def _counts_the_track(holds: Mapping[str, int] | None) -> bool:
    return POINTS in map(fold, holds or ())


def _count_the_track_again(player: Player) -> Refusal:
    return Refusal(
        "ambiguous-name",
        f"{player.name}'s track was counted before these buildings or goals were given, "
        "so it may or may not include their points",
        help=[f"give all that {player.name} holds again, with the vp, in this same position"],
        source=SHORTHAND,
        player=player.name,
    )


def _what_the_track_holds(table: State, counted: list[Player], *, with_totals: bool) -> TableQuestion | None:
    if table.rules.score_when != "end" or not any(printed_points(table, player) for player in counted):
        return None

    def totals(on_the_track: list[Player]) -> str:
        twice = {each: printed_points(table, each) for each in on_the_track}
        scores = (
            f"{each.name} {sum(score_of(table, each).values()) - twice.get(each, 0)}"
            for each in table.players
        )
        return f" ({listed(scores)})" if with_totals else ""

    return _track_question(totals(counted), totals([]))


def _track_question(totals_if_so: str = "", totals_if_not: str = "") -> TableQuestion:
    answers = {
        "yes": SetRule(f"if they are, as in the boxed game{totals_if_so}", SCORE_WHEN, "at-once"),
        "no": SetRule(f"if they are added at the end{totals_if_not}", SCORE_WHEN, "end"),
    }
    return TableQuestion("Are the points of buildings and goals already on the track", SCORE_WHEN, answers)


class TownShorthand(Shorthand[State, Player]):
    own_grammar = (
        Hint("d6 d5 e5", "a worker on D6, using D5 and then E5", "a"),
        Hint("d6 d5 coins:wh", "the same, with coins for 1 wheat at D5", "a"),
        Hint("d6 d5 -2fi +wo +st", "at the Pawnshop, give 2 fish and take 1 wood and 1 stone", "a"),
        Hint("bak b1 coins:wo", "a Bakery on B1, with coins for 1 wood; coins alone is for all missing", "a"),
        Hint("buy 1st", "buy 1 stone", "a"),
        Hint("act c2 b1", "the Residence on C2 uses B1", "a"),
        Hint("f 3fi 1wh 3c", "feed; f alone when only one way is sensible, and f - for nothing", "a"),
        Hint(".", "feed all who have no choice; the next round's first turn does that too"),
        Hint("goal no-c", "declare a goal", "a"),
        Hint("swap all-f -", "discard a goal and draw one; - is secret", "a"),
    )
    example_setting = "rent=2"
    turns = (lines.Place, lines.Build)
    turns_follow_turns = True
    own_forms = (*turns, lines.Activate)
    implied_entry = Hint(".", "the meals are not entered yet: if they were eaten, enter this first")
    asked_keys = ASKED_KEYS

    own_synonyms = SYNONYMS
    rewordings = staticmethod(rewordings)
    plain_forms = staticmethod(plain_forms)
    table_question = staticmethod(table_question)
    last_questions = staticmethod(last_questions)

    @property
    def after_implied(self) -> tuple[type[Line], ...]:
        return self.turns

    def vocabulary(self, state: State) -> list[Names]:
        return [state.rules.building_names, ACTIVATE, *super().vocabulary(state)]

    def read(self, state: State, player: Player, words: list[str]) -> Iterable[Line]:
        if own := read_own_form(state, player, words):
            return own
        if not meanings(words[0], self.verbs) and meanings(words[0], state.rules.building_names, ACTIVATE):
            raise misread(f"{quoted(words[0])} needs a square after it")
        return super().read(state, player, words)

    def implied(self, state: State) -> list[Line]:
        """The rest of the round's meals, if none of them is a choice."""
        if _choosing(state, eaters := _eaters(state)):
            return []
        return [FeedMove.sensible(state, player)[0].line() for player in eaters]

    def end_round(self, state: State) -> list[Line]:
        if choosing := _choosing(state, _eaters(state)):
            raise must_choose(state, choosing)
        # If no meal is due, return one anyway, so that the referee explains why it is refused.
        return self.implied(state) or [lines.Feed(state.present[0].name)]

    def remarks(self, state: State, line: Line) -> list[str]:
        if not isinstance(line, lines.Place | lines.Build):
            return []
        notes = []
        if isinstance(line, lines.Place):
            player, used = state.player(line.player), [square_named(use) for use in line.use]
            near = usable_neighbours(state, state.board.square(line.at))
            unused = [
                with_rent(state, player, site) for site in near if state.board.labels[site.square] not in used
            ]
            notes += [f"not used: {listed(unused)}. Name them after the square, or say all"] if unused else []
        for player in state.present:
            for move in ActivateMove.legal(state, player):
                site = state.sites[move.square]
                notes.append(f"{player.name} may activate the {state.describe(site)} before anyone feeds")
        if goals_lapse(state) and (state.round, state.phase) == (state.rules.rounds, "round-end"):
            notes.append("declare any goals before the last meal: none counts after it")
        return notes

    def clauses(self) -> Sequence[Clause]:
        from thorganby_cli.games.little_town.position_clauses import CLAUSES

        return CLAUSES

    def questions(self, rules: Rules, players: list[str]) -> list[Question]:
        market = f"Market: {', '.join(_MARKETS)}, or the {rules.market_size} tiles that were dealt"
        return [
            Question("board", "Board side", list(rules.boards)),
            Question("market", market, [*_MARKETS, *rules.tiles]),
        ]

    def setup(self, rules: Rules, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        typed = answers["market"]
        named = meanings(typed, _MARKETS)
        words = split_list(typed)
        words = words if len(words) > 1 else join_names(typed.split(), rules.building_names)
        market = named[0][1] if named else [pick(word, rules.building_names) for word in words]
        return {"board": answers["board"], "market": market}


def _eaters(state: State) -> list[Player]:
    """The players who may feed now."""
    return [player for player in state.present if not FeedMove.timing_fault(state, player)]


def _choosing(state: State, players: list[Player]) -> list[Player]:
    def has_a_choice(player: Player) -> bool:
        meals = FeedMove.sensible(state, player)
        return len(meals) > 1 or bool(state.rules.may_starve and meals[0].meal)

    return [player for player in players if has_a_choice(player)]
