"""From a physical line to a typed line, and back."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial, reduce
from itertools import islice
from operator import or_
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict

from thorganby_cli.engine.coercion import (
    BadValue,
    Coercer,
    MissingKey,
    refuse,
    shown,
    type_info,
    whole_number,
)
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import (
    FORMAT,
    ChangeRules,
    Exclude,
    Header,
    Leave,
    Line,
    Note,
    PositionLine,
    Stop,
    type_of,
)
from thorganby_cli.engine.names import Names, fold, suggest
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.source import LONGEST_LINE, as_utf8, data_lines, decoded
from thorganby_cli.record.syntax import DEEPEST, is_data, read_object

L = TypeVar("L", bound=Line)

_GAME_FIELD = re.compile(rb'"game": ?"([a-z-]+)"')
encode = msgspec.json.Encoder(decimal_format="number").encode
_BACKSLASH = ord("\\")
_HEADER_START = '{"type":"game"'


def as_json(line: Line | dict[str, Any]) -> str:
    return encode(line).decode()


def line_types(game: AnyGame) -> dict[str, type[Line]]:
    """Every type of line that may follow the game's header."""
    kinds: tuple[type[Line], ...] = (
        *(move.line_type for move in game.moves),
        Note,
        game.expect_type,
        game.adjust_type,
        game.unseen_type,
        Leave,
        *filter(None, [game.position_type]),
        ChangeRules,
        Stop,
        Exclude,
    )
    return {type_of(kind): kind for kind in kinds}


def typed_line(fields: dict[str, Any], kind: type[L]) -> L:
    """The line that an object stands for. The first field that is wrong raises `BadValue`."""
    fields = {name: value for name, value in fields.items() if name != "type"}
    coerced = Coercer(refuse).coerce(fields, type_info(kind), ())
    try:
        return msgspec.convert(coerced, kind)
    except msgspec.ValidationError as error:
        raise Refusal("bad-line", f"this {type_of(kind)} line is wrong: {error}") from None


def field_refusal(code: str, what: str, fault: BadValue) -> Refusal:
    """The fault as one in a field of a line. A repeated key or a huge number keeps its own code."""
    if fault.code != "bad-rules":
        return fault
    return Refusal(code, f"in {what}, {fault}", help=fault.help, field=".".join(fault.key))


def _read_quickly(decode: Callable[[bytes], L], raw: bytes) -> L | None:
    if len(raw) > LONGEST_LINE:  # parsing a huge line would use too much memory
        return None
    try:
        line = decode(raw)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    has_free_form = line.meta is not None or b'"refused"' in raw
    if has_free_form and raw.count(b"{") + raw.count(b"[") > DEEPEST:
        return None
    # msgspec accepts a repeated key silently. Encoding the line again then gives one colon fewer,
    # unless an escape hides a colon.
    again = encode(line)
    if raw.startswith(again) or (_BACKSLASH not in raw and again.count(b":") == raw.count(b":")):
        return line
    return None


class Reader:
    """Reads the lines that follow one game's header.

    The quick reader is msgspec, and takes only a line that is certainly right. Every other line goes to the
    careful reader, which forgives what it can and explains the rest.
    """

    def __init__(self, game: AnyGame) -> None:
        self._types = line_types(game)
        # These lines can hold rules: free-form values, whose limits only the careful reader checks.
        usual = [kind for kind in self._types.values() if not issubclass(kind, ChangeRules | PositionLine)]
        self._decoder: msgspec.json.Decoder[Line] = msgspec.json.Decoder(reduce(or_, usual))

    def read(self, raw: bytes) -> Line | None:
        """Return the typed line, or None if it is blank, a comment or struck out."""
        if line := _read_quickly(self._decoder.decode, raw):
            return line
        fields = read_object(decoded(raw))
        return None if fields is None else self.from_fields(fields)

    def from_fields(self, fields: dict[str, Any]) -> Line:
        tag = fields.get("type")
        if tag is None:
            raise Refusal("bad-line", 'the line has no "type"', help=suggest("", self._types), field="type")
        name = fold(tag) if isinstance(tag, str) else ""
        if name == "game":
            raise Refusal(
                "bad-header", "this is a second header", help=["keep each game in a file of its own"]
            )
        if name not in self._types:
            message = f"this game has no line of type {shown(tag)}"
            raise Refusal("bad-line", message, help=suggest(name, self._types), field="type")
        try:
            return typed_line(fields, self._types[name])
        except BadValue as fault:
            raise field_refusal("bad-line", f"this {name} line", fault) from None


reader_for = cache(Reader)


class BadPlayerName(Refusal):
    """A `name` that a player cannot have."""

    def __init__(self, code: str, message: str, /, *, name: str, **more: Any) -> None:
        super().__init__(code, message, name=name, **more)
        self.name = name


