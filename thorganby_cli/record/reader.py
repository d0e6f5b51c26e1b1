"""From a physical line to a typed line, and back."""

from functools import cache, reduce
from operator import or_
from typing import Any, TypeVar

import msgspec

from thorganby_cli.engine.coercion import coerce_line, shown
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.faults import Fault
from thorganby_cli.engine.lines import ChangeRules, Line, Note, Stop, type_of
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
        ChangeRules,
        Stop,
    )
    return {type_of(kind): kind for kind in kinds}


def _has_no_repeated_key(raw: bytes, value: object) -> bool:
    """Whether `raw`, from which msgspec read `value`, certainly has no repeated key.

    msgspec accepts one silently. Encoding the value again then gives one colon fewer, unless an escape
    hides a colon.
    """
    again = encode(value)
    return raw.startswith(again) or (_BACKSLASH not in raw and again.count(b":") == raw.count(b":"))


def _is_shallow(raw: bytes) -> bool:
    return raw.count(b"{") + raw.count(b"[") <= DEEPEST


def typed_line(fields: dict[str, Any], kind: type[L]) -> L:
    """The line that an object stands for. A field of the wrong type raises `Fault`."""
    coerced = coerce_line({name: value for name, value in fields.items() if name != "type"}, kind)
    try:
        return msgspec.convert(coerced, kind)
    except msgspec.ValidationError as error:
        raise Refusal("bad-line", f"this {type_of(kind)} line is wrong: {error}") from None


def field_refusal(code: str, what: str, fault: Fault) -> Refusal:
    return Refusal(code, f"in {what}, {fault}", help=fault.help, field=".".join(fault.key))


class Reader:
    """Reads the lines that follow one game's header."""

    def __init__(self, game: AnyGame) -> None:
        self._types = line_types(game)
        # A rules line holds free-form values, whose limits only the slow path in `read` checks.
        usual = [kind for kind in self._types.values() if kind is not ChangeRules]
        self._decode = msgspec.json.Decoder(reduce(or_, usual)).decode

    def read(self, raw: bytes) -> Line | None:
        """Return the typed line, or None if it is blank, a comment or struck out.

        msgspec reads a clean line quickly. Any other goes to the slow path, which tolerates and explains.
        """
        if len(raw) <= LONGEST_LINE:  # parsing a huge line would use too much memory
            try:
                line: Line = self._decode(raw)
            except (ValueError, RecursionError, msgspec.DecodeError):
                pass
            else:
                if (line.meta is None or _is_shallow(raw)) and _has_no_repeated_key(raw, line):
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
        except Fault as fault:
            raise field_refusal("bad-line", f"this {name} line", fault) from None


reader_for = cache(Reader)
