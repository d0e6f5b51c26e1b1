"""Rules files, and the rule set that a command's --game, --edition, --rules and --set stand for."""

import os
from collections.abc import Sequence
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.coercion import BadValue, shown
from thorganby_cli.engine.diagnostics import BadText, CannotRun, Diagnosis, Key, Refusal
from thorganby_cli.engine.names import Names, chosen, fold, suggest
from thorganby_cli.engine.ruleset import Advice
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import encode
from thorganby_cli.record.saved_files import as_text
from thorganby_cli.record.source import LONGEST_LINE, as_utf8, numbered_lines, read_file, with_cause
from thorganby_cli.record.syntax import DEEPEST
from thorganby_cli.rules_files.locating import (
    MOST_FAULTS,
    FileCheck,
    KeyLines,
    LineNumbers,
    RowPlace,
    read_toml,
)
from thorganby_cli.rules_files.spreadsheets import (
    WHOLE_SHEETS,
    ComponentSpreadsheet,
    component_tables,
    names_in,
)
from thorganby_cli.rulesets.assignments import Assignment, assigned, explained
from thorganby_cli.rulesets.authorship import credited
from thorganby_cli.rulesets.declarations import declaration_of
from thorganby_cli.rulesets.values import Changes, as_data, changes_between, edition, edition_names, rules_for

_MOST_LINES = 100_000  # tomli spends time on each, even if it is blank
_MOST_FILES = 100
_LARGEST_CHAIN = 2 << 20
_REST_OF_A_HEADER = 4 << 10  # bytes kept free for the players, the title and so on


class BadRulesFile(CannotRun):
    """A rules file with faults. `game` is None if it does not name one.

    A fault in another file has that as its `file`, and `others` has that file's bytes.
    """

    def __init__(
        self,
        file: str,
        data: bytes,
        game: str | None,
        diagnostics: list[Diagnosis],
        others: dict[str, bytes] | None = None,
    ) -> None:
        super().__init__(f"cannot take the rules from {file}: it has {plural(len(diagnostics), 'error')}")
        self.file = file
        self.data = data
        self.game = game
        self.diagnostics = diagnostics
        self.others = others or {}


class Link(Struct):
    """One file of a chain, with its keys as they were typed."""

    file: str
    named: Changes = {}
    lines: LineNumbers = {}

    def value_of(self, key: str, default: Any = None) -> Any:
        """The value of a top-level key, however the file spells it."""
        return self.named.get(self._spelling(key), default)

    def set_key(self, key: str, value: Any, line: int) -> None:
        """Set a top-level key. If the file lacks it, it counts as written on `line`."""
        self.named[self._spelling(key)] = value
        self.lines.setdefault((self._spelling(key),), line)

    def _spelling(self, key: str) -> str:
        return next((typed for typed in self.named if fold(typed) == fold(key)), key)


