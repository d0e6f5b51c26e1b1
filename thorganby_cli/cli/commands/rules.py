"""`rules export`, `check`, `show` and `diff`."""

import os
from typing import Annotated

import typer
from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, UpToLine, many_paths
from thorganby_cli.cli.rule_sources import RulesSource, built_in, faults_as_json, named_source, verdict_on
from thorganby_cli.cli.shell_words import command_on
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES
from thorganby_cli.record.source import read_file
from thorganby_cli.record.writer import create, make_folder
from thorganby_cli.rules_files.export import exported, exported_set
from thorganby_cli.rules_files.loading import BadRulesFile, parse_rules, warnings_on
from thorganby_cli.rules_files.text import (
    RulesVerdict,
    differences_text,
    rules_verdict_line,
    settings,
    settings_text,
)
from thorganby_cli.rulesets.values import changed_rules, differences, edition
from thorganby_cli.views.diagnostics import diagnostics_in_files
from thorganby_cli.views.verdict import unreadable

_GAME = Option("--game", metavar="NAME", help=f"The game: {' or '.join(GAMES)}.")
_Edition = Annotated[
    str | None, Option("--edition", metavar="NAME", help="Its edition, if not the game's default.")
]
_SOURCE = "A rules file, a record, an edition such as 0.1-a, or - for standard input."
_Source = Annotated[str | None, Argument(metavar="[SOURCE]", help=_SOURCE)]

rules = typer.Typer(
    rich_markup_mode=None,
    help="""Export, check, show and diff sets of rules.

    \b
    Example:
      thorganby rules export --game thorganby > mine.toml
    """,
)


@rules.command()
def export(
    source: _Source = None,
    game: Annotated[str | None, _GAME] = None,
    edition: _Edition = None,
    folder: Annotated[
        str | None,
        Option("--csv", metavar="DIR", help="Write rules.toml here, with the components as spreadsheets."),
    ] = None,
) -> int:
    """Print an edition, or any rules, as a commented rules file to edit.

    \b
    Example:
      thorganby rules export --game thorganby > mine.toml
      thorganby rules export mine.toml --csv mine/
    """
    found = _source(source, game, edition)
    if found.errors:
        output.warn(found.errors_text())
        return RECORD_ERROR
    rule_set = found.rule_set
    if folder is None:
        output.show(exported(rule_set.game, rule_set.edition, rule_set.rules))
    else:
        _write_set(folder, exported_set(rule_set))
    return 0


def _write_set(folder: str, files: dict[str, bytes]) -> None:
    if not folder:
        raise CannotRun("--csv is empty: name a folder")
    paths = {os.path.join(folder, name): data for name, data in files.items()}
    if taken := [path for path in paths if os.path.lexists(path)]:
        raise CannotRun(f"{taken[0]} already exists, so nothing was written: name another folder")
    make_folder(folder)
    for path, data in paths.items():
        create(path, data)
    with output.after_saving(f"{folder} itself is written"):
        output.show([f"Wrote {listed(files)} in {folder}. Edit them, then run:"])
        output.show([f"  {command_on('rules check', next(iter(paths)))}"])


def _source(
    source: str | None, game: str | None, edition: str | None, line: int | None = None
) -> RulesSource:
    if source is None and game is not None:
        return built_in(game, edition)
    if source is not None and game is None and edition is None:
        return named_source(source, line)
    raise CannotRun("name a rules file, a record or an edition; or else give --game, but not both")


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
    data, others, changed, status = b"", {}, 0, 0
    try:
        read = parse_rules(data := read_file(file), file)
    except BadRulesFile as bad:
        verdict, data, others, status = verdict_on(bad), bad.data, bad.others, RECORD_ERROR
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
        data, others = read.data, read.others
        changed = len(changed_rules(edition(read.game, read.edition), read.rules))
    if as_json:
        output.show_json(verdict)
    else:
        output.warn(diagnostics_in_files(file, data, others, verdict.diagnostics, output.width()))
        if status != CANNOT_RUN:
            output.show([rules_verdict_line(verdict, changed)])
    return status or (RECORD_ERROR if strict and verdict.diagnostics else 0)


@rules.command()
def show(
    source: _Source = None,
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
        found = _source(source, game, edition, line)
    rule_set = found.rule_set
    shown = [each for each in settings(rule_set) if each.value != each.in_edition or not changed]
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
