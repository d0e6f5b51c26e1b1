"""The rules that an argument names: a rules file, a record or an edition."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer
from msgspec import Struct

from thorganby_cli.cli import output
from thorganby_cli.cli.runner import SUFFIX
from thorganby_cli.cli.statuses import CANNOT_RUN
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis
from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.source import STANDARD_INPUT, data_lines, is_missing, read_file
from thorganby_cli.record.syntax import is_data
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rules_files.loading import BadRulesFile, RuleSet, chosen_edition, parse_rules
from thorganby_cli.rules_files.text import RulesVerdict
from thorganby_cli.rulesets.values import changes_between, edition, edition_names
from thorganby_cli.views.diagnostics import diagnostics_text


@contextmanager
def faults_as_json(as_json: bool) -> Iterator[None]:
    """With --json, a rules file that stops a command is reported as `rules check` would."""
    try:
        yield
    except BadRulesFile as bad:
        if not as_json:
            raise
        output.show_json(verdict_on(bad))
        raise typer.Exit(CANNOT_RUN) from None


def verdict_on(bad: BadRulesFile) -> RulesVerdict:
    return RulesVerdict(file=bad.file, game=bad.game, ok=False, diagnostics=bad.diagnostics)


class RulesSource(Struct):
    """Rules, and where they are from. A record with an error gives those in force before that line."""

    name: str
    rule_set: RuleSet
    data: bytes = b""
    errors: list[Diagnosis] = []

    def errors_text(self) -> list[str]:
        return diagnostics_text(self.name, self.data, self.errors, output.width())


def named_source(name: str, line: int | None = None) -> RulesSource:
    if name != STANDARD_INPUT and is_missing(name):
        return built_in(*_edition_called(name))
    data = read_file(name)
    if not _is_record(name, data):
        return RulesSource(name, parse_rules(data, name))
    replay = Replay(data, name, until=line)
    errors = replay.errors
    if not (referee := replay.referee):
        raise BadRulesFile(name, data, replay.game.id if replay.game else None, errors)
    game, in_force = referee.game, referee.declared_rules()
    changes = changes_between(edition(game, referee.edition), in_force)
    return RulesSource(
        name, RuleSet(game=game, edition=referee.edition, rules=in_force, changes=changes), data, errors
    )


def built_in(game_name: str, edition_name: str | None) -> RulesSource:
    game, name = chosen_edition(game_name, edition_name)
    return RulesSource(name, RuleSet(game=game, edition=name, rules=edition(game, name), changes={}))


def _edition_called(name: str) -> tuple[str, str | None]:
    """The game and the edition. The name of a game means its default edition."""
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
    texts = (raw.decode("utf-8", "replace") for _, raw in data_lines(data))
    return "{" in next(filter(is_data, texts), "").partition("=")[0]
