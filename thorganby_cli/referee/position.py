"""A game's state, with what the referee adds: whether it was stopped, and who has won."""

from collections.abc import Iterator
from copy import copy

from thorganby_cli.engine.lines import type_of
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.results import Option, Player, Standing, Status, Turn, ranks
from thorganby_cli.engine.state import AnyState, BasePlayer
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.rulesets.origins import cite


class Position:
    def __init__(self, game: AnyGame, edition: str, state: AnyState) -> None:
        self.game = game
        self.edition = edition
        self.state = state
        self.stopped = False
        self.irregular = False
        self.partial = False
        """Whether some of the game was played unrecorded."""
        self.ended_at = 0
        """The line that ended or stopped the game."""

    def copy(self) -> "Position":
        twin = copy(self)
        twin.state = self.state.copy()
        return twin

    @property
    def over(self) -> bool:
        return self.stopped or self.state.finished

    @property
    def status(self) -> Status:
        return "stopped" if self.stopped else "finished" if self.state.finished else "unfinished"

    def standings(self) -> list[Standing]:
        game, state = self.game, self.state
        return [
            Standing(p.name, game.score(state, p), game.tie_breaks(state, p), p.seat in state.absent)
            for p in state.players
        ]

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
                left=standing.left,
            )
            for player, standing, rank in zip(self.state.players, standings, ranks(standings), strict=True)
        ]

    def score_notes(self, player: BasePlayer) -> dict[str, list[str]]:
        """How each item of the score came about, and whose ruling it rests on."""
        notes = self.game.score_notes(self.state, player)
        for item, (ruling, key) in self.game.score_rulings(self.state, player).items():
            cited = cite(self.game, self.edition, self.state.rules, (key,))
            notes[item] = [*notes.get(item, ()), f"{ruling}: {cited.setting} ({cited.whose})"]
        return notes

    def turn(self) -> Turn:
        if self.over:
            how = "was stopped in" if self.stopped else "ended after"
            return Turn("over", [], f"The game {how} round {self.state.round}")
        return self.game.turn(self.state)

    def open_moves(self) -> list[type[AnyGameMove]]:
        """The types of move that the end of the game has not ruled out."""
        return [kind for kind in self.game.moves if not self.over or kind.may_follow_the_end(self.state)]

    def legal_moves(self) -> Iterator[AnyGameMove]:
        """Each in its shortest form."""
        for kind in self.open_moves():
            for player in self.state.present:
                yield from kind.legal(self.state, player)

    def options(self) -> list[Option]:
        types = {type_of(kind.line_type) for kind in self.open_moves()}
        return [option for option in self.game.options(self.state) if option.type in types]
