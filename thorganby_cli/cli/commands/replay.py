"""`replay`: the ledger."""

from typing import Annotated

from typer import Option

from thorganby_cli.cli.one_record import load, present, shown
from thorganby_cli.cli.options import AsJson, File, ShowSecrets, UpToLine, as_text
from thorganby_cli.engine.names import chosen
from thorganby_cli.referee.shared_moves import adjustable
from thorganby_cli.views.ledger import Ledger, narrowed
from thorganby_cli.views.ledger_text import ledger_text
from thorganby_cli.views.public import shown_entries


def replay(
    file: File,
    player: Annotated[str | None, Option(metavar="NAME", help="Only what concerns this player.")] = None,
    good: Annotated[str | None, Option(metavar="NAME", help="Only changes to this good, or to vp.")] = None,
    round: Annotated[int | None, Option(min=0, metavar="N", help="Only this round; 0 is the setup.")] = None,
    line: UpToLine = None,
    as_json: AsJson = False,
    secrets: ShowSecrets = None,
) -> int:
    """List each line, what followed from it, and the new balances.

    \b
    Example:
      thorganby replay game.jsonl --player Ann --good logs
    """
    ledger = Ledger()
    judged = load(file, line, as_json, ledger.watch)
    players: list[str] = []
    if judged.referee:
        position = judged.referee.position
        if player is not None:
            players = position.state.seat_holders(
                chosen(position.state.all_names, as_text("--player", player))
            )
        good = None if good is None else chosen(adjustable(position), as_text("--good", good))
    judged = shown(judged, secrets, as_json)
    entries = narrowed(shown_entries(judged, ledger), players, good, round)
    return present(
        judged, as_json, lambda _: {"ledger": entries}, lambda _, width: ledger_text(entries, width)
    )
