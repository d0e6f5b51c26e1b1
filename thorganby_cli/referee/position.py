"""A game's state, with what the referee adds: whether it was stopped, and who has won."""

from typing import Any

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.lines import type_of
from thorganby_cli.engine.results import Option, Player, Standing, Status, Turn, ranks
from thorganby_cli.games.definition import AnyGame


class Position:
    def __init__(self, game: AnyGame, state: Any) -> None:
        self.game = game
        self.state = state
        self.stopped = False
        self.irregular = False
        self.changed_keys: list[Key] = []
        """What the latest `rules` line set."""

    @property
    def over(self) -> bool:
        return self.stopped or bool(self.state.finished)

    @property
    def status(self) -> Status:
        return "stopped" if self.stopped else "finished" if self.state.finished else "unfinished"

    def standings(self) -> list[Standing]:
        game, state = self.game, self.state
        return [Standing(p.name, game.score(state, p), game.tie_breaks(state, p)) for p in state.players]

    def winners(self) -> list[str]:
        if not self.over:
            return []
        standings = self.standings()
        return [
            standing.name for standing, rank in zip(standings, ranks(standings), strict=True) if rank == 1
        ]

    def players(self) -> list[Player]:
        standings = self.standings()
        return [
            Player(
                name=player.name,
                holds=self.game.holdings(self.state, player.holds),
                total=standing.total,
                rank=rank,
                items=standing.items,
                details=self.game.details(self.state, player),
            )
            for player, standing, rank in zip(self.state.players, standings, ranks(standings), strict=True)
        ]

    def turn(self) -> Turn:
        if self.over:
            how = "was stopped in" if self.stopped else "ended after"
            return Turn("over", [], f"The game {how} round {self.state.round}")
        return self.game.turn(self.state)

    def options(self) -> list[Option]:
        options = self.game.options(self.state)
        if not self.over:
            return list(options)
        still = {type_of(kind) for kind in self.game.moves_after_the_end}
        return [option for option in options if option.type in still]