def read_header(raw: bytes) -> tuple[AnyGame, Header] | None:
    """Return the game and its header, or None if the line is blank, a comment or struck out."""
    if (named := _GAME_FIELD.search(raw)) and (id_ := named[1].decode()) in GAMES:
        game = game_named(id_)
        header = _read_quickly(partial(msgspec.json.decode, type=game.header_type), raw)
        # Only the careful reader matches the keys of a table against each other.
        tables = (
            {name for name, value in asdict(header).items() if isinstance(value, dict)} if header else set()
        )
        if (
            header
            and header.game == id_
            and 0 < header.format <= FORMAT
            and tables <= {"meta", *game.setup_fields}
        ):
            return game, header
    fields = read_object(decoded(raw))
    if fields is None:
        return None
    if fold(str(fields.get("type"))) != "game":
        raise Refusal("bad-header", 'the record does not start with a header, a line of type "game"')
    version = whole_number(fields.get("format"))
    if version is not None and version > FORMAT:
        message = f"the record is in format {version}, and this program reads up to format {FORMAT}"
        raise Refusal("bad-header", message, help=["install a newer thorganby"], format=version)
    if version is not None and version < 1:
        raise Refusal("bad-header", f"there is no format {version}", help=[f'write "format":{FORMAT}'])
    game = game_named(header_name(GAMES, fields.get("game")))
    try:
        return game, typed_line(fields, game.header_type)
    except BadValue as fault:
        bad_header = isinstance(fault, MissingKey) or any(name in game.setup_fields for name in fault.key[:1])
        raise field_refusal("bad-header" if bad_header else "bad-line", "the header", fault) from None


def header_name(names: Names, typed: object) -> str:
    """Return the id of the game or edition that a header names."""
    if isinstance(typed, str) and (found := names.matches(typed)):
        return found[0]
    message = (
        f"the header names no {names.kind}" if typed is None else f"there is no {names.kind} {shown(typed)}"
    )
    raise Refusal("bad-header", message, help=suggest(str(typed or ""), names))


def player_names(game: AnyGame, header: Header, rules: Any) -> list[str]:
    names = [name.strip() for name in header.players]
    counts = game.player_counts(rules)
    if len(names) not in counts:
        message = (
            f"the header names {plural(len(names), 'player')}, and these rules are for {listed(counts, 'or')}"
        )
        raise Refusal("bad-header", message, keys=[game.player_count_key], players=len(names), allowed=counts)
    for seat, name in enumerate(names):
        if fault := name_fault(game, name, names[:seat], "bad-header"):
            raise fault
    return names


def name_fault(game: AnyGame, name: str, others: Iterable[str], code: str) -> Refusal | None:
    """Why a player cannot have this name, if the other players are called `others`."""
    folded = fold(name)
    if not folded or ":" in folded or folded in game.reserved_names:
        help = ['a name is not empty, and holds no ":"']
        if game.reserved_names:
            help.append(f"in {game.title}, {listed(map(quoted, game.reserved_names))} name places")
        return BadPlayerName(code, f"a player cannot be called {quoted(name)}", help=help, name=name)
    for other in others:
        if fold(other) == folded:
            message = f"the players {quoted(other)} and {quoted(name)} have the same name"
            return BadPlayerName(code, message, help=["add an initial to one of them"], name=name)
    return None


def starts_as_a_record(data: bytes) -> bool:
    """Whether the file starts with a header as we write it, and goes on in JSON, not in shorthand."""
    texts = (raw.decode(errors="replace").strip() for _, raw in data_lines(data))
    header, *rest = [*islice(filter(is_data, texts), 2)] or [""]
    return bool(re.match(r'\{"type": ?"game", ?"format":', header)) and all(text[0] == "{" for text in rest)


def resembles_a_record(data: bytes) -> bool:
    """Whether a line near the start looks like a header or a move, even with broken quotes or commas."""
    text = as_utf8(data[:LONGEST_LINE]).decode(errors="ignore").lower()
    if _HEADER_START.startswith(re.sub(r"[\s\0]", "", text)):  # a crash may have cut the header short
        return True
    types = "|".join(name for game in GAMES for name in line_types(game_named(game)))
    patterns = (
        _field("type", "game"),
        _field("game", "|".join(game.replace("-", ".") for game in GAMES)),
        _field("type", types) + r"[^\w\n]{1,9}player",
    )
    # Only inside an object, or where a line starts with the field: prose and code may mention one.
    return any(re.search(rf"^[^\w\n{{]*+(?:\{{.*?)?{field}", text, re.MULTILINE) for field in patterns)


def _field(name: str, values: str) -> str:
    return rf"\b{name}[^\w\n]{{0,3}}:[^\w\n]{{0,4}}(?:{values})(?![\w-])"
