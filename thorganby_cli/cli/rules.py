"""`rules export`, `check`, `show` and `diff`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from msgspec import Struct
from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import SUFFIX
from thorganby_cli.cli.options import AsJson, UpToLine
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.core.diagnostics import CannotRun, Diagnostic
from thorganby_cli.core.words import listed
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.rules_files import BadRulesFile, RuleSet, chosen_edition, parse_rules, warnings_on
from thorganby_cli.record.source import STANDARD_INPUT, numbered_lines, read_file
from thorganby_cli.record.syntax import is_data
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rules.differences import changes_between, differing_keys
from thorganby_cli.rules.editions import edition, edition_names
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.results import unreadable
from thorganby_cli.views.rules import (
    RulesVerdict,
    differences,
    differences_text,
    rules_verdict_line,
    settings,
    settings_text,
)
from thorganby_cli.views.rules_export import exported

_GAME = Option("--game", metavar="NAME", help=f"The game: {' or '.join(GAMES)}.")
_Edition = Annotated[
    str | None, Option("--edition", metavar="NAME", help="Its edition, if not the game's first.")
]
_SOURCE = "A rules file, a record, an edition such as 0.1-a, or - for standard input."

rules = typer.Typer(
    rich_markup_mode=None,
    help="""Export, check, show and tell apart sets of rules.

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
    files: Annotated[list[str], Argument(metavar="FILE...", help="Rules files, or - for standard input.")],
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
        verdict, status = _verdict_on(bad), RECORD_ERROR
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
            found = _built_in(game, edition)
        elif source is not None and game is None and edition is None:
            found = _source(source, line)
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
        before, after = _source(first), _source(second)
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


@contextmanager
def faults_as_json(as_json: bool) -> Iterator[None]:
    """With --json, a rules file that stops a command is reported as `rules check` would."""
    try:
        yield
    except BadRulesFile as bad:
        if not as_json:
            raise
        output.show_json(_verdict_on(bad))
        raise typer.Exit(CANNOT_RUN) from None


def _verdict_on(bad: BadRulesFile) -> RulesVerdict:
    return RulesVerdict(file=bad.file, game=bad.game, ok=False, diagnostics=bad.diagnostics)


class _Source(Struct):
    """Rules, and where they are from. A record with an error gives those in force before that line."""

    name: str
    rule_set: RuleSet
    data: bytes = b""
    errors: list[Diagnostic] = []

    def errors_text(self) -> list[str]:
        return diagnostics_text(self.name, self.data, self.errors, output.width())


def _source(name: str, line: int | None = None) -> _Source:
    if name != STANDARD_INPUT and not os.path.lexists(name):
        return _built_in(*_edition_called(name))
    data = read_file(name)
    if not _is_record(name, data):
        return _Source(name, parse_rules(data, name))
    replay = Replay(data, name, until=line)
    errors = replay.errors
    if not (referee := replay.referee):
        raise BadRulesFile(name, data, replay.game.id if replay.game else None, errors)
    game, in_force = referee.game, referee.state.rules
    changes = changes_between(edition(game, referee.edition), in_force)
    return _Source(
        name, RuleSet(game=game, edition=referee.edition, rules=in_force, changes=changes), data, errors
    )


def _built_in(game_name: str, edition_name: str | None) -> _Source:
    game, name = chosen_edition(game_name, edition_name)
    return _Source(name, RuleSet(game=game, edition=name, rules=edition(game, name), changes={}))


def _edition_called(name: str) -> tuple[str, str | None]:
    """The game and the edition. A game's own name stands for its first."""
    for id_ in GAMES:
        if id_ in GAMES.matches(name):
            return id_, None
        if edition_names(game_named(id_)).matches(name):
            return id_, name
    editions = [each for id_ in GAMES for each in game_named(id_).editions]
    raise CannotRun(f"there is no file {name}, and it is not an edition ({listed(editions, 'or')})")


def _is_record(name: str, data: bytes) -> bool:
    if name.lower().endswith((SUFFIX, ".toml")):
        return name.lower().endswith(SUFFIX)
    texts = (raw.decode("utf-8", "replace") for _, raw in numbered_lines(data))
    return "{" in next(filter(is_data, texts), "").partition("=")[0]
