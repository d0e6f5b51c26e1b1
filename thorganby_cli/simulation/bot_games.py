"""One game between bots. Every line goes through the referee, like a line that a scorekeeper typed."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from thorganby_cli.custom.vocabulary import ACTION
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import FORMAT, GENERATED, Line, Stop
from thorganby_cli.engine.names import Names
from thorganby_cli.games import game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import encode
from thorganby_cli.referee.referee import Referee, Watcher
from thorganby_cli.rulesets.values import Changes, rules_for
from thorganby_cli.simulation.contract import BotFailed, Dealer, OwnBot, Seats
from thorganby_cli.simulation.search import DEFAULT_EFFORT, search_bots

COMMENT = "# A generated game, not a real playtest."
MOST_LINES = 10_000

_HEADER_LINE = 2
BOT_FAILED = {"bot": "failed"}
"""The `meta` of a `stop` line that a programmer's bot has caused."""


OwnBotMaker = Callable[[Referee, int], OwnBot]
"""Gives a programmer's bot its game and its seat."""


class Matchup(Struct, kw_only=True):
    """Everything that determines a series of games. A matchup can be pickled, to send to another process."""

    game: str
    edition: str
    changes: Changes = {}
    bots: list[str]
    """The name of the bot in each seat."""
    lineup: list[str] = []
    """The bots as they sit in the first game of the series, if they take each seat in turn."""
    seed: int
    bot_makers: dict[int, OwnBotMaker] = {}
    """By seat, the bots that are not built in."""
    effort: int = DEFAULT_EFFORT
    """The play-outs that `search` spends on a decision."""
    without: tuple[int, str] | None = None
    """A seat, and one of the `restrictions`, which its built-in bot avoids while it has another move."""


def restrictions(game: AnyGame, rules: Any) -> Names:
    """What `Matchup.without` can name under these rules: the game's own restrictions, and custom actions."""
    own = game.dealer(rules, {}, "").restrictions()
    actions = {id_: rule.title(id_) for id_, rule in rules.custom.items() if rule.moment == ACTION}
    return Names("thing to do without", own | actions, own | actions)


def play(matchup: Matchup, number: int, watch: Watcher | None = None) -> Referee:
    """Play the game with this number in the series, until it is finished or stopped."""
    try:
        referee, dealer = _set_up(matchup, number)
        if watch:
            watch(referee, referee.opening)
        lines = remaining_lines(referee, dealer, matchup.bot_makers, matchup.effort)
        for at, line in enumerate(lines, _HEADER_LINE + 1):
            played = referee.play(at, line)
            if watch:
                watch(referee, played)
    except Refusal as refusal:
        raise CannotRun(f"the bots cannot play game {number} under these rules: {refusal.message}") from None
    return referee


def remaining_lines(
    referee: Referee,
    dealer: Dealer[Any],
    bot_makers: Mapping[int, OwnBotMaker],
    effort: int = DEFAULT_EFFORT,
    drawn: str | None = None,
) -> Iterator[Line]:
    """The lines that finish or stop the game. The caller plays each before asking for the next."""
    try:
        own_bots = {seat: make(referee, seat) for seat, make in bot_makers.items()}
        own_bots |= search_bots(dealer, referee.state, effort)
        for line in islice(dealer.lines(referee.state, own_bots, drawn), MOST_LINES - _HEADER_LINE - 1):
            yield line
            if type(line) is Stop:
                return
    except BotFailed as failure:
        if not referee.position.over:
            yield Stop(str(failure), meta=BOT_FAILED)
        return
    if not referee.position.over:
        yield Stop(f"bots play at most {MOST_LINES} lines")


def dealt(
    game: AnyGame, edition: str, changes: Changes, seats: Seats, seed: str, meta: dict[str, Any] | None = None
) -> tuple[Referee, Dealer[Any]]:
    """A game between bots, once its dealer has set it up."""
    dealer = game.dealer(game.set_up(rules_for(game, edition, changes), len(seats)), seats, seed)
    header = game.header_type(
        format=FORMAT,
        game=game.id,
        edition=edition,
        players=list(seats),
        rules=changes or None,
        meta=meta,
        **dealer.setup(),
    )
    return Referee(game, header, _HEADER_LINE), dealer


def _set_up(matchup: Matchup, number: int) -> tuple[Referee, Dealer[Any]]:
    seats = {f"{bot.rpartition(':')[2].capitalize()}{seat}": bot for seat, bot in enumerate(matchup.bots, 1)}
    generated: dict[str, Any] = {"seed": matchup.seed, "number": number, "bots": matchup.bots}
    if matchup.lineup:
        generated["lineup"] = matchup.lineup
    if matchup.effort != DEFAULT_EFFORT:
        generated["effort"] = matchup.effort
    if matchup.without:
        generated["without"] = list(matchup.without)
    game, seed = game_named(matchup.game), f"{matchup.seed}/{number}"
    referee, dealer = dealt(game, matchup.edition, matchup.changes, seats, seed, {GENERATED: generated})
    dealer.without = dict([matchup.without] if matchup.without else [])
    return referee, dealer


def record_of(referee: Referee) -> bytes:
    lines = [COMMENT.encode(), *(encode(each.line) for each in referee.history)]
    return b"\n".join(lines) + b"\n"
