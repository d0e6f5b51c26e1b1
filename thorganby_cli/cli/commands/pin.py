"""`pin`: write each result into its record."""

from collections import Counter
from contextlib import closing
from functools import partial
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import FoundRecord, find_records
from thorganby_cli.cli.options import AsJson, Jobs, many_paths
from thorganby_cli.cli.parallel import ordered_map
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import plural
from thorganby_cli.render.text import Bad, Caution, Heading
from thorganby_cli.scorekeeping.pinning import Pinning, pin_file
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import unreadable, verdict_of

_STATUSES = {"pinned": 0, "updated": 0, "unchanged": 0, "refused": RECORD_ERROR, "failed": CANNOT_RUN}


class Pinned(Struct):
    """An outcome with its text, formatted in the worker process that read the record."""

    outcome: str
    shown: list[str]
    warned: list[str]


def pin(
    paths: Annotated[list[str], many_paths("PATH...", "Records, or folders of them.")],
    update: Annotated[
        bool, Option("--update", help="Strike out pins that no longer hold, and show the differences.")
    ] = False,
    as_json: AsJson = False,
    jobs: Jobs = None,
) -> int:
    """Append checkpoints for the result, so that check guards it.

    Each player's holdings and score, the board, the status and the winners are pinned, once. A checkpoint
    that a person entered is never touched: if it fails, or there is any other error, the record is left
    as it is.

    \b
    Example:
      thorganby pin playtests/
      thorganby pin playtests/ --update
    """
    counts: Counter[str] = Counter()
    work = partial(_pin, update=update, as_json=as_json, width=output.width())
    with (
        output.after_saving("the pins written so far are saved, and running it again adds none twice"),
        closing(ordered_map(work, find_records(paths), jobs)) as results,
    ):
        for pinned in results:
            counts[pinned.outcome] += 1
            output.warn(pinned.warned)
            output.show(pinned.shown)
        status = max(_STATUSES[outcome] for outcome in counts)
        if counts.total() > 1 and not as_json:
            outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in _STATUSES if counts[outcome])
            output.show(["", (Bad if status else Heading)(f"{plural(counts.total(), 'record')}: {outcomes}")])
    return status


def _pin(found: FoundRecord, update: bool, as_json: bool, width: int) -> Pinned:
    shown: list[str]
    try:
        pinning = pin_file(found.path, found.read(), update)
    except CannotRun as error:
        verdict, data, outcome = unreadable(found.path, str(error)), b"", "failed"
        written, changes, shown = 0, [], []
    else:
        verdict, data = verdict_of(pinning.replay), pinning.replay.data
        written, changes = pinning.written, pinning.changes
        outcome, shown = _outcome(found.path, pinning)
    if as_json:
        fields = {"outcome": outcome, "written": written, "changes": changes}
        return Pinned(outcome, [output.json_line(asdict(verdict) | fields)], [])
    errors = [diagnostic for diagnostic in verdict.diagnostics if diagnostic.severity == "error"]
    return Pinned(outcome, shown, diagnostics_text(found.path, data, errors, width))


def _outcome(path: str, pinning: Pinning) -> tuple[str, list[str]]:
    if not pinning.replay.ok:
        return "refused", [Bad(f"{path}: refused, and left as it is")]
    if pinning.changes:
        struck = plural(len({change.line for change in pinning.changes}), "pin")
        return "updated", [
            Caution(f"{path}: updated, {struck} struck out and {pinning.written} written"),
            *(f"   line {change.line}: {change.message}" for change in pinning.changes),
        ]
    if pinning.written:
        return "pinned", [f"{path}: pinned, {plural(pinning.written, 'checkpoint')} written"]
    return "unchanged", [f"{path}: already pinned"]