class Chain:
    """A rules file, then the one that it extends, and so on."""

    def __init__(self, data: bytes, file: str) -> None:
        self.file, self.data = file, data
        self.links: list[Link] = []
        self.others: dict[str, bytes] = {}
        """Each other file that has been read, spreadsheets included."""
        self.game: AnyGame | None = None
        self._size = 0

    def read(self, game_name: str | None, edition_name: str | None) -> tuple[AnyGame, str | None]:
        """Read the files. Return the game and the edition that they or the flags name."""
        self.data = self._as_text(self.file, self.data)
        link: Link | None = self._parsed(self.file, self.data)
        while link:
            self.links.append(link)
            link = self._extended(link)
        game_id = self._agreed("game", GAMES, game_name)
        if game_id is None:
            help = listed((f'start the file with game = "{id_}"' for id_ in GAMES), "or")
            raise self.bad_key(self.links[-1], 1, "game", "is missing", help)
        self.game = game_named(game_id)
        return self.game, self._agreed("edition", edition_names(self.game), edition_name)

    def read_named(self, link: Link, key: str, typed: str, line: int) -> tuple[str, bytes]:
        """Read the file that `link` names under `key`. Return its path and its bytes."""
        path = os.path.join(os.path.dirname(link.file), typed.replace("\\", "/"))
        if not os.path.isfile(path):  # this also refuses a pipe or a device, which might never end
            help = f"a path starts from the folder of {link.file}"
            if key == "extends" and any(edition_names(game_named(id_)).matches(typed) for id_ in GAMES):
                help = f"to build on an edition, write edition = {quoted(typed)}"
            elif os.path.isfile(path + (ending := ".toml" if key == "extends" else ".csv")):
                help = f"did you mean {quoted(typed + ending)}?"
            elif not typed.isprintable():  # TOML has read the start of "old\new.toml" as a line break
                help = "in a path, write / and not a backslash"
            raise self.bad_key(link, line, key, f"is wrong: there is no file {quoted(path)}", help)
        try:
            self.others[path] = read_file(os.path.abspath(path) if path == "-" else path)
        except CannotRun as error:
            raise self.bad_key(link, line, key, f"is wrong: {error}") from None
        self._size += len(self.others[path])
        return path, self.others[path]

    def require_room(self, link: Link, line: int, inherited: int = 0) -> None:
        """Refuse a chain that would take too long to check. Each file counts, and the changes it inherits."""
        self._size += inherited
        if self._size > _LARGEST_CHAIN:
            raise self._too_long(
                link, line, f"adds up to more than {_LARGEST_CHAIN >> 20} MiB", _LARGEST_CHAIN
            )

    def pop(self, link: Link, key: str) -> tuple[Any, int]:
        """Remove a key that is about the file and not a rule. Return its value or None, and its line."""
        spellings = [typed for typed in link.named if fold(typed) == key]
        if not spellings:
            return None, 0
        line = link.lines.get((spellings[-1],), 1)
        if len(spellings) > 1:
            raise self.bad_key(link, line, key, "is given twice", "keep the one that is right")
        return link.named.pop(spellings[0]), line

    def pop_text(self, link: Link, key: str, what: str) -> tuple[str | None, int]:
        value, line = self.pop(link, key)
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise self.bad_key(link, line, key, f"must be {what} in double quotes, not {shown(value)}")
        return value and value.strip(), line

    def bad_key(self, link: Link, line: int, key: str, problem: str, *help: str) -> BadRulesFile:
        return self.bad_file(link.file, [(line, BadValue((key,), problem, help))])

    def bad_file(self, file: str, faults: list[tuple[int, Refusal]]) -> BadRulesFile:
        """The error to raise for these faults, each with its line, in one file of the chain."""
        if file != self.file:
            for _, refusal in faults:
                refusal.place_in(file)
        errors = [_error(*fault) for fault in faults]
        return BadRulesFile(self.file, self.data, self.game.id if self.game else None, errors, self.others)

    def _extended(self, link: Link) -> Link | None:
        typed, line = self.pop_text(link, "extends", "the name of one rules file")
        if typed is None:
            return None
        path, data = self.read_named(link, "extends", typed, line)
        files = [each.file for each in self.links]
        for index, file in enumerate(files):
            if os.path.isfile(file) and os.path.samefile(file, path):
                loop = files[index:]
                if len(loop) > 6:
                    loop[3:-2] = ["..."]
                problem = f"makes a loop: {' -> '.join([*loop, file])}"
                raise self.bad_key(link, line, "extends", problem, "take `extends` out of the oldest file")
        if len(files) == _MOST_FILES:
            raise self._too_long(link, line, f"has more than {_MOST_FILES} files", _MOST_FILES)
        self.require_room(link, line)
        self.others[path] = self._as_text(path, data)
        return self._parsed(path, self.others[path])

    def _agreed(self, key: str, names: Names, flag: str | None) -> str | None:
        """Remove `game` or `edition` from each file's keys, and return the id that they or the flag name."""
        asked = None if flag is None else chosen(names, flag)
        found, where = None, ""
        for link in reversed(self.links):
            value, line = self.pop(link, key)
            if value is None:
                continue
            if not isinstance(value, str) or not names.matches(value):
                problem = f"is wrong: there is no {names.kind} {shown(value)}"
                raise self.bad_key(link, line, key, problem, *suggest(str(value), names))
            if found not in (None, names[value]):
                problem = f"is {names[value]}, but the file builds on {where}, which is for {found}"
                raise self.bad_key(link, line, key, problem, "take this line out")
            found, where = names[value], link.file
        if asked and found and asked != found:
            raise CannotRun(f"--{key} says {asked}, but {self.file} is for {found}; leave out --{key}")
        return found or asked

    def _too_long(self, link: Link, line: int, problem: str, limit: int) -> BadRulesFile:
        help = ["start from one file: `thorganby rules export FILE` joins a file with those that it extends"]
        refusal = Refusal("too-large", f"the chain of files {problem}", help=help, limit=limit)
        return self.bad_file(link.file, [(line, refusal)])

    def _as_text(self, file: str, data: bytes) -> bytes:
        try:
            return as_text(data)
        except BadText as bad:
            raise self.bad_file(file, [(bad.line, bad.refusal)]) from None

    def _parsed(self, file: str, data: bytes) -> Link:
        try:
            return Link(file, *read_toml(_text(data), DEEPEST))
        except BadText as bad:
            lines = islice(numbered_lines(data), bad.line)
            suspects = [raw for number, raw in lines if number in (1, bad.line)]
            raise self.bad_file(file, [(bad.line, with_cause(bad.refusal, *suspects))]) from None


