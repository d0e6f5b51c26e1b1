"""Goal Tiles: declaring and swapping them."""

from collections.abc import Iterator
from itertools import product
from typing import Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.engine.abbreviations import NOTHING, misread, name_word, pick
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town.codes import GOALS
from thorganby_cli.games.little_town.conditions import (
    CONDITIONS,
    OF_A_TURN,
    goals_lapse,
    has_lapsed,
    note_standing,
    wording,
)
from thorganby_cli.games.little_town.lines import Declare, SwapGoal
from thorganby_cli.games.little_town.moves import hands
from thorganby_cli.games.little_town.scoring import score_early
from thorganby_cli.games.little_town.secrets import GoalSecrets
from thorganby_cli.games.little_town.state import Player, State

_WHEN_DECLARED = "a goal must hold when it is declared; one about a turn or a meal lasts until the next turn"


class GoalDeclared(Event):
    player: str
    subject: str
    amount: int

    kind = "goal"

    @property
    def text(self) -> str:
        unchecked = "" if self.subject in CONDITIONS else " (unchecked)"
        return f"{self.player} declares {self.subject}, for {self.amount} vp{unchecked}"


class GoalDiscarded(Event):
    player: str
    subject: str

    kind = "discard"
    is_secret = True

    @property
    def text(self) -> str:
        return f"{self.player} discards {self.subject or 'a secret goal'}"


class GoalDrawn(Event):
    player: str
    subject: str

    kind = "draw"
    is_secret = True

    @property
    def text(self) -> str:
        return f"{self.player} draws {self.subject or 'a secret goal'}"


def _goal_word(state: State, goal: str | None) -> Word:
    if goal is None:
        return Word(NOTHING, "a secret goal")
    return name_word(goal, state.rules.goal_names, meaning=wording(state.rules, goal))


class DeclareMove(GameMove[State, Player, Declare]):
    goal: str

    line_type, short_verb = Declare, "g"
    synonyms = ("declare", "declares", "claims")

    @classmethod
    def may_follow_the_end(cls, state: State) -> bool:
        return not goals_lapse(state)

    @classmethod
    def advise_after_the_end(cls, refusal: Refusal) -> None:
        refusal.ruling, refusal.keys = "no goal is declared after the end", [("goal_timing",)]
        refusal.remedies.append("if it was declared in time, move it above the line that ended the game")

    @classmethod
    def resolve(cls, state: State, player: Player, line: Declare) -> Self:
        return cls(player, state.rules.goal_names[line.goal])

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player, goal) for goal in state.rules.goals]

    def faults(self, state: State) -> Iterator[Refusal]:
        player, goal = self.player, self.goal
        if fault := hands.empty_hand_fault(state, player) or hands.not_held_fault(
            state, player, "declare", goal
        ):
            yield fault
        if (
            goal in CONDITIONS and goal not in player.last_met
        ):  # a goal with no known condition is taken on trust
            message = f"{player.name} has not met {goal}: {CONDITIONS[goal]}"
            help = ["if it was met by a later line, move this one below it"]
            yield Refusal("goal-not-met", message, help=help, player=player.name, goal=goal)
        elif has_lapsed(state, player, goal):
            yield _lapsed(player, goal)
        if fault := hands.secret_tile_fault(state, player, "declare", goal):
            yield fault

    def advise(self, state: State, refusal: Refusal) -> None:
        if refusal.code == "goal-not-met":
            if goals_lapse(state):
                refusal.ruling, refusal.keys = _WHEN_DECLARED, [("goal_timing",)]
            refusal.data["met"] = [move.goal for move in self.legal(state, self.player)]
            public = GoalSecrets().known_state(state, None)  # the help must not depend on any hand
            player = public.players[self.player.seat]
            if met := [move.goal for move in self.legal(public, player) if move.goal != self.goal]:
                refusal.remedies.append(f"if another goal was meant, {player.name} has met {listed(met)}")

    def apply(self, state: State, ctx: Context) -> None:
        player, goal = self.player, self.goal
        hands.give_up(state, player, goal, hands.tiles_held_when_met(player, goal))
        player.declared += (goal,)
        state.named_at = {**state.named_at, goal: ctx.line}
        points = state.rules.goals[goal].vp
        ctx.emit(GoalDeclared(player.name, goal, points))
        score_early(state, player, points, f"goal {goal}", ctx, goal)
        applying.happen(state, "goal", ctx, [player])

    def line(self) -> Declare:
        return Declare(self.player.name, self.goal)

    @classmethod
    def sentence(cls, state: State, line: Declare) -> str:
        return f"declares {line.goal}"

    def words(self, state: State) -> list[Word]:
        return [Word("goal", "declare a goal", self.short_verb), _goal_word(state, self.goal)]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if goals := [move.goal for move in cls.legal(state, player)]:
            held = "" if set(goals) <= set(player.known) else ", if it is in their hand"
            yield cls.option(player, f"declare {listed(goals, 'or')}{held}", goals=goals)


