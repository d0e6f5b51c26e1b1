"""A game's state, with what the referee adds: whether it was stopped, and who has won."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from thorganby_cli.custom.scoring import score_of, scoring_rules
from thorganby_cli.engine.lines import Header
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.state import AnyState, BasePlayer, Option, Player, Standing, Status, Turn, ranks
from thorganby_cli.engine.words import listed
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.rulesets.origins import cite

IRREGULAR_MEANS = (
    "the players allowed a breach, made an adjustment, changed the rules or went on without a player"
)
_DEEDS = {
    "waiver": "allowed {}",
    "adjust": "made an adjustment",
    "rules": "changed {}",
    "leave": "went on without {}",
    "position": "had stepped outside the rules before the position",
}


class Irregularity(Struct, frozen=True):
    """One step outside the rules. `subjects` are the code waived, the keys changed or the player who left."""

    line: int
    kind: Literal["waiver", "adjust", "rules", "leave", "position"]
    subjects: tuple[str, ...] = ()
    why: str = ""

    @property
    def deed(self) -> str:
        """The irregularity in words that complete "the players ..."."""
        return _DEEDS[self.kind].format(listed(self.subjects, most=3) or "the rules")


class Position(Struct, eq=False):
    """Everything that decides the verdict on the next line, and the result of the game."""

    game: AnyGame
    header: Header
    edition: str
    state: AnyState
    stopped: bool = False
    ended_at: int = 0
    """The line that ended or stopped the game."""
    irregularities: tuple[Irregularity, ...] = ()
    gaps: tuple[int, ...] = ()
    """The lines that stand for play which was not recorded."""
    unseen: tuple[int, ...] = ()
    """The `unseen` lines since the last `position`."""

    def copy(self) -> "Position":
        return replace(self, state=self.state.copy())

    @property
    def partial(self) -> bool:
        return bool(self.gaps)

    @property
    def irregular(self) -> bool:
        return bool(self.irregularities)

    @property
    def over(self) -> bool:
        return self.stopped or self.state.finished

    @property
    def status(self) -> Status:
        return "stopped" if self.stopped else "finished" if self.state.finished else "unfinished"

    def standings(self) -> list[Standing]:
        state = self.state
        return [
            Standing(p.name, score_of(state, p), self._tie_breaks(p), p.seat in state.absent)
            for p in state.players
        ]

    def _tie_breaks(self, player: BasePlayer) -> dict[str, int]:
        counts = self.game.tie_breaks(self.state, player)
        if tallied := self.state.tallies.get(player.seat):
            return {what: tallied.score.tie_breaks.get(what) or 0 for what in counts}
        return counts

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
                details=self._details(player),
                left=standing.left,
            )
            for player, standing, rank in zip(self.state.players, standings, ranks(standings), strict=True)
        ]

    def _details(self, player: BasePlayer) -> dict[str, Any]:
        tallied = self.state.tallies.get(player.seat)
        return self.game.details(self.state, player) | (
            {"tally": to_builtins(tallied.tally)} if tallied else {}
        )

    def score_notes(self, player: BasePlayer) -> dict[str, list[str]]:
        """How each item of the score came about, and whose ruling it rests on."""
        if tallied := self.state.tallies.get(player.seat):
            return tallied.score.notes
        notes = self.game.score_notes(self.state, player)
        for item, (ruling, key) in self.game.score_rulings(self.state, player).items():
            cited = cite(self.game, self.edition, self.state.rules, (key,))
            notes[item] = [*notes.get(item, ()), f"{ruling}: {cited.setting} ({cited.whose})"]
        return notes | {rule.id: [rule.declared.text] for rule in scoring_rules(self.state)}

    def turn(self) -> Turn:
        if self.over:
            how = "was stopped in" if self.stopped else "ended after"
            return Turn("over", [], f"The game {how} round {self.state.round}")
        if self.state.tallies:
            awaited, round = [player.name for player in self.state.awaited_tallies], self.state.round
            if awaited:
                return Turn("tally", awaited, f"After round {round}: no tally yet for {listed(awaited)}")
            return Turn("tally", [], f"After round {round}: every player is tallied")
        return self.game.turn(self.state)

    def open_moves(self) -> list[type[AnyGameMove]]:
        """The types of move that neither a tally nor the end of the game has ruled out."""
        if self.state.tallies:
            return []
        return [kind for kind in self.game.moves if not self.over or kind.may_follow_the_end(self.state)]

    def legal_moves(self) -> Iterator[AnyGameMove]:
        """Every legal move, in its shortest form."""
        for kind in self.open_moves():
            for player in self.state.present:
                yield from kind.legal(self.state, player)

    def timely_moves(self, player: BasePlayer) -> list[type[AnyGameMove]]:
        """The types of move that the player may make now."""
        return [kind for kind in self.open_moves() if not kind.timing_fault(self.state, player)]

    def in_turn_order(self) -> list[BasePlayer]:
        """The players who are present: first those for whom the game is waiting."""
        awaited = [self.state.player(name) for name in self.turn().players]
        return awaited + [player for player in self.state.present if player not in awaited]

    def options(self) -> list[Option]:
        """The legal moves, summed up by player and type. Moves of the whole table come last."""
        found = [
            option
            for player in self.in_turn_order()
            for kind in self.timely_moves(player)
            for option in kind.options(self.state, player)
        ]
        return sorted(found, key=lambda option: option.player is None)