def _text(data: bytes) -> str:
    text = as_utf8(data).decode().removesuffix("\n")
    if text.count("\n") >= _MOST_LINES:
        message, help = f"the file has more than {_MOST_LINES:,} lines", "check that this is a rules file"
        raise BadText(_MOST_LINES + 1, Refusal("too-large", message, help=[help], limit=_MOST_LINES))
    return text


def _error(line: int, refusal: Refusal) -> Diagnosis:
    found = Diagnosis("error", line, refusal)
    return (
        found if found.remedies or found.code == "bad-rules" else found.with_remedies(CODES[found.code].mend)
    )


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
    root = declaration_of(game.rules_type)
    for table in component_tables(game):
        for typed, value in [*link.named.items()]:
            if fold(typed) == table and isinstance(value, str):
                line, declared = link.lines.get((typed,), 1), root.fields[table]
                path, data = chain.read_named(link, table, value, line)
                names_of = names_in(base, link.named)
                spreadsheet = ComponentSpreadsheet(path, typed, declared, getattr(base, table), names_of)
                is_read = spreadsheet.read(data)
                chain.others[path] = spreadsheet.text
                if not is_read:
                    raise chain.bad_file(link.file, spreadsheet.faults)
                has_columns, lists = spreadsheet.require_columns(), spreadsheet.complete_names(root)
                if lists is None or not has_columns:
                    raise chain.bad_file(link.file, sorted(spreadsheet.faults, key=lambda fault: fault[0]))
                for key, names in lists.items():
                    if not link.value_of(key):
                        link.set_key(key, names, line)
                if are_whole:
                    spreadsheet.replace_all_of_base()
                if key := declared.about.dealt_in:
                    eras = link.value_of(key, as_data(getattr(base, key)))
                    if dealt := spreadsheet.dealt_into(eras, is_whole=bool(are_whole)):
                        link.set_key(key, dealt, line)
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


def _advice_on(game: AnyGame, rules: Any) -> list[Advice]:
    """The game's advice, except any that stops being true when a custom rule sets other values."""
    from thorganby_cli.custom.survey import rules_under_sets

    found = list(game.advice(rules))
    for other in rules_under_sets(game, rules):
        if not found:
            break
        still_true = set(game.advice(other))
        found = [advice for advice in found if advice in still_true]
    return found


def warnings_on(file: RulesFile) -> list[Diagnosis]:
    """The warnings of `rules check`. A warning about a key that no file sets is on line 0."""
    warnings = []
    for advice in _advice_on(file.game, file.rules):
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
