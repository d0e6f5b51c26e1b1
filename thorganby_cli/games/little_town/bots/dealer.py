"""Running a table of bots: the setup, the turns, the meals and the deck of goals."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.engine.bots import Dealer, Seats
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.dice import Dice
from thorganby_cli.engine.lines import Line, Stop
from thorganby_cli.engine.words import plural
from thorganby_cli.games.little_town.bots.bot import Bot
from thorganby_cli.games.little_town.bots.random_bot import RandomBot
from thorganby_cli.games.little_town.bots.sensible_bot import SensibleBot
from thorganby_cli.games.little_town.lines import Activate, Buy, Declare, Feed, SwapGoal
from thorganby_cli.games.little_town.round_end import may_activate
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.games.little_town.state import Player, State

BOTS: dict[str, type[Bot]] = {"random": RandomBot, "sensible": SensibleBot}


class LittleTownDealer(Dealer[State]):
    """Only the dealer knows the deck."""

    def __init__(self, rules: Rules, seats: Seats, seed: str) -> None:
        self._rules, self._seats, self._seed, self._dice = rules, seats, seed, Dice(seed)
        self._deck = self._dice.shuffled(rules.goals)

    def setup(self) -> dict[str, Any]:
        rules, players = self._rules, len(self._seats)
        hand = rules.setup[str(players)].goals
        if not rules.boards:
            raise CannotRun("these rules have no board: add one under [boards]")
        if len(rules.tiles) < rules.market_size:
            has = plural(len(rules.tiles), "building")
            raise CannotRun(f"market_size is {rules.market_size}, and these rules have {has} to deal")
        if len(self._deck) < hand * players:
            has = plural(len(self._deck), "goal")
            raise CannotRun(
                f"setup.{players}.goals deals {hand * players} in all, and these rules have {has}"
            )
        return {
            "board": self._dice.pick(list(rules.boards)),
            "market": self._dice.shuffled(rules.tiles)[: rules.market_size],
            "goals": {name: [self._deck.pop() for _ in range(hand)] for name in self._seats},
        }

    def lines(self, state: State) -> Iterator[Line]:
        bots = [
            BOTS[self._seats[player.name]](state, player, Dice(f"{self._seed}/{player.seat}"))
            for player in state.players
        ]
        while not state.finished:
            while state.next_seat is not None:
                bot = bots[state.next_seat]
                if self._deck and (goal := bot.goal_to_swap()):
                    yield SwapGoal(bot.player.name, goal, self._deck.pop())
                if goods := bot.purchase():
                    yield Buy(bot.player.name, goods)
                yield bot.turn() or Stop("a worker has no free square to go to")
                yield from _declarations(bot.player)
            clockwise = bots[state.start_seat :] + bots[: state.start_seat]
            for bot in clockwise:
                for residence in may_activate(state, bot.player):
                    if uses := bot.residence_uses(residence):
                        yield Activate(bot.player.name, state.board.labels[residence.square], uses)
            for bot in clockwise:
                yield Feed(bot.player.name, bot.meal())
                yield from _declarations(bot.player)


def _declarations(player: Player) -> list[Declare]:
    """Every bot declares what it has met. None claims a goal that the referee can only take on trust."""
    return [Declare(player.name, goal) for goal in player.known if goal in player.met]
