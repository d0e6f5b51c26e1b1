"""Running a table of bots from the setup to the last meal."""

from collections.abc import Collection, Iterator, Mapping
from random import Random
from typing import Any

from thorganby_cli.custom.actions import Custom
from thorganby_cli.custom.choosing import open_actions
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import Line, Stop
from thorganby_cli.engine.moves import AnyGameMove, as_move, legal_among
from thorganby_cli.engine.words import plural
from thorganby_cli.games.little_town.bots.sensible_bot import Outlook, SensibleBot, buildings_in, legal_places
from thorganby_cli.games.little_town.conditions import goals_lapse
from thorganby_cli.games.little_town.lines import Activate, Declare, Feed
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.goals import DeclareMove, SwapMove
from thorganby_cli.games.little_town.moves.hands import deck_size, undeclared
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.squares import free_squares
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.simulation.contract import Dealer, Decision, MoveOrPass, OwnBot, Seats, shuffled

_SQUARES_SEARCHED = 6
_TURNS_ALWAYS_SEARCHED = 6
_ACTIONS_SEARCHED = 4
_NO_SQUARE = "a worker has no free square to go to"
_ALL_FORBIDDEN = "custom rules forbid every move that a worker could make"
_RESIDENCE = Decision(
    "the use of its Residence", lambda move: move.line_type in (Activate, Declare, Custom), Feed
)
_MEAL = Decision("its meal", lambda move: move.line_type in (Feed, Declare, Custom))


