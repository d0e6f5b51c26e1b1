"""What the last entry did, in brief."""

from collections.abc import Sequence

from msgspec import Struct

from thorganby_cli.engine.lines import Line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Caution, Faint
from thorganby_cli.views.ledger import LedgerEntry, net_changes
from thorganby_cli.views.ledger_text import entry_in_words


class News(Struct):
    """What the screen says under the players, in paragraphs."""

    main: list[str] = []
    asides: list[str] = []
    """Shown only in the room that is left over."""
    examples: list[str] = []
    """For a newcomer. The board makes room for these, as far as it can."""


def entry_news(referee: Referee, entries: Sequence[LedgerEntry]) -> News:
    """For the entry just made: its lines, each player's net gains and losses, and whatever else followed."""
    lines = [each.line for each in referee.played[-len(entries) :]]
    remarks = [remark for line in lines for remark in referee.game.shorthand().remarks(referee.state, line)]
    cautions = [*(found.message for entry in entries for found in entry.diagnostics), *dict.fromkeys(remarks)]
    nets = "; ".join(f"{name} {', '.join(parts)}" for name, parts in net_changes(entries).items())
    asides: list[str] = [
        Faint(f"   {event.text}")
        for entry, line in reversed([*zip(entries, lines, strict=True)])
        for event in entry.events
        if not event.changes and not (event.player == entry.player and type(line) in referee.game.move_types)
    ]
    main = [_in_words(referee, entries, lines), *([f"   {nets}"] if nets else [])]
    return News([*main, *(Caution(f"   {text}") for text in cautions)], asides)


def _in_words(referee: Referee, entries: Sequence[LedgerEntry], lines: list[Line]) -> str:
    text, speaker = "", None
    for entry, line in zip(entries, lines, strict=True):
        if entry.player and type(line) in referee.game.move_types:
            text += ", " if entry.player == speaker else f"; {entry.player} "
            text, speaker = (
                text + referee.game.move_types[type(line)].sentence(referee.state, line),
                entry.player,
            )
        else:
            text, speaker = f"{text}; {entry_in_words(entry)}", None
    return text.removeprefix("; ")
