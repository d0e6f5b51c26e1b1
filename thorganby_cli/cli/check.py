"""`check`: a verdict on each of many records."""

from contextlib import closing
from functools import partial

from msgspec import Struct

from thorganby_cli.cli import CANNOT_RUN, RECORD_ERROR, output
from thorganby_cli.cli.finder import Found, find_records
from thorganby_cli.cli.options import AsJson, Jobs, Paths
from thorganby_cli.cli.parallel import ordered_map
from thorganby_cli.core.diagnostics import CannotRun
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.results import Verdict, unreadable, verdict_of
from thorganby_cli.views.verdicts import Tally, is_unreadable, verdict_line


class Checked(Struct):
    """A verdict with its text, which is made where the record's bytes are."""

    verdict: Verdict
    shown: str
    warned: list[str]


def check(paths: Paths, as_json: AsJson = False, jobs: Jobs = None) -> int:
    """Give a verdict on each record, move by move.

    Folders are searched at any depth. A bad or missing record does not stop the rest, and an unfinished
    game is no error.

    \b
    Example:
      thorganby check game.jsonl playtests/
    """
    tally = Tally()
    judge = partial(_judge, as_json=as_json, width=output.width())
    with closing(ordered_map(judge, find_records(paths), jobs)) as results:
        for checked in results:
            tally.add(checked.verdict)
            output.warn(checked.warned)
            if as_json or not is_unreadable(checked.verdict):
                output.show([checked.shown])
    if tally.records > 1 and not as_json:
        output.show(["", *tally.text()])
    return CANNOT_RUN if tally.counts["unreadable"] else RECORD_ERROR if tally.counts["invalid"] else 0


def _judge(found: Found, as_json: bool, width: int) -> Checked:
    try:
        replay = Replay(found.read(), found.path)
    except CannotRun as error:
        verdict, data, line = unreadable(found.path, str(error)), b"", ""
    else:
        verdict, data, line = verdict_of(replay), replay.data, "" if as_json else verdict_line(replay)
    if as_json:
        return Checked(verdict, output.json_line(verdict), [])
    return Checked(verdict, line, diagnostics_text(found.path, data, verdict.diagnostics, width))