class LittleTownDealer(Dealer[State]):
    """Runs a game of Little Town between bots. Only the dealer knows the deck."""

    policy = "sensible"

    def __init__(self, game: AnyGameRules, rules: Rules, seats: Seats, seed: str) -> None:
        super().__init__(game, rules, seats, seed)
        self._deck = shuffled(self.random, rules.goals)

    def setup(self) -> dict[str, Any]:
        rules, players = self.rules, len(self.seats)
        hand = rules.setup[str(players)].goals
        if not rules.boards:
            raise CannotRun("these rules have no board: add one under [boards]")
        if len(rules.tiles) < rules.market_size:
            has = plural(len(rules.tiles), "building")
            raise CannotRun(f"market_size is {rules.market_size}, and these rules have {has} to deal")
        if deck_size(rules, players) < 0:
            has = plural(len(self._deck), "goal")
            raise CannotRun(
                f"setup.{players}.goals deals {hand * players} in all, and these rules have {has}"
            )
        return {
            "board": self.random.choice(list(rules.boards)),
            "market": shuffled(self.random, rules.tiles)[: rules.market_size],
            "goals": {name: [self._deck.pop() for _ in range(hand)] for name in self.seats},
        }

    def lines(self, state: State, own_bots: Mapping[int, OwnBot], drawn: str | None = None) -> Iterator[Line]:
        own_bots = self.with_random_bots(state, own_bots)
        bots = {p.seat: self._bot(state, p) for p in state.players if p.seat not in own_bots}
        while not state.finished:
            while (seat := state.next_seat) is not None:
                player = state.players[seat]
                yield from _before_they_lapse(state, player)
                yield from (
                    self._turn(bots[seat])
                    if seat in bots
                    else self._own_bots_turn(state, player, own_bots[seat])
                )
                yield from _declarations(state, player)
            clockwise = state.clockwise(state.players[state.start_seat])
            hungry = [player for player in clockwise if not player.fed and player.seat not in state.absent]
            for seat in (player.seat for player in hungry):
                if seat in bots:
                    yield from _residences(bots[seat])
                while seat in own_bots and (move := own_bots[seat](_RESIDENCE)):
                    yield move.line()
            for player in hungry:
                yield from _before_they_lapse(state, player)
                if player.seat in bots:
                    yield from _meal(bots[player.seat])
                else:
                    yield from _own_bots_meal(own_bots[player.seat])
                yield from _declarations(state, player)

    def next_line(
        self, state: State, seat: int, own_bots: Mapping[int, OwnBot], drawn: str | None
    ) -> Line | None:
        player = state.players[seat]
        if met := _declarations(state, player):
            return met[0]
        if state.finished or state.next_seat not in (seat, None) or player.fed:
            return None
        if own_bot := self.with_random_bots(state, own_bots).get(seat):
            if state.next_seat == seat:
                return next(self._own_bots_turn(state, player, own_bot))
            move = own_bot(_RESIDENCE) or own_bot(_MEAL)
            return move.line() if move else None
        bot = self._bot(state, player)
        if state.next_seat == seat:
            return next(self._turn(bot))
        return next(_residences(bot), None) or next(_meal(bot))

    def restrictions(self) -> dict[str, str]:
        return {id_: self.rules.title(id_) for id_ in self.rules.buildings}

    def involved(self, state: State, decision: Decision, move: AnyGameMove) -> Collection[str]:
        return [*buildings_in(move), *super().involved(state, decision, move)]

    def sample(self, known: State, seat: int) -> State:
        """The others get goals that the player has not seen. Any that they have met, they would declare."""
        state = known.copy()
        declared = {goal: player.seat for player in state.players for goal in player.declared}
        held_by = {**state.held_by, **declared}
        for player in state.players:
            if player.seat != seat:
                unseen = sorted(
                    (goal for goal in self._deck if goal not in held_by), key=player.met.__contains__
                )
                player.known = tuple(unseen[: max(undeclared(state, player), 0)])
                player.whole_hand, player.secret_since, player.last_secret_draw = True, (), 0
                held_by |= dict.fromkeys(player.known, player.seat)
        state.held_by = held_by
        return state

    def candidates(self, state: State, seat: int, decision: Decision) -> Iterator[MoveOrPass]:
        player = state.players[seat]
        bot = self._bot(state, player)
        if decision is _RESIDENCE:
            line = next(_residences(bot), None)
            yield as_move(state, line) if line else None
            return
        actions = shuffled(self.random, open_actions(state, player))[:_ACTIONS_SEARCHED]
        if action := bot.action():
            yield action
        if decision is _MEAL:
            yield as_move(state, Feed(player.name, bot.meal()))
            yield from actions
        elif (goal := bot.goal_to_swap()) and (swap := self._swap(state, player, goal)):
            yield as_move(state, swap)
        else:
            turns = bot.turns(_SQUARES_SEARCHED)
            # The rest are shuffled, so that a building which `sensible` ranks last is tried too.
            rest = shuffled(self.random, turns[_TURNS_ALWAYS_SEARCHED:])
            yield from [*turns[:1], *actions, *turns[1:_TURNS_ALWAYS_SEARCHED], *rest]

    def lines_from(self, state: State, seat: int, decision: Decision, move: MoveOrPass) -> Iterator[Line]:
        if move:
            yield move.line()
        yield from _declarations(state, state.players[seat])
        yield from self.lines(state, {})

    def last_round_to_play(self, state: State, decision: Decision, stage: int) -> int | None:
        return state.round + stage // 2

    def estimate(self, state: State, player: Any) -> float:
        if state.finished:
            return super().estimate(state, player)
        return Outlook(state, player, turns=0).of_position(state, player)

    def _bot(self, state: State, player: Player) -> SensibleBot:
        return SensibleBot(state, player, Random(f"{self.seed}/{player.seat}"), self.avoided_by(player.seat))

    def _turn(self, bot: SensibleBot) -> Iterator[Line]:
        yield from _actions(bot)
        if (goal := bot.goal_to_swap()) and (swap := self._swap(bot.state, bot.player, goal)):
            yield swap
        # If every move is forbidden, an action may lift the ban.
        while not (turn := bot.turn()) and (action := bot.action(even_at_a_loss=True)):
            yield action.line()
        yield turn.line() if turn else _stuck(bot.state)

    def _own_bots_turn(self, state: State, player: Player, own_bot: OwnBot) -> Iterator[Line]:
        def swap(move: SwapMove) -> Line | None:
            """The dealer says what is drawn, whatever the bot wrote."""
            goals = [move.discard] if move.discard else player.known
            return next(filter(None, (self._swap(state, player, goal) for goal in goals)), None)

        decision = Decision("its turn", lambda move: not isinstance(move, SwapMove) or bool(swap(move)))
        move = None
        while not isinstance(move, PlaceMove | BuildMove):
            if (
                any(PlaceMove.legal(state, player))
                or any(BuildMove.legal(state, player))
                or open_actions(state, player)
            ):
                move = own_bot(decision)
            else:  # a place that is legal only with uses is not among the moves that a bot is offered
                move = next(legal_places(state, PlaceMove.on_each_square(state, player)), None)
            line = swap(move) if isinstance(move, SwapMove) else move and move.line()
            yield line or _stuck(state)

    def _swap(self, state: State, player: Player, goal: str) -> Line | None:
        """The swap of that goal for the top one of the deck, if it is legal."""
        # The goals that lines have named are gone, which also holds when bots take over a recorded game.
        top = next(
            (g for g in reversed(self._deck) if g not in state.held_by and g not in state.named_at), None
        )
        move = SwapMove(player, goal, top)
        return move.line() if top and not move.timing_fault(state, player) and move.is_legal(state) else None


def _stuck(state: State) -> Stop:
    return Stop(_ALL_FORBIDDEN if free_squares(state) else _NO_SQUARE)


def _actions(bot: SensibleBot) -> Iterator[Line]:
    while action := bot.action():
        yield action.line()
        yield from _before_they_lapse(bot.state, bot.player)


def _meal(bot: SensibleBot) -> Iterator[Line]:
    yield from _actions(bot)
    yield Feed(bot.player.name, bot.meal())


def _own_bots_meal(own_bot: OwnBot) -> Iterator[Line]:
    while move := own_bot(_MEAL):
        yield move.line()
        if move.line_type is Feed:
            return


def _residences(bot: SensibleBot) -> Iterator[Line]:
    for move in ActivateMove.legal(bot.state, bot.player):
        if (move := bot.residence(move)).uses:
            yield move.line()


def _before_they_lapse(state: State, player: Player) -> list[Declare]:
    """The declarations to make before goals lapse.

    Rent or a Residence may have met one since the last turn.
    """
    return _declarations(state, player) if goals_lapse(state) else []


def _declarations(state: State, player: Player) -> list[Declare]:
    """The goals that the player has met, without any that the referee can only take on trust."""
    if state.finished and not DeclareMove.may_follow_the_end(state):
        return []
    met = [DeclareMove(player, goal) for goal in player.known if goal in player.met]
    return [move.line() for move in legal_among(state, met)]
