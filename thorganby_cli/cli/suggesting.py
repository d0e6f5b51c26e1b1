"""`fix --suggest`."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from msgspec.structs import asdict

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import load
from thorganby_cli.cli.output import ProgressBar
from thorganby_cli.cli.shell_words import command_on
from thorganby_cli.cli.statuses import INTERRUPTED, RECORD_ERROR
from thorganby_cli.engine.lines import Line
from thorganby_cli.referee.knowledge import for_people
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import wrapped
from thorganby_cli.slips.findings import Findings, Mend, Suggestion, find_slip, findings_text
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import verdict_of


def searched(referee: Referee, data: bytes, refused: Sequence[Line] = ()) -> Findings:
    with closing(ProgressBar("places")) as bar:
        return find_slip(referee, data, refused, bar.reach)


def hide_secrets(findings: Findings, replay: Replay, secrets: bool | None) -> set[int]:
    """Reword each suggestion that would tell a secret, and return the lines that those are about."""
    if not (known := for_people(replay, secrets)):
        return set()
    hidden, lines = known.secret_lines, set()
    for each in findings.suggestions + findings.furthest:
        is_secret = each.entry and known.hides_part_of(each.line, each.entry)
        if is_secret or (each.line in hidden and each.change != "before"):
            each.text = f"{each.why}, in a line that is not yet revealed"
            lines.add(each.line)
    return lines


def suggest(file: str, as_json: bool, secrets: bool | None) -> int:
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
        hidden = hide_secrets(findings, replay, secrets)

        def command(mend: Mend) -> str:
            is_secret = any(each.line in hidden for each in mend.changes)
            return command_on("fix", file, "--suggest", "--secrets") if is_secret else _command(file, mend)

        output.show(findings_text(findings, command, width))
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
    words = ["--line", str(first.line), f"--{first.change}"]
    words += [first.shorthand] if first.entry else []
    for each in others:
        words += ["--also", f"{each.line} {each.change} {each.shorthand}".strip()]
    return command_on("fix", file, *words, "--why", mend.why)
