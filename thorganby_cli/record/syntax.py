"""Parsing a line as a JSON object, and explaining what is wrong when it is not one."""

import json
import math
import re
from decimal import Decimal, InvalidOperation
from typing import Any

from thorganby_cli.engine.coercion import too_large
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import LARGEST_NUMBER, MOST_DIGITS
from thorganby_cli.engine.names import CURLY_QUOTES, INVISIBLE, fold, refuse_repeats, repeated_key
from thorganby_cli.engine.words import quoted
from thorganby_cli.record.source import cut_off, with_cause

DEEPEST = 32
_NOT_REASONS = ("", "false", "no", "0", "null", "none")
_NOT_DATA = re.compile(rf"[\s{INVISIBLE}]*+(#|//|```|~~~|\Z)")
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_SPACE = rf"({_STRING})|[\s{INVISIBLE}]"
_STRING_OR_MARK = rf"{_STRING}|[\[\]{{}}#]|//"


class _Repeating(dict[str, Any]):
    """An object with a key given twice. It is refused later, unless its line is struck out."""

    repeated = ""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    whole = dict(pairs)
    if len(whole) == len(pairs):
        return whole
    marked, seen = _Repeating(whole), set()
    for key, _ in pairs:
        if key in seen:
            marked.repeated = key
        seen.add(key)
    return marked


def _integer(text: str) -> int | Decimal:
    return int(text) if len(text) < MOST_DIGITS else Decimal(text)


def _fraction(text: str) -> float | Decimal:
    try:
        return float(text) if math.isfinite(float(text)) else Decimal(text)
    except InvalidOperation:
        raise too_large("a number") from None


def _constant(text: str) -> None:
    raise Refusal("bad-json", f"{text} is not a JSON value", help=["write a whole number"])


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_fraction, parse_constant=_constant
)


def _with_plain_spaces(text: str) -> str:
    if text.isprintable() and text.isascii():
        return text
    return re.sub(_STRING_OR_SPACE, lambda match: match[1] or " ", text)


def is_data(text: str) -> bool:
    """False for a blank line, a comment or a Markdown fence."""
    return not _NOT_DATA.match(text)


def locate_object(text: str) -> tuple[dict[str, Any], int, int]:
    """Return the line's object, with its start and end offsets."""
    try:
        return _locate_object(_with_plain_spaces(text))
    except Refusal as refusal:
        raise with_cause(refusal, text.encode(errors="replace")) from None


def _locate_object(text: str) -> tuple[dict[str, Any], int, int]:
    start = len(text) - len(text.lstrip())
    check_depth(text)
    if text[start] != "{":
        raise _not_an_object(text[start:])
    try:
        typed, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise _malformed(text.rstrip(), error) from None
    rest = text[end:].strip()
    if rest and not rest.startswith(("#", "//")):
        raise _trailing(rest)
    return typed, start, end


def void_reason(typed: dict[str, Any]) -> str | None:
    """The text of the line's `void`, if it has one."""
    texts = [value for key, value in typed.items() if fold(key) == "void" and isinstance(value, str)]
    return texts[-1] if texts else None


def is_a_reason(text: str) -> bool:
    """Whether a `void` with this text strikes its line out. "false", "no" and the like do not."""
    return fold(text) not in _NOT_REASONS


def read_object(text: str) -> dict[str, Any] | None:
    """Return the line's object with its keys folded, or None if it has none or is struck out."""
    if not is_data(text):
        return None
    typed = locate_object(text)[0]
    if (reason := void_reason(typed)) is not None:
        if is_a_reason(reason):
            return None
        raise Refusal("empty-void", f'"void":{quoted(reason)} does not say whether the line is struck out')
    check_values(typed, free="meta")
    refuse_repeats(None, typed)
    fields = {fold(key): value for key, value in typed.items()}
    if fields.pop("void", None) is not None:
        raise Refusal("bad-line", '"void" must be text', help=['give the reason: "void":"entered twice"'])
    return fields


def check_values(value: Any, free: str = "", bounded: bool = True) -> None:
    """Refuse repeated keys, broken characters, and huge numbers outside the `free` key."""
    if isinstance(value, _Repeating):
        check_values(value.repeated)  # the message quotes it
        raise repeated_key(value.repeated, value.repeated)
    if isinstance(value, dict):
        for key, item in value.items():
            check_values(key)
            check_values(item, bounded=bounded and not (free and fold(key) == free))
    elif isinstance(value, list):
        for item in value:
            check_values(item, bounded=bounded)
    elif isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise Refusal("bad-json", "a \\u escape holds only half of a character", help=["take it out"])
    elif (
        bounded
        and isinstance(value, int | float | Decimal)
        and not -LARGEST_NUMBER <= value <= LARGEST_NUMBER
    ):
        raise too_large("a number")


def check_depth(text: str) -> None:
    if text.count("{") + text.count("[") <= DEEPEST:
        return
    depth = 0
    for match in re.finditer(_STRING_OR_MARK, text):
        if match[0] in ("#", "//"):
            return
        depth += (match[0] in ("{", "[")) - (match[0] in ("}", "]"))
        if depth > DEEPEST:
            raise Refusal("too-large", f"the line is nested more than {DEEPEST} deep", limit=DEEPEST)


def _bad_json(message: str, help: str) -> Refusal:
    return Refusal("bad-json", message, help=[help])


def _not_an_object(text: str) -> Refusal:
    if re.match(r"\[\s*([\[\]{\"]|$)", text):
        return _bad_json(
            "the line starts a JSON array, but a record has one object on each line",
            "take away the [ ] around the objects and the commas between them",
        )
    return _bad_json(
        f"{quoted(text.rstrip())} is not a JSON object",
        "start a title or a remark with #; enter shorthand with `thorganby add`",
    )


def _trailing(rest: str) -> Refusal:
    if rest.lstrip(", ").startswith("{"):
        return _bad_json("the line holds two objects", "give each object a line of its own")
    if rest.startswith(","):
        return _bad_json("there is a comma after the object", "take it away: lines need none between them")
    return _bad_json(f"{quoted(rest)} follows the object", "take it away, or start a remark with #")


def _malformed(text: str, error: json.JSONDecodeError) -> Refusal:
    here, column = text[error.pos : error.pos + 1], f"at column {error.pos + 1}"
    unclosed = error.msg.startswith("Unterminated")
    if here == "'":
        return _bad_json(f"there is a single quote {column}", 'use straight double quotes: "')
    if (here and here in CURLY_QUOTES) or (
        unclosed and any(quote in text[error.pos :] for quote in CURLY_QUOTES)
    ):
        return _bad_json(
            f"there is a curly quote near column {error.pos + 1}", 'turn off smart quotes, and use "'
        )
    if "trailing comma" in error.msg or (here in ("}", "]") and text[: error.pos].rstrip().endswith(",")):
        return _bad_json(f"there is a comma before the closing bracket {column}", "take the comma away")
    if unclosed or not here or not re.search(r"[,}\]]", text[error.pos :]):
        return cut_off()
    if error.msg.startswith("Invalid control"):
        return _bad_json(
            f"there is a tab or control character inside the text {column}", "write a tab as \\t"
        )
    if error.msg.startswith("Invalid \\"):
        return _bad_json(f"there is a lone backslash {column}", "write a backslash as \\\\")
    return _bad_json(
        f"the JSON breaks {column}, before {quoted(text[error.pos :][:20])}",
        "look there for a missing comma, colon or bracket, or a word without double quotes",
    )
