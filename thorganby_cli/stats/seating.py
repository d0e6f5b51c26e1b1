"""Which bots played a generated game, as `simulate` noted in its header."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from thorganby_cli.engine.lines import GENERATED, Header
from thorganby_cli.engine.state import Standing
from thorganby_cli.simulation.contract import names_own_bot
from thorganby_cli.stats.contract import Measure, Measurement, MeasureTopic

BOTS = MeasureTopic("bots", "Wins and scores by bot")
RESTRICTED = MeasureTopic("restricted", "The player under --without")

# fmt: off
MEASURES = (
    RESTRICTED_WINS := Measure(RESTRICTED, "restricted-wins", "proportion", "Wins",
        "games won by the restricted player; a shared win is split"),
    RESTRICTED_GAP := Measure(RESTRICTED, "restricted-gap", "mean", "Points behind the others",
        "the mean score of the other players minus the restricted player's"),
    BOT_WINS := Measure(BOTS, "bot-wins", "share", "Wins", "win rate of a player with this bot",
        question="bot"),
    BOT_EDGE := Measure(BOTS, "bot-edge", "mean", "Against the average",
        "this bot's final score minus the mean of all players in that game"),
)
# fmt: on


class Seating(Struct, frozen=True):
    """The fields that `simulate` writes under `generated` in a header's `meta`."""

    bots: tuple[str, ...] = ()
    """The bot in each seat."""
    lineup: tuple[str, ...] = ()
    """The bots in the order of --bots, if they differ and take each seat in turn."""
    without: tuple[int, str] | None = None
    """The restricted player's seat, from 0, and what they may not choose."""


def seating_of(header: Header, built_in: tuple[str, ...]) -> Seating:
    """The header's seating. It is empty unless the header is as `simulate` writes it."""
    try:
        seating = msgspec.convert((header.meta or {}).get(GENERATED), Seating)
    except msgspec.ValidationError:
        return Seating()
    seats = range(len(header.players))
    is_sound = (
        len(seating.bots) == len(seats)
        and all(bot in built_in or names_own_bot(bot) for bot in seating.bots)
        and sorted(seating.lineup) in ([], sorted(seating.bots))
        and (seating.without is None or seating.without[0] in seats)
    )
    return seating if is_sound else Seating()


def seating_measurements(
    seating: Seating, standings: list[Standing], wins: Mapping[str, float]
) -> Iterator[Measurement]:
    """`wins` has each player's part of the win."""
    total = sum(standing.total for standing in standings)
    if seating.without and len(standings) > 1:
        restricted = standings[seating.without[0]]
        yield RESTRICTED_WINS.of(wins[restricted.name])
        yield RESTRICTED_GAP.of((total - restricted.total) / (len(standings) - 1) - restricted.total)
    for bot in dict.fromkeys(seating.lineup):
        own = [standing for standing, name in zip(standings, seating.bots, strict=True) if name == bot]
        yield BOT_WINS.out_of(sum(wins[standing.name] for standing in own), len(own), bot)
        yield BOT_EDGE.of(sum(standing.total for standing in own) / len(own) - total / len(standings), bot)
