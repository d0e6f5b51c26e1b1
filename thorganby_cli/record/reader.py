"""From a physical line to a typed line, and back."""

from functools import cache, reduce
from operator import or_
from typing import Any, TypeVar

import msgspec

from thorganby_cli.engine.bad_values import BadValue, refuse
from thorganby_cli.engine.coercion import Coercer, shown, type_info
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import ChangeRules, Exclude, Leave, Line, Note, PositionLine, Stop, type_of
from thorganby_cli.engine.names import fold, suggest
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.source import LONGEST_LINE, decoded
from thorganby_cli.record.syntax import DEEPEST, read_object

L = TypeVar("L", bound=Line)

encode = msgspec.json.Encoder(decimal_format="number").encode
_BACKSLASH = ord("\\")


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
        if line := self._read_quickly(raw):
            return line
        fields = read_object(decoded(raw))
        return None if fields is None else self.from_fields(fields)

    def _read_quickly(self, raw: bytes) -> Line | None:
        if len(raw) > LONGEST_LINE:  # parsing a huge line would use too much memory
            return None
        try:
            line = self._decoder.decode(raw)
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
