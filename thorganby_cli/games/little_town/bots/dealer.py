"""Running a table of bots: the setup, the turns, the meals and the deck of goals."""

from collections.abc import Iterator
from random import Random
from typing import Any

from thorganby_cli.engine.bots import Dealer, Seats, shuffled
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Line, Stop
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.words import plural
from thorganby_cli.games.little_town.bots.bot import Bot
from thorganby_cli.games.little_town.bots.random_bot import RandomBot
from thorganby_cli.games.little_town.bots.sensible_bot import SensibleBot
from thorganby_cli.games.little_town.lines import Declare, Feed, SwapGoal
from thorganby_cli.games.little_town.moves.goals import DeclareMove
from thorganby_cli.games.little_town.moves.hands import deck_size
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.state import Player, State

BOTS: dict[str, type[Bot]] = {"random": RandomBot, "sensible": SensibleBot}


class LittleTownDealer(Dealer[State]):
    """Only the dealer knows the deck."""

    def __init__(self, rules: Rules, seats: Seats, seed: str) -> None:
        self._rules, self._seats, self._seed, self._random = rules, seats, seed, Random(seed)
        self._deck = shuffled(self._random, rules.goals)

    def setup(self) -> dict[str, Any]:
        rules, players = self._rules, len(self._seats)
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
            "board": self._random.choice(list(rules.boards)),
            "market": shuffled(self._random, rules.tiles)[: rules.market_size],
            "goals": {name: [self._deck.pop() for _ in range(hand)] for name in self._seats},
        }

    def lines(self, state: State) -> Iterator[Line]:
        bots = [
            BOTS[self._seats[player.name]](state, player, Random(f"{self._seed}/{player.seat}"))
            for player in state.players
        ]
        while not state.finished:
            while state.next_seat is not None:
                bot = bots[state.next_seat]
                if self._deck and (goal := bot.goal_to_swap()):
                    yield SwapGoal(bot.player.name, goal, self._deck.pop())
                if purchase := bot.purchase():
                    yield purchase.line()
                turn = bot.turn()
                yield turn.line() if turn else Stop("a worker has no free square to go to")
                yield from _declarations(state, bot.player)
            clockwise = bots[state.start_seat :] + bots[: state.start_seat]
            for bot in clockwise:
                for move in ActivateMove.legal(state, bot.player):
                    if (move := bot.residence(move)).uses:
                        yield move.line()
            for bot in clockwise:
                yield Feed(bot.player.name, bot.meal())
                yield from _declarations(state, bot.player)


def _declarations(state: State, player: Player) -> list[Declare]:
    """Every bot declares what it has met. None claims a goal that the referee can only take on trust."""
    met = [DeclareMove(player, goal) for goal in player.known if goal in player.met]
    return [move.line() for move in legal_among(state, met)]
