"""`fix --suggest`."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any

from msgspec.structs import asdict

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import load
from thorganby_cli.cli.progress_bar import ProgressBar
from thorganby_cli.cli.shell_words import command_line
from thorganby_cli.cli.statuses import INTERRUPTED, RECORD_ERROR
from thorganby_cli.engine.lines import Line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import wrapped
from thorganby_cli.scorekeeping.suggesting.findings import Findings, Mend, Suggestion, find_slip
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.scorekeeping.suggestions import findings_text
from thorganby_cli.views.verdict import verdict_of


def searched(referee: Referee, data: bytes, refused: Sequence[Line] = ()) -> Findings:
    referee.game.shorthand()  # a game without one is refused now, and not after the search
    with closing(ProgressBar("places")) as bar:
        return find_slip(referee, data, refused, bar.reach)


def suggest(file: str, as_json: bool) -> int:
    replay, findings, width = load(file, None, as_json), Findings(), output.width()
    if replay.referee and not replay.ok:
        if not as_json:
            output.show(wrapped(f"Line {replay.errors[0].line} fails: {replay.errors[0].message}.", width))
            output.flush()
        findings = searched(replay.referee, replay.data)
    if as_json:
        output.show_json(asdict(verdict_of(replay)) | _fields(file, findings))
    elif replay.ok:
        output.show([f"{file} has no error, so there is nothing to mend."])
    elif replay.referee:
        output.show(findings_text(findings, partial(_command, file), width))
    else:
        errors = diagnostics_text(file, replay.data, replay.errors, width)
        output.warn([*errors, "No move can be judged until that is mended, so there is nothing to search."])
    return INTERRUPTED if findings.ending == "interrupted" else 0 if replay.ok else RECORD_ERROR


def _fields(file: str, findings: Findings) -> dict[str, Any]:
    def shown(each: Suggestion) -> dict[str, Any]:
        return {name: getattr(each, name) for name in ("line", "change", "entry", "text")}

    furthest = {"changes": [*map(shown, findings.furthest)], "fails_at": findings.fails_at}
    return {
        "suggestions": [
            shown(each) | {"command": _command(file, Mend([each]))} for each in findings.suggestions
        ],
        "more": findings.more,
        "furthest": furthest if findings.furthest else None,
        "search": findings.ending,
    }


def _command(file: str, mend: Mend) -> str:
    first, *others = mend.changes
    path = "FILE" if file == "-" else f"./{file}" if file.startswith("-") else file
    words = ["thorganby", "fix", path, "--line", str(first.line), f"--{first.change}"]
    words += [first.shorthand] if first.entry else []
    for each in others:
        words += ["--also", f"{each.line} {each.change} {each.shorthand}".strip()]
    return command_line([*words, "--why", mend.why])
