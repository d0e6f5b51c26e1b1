"""Bots in the Python API: the built-in ones as functions, and a programmer's own at a dealer's table."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from thorganby_cli.api import Game, Refused, _as_dict, _with_header
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import Line, PlayerLine, as_generated, is_generated, is_move, type_of
from thorganby_cli.engine.moves import AnyGameMove, GameMove, L
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.reader import encode
from thorganby_cli.referee.knowledge import known_to
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.exporting import exported_position
from thorganby_cli.simulation.bot_games import remaining_lines
from thorganby_cli.simulation.contract import BotFailed, Decision
from thorganby_cli.simulation.search import DEFAULT_EFFORT, search_bots

Bot = Callable[[Game, str], Mapping[str, Any] | str | None]

_TAKEN_OVER = "# Bots played the rest, so this is a generated game."
_LONGEST_QUOTE = 200


def bot(
    name: str = "sensible", seed: int = 1, effort: int = DEFAULT_EFFORT
) -> Callable[[Game, str], dict[str, Any] | None]:
    """A built-in bot: a function of a game and a player's name, which gives their next line or None.

    `effort` is the number of play-outs that `search` spends on a decision.
    """
    _require_effort(effort)
    known = dict.fromkeys(each for id_ in GAMES for each in game_named(id_).bots)
    if name not in known:
        raise ValueError(f"there is no built-in bot {quoted(name)}: there are {listed(known)}")

    def next_line(game: Game, player: str) -> dict[str, Any] | None:
        referee, state = game._referee, game._referee.state
        try:
            seat = state.player(player).seat
            seats = {each.name: referee.game.bots[0] for each in state.players}
            seats[state.players[seat].name] = _built_in(referee, name)
            dealer = referee.game.dealer(state.rules, seats, f"{seed}/{len(referee.played)}")
            waits = referee.position.stopped or seat in state.absent
            searching = search_bots(dealer, state, effort)
            line = None if waits else dealer.next_line(state, seat, searching, game.drawn)
        except (CannotRun, Refusal) as error:
            raise ValueError(error.message if isinstance(error, Refusal) else str(error)) from None
        return _as_dict(line) if line else None

    return next_line


def play_out(
    game: Game,
    bots: str | Bot | Sequence[str | Bot] = "sensible",
    seed: int = 1,
    effort: int = DEFAULT_EFFORT,
) -> Game:
    """A new game, in which bots have played on from the last line of this one. It is marked as generated.

    Give one bot for all seats, or one for each: a built-in bot's name, or a function. In Little Town, a
    built-in bot plays only for the goals that the record shows in its hand.

    A function takes a `Game` and its player's name, and returns a line. It is asked again until its turn is
    over; None ends its carts and houses, or leaves a Residence unused. Its game is a copy without the others'
    secrets, the seed, checkpoints or remarks, and its `legal_moves()` yields only what the bot may return
    now. In a blind draw it is asked twice: its first tile only chooses the pile, and then `game.drawn` names
    the tile to place. The dealer ends each round, declares goals that are met, and fills in the draw of a
    swap. An illegal line or an exception ends the game with a `stop` line that says why.
    """
    _require_effort(effort)
    players = game._referee.state.players
    by_seat = [bots] * len(players) if isinstance(bots, str) or callable(bots) else list(bots)
    if len(by_seat) != len(players):
        raise ValueError(
            f"{plural(len(by_seat), 'bot')} for {plural(len(players), 'player')}: give one for each"
        )
    if game._referee.position.over:
        return game.copy()
    drawn, game = game.drawn, _marked_as_generated(game)
    game.play(_TAKEN_OVER)
    referee = game._referee
    bot_makers = {seat: partial(Seated, each) for seat, each in enumerate(by_seat) if callable(each)}
    try:
        seats = {
            player.name: "a function" if callable(each) else _built_in(referee, each)
            for player, each in zip(players, by_seat, strict=True)
        }
        dealer = referee.game.dealer(referee.state.rules, seats, str(seed))
        for line in remaining_lines(referee, dealer, bot_makers, effort, drawn):
            game.play(encode(line).decode())
    except CannotRun as error:
        raise ValueError(str(error)) from None
    return game


def sample(game: Game, player: str, seed: int = 1) -> Game:
    """A new game at the same point, with a guess in place of all that is hidden from that player.

    The others hold goals that the player has not seen, and in the plan phase have written the plans of a
    `sensible` bot. The guess depends only on the seed and on what the player may know. `play_out` then
    draws the tiles and goals to come by its own seed. The game is marked as generated, and where something
    is hidden its record is a header and a `position`.
    """
    referee = game._referee
    try:
        seat = referee.state.player(player).seat
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    if referee.position.over or not referee.game.secrets().are_kept(referee.state):
        guess = _marked_as_generated(game)
    else:
        known = known_to(referee, seat)
        seats = dict.fromkeys(referee.state.names, referee.game.bots[0])
        state = referee.game.dealer(referee.state.rules, seats, str(seed)).sample(known.position.state, seat)
        guessed = Referee(referee.game, as_generated(_without_remarks(known.header)))
        guessed.position = replace(known.position, header=guessed.header, state=state)
        try:
            guess = Game(b"\n".join([*map(encode, exported_position(guessed)), b""]))
        except CannotRun as error:
            raise ValueError(str(error)) from None
    guess.drawn = game.drawn
    return guess


def _require_effort(effort: int) -> None:
    if not isinstance(effort, int) or effort < 1:
        raise ValueError(f"effort is a number of play-outs, 1 or more, not {effort!r}")


def _built_in(referee: Referee, name: str) -> str:
    return chosen(Names(f"{referee.game.title} bot", referee.game.bots), name)


def _marked_as_generated(game: Game) -> Game:
    referee = game._referee
    if is_generated(referee.header):
        return game.copy()
    return Game(_with_header(game.record.encode(), referee.header_number, as_generated(referee.header)))


class _View(Game):
    """The game as one player knows it. Until a line is played, `legal_moves` gives only allowed answers."""

    _asked: tuple[int, Decision] | None = None

    def play(self, line: Mapping[str, Any] | str) -> Any:
        warnings = super().play(line)
        self._asked = self.drawn = None
        return warnings

    def legal_moves(self, line: Mapping[str, Any] | str | None = None) -> Iterator[dict[str, Any]]:
        if line is not None or not self._asked:
            return super().legal_moves(line)
        return (_as_dict(move.line()) for move in _answers(self._referee.copy(), *self._asked))


def _answers(referee: Referee, seat: int, decision: Decision) -> Iterator[AnyGameMove]:
    state = referee.state
    for kind in referee.position.open_moves():
        yield from filter(decision.allows, kind.legal(state, state.players[seat]))


class Seated:
    """A programmer's bot in one game. The bot is shown a separate game that has never held a secret."""

    def __init__(self, function: Bot, referee: Referee, seat: int) -> None:
        self._function, self._referee, self._seat = function, referee, seat
        self._name = referee.state.players[seat].name
        self._header = encode(_without_remarks(known_to(referee, seat).header))
        self._view, self._shown = _View(self._header), list[Line]()

    def __call__(self, decision: Decision) -> AnyGameMove | None:
        self._catch_up()
        if not any(_answers(self._view._referee, self._seat, decision)):
            return None
        shown = self._view.copy()
        vars(shown).update(_asked=(self._seat, decision), drawn=decision.drawn)
        try:
            line = self._function(shown, self._name)
        except (Exception, SystemExit) as error:
            raise self._failed(f"raised {described(error)}") from None
        if line is None and decision.passes:
            return None
        return self._judged(line, decision)

    def _catch_up(self) -> None:
        known = [line for line in known_to(self._referee, self._seat).played if is_move(line)]
        if known[: len(self._shown)] != self._shown:  # a secret among them has since been revealed
            self._view, self._shown = _View(self._header), []
        for line in known[len(self._shown) :]:
            try:
                self._view.play(encode(_without_remarks(line)).decode())
            except Refused as refused:
                why = refused.diagnostic.message
                raise self._failed(f"cannot be shown this game without its secrets: {why}") from None
            self._shown.append(line)

    def _judged(self, line: object, decision: Decision) -> AnyGameMove | None:
        gave = f"was asked for {decision.what}, and gave {repr(line)[:_LONGEST_QUOTE]}"
        if not isinstance(line, Mapping | str):
            raise self._failed(f"{gave}, which is not a line")
        trial = self._view.copy()
        referee, before = trial._referee, len(trial._referee.played)
        try:
            trial.play(line)
        except Refused as refused:
            # Other players may still have to act before the line that ends the phase is legal.
            if decision.passes and _type_in(line) == type_of(decision.passes):
                return None
            raise self._failed(f"{gave}: {refused.diagnostic.code}: {refused.diagnostic.message}") from None
        except (TypeError, ValueError) as error:
            raise self._failed(f"{gave}: {error}") from None
        move, read = (referee.latest.move, referee.latest.line) if referee.played[before:] else (None, None)
        if type(read) is decision.passes:
            return None
        if not (read and isinstance(move, GameMove)) or read.allow:
            raise self._failed(f"{gave}: a bot can only make a move, and cannot allow a breach of the rules")
        if isinstance(read, PlayerLine) and move.player.seat != self._seat:
            raise self._failed(f"{gave}, which is another player's move")
        if not decision.allows(move):
            raise self._failed(f"{gave}, which is not among its legal moves")
        return move

    def _failed(self, how: str) -> BotFailed:
        return BotFailed(self._name, how)


def _without_remarks(line: L) -> L:
    """The line without free text, which may quote a secret, or a header's seed, which gives away the deck."""
    why = {"why": "not shown to bots"} if getattr(line, "why", None) else {}
    return replace(line, note=None, meta=None, **why)


def _type_in(line: Mapping[str, Any] | str) -> object:
    return line.get("type") if isinstance(line, Mapping) else None


def described(error: BaseException) -> str:
    """An exception, and the last place in a programmer's own code that it passed through."""
    ours = Path(__file__).parent
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not Path(frame.filename).is_relative_to(ours) and "importlib" not in frame.filename
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    text = str(error)[:_LONGEST_QUOTE]
    return f"{type(error).__name__}{f': {text}' if text else ''}{place}"
