"""Place a Worker."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import Occasion
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event, Reason
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.little_town.codes import PLACING
from thorganby_cli.games.little_town.conditions import note_worker
from thorganby_cli.games.little_town.custom_rules import square_occasion
from thorganby_cli.games.little_town.lines import Place
from thorganby_cli.games.little_town.moves.building_effects import UseSequence, as_entries, read_uses
from thorganby_cli.games.little_town.moves.squares import free_squares, is_free, not_free, read_square
from thorganby_cli.games.little_town.moves.supply import available, receive, supply_left
from thorganby_cli.games.little_town.moves.turns import end_turn, turn_fault
from thorganby_cli.games.little_town.moves.using import UsingMove, uses_in_words
from thorganby_cli.games.little_town.state import Player, State

_MOST_SQUARES = 60
_GATHERED = Reason("gather", "terrain around {}")


class WorkerPlaced(Event):
    player: str
    place: str

    kind = "place"
    restates_move = True

    @property
    def text(self) -> str:
        return f"{self.player} places a worker on {self.place}"


class PlaceMove(UsingMove[Place]):
    line_type, is_owed = Place, True
    timing_fault = staticmethod(turn_fault)

    @classmethod
    def on(cls, state: State, player: Player, square: int) -> Self:
        """A worker that uses nothing."""
        board = state.board
        gathered = available(supply_left(state), board.yields[square])
        return cls(player, square, board.labels[square], gathered)

    @classmethod
    def resolve(cls, state: State, player: Player, line: Place) -> Self:
        move = cls.on(state, player, read_square(state, line.at, PLACING))
        if line.use:
            move.uses = read_uses(state, line.use)
            move.sequence = UseSequence(state, player, move.square, move.gathered, move.uses)
        return move

    @classmethod
    def on_each_square(cls, state: State, player: Player) -> list[Self]:
        return [cls.on(state, player, square) for square in free_squares(state)]

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        moves = cls.on_each_square(state, player)
        if applying.forbids_at(
            state, "place"
        ):  # a rule may allow a square only to a worker who uses a building
            return [
                each
                for move in moves
                for each in ([move] if move.is_legal(state) else move.extensions(state))
            ]
        return moves

    def faults(self, state: State) -> list[Refusal]:
        if not is_free(state, self.square):
            return [not_free(state, self.square, PLACING)]
        faults = self.sequence.faults if self.sequence else []
        if state.rules.custom:
            return [
                *applying.forbidding(state, "place", self.player, partial(self._occasion, state)),
                *faults,
            ]
        return faults

    def _occasion(self, state: State) -> Occasion:
        return square_occasion(state, self.square, self.player.seat, used=len(self.uses))

    def apply(self, state: State, ctx: Context) -> None:
        player, label, gathered = self.player, self.label, self.gathered
        state.workers[self.square] = player.seat
        player.just_met = ()
        ctx.emit(WorkerPlaced(player.name, label))
        receive(state, player, state.board.yields[self.square], gathered, _GATHERED, ctx, detail=label)
        exchanges = []
        for visit in self.visits:
            visit.apply(state, player, ctx)
            exchanges.append(
                (visit.site.square, visit.payment.in_kind if visit.payment else {}, visit.gained)
            )
        note_worker(state, player, gathered, exchanges, ctx)
        if state.rules.custom:
            applying.happen(state, "place", ctx, [player], partial(self._occasion, state))
        end_turn(state, player, ctx)

    def line(self) -> Place:
        return Place(self.player.name, self.label, as_entries(self.uses))

    @classmethod
    def sentence(cls, state: State, line: Place) -> str:
        return f"places a worker on {line.at}{uses_in_words(state, line.use)}"

    def words(self, state: State) -> list[Word]:
        return [Word(self.label.lower(), amounts(self.gathered, "")), *self.use_words(state)]

    @classmethod
    def usual(cls, state: State, player: Player) -> list[list[Self]]:
        """The moves to offer, with the squares that give most first."""
        return [
            [move]
            for move in sorted(cls.candidates(state, player), key=lambda move: -sum(move.gathered.values()))
        ]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if places := list({move.square: move for move in cls.legal(state, player)}.values()):
            squares = [
                {
                    "at": move.label,
                    "gathers": dict(state.board.yields[move.square]),
                    "usable": [state.board.labels[site.square] for site in move.unused_neighbours(state)],
                }
                for move in places
            ]
            text = f"place a worker on {listed((move.label for move in places), 'or', _MOST_SQUARES)}"
            yield cls.option(player, text, squares=squares)
