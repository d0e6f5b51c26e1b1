"""Rules files, and the rule set that a command's --game, --edition, --rules and --set stand for."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Key, Refusal
from thorganby_cli.engine.names import chosen, fold
from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.component_sheets import (
    WHOLE_SHEETS,
    ComponentSpreadsheet,
    component_tables,
    names_in,
)
from thorganby_cli.record.reader import encode
from thorganby_cli.record.rules_chain import BadRulesFile as BadRulesFile
from thorganby_cli.record.rules_chain import Chain, Link
from thorganby_cli.record.source import LONGEST_LINE, read_file
from thorganby_cli.rulesets.assignments import Assignment, assigned, explained
from thorganby_cli.rulesets.authorship import credited
from thorganby_cli.rulesets.differences import changes_between
from thorganby_cli.rulesets.editions import edition, edition_names
from thorganby_cli.rulesets.faults import MOST_FAULTS, FileCheck
from thorganby_cli.rulesets.merging import Changes, rules_for
from thorganby_cli.rulesets.places import KeyLines, RowPlace

_REST_OF_A_HEADER = 4 << 10  # bytes kept free for the players, the title and so on


class RuleSet(Struct, kw_only=True):
    """Checked rules. `changes` is what differs from the edition, in the form of a header's `rules`."""

    game: AnyGame
    edition: str
    rules: Any
    changes: Changes
    named: list[Key] = []
    """The keys that a file or --set gave, including those set to the edition's own value."""


class Layer(Struct):
    """What one file of a chain sets, including keys that it sets to the value that they had."""

    file: str
    named: Changes
    """The changes as they were typed."""
    keys: list[Key]
    key_lines: KeyLines

    def touches(self, key: Key) -> bool:
        """Whether the file sets the key, a part of it, or another key of the same component."""
        return any(own[: len(key)][:2] == key[: len(own)][:2] for own in self.keys)


class RulesFile(RuleSet, kw_only=True):
    """A rule set that was read from a rules file."""

    file: str
    data: bytes
    others: dict[str, bytes]
    """The files that it extends, and the spreadsheets."""
    layers: list[Layer]
    """One for each file of the chain, from the base to this file."""
    names_edition: bool


def rule_set(
    game_name: str | None,
    edition_name: str | None = None,
    rules_path: str | None = None,
    assignments: Sequence[Assignment] = (),
) -> RuleSet:
    """The rules that a command's flags ask for. The edition is the game's default if none is named."""
    if rules_path is not None:
        found: RuleSet = parse_rules(read_file(rules_path), rules_path, game_name, edition_name)
    elif game_name is None:
        raise CannotRun(f"name a game with --game ({listed(GAMES, 'or')}), or a rules file with --rules")
    else:
        game, name = chosen_edition(game_name, edition_name)
        try:
            found = RuleSet(game=game, edition=name, rules=rules_for(game, name), changes={})
        except Refusal:
            raise CannotRun(f"edition {name} is only a base for a rules file: add --rules FILE") from None
    return with_assignments(found, assignments)


def with_assignments(before: RuleSet, assignments: Sequence[Assignment]) -> RuleSet:
    if not assignments:
        return before
    try:
        rules, keys = assigned(before.game, before.rules, assignments)
        changes = _header_changes(before.game, before.edition, rules)
        return replace(before, rules=rules, changes=changes, named=before.named + keys)
    except Refusal as refusal:
        raise explained(assignments, refusal) from None


def chosen_edition(game_name: str, edition_name: str | None) -> tuple[AnyGame, str]:
    game = game_named(chosen(GAMES, game_name))
    return game, game.default_edition if edition_name is None else chosen(edition_names(game), edition_name)


def read_rules_file(path: str) -> RulesFile:
    return parse_rules(read_file(path), path)


