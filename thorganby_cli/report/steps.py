"""Replaying a record for a page: what is drawn at each step, and the ledger."""

from bisect import bisect_right

from thorganby_cli.custom.scoring import score_of
from thorganby_cli.engine.lines import Expect, is_generated, is_move
from thorganby_cli.engine.state import AnyState
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.knowledge import keeps_a_secret
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.tallies import latest_tally
from thorganby_cli.render.timeline import Drawn, Fact, Piece, Timeline
from thorganby_cli.report.paper import Paper
from thorganby_cli.views.custom import sets_in_words
from thorganby_cli.views.ledger import Ledger
from thorganby_cli.views.public import in_public, shown_entries


class Score(Piece, frozen=True):
    points: int


def _tally_facts(state: AnyState) -> list[Piece]:
    return [
        Fact("turn", 2, "", "The score is kept by tallies. Only the pieces that were logged are drawn."),
        *(Fact(f"facts {each.seat}", 0, "Tally", latest_tally(state, each)) for each in state.players),
    ]


def passing_pieces(position: Position, shown: AnyState, scores: list[int]) -> list[Piece]:
    """All that is drawn for one step alone. `shown` is the position's state, as the reader may know it."""
    state = position.state
    return [
        Fact("turn", 0, "", position.turn().text),
        *(Fact("turn", 1, label, text) for label, text in sets_in_words(state)),
        *(Score(f"score {seat}", 0, points) for seat, points in enumerate(scores)),
        *(Fact(f"facts {seat}", -1, "", "Has left the game") for seat in state.absent),
        *(_tally_facts(state) if state.tallies else position.game.report_view().pieces(shown)),
    ]


class Steps:
    """The steps of a replay on a page: one for each line that is not a checkpoint."""

    def __init__(
        self, data: bytes, file: str, secrets: bool | None, first: int = 0, printable: bool = False
    ) -> None:
        """Lines before the one numbered `first` get no step. Only `printable` steps have facts for paper."""
        self.timeline = Timeline()
        self.lines: list[int] = []
        self.scores: list[list[int]] = []
        self.tallied: dict[int, list[int | None]] = {}
        """For each step at which tallies keep the score: the scores that were counted in that round."""
        self.round_ends: dict[int, int] = {}
        """The last step of each round before its pieces are cleared away."""
        self.public = public = keeps_a_secret(Replay(data)) if secrets is None else not secrets
        self._first = first
        self._paper = Paper(public) if printable else None
        self._drawn = Drawn()
        self._sets: tuple[str, ...] = ()
        self._ledger = Ledger()
        self.replay = Replay(data, file, watch=self._watch)
        referee = self.replay.referee
        self.generated = bool(referee and is_generated(referee.header))
        if public:
            self.replay = in_public(self.replay)
        self.entries = list(shown_entries(self.replay, self._ledger))

    def _watch(self, referee: Referee, played: Played) -> None:
        self._ledger.watch(referee, played)
        number, line = played.number, played.line
        if number < self._first or isinstance(line, Expect):
            return
        game, state = referee.game, referee.state
        scores = [sum(score_of(state, player).values()) for player in state.players]
        view, shown = game.report_view(), game.secrets().known_state(state, None) if self.public else state
        # A line such as `position` or `rules` can change any piece, and so can a custom rule's `set`.
        afresh = (is_move(line) and type(line) not in game.move_types) or state.custom.sets != self._sets
        self._sets = state.custom.sets
        if afresh:
            self._drawn = Drawn()
        pieces = passing_pieces(referee.position, shown, scores)
        pieces += self._paper.pieces(referee, shown) if self._paper else ()
        if state.tallies:
            counted = {seat for seat, each in state.tallies.items() if each.tally.round == state.round}
            self.tallied[len(self.lines)] = [n if seat in counted else None for seat, n in enumerate(scores)]
        self.timeline.add_step(pieces, list(view.lasting_pieces(shown, self._drawn)), afresh=afresh)
        if state.round and not state.finished:
            self.round_ends[state.round] = len(self.lines)
        self.lines.append(number)
        self.scores.append(scores)

    def step_of(self, line: int) -> int:
        """Return the step that shows the state after this line."""
        return max(bisect_right(self.lines, line) - 1, 0)
