"""`rules export`, `check`, `show` and `diff`."""

from typing import Annotated

import typer
from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, UpToLine, many_paths
from thorganby_cli.cli.rule_sources import built_in, faults_as_json, named_source, verdict_on
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.games import GAMES
from thorganby_cli.record.rules_files import BadRulesFile, chosen_edition, parse_rules, warnings_on
from thorganby_cli.record.source import read_file
from thorganby_cli.rulesets.differences import differences, differing_keys
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.rules import (
    RulesVerdict,
    differences_text,
    rules_verdict_line,
    settings,
    settings_text,
)
from thorganby_cli.views.rules_export import exported
from thorganby_cli.views.verdict import unreadable

_GAME = Option("--game", metavar="NAME", help=f"The game: {' or '.join(GAMES)}.")
_Edition = Annotated[
    str | None, Option("--edition", metavar="NAME", help="Its edition, if not the game's first.")
]
_SOURCE = "A rules file, a record, an edition such as 0.1-a, or - for standard input."

rules = typer.Typer(
    rich_markup_mode=None,
    help="""Export, check, show and diff sets of rules.

    \b
    Example:
      thorganby rules export --game thorganby > mine.toml
    """,
)


@rules.command()
def export(game: Annotated[str, _GAME], edition: _Edition = None) -> None:
    """Print an edition as a commented rules file to edit.

    \b
    Example:
      thorganby rules export --game thorganby > mine.toml
    """
    output.show(exported(*chosen_edition(game, edition)))


@rules.command()
def check(
    files: Annotated[list[str], many_paths("FILE...", "Rules files, or - for standard input.")],
    strict: Annotated[bool, Option("--strict", help="Exit with status 1 on a warning too.")] = False,
    as_json: AsJson = False,
) -> int:
    """Report each fault, and warn of what cannot work in play.

    \b
    Example:
      thorganby rules check mine.toml
    """
    return max(_check(file, strict, as_json) for file in dict.fromkeys(files))


def _check(file: str, strict: bool, as_json: bool) -> int:
    data, changed, status = b"", 0, 0
    try:
        read = parse_rules(data := read_file(file), file)
    except BadRulesFile as bad:
        verdict, status = verdict_on(bad), RECORD_ERROR
    except CannotRun as error:
        diagnostics = unreadable(file, str(error)).diagnostics
        verdict, status = RulesVerdict(file=file, ok=False, diagnostics=diagnostics), CANNOT_RUN
    else:
        verdict = RulesVerdict(
            file=file,
            game=read.game.id,
            edition=read.edition,
            ok=True,
            changes=read.changes,
            diagnostics=warnings_on(read),
        )
        changed = len(differing_keys(edition(read.game, read.edition), read.rules))
    if as_json:
        output.show_json(verdict)
    else:
        output.warn(diagnostics_text(file, data, verdict.diagnostics, output.width()))
        output.show([rules_verdict_line(verdict, changed)] if status != CANNOT_RUN else [])
    return status or (RECORD_ERROR if strict and verdict.diagnostics else 0)


@rules.command()
def show(
    source: Annotated[str | None, Argument(metavar="[SOURCE]", help=_SOURCE)] = None,
    game: Annotated[str | None, _GAME] = None,
    edition: _Edition = None,
    changed: Annotated[bool, Option("--changed", help="Only what differs from the edition.")] = False,
    line: UpToLine = None,
    as_json: AsJson = False,
) -> int:
    """List the rules in force: the rulebook's, ours, or changed.

    For a record they are the rules at its end, after any rules lines.

    \b
    Example:
      thorganby rules show game.jsonl --changed
    """
    with faults_as_json(as_json):
        if source is None and game is not None:
            found = built_in(game, edition)
        elif source is not None and game is None and edition is None:
            found = named_source(source, line)
        else:
            raise CannotRun("name a rules file, a record or an edition; or else give --game, but not both")
    rule_set = found.rule_set
    shown = [each for each in settings(rule_set) if each.origin == "changed" or not changed]
    if as_json:
        about = {"source": found.name, "game": rule_set.game.id, "edition": rule_set.edition}
        output.show_json({**about, "ok": not found.errors, "diagnostics": found.errors, "values": shown})
    else:
        output.show(settings_text(rule_set, shown, output.width()))
        output.warn(found.errors_text())
    return RECORD_ERROR if found.errors else 0


@rules.command()
def diff(
    first: Annotated[str, Argument(metavar="BEFORE", help=_SOURCE)],
    second: Annotated[str, Argument(metavar="AFTER", help="Another of the same game.")],
    as_json: AsJson = False,
) -> int:
    """List the values in which two sets of rules differ.

    \b
    Example:
      thorganby rules diff 0.1-a mine.toml
    """
    with faults_as_json(as_json):
        before, after = named_source(first), named_source(second)
    game, other = before.rule_set.game, after.rule_set.game
    if game is not other:
        raise CannotRun(f"{first} is for {game.title}, and {second} is for {other.title}")
    found, errors = differences(before.rule_set.rules, after.rule_set.rules), before.errors + after.errors
    if as_json:
        about = {"before": first, "after": second, "game": game.id}
        output.show_json({**about, "ok": not errors, "diagnostics": errors, "differences": found})
    else:
        output.show(differences_text(first, second, found, output.width()))
        output.warn(before.errors_text() + after.errors_text())
    return RECORD_ERROR if errors else 0
