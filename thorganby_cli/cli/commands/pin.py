"""`pin`: write each result into its record."""

from collections import Counter
from functools import partial
from typing import Annotated

from msgspec.structs import asdict
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, Jobs, many_paths
from thorganby_cli.cli.runner import Printout, Runner
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.words import plural
from thorganby_cli.render.text import Bad, Caution, Heading
from thorganby_cli.scorekeeping.pinning import PinChange, Pinning, pin_file
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import Verdict, unreadable, verdict_of

_STATUSES = {"pinned": 0, "updated": 0, "unchanged": 0, "refused": RECORD_ERROR, "failed": CANNOT_RUN}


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
    width = output.width()
    job = partial(_pin, update=update, as_json=as_json, width=width)
    with (
        output.after_saving("the pins written so far are saved, and running it again adds none twice"),
        Runner(paths, jobs).run(job, partial(_failed, as_json=as_json, width=width)) as results,
    ):
        for pinned in results:
            counts[pinned.outcome] += 1
            output.warn(pinned.stderr)
            output.show(pinned.stdout)
        status = max(_STATUSES[outcome] for outcome in counts)
        if counts.total() > 1 and not as_json:
            outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in _STATUSES if counts[outcome])
            output.show(["", (Bad if status else Heading)(f"{plural(counts.total(), 'record')}: {outcomes}")])
    return status


def _pin(data: bytes, file: str, update: bool, as_json: bool, width: int) -> Printout[str]:
    pinning = pin_file(file, data, update)
    replay = pinning.replay
    outcome, text = _outcome(file, pinning)
    if as_json:
        return _as_json(verdict_of(replay), outcome, pinning.written, pinning.changes)
    return Printout(outcome, text, diagnostics_text(file, replay.data, replay.errors, width))


def _failed(file: str, problem: str, as_json: bool, width: int) -> Printout[str]:
    """The result for a record that could not be read or written."""
    verdict = unreadable(file, problem)
    if as_json:
        return _as_json(verdict, "failed", 0, [])
    return Printout("failed", stderr=diagnostics_text(file, b"", verdict.diagnostics, width))


def _as_json(verdict: Verdict, outcome: str, written: int, changes: list[PinChange]) -> Printout[str]:
    fields = {"outcome": outcome, "written": written, "changes": changes}
    return Printout(outcome, [output.json_line(asdict(verdict) | fields)])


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
