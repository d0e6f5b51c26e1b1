"""From a physical line to a typed line, and back."""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from operator import or_
from typing import Any, TypeVar

import msgspec

from thorganby_cli.engine.bad_values import BadValue
from thorganby_cli.engine.coercion import coerce_line, shown
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import ChangeRules, Exclude, Leave, Line, Note, PositionLine, Stop, type_of
from thorganby_cli.engine.names import fold, suggest
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.source import LONGEST_LINE, decoded
from thorganby_cli.record.syntax import DEEPEST, read_object

L = TypeVar("L", bound=Line)

_ENCODER = msgspec.json.Encoder(decimal_format="number")
encode = _ENCODER.encode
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


def read_clean(decode: Callable[[bytes], L], raw: bytes) -> L | None:
    """Return the line if msgspec can read it and it certainly has no repeated key, or else None.

    It accepts a repeated key silently. Encoding the line again then gives one colon fewer, unless an escape
    hides a colon.
    """
    if len(raw) > LONGEST_LINE:  # parsing a huge line would use too much memory
        return None
    try:
        line = decode(raw)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    if (line.meta is not None or b'"refused"' in raw) and _may_be_deep(raw):
        return None
    again = encode(line)
    if raw.startswith(again) or (_BACKSLASH not in raw and again.count(b":") == raw.count(b":")):
        return line
    return None


def _may_be_deep(raw: bytes) -> bool:
    return raw.count(b"{") + raw.count(b"[") > DEEPEST


def typed_line(fields: dict[str, Any], kind: type[L]) -> L:
    """The line that an object stands for. A field of the wrong type raises `BadValue`."""
    coerced = coerce_line({name: value for name, value in fields.items() if name != "type"}, kind)
    try:
        return msgspec.convert(coerced, kind)
    except msgspec.ValidationError as error:
        raise Refusal("bad-line", f"this {type_of(kind)} line is wrong: {error}") from None


def field_refusal(code: str, what: str, fault: BadValue) -> Refusal:
    return Refusal(code, f"in {what}, {fault}", help=fault.help, field=".".join(fault.key))


class Reader:
    """Reads the lines that follow one game's header."""

    def __init__(self, game: AnyGame) -> None:
        self._types = line_types(game)
        # These lines can hold rules: free-form values, whose limits only the slow path in `read` checks.
        usual = [kind for kind in self._types.values() if not issubclass(kind, ChangeRules | PositionLine)]
        self._decoder: msgspec.json.Decoder[Line] = msgspec.json.Decoder(reduce(or_, usual))

    def read_all(self, data: bytes, first: int) -> tuple[Iterable[tuple[int, Line]], bool]:
        """In one step, the numbered lines from `first` on that are exactly as this program writes them.

        The flag says whether they are the whole rest of the record.
        """
        body = b"".join(data.split(b"\n", first - 1)[first - 1 :]) if len(data) <= LONGEST_LINE else b""
        try:
            lines = self._decoder.decode_lines(body)
        except (ValueError, RecursionError, msgspec.DecodeError):
            return (), False
        free_form = b'"meta"' in body or b'"refused"' in body
        if not lines or b"\r" in data or (free_form and any(map(_may_be_deep, body.split(b"\n")))):
            return (), False
        again = _ENCODER.encode_lines(lines)
        if again == body:
            return enumerate(lines, first), True
        numbered = ((number, raw) for number, raw in enumerate(body.split(b"\n"), first) if raw)
        compared = zip(numbered, lines, again.split(b"\n"), strict=False)
        return [(number, line) for (number, raw), line, written in compared if raw == written], False

    def read(self, raw: bytes) -> Line | None:
        """Return the typed line, or None if it is blank, a comment or struck out.

        msgspec reads a clean line quickly. Any other goes to the slow path, which tolerates and explains.
        """
        if line := read_clean(self._decoder.decode, raw):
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
