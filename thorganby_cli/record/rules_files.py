"""Rules files, and the rule set that a command's --game, --edition and --rules stand for."""

from itertools import islice
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.bad_values import BadValue
from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.coercion import shown
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.names import Names, chosen, fold, suggest
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.damage import with_cause
from thorganby_cli.record.reader import encode
from thorganby_cli.record.source import (
    LONGEST_LINE,
    decoded,
    numbered_lines,
    oversize,
    oversize_line,
    read_file,
)
from thorganby_cli.record.syntax import DEEPEST
from thorganby_cli.rulesets.differences import changes_between
from thorganby_cli.rulesets.editions import edition, edition_names
from thorganby_cli.rulesets.faults import FileCheck, KeyLines
from thorganby_cli.rulesets.merging import Changes, rules_for
from thorganby_cli.rulesets.toml_text import BadText, Lines, read_toml

_REST_OF_A_HEADER = 4 << 10  # bytes kept free for the players, the title and so on
_MOST_LINES = 100_000  # tomllib spends time on each, even if it is blank


class RuleSet(Struct, kw_only=True):
    """Checked rules. `changes` is what differs from the edition, in the form of a header's `rules`."""

    game: AnyGame
    edition: str
    rules: Any
    changes: Changes


class RulesFile(RuleSet, kw_only=True):
    file: str
    data: bytes
    named: Changes
    """Every key that the file sets, as typed, even to the edition's own value."""
    names_edition: bool
    key_lines: KeyLines


class BadRulesFile(CannotRun):
    """A rules file with faults. `game` is None if it does not name one."""

    def __init__(self, file: str, data: bytes, game: str | None, diagnostics: list[Diagnosis]) -> None:
        super().__init__(f"cannot take the rules from {file}: it has {plural(len(diagnostics), 'error')}")
        self.file = file
        self.data = data
        self.game = game
        self.diagnostics = diagnostics


def rule_set(
    game_name: str | None, edition_name: str | None = None, rules_path: str | None = None
) -> RuleSet:
    """The rules that a command's flags ask for. Without an edition, it is the game's first."""
    if rules_path is not None:
        return parse_rules(read_file(rules_path), rules_path, game_name, edition_name)
    if game_name is None:
        raise CannotRun(f"name a game with --game ({listed(GAMES, 'or')}), or a rules file with --rules")
    game, name = chosen_edition(game_name, edition_name)
    try:
        return RuleSet(game=game, edition=name, rules=rules_for(game, name), changes={})
    except Refusal:
        raise CannotRun(f"edition {name} is only a base for a rules file: add --rules FILE") from None


def chosen_edition(game_name: str, edition_name: str | None) -> tuple[AnyGame, str]:
    game = game_named(chosen(GAMES, game_name))
    return game, game.editions[0] if edition_name is None else chosen(edition_names(game), edition_name)


def read_rules_file(path: str) -> RulesFile:
    return parse_rules(read_file(path), path)


def parse_rules(
    data: bytes, file: str, game_name: str | None = None, edition_name: str | None = None
) -> RulesFile:
    """`game_name` and `edition_name` apply if the file names none, and must agree with it otherwise."""
    game = None
    try:
        named, lines = _read(data)
        game_id = _pop_name(named, lines, "game", GAMES, game_name, file)
        if game_id is None:
            help = [f'start the file with game = "{id_}"' for id_ in GAMES]
            raise BadText(1, BadValue(("game",), "is missing", [listed(help, "or")]).refusal())
        game = game_named(game_id)
        name = _pop_name(named, lines, "edition", edition_names(game), edition_name, file)
    except BadText as bad:
        raise BadRulesFile(file, data, game.id if game else None, [_error(bad.line, bad.refusal)]) from None
    base = edition(game, name or game.editions[0])
    checked = FileCheck(game, base, named, lines)
    if checked.faults:
        raise BadRulesFile(file, data, game.id, [_error(*fault) for fault in checked.faults])
    changes = changes_between(base, checked.rules)
    if len(encode(changes)) > LONGEST_LINE - _REST_OF_A_HEADER:
        message = f"the changes do not fit in a record's header, which holds {LONGEST_LINE >> 10} KiB"
        refusal = Refusal("too-large", message, help=["shorten the longest lists"], limit=LONGEST_LINE)
        raise BadRulesFile(file, data, game.id, [_error(1, refusal)])
    return RulesFile(
        game=game,
        edition=name or game.editions[0],
        rules=checked.rules,
        changes=changes,
        file=file,
        data=data,
        named=named,
        names_edition=name is not None,
        key_lines=checked.key_lines,
    )


def warnings_on(file: RulesFile) -> list[Diagnosis]:
    """What cannot work in play. A warning about a key that the file does not set is on line 0."""
    warnings = [
        Diagnosis(
            "warning",
            file.key_lines.line_of(advice.key),
            Refusal(
                "cannot-work",
                f"{advice.message} ({'.'.join(advice.key)})",
                help=[advice.help] if advice.help else [],
                key=".".join(advice.key),
            ),
        )
        for advice in file.game.advice(file.rules)
    ]
    return sorted(warnings, key=lambda warning: warning.line)


def _read(data: bytes) -> tuple[Changes, Lines]:
    if past_limit := oversize_line(data):
        raise BadText(past_limit, oversize())
    try:
        return read_toml(_text(data), DEEPEST)
    except BadText as bad:
        lines = islice(numbered_lines(data), bad.line)
        suspects = [raw for number, raw in lines if number in (1, bad.line)]
        raise BadText(bad.line, with_cause(bad.refusal, *suspects)) from None


def _text(data: bytes) -> str:
    lines = []
    for number, raw in numbered_lines(data):
        if number > _MOST_LINES:
            message, help = (
                f"the file has more than {_MOST_LINES:,} lines",
                ["check that this is a rules file"],
            )
            raise BadText(number, Refusal("too-large", message, help=help, limit=_MOST_LINES))
        try:
            lines.append(decoded(raw))
        except Refusal as refusal:
            raise BadText(number, refusal) from None
    return "\n".join(lines)


def _pop_name(
    named: Changes, lines: Lines, key: str, names: Names, flag: str | None, file: str
) -> str | None:
    """Remove `game` or `edition` from the file's keys, and return the id that it or the flag names."""
    asked = None if flag is None else chosen(names, flag)
    spellings = [typed for typed in named if fold(typed) == key]
    if not spellings:
        return asked
    line, value = lines.get((spellings[-1],), 1), named.pop(spellings[0])
    if len(spellings) > 1:
        raise BadText(line, BadValue((key,), "is given twice", ["keep the one that is right"]).refusal())
    if value is None:
        return asked
    if not isinstance(value, str) or not names.matches(value):
        problem = f"is wrong: there is no {names.kind} {shown(value)}"
        raise BadText(line, BadValue((key,), problem, suggest(str(value), names)).refusal())
    if asked not in (None, names[value]):
        raise CannotRun(f"--{key} says {asked}, but {file} is for {names[value]}; leave out --{key}")
    return names[value]


def _error(line: int, refusal: Refusal) -> Diagnosis:
    found = Diagnosis("error", line, refusal)
    return (
        found if found.remedies or found.code == "bad-rules" else found.with_remedies(CODES[found.code].mend)
    )