def parse_rules(
    data: bytes, file: str, game_name: str | None = None, edition_name: str | None = None
) -> RulesFile:
    """Read and check a rules file. `game_name` and `edition_name` must agree with any that it names."""
    chain = Chain(data, file)
    layers: list[Layer] = []
    game, named_edition = chain.read(game_name, edition_name)
    name = named_edition or game.editions[0]
    rules, changes = edition(game, name), Changes()
    for link in reversed(chain.links):
        if layers:
            chain.require_room(link, 1, len(encode(changes)))
        try:
            rules, layer = _merged(chain, link, game, rules)
            changes = _header_changes(game, name, rules)
        except Refusal as refusal:
            raise chain.bad_file(link.file, [(1, refusal)]) from None
        layers.append(layer)
    return RulesFile(
        game=game,
        edition=name,
        rules=rules,
        changes=changes,
        named=[key for layer in layers for key in layer.keys],
        file=file,
        data=chain.data,
        others=chain.others,
        layers=layers,
        names_edition=named_edition is not None,
    )


def _merged(chain: Chain, link: Link, game: AnyGame, base: Any) -> tuple[Any, Layer]:
    """The base with one file's changes. Each file of a chain must give valid rules."""
    author, _ = chain.pop_text(link, "author", "a name")
    rows, faults = _read_spreadsheets(chain, link, game, base)
    checked = FileCheck(game, base, link.named, link.lines, rows)
    if faults := faults + checked.faults:
        faults.sort(key=lambda fault: (fault[1].file, fault[0]))
        raise chain.bad_file(link.file, faults[:MOST_FAULTS])
    rules = credited(checked.rules(), author, checked.keys) if author else checked.rules()
    return rules, Layer(link.file, link.named, checked.keys, checked.key_lines)


def _read_spreadsheets(
    chain: Chain, link: Link, game: AnyGame, base: Any
) -> tuple[dict[Key, RowPlace], list[tuple[int, Refusal]]]:
    """Replace the name of each spreadsheet in the file with its entries. Return their rows and faults."""
    rows: dict[Key, RowPlace] = {}
    faults: list[tuple[int, Refusal]] = []
    are_whole, line = chain.pop(link, fold(WHOLE_SHEETS))
    if not isinstance(are_whole, bool | None):
        raise chain.bad_key(link, line, WHOLE_SHEETS, "must be true or false")
    for table, entry in component_tables(game).items():
        for typed, value in link.named.items():
            if fold(typed) == table and isinstance(value, str):
                path, data = chain.read_named(link, table, value, link.lines.get((typed,), 1))
                spreadsheet = ComponentSpreadsheet(path, typed, entry, names_in(base, link.named))
                is_read = spreadsheet.read(data)
                chain.others[path] = spreadsheet.text
                if not is_read:
                    raise chain.bad_file(link.file, spreadsheet.faults)
                if are_whole:
                    spreadsheet.replace_all_of(getattr(base, table))
                link.named[typed] = spreadsheet.entries
                link.lines |= spreadsheet.lines
                rows |= spreadsheet.rows
                faults += spreadsheet.faults
    return rows, faults


def _header_changes(game: AnyGame, edition_name: str, rules: Any) -> Changes:
    changes = changes_between(edition(game, edition_name), rules)
    if len(encode(changes)) > LONGEST_LINE - _REST_OF_A_HEADER:
        message = f"the changes do not fit in a record's header, which holds {LONGEST_LINE >> 10} KiB"
        raise Refusal("too-large", message, help=["shorten the longest lists"], limit=LONGEST_LINE)
    return changes


def warnings_on(file: RulesFile) -> list[Diagnosis]:
    """The warnings of `rules check`. A warning about a key that no file sets is on line 0."""
    warnings = []
    for advice in file.game.advice(file.rules):
        key, help = ".".join(advice.key), [advice.help] if advice.help else []
        refusal = Refusal("cannot-work", f"{advice.message} ({key})", help=help, key=key)
        line = 0
        if layers := [each for each in reversed(file.layers) if each.touches(advice.key)]:
            layer = max(layers, key=lambda each: len(each.key_lines.path_to(advice.key)))
            line = layer.key_lines.place(refusal, advice.key)
            if layer.file != file.file:
                refusal.place_in(layer.file)
        warnings.append(Diagnosis("warning", line, refusal))
    if not file.names_edition:
        message = f"the file names no edition, so it builds on {file.edition}"
        refusal = Refusal(
            "no-edition", message, help=[f'name it: add the line edition = "{file.edition}"'], key="edition"
        )
        warnings.append(Diagnosis("warning", 1, refusal))
    return sorted(warnings, key=lambda warning: (warning.refusal.file, warning.line))
