"""Parsing a rules file and the files that it extends. Nothing is merged here."""

import os
from itertools import islice
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.bad_values import BadValue
from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.coercion import shown
from thorganby_cli.engine.diagnostics import BadText, CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.names import Names, chosen, fold, suggest
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.damage import with_cause
from thorganby_cli.record.encoding import as_utf8
from thorganby_cli.record.saved_files import as_text
from thorganby_cli.record.source import numbered_lines, read_file
from thorganby_cli.record.syntax import DEEPEST
from thorganby_cli.rulesets.editions import edition_names
from thorganby_cli.rulesets.merging import Changes
from thorganby_cli.rulesets.toml_text import LineNumbers, read_toml

_MOST_LINES = 100_000  # tomli spends time on each, even if it is blank
_MOST_FILES = 100
_LARGEST_CHAIN = 2 << 20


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