def _lapsed(player: Player, goal: str) -> Refusal:
    name, of_a_turn = player.name, goal in OF_A_TURN
    late = f"has had a turn since meeting {goal}" if of_a_turn else f"does not meet {goal} now"
    return Refusal(
        "goal-not-met",
        f"{name} {late}: {CONDITIONS[goal]}",
        help=["if it was declared in time, move this line up to there"],
        player=name,
        goal=goal,
    )


class SwapMove(GameMove[State, Player, SwapGoal]):
    """Swapping a goal. The discard or the draw is None if it stayed secret."""

    discard: str | None = None
    draw: str | None = None

    line_type, verb, short_verb, rarity = SwapGoal, "swap", "s", 2

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if state.rules.goal_swaps:
            return None
        help = ["if the table allowed it, first change goal_swaps with a rules line"]
        message = "these rules have no swapping of goals"
        return Refusal(
            "goal-unavailable", message, help=help, source=GOALS, keys=["goal_swaps"], player=player.name
        )

    @classmethod
    def resolve(cls, state: State, player: Player, line: SwapGoal) -> Self:
        names = state.rules.goal_names
        return cls(player, *(None if typed is None else names[typed] for typed in (line.discard, line.draw)))

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player)]

    def extensions(self, state: State) -> Iterator[Self]:
        """The swap with its secret discard or draw named."""
        for half in ("discard", "draw"):
            if getattr(self, half) is None:
                yield from (replace(self, **{half: goal}) for goal in state.rules.goals)

    def faults(self, state: State) -> Iterator[Refusal]:
        player, discard, draw = self.player, self.discard, self.draw
        if fault := hands.empty_hand_fault(state, player):
            yield fault
        if discard and (fault := hands.not_held_fault(state, player, "discard", discard)):
            yield fault
        if draw and (fault := hands.not_in_deck_fault(state, player, draw, discard)):
            yield fault
        if discard and hands.was_met_in_hand(state, player, discard):
            met_at = player.met[discard]
            message = f"{player.name} cannot discard {discard} as unachievable: it was met at line {met_at}"
            yield Refusal("goal-achievable", message, player=player.name, goal=discard, met_at=met_at)
        if discard and (fault := hands.secret_tile_fault(state, player, "discard", discard)):
            yield fault
        if fault := hands.empty_deck_fault(state, player):
            yield fault

    def apply(self, state: State, ctx: Context) -> None:
        player, name, discard, draw = self.player, self.player.name, self.discard, self.draw
        ctx.emit(GoalDiscarded(name, discard or ""))
        ctx.emit(GoalDrawn(name, draw or ""))
        state.named_at = {**state.named_at, **{goal: ctx.line for goal in (discard, draw) if goal}}
        state.draws += 1
        player.whole_hand &= bool(discard and draw)
        if discard:
            hands.give_up(state, player, discard, [])
            state.discarded += (discard,)
            state.held_by = {**state.held_by, discard: player.seat}
        else:
            player.known = ()
        if draw:
            hands.take_from_hands(state, player, draw)
            player.known += (draw,)
            state.held_by = {**state.held_by, draw: player.seat}
            if draw in player.met:
                player.met_before_draw = {draw: player.met.pop(draw), **player.met_before_draw}
            if draw in player.last_met:
                player.last_met_before_draw = {**player.last_met_before_draw, draw: player.last_met.pop(draw)}
        else:
            player.secret_since += (ctx.line,)
            player.last_secret_draw = ctx.line
        note_standing(state, player, ctx)

    def line(self) -> SwapGoal:
        return SwapGoal(self.player.name, self.discard, self.draw)

    @classmethod
    def sentence(cls, state: State, line: SwapGoal) -> str:
        return "swaps a goal"

    @classmethod
    def usual(cls, state: State, player: Player) -> list[Iterator[Self]]:
        return [(cls(player, *halves) for halves in product([None, *state.rules.goals], repeat=2))]

    @classmethod
    def read(cls, state: State, player: Player, words: list[str]) -> SwapGoal:
        goals = [None if word in (NOTHING, "?") else pick(word, state.rules.goal_names) for word in words]
        if len(goals) not in (0, 2):
            raise misread(
                f"after swap, give the goal discarded and the one drawn, or {NOTHING} for a secret one"
            )
        return SwapGoal(player.name, *goals)

    def words(self, state: State) -> list[Word]:
        halves = [_goal_word(state, goal) for goal in (self.discard, self.draw)]
        if not (self.discard or self.draw):
            halves = [replace(word, short="") for word in halves]
        return [Word("swap", "swap a goal", self.short_verb), *halves]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if cls(player).is_legal(state):
            yield cls.option(player, "swap a goal that cannot be achieved")
